// Names a slip by mending it: the small changes to a formula, each with what to say if it makes the formula right.

/** @import {Tree} from "./parser.js" */
import { node, number, product } from "./parser.js";
import { nodes } from "./scope.js";
import { keyed } from "./spelling.js";

/** @typedef {[(tree: Tree) => Tree, string]} Mend */

/** @type {(factor: Tree, sign?: string) => (tree: Tree) => Tree} */
const scaled =
  (factor, sign = "") =>
  (tree) =>
    product([tree, factor], ["", sign]);
const negated = scaled(number("-1"));
const transposed = (/** @type {Tree} */ tree) => node("transpose", tree);
const isArray = (/** @type {Tree} */ tree) => nodes(tree).some(({ symbol, op }) => symbol?.rank || op === "list");

/**
 * Each formula that is one slip away, with its name. The likeliest come first.
 * @param {Tree} tree
 * @param {import("./tokens.js").Named[]} sizes Symbols that might have been dropped as a factor.
 * @returns {Generator<[Tree, string]>}
 */
export function* mended(tree, sizes) {
  /** @type {(where: string) => Mend[]} */
  const factors = (where) => [
    [scaled(number("2")), `A factor of 2 is missing${where}.`],
    [scaled(number("2"), "/"), `There is a factor of 2 too many${where}.`],
  ];
  /** @type {Mend[]} */
  const ofWhole = [
    [negated, "The sign is wrong."],
    ...factors(""),
    [(whole) => node("E", whole), "An expectation is missing."],
    [transposed, "That is the transpose of what is asked for."],
  ];
  for (const [mend, words] of ofWhole) yield [mend(tree), words];

  const all = nodes(tree).slice(1);
  const parents = nodes(tree);
  const terms = parents.flatMap(({ op, args }) =>
    ["+", "exp", "ln", "sqrt", "sigmoid", "list"].includes(op) ? args : [],
  );
  const exponents = parents.flatMap(({ op, args }) => (op === "^" || op === "exp" ? args.slice(-1) : []));
  const arrays = all.filter((part) => part.op !== "()" && isArray(part));
  /** @type {[Tree[], ...Mend][]} */
  const ofParts = [
    [
      all.filter(({ indices }) => indices?.length === 2),
      (part) => ({ ...part, indices: part.indices?.toReversed() }),
      "Two indices are in the wrong order.",
    ],
    [exponents, negated, "The sign of an exponent is wrong."],
    [terms, negated, "The sign of one term is wrong."],
    ...factors(" in one term").map((mend) => /** @type {[Tree[], ...Mend]} */ ([terms, ...mend])),
    [arrays.filter(({ op }) => op === "transpose"), transposed, "There is a transpose too many."],
    [arrays, transposed, "A transpose is missing."],
    [
      [tree, ...arrays],
      (part) => node("inv", part),
      isArray(tree) ? "An inverse is missing, or is one too many." : "It is upside down.",
    ],
    [terms, scaled({ ...node("letter"), text: "I" }), "A number cannot be added to a matrix. Multiply it by I."],
    [parents.filter(({ op }) => op === "^"), ({ args }) => args[0], "There is a power too many."],
    [
      parents.filter(({ op }) => ["symbol", "()", "norm"].includes(op)),
      (part) => node("^", part, number("2")),
      "A square is missing.",
    ],
  ];
  for (const [parts, mend, words] of ofParts) for (const part of parts) yield [replaced(tree, part, mend(part)), words];

  for (const part of parents.filter(({ op }) => op === "*")) {
    const [i, ...later] = part.args.flatMap((arg, at) => (isArray(arg) ? at : []));
    for (const [n, b] of later.entries()) {
      const a = n ? later[n - 1] : i;
      const args = part.args.with(a, part.args[b]).with(b, part.args[a]);
      yield [
        replaced(tree, part, { ...part, signs: part.signs?.with(b, "⊙") }),
        "One product should be entry by entry: ⊙.",
      ];
      yield [
        replaced(tree, part, { ...part, args }),
        "Two factors are in the wrong order, and matrices do not commute.",
      ];
    }
  }
  for (const symbol of sizes) {
    const [size, name] = [{ ...node("symbol"), symbol, indices: [] }, keyed(symbol.tex)];
    yield [scaled(size)(tree), `It is ${name} times too small.`];
    yield [scaled(size, "/")(tree), `It is ${name} times too large.`];
  }
  for (const term of terms) yield [replaced(tree, term, scaled(number("0"))(term)), "One term should not be there."];
}

/** @type {(tree: Tree, old: Tree, fresh: Tree) => Tree} */
const replaced = (tree, old, fresh) =>
  tree === old ? fresh : { ...tree, args: tree.args.map((arg) => replaced(arg, old, fresh)) };

/**
 * The formula with an index on some of its vectors, in each way: one who means p_i often writes p.
 * @param {Tree} tree
 * @param {string} index
 * @returns {Generator<Tree>}
 */
export function* indexed(tree, index) {
  const isBare = (/** @type {Tree} */ { symbol, indices }) => symbol?.rank === 1 && !indices?.length;
  const names = [
    ...new Set(
      nodes(tree)
        .filter(isBare)
        .map(({ symbol }) => symbol?.name),
    ),
  ].slice(0, 4);
  for (let chosen = 2 ** names.length - 1; chosen > 0; chosen--) {
    /** @type {(part: Tree) => Tree} */
    const change = (part) =>
      isBare(part) && (chosen >> names.indexOf(part.symbol?.name)) & 1
        ? { ...part, indices: [index] }
        : { ...part, args: part.args.map(change), over: part.over && { ...part.over } };
    yield change(tree);
  }
}
