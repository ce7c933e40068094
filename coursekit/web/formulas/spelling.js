// One spelling for each sign, whether it came from a keyboard, a Chinese input method or TeX; and the ways to type a symbol.

import { fromNumPy } from "./numpy.js";

/** @type {Record<string, string>} Each sign, and TeX's names for it. */
const NAMES = {
  ...{ "‖": "lVert rVert Vert", "|": "lvert rvert vert mid", "⟨": "langle", "⟩": "rangle", "'": "prime" },
  ...{ "⌈": "lceil", "⌉": "rceil", "⌊": "lfloor", "⌋": "rfloor", "...": "dots ldots cdots", " ": "quad qquad" },
  ...{ "·": "cdot", "*": "times ast", "/": "div", "⊙": "odot circ", T: "top intercal", l: "ell" },
  ...{ "≤": "le leq", "≥": "ge geq", "≠": "ne neq", ">": "gt", "<": "lt", "=": "approx propto" },
};
const SIGNS = new Map(Object.entries(NAMES).flatMap(([sign, names]) => names.split(" ").map((name) => [name, sign])));
const FONT = "math(?:bf|rm|cal|bb|sf|it|scr)|boldsymbol|bm|vec|text(?:bf|rm)?|operatorname";

/** @type {[RegExp, any][]} What to replace, by a text or a function of the match. */
const SPELLINGS = [
  [/(?:……|⋯⋯)(?=\s*\S)/g, "^"], // what a Chinese keyboard gives for ^
  [/(?<=\p{L}|[Σ∑])——/gu, "_"],
  [/ᵀ(?<!⁻ᵀ)/g, "^T"], // small letters come before normalising, which would turn 2² into 22
  [/[⁰¹²³⁴-⁻ⁿᴺᴷᵀ]+/g, "^{$&}"],
  [/[₀-₌ₐ-ₜᵢⱼ]+/g, "_{$&}"],
  [/(?<![\d^_])(\d+) ?([¼-¾⅐-⅞])/g, "($1+$2)"],
  [/[¼-¾⅐-⅞]/g, "{$&}"],
  [/.+/gs, (/** @type {string} */ text) => fromNumPy(text.normalize("NFKD").trim())],
  [/(?<=\.\d*)(\d)\1\.{3,}/g, "$1".repeat(14)], // 0.33…
  [/\p{Cf}|[$¥]|(?<=\S)[.。,]+$/gu, ""],
  [
    /\\begin\{[bp]matrix\}(.*?)\\end\{[bp]matrix\}/g,
    (/** @type {string} */ _, /** @type {string} */ rows) => `[${rows.replaceAll("\\\\", ";").replaceAll("&", ",")}]`,
  ],
  [/\\(?:left|right|[bB]igg?[lr]?|limits|displaystyle)(?![a-z])|\\!|\\(?=[{}%])/g, ""],
  [/(?<=[\w)'])\s*\\\s*(?=\(|[A-Za-z](?![A-Za-z]))(?! )/g, "∖"], // MATLAB's A\b is refused, and not read as a product
  [/\\[,;: ]/g, " "],
  [/[({]([^(){}]+?) ?\\?choose ?([^(){}]+)[)}]/g, "binom($1, $2)"],
  [new RegExp(`\\\\(?:${FONT})(?![a-z])\\s*(?:\\{([^{}]*)\\})?`, "g"), "\\$1"],
  [/\\([A-Za-z]+)/g, (/** @type {string} */ all, /** @type {string} */ name) => SIGNS.get(name) ?? all],
  [/\\(?![A-Za-z]{2}|\|)/g, ""],
  [
    /[td]?frac\s*(\d)\s*(\d)?/g,
    (/** @type {string} */ _, /** @type {string} */ a, /** @type {string} */ b) => `frac{${a}}${b ? `{${b}}` : ""}`,
  ],
  [/\\\||\|\||∥/g, "‖"],
  [/[−‐-―]/g, "-"],
  [/\*\*/g, "↑"], // which may be entry by entry
  [/ˆ/g, "^"],
  [/(?<=\p{L})~/gu, "\u0303"],
  [/(?<=\p{Lu})\^(?= [-+] |$| ?[),=])/gu, "\u0302"],
  [/到/g, ".."],
  [/(?<!\d)\.\*|[∘○⊚]|\bodot\b/g, "⊙"],
  [/[×∗]/g, "*"],
  [/[⋅∙•・]/g, "·"],
  [/[÷⁄∕、]|\/\//g, "/"],
  [/[′‘’]/g, "'"],
  [/⊤/g, "T"],
  [/([\p{L}\\]+)_?\{?1\}? ?\+(?: ?\1_?\{?2\}? ?\+)? ?(?:\.{2,}|⋯|·+) ?\+ ?\1_?\{?(\p{L})\}?/gu, "(sum_{j=1}^$2 $1_j)"],
  [/【/g, "["],
  [/】/g, "]"],
  [/。/g, "."],
  [/根号/g, "√"],
  [/=\u0338|!=/g, "≠"],
  [/<=|⩽/g, "≤"],
  [/>=|⩾/g, "≥"],
  [/==|:=|[≈∝~]/g, "="],
  [/[<《〈]([^<>\]]*,[^<>[]*)[>》〉]/g, "⟨$1⟩"],
];

/** @param {string} typed */
export const tidy = (typed) => SPELLINGS.reduce((now, [from, to]) => now.replace(from, to), typed);

/** @type {Record<string, string>} Each letter, and then any other that is typed for it. */
const GREEK = {
  ...{ alpha: "α", beta: "β", gamma: "γ", delta: "δ", epsilon: "ε|eps", zeta: "ζ", eta: "η", theta: "θ", kappa: "κ" },
  ...{ lambda: "λ|lamda|lam|lmb", mu: "μ", nu: "ν|v", xi: "ξ", pi: "π", rho: "ρ", sigma: "σ|sig", tau: "τ", phi: "φ" },
  ...{ chi: "χ", psi: "ψ", omega: "ω|w", Gamma: "Γ", Delta: "Δ|∆", Theta: "Θ", Lambda: "Λ", Pi: "Π", Phi: "Φ" },
  ...{ Sigma: "Σ|∑|Sig", Omega: "Ω", nabla: "∇|grad", partial: "∂" },
};
/** @type {Record<string, string>} */
const ACCENTS = { bar: "\u0304", hat: "\u0302", tilde: "\u0303" };
const PIECE =
  /\\(bar|hat|tilde)\s*(\{[^}]*\}|\\[a-zA-Z]+|.)|_(\{[^}]*\}|\\[a-zA-Z]+|.)|(\^\{?\*\}?)|\\(?:var)?([a-zA-Z]+)|(\S)/gu;

