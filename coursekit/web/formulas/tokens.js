// Cuts a tidy text into tokens. Letters need no space between them, so the question's symbols say where each ends.

import { pattern } from "./spelling.js";

/**
 * As `_formulas.py` has it. Its `rank` is 0, 1 or 2 for a number, a column or a matrix, once it has its indices.
 * @typedef {{name: string, tex: string, spellings: string[], mathml: string, rank: number, random: boolean, whole: boolean, column?: boolean}} Named
 *
 * `spaced` says whether a space came before it. A sum's `parts` are what is under it and over it; a symbol's, its indices.
 * @typedef {{type: string, text: string, spaced: boolean, parts: string[], symbol?: Named, word?: string}} Token
 * @typedef {{type: string, pattern: RegExp, text?: string, symbol?: Named}} Rule
 */

const BRACED = "\\{(?:[^{}]|\\{[^{}]*\\})*\\}|\\([^()]*\\)";
const UNDER = `(?:\\s*(?:_|(?=\\([a-z] ?=[^()]*\\.\\.))(${BRACED}|[a-z] ?= ?\\d+|[a-z](?:≠|<)[a-z]|[ijk],?[ijk](?![a-z_])|[a-z])|(?: over )?([ijk](?:,?[ijk])?)(?![a-z_])(?: of)?)`;
const LIMITS = `(?:\\s*\\^(${BRACED}|\\d+|[A-Za-z](?:_(?:${BRACED}|[\\w+-]))?))?`;

/** @type {Record<string, string>} Each function, and the ways to type it. */
const FUNCTIONS = {
  ...{ sqrt: "sqrt|√", exp: "exp", ln: "ln|log_(?:e|\\{e\\})", log: "log|lg", tanh: "tanh", sign: "sign|sgn" },
  ...{ log2: "log_?2(?=[\\s(])|log_\\{2\\}|log_2", log10: "log_?10(?=[\\s(])|log_\\{10\\}" },
  ...{
    abs: "abs",
    norm: "norm",
    ceil: "ceil",
    floor: "floor",
    max: "maximum|max",
    min: "minimum|min",
    binom: "[td]?binom|choose|comb",
  },
  ...{ tr: "trace|tr", det: "det", diag: "diag", inv: "inverse|inv", pinv: "pinv", transpose: "transpose", dot: "dot" },
  ...{ solve: "solve", outer: "outer", mean: "mean" },
  ...{ sigmoid: "sigmoid|expit", Var: `var(?:_(?:\\w|${BRACED}))?`, Cov: "cov", frac: "[td]?frac" },
};

/** @type {(type: string, source: string, flags?: string, more?: Partial<Rule>) => Rule} */
const rule = (type, source, flags = "", more = {}) => ({
  type,
  pattern: new RegExp(source, `yu${flags}`),
  ...more,
});

/** @type {Rule[]} */
const RULES = [
  ...Object.entries(FUNCTIONS).map(([text, source]) => rule("function", `\\\\?(?:${source})`, "i", { text })),
  rule("function", "(?:\\\\?sigma|σ)(?= ?[([])", "", { text: "sigmoid" }),
  rule("^", "↑"),
  rule("kronecker", "(?:δ|\\\\?delta)_\\{?([a-z]),? ?([a-z])\\}?"),
  rule("function", "C(?= ?\\([^()]*,)", "", { text: "binom" }),
  rule("choose", `C_(${BRACED}|\\w)\\^(${BRACED}|\\w)`),
  rule("sum", `(?:\\\\?[sS]um|[Σ∑]|\\\\?Sigma)${UNDER}?${LIMITS}`),
  rule("product", `(?:\\\\?[pP]rod(?:uct)?|[Π∏])${UNDER}?${LIMITS}`),
  rule("-T", "\\^\\s*(?:- ?T|\\{- ?T\\}|\\(- ?T\\))"),
  rule("T", "\\^\\s*(?:T|top|\\{ ?T ?\\}|\\(T\\))|\\.T|'"),
  rule("pinv", "\\^(?:[+†](?!\\d)|\\{[+†]\\}|\\\\dagger)"),
  rule("_", "(?<=[)\\]}‖]|\\^\\d)_(?:([12F])|([ijk])([ijk])?|\\{([a-zF\\d]),? ?([a-z\\d])?\\}|([a-z]))"),
  rule("letter", "\\\\?pi|π", "i", { text: "π" }),
  rule("letter", `I(?:_(?:\\w|${BRACED}))?|eye\\(\\w\\)`, "", { text: "I" }),
  rule("letter", "\\p{L}"),
];
const NUMBER = rule("number", "\\d[\\d.]*|\\.\\d[\\d.]*");
const SCIENTIFIC = rule("number", "(?:\\d[\\d.]*|\\.\\d[\\d.]*)(?:e[-+]?\\d+)?");
const IF_RANDOM = [
  rule("function", "E(?:_(?:\\{[^{}]*\\}|\\w))?", "", { text: "E" }),
  rule("function", "D(?= ?[([])", "", { text: "Var" }),
];
const IF_NOT_RANDOM = [rule("letter", "E(?![([])", "", { text: "I" })]; // as Chinese books write it
const SMALL_T = rule("T", "\\^(?:t|\\{t\\})(?!r)");

