// The value of a tree at a point, where each symbol has a value.

/** @import {Tree} from "./parser.js" */
/** @import {Value} from "./values.js" */
import { node, refuse } from "./parser.js";
import { nodes, unwrapped } from "./scope.js";
import * as values from "./values.js";

const { asNumber, asSquare, entries, isMatrix, isVector, Misfit, mapped, plus, times, total, transposed } = values;

/**
 * `indices` count from 1. A random symbol has its value for the `outcome`. All evaluation draws on one `budget`.
 * @typedef {{point: Record<string, any>, indices: Record<string, number>, outcome: number, budget: {steps: number}}} Place
 */

/** @type {(n: number) => number} */
const factorial = (n) => (Number.isInteger(n) && n >= 0 && n < 171 ? (n ? n * factorial(n - 1) : 1) : Number.NaN);
/** @type {(value: Value) => number} */
const determinant = (value) => values.eliminated(asSquare(value, "you take the determinant of {0}")).determinant;
/** @type {(value: Value) => number} */
const norm = (value) => Math.hypot(...entries(value));

/** @type {Record<string, (entry: number) => number>} */
const ENTRYWISE = {
  ...{ sqrt: Math.sqrt, exp: Math.exp, ln: Math.log, log2: Math.log2, log10: Math.log10, tanh: Math.tanh },
  ...{ sign: Math.sign, ceil: Math.ceil, floor: Math.floor, "!": factorial },
  sigmoid: (z) => 1 / (1 + Math.exp(-z)),
  "%": (entry) => entry / 100,
};

/** @type {Record<string, (...operands: Value[]) => Value>} */
const OPERATIONS = {
  "()": (value) => value,
  "^": (base, exponent) => values.power(base, asNumber(exponent, "you have {0} as an exponent")),
  inv: (value) => values.power(value, -1),
  pinv(value) {
    const [[rows, columns], turned] = [values.shape(value), transposed(value)];
    if (rows < columns) return times(turned, values.power(times(value, turned), -1));
    return times(values.power(times(turned, value), -1), turned);
  },
  solve: (matrix, value) => times(values.power(matrix, -1), value),
  outer: (a, b) => times(a, transposed(b)),
  mean: (value) => total(entries(value)) / entries(value).length,
  transpose: transposed,
  norm,
  norm1: (value) => total(entries(value).map(Math.abs)),
  abs: (value) => (isMatrix(value) && !isVector(value) ? determinant(value) : norm(value)),
  det: determinant,
  tr: (value) => total(asSquare(value, "you take the trace of {0}").map((row, i) => row[i])),
  diag: (value) =>
    isVector(value)
      ? values.diagonal(entries(value))
      : asSquare(value, "you take the diagonal of {0}").map((row, i) => [row[i]]),
  dot: (a, b) => total(entries(values.paired(a, b, (x, y) => x * y, "you take the inner product of {0} and {1}"))),
  max: (...all) => all.reduce((a, b) => values.paired(a, b, Math.max, "you compare {0} with {1}")),
  min: (...all) => all.reduce((a, b) => values.paired(a, b, Math.min, "you compare {0} with {1}")),
  binom(top, bottom) {
    const [n, k] = [top, bottom].map((value) => asNumber(value, "you have {0} in a binomial coefficient"));
    return Array.from({ length: Math.min(k, 170) }, (_, i) => n - i).reduce((a, b) => a * b, 1) / factorial(k);
  },
  list(...rows) {
    if (!rows.some(isMatrix)) return rows.map(entries);
    if (!rows.every((row) => isVector(row) && entries(row).length === entries(rows[0]).length))
      throw new Misfit("you list {0} beside {1}", rows[0], rows[rows.length - 1]);
    return rows.map(entries);
  },
};

/** @type {Record<string, (a: number, b: number) => boolean>} */
const RELATIONS = {
  "=": (a, b) => a === b,
  "≠": (a, b) => a !== b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "≤": (a, b) => a <= b,
  "≥": (a, b) => a >= b,
};
/** @type {Record<string, Value>} */
const CONSTANTS = { e: Math.E, π: Math.PI, I: { eye: 1 } };

/**
 * Throws Misfit, or Unreadable.
 * @param {Tree} tree As `vet` has left it.
 * @param {Record<string, any>} point
 * @param {{steps: number}} budget
 */
export const evaluate = (tree, point, budget) => valueIn(tree, { point, indices: {}, outcome: 0, budget });

/**
 * @param {Tree} tree
 * @param {Place} place
 * @returns {Value}
 */
function valueIn(tree, place) {
  const { op, args, text = "", signs = [] } = tree;
  if (place.budget.steps-- < 0) refuse("It has too many terms.");
  if (op === "number") return Number(text);
  if (op === "letter") return place.indices[text] ?? CONSTANTS[text];
  if (tree.indices) return indexed(tree, place);
  if (op === "*") return productValue(tree, place);
  if (tree.over) return overRange(tree, place);
  if (op === "E" || (op === "mean" && nodes(tree).some(({ symbol }) => symbol?.random))) return mean(args[0], place);
  if (op === "Var" || op === "Cov") {
    const [a, b = a] = args;
    const both = mean({ ...node("*", a, node("transpose", b)), signs: ["", ""] }, place);
    return plus(both, times(-1, times(mean(a, place), transposed(mean(b, place)))));
  }
  const operands = args.map((arg) => valueIn(arg, place));
  if (op === "+") return operands.map((term, i) => (signs[i] === "-" ? times(-1, term) : term)).reduce(plus);
  if (op === "if")
    return values.paired(operands[0], operands[1], (a, b) => Number(RELATIONS[text](a, b)), "you compare {0} with {1}");
  if (text === "↑" && operands.some(isVector))
    return values.paired(operands[0], operands[1], Math.pow, "you raise {0} to {1}");
  return op in ENTRYWISE ? mapped(operands[0], ENTRYWISE[op]) : OPERATIONS[op](...operands);
}

