// Reads a number or a formula as people write it, into a tree. It runs nothing.
//
// Paper leaves out brackets that a line of text needs, as in 1/2N or ln 3/7. At each such place the parser asks which
// way to go, so a text has a usual reading and perhaps others.

/** @import {Named, Token} from "./tokens.js" */
import { tokens } from "./tokens.js";

export class Unreadable extends Error {}

/**
 * `signs` stand before the `args` of a "+" or a "*". A sum or a product runs `over` its indices.
 * @typedef {{op: string, args: Tree[], text?: string, signs?: string[], symbol?: Named, indices?: string[], over?: Range, word?: string}} Tree
 * @typedef {{names: string[], from?: Tree, to?: Tree, only?: Tree}} Range
 * @typedef {{symbols: Named[], uses: string[]}} Setting
 */

/**
 * @param {string} why
 * @returns {never}
 */
export function refuse(why) {
  throw new Unreadable(why);
}

/** @type {Record<string, string>} */
const CLOSERS = { "(": ")", "[": "]", "{": "}", "⟨": "⟩", "⌈": "⌉", "⌊": "⌋", "|": "|", "‖": "‖" };
/** @type {Record<string, string>} The brackets that are functions. */
const ENCLOSING = { "⟨": "dot", "⌈": "ceil", "⌊": "floor", "|": "abs", "‖": "norm" };
const RELATIONS = ["=", "≠", "<", ">", "≤", "≥"];
const OPERANDS = [
  "number",
  "symbol",
  "letter",
  "function",
  "choose",
  "kronecker",
  "sum",
  "product",
  ...Object.keys(CLOSERS),
];
const MOST_READINGS = 48;

/** @type {(op: string, ...args: Tree[]) => Tree} */
export const node = (op, ...args) => ({ op, args });
/** @type {(text: string) => Tree} */
export const number = (text) => ({ op: "number", args: [], text });
/** @type {(args: Tree[], signs: string[]) => Tree} */
export const product = (args, signs) => (args.length > 1 ? { op: "*", args, signs } : args[0]);

/**
 * The sides of an equation that could be the answer: the last, and the one before a closing "= 0" or "= I".
 * @param {Token[]} all
 * @param {string | null} [bound] An inequality is read only if the answer is an "upper" or a "lower" one, as it says.
 */
export function sides(all, bound) {
  const allowed = ["=", ...(bound === "upper" ? "<≤" : bound === "lower" ? ">≥" : "")];
  /** @type {Token[][]} */
  const found = [[]];
  let depth = 0;
  for (const token of all) {
    depth += Number("([{".includes(token.type)) - Number(")]}".includes(token.type));
    if (depth || !RELATIONS.includes(token.type)) found[found.length - 1].push(token);
    else if (allowed.includes(token.type)) found.push([]);
    else refuse(`“${token.text}” does not belong there. Type only what is asked for.`);
  }
  const [last, before] = found.reverse();
  return before?.length && last.length === 1 && "0I".includes(last[0].text) ? [last, before] : [last];
}

/**
 * Each way to read the tokens, the usual one first. Throws Unreadable if that one fails.
 * @param {Token[]} all
 * @param {Setting} line
 * @returns {Generator<Tree>}
 */
export function* readings(all, line) {
  /** @type {number[][]} */
  const ways = [[]];
  for (const [count, way] of ways.entries()) {
    if (count === MOST_READINGS) return;
    const parser = new Parser(all, line, way);
    try {
      yield parser.whole();
    } catch (fault) {
      if (!count || !(fault instanceof Unreadable)) throw fault;
    }
    for (let place = way.length; place < parser.forks.length; place++) {
      const usual = Array(place - way.length).fill(0);
      for (let other = 1; other < parser.forks[place]; other++) ways.push([...way, ...usual, other]);
    }
  }
}

class Parser {
  at = 0;
  /** @type {number[]} How many ways there were at each fork so far. */
  forks = [];
  /** @type {string[]} What closes each bracket that is open. */
  closers = [];