/** @type {WeakMap<Named[], Rule[]>} */
const known = new WeakMap();

/**
 * Of two rules that match as far, the first wins. So a symbol comes before one that it only looks like, as w before ω, and S_w before S_k.
 * @param {Named[]} symbols
 */
function rulesFor(symbols) {
  const plain = new Set(symbols.map(({ tex }) => tex));
  const looseness = (/** @type {Named} */ { spellings: [tex] }) =>
    2 * Number(tex.includes("①")) + Number(tex.includes("\\"));
  const own = symbols.toSorted((a, b) => looseness(a) - looseness(b));
  const spelt = own.flatMap((symbol) =>
    symbol.spellings.map((tex) => {
      const [base, subscript = ""] = tex.replace(/[{}]/g, "").split("_");
      return { symbol, source: pattern(tex, plain.has(base) && (plain.has(subscript) || /[+-]/.test(subscript))) };
    }),
  );
  const entries = spelt.flatMap(({ symbol, source }) =>
    symbol.rank && !symbol.tex.startsWith("\\Sigma")
      ? { symbol, source: source + pattern(`_{${"①②".slice(0, symbol.rank)}}`, true) }
      : [],
  );
  const ruleOf = (/** @type {{symbol: Named, source: string}} */ { symbol, source }) =>
    rule("symbol", source, "", { symbol });
  const [first, last] = [[...spelt, ...entries].map(ruleOf), own.flatMap(asColumn).map(ruleOf)];
  return [
    ...first,
    ...RULES.slice(0, -1),
    ...(symbols.some(({ random }) => random) ? IF_RANDOM : IF_NOT_RANDOM),
    ...last,
    ...RULES.slice(-1),
    ...(plain.has("t") ? [] : [SMALL_T]),
    symbols.length ? NUMBER : SCIENTIFIC,
  ];
}

/**
 * A family of numbers may stand without its index, for the column of them all.
 * @param {Named} family
 */
function asColumn(family) {
  const [, tex] = /^([^①]+)_\{①\}$/.exec(family.spellings[0]) ?? [];
  if (!tex || family.rank) return [];
  const mathml = family.mathml.replace(/<\/?msub>|<mi>①<\/mi>/g, "");
  return [{ symbol: { ...family, rank: 1, mathml, column: true }, source: pattern(tex, true) }];
}

/**
 * @param {string} text
 * @param {Named[]} symbols
 * @returns {Token[]} Whatever no rule matches is a token whose type is itself.
 */
export function tokens(text, symbols) {
  const rules = known.get(symbols) ?? rulesFor(symbols);
  known.set(symbols, rules);
  const found = [];
  for (let at = 0; at < text.length; ) {
    if (/\s/.test(text[at])) {
      at++;
      continue;
    }
    /** @type {Token} */
    let token = { type: text[at], text: text[at], spaced: /\s/.test(text[at - 1] ?? ""), parts: [] };
    let length = 0;
    for (const { type, pattern, text: name, symbol } of rules) {
      pattern.lastIndex = at;
      const match = pattern.exec(text);
      if (!match) continue;
      const [whole, under, loose, over = ""] = match;
      const isBig = type === "sum" || type === "product";
      if (whole.length - (isBig && over ? over.length + 1 : 0) <= length) continue; // Σ_k^{-1} may be a matrix's inverse
      const parts = isBig ? [under ?? loose ?? "", over] : match.slice(1).filter(Boolean);
      [token, length] = [{ type, text: name ?? match[0], spaced: token.spaced, parts, symbol }, whole.length];
    }
    if (token.type === "letter" || token.type === "_" || token.type === ".")
      token.word = `${/\p{L}*$/u.exec(text.slice(0, at))}${/^\.?\p{L}*(?:_\{?\w+\}?)?/u.exec(text.slice(at))}`;
    if (token.type !== "\\") found.push(token);
    at += length || 1;
  }
  return found;
}
