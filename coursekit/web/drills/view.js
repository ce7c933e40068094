// The view of a drill or a question, for the page, the mock exam and JupyterLab. It remembers nothing.

/** @import {Answer, Mark} from "./marking.js" */
import { all, make, one, within } from "../shared/dom.js";
import { markAnswer } from "./marking.js";

/**
 * @typedef {{task: string, answers: Answer[], steps: string}} Variant
 * @typedef {(string | boolean)[]} Typed Each input's text, or whether it is the option that was picked.
 */

export class DrillView {
  /** @type {Variant | undefined} The box comes with the first variant's task, but not with its answers. */
  variant;
  #number = 0;

  /** @param {HTMLElement} box */
  constructor(box) {
    this.box = box;
    this.status = one(box, "[role=status]");
    box.addEventListener("submit", (event) => event.preventDefault());
    box.addEventListener("input", (event) => this.unmark(within(event, ".drill-answer")));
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
    this.variant = variant;
    if (number === this.#number) return;
    this.#number = number;
    this.part("task").innerHTML = variant.task;
    this.unmark();
    this.#showSteps(false);
  }

  /** @returns {Typed} */
  get typed() {
    return all(this.box, "input", HTMLInputElement).map((input) =>
      input.type === "radio" ? input.checked : input.value,
    );
  }

  set typed(typed) {
    for (const [i, input] of all(this.box, "input", HTMLInputElement).entries()) {
      if (input.type === "radio") input.checked = typed[i] === true;
      else if (input.value !== (typed[i] || "")) input.value = `${typed[i] || ""}`;
    }
  }

  marks() {
    const fields = this.#fields();
    return (this.variant?.answers ?? []).map((answer, i) => {
      const texts = all(fields[i], "[type=text]", HTMLInputElement).map((input) => input.value);
      return markAnswer(
        answer,
        texts.length ? texts : [fields[i].querySelector(":checked")?.getAttribute("value") ?? ""],
      );
    });
  }

  /**
   * @param {Mark[]} marks
   * @param {string} [advice] Follows "Right."
   */
  showMarks(marks, advice = "") {
    const [result, right] = [verdict(marks), marks.filter((mark) => mark.result === "right").length];
    this.unmark();
    if (result) this.box.dataset.result = result;
    let headline = result ? "Not yet." : "";
    if (right) headline = result === "right" ? `Right. ${advice}`.trim() : `${right} of ${marks.length} right.`;
    this.status.append(make("b", {}, headline));
    for (const [i, field] of this.#fields().entries()) {
      const { result, reason, note } = marks[i];
      field.dataset.result = result;
      const missing = field.matches(".drill-choice") ? "Choose an option." : "Fill this in.";
      const text = result === "empty" ? missing : note;
      if (!reason && !text) continue;
      const line = this.status.appendChild(make("p", reason ? { innerHTML: reason } : { textContent: text }));
      if (marks.length > 1) line.prepend(`(${String.fromCharCode(97 + i)}) `);
    }
  }

  /** @param {HTMLElement | null} [field] The one answer that has changed, if the others keep their marks. */
  unmark(field) {
    for (const element of [this.box, ...(field ? [field] : this.#fields())]) delete element.dataset.result;
    this.status.replaceChildren();
  }

  #fields() {
    return all(this.box, ".drill-answer");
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
 * An answer that is empty or unreadable is not wrong.
 * @param {Mark[]} marks
 */
export function verdict(marks) {
  if (marks.some(({ result }) => result === "wrong")) return "wrong";
  return marks.every(({ result }) => result === "right") ? "right" : undefined;
}
