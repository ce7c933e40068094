// Reads a number as people type it: 3/8, 5/√13, 1,39, 37.5%, ln 2. It is a formula with no symbols.

import { evaluate } from "../formulas/evaluate.js";
import { readings, refuse, sides, Unreadable } from "../formulas/parser.js";
import { vet } from "../formulas/scope.js";
import { tidy } from "../formulas/spelling.js";
import { tokens } from "../formulas/tokens.js";
import { Misfit } from "../formulas/values.js";

/** @type {import("../formulas/scope.js").Line} */
const NO_SYMBOLS = { symbols: [], uses: [], without: {} };
const THOUSANDS = /(?<![\d.,])[1-9]\d{0,2}(?:([, ])\d{3})(?:\1\d{3})*(?!\1?\d)/g;

/**
 * The `values` that it can mean: 1,386 has two. It is `ambiguous` if brackets could give it another, as in ln 3/7.
 * Throws Unreadable, with a reason, if it has none.
 * @param {string} typed
 * @param {string} [kind] Of a "percent", the sign is optional.
 */
export function readNumber(typed, kind) {
  if (typed.length > 200) refuse("It is too long.");
  const text = tidy(kind === "percent" ? typed.replace(/[%％]/g, "") : typed)
    .toLowerCase()
    .replace(/(?<![em]a?)x|(?<=[\d)] ?)x/g, "*")
    .replaceAll(":", "/");
  /** @type {Set<number>} */
  const values = new Set();
  const faults = [];
  let ambiguous = false;
  for (const spelt of [text, text.replace(THOUSANDS, (digits) => digits.replace(/[, ]/g, ""))]) {
    try {
      const [side] = sides(tokens(spelt.replace(/(?<![a-z)\]] ?),(?=\d)/g, "."), NO_SYMBOLS.symbols));
      const [value, ...others] = [...readings(side, NO_SYMBOLS)].map(valueIn);
      if (!Number.isFinite(value)) refuse("It has no finite value.");
      values.add(value);
      ambiguous ||= others.some((other) => Math.abs(other - value) > 1e-9);
    } catch (fault) {
      if (!(fault instanceof Unreadable || fault instanceof Misfit)) throw fault;
      faults.push(fault instanceof Misfit ? new Unreadable("Give one number.") : fault);
    }
  }
  if (!values.size) throw faults[0];
  return { values: [...values], ambiguous };
}

/** @type {(typed: string, why: string) => string} */
export const unreadableNote = (typed, why) => `“${typed.trim().slice(0, 40)}” is unreadable. ${why}`;

/** @type {(kind: string, typed: string) => string} For a page that may not say whether it is right. */
export function numberAsRead(kind, typed) {
  if (!typed.trim()) return "";
  try {
    const { values, ambiguous } = readNumber(typed, kind);
    const shown = values.map((value) => `${+value.toPrecision(8)}${kind === "percent" ? "%" : ""}`.replace("-", "−"));
    return `${shown.join(" or ")}${ambiguous ? " (add brackets if you mean something else)" : ""}`;
  } catch (fault) {
    if (!(fault instanceof Unreadable)) throw fault;
    return `nothing: ${unreadableNote(typed, fault.message)}`;
  }
}

/** @param {import("../formulas/parser.js").Tree} tree */
function valueIn(tree) {
  vet(tree, NO_SYMBOLS);
  const value = evaluate(tree, {}, { steps: 10_000 });
  return typeof value === "number" ? value : refuse("Give one number.");
}
