// From a right formula, makes others that are equal to it, and others that have one slip, in three notations.

import { read } from "../../../coursekit/web/formulas/marking.js";
import { node, number, product } from "../../../coursekit/web/formulas/parser.js";
import { nodes, unwrapped, vet } from "../../../coursekit/web/formulas/scope.js";
import { keyed } from "../../../coursekit/web/formulas/spelling.js";

const NOTATIONS = [
  {
    name: (tex) => tex.replace(/\\(?!bar|hat|tilde|text|math|[lr]vert)/g, ""),
    times: " * ",
    T: "'",
    minus: " - ",
    sum: "sum",
  },
  { name: keyed, times: " ", T: "ᵀ", minus: " − ", sum: "∑" },
  { name: (tex) => tex, times: " \\, ", T: "^\\top ", minus: "-", sum: "\\sum", frac: true },
];

function written(tree, notation) {
  const { op, args, signs, symbol, indices, over, text } = tree;
  const all = args.map((arg) => written(arg, notation));
  const isAtom = (arg) => ["symbol", "letter", "number", "()"].includes(arg.op);
  const parts = all.map((each, i) => (isAtom(args[i]) ? each : `(${each})`));
  if (symbol) {
    const rest = [...indices];
    const name = notation.name(symbol.spellings[0].replace(/[①②]/g, () => rest.shift()));
    return rest.length ? `${name}_{${rest.join("")}}` : name;
  }
  if (op === "number" || op === "letter") return text;
  if (op === "+") return parts.map((part, i) => (signs[i] === "-" ? notation.minus : i ? " + " : "") + part).join("");
  if (op === "*") {
    return parts.reduce((left, part, i) => {
      if (signs[i] === "/") return notation.frac ? `\\frac{${left}}{${part}}` : `(${left} / ${part})`;
      if (signs[i] === "⊙") return `((${left}) ⊙ (${part}))`;
      return left + (signs[i] === "·" ? " · " : args[i].op === "number" ? " * " : notation.times) + part;
    });
  }
  if (over) {
    const under = over.only
      ? written(over.only, notation)
      : over.names + (over.from ? `=${written(over.from, notation)}` : "");
    return `${op === "Σ" ? notation.sum : "prod"}${under && `_{${under}}`}${over.to ? `^{${written(over.to, notation)}}` : ""} (${all[0]})`;
  }
  if (op === "transpose") return parts[0] + notation.T;
  if (op === "^") return `${parts[0]}^(${all[1]})`;
  if (op === "entry") return `(${all[0]})_{${indices.join("")}}`;
  if (op === "if") return all.join(text);
  if (op === "!") return `${parts[0]}!`;
  return `${op === "()" || op === "list" ? "" : op}${op === "E" ? `[${all}]` : `(${all.join(", ")})`}`;
}

const minus = (tree) => ({ ...node("+", tree), signs: ["-"] });
const over = (top, bottom) => product([top, bottom], ["", "/"]);
const twice = (tree) => product([number("2"), tree], ["", ""]);
const transposed = (tree) => node("transpose", tree);
const isPlain = ({ signs, args }) =>
  signs.every((sign) => !sign) && !nodes(node("list", ...args)).some(({ text }) => text === "1");

function rewritten(tree, random) {
  const same = { ...tree, args: tree.args.map((arg) => rewritten(arg, random)) };
  const { op, args, signs } = same;
  if (random() < 0.5) return same;
  if (op === "+")
    return minus({
      ...same,
      args: args.toReversed(),
      signs: signs.map((sign) => (sign === "-" ? "+" : "-")).reverse(),
    });
  if (op === "*" && isPlain(same)) return transposed({ ...same, args: args.map(transposed).reverse() });
  if (op === "exp") return node("^", node("exp", over(args[0], number("2"))), number("2"));
  if (op === "ln") return minus(node("ln", over(number("1"), args[0])));
  if (op === "sqrt") return node("^", args[0], number("0.5"));
  if (op === "sigmoid")
    return over(
      { ...node("+", number("1"), node("tanh", over(args[0], number("2")))), signs: ["+", "+"] },
      number("2"),
    );
  return op === "symbol" && random() < 0.5 ? over(twice(same), number("2")) : same;
}

const replaced = (tree, old, fresh) =>
  tree === old ? fresh : { ...tree, args: tree.args.map((arg) => replaced(arg, old, fresh)) };

/** Each is sure to change the value, whatever the formula: with the words that must name it. */
function slipped(tree, { upTo, values }) {
  if (values.flat(2).every((entry) => Math.abs(entry) < 1e-9)) return [];
  const terms = unwrapped(tree).op === "+" && unwrapped(tree).args.length > 1 ? unwrapped(tree).args : [];
  const isColumn = ({ symbol, indices }) =>
    symbol?.rank === 1 && indices.length === symbol.spellings[0].replace(/[^①②]/g, "").length;
  const rows = nodes(tree).filter(({ op, args }) => op === "transpose" && isColumn(args[0]));
  return [
    ...(upTo ? [] : [[minus(tree), "sign"]]),
    ...(upTo && upTo !== "rotation" ? [] : [[twice(tree), "factor of 2"]]),
    ...terms.map((term) => [replaced(tree, term, minus(term)), "sign"]),
    ...terms.map((term) => [replaced(tree, term, twice(term)), "factor of 2"]),
    ...rows.map((row) => [replaced(tree, row, row.args[0]), "transpose"]),
  ];
}

/** Texts that are equal to `model`; and pairs of a text with one slip, and its name. */
export function variations(answer, model, count) {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const [tree] = read(answer, model);
  vet(tree, answer);
  return {
    equal: Array.from({ length: count }, (_, i) => written(rewritten(tree, random), NOTATIONS[i % 3])).filter(
      (text) => text.length <= 600,
    ),
    slips: slipped(tree, answer).map(([slip, name], i) => [written(slip, NOTATIONS[1 + (i % 2)]), name]),
  };
}
