// A tree as MathML, so that the reader sees how their line was read. Every text in a tree is digits, a letter or a sign.

/** @import {Tree} from "./parser.js" */
import { node } from "./parser.js";
import { unwrapped } from "./scope.js";

/** @type {(name: string, ...children: string[]) => string} */
const tag = (name, ...children) => `<${name}>${children.join("")}</${name}>`;
const row = (/** @type {string[]} */ ...children) => tag("mrow", ...children);
const sign = (/** @type {string} */ text) =>
  tag("mo", { "-": "−", "<": "&lt;", ">": "&gt;", "*": "·", "⊛": "∗" }[text] ?? text);
const letter = (/** @type {string} */ text) => tag(/\d/.test(text) ? "mn" : "mi", text);
const fenced = (/** @type {string} */ [open, close], /** @type {string} */ inside) =>
  row(
    ...[open, close]
      .map((text) => `<mo stretchy="${/<m(frac|table|under)/.test(inside)}">${text}</mo>`)
      .toSpliced(1, 0, inside),
  );
const THIN = '<mspace width="0.15em"></mspace>';

/** @type {Record<string, string>} */
const FENCES = { norm: "‖‖", abs: "||", dot: "⟨⟩", ceil: "⌈⌉", floor: "⌊⌋" };
/** @type {Record<string, string>} */
const NAMES = { sigmoid: "σ", E: "𝔼", log2: "log₂", log10: "log₁₀" };

/** @param {Tree} tree */
export const typeset = (tree) => `<math displaystyle="true">${mathml(tree)}</math>`;

/** Without brackets that the layout makes needless. */
const bare = (/** @type {Tree} */ tree) => mathml(unwrapped(tree));
const listed = (/** @type {Tree[]} */ trees) => row(trees.map(mathml).join(sign(",")));

/** In brackets, if it could otherwise run into what is beside it. */
const enclosed = (/** @type {Tree} */ tree, /** @type {string[]} */ loose) =>
  loose.includes(unwrapped(tree).op) && (tree.op !== "()" || tree.text === "{")
    ? fenced("()", bare(tree))
    : mathml(tree);
const base = (/** @type {Tree} */ tree) => enclosed(tree, ["+", "*", "^", "transpose", "inv", "exp", "Σ", "Π"]);

/**
 * @param {Tree} tree
 * @returns {string}
 */
function mathml(tree) {
  const { op, args, text = "", signs = [], symbol, indices = [], over } = tree;
  const [first] = args;
  if (op === "number" || op === "letter") return letter(text);
  if (symbol) {
    const rest = [...indices];
    const named = row(
      symbol.mathml.replace(/<\/?math>/g, "").replace(/<mi>[①②]<\/mi>/g, () => letter(rest.shift() ?? "")),
    );
    return rest.length ? tag("msub", named, row(...rest.map(letter))) : named;
  }
  if (op === "+")
    return row(...args.map((arg, i) => (i || signs[0] === "-" ? sign(signs[i]) : "") + enclosed(arg, ["+"])));
  if (op === "*") return productOf(args, signs);
  if (op === "()")
    return text === "{" || first.op === "list" ? mathml(first) : fenced(text === "[" ? "[]" : "()", mathml(first));
  if (op === "^") return tag("msup", base(first), bare(args[1]));
  if (op === "transpose") return tag("msup", base(first), tag("mi", "⊤"));
  if (op === "inv") return tag("msup", base(first), row(sign("-"), letter("1")));
  if (op === "pinv") return tag("msup", base(first), sign("+"));
  if (op === "entry") return tag("msub", base(first), row(...indices.map(letter)));
  if (op === "exp") return tag("msup", letter("e"), bare(first));
  if (op === "sqrt") return tag("msqrt", mathml(first));
  if (op === "norm1") return tag("msub", mathml(node("norm", first)), letter("1"));
  if (op === "binom") return fenced("()", `<mfrac linethickness="0">${args.map(bare).join("")}</mfrac>`);
  if (op === "if") return row(mathml(first), sign(text), mathml(args[1]));
  if (op === "%" || op === "!") return row(base(first), sign(op));
  if (op === "list") return listOf(args);
  if (op in FENCES) return fenced(FENCES[op], listed(args));
  if (!over) return row(THIN, tag("mi", NAMES[op] ?? op), fenced(op === "E" ? "[]" : "()", listed(args)));
  const names = over.names.map(letter).join(sign(","));
  const under = over.only ? mathml(over.only) : row(names, over.from ? sign("=") + bare(over.from) : "");
  return row(
    tag("munderover", sign(op === "Σ" ? "∑" : "∏"), under, over.to ? bare(over.to) : row()),
    enclosed(first, ["+"]),
  );
}

/**
 * A fraction has all that is before its stroke on top.
 * @param {Tree[]} args
 * @param {string[]} signs
 */
function productOf(args, signs) {
  let written = "";
  for (const [i, arg] of args.entries()) {
    const between = signs[i] || (i && arg.op === "number" ? "·" : "");
    const loose = ["+", ...(i + 1 < args.length ? ["Σ", "Π"] : []), ...(between === "⊙" ? ["*"] : [])];
    if (between === "/") written = tag("mfrac", i === 1 ? bare(args[0]) : row(written), bare(arg));
    else written += (between && sign(between)) + enclosed(arg, loose);
  }
  return row(written);
}

/** @param {Tree[]} args */
function listOf(args) {
  const rows = args.map(unwrapped);
  if (rows.some(({ op }) => op !== "list")) return fenced("()", listed(args));
  return fenced(
    "()",
    tag("mtable", ...rows.map((each) => tag("mtr", ...each.args.map((entry) => tag("mtd", mathml(entry)))))),
  );
}
