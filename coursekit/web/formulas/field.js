// A line of a derivation. It comes into sight once the line before it is right, or has been given.

/** @import {Field, Kind} from "../drills/view.js" */
/** @import {Answer} from "./marking.js" */
import { enter } from "../drills/view.js";
import { make, one } from "../shared/dom.js";
import { offerKeys } from "./keys.js";
import { markFormula, read } from "./marking.js";
import { Unreadable } from "./parser.js";
import { vet } from "./scope.js";
import { typeset } from "./typeset.js";

/** @param {Field} field */
function partsOf({ element, view }) {
  const input = (/** @type {string} */ selector) => one(element, selector, HTMLInputElement);
  const next = view.fields[view.fields.findIndex((field) => field.element === element) + 1];
  return {
    text: input("[type=text]"),
    open: input("[data-state=open]"),
    given: input("[data-state=given]"),
    reasons: element.querySelector("fieldset"),
    next: next && one(next.element, "[data-state=open]", HTMLInputElement),
    examined: view.box.matches(".examined, .marked"),
    resultOnly: Boolean(view.box.querySelector(".formula-skip :checked")),
  };
}

/** @type {Kind} */
export const FORMULA = {
  mark(field) {
    const { element, answer } = field;
    const { text, given, reasons } = partsOf(field);
    if (element.hidden) return { result: "skipped" };
    if (given.checked) return { result: "given" };
    const because = reasons && !reasons.hidden ? [reasons.querySelector(":checked")?.getAttribute("value") ?? ""] : [];
    return markFormula(answer, [text.value, ...because]);
  },

  advance(field) {
    const { next } = partsOf(field);
    if (next && FORMULA.mark(field).result === "right") next.checked = true;
  },

  listen(field) {
    const { text, given, next } = partsOf(field);
    offerKeys(field.element, text, field.answer);
    one(field.element, ".formula-given button").addEventListener("click", () => {
      if (next) next.checked = true;
      field.view.box.dispatchEvent(new Event("helped"));
      enter(given, { checked: true });
      one(field.element, ".formula-given span").focus();
    });
  },

  paint(field) {
    const { element, answer, view } = field;
    const { text, open, given, reasons, next, examined, resultOnly } = partsOf(field);
    element.hidden = !examined && (resultOnly ? Boolean(next) : !open.checked && field !== view.fields[0]);
    if (reasons) reasons.hidden = resultOnly || given.checked;
    element.classList.toggle("given", given.checked);
    const reason = reasons?.querySelector(`[value="${answer.because}"] + span`)?.innerHTML ?? "";
    const model = one(element, ".formula-given span");
    if (given.checked !== model.hasChildNodes())
      model.innerHTML = given.checked ? `<b>The step:</b> ${answer.model}<br>${reason}` : "";
    const shown = one(element, ".formula-read");
    if (shown.dataset.text === text.value) return;
    shown.dataset.text = text.value;
    shown.replaceChildren(...(text.value.trim() ? asRead(answer, text.value) : []));
  },
};

/**
 * The line typeset, as far as it has got, and why it cannot be read, if it cannot.
 * @param {Answer} answer
 * @param {string} typed
 */
function asRead(answer, typed) {
  const begun = typed.replace(/[-+*/^_(\s]+$/, "");
  const closed = begun + ")".repeat(Math.max(0, begun.split("(").length - begun.split(")").length));
  const { tree, why } = attempt(answer, typed);
  const shown = tree ?? attempt(answer, closed).tree;
  return [make("div", { innerHTML: shown ? typeset(shown) : "" }), make("small", {}, why)];
}

/**
 * @param {Answer} answer
 * @param {string} text
 */
export function attempt(answer, text) {
  /** @type {import("./parser.js").Tree | undefined} */
  let tree;
  try {
    [tree] = read(answer, text);
    vet(tree, answer);
    return { tree, why: "" };
  } catch (fault) {
    if (!(fault instanceof Unreadable)) throw fault;
    return { tree, why: fault.message };
  }
}
