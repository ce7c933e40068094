// A formula on one line, for the excerpts of search results.

/**
 * MathJax's tree. `sub` and `sup`, or `under` and `over`, are the places of a node's scripts among its children.
 * @typedef {{kind: string, isToken: boolean, getText: () => string, childNodes: (MathNode | null)[],
 *   attributes: {get: (name: string) => unknown}, sub?: number, sup?: number, under?: number, over?: number}} MathNode
 */

const LOWERED = ["0123456789+−=aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"];
const RAISED = ["0123456789+−⊤∗′dhikmnNqxz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀ*′ᵈʰⁱᵏᵐⁿᴺᵠˣᶻ"];
const VULGAR = new Map([..."½⅓⅔¼¾⅕⅙⅛"].map((sign) => [sign.normalize("NFKC").replace("⁄", "/"), sign]));
const ACCENTS = new Map(Object.entries({ "^": "\u0302", "¯": "\u0304", "~": "\u0303" }));

// A fraction stands between ⦅ and ⦆ until its neighbours are known. It needs no brackets where they bind less tightly.
const FREE = /(?<=^|[=<>≤≥≈≠∈,] |[([{+−])⦅([^⦅⦆]*)⦆(?=$| [=<>≤≥≈≠∈]|[)\]}+−,])/g;

/** @param {MathNode} formula */
export const plain = (formula) => bracketed(written(formula));

/**
 * From the innermost fraction outwards.
 * @param {string} text
 * @returns {string}
 */
function bracketed(text) {
  const freed = text.replace(FREE, "$1");
  const next = freed === text ? text.replace(/⦅([^⦅⦆]*)⦆/, "($1)") : freed;
  return next === text ? text : bracketed(next);
}

/**
 * @param {MathNode} node
 * @returns {string}
 */
function written(node) {
  if (node.isToken) return spaced(node.getText().replace(/[\u2061-\u2064]/g, ""));
  const parts = node.childNodes.map((child) => (child ? written(child) : ""));
  if (node.kind === "mfrac") {
    if (Number(node.attributes.get("linethickness")) === 0) return parts.map(whole).join(", "); // a binomial
    const fraction = parts.map(whole).join("/");
    return VULGAR.get(fraction) ?? `⦅${fraction}⦆`;
  }
  if (node.kind === "msqrt") return `√${whole(parts.join(""))}`;
  if (node.kind === "mtable") return "…";
  if (node.kind === "mover") return parts[0] + (ACCENTS.get(parts[1]) ?? "");
  const [below, above] = [node.sub ?? node.under, node.sup ?? node.over];
  if (!below || !above) return parts.join("");
  return parts[0] + small(parts[below] ?? "", LOWERED, "_") + small(parts[above] ?? "", RAISED, "^");
}

/** @param {string} token */
const spaced = (token) => token.replace(/^[=<>≤≥≈≠∈]$/, " $& ").replace(/^(,|ln|log)$/, "$& ");

/** @param {string} text */
const whole = (text) => ([...text].length > 1 ? `(${text})` : text);

/**
 * A script in small letters if Unicode has them all, or else after `sign`.
 * @param {string} text
 * @param {string[]} letters
 * @param {string} sign
 */
function small(text, [from, to], sign) {
  const letters = [...text].map((letter) => to[from.indexOf(letter)]);
  return letters.every(Boolean) ? letters.join("") : sign + whole(text);
}
