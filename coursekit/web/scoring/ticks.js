// Scoring points, which the reader ticks: for a short answer, and for a written exercise.

import { all } from "../shared/dom.js";

/** @param {HTMLElement} element It holds the points. */
export const ticksIn = (element) => all(element, ".scoring input", HTMLInputElement);

/**
 * It passes with every point.
 * @param {HTMLElement} element
 * @returns {import("../drills/marks.js").Mark}
 */
export function markTicks(element) {
  const ticks = ticksIn(element);
  const earned = ticks.filter(({ checked }) => checked).length;
  const note = `You made ${earned} of the ${ticks.length} scoring points.`;
  return { result: earned === ticks.length ? "right" : "wrong", earned, note, self: true };
}

/** @type {import("../drills/marks.js").Mark} */
export const UNWRITTEN = { result: "empty", note: "Write your answer first.", self: true };
