// The view of a drill or a question, for the page, the mock exam and JupyterLab. It remembers nothing.
//
// All that a reader has done is in the form's inputs, some of which are hidden. Each kind of answer paints itself from them.

/** @import {Mark} from "./marks.js" */
import { all, make, one, shuffled, within } from "../shared/dom.js";
import { markPick, verdict } from "./marks.js";

/**
 * @typedef {{task: string, answers: {kind: string, points: number}[], steps: string}} Variant
 * @typedef {(string | boolean)[]} Typed Each input's text, or whether it is picked.
 *
 * @typedef {{element: HTMLElement, answer: any, view: DrillView}} Field
 * @typedef {object} Kind
 * @property {(field: Field) => Mark} mark
 * @property {(field: Field) => void} [listen] Called once, when the field has its answer.
 * @property {(field: Field) => void} [paint] Called after any change to the inputs.
 * @property {(field: Field) => void} [advance] Called when Check is pressed, before the marking.
 * @typedef {Record<string, Kind>} Kinds
 */

/** @type {Kinds} All that a quick question needs. */
export const PICKS = {
  pick: {
    mark: ({ element, answer }) => markPick(answer, [element.querySelector(":checked")?.getAttribute("value") ?? ""]),
  },
};

export class DrillView {
  /** @type {Variant | undefined} The box comes with the first variant's task, but not with its answers. */
  variant;
  /** @type {Field[]} */
  fields = [];
  #number = 0;

  /**
   * @param {HTMLElement} box
   * @param {Kinds} kinds
   */
  constructor(box, kinds) {
    this.box = box;
    this.kinds = kinds;
    this.status = one(box, "[role=status]");
    box.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!box.matches(".examined")) this.#tell("advance");
      this.paint();
    });
    box.addEventListener("input", (event) => {
      this.unmark(within(event, ".drill-answer"));
      this.paint();
    });
    this.part("show").addEventListener("click", () => this.#showSteps(Boolean(this.part("steps").hidden)));
  }

  /** @param {string} name */
  part(name) {
    return one(this.box, `[data-part=${name}]`);
  }

  /**
   * @param {Variant} variant
   * @param {number} number Which of the drill's variants it is. The same one stays as it is, with the caret.
   */
  show(variant, number) {
    if (this.variant && number === this.#number) return;
    this.variant = variant;
    if (number !== this.#number) this.part("task").innerHTML = variant.task;
    this.#number = number;
    this.fields = all(this.box, ".drill-answer").map((element, i) => ({
      element,
      answer: variant.answers[i],
      view: this,
    }));
    this.unmark();
    this.#showSteps(false);
    this.#tell("listen");
    this.paint();
  }

  /** Put a question's options in a new order, so that their places tell nothing. */
  shuffle() {
    const options = all(this.box, ".question label");
    options[0]?.parentElement?.append(...shuffled(options));
  }

  /** @returns {Typed} */
  get typed() {
    return this.#inputs().map((input) => (isTicked(input) ? input.checked : input.value));
  }

  set typed(typed) {
    for (const [i, input] of this.#inputs().entries()) {
      if (isTicked(input)) input.checked = typed[i] === true;
      else if (input.value !== (typed[i] || "")) input.value = `${typed[i] || ""}`;
    }
    this.paint();
  }

  paint() {
    this.#tell("paint");
  }

  marks() {
    return this.fields.map((field) => this.kinds[field.answer.kind].mark(field));
  }

  /**
   * @param {Mark[]} marks
   * @param {string} [advice] Follows "Right."
   */
  showMarks(marks, advice = "") {
    const result = verdict(marks);
    this.unmark();
    if (result) this.box.dataset.result = result;
    this.status.append(
      make("b", {}, `${headline(marks, this.box.matches(".marked"))} ${result === "right" ? advice : ""}`.trim()),
    );
    for (const [i, { element }] of this.fields.entries()) {
      const { result, reason, note = result === "empty" ? "Fill this in." : "" } = marks[i];
      element.dataset.result = result;
      if (!reason && !note) continue;
      const line = this.status.appendChild(make("p", reason ? { innerHTML: reason } : { textContent: note }));
      if (result !== "empty") element.querySelector(".drill-note")?.append(...line.cloneNode(true).childNodes);
      if (marks.length > 1) line.prepend(`(${String.fromCharCode(97 + i)}) `);
    }
  }

  /** @param {HTMLElement | null} [field] The one answer that has changed, if the others keep their marks. */
  unmark(field) {
    for (const element of [this.box, ...(field ? [field] : all(this.box, ".drill-answer"))])
      delete element.dataset.result;
    for (const note of all(field ?? this.box, ".drill-note")) note.replaceChildren();
    this.status.replaceChildren();
  }

  /** @param {"listen" | "paint" | "advance"} what */
  #tell(what) {
    for (const field of this.fields) this.kinds[field.answer.kind][what]?.(field);
  }

  /** An option has the place of its number, wherever it is shown. */
  #inputs() {
    const inputs = all(this.box, "input, textarea", HTMLInputElement);
    return inputs.map((input, i) => {
      if (input.type !== "radio") return input;
      const place = i - inputs.findIndex(({ name }) => name === input.name);
      return inputs.find(({ name, value }) => name === input.name && value === `${place}`) ?? input;
    });
  }

  /** @param {boolean} open */
  #showSteps(open) {
    if (!this.variant) return;
    Object.assign(this.part("steps"), { innerHTML: open ? this.variant.steps : "", hidden: !open });
    this.part("show").ariaExpanded = `${open}`;
    for (const formula of open ? all(this.box, ".drill-formula") : []) {
      if (formula.scrollWidth > formula.clientWidth) formula.tabIndex = 0;
    }
  }
}

/**
 * Change an input as the reader would, so that all who follow the form hear of it.
 * @param {HTMLInputElement} input
 * @param {{value: string} | {checked: boolean}} change
 */
export function enter(input, change) {
  Object.assign(input, change).dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {HTMLInputElement} input */
const isTicked = ({ type }) => type === "radio" || type === "checkbox";

/**
 * @param {Mark[]} marks
 * @param {boolean} isFinal
 */
function headline(marks, isFinal) {
  const [result, right] = [verdict(marks), marks.filter((mark) => mark.result === "right").length];
  if (marks.some(({ self }) => self)) return result ? "Marked by you." : "";
  if (result === "right") return "Right.";
  if (right) return `${right} of ${marks.length} right${result ? "" : " so far"}.`;
  if (!result) return "";
  return isFinal ? "Not right." : "Not yet.";
}
