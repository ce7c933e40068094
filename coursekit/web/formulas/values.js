// Arithmetic on numbers and small matrices. A vector is a matrix of one column.

import { refuse } from "./parser.js";

/**
 * `{eye}` is that multiple of an identity matrix, which takes the size of what it meets.
 * @typedef {number[][]} Matrix
 * @typedef {number | Matrix | {eye: number}} Value
 */

/** The shapes do not fit. The message has {0} and {1} for those of the `values`. */
export class Misfit extends Error {
  /**
   * @param {string} message
   * @param {Value[]} values
   */
  constructor(message, ...values) {
    super(message);
    this.values = values;
  }
}

/** @type {(value: Value) => value is Matrix} */
export const isMatrix = (value) => Array.isArray(value);
/** @type {(value: Value) => number[]} */
export const shape = (value) => (isMatrix(value) ? [value.length, value[0].length] : []);
/** @type {(value: Value) => number[]} */
export const entries = (value) => (isMatrix(value) ? value.flat() : [typeof value === "number" ? value : value.eye]);
/** @type {(value: Value) => boolean} */
export const isVector = (value) => shape(value).includes(1);
/** @type {(value: Value) => boolean} */
const isSquare = (value) => isMatrix(value) && value.length === value[0].length;
/** @type {(a: Value, b: Value) => boolean} */
export const sameShape = (a, b) => `${shape(a)}` === `${shape(b)}`;
/** @type {(list: number[]) => number} */
export const total = (list) => list.reduce((sum, entry) => sum + entry, 0);
/** @type {(a: number[], b: number[]) => number} */
export const inner = (a, b) => a.reduce((sum, entry, i) => sum + entry * b[i], 0);
/** @type {(list: number[]) => Matrix} */
export const diagonal = (list) => list.map((entry, i) => list.map((_, j) => (i === j ? entry : 0)));

/**
 * From JSON, where a vector is a flat list.
 * @param {any} stored
 * @returns {Value}
 */
export const fromStored = (stored) =>
  typeof stored[0] === "number" ? stored.map((/** @type {number} */ entry) => [entry]) : stored;

/** @type {(value: Value, change: (entry: number) => number) => Value} */
export function mapped(value, change) {
  if (isMatrix(value)) return value.map((row) => row.map((entry) => change(entry)));
  return typeof value === "number" ? change(value) : { eye: change(value.eye) };
}

/**
 * An identity matrix at the size of `other`, or a plain number beside a number, as I(a > b) is.
 * @param {Value} value
 * @param {Value} other
 * @returns {Value}
 */
export function sized(value, other) {
  if (typeof value === "number" || isMatrix(value)) return value;
  if (typeof other === "number") return value.eye;
  return isMatrix(other) && isSquare(other) ? diagonal(other.map(() => value.eye)) : value;
}

/**
 * Entry by entry. A number goes with each entry, as in 1 − p, but not of a square matrix: there it lacks its I.
 * @param {Value} first
 * @param {Value} second
 * @param {(a: number, b: number) => number} join
 * @param {string} misfit
 * @returns {Value}
 */
export function paired(first, second, join, misfit) {
  const [a, b] = [sized(first, second), sized(second, first)];
  if (typeof a === "number" && !isSquare(b)) return mapped(b, (entry) => join(a, entry));
  if (typeof b === "number" && !isSquare(a)) return mapped(a, (entry) => join(entry, b));
  if (typeof a === "number" || typeof b === "number" || !sameShape(a, b)) throw new Misfit(misfit, a, b);
  if (isMatrix(a) && isMatrix(b)) return a.map((row, i) => row.map((entry, j) => join(entry, b[i][j])));
  return { eye: join(entries(a)[0], entries(b)[0]) };
}

/** @type {(a: Value, b: Value) => Value} */
export const plus = (a, b) => paired(a, b, (x, y) => x + y, "you add {0} and {1}");

/** @type {(value: Value) => Value} */
export const transposed = (value) => (isMatrix(value) ? value[0].map((_, j) => value.map((row) => row[j])) : value);

/** @type {(a: Value, b: Value) => Value} */
export function times(a, b) {
  if (typeof b === "number") return mapped(a, (entry) => entry * b);
  if (!isMatrix(a)) return mapped(b, (entry) => entries(a)[0] * entry);
  if (!isMatrix(b)) return times(a, b.eye);
  if (a[0].length !== b.length) throw new Misfit("you multiply {0} by {1}", a, b);
  const result = a.map((row) => b[0].map((_, j) => row.reduce((sum, entry, k) => sum + entry * b[k][j], 0)));
  return result.length === 1 && result[0].length === 1 ? result[0][0] : result;
}

/**
 * @param {Value} value
 * @param {string} misfit
 */
export function asNumber(value, misfit) {
  if (isMatrix(value)) throw new Misfit(misfit, value);
  return entries(value)[0];
}

/**
 * @param {Value} value
 * @param {string} misfit
 * @returns {Matrix}
 */
export function asSquare(value, misfit) {
  if (typeof value === "number") return [[value]];
  if (!isMatrix(value)) refuse("The size of I is not known there. Write the number that you mean.");
  if (!isSquare(value)) throw new Misfit(misfit, value);
  return value;
}

/**
 * Gauss–Jordan elimination, with the largest pivot in each column.
 * @param {Matrix} matrix
 */
export function eliminated(matrix) {
  const size = matrix.length;
  let rows = diagonal(Array(size).fill(1)).map((unit, i) => [...matrix[i], ...unit]);
  let determinant = 1;
  for (let k = 0; k < size; k++) {
    const best = rows.reduce((most, row, i) => (i > k && Math.abs(row[k]) > Math.abs(rows[most][k]) ? i : most), k);
    [rows[k], rows[best]] = [rows[best], rows[k]];
    determinant *= best === k ? rows[k][k] : -rows[k][k];
    const pivot = rows[k].map((entry) => entry / rows[k][k]);
    rows = rows.map((row, i) => (i === k ? pivot : row.map((entry, j) => entry - row[k] * pivot[j])));
  }
  return { determinant, inverse: rows.map((row) => row.slice(size)) };
}

/** @type {(base: Value, exponent: number) => Value} */
export function power(base, exponent) {
  if (!isMatrix(base)) return mapped(base, (entry) => entry ** exponent);
  if (isVector(base) && exponent === 2) refuse("Say which square of a vector you mean: ‖v‖², v vᵀ, or v ⊙ v.");
  const matrix = asSquare(base, exponent < 0 ? "you invert {0}" : "you take a power of {0}");
  if (!Number.isInteger(exponent) || Math.abs(exponent) > 9) refuse("A matrix can only have a small whole power here.");
  const factor = exponent < 0 ? eliminated(matrix).inverse : matrix;
  return Array(Math.abs(exponent)).fill(factor).reduce(times, { eye: 1 });
}
