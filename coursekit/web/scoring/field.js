// A short answer. Check shows the model answer and its scoring points, and a second Check counts the ticks.

/** @import {Field, Kind} from "../drills/view.js" */
import { one } from "../shared/dom.js";
import { markTicks, UNWRITTEN } from "./ticks.js";

/** @param {Field} field */
function partsOf({ element, view }) {
  const state = (/** @type {string} */ name) => one(element, `[data-state=${name}]`, HTMLInputElement);
  const written = Boolean(one(element, "textarea", HTMLTextAreaElement).value.trim());
  const open = state("open");
  return { written, open, marked: state("marked"), shown: written && (open.checked || view.box.matches(".marked")) };
}

/** @type {Kind} */
export const WRITTEN = {
  mark(field) {
    const { written, marked } = partsOf(field);
    if (!written) return UNWRITTEN;
    return marked.checked
      ? markTicks(field.element)
      : { result: "unmarked", note: "Now mark it yourself.", self: true };
  },

  advance(field) {
    const { written, open, marked, shown } = partsOf(field);
    [marked.checked, open.checked] = [shown, open.checked || written];
  },

  paint(field) {
    const { element, view } = field;
    const [{ shown }, model] = [partsOf(field), one(element, ".scoring-model")];
    one(element, ".scoring").hidden = !shown;
    model.hidden = !shown;
    if (shown && !model.hasChildNodes()) model.innerHTML = `<p><b>A model answer</b></p>${view.variant?.steps}`;
  },
};
