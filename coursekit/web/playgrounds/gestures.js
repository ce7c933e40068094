// Turns a mouse, a finger and the keys into a playground's edits. Places are in a panel's pixels.

/** @import {Mark, Marks} from "./marks.js" */
import { one } from "../shared/dom.js";
import { apart } from "./scale.js";

const HOLD = 300; // ms for which a finger rests on a mark to pick it up
const STEEP = 0.65; // a swipe goes less far than this across, for each pixel up or down
const SLOP = { mouse: 2, finger: 6, tap: 14 }; // pixels that a press may wander

/**
 * A press is `unsure` until it is known to be no swipe, and only then holds the page still.
 * @typedef {{at: number[], time: number, mark?: Mark, role: "unsure" | "drag" | "draw", moved?: boolean}} Press
 */

/**
 * A finger scrolls the page, even from a mark, unless it first rests there or sets off sideways.
 * @param {HTMLElement} panel
 * @param {Marks} marks
 * @param {() => boolean} drawing Whether a finger is to draw, as a mouse does on an empty place.
 */
export function pointerGestures(panel, marks, drawing) {
  /** @type {Press | undefined} */
  let press;
  /** @type {Press | undefined} */
  let lastTap;
  let resting = 0;

  /** @param {PointerEvent} event */
  function locate({ clientX, clientY, pointerType }) {
    const toPanel = one(panel, "svg", SVGSVGElement).getScreenCTM()?.inverse() ?? new DOMMatrix();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPanel);
    return { at: [x, y], reach: (pointerType === "mouse" ? 11 : 20) * toPanel.a };
  }

  /** @param {Mark} mark */
  function lift({ key }) {
    marks.choose(key);
    marks.panel.classList.add("lifted");
  }

  function release() {
    clearTimeout(resting);
    marks.panel.classList.remove("lifted");
    press = undefined;
  }

  /** @param {Event} event */
  function holdPage(event) {
    if (event.cancelable && press && press.role !== "unsure") event.preventDefault();
  }
  panel.addEventListener("touchstart", holdPage, { passive: false });
  panel.addEventListener("touchmove", holdPage, { passive: false });
  panel.addEventListener("contextmenu", (event) => press?.mark && event.preventDefault());

  panel.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    marks.attend();
    const [{ at, reach }, time] = [locate(event), event.timeStamp];
    const mark = marks.nearest(at, reach);
    if (!mark && !marks.inside(at)) return;
    event.preventDefault();
    panel.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") {
      press = { at, time, mark, role: mark ? "drag" : "draw" };
      if (mark) marks.choose(mark.key);
      if (mark) marks.focus();
    } else if (drawing()) {
      press = { at, time, role: "draw" };
    } else {
      press = { at, time, mark, role: "unsure" };
      if (mark) resting = setTimeout(() => lift(mark), HOLD);
    }
  });

  panel.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    const { at, reach } = locate(event);
    if (!press) {
      panel.style.cursor = marks.nearest(at, reach) ? "grab" : marks.inside(at) ? "crosshair" : "";
      return;
    }
    const [dx, dy, distance] = [at[0] - press.at[0], at[1] - press.at[1], apart(at, press.at)];
    if (press.role === "unsure" && press.mark && distance > SLOP.finger) {
      if (event.timeStamp - press.time < HOLD && Math.abs(dx) < STEEP * Math.abs(dy)) return release();
      press.role = "drag";
      lift(press.mark);
    }
    if (press.role === "drag" && press.mark && (press.moved || distance > SLOP.mouse)) {
      marks.move([press.mark.at[0] + dx, press.mark.at[1] + dy], press.moved);
      press.moved = true;
    } else if (press.role === "draw" && distance > SLOP.tap && marks.inside(at)) {
      if (!press.moved) marks.add(press.at);
      marks.add(at, true);
      press = { ...press, at, moved: true };
    }
  });

  panel.addEventListener("pointerup", (event) => {
    if (!event.isPrimary) return;
    const [tap, before] = [press, lastTap];
    release();
    lastTap = undefined;
    if (!tap || tap.moved || apart(locate(event).at, tap.at) >= SLOP.tap) return;
    const twice = before && event.timeStamp - before.time < 500 && apart(tap.at, before.at) < 10;
    if (tap.mark) marks.choose(tap.mark.key);
    else if (!twice) marks.add(tap.at);
    if (twice && tap.mark && tap.mark.key === before.mark?.key) marks.relabel();
    else lastTap = { ...tap, time: event.timeStamp };
  });
  panel.addEventListener("pointercancel", release);
}

/** @param {Marks} marks */
export function keyGestures(marks) {
  /** @type {Record<string, number[]>} */
  const arrows = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, 1], arrowdown: [0, -1] };
  const [relabel, remove] = [() => marks.relabel(), () => marks.remove()];
  /** @type {Record<string, () => void>} */
  const keys = {
    n: () => marks.next(1),
    p: () => marks.next(-1),
    a: () => marks.add(),
    c: relabel,
    enter: relabel,
    " ": relabel,
    delete: remove,
    backspace: remove,
  };
  marks.panel.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const steps = arrows[key]?.map((step) => step * (event.shiftKey ? 5 : 1));
    const command = event.ctrlKey || event.metaKey;
    if (command && key === "z") marks.session.undo();
    else if (command || event.altKey) return;
    else if (steps) marks.nudge(steps, event.repeat);
    else if (keys[key]) keys[key]();
    else return;
    event.preventDefault();
    event.stopPropagation(); // the theme turns the page on an arrow key
  });
}