  /**
   * @param {Token[]} all
   * @param {Setting} line
   * @param {number[]} way Which to take at each fork. 0 is the usual one.
   */
  constructor(all, line, way) {
    this.all = all;
    this.line = line;
    this.symbols = line.symbols;
    this.way = way;
  }

  get next() {
    return this.all[this.at];
  }

  /** @param {string[]} types */
  take(...types) {
    return types.includes(this.next?.type) ? this.all[this.at++] : undefined;
  }

  /**
   * @template T
   * @param {T[]} options The usual one first.
   */
  fork(...options) {
    const distinct = [...new Set(options)];
    return distinct.length > 1 ? distinct[this.way[this.forks.push(distinct.length) - 1] ?? 0] : distinct[0];
  }

  /** @returns {never} */
  stuck() {
    if (this.next?.type === "." && this.all[this.at + 1]?.type === ".")
      refuse("Write a sum with sum_i, in place of dots.");
    if (this.next) refuse(`“${this.next.word ?? this.next.text}” makes no sense there.`);
    refuse(this.closers.length ? "A bracket is not closed." : "It ends too soon.");
  }

  whole() {
    const tree = this.list();
    return this.next ? this.stuck() : tree;
  }

  /** Entries between commas, in rows between semicolons. */
  list() {
    const rows = [[this.relation()]];
    for (let sign = this.take(",", ";"); sign; sign = this.take(",", ";")) {
      if (sign.type === ";") rows.push([]);
      rows[rows.length - 1].push(this.relation());
    }
    if (rows.length > 1) return node("list", ...rows.map((row) => (row.length > 1 ? node("list", ...row) : row[0])));
    return rows[0].length > 1 ? node("list", ...rows[0]) : rows[0][0];
  }

  relation() {
    const [left, sign] = [this.terms(), this.take(...RELATIONS)];
    return sign ? { ...node("if", left, this.terms()), text: sign.type } : left;
  }

  /** @returns {Tree} */
  terms() {
    const [signs, args] = [[this.take("+", "-")?.type ?? "+"], [this.factors()]];
    for (let sign = this.take("+", "-"); sign; sign = this.take("+", "-")) {
      signs.push(sign.type);
      args.push(this.factors());
    }
    return args.length > 1 || signs[0] === "-" ? { op: "+", args, signs } : args[0];
  }

  /** @returns {Tree} */
  factors() {
    const [args, signs] = [[this.signed()], [""]];
    for (;;) {
      const sign = this.continues() ? "" : this.take("*", "·", "/", "⊙", "@", "⊛")?.type;
      if (sign === undefined) return product(args, signs);
      signs.push(sign);
      if (sign === "/") args.push(this.denominator());
      else args.push(sign === "⊙" ? this.unbracketed("run") : this.signed());
    }
  }

  /** Whether another factor follows, with no sign before it. */
  continues() {
    if (!OPERANDS.includes(this.next?.type) || this.next.type === this.closers.at(-1)) return false;
    const isIndicator = this.next.text === "1" && "([{".includes(this.all[this.at + 1]?.type) && this.symbols.length;
    const last = this.all[this.at - 1];
    if (last.symbol?.rank && /^[ijk]$/.test(this.next.text))
      refuse(`Write an index as ${last.text}_${this.next.text}.`);
    if (this.next.type !== "number" || isIndicator) return true;
    if (last.type === "number" && this.all[this.at - 2]?.type !== "^")
      refuse("Two numbers stand side by side. Give one, or put a sign between them.");
    if (last.symbol && !this.next.spaced)
      refuse(`Say what “${last.text}${this.next.text}” is: write ^ for a power, or * for a product.`);
    return true;
  }

  denominator() {
    const tree = this.unbracketed("tight", false);
    if (!this.symbols.length && (tree.op === "*" || this.continues()))
      refuse("Add brackets, to show where the denominator ends.");
    return tree;
  }

