// Reads an item of version 1, in which one object held both the work and how it went.

/** @import {Item, Result, Value} from "./items.js" */
import { canonical, isObject } from "./items.js";

/**
 * An exercise was {text, passed, at}, with the text of a run that passed or else null. A drill or a question was
 * {variant, typed, helped, solved, passed, at}, and the exam {tasks, marked}. Any field may be missing.
 * @param {unknown} old
 * @returns {Item | undefined}
 */
export function fromVersion1(old) {
  if (!isObject(old)) return undefined;
  const { passed, at = 0, ...value } = old;
  if (value.solved && value.typed) value.checked = true;
  // Nothing says what its writer had seen, so it is the work of a tab that is named after it.
  const drafts = Object.keys(value).length ? [{ value, at, seen: { [`v1-${digest(value)}`]: 1 } }] : [];
  if (passed === undefined) return { drafts };
  /** @type {Result} */
  const result = { passed: Boolean(passed), at: !passed && value.helped ? 0 : at }; // perhaps only a look at the steps
  if (typeof passed === "string") {
    if (wasCleared(value.text, passed)) result.passed = null;
    else result.text = passed;
  }
  return { result, drafts };
}

/**
 * Version 1 kept an exercise's pass when its code was deleted, or was replaced by the blank exercise.
 * @param {unknown} text
 * @param {string} passed
 */
function wasCleared(text, passed) {
  const blanks = (/** @type {string} */ code) => code.split("...  # your answer").length;
  return typeof text === "string" && (!text.trim() || blanks(text) > blanks(passed));
}

/**
 * FNV-1a, in 64 bits.
 * @param {Value} value
 */
function digest(value) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(canonical(value))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(36);
}
