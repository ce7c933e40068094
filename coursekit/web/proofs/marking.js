// Marks a proof by what each of its lines needs, so that any valid order is right.

/** @typedef {{points: number, needs: number[][], flaws: (string | null)[]}} Answer A false line has a flaw. */

/**
 * The lines that were chosen, in order.
 * @param {Answer} answer
 * @param {string} text Their numbers from 1, with spaces between.
 */
export const chosenLines = ({ needs }, text) =>
  [...new Set(text.split(" ").map((number) => Number(number) - 1))].filter((line) => line in needs);

/**
 * It names the first line that does not follow. Each line before that earns a point.
 * @param {Answer} answer
 * @param {string[]} texts
 * @returns {import("../drills/marks.js").Mark}
 */
export function markOrder(answer, [text]) {
  const { points, needs, flaws } = answer;
  const lines = chosenLines(answer, text);
  if (!lines.length) return { result: "empty", note: "Choose the lines of the proof." };
  for (const [place, line] of lines.entries()) {
    const [earned, name] = [Math.min(place, points - 1), `Line ${place + 1}`];
    if (flaws[line]) return { result: "wrong", earned, reason: `${name} is false. ${flaws[line]}` };
    const lacking = needs[line].filter((needed) => !lines.slice(0, place).includes(needed));
    if (!lacking.length) continue;
    const where = lacking.every((needed) => lines.includes(needed)) ? "comes after it" : "you have left out";
    return { result: "wrong", earned, note: `${name} does not follow yet. It needs a line that ${where}.` };
  }
  if (lines.length === points) return { result: "right" };
  return { result: "empty", earned: lines.length, note: "Each line follows so far, but the proof is not finished." };
}
