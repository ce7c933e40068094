// A written answer, which is kept but not checked.

import { plainField, rewrite } from "../python/field.js";
import { one } from "../shared/dom.js";
import { openAnswer } from "./answer.js";

/**
 * @param {HTMLElement} element
 * @param {string} chapter
 * @returns {import("./answer.js").Answer}
 */
export function writtenAnswer(element, chapter) {
  const textarea = one(element, "textarea", HTMLTextAreaElement);
  const cell = textarea.dataset.written ?? "";
  const field = plainField(textarea, () => answer.save());
  const box = {
    get text() {
      return field.read();
    },
    show: (/** @type {string} */ text) => rewrite(field, text),
  };
  const answer = openAnswer(`${chapter}:${cell}`, box, element);
  return { ...answer, cell };
}
