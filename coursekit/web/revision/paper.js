// The paper of one mock exam, as the reader sees it.

/** @import {Mark} from "../drills/marking.js" */
/** @import {Typed} from "../drills/view.js" */
/** @import {Entry} from "./catalogue.js" */
import { DrillView } from "../drills/view.js";
import { all, make } from "../shared/dom.js";
import { linkToText, loadBox } from "./catalogue.js";

/**
 * `chosen` and `drills` are the chapters and the length that were asked for. Version 1 had neither.
 * @typedef {{name: string, variant?: number, typed?: Typed}} Task
 * @typedef {{tasks: Task[], marked?: boolean, chosen?: string[], drills?: number}} Exam
 */

export class Paper {
  #marked = false;

  /**
   * @param {Exam} exam
   * @param {Map<string, Entry>} catalogue
   * @param {() => void} answered Called after each change of the reader's.
   */
  static async load({ tasks }, catalogue, answered) {
    const rows = tasks.map(async ({ name, variant = 0 }) => {
      const entry = /** @type {Entry} */ (catalogue.get(name));
      const { box, variants } = await loadBox(entry);
      const view = new DrillView(box);
      view.show(variants[variant % variants.length], variant);
      box.classList.add("examined");
      box.addEventListener("input", answered);
      return { entry, variant, view };
    });
    return new Paper(await Promise.all(rows));
  }

  /** @param {{entry: Entry, variant: number, view: DrillView}[]} rows */
  constructor(rows) {
    this.rows = rows;
    this.elements = rows.map(({ view }, i) => make("div", {}, make("h3", {}, `${i + 1} of ${rows.length}`), view.box));
  }

  /** @param {Exam} exam */
  canShow({ tasks, marked }) {
    const numbers = (/** @type {Task[]} */ of) => of.map(({ name, variant = 0 }) => `${name} ${variant}`).join();
    return numbers(tasks) === numbers(this.tasks()) && Boolean(marked || !this.#marked);
  }

  /** @param {Exam} exam */
  show({ tasks, marked }) {
    for (const [i, { entry, view }] of this.rows.entries()) {
      view.typed = tasks[i].typed ?? [];
      if (!marked) continue;
      view.showMarks(view.marks().map(final));
      if (this.#marked) continue;
      view.box.classList.replace("examined", "marked");
      for (const input of all(view.box, "input", HTMLInputElement)) input.disabled = true;
      view.box.previousElementSibling?.append(": ", make("span", { innerHTML: entry.title }));
      view.box.after(linkToText(entry));
    }
    this.#marked = Boolean(marked);
  }

  /** @returns {Task[]} */
  tasks() {
    return this.rows.map(({ entry, variant, view }) => ({ name: entry.name, variant, typed: view.typed }));
  }

  marks() {
    return this.rows.map(({ view }) => view.marks());
  }

  score() {
    const marks = this.marks().flat();
    const right = marks.filter(({ result }) => result === "right");
    return `You scored ${right.length} of ${marks.length}. Each answer above is marked, and has a link to the text.`;
  }
}

/**
 * Once the exam is over, a blank is wrong.
 * @param {Mark} mark
 * @returns {Mark}
 */
const final = (mark) => (mark.result === "empty" ? { result: "wrong", note: "This was left blank." } : mark);
