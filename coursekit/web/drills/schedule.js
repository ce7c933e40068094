// When a drill or a question that was passed comes back: the longer it has been known, the later. All of it is pure.

/** @import {Result} from "../store/items.js" */

const DAYS = [1, 3, 7, 16, 35, 75]; // after the first pass, the second, and so on

/**
 * The start of the day, by the reader's clock, that is so many days after a time.
 * @param {number} time
 * @param {number} days
 */
export function dayAfter(time, days) {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

/**
 * When it is next due, or Infinity if it is not passed.
 * @param {Result | undefined} result
 */
export const dueOf = (result) => (result?.passed ? (result.due ?? dayAfter(result.at, DAYS[0])) : Infinity);

/**
 * The result of a try. A miss begins the intervals again, and a pass before it is due changes nothing about them.
 * @param {Result | undefined} before
 * @param {boolean} passed
 * @param {number} now
 * @returns {Omit<Result, "at">}
 */
export function afterTry(before, passed, now) {
  if (!passed) return { passed };
  const known = before?.passed ? (before.passes ?? 1) : 0;
  if (known && now < dueOf(before)) return { passed, passes: known, due: dueOf(before) };
  return { passed, passes: known + 1, due: dayAfter(now, DAYS[Math.min(known, DAYS.length - 1)]) };
}
