// Swaps a figure's drawn frames as its controls move. No mathematics happens here.
// Its link has a field set.CONTROL=TEXT for each control, with the text that the control shows.

/** @import {Control} from "../controls/control.js" */
import { controlsOf } from "../controls/control.js";
import { loadData } from "../shared/data.js";
import { all, make, one } from "../shared/dom.js";
import { fragment, linked, setAddress, share } from "../shared/links.js";
import { patch } from "../shared/patch.js";

/** @typedef {{pieces: string[], frames: Record<string, number[][]>}} Frames As `figures/_frames.py` packs them. */

export function start() {
  for (const figure of all(document, "figure.explorer")) animate(figure);
}

/** @param {HTMLElement} figure */
function animate(figure) {
  const name = figure.id.replace("figure-", "");
  const controls = controlsOf(figure);
  const parts = all(figure, ".explorer-panel, .explorer-readout");
  const notice = make("p", { className: "explorer-notice", role: "status", hidden: true });
  one(figure, ".explorer-dock").prepend(notice);
  /** @type {string[]} */
  const shown = [];
  /** @type {Frames | undefined} */
  let drawn;
  /** @type {Promise<void> | undefined} */
  let loading;

  const say = (/** @type {string} */ text, role = "status") => {
    Object.assign(notice, { role, textContent: text, hidden: !text });
  };

  function load() {
    if (!figure.dataset.frames) return;
    loading ??= loadData(figure.dataset.frames).then(
      (frames) => {
        drawn = frames;
        if (figure.ariaBusy || notice.role === "alert") say("");
        if (figure.ariaBusy) draw(); // otherwise the page already has this frame
        figure.ariaBusy = null;
        figure.dataset.ready = "";
      },
      () => {
        loading = undefined;
        say("This figure could not be loaded. Move a control to try again.", "alert");
      },
    );
  }

  function draw() {
    for (const control of controls) control.showText();
    if (!drawn) {
      figure.ariaBusy = "true"; // which dims the picture: it is not that of the controls
      say("Loading the figure…");
      return load();
    }
    const { pieces, frames } = drawn;
    const frame = frames[controls.map(({ position }) => position).join()];
    for (const [i, part] of parts.entries()) {
      const html = frame[i].map((piece) => pieces[piece]).join("");
      if (html !== shown[i]) patch(part, html);
      shown[i] = html;
    }
  }

  const texts = (/** @type {Control} */ control) => (control.input.type === "checkbox" ? ["off", "on"] : control.texts);
  const link = () =>
    fragment("figure", name, Object.fromEntries(controls.map((c) => [`set.${c.name}`, texts(c)[c.position]])));

  async function followLink() {
    const address = linked("figure");
    if (address?.name !== name) return;
    if (address.foreign)
      return say("This link was made by another version of the course, so the figure is as it starts.");
    const lost = [];
    for (const [key, text] of [...address.fields].filter(([key]) => key.startsWith("set."))) {
      const control = controls.find((control) => key === `set.${control.name}`);
      if (control && texts(control).includes(text)) control.position = texts(control).indexOf(text);
      else lost.push(`${key.slice(4)} = ${text}`);
    }
    if (controls.length) draw();
    await loading;
    if (lost.length) say(`This figure has no setting ${lost.join(", ")}.`);
  }

  one(figure, ".explorer-link").addEventListener("click", async (event) => {
    event.preventDefault();
    say(`The link to this setting is ${await share(link())}.`);
  });
  for (const control of controls) {
    const button = control.input.parentElement?.querySelector("button");
    const state = () => (drawn ? "ready" : loading ? "loading" : "lost");
    if (button) playable(control, button, { state, draw, stopped: () => setAddress(link()) });
  }
  let settling = 0; // Safari refuses an address that changes too often
  figure.addEventListener("change", () => {
    const before = location.href;
    clearTimeout(settling);
    settling = setTimeout(() => location.href === before && setAddress(link()), 150);
  });
  figure.addEventListener("input", () => {
    if (!notice.hidden) say("");
    if (controls.length) draw();
  });
  const near = new IntersectionObserver((seen) => seen.some((entry) => entry.isIntersecting) && load(), {
    rootMargin: "700px",
  });
  near.observe(figure);
  followLink();
  addEventListener("hashchange", followLink);
}

/**
 * Lets a button run a slider through its values: from the start, unless it was paused.
 * @param {Control} slider
 * @param {HTMLElement} button
 * @param {{state: () => string, draw: () => void, stopped: () => void}} figure
 */
function playable(slider, button, figure) {
  const last = slider.texts.length - 1;
  let [timer, pausedAt] = [0, 0];
  const stop = () => {
    clearInterval(timer);
    [timer, pausedAt] = [0, 0];
    button.textContent = "Play";
  };
  const step = () => {
    if (figure.state() === "lost") stop();
    if (figure.state() !== "ready") return;
    slider.position += 1;
    figure.draw();
    if (slider.position < last) return;
    stop();
    figure.stopped();
  };
  slider.input.addEventListener("input", stop);
  button.addEventListener("click", () => {
    if (timer) {
      stop();
      pausedAt = slider.position;
      return figure.stopped();
    }
    button.textContent = "Pause";
    timer = setInterval(step, Math.min(900, Math.max(150, 7000 / last)));
    if (figure.state() === "ready" && [pausedAt, 0].includes(slider.position)) return step();
    slider.position = 0;
    figure.draw();
  });
}
