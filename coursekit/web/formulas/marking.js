// Marks a line of a derivation, by its values at the points that `_formulas.py` stored.

/** @import {Mark} from "../drills/marks.js" */
/** @import {Tree} from "./parser.js" */
/** @import {Value} from "./values.js" */
import { evaluate } from "./evaluate.js";
import { readings, refuse, sides, Unreadable } from "./parser.js";
import { nodes, unwrapped, vet } from "./scope.js";
import { indexed, mended } from "./slips.js";
import { keyed, tidy } from "./spelling.js";
import { tokens } from "./tokens.js";
import { entries, fromStored, inner, isMatrix, isVector, Misfit, sameShape, shape, sized } from "./values.js";

/**
 * `values` are the right ones `at` the points, and `because` is the number of the right reason.
 * @typedef {import("./scope.js").Line & {
 *   points: number, upTo: string | null, bound: string | null, at: Record<string, any>[], values: any[], slips: [any[], string][],
 *   model: string, because: number | null
 * }} Answer
 */

const MOST_CHARACTERS = 600;
const MOST_STEPS = 60_000; // of evaluation, for a line; and as many again for the search for its slip
/** @type {WeakMap<Answer, {typed: string, mark: Mark}>} Each Check asks for every line's mark, and more than once. */
const latest = new WeakMap();

/**
 * The readings of what was typed, the usual one first. Of "… = 0" that is the left side, unless the answer is 0.
 * @param {Answer} answer
 * @param {string} typed
 */
export function read(answer, typed) {
  const { symbols, values, bound } = answer;
  if (typed.length > MOST_CHARACTERS) refuse("It is too long.");
  const [last, before = last] = sides(tokens(tidy(typed), symbols), bound);
  return readings(values.flat(2).every((entry) => Math.abs(entry) < 1e-9) ? last : before, answer);
}

/**
 * @param {Answer} answer
 * @param {string[]} texts The formula, and then the number of the reason, if that is asked for.
 * @returns {Mark}
 */
export function markFormula(answer, [typed, because]) {
  if (!typed.trim()) return { result: "empty" };
  const known = latest.get(answer);
  const mark = known?.typed === typed ? known.mark : markLine(answer, typed);
  latest.set(answer, { typed, mark });
  if (mark.result !== "right" || because === undefined || Number(because || Number.NaN) === answer.because) return mark;
  const earned = answer.points - 1;
  if (!because) return { result: "empty", earned, note: "The line is right, but no reason is picked." };
  return { result: "wrong", earned, ruledOut: true, note: "The line is right, but that is not the reason for it." };
}

/**
 * @param {Answer} answer
 * @param {string} typed
 * @returns {Mark}
 */
function markLine(answer, typed) {
  const budget = { steps: MOST_STEPS };
  /** @type {(tree: Tree, stored?: any[], how?: {within?: number, vetted?: boolean}) => boolean} */
  const is = (tree, stored = answer.values, { within = 1e-7, vetted = false } = {}) => {
    try {
      if (!vetted) vet(tree, answer);
      return agrees(tree, stored, { ...answer, within, budget });
    } catch (fault) {
      if (fault instanceof Unreadable || fault instanceof Misfit) return false;
      throw fault;
    }
  };
  try {
    const all = read(answer, typed);
    const tree = all.next().value;
    if (is(tree)) return { result: "right" };
    for (const other of all)
      if (is(other)) refuse("It can be read in more than one way. Add brackets, until it is shown as you mean it.");
    vet(tree, answer);
    if (nodes(tree).some(({ text }) => /\.\d\d/.test(text ?? "")) && is(tree, answer.values, { within: 0.01 }))
      refuse("Give its constants exactly, such as sqrt(2) or 1/3.");

    budget.steps = MOST_STEPS;
    const slip = answer.slips.find(([values]) => is(tree, values));
    if (slip) return { result: "wrong", reason: slip[1] };
    const misfit = misfitOf(tree, answer, budget);
    if (misfit && /\bxi\b/.test(typed) && answer.symbols.some(({ tex }) => tex.startsWith("\\xi")))
      refuse("“xi” alone is read as x_i. For the Greek letter, type ξ or xi_i.");
    if (misfit && /\d,\d/.test(tidy(typed)) && unwrapped(tree).op === "list")
      refuse("Write a decimal with a point, as 0.5.");
    const index = answer.uses.find((name) => "ijk".includes(name)) ?? "i";
    if (misfit && [...indexed(tree, index)].some((other) => is(other))) refuse(`Give each entry its index, ${index}.`);
    const sizes = answer.symbols.filter(
      ({ name, rank, spellings }) => answer.uses.includes(name) && !rank && !/①/.test(spellings[0]),
    );
    for (const [other, words] of mended(tree, sizes)) {
      if (budget.steps > 0 && is(other, answer.values, { vetted: true }))
        return { result: "wrong", note: `${misfit} ${words}`.trim() };
    }
    return { result: "wrong", note: misfit || "That is not equal to it." };
  } catch (fault) {
    if (!(fault instanceof Unreadable)) throw fault;
    return { result: "unreadable", note: `That is unreadable. ${fault.message}` };
  }
}