  /**
   * An operand that may end after "one" factor, after the numbers that are "tight" against it, at the end of the "run"
   * of factors, or after a further division.
   * @param {"one" | "tight" | "run"} usually
   * @returns {Tree}
   */
  unbracketed(usually, divides = true, first = () => this.signed()) {
    const opening = this.all.slice(this.at).find(({ type }) => type !== "-" && type !== "+");
    const [args, signs] = [[first()], [""]];
    const isTight = () => !this.next.spaced && (this.next.type === "letter" || this.next.symbol?.rank === 0);
    const ends = this.continues() ? ["one", ...(isTight() ? ["tight"] : []), "run"] : ["one"];
    const usual = opening?.symbol?.rank && !opening.parts.length && usually !== "one" ? "run" : usually;
    const end = this.fork(ends.includes(usual) ? usual : "one", ...ends);
    while (end !== "one" && this.continues() && (end === "run" || isTight())) {
      signs.push("");
      args.push(this.power());
    }
    if (
      divides &&
      this.next?.type === "/" &&
      this.fork(product(args, signs).text === "1" && usually !== "one", false, true)
    ) {
      signs.push(this.all[this.at++].type);
      args.push(this.denominator());
    }
    return product(args, signs);
  }

  /** @returns {Tree} */
  signed(operand = () => this.power()) {
    const sign = this.take("+", "-");
    if (!sign) return operand();
    return sign.type === "-" ? { ...node("+", this.signed(operand)), signs: ["-"] } : this.signed(operand);
  }

  /** @returns {Tree} */
  power(base = this.atom()) {
    const { type, text, parts, word } = this.take("^", "T", "-T", "%", "!", "pinv", "_") ?? {};
    if (type === "^")
      return this.power(
        base.text === "e" ? node("exp", this.argument("tight")) : { ...node("^", base, this.exponent()), text },
      );
    if (type === "-T") return this.power(node("transpose", node("inv", base)));
    if (type === "_") {
      if (!parts?.length) refuse(`“${word}” is not among the symbols. The buttons type those that are.`);
      const norm = base.op === "^" ? base.args[0] : base;
      if (norm.op !== "norm") return this.power({ ...node("entry", base), indices: parts });
      if (parts[0] === "1") norm.op = "norm1";
      return this.power(base);
    }
    return type ? this.power(node(type === "T" ? "transpose" : type, base)) : base;
  }

  /** @returns {Tree} */
  exponent() {
    const tower = () => {
      const base = this.atom();
      return this.take("^") ? node("^", base, this.exponent()) : base;
    };
    const following = this.all[this.at + (this.next?.type === "-" ? 2 : 1)];
    if (this.next?.type in CLOSERS || following?.spaced) return this.signed(tower);
    return this.unbracketed("one", true, () => this.signed(tower));
  }

  /** @param {"one" | "tight" | "run"} usually Where it ends if it has no brackets. */
  argument(usually) {
    return "([{".includes(this.next?.type) ? this.atom() : this.unbracketed(this.symbols.length ? usually : "one");
  }

  /** @returns {Tree} */
  atom() {
    const { type, text, parts, symbol, word } = this.take(...OPERANDS) ?? this.stuck();
    if (type === "number") return Number.isNaN(Number(text)) ? refuse(`“${text}” makes no sense there.`) : number(text);
    if (type === "symbol") return { ...node(type), symbol, indices: parts };
    if (type === "letter") return { ...node(type), text, word };
    if (type === "choose") return node("binom", ...parts.map((part) => this.within(part)));
    if (type === "kronecker") return { ...node("()", this.within(parts.join("="))), text: "[" };
    if (type === "function") return this.call(text);
    if (type in CLOSERS) return this.bracket(type);
    const over = this.range(parts[0].replace(/^[{(]|[})]$|\s/g, ""), parts[1]);
    const called = this.next?.type === "(" && !this.next.spaced && this.fork(false, true); // as in sum(x_i)^2
    return { ...node(type === "sum" ? "Σ" : "Π", called ? this.atom() : this.summand(over.names)), over };
  }

