// The one owner of what a reader has done. A view reads from here, and follows every change, whichever tab made it.
// A name is CHAPTER:CELL ID, or "exam". Reading never writes.

/** @import {Item, Result} from "./items.js" */
import { canonical, isItem, merge } from "./items.js";
import { shelf } from "./shelf.js";
import { fromVersion1 } from "./version1.js";

const work = shelf("localStorage", 2, "work");
const version1 = shelf("localStorage", 1);
/** @type {{listener: () => void, only?: string}[]} */
const followers = [];

/** What belongs to this browser and is never exported, such as the reader's places. */
export const device = shelf("localStorage", 2, "device");

/** The one place that version 1 kept. */
export const placeOfVersion1 = () => version1.get("place");

/** @param {string} name */
export function item(name) {
  return merge(...[...work.copies(name), fromVersion1(version1.get(name))].filter(isItem));
}

/** Every item that has anything in it. */
export function items() {
  const names = [...work.names(), ...version1.names().filter((name) => name === "exam" || name.includes(":"))];
  const found = names.sort().map((name) => /** @type {const} */ ([name, item(name)]));
  return Object.fromEntries(found.filter(([, { result, drafts }]) => result || drafts.length));
}

/**
 * Merge copies into the items of their names. Nothing that they have not seen is lost.
 * @param {Record<string, Item>} copies
 * @returns {string[]} The names of those that changed.
 */
export function add(copies) {
  const changed = [];
  for (const [name, copy] of Object.entries(copies)) {
    const before = item(name);
    const after = merge(before, copy);
    if (canonical(after) === canonical(before)) continue;
    work.put(name, after);
    changed.push(name);
  }
  if (changed.length) announce(changed);
  return changed;
}

/** @param {string} name */
export const result = (name) => item(name).result;

/**
 * Say how a try went, just now.
 * @param {string} name
 * @param {Omit<Result, "at">} outcome
 */
export function record(name, outcome) {
  const at = Math.max(Date.now(), (result(name)?.at ?? 0) + 1); // another device's clock may be ahead
  add({ [name]: { result: { ...outcome, at }, drafts: [] } });
}

/**
 * The reader has opened the solution. That is a miss, but older than any real try, so it undoes no pass.
 * @param {string} name
 */
export function peeked(name) {
  add({ [name]: { result: { passed: false, at: 0 }, drafts: [] } });
}

/** @param {string} name */
export function outcome(name) {
  const passed = result(name)?.passed ?? null;
  if (passed === null) return "untried";
  return passed ? "passed" : "missed";
}

/** Whether the item will outlast the page. */
export const lasts = work.lasts;

export function clear() {
  for (const each of [work, device, version1]) each.clear();
  announce();
}

/**
 * Call `listener` now, and whenever an item may have changed: any item, or `only` that one.
 * @param {() => void} listener
 * @param {string} [only]
 */
export function follow(listener, only) {
  followers.push({ listener, only });
  listener();
}

/** @param {string[]} [names] Those that changed, if that is known. */
export function announce(names) {
  for (const { listener, only } of followers) {
    if (!names || !only || names.includes(only)) listener();
  }
}
