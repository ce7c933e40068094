// What can be said of a formula before it is evaluated: what each letter is, and whether the line allows it.

/** @import {Tree} from "./parser.js" */
/** @import {Named} from "./tokens.js" */
import { refuse } from "./parser.js";
import { keyed } from "./spelling.js";

/** @typedef {{symbols: Named[], uses: string[], without: Record<string, string>}} Line */

/**
 * The tree and all that is in it, outer parts first.
 * @param {Tree} tree
 * @returns {Tree[]}
 */
export const nodes = (tree) => [tree, ...tree.args.flatMap(nodes)];

/** @param {Tree} tree */
export const unwrapped = (tree) => {
  let inner = tree;
  while (inner.op === "()") [inner] = inner.args;
  return inner;
};

const isSum = (/** @type {Tree} */ tree) => {
  const { op, args } = unwrapped(tree.op === "transpose" ? tree.args[0] : tree);
  return op === "+" && args.length > 1;
};
const hasSymbol = (/** @type {Tree} */ tree) => nodes(tree).some(({ op }) => op === "symbol");
const isInverse = (/** @type {Tree} */ { op, args }) =>
  op === "inv" || op === "pinv" || op === "solve" || (op === "^" && unwrapped(args[1]).signs?.[0] === "-");

/** @type {Record<string, (tree: Tree) => boolean>} The forms that a line may bar. */
const FORMS = {
  brackets(tree) {
    const { op, args, signs } = tree;
    if (op === "^") return isSum(args[0]) && !isInverse(tree);
    const factors = op === "*" || op === "dot" ? args.filter((_, i) => signs?.[i] !== "/") : [];
    return factors.some(isSum) && factors.filter(hasSymbol).length > 1;
  },
  norm: ({ op, args }) => op === "norm" || (op === "abs" && nodes(args[0]).some(({ symbol }) => symbol?.rank === 1)),
  sum: ({ op }) => op === "Σ",
  product: ({ op }) => op === "Π",
  E: ({ op }) => ["E", "Var", "Cov", "mean"].includes(op),
  inverse: isInverse,
};

/**
 * Throws Unreadable unless the line allows all of the tree. Gives each sum its indices, where they were left out.
 * @param {Tree} tree
 * @param {Line} line
 * @param {string[]} [outer] The indices of the sums round it.
 */
export function vet(tree, line, outer = []) {
  const whole = line.symbols.filter((symbol) => symbol.whole).map(({ name }) => name);
  const fixed = whole.filter((name) => line.uses.includes(name));
  const sizes = { ...line, uses: whole, without: {} }; // any line may name these in the limits of a sum
  visit(tree, outer);
  for (const [form, words] of Object.entries(line.without)) {
    if (nodes(tree).some(FORMS[form] ?? (({ op }) => op === form)))
      refuse(`This line is to be written without ${words}.`);
  }

  /**
   * @param {Tree} part
   * @param {string[]} summed
   */
  function visit(part, summed) {
    const { op, symbol, indices = [], text = "", over } = part;
    const isFree = (/** @type {string} */ name) => !summed.includes(name) && !fixed.includes(name);
    if (symbol && summed.includes(symbol.name))
      Object.assign(part, { op: "letter", text: symbol.name, symbol: undefined, indices: undefined });
    else if (symbol && !line.uses.includes(symbol.name))
      refuse(`This line may not use ${keyed(symbol.tex)}. ${allowed(line)}`);
    if (op === "letter" && isFree(text) && !"eπI".includes(text)) refuse(unknown(part, line));
    const loose = indices.find((index) => /[a-z]/.test(index) && isFree(index));
    const about = fixed.filter((name) => "ijk".includes(name)).join(" and ");
    const advice = about ? `This line is about ${about}.` : "Add a sum, or brackets to show where it ends.";
    if (symbol?.column && about) refuse(`Write ${keyed(symbol.tex)} with its index.`);
    if (loose) refuse(`Nothing sums over the index ${loose} there. ${advice}`);
    if (over && !over.names.length) {
      const open = indicesIn(part.args[0]).filter((index) => !summed.includes(index));
      over.names = open.some(isFree) ? open.filter(isFree) : open;
    }
    const other = over?.only?.args[1];
    if (over && other?.op === "letter" && other.text && isFree(other.text)) over.names.push(other.text);
    const top = over?.to && unwrapped(over.to);
    const isStranger = top?.op === "letter" ? !summed.includes(top.text ?? "") : top?.symbol && !top.symbol.whole;
    if (over && isStranger) over.to = undefined; // such as n or m for N
    for (const limit of [over?.from, over?.to]) if (limit) vet(limit, sizes, summed);
    if (over?.only) vet(over.only, sizes, [...summed, ...over.names]);
    for (const arg of part.args) visit(arg, [...summed, ...(over?.names ?? [])]);
  }
}

/**
 * Those that no sum inside it takes.
 * @param {Tree} tree
 * @returns {string[]}
 */
function indicesIn({ indices = [], args, over }) {
  if (over && !over.names.length) return [];
  const all = [...indices.filter((index) => /[a-z]/.test(index)), ...args.flatMap(indicesIn)];
  return [...new Set(all)].filter((index) => !over?.names.includes(index));
}

/** @param {Line} line */
function allowed({ symbols, uses }) {
  const names = symbols.filter(({ name }) => uses.includes(name)).map(({ tex }) => keyed(tex));
  return names.length ? `Use only ${names.join(", ")}.` : "Give a number.";
}

/**
 * @param {Tree} letter
 * @param {Line} line
 */
function unknown({ text, word = text }, line) {
  if (!line.symbols.length) return `“${word}” makes no sense there.`;
  return `“${word}” is not among the symbols${word === text ? "" : `, nor is ${text}`}. ${allowed(line)}`;
}
