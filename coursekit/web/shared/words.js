// Marks the words of a search, in its results and in the page that a result leads to.

import { make } from "./dom.js";

const UNMARKED = ".math, svg, pre, textarea, select, button, .explorer-stage, .playground-stage";

/**
 * Matches any of `words` as a whole word. Chinese has no spaces between words.
 * @param {string[]} words
 */
export function wordsPattern(words) {
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  const escaped = longestFirst.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  return new RegExp(`(?<!\\p{Script=Latin})(${escaped.join("|").replace(/['’]/g, "['’]")})(?!\\p{Script=Latin})`, "iu");
}

/**
 * @param {Element} root
 * @param {string[]} words
 */
export function markWords(root, words) {
  if (!words.length) return;
  const [pattern, walker] = [wordsPattern(words), document.createTreeWalker(root, NodeFilter.SHOW_TEXT)];
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  for (const text of texts.filter((text) => pattern.test(text.data) && !text.parentElement?.closest(UNMARKED))) {
    const pieces = text.data.split(pattern);
    text.replaceWith(...pieces.map((piece, i) => (i % 2 ? make("mark", { className: "highlighted" }, piece) : piece)));
  }
}