  /**
   * It ends at the next + or −, unless the next term has an index that would mean nothing outside the sum.
   * @param {string[]} names
   * @returns {Tree}
   */
  summand(names) {
    const [start, args, signs] = [this.at, [this.factors()], ["+"]];
    const own = (names.length ? names : indicesOf(this.all.slice(start, this.at))).filter(
      (name) => !this.line.uses.includes(name),
    );
    while (
      /^[+-]$/.test(this.next?.type) &&
      indicesOf(firstTerm(this.all.slice(this.at + 1))).some((index) => own.includes(index))
    ) {
      signs.push(this.all[this.at++].type);
      args.push(this.factors());
    }
    return args.length > 1 ? { op: "+", args, signs } : args[0];
  }

  /** @param {string} opener */
  bracket(opener) {
    this.closers.push(CLOSERS[opener]);
    const inside = this.list();
    if (!this.take(CLOSERS[opener])) this.stuck();
    this.closers.pop();
    return opener in ENCLOSING ? applied(ENCLOSING[opener], inside) : { ...node("()", inside), text: opener };
  }

  /** @param {string} name */
  call(name) {
    if (name === "log" && !this.symbols.length) refuse("Say which logarithm: ln, log2( ) or log10( ).");
    if (name === "frac") return { ...node("()", product([this.atom(), this.atom()], ["", "/"])), text: "{" };
    if (name === "binom" && this.next?.type === "{") return node(name, this.atom(), this.atom());
    const opener = this.next?.type;
    let argument = this.argument(name === "sqrt" ? "one" : ["tr", "det", "E"].includes(name) ? "run" : "tight");
    if (name === "E" && opener === "(" && this.next?.type === "^" && this.fork(true, false))
      argument = this.power(argument);
    return applied(name === "log" ? "ln" : name, argument);
  }

  /**
   * @param {string} under
   * @param {string} over
   * @returns {Range}
   */
  range(under, over) {
    const [, names = "", from, to = over] =
      /^([a-z](?:,?[a-z])?)(?:=(.+?)(?:(?:,?\.{2,},?|to|:)(.+))?)?$/.exec(under) ?? [];
    const top = to ? this.within(to) : undefined;
    if (names || !under)
      return { names: names.match(/[a-z]/g) ?? [], from: from ? this.within(from) : undefined, to: top };
    if (!/^[a-z][≠<>≤≥]\w$/.test(under)) refuse("Write a sum as sum_i, sum_{i=1}^N or sum_{j≠k}.");
    return { names: [under[0]], only: this.within(under), to: top };
  }

  /** @param {string} text A part of a token. */
  within(text) {
    return new Parser(tokens(text, this.symbols), this.line, []).whole();
  }
}

/**
 * The tokens before the next + or − outside brackets, and before any sum.
 * @param {Token[]} all
 */
function firstTerm(all) {
  let depth = 0;
  const end = all.findIndex(({ type }) => {
    depth += Number("([{".includes(type)) - Number(")]}".includes(type));
    return depth < 0 || type === "sum" || type === "product" || (!depth && "+-,;".includes(type));
  });
  return end < 0 ? all : all.slice(0, end);
}

/** @type {(all: Token[]) => string[]} */
const indicesOf = (all) =>
  all.flatMap(({ symbol, parts }) => (symbol ? parts.filter((part) => /[a-z]/.test(part)) : []));

/** @type {Record<string, number[]>} The least and the most arguments of the functions that can take several. */
const ARGUMENTS = { max: [2, 9], min: [2, 9], binom: [2, 2], dot: [2, 2], Cov: [2, 2], solve: [2, 2], outer: [2, 2] };

/**
 * @param {string} name
 * @param {Tree} argument
 */
function applied(name, argument) {
  const inside = argument.op === "()" ? argument.args[0] : argument;
  if (!ARGUMENTS[name]) return node(name, inside);
  const [least, most] = ARGUMENTS[name];
  if (inside.op !== "list" || inside.args.length < least || inside.args.length > most)
    refuse(`Write ${name === "dot" ? "⟨a, b⟩" : `${name}(a, b)`}, with a comma between two things.`);
  return node(name, ...inside.args);
}
