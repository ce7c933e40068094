// A playground's one view, for the page and for JupyterLab. It shows the scene that Python makes of the
// reader's state. No mathematics happens here.

/** @import {Answer, Ask} from "./session.js" */
import { all, one } from "../shared/dom.js";
import { patch } from "../shared/patch.js";
import { keyGestures, pointerGestures } from "./gestures.js";
import { wireInputs } from "./inputs.js";
import { Marks } from "./marks.js";
import { Session } from "./session.js";

/** @typedef {ReturnType<typeof playgroundView>} View */

/**
 * @param {HTMLElement} figure
 * @param {Ask} ask
 * @param {(midway: boolean) => void} [edited] Hears of each change that the reader makes.
 */
export function playgroundView(figure, ask, edited = () => {}) {
  const stage = one(figure, ".playground-stage", HTMLFieldSetElement);
  const panels = all(stage, ".playground-panel");
  const [readout, notice] = [one(stage, "output"), one(stage, '[data-part="notice"]')];
  const draw = one(stage, '[data-part="draw"]', HTMLInputElement);
  /** @type {Map<Element, string>} What Python last drew in each panel. */
  const painted = new Map();

  const session = new Session(JSON.parse(stage.dataset.setup ?? ""), ask, {
    changed() {
      say("");
      showState();
    },
    answered: paint,
    waiting: (busy) => readout.setAttribute("aria-busy", `${busy}`),
    edited,
  });
  const marks = new Marks(panels[0], session, { chose: showState, say });
  const showInputs = wireInputs(stage, session, marks, say);
  for (const panel of panels.slice(0, session.setup.planes)) pointerGestures(panel, marks, () => draw.checked);
  keyGestures(marks);

  /** @param {string} sentence */
  function say(sentence) {
    if (notice.textContent !== sentence) notice.textContent = sentence;
  }

  /** @param {string} sentence To follow what has been said. */
  function remark(sentence) {
    if (!notice.textContent.includes(sentence)) say(`${notice.textContent} ${sentence}`.trim());
  }

  function showState() {
    marks.show();
    showInputs();
  }

  /** @param {Answer} answer */
  function paint(answer) {
    const { focused } = marks;
    for (const [i, html] of answer.panels?.entries() ?? []) {
      if (i === 0 || html !== painted.get(panels[i])) patch(panels[i], html); // the hand moves marks in the first
      painted.set(panels[i], html);
    }
    if (answer.failed) readout.textContent = answer.failed;
    else if (answer.readout !== undefined) patch(readout, answer.readout);
    if (answer.refused) say(`That cannot be used: ${answer.refused}.`);
    showState();
    if (focused) marks.focus();
  }

  function wake() {
    stage.disabled = false;
    one(stage, ".playground-panels").inert = false;
    one(stage, ".playground-picture").role = "group";
    figure.dataset.state = "live";
    panels[0].tabIndex = -1;
    holdHeight(readout, one(stage, '[data-part="preset"]'));
    showState();
    if (matchMedia("(pointer: coarse)").matches) remark("To move a point, hold it, then drag.");
  }

  return { session, marks, say, remark, wake };
}

/**
 * The readout may grow, but the controls under it never jump back up, until the data or the width changes.
 * @param {HTMLElement} readout
 * @param {HTMLElement} presets
 */
function holdHeight(readout, presets) {
  let width = 0;
  const hold = () => readout.style.setProperty("min-height", `${readout.getBoundingClientRect().height}px`);
  const release = () => readout.style.removeProperty("min-height");
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width === width) hold();
    else requestAnimationFrame(release);
    width = contentRect.width;
  }).observe(readout);
  presets.addEventListener("change", release);
  readout.closest("fieldset")?.addEventListener("pointerdown", hold); // after a release, before the next move
}
