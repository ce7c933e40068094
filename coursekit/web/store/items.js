// What the store keeps under one name, and how two copies of it merge. Every function here is pure.

/**
 * How a try went. `passed` is null once the reader has cleared their answer, and `text` is the code that was run.
 * It is `self` if the reader marked it, by these `ticks`. After so many `passes` in a row it is `due` again.
 * @typedef {{passed: boolean | null, at: number, text?: string, self?: boolean, ticks?: boolean[], passes?: number, due?: number}} Result
 *
 * Work in progress. `seen` has, for each tab that it descends from, the time of the last edit there.
 * @typedef {{value: Value, at: number, seen: Seen}} Draft
 * @typedef {Record<string, any>} Value
 * @typedef {Record<string, number>} Seen
 *
 * There are several drafts, the newest first, if their writers had not seen each other's.
 * @typedef {{result?: Result, drafts: Draft[]}} Item
 */

/**
 * The newest result, and every draft that no other has seen. Order and repetition do not matter.
 * @param {Item[]} copies
 * @returns {Item}
 */
export function merge(...copies) {
  const [result] = newestFirst(copies.flatMap((copy) => copy.result ?? []));
  const every = newestFirst(copies.flatMap((copy) => copy.drafts));
  const drafts = every.filter(
    ({ seen }) => !every.some((other) => covers(other.seen, seen) && !covers(seen, other.seen)),
  );
  return result ? { result, drafts } : { drafts };
}

/**
 * A draft that replaces those that its `writer` has seen, and no other.
 * @param {Value} value
 * @param {Draft[]} replaced
 * @param {string} writer
 * @param {number} now
 * @returns {Draft}
 */
export function edited(value, replaced, writer, now) {
  const at = Math.max(now, ...replaced.map((draft) => draft.at + 1)); // another device's clock may be ahead
  /** @type {Seen} */
  const seen = {};
  for (const [tab, time] of replaced.flatMap((draft) => Object.entries(draft.seen))) {
    seen[tab] = Math.max(time, seen[tab] ?? 0);
  }
  return { value, at, seen: { ...seen, [writer]: at } };
}

/**
 * Whether `later` includes every edit of `earlier`.
 * @param {Seen} later
 * @param {Seen} earlier
 */
export const covers = (later, earlier) => Object.entries(earlier).every(([tab, time]) => later[tab] >= time);

/**
 * JSON with its keys in order, so that equal things have equal texts.
 * @param {unknown} thing
 */
export const canonical = (thing) =>
  JSON.stringify(thing, (_, part) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );

/**
 * Without repeats. Of two at the same time, the order of their texts decides, which puts a pass first.
 * @template {{at: number}} T
 * @param {T[]} dated
 */
function newestFirst(dated) {
  const distinct = [...new Map(dated.map((each) => [canonical(each), each]))];
  return distinct.sort(([a, x], [b, y]) => y.at - x.at || (a < b ? 1 : -1)).map(([, each]) => each);
}

/**
 * @param {unknown} thing
 * @returns {thing is Value}
 */
export const isObject = (thing) => typeof thing === "object" && thing !== null && !Array.isArray(thing);

/**
 * Whether something from a file or from storage has the form of an item.
 * @param {any} item
 * @returns {item is Item}
 */
export function isItem(item) {
  if (!isObject(item) || !Array.isArray(item.drafts) || !item.drafts.every(isDraft)) return false;
  const { result = { passed: null, at: 0 } } = item;
  if (!isValue(result)) return false;
  const { passed, at, passes = 0, due = 0, ticks = [] } = result;
  return [true, false, null].includes(passed) && [at, passes, due].every(Number.isFinite) && Array.isArray(ticks);
}

/** @param {unknown} draft */
const isDraft = (draft) =>
  isObject(draft) &&
  isValue(draft.value) &&
  isObject(draft.seen) &&
  [draft.at, ...Object.values(draft.seen)].every(Number.isFinite);

/**
 * These fields mean the same in every value that has them.
 * @param {unknown} value
 * @returns {value is Value}
 */
function isValue(value) {
  if (!isObject(value)) return false;
  const { text = "", typed = [], variant = 0, tasks = [] } = value;
  const lists = Array.isArray(typed) && Array.isArray(tasks) && tasks.every(isValue);
  return lists && typeof text === "string" && Number.isInteger(variant) && variant >= 0;
}
