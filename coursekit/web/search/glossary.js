// The glossary's entries that a query names, in English or in Chinese.

import { british, joined } from "./terms.js";

/** @typedef {{names: string[], url: string}} Entry Its first name is the one that the text uses. */

export const CHINESE = /\p{sc=Han}/u;
// "Method", "algorithm", "function", "what is" and their like, which say nothing of the subject.
const GENERAL = /方法|算法|函数|模型|问题|定理|理论|原理|公式|什么是|是什么|的|\P{sc=Han}/gu;

/**
 * Singular and plural are one; but there is no stem, so "normal" is not "normalise".
 * @param {string} text
 */
const nameOf = (text) => joined(british(text)).replace(/s$/, "").replace(/e$/, "");

/**
 * @param {Entry[]} glossary
 * @returns {(query: string) => {meant: Entry[], near: Entry[]}} The best first.
 */
export function lookUp(glossary) {
  const keys = glossary.map(({ names }) => names.map(nameOf));
  return (query) => {
    const wanted = nameOf(query);
    const exact = glossary.filter((_, i) => keys[i].includes(wanted));
    if (!CHINESE.test(query)) return { meant: exact, near: [] };
    const scored = glossary.map((entry) => ({ entry, score: Math.max(...entry.names.map((n) => overlap(n, query))) }));
    const ranked = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    const best = ranked.filter(({ score }) => score === 1 || (ranked[0].score < 1 && score > ranked[0].score / 2));
    return { meant: exact.length ? exact : best.map(({ entry }) => entry), near: ranked.map(({ entry }) => entry) };
  };
}

/**
 * Chinese has no spaces, so compare characters and pairs of them. Names that share no pair are unrelated,
 * unless one lies in the other. It is 1 if only general words differ.
 * @param {string} name
 * @param {string} query
 */
function overlap(name, query) {
  if (!CHINESE.test(name)) return 0;
  const [a, b] = query.replace(GENERAL, "") ? [name, query].map((text) => text.replace(GENERAL, "")) : [name, query];
  const pieces = (/** @type {string} */ text) => [...text].flatMap((c, i) => (i ? [c, text[i - 1] + c] : [c]));
  const shared = pieces(a).filter((piece) => b.includes(piece));
  const related = shared.some((piece) => piece.length > 1 || piece === a || piece === b);
  return related ? (2 * shared.length) / (pieces(a).length + pieces(b).length) : 0;
}
