// What every kind of answer is marked with, and the marking of the simplest: a pick.

/**
 * Only "right" and "wrong" are verdicts. An answer is "close" if it was rounded too much, "unmarked" until the reader has
 * marked it themselves, "given" if they asked to be shown it, and "skipped" while it is out of sight.
 * A `reason` is the course's HTML, and a `note` plain text. One that is not right may have `earned` some points.
 * `ruledOut` says that the mark has narrowed the choice.
 * @typedef {object} Mark
 * @property {"right" | "wrong" | "empty" | "unreadable" | "close" | "unmarked" | "given" | "skipped"} result
 * @property {string} [reason]
 * @property {string} [note]
 * @property {number} [earned]
 * @property {boolean} [ruledOut]
 * @property {boolean} [self] The reader marks it.
 */

/**
 * An answer that is empty or unreadable is not wrong.
 * @param {Mark[]} marks
 */
export function verdict(marks) {
  if (marks.some(({ result }) => result === "wrong")) return "wrong";
  const done = marks.every(({ result }) => ["right", "given", "skipped"].includes(result));
  return done && marks.at(-1)?.result === "right" ? "right" : undefined;
}

/** @type {(mark: Mark, answer: {points: number}) => number} */
export const earnedBy = ({ result, earned = 0 }, { points }) => (result === "right" ? points : earned);

/**
 * @param {{values: number[], slips: [number[], string][], reason?: string}} answer
 * @param {string[]} texts The number of the option.
 * @returns {Mark}
 */
export function markPick({ values, slips, reason }, [picked]) {
  if (!picked) return { result: "empty", note: "Choose an option." };
  if (Number(picked) === values[0]) return { result: "right", reason };
  const slip = slips.find(([[option]]) => option === Number(picked));
  return { result: "wrong", ruledOut: true, ...(slip ? { reason: slip[1] } : { note: "Not that one." }) };
}
