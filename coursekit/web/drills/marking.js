// Compares the texts typed for one answer with its stored values. `_answers.py` states the tolerances.

import { readings, Unreadable } from "./arithmetic.js";

/**
 * @typedef {{kind?: string, within: number}} Rule
 * @typedef {Rule & {values: number[], slips: [number[], string][], reason?: string}} Answer As `_markup.key` has it.
 *
 * A `reason` is the course's HTML, and a `note` plain text.
 * @typedef {{result: "right" | "wrong" | "empty" | "unreadable", reason?: string, note?: string}} Mark
 */

/**
 * @param {Rule} rule
 * @param {number[]} given
 * @param {number[]} values
 */
function agrees({ kind, within }, given, values) {
  if (kind === "direction") {
    const cosine =
      given.reduce((total, entry, i) => total + entry * values[i], 0) / Math.hypot(...given) / Math.hypot(...values);
    return 1 - cosine ** 2 <= within ** 2;
  }
  const least = Math.max(...values.map(Math.abs)) / 10;
  return values.every((value, i) => Math.abs(given[i] - value) <= within * Math.max(Math.abs(value), least) + 1e-9);
}

/**
 * @param {Answer} answer
 * @param {string[]} texts
 * @returns {Mark}
 */
export function markAnswer(answer, texts) {
  if (texts.some((text) => !text.trim())) return { result: "empty" };
  /** @type {number[][]} */
  let ways = [[]];
  for (const text of texts) {
    try {
      const values = readings(text);
      ways = ways.flatMap((way) => values.map((value) => [...way, value]));
    } catch (fault) {
      if (!(fault instanceof Unreadable)) throw fault;
      return { result: "unreadable", note: `“${text.trim().slice(0, 40)}” is unreadable. ${fault.message}` };
    }
  }
  /** @type {(values: number[], rule?: Rule) => boolean} */
  const is = (values, rule = answer) => ways.some((way) => agrees(rule, way, values));
  const times = (/** @type {number} */ factor) => answer.values.map((value) => factor * value);
  if (is(answer.values)) return { result: "right", reason: answer.reason };

  const slip = answer.slips.find(([values]) => is(values));
  if (slip) return { result: "wrong", reason: slip[1] };
  /** @type {(note: string) => Mark} */
  const wrong = (note) => ({ result: "wrong", note });
  if (answer.kind === "pick") return wrong("Not that one.");
  if (answer.kind === "direction")
    return wrong(ways[0].some(Boolean) ? "That points another way." : "The zero vector has no direction.");
  if (is(times(-1))) return wrong("The size is right, but the sign is wrong.");
  if (answer.within && is(times(100))) return wrong("That is 100 times too large. A percentage needs its % sign.");
  if (answer.within && is(answer.values, { within: 5 * answer.within }))
    return wrong("Close, but not close enough. Keep three significant digits in every step.");
  if (texts.length === 1) return wrong(`It is not ${String(+ways[0][0].toPrecision(6)).replace("-", "−")}.`);
  const off = ways[0].filter(
    (entry, i) =>
      !agrees(
        answer,
        answer.values.map((value, j) => (i === j ? entry : value)),
        answer.values,
      ),
  );
  return wrong(`${off.length} of the ${texts.length} entries ${off.length > 1 ? "are" : "is"} wrong.`);
}
