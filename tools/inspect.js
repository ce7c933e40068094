// Measurements that tools/browser.py makes available inside a page.
window.inspect = {
  // As a link to it would: show its lesson, open the folds round it, and scroll to it.
  reveal(element, block = "start") {
    element.dispatchEvent(new Event("beforematch", { bubbles: true }));
    const inner = element.matches("summary") ? element.parentElement.parentElement : element;
    for (let fold = inner.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    element.scrollIntoView({ behavior: "instant", block });
  },

  controls: (figure) => [...figure.querySelectorAll(".explorer-control :is(input, select)")],

  // How many positions each control has, and where each stands.
  sizes: (figure) =>
    inspect.controls(figure).map((c) => (c.type === "checkbox" ? 2 : (c.options?.length ?? +c.max + 1))),
  setting: (figure) =>
    inspect.controls(figure).map((c) => (c.type === "checkbox" ? +c.checked : (c.selectedIndex ?? +c.value))),

  set(figure, setting) {
    inspect.controls(figure).forEach((control, i) => {
      control[{ checkbox: "checked", range: "value" }[control.type] ?? "selectedIndex"] = setting[i];
    });
    figure.dispatchEvent(new Event("input"));
  },

  settings: (figure) =>
    inspect
      .sizes(figure)
      .reduce((all, size) => all.flatMap((s) => Array.from({ length: size }, (_, i) => [...s, i])), [[]]),

  // Text that is too small, clipped or overlapping.
  textFaults(figure) {
    const faults = [];
    const report = (fault) => faults.push(fault);
    for (const svg of figure.querySelectorAll(".explorer-panel svg, .playground-panel > svg")) {
      const panel = svg.getBoundingClientRect();
      const scale = panel.width / svg.viewBox.baseVal.width;
      const texts = [...svg.querySelectorAll("text")].filter((t) => t.textContent).map((t) => [t, t.getBoundingClientRect()]);
      texts.forEach(([text, a], i) => {
        const name = `"${text.textContent}"`;
        if (parseFloat(getComputedStyle(text).fontSize) * scale < 10) report(`${name} is under 10 px`);
        const out = Math.max(panel.left - a.left, a.right - panel.right, panel.top - a.top, a.bottom - panel.bottom);
        if (out > 1.5) report(`${name} is clipped`);
        for (const [other, b] of texts.slice(0, i)) {
          const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
          const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
          if (across > 1 && down > 4) report(`${name} overlaps "${other.textContent}"`);
        }
      });
    }
    return faults;
  },

  // The same in any frame, and controls that move.
  figureFaults(figure) {
    const faults = new Map();
    const start = inspect.setting(figure);
    const heights = new Map();
    for (const setting of inspect.settings(figure)) {
      inspect.set(figure, setting);
      const report = (fault) => faults.has(fault) || faults.set(fault, setting);
      inspect.textFaults(figure).forEach(report);
      const lists = setting.filter((_, i) => inspect.controls(figure)[i].type !== "range").join();
      if (!heights.has(lists)) heights.set(lists, figure.offsetHeight);
      if (Math.abs(heights.get(lists) - figure.offsetHeight) > 2) {
        report("the height changes under a slider (a legend entry or a wrapped readout)");
      }
    }
    inspect.set(figure, start);
    return [...faults].map(([fault, setting]) => `${figure.id} at [${setting}]: ${fault}`);
  },

  // Unrendered mathematics, tracebacks and anything that sticks out of the window.
  pageFaults() {
    const faults = [];
    document.querySelectorAll("article details").forEach((fold) => (fold.open = true));
    inspect.openSteps();
    const report = (selector, fault, test = () => true) =>
      [...document.querySelectorAll(`article :is(${selector})`)]
        .filter(test)
        .forEach((e) => faults.push(`${fault}: ${e.textContent.slice(0, 80)}`));
    report("mjx-merror, mjx-mtext[style*='red']", "bad TeX");
    report(".math", "unrendered maths", (e) => !e.querySelector("mjx-container"));
    report(".traceback, .stderr, .explorer-error", "error output");
    report("figure, section", "an id used twice", (e) => document.querySelectorAll(`[id="${e.id}"]`).length > 1);
    const prose = document.querySelector("article").cloneNode(true);
    prose.querySelectorAll("pre, code, .sig, .math, svg, textarea, .cm-editor").forEach((e) => e.remove());
    faults.push(...(prose.textContent.match(/.{0,30}(\$|\\[a-z]{2,}|\*\*).{0,30}/g) ?? []).map((t) => `raw markup: ${t}`));
    const width = document.documentElement.clientWidth;
    const sticksOut = (e) => !e.closest("table") && e.getBoundingClientRect().right > width;
    report("span.math, .drill-inline, .practice input, code.literal, .explorer-control, .playground :is(label, button, select)", "wider than the window", sticksOut);
    const scrolls = (e) => e.scrollWidth > e.clientWidth + 1;
    report("table", "a table scrolls sideways", (e) => !e.closest(".cell, .playground") && [e, e.parentElement].some(scrolls));
    if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
    return faults;
  },

  // Whether the top and the bottom of an element are both on the screen, with nothing over them.
  uncovered(element) {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint((left + right) / 2, y)));
  },

  // Panels that cannot be seen whole together with their figure's readout and controls.
  partedPanels: () =>
    [...document.querySelectorAll(".explorer:has(.explorer-controls) .explorer-panel > svg")].flatMap((svg) => {
      const figure = svg.closest("figure");
      inspect.reveal(figure);
      const header = document.querySelector(".bd-header-article").getBoundingClientRect().bottom;
      const dock = figure.querySelector(".explorer-dock");
      // A reader stops short of a panel's top where going on would carry the dock off the screen.
      const last = figure.querySelector(".explorer-stage").getBoundingClientRect().bottom - dock.offsetHeight - 1;
      scrollBy({ top: Math.min(svg.getBoundingClientRect().top, last) - Math.max(0, header), behavior: "instant" });
      return [svg, dock].every(inspect.uncovered) ? [] : figure.id;
    }),

  // Axe walks every element. Most are glyphs and shapes that it does not judge, or code in a colour that it has seen.
  thin() {
    document.querySelectorAll("mjx-math, mjx-assistive-mml math *, .explorer-panel svg > *").forEach((part) => part.remove());
    const seen = new Set();
    for (const token of document.querySelectorAll("article .highlight pre > span")) {
      if (seen.has(token.className)) token.replaceWith(token.textContent);
      seen.add(token.className);
    }
    document.querySelector("article")?.normalize();
  },

  openSteps: () => document.querySelectorAll(".drill [data-part=show][aria-expanded=false]").forEach((button) => button.click()),

  // Displayed formulas that a reader has to scroll, with the excess in pixels.
  wideFormulas: () =>
    [...document.querySelectorAll("article :is(div.math, .drill-formula)")]
      .filter((e) => e.scrollWidth > e.clientWidth + 4)
      .map((e) => `${e.scrollWidth - e.clientWidth} px: ${e.textContent.trim().slice(0, 60)}`),
};
