// Swaps a figure's drawn frames as its controls move. No mathematics happens here.

for (const figure of document.querySelectorAll("figure.explorer[data-frames]")) {
  const inputs = [...figure.querySelectorAll(".explorer-control :is(input, select)")];
  const parts = [...figure.querySelectorAll(".explorer-panel, .explorer-readout")];
  const shown = [];
  const problem = Object.assign(document.createElement("p"), {
    className: "explorer-error",
    role: "alert",
    textContent: "This figure could not be loaded. Move a control to try again.",
  });
  let script = null;

  const position = (input) =>
    input.type === "checkbox" ? Number(input.checked) : (input.selectedIndex ?? input.valueAsNumber);

  const load = () => {
    if (script) return;
    script = Object.assign(document.createElement("script"), { src: figure.dataset.frames });
    script.onload = () => {
      problem.remove();
      draw();
      figure.dataset.ready = "";
    };
    script.onerror = () => {
      script = null;
      figure.querySelector(".explorer-stage").after(problem);
    };
    document.head.append(script);
  };

  const draw = () => {
    for (const slider of inputs.filter((input) => input.type === "range")) {
      const text = JSON.parse(slider.dataset.texts)[slider.value];
      slider.setAttribute("aria-valuetext", text);
      slider.nextElementSibling.textContent = text;
    }
    if (!script?.drawn) return load();
    const { pieces, frames } = script.drawn;
    const frame = frames[inputs.map(position).join()];
    parts.forEach((part, i) => {
      const html = frame[i].map((piece) => pieces[piece]).join("");
      if (html !== shown[i]) patchFigure(part, Object.assign(part.cloneNode(), { innerHTML: html }));
      shown[i] = html;
    });
  };

  for (const button of figure.querySelectorAll(".explorer-control button")) {
    const slider = button.parentElement.querySelector("input");
    let timer = null;
    const stop = () => {
      clearInterval(timer);
      timer = null;
      button.textContent = "Play";
    };
    const step = () => {
      slider.value = (slider.valueAsNumber + 1) % (Number(slider.max) + 1);
      draw();
      if (slider.value === slider.max) stop();
    };
    slider.addEventListener("input", stop);
    button.addEventListener("click", () => {
      if (timer) return stop();
      button.textContent = "Pause";
      timer = setInterval(step, Math.min(900, Math.max(150, 7000 / slider.max)));
      step();
    });
  }

  figure.addEventListener("input", draw);
  new IntersectionObserver((seen) => seen.some((entry) => entry.isIntersecting) && load(), {
    rootMargin: "700px",
  }).observe(figure);
}