/**
 * @param {Tree} tree
 * @param {any[]} stored
 * @param {Answer & {within: number, budget: {steps: number}}} rule
 */
function agrees(tree, stored, { at, upTo, within, budget }) {
  const [given, wanted] = /** @type {number[][][]} */ ([[], []]);
  /** @type {(a: number[], b: number[], factor?: number) => boolean} */
  const close = (a, b, factor = 1) => {
    const allowed = within * Math.max(...b.map(Math.abs)) + 1e-9;
    return a.every((entry, i) => Math.abs(entry * factor - b[i]) <= allowed);
  };
  const outer = unwrapped(tree);
  const listed = unwrapped(outer.op === "transpose" ? outer.args[0] : outer).op === "list"; // it may lie either way
  for (const [i, point] of at.entries()) {
    const right = fromStored(stored[i]);
    const value = sized(evaluate(tree, point, budget), right);
    const [a, b] = [value === 0 ? entries(right).fill(0) : entries(value), entries(right)];
    const vectors = isVector(value) && isVector(right) && (upTo === "rotation" || (listed && a.length === b.length));
    if (value !== 0 && !sameShape(value, right) && !vectors) return false;
    given.push(a);
    wanted.push(b);
    if (upTo === "rotation") {
      if (
        !close(
          given.map((other) => inner(a, other)),
          wanted.map((other) => inner(b, other)),
        )
      )
        return false;
      continue;
    }
    const [x, y] = upTo === "length" ? [a, b] : [given.flat(), wanted.flat()];
    if (!close(a, b, upTo ? inner(x, y) / inner(x, x) : 1)) return false;
  }
  return true;
}

/**
 * What is wrong with its shapes, if anything is. Throws Unreadable.
 * @param {Tree} tree
 * @param {Answer} answer
 * @param {{steps: number}} budget
 */
function misfitOf(tree, { at, values, symbols }, budget) {
  for (const [i, point] of at.entries()) {
    const size = (/** @type {number} */ length) => {
      const sizes = symbols.filter(({ name, whole }) => whole && !"ijk".includes(name));
      const [same, less] = [length, length - 1].map((count) => sizes.filter(({ name }) => point[name] === count));
      if (same.length) return same.length === 1 ? keyed(same[0].tex) : "";
      return less.length === 1 && less[0].name === "d" ? "(d + 1)" : "";
    };
    const words = (/** @type {Value} */ value) => {
      if (!isMatrix(value)) return typeof value === "number" ? "a number" : "a square matrix";
      const [rows, columns] = shape(value).map(size);
      if (value[0].length === 1) return `a column${rows && ` of ${rows}`}`;
      if (value.length === 1) return `a row${columns && ` of ${columns}`}`;
      return `a matrix${rows && columns && ` of ${rows} × ${columns}`}`;
    };
    try {
      const right = fromStored(values[i]);
      const value = sized(evaluate(tree, point, budget), right);
      if (!sameShape(value, right))
        throw new Misfit(
          words(value) === words(right) ? "yours has another size" : "yours is {0}, and the answer is {1}",
          value,
          right,
        );
      if (!entries(value).every(Number.isFinite))
        return "It has no value for some of the numbers that the question allows.";
    } catch (fault) {
      if (!(fault instanceof Misfit)) throw fault;
      return `The shapes do not fit: ${fault.message.replace(/\{(\d)\}/g, (_, n) => words(fault.values[n]))}.`;
    }
  }
  return "";
}
