// Compares the texts typed for one answer with its stored values. `_numbers.py` states the tolerances.

/** @import {Mark} from "../drills/marks.js" */
import { Unreadable } from "../formulas/parser.js";
import { inner } from "../formulas/values.js";
import { readNumber, unreadableNote } from "./reading.js";

/**
 * @typedef {{kind?: string, within: number}} Rule
 * @typedef {Rule & {values: number[], slips: [number[], string][]}} Answer
 */

/**
 * @param {Rule} rule
 * @param {number[]} given
 * @param {number[]} values
 */
function agrees({ kind, within }, given, values) {
  if (kind === "direction")
    return 1 - inner(given, values) ** 2 / inner(given, given) / inner(values, values) <= within ** 2;
  const least = Math.max(...values.map(Math.abs)) / 10;
  return values.every((value, i) => Math.abs(given[i] - value) <= within * Math.max(Math.abs(value), least) + 1e-9);
}

/** @type {(given: number[], values: number[]) => boolean} Whether each whole number but 0 is exact. */
const keepsWholes = (given, values) =>
  values.every(
    (value, i) => !Math.round(value) || Math.abs(value - Math.round(value)) > 1e-9 || Math.abs(given[i] - value) < 1e-6,
  );

/**
 * @param {Answer} answer
 * @param {string[]} texts
 * @returns {Mark}
 */
export function markNumber(answer, texts) {
  if (texts.some((text) => !text.trim())) return { result: "empty" };
  /** @type {number[][]} */
  let ways = [[]];
  let doubtful = "";
  /** @type {(text: string, why: string) => Mark} */
  const unreadable = (text, why) => ({ result: "unreadable", note: unreadableNote(text, why) });
  for (const text of texts) {
    try {
      const { values, ambiguous } = readNumber(text, answer.kind);
      ways = ways.flatMap((way) => values.map((value) => [...way, value]));
      if (ambiguous) doubtful = text;
    } catch (fault) {
      if (!(fault instanceof Unreadable)) throw fault;
      return unreadable(text, fault.message);
    }
  }
  /** @type {(values: number[], rule?: Rule) => boolean} */
  const is = (values, rule = answer) => ways.some((way) => agrees(rule, way, values));
  const near = ways.filter((way) => agrees(answer, way, answer.values));
  if (near.some((way) => answer.kind === "direction" || keepsWholes(way, answer.values))) return { result: "right" };
  if (near.length)
    return {
      result: "close",
      note: "Close, but not exact. Round nothing on the way: keep fractions, roots or all the digits.",
    };
  if (doubtful) return unreadable(doubtful, "It can be read in more than one way, so add brackets.");
  const slip = answer.slips.find(([values]) => is(values));
  return slip ? { result: "wrong", reason: slip[1] } : { result: "wrong", note: fault(answer, ways[0], is) };
}

/**
 * @param {Answer} answer
 * @param {number[]} given
 * @param {(values: number[], rule?: Rule) => boolean} is
 */
function fault(answer, given, is) {
  const { kind, values, within } = answer;
  const times = (/** @type {number} */ factor) => values.map((value) => factor * value);
  if (kind === "direction")
    return given.some(Boolean) ? "That points another way." : "The zero vector has no direction.";
  if (is(times(-1))) return "The size is right, but the sign is wrong.";
  if (kind === "percent" && is(times(0.01))) return "That is 100 times too small. Give it in per cent.";
  if (kind === "number" && within && is(times(100)))
    return "That is 100 times too large. A percentage needs its % sign.";
  if (within && is(values, { within: 5 * within }))
    return "Close, but not close enough. Keep three significant digits in every step.";
  if (given.length === 1) return `It is not ${String(+given[0].toPrecision(6)).replace("-", "−")}.`;
  const off = given.filter((entry, i) => !agrees(answer, values.with(i, entry), values));
  return `${off.length} of the ${given.length} entries ${off.length > 1 ? "are" : "is"} wrong.`;
}
