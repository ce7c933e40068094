// A page opened from a file may not fetch others, which is how search makes its excerpts.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// Print proofs unfolded.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("article details:not([open], .hide, .hint, .solution, .checks)");
  folded.forEach((proof) => (proof.open = true));
  addEventListener("afterprint", () => folded.forEach((proof) => (proof.open = false)), { once: true });
});

// Whatever scrolls sideways must be within reach of the keyboard.
const scrollers = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  }
});
document.querySelectorAll("article :is(div.math, pre)").forEach((box) => scrollers.observe(box));

// Set the formulas in batches from the top, so that a phone shows the first at once and never freezes.
addEventListener("DOMContentLoaded", () => {
  const startup = window.MathJax?.startup;
  if (!startup?.promise) return;
  startup.promise = startup.promise.then(async () => {
    const formulas = [...document.querySelectorAll(".math")];
    for (let size = 20; formulas.length; size = 50) {
      await MathJax.typesetPromise(formulas.splice(0, size));
      await new Promise((resume) => setTimeout(resume));
    }
  });
});
