// Marks the words of a search, in its results and in the page that a result leads to.

import { make } from "./dom.js";

const UNMARKED = ".math, svg, pre, textarea, select, button, .explorer-stage, .playground-stage";

/**
 * Matches any of `words` as a whole word. Chinese and Greek letters need no space round them.
 * @param {string[]} words
 */
export function wordsPattern(words) {
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  return new RegExp(`(${longestFirst.map(source).join("|")})`, "iu");
}

/** @param {string} word */
function source(word) {
  const escaped = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const loose = escaped.replace(/['’]/g, "['’]").replace(/\s+/g, "\\s+");
  return /\p{sc=Latin}/u.test(word) ? `(?<!\\p{sc=Latin})${loose}(?!\\p{sc=Latin})` : loose;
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
  for (const text of texts.filter((text) => pattern.test(text.data))) {
    const formula = text.parentElement?.closest("span.math:not(mark > *)"); // it is marked whole
    if (formula) {
      const mark = marked("");
      formula.replaceWith(mark);
      mark.append(formula);
    } else if (!text.parentElement?.closest(UNMARKED)) {
      text.replaceWith(...text.data.split(pattern).map((piece, i) => (i % 2 ? marked(piece) : piece)));
    }
  }
}

/** @param {string} text */
const marked = (text) => make("mark", { className: "highlighted" }, text);
