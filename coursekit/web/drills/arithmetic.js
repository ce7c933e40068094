// Reads a number as people type it: 3/8, 5/√13, 1,39, 37.5%, ln 2. It is a parser, and runs nothing.

export class Unreadable extends Error {}

const FUNCTIONS = new Map(
  Object.entries({ sqrt: Math.sqrt, ln: Math.log, exp: Math.exp, log2: Math.log2, log10: Math.log10 }),
);
const CONSTANTS = new Map(Object.entries({ e: Math.E, pi: Math.PI }));
/** @type {[RegExp, any][]} What to replace, by a text or a function of the match. */
const SPELLINGS = [
  [/[⁰¹²³⁴-⁹⁺⁻]+/g, "^($&)"], // these two come first, or normalising would turn 2² into 22
  [/(\d*) ?([¼-¾⅐-⅞])/g, "(0$1+$2)"],
  [/.+/gs, (/** @type {string} */ text) => text.normalize("NFKC").toLowerCase().trim()],
  [/\p{Cf}|^[=≈~]|(?<=\S)[.。]$/gu, ""],
  [/[−‐-―]/g, "-"],
  [/\*\*|ˆ/g, "^"],
  [/[×·⋅∗∙]|(?<!e)x/g, "*"],
  [/[÷⁄∕:]/g, "/"],
  [/[[{【]/g, "("],
  [/[\]}】]/g, ")"],
  [/。/g, "."],
  [/√/g, " sqrt "],
  [/π/g, " pi "],
  [/log_/g, "log"],
];
const THOUSANDS = /(?<![\d.,])[1-9]\d{0,2}(?:([, ])\d{3})(?:\1\d{3})*(?!\1?\d)/g;

/**
 * Every value that `typed` can mean: 1,386 has two. Throws Unreadable, with a reason, if it has none.
 * @param {string} typed
 * @returns {number[]}
 */
export function readings(typed) {
  if (typed.length > 200) throw new Unreadable("It is too long.");
  const text = SPELLINGS.reduce((now, [from, to]) => now.replace(from, to), typed);
  const values = new Set();
  const faults = [];
  for (const reading of [text, text.replace(THOUSANDS, (digits) => digits.replace(/[, ]/g, ""))]) {
    try {
      values.add(evaluate(reading.replace(/(?<=\d),(?=\d)/g, ".")));
    } catch (fault) {
      faults.push(fault);
    }
  }
  if (!values.size) throw faults[0];
  return [...values];
}

/**
 * @param {string} why
 * @returns {never}
 */
function refuse(why) {
  throw new Unreadable(why);
}

/** @param {string} text */
function evaluate(text) {
  /** @type {string[]} */
  const tokens = text.match(/[\d.]+(?:e[-+]?\d+)?|log(?:2|10)(?=[\s(])|[a-z]+|\S/gu) ?? [];
  const take = (/** @type {string[]} */ ...wanted) => (wanted.includes(tokens[0]) ? tokens.shift() : undefined);
  const unexpected = () => refuse(tokens.length ? `“${tokens[0]}” makes no sense there.` : "It ends too soon.");

  /** @returns {number} */
  function sum() {
    let value = product();
    for (let sign = take("+", "-"); sign; sign = take("+", "-")) value += sign === "+" ? product() : -product();
    return value;
  }

  function product() {
    let [value, last] = [signed(), "*"];
    for (;;) {
      const unwritten = /^[a-z(]/.test(tokens[0] ?? ""); // as in 2√3
      if (unwritten && last === "/") refuse("Add brackets, to show where the denominator ends.");
      if (/^[\d.]/.test(tokens[0] ?? ""))
        refuse("Two numbers stand side by side. Give one, or put a sign between them.");
      const sign = unwritten ? "*" : take("*", "/");
      if (!sign) return value;
      [value, last] = [sign === "*" ? value * signed() : value / signed(), sign];
    }
  }

  /** @returns {number} */
  function signed() {
    const sign = take("+", "-");
    return sign ? (sign === "-" ? -1 : 1) * signed() : power();
  }

  function power() {
    const base = atom();
    const value = take("^") ? base ** signed() : base;
    return take("%") ? value / 100 : value;
  }

  /** @returns {number} */
  function atom() {
    const token = tokens[0] ?? "";
    if (take("(")) {
      const value = sum();
      if (take(")")) return value;
      return tokens.length ? unexpected() : refuse("A bracket is not closed.");
    }
    const [apply, constant] = [FUNCTIONS.get(token), CONSTANTS.get(token)];
    if (apply && take(token)) return apply(tokens[0] === "(" ? atom() : signed());
    if (constant && take(token)) return constant;
    if (take("log", "lg")) refuse("Say which logarithm: ln, log2( ) or log10( ).");
    return /^[\d.]/.test(token) && !Number.isNaN(Number(token)) ? Number(tokens.shift()) : unexpected();
  }

  const value = sum();
  if (tokens.length) unexpected();
  return Number.isFinite(value) ? value : refuse("It has no finite value.");
}