/**
 * A regular expression for the ways to type a symbol. It captures each index, which `tex` has as ① or ②.
 * @param {string} tex
 * @param {boolean} strict Whether a subscript needs its _, since it could be a factor without.
 * @returns {string}
 */
export function pattern(tex, strict) {
  const pieces = [...tidy(tex.replace(/[①②]/g, "#")).matchAll(PIECE)];
  const inner = (/** @type {string} */ text) => pattern(text.replace(/^\{|\}$/g, ""), strict);
  const patterns = pieces.map(([, accent, under, subscript, star, name, sign]) => {
    if (accent) {
      const [base, mark] = [inner(under), accent === "bar" ? "[\u0304\u0305]|¯" : ACCENTS[accent]];
      const word = `\\\\?(?:wide)?${accent === "bar" ? "(?:bar|overline)" : accent}`;
      return `(?:${word}[ _]?(?:${base}|\\{${base}\\}|\\(${base}\\))|${base}(?:${mark}|[_^]?(?:${accent}|\\{${accent}\\})))`;
    }
    if (subscript) return subscriptPattern(subscript.replace(/^\{|\}$/g, ""), strict);
    if (star) return "(?:\\^?[*⊛]|\\^\\{\\*\\}|[_^]?\\\\?star)";
    if (name) return `(?:\\\\?(?:var)?${name}${GREEK[name] ? `|${GREEK[name]}` : ""})`;
    return /[,|=]/.test(sign) ? ` ?[${sign}] ?` : sign.replace(/[$()*+.?[\\\]^{|}/]/g, "\\$&");
  });
  return patterns.join(tex.includes("(") ? " ?" : "").replaceAll(" ? ?", " ?");
}

/**
 * @param {string} subscript
 * @param {boolean} strict
 */
function subscriptPattern(subscript, strict) {
  const each = (/** @type {string} */ index, between = "") => Array(subscript.length).fill(`(${index})`).join(between);
  if (/^#+$/.test(subscript)) {
    const [any, usual] = [each("[a-z\\d]", ",? ?"), each("[ijk\\d]")];
    return `(?:_\\{ ?${any} ?\\}|_\\(${any}\\)|_${each("[a-z\\d]")}|\\[${any}\\]|${usual})`;
  }
  const text = pattern(subscript, strict);
  const signed = /^[+-]$/.test(subscript)
    ? `|\\^${text}|\\^\\{${text}\\}|_?${subscript === "+" ? "(?:plus|pos)" : "(?:minus|neg)"}`
    : "";
  const listed = /^\d\d?$/.test(subscript)
    ? `|\\[${[...subscript].join(", ?")}\\]|_\\{${[...subscript].join(", ?")}\\}`
    : "";
  const anyCase = /[A-Z]{2}/.test(subscript) ? `(?:${text}|${text.toLowerCase()})` : text;
  return `(?:_\\{ ?${anyCase} ?\\}|_\\(${anyCase}\\)|_${strict && !/^\d$/.test(subscript) ? "" : "?"}${anyCase}${signed}${listed})`;
}

/**
 * What a symbol's button types.
 * @param {string} tex
 */
export function keyed(tex) {
  return tidy(tex)
    .replace(/\\(?:var)?([a-zA-Z]+) ?/g, (all, name) => GREEK[name]?.[0] ?? all)
    .replace(/\\(bar|hat|tilde) ?\{?(.)\}?/g, (_, accent, letter) => letter + accent)
    .replace(/_\{?\\?([^{}\\]+?)\}/g, "_$1")
    .replaceAll("\\", "");
}