/**
 * All the entries of a symbol, in this outcome, or of a bracket that has a subscript.
 * @param {Tree} tree
 * @param {Place} place
 * @returns {any}
 */
function whole({ symbol, args }, place) {
  if (symbol) return symbol.random ? place.point[symbol.name][place.outcome] : place.point[symbol.name];
  const value = valueIn(args[0], place);
  return isVector(value) ? entries(value) : value;
}

/**
 * @param {Tree} tree
 * @param {Place} place
 */
function indexed(tree, place) {
  let value = whole(tree, place);
  for (const index of tree.indices ?? []) {
    value = value[(place.indices[index] ?? place.point[index] ?? Number(index)) - 1];
    if (value === undefined) throw new Misfit(`the index ${index} runs past the last entry`);
  }
  return values.fromStored(value);
}

const isOne = (/** @type {Tree} */ { text, op }) => op === "number" && text === "1";

/**
 * From left to right. A · between two columns is their inner product, even with numbers between them.
 * @param {Tree} tree
 * @param {Place} place
 */
function productValue({ args, signs = [] }, place) {
  let [result, dotted] = [valueIn(args[0], place), false];
  for (let i = 1; i < args.length; i++) {
    const [factor, before] = [valueIn(args[i], place), args[i - 1]];
    dotted ||= signs[i] === "·";
    // Next to a matrix, 1 and 1ᵀ are vectors of ones.
    if (isOne(args[i]) && isMatrix(result) && !signs[i])
      result = result.length > 1 ? result.map((row) => [total(row)]) : total(result[0]);
    else if (before.op === "transpose" && isOne(before.args[0]) && isMatrix(factor))
      result = times(result, times([factor.map(() => 1)], factor));
    else result = multiplied(result, dotted && isMatrix(factor) && !signs[i] ? "·" : signs[i], factor);
    dotted &&= !isMatrix(factor);
  }
  return result;
}

/**
 * @param {Value} a
 * @param {string} sign NumPy's * has become ⊛.
 * @param {Value} b
 */
function multiplied(a, sign, b) {
  if (sign === "/") return times(a, 1 / asNumber(b, "you divide by {0}"));
  if (!isMatrix(a) || !isMatrix(b)) return times(a, b);
  const alike = values.sameShape(a, b) && a.length !== a[0].length;
  if (sign === "⊙" || sign === "⊛" || (sign === "*" && alike && !isVector(a)))
    return values.paired(a, b, (x, y) => x * y, "you multiply {0} and {1} entry by entry");
  if (alike && isVector(a) && (sign === "·" || sign === "@")) return values.inner(entries(a), entries(b));
  if (alike && sign === "*") refuse("Say which product you mean: aᵀb, a bᵀ, or a ⊙ b for one entry by entry.");
  return sign === "@" && a[0].length === 1 && b.length > 1 ? times(transposed(b), a) : times(a, b);
}

/**
 * A sum or a product. With no index it is over the entries of a vector.
 * @param {Tree} tree
 * @param {Place} place
 * @returns {Value}
 */
function overRange({ op, args: [body], over = { names: [] } }, place) {
  const join = op === "Σ" ? plus : times;
  if (!over.names.length) {
    const value = valueIn(body, place);
    return unwrapped(body).over ? value : /** @type {Value[]} */ (entries(value)).reduce(join);
  }
  const limit = (/** @type {Tree | undefined} */ end) =>
    end && asNumber(valueIn(end, place), "you have {0} as a limit");
  let places = [place];
  for (const name of over.names) {
    const [from, to] = [limit(over.from) ?? 1, limit(over.to) ?? extent(name, body, place)];
    place.budget.steps -= places.length * Math.abs(to - from);
    if (!(place.budget.steps >= 0)) refuse("It has too many terms.");
    const counts = Array.from({ length: to - from + 1 }, (_, i) => from + i);
    places = places.flatMap((each) =>
      counts.map((count) => ({ ...each, indices: { ...each.indices, [name]: count } })),
    );
  }
  const terms = places.filter((each) => !over.only || valueIn(over.only, each)).map((each) => valueIn(body, each));
  return terms.length ? terms.reduce(join) : Number(op === "Π");
}

/**
 * How far an index runs: as far as the first axis that it counts along.
 * @param {string} name
 * @param {Tree} body
 * @param {Place} place
 * @returns {number}
 */
function extent(name, body, place) {
  const user = nodes(body).find(({ indices }) => indices?.includes(name));
  if (!user) refuse(`Give the limits of ${name}, as in sum_{${name}=1}^N.`);
  const all = whole(user, { ...place, indices: { [name]: 1, ...place.indices } });
  return (user.indices?.indexOf(name) ? all[0] : all)?.length ?? 1;
}

/**
 * Over the outcomes, which are equally likely.
 * @param {Tree} tree
 * @param {Place} place
 */
function mean(tree, place) {
  const random = nodes(tree).find(({ symbol }) => symbol?.random)?.symbol;
  const count = random ? place.point[random.name].length : 1;
  const each = Array.from({ length: count }, (_, outcome) => valueIn(tree, { ...place, outcome }));
  return times(1 / count, each.reduce(plus));
}
