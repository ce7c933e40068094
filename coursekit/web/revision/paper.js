// The paper of one mock exam, as the reader sees it.

import { KINDS } from "../drills/kinds.js";
/** @import {Mark} from "../drills/marks.js" */
/** @import {Typed} from "../drills/view.js" */
/** @import {Entry} from "./catalogue.js" */
import { earnedBy, verdict } from "../drills/marks.js";
import { recordTry } from "../drills/practise.js";
import { DrillView } from "../drills/view.js";
import { total } from "../formulas/values.js";
import { all, counted, make } from "../shared/dom.js";
import { linkToText, loadBox } from "./catalogue.js";

/**
 * `chosen` and `drills` are the chapters and the length that were asked for. Version 1 had neither, and no clock.
 * @typedef {{name: string, variant?: number, typed?: Typed}} Task
 * @typedef {{tasks: Task[], marked?: boolean, chosen?: string[], drills?: number, clock?: import("./clock.js").Clock}} Exam
 * @typedef {{entry: Entry, variant: number, view: DrillView}} Row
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
      const view = new DrillView(box, KINDS);
      box.classList.add("examined");
      view.show(variants[variant % variants.length], variant);
      view.shuffle();
      box.addEventListener("input", answered);
      box.addEventListener("submit", () => {
        if (!box.matches(".marked")) return; // then only a short answer has its Check
        view.showMarks(view.marks().map(final));
        recordTry(name, view.marks().map(final));
        answered();
      });
      return { entry, variant, view };
    });
    return new Paper(await Promise.all(rows));
  }

  /** @param {Row[]} rows */
  constructor(rows) {
    this.rows = rows;
    this.elements = rows.map(({ view }, i) =>
      make("div", {}, make("h3", {}, `${i + 1} of ${rows.length}`, make("small")), view.box),
    );
    this.#showPoints();
  }

  /** @param {Exam} exam */
  canShow({ tasks, marked }) {
    const numbers = (/** @type {Task[]} */ of) => of.map(({ name, variant = 0 }) => `${name} ${variant}`).join();
    return numbers(tasks) === numbers(this.tasks()) && Boolean(marked || !this.#marked);
  }

  /** @param {Exam} exam */
  show({ tasks, marked }) {
    for (const [i, { entry, view }] of this.rows.entries()) {
      if (marked && !this.#marked) {
        view.box.classList.replace("examined", "marked");
        for (const input of all(view.box, "input:not(.scoring *), textarea", HTMLInputElement)) input.disabled = true;
        view.box.previousElementSibling?.lastChild?.before(": ", make("span", { innerHTML: entry.title }));
        view.box.after(linkToText(entry));
      }
      view.typed = tasks[i].typed ?? [];
      if (marked) view.showMarks(view.marks().map(final));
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

  /** Say how each task went, but for a short answer that the reader has yet to mark. */
  record() {
    for (const { entry, view } of this.rows) {
      const marks = view.marks().map(final);
      if (verdict(marks)) recordTry(entry.name, marks);
    }
  }

  /** What the reader gave themselves is kept apart. */
  score() {
    this.#showPoints();
    const own = this.rows.filter(({ entry }) => entry.kind === "explain");
    const waiting = own.filter(({ view }) => view.marks().some(({ result }) => result === "unmarked"));
    const numbers = waiting.map((row) => this.rows.indexOf(row) + 1).join(", ");
    return [
      `You scored ${tally(this.rows.filter((row) => !own.includes(row)))}.`,
      own.length ? `By your own marking, the short answers add ${tally(own)}.` : "",
      waiting.length ? `You have yet to mark number ${numbers}.` : "",
    ].filter(Boolean);
  }

  #showPoints() {
    for (const [i, row] of this.rows.entries()) {
      const points = this.#marked ? `${tally([row])} earned` : counted(pointsOf([row]), "point");
      this.elements[i].querySelector("h3 > small")?.replaceChildren(points);
    }
  }
}

/** @type {(rows: Row[]) => number} */
const pointsOf = (rows) => total(rows.flatMap(({ view }) => view.fields.map(({ answer }) => answer.points)));

/** @param {Row[]} rows */
function tally(rows) {
  const earned = rows.flatMap(({ view }) => view.marks().map((mark, i) => earnedBy(mark, view.fields[i].answer)));
  return `${total(earned)} of ${pointsOf(rows)}`;
}

/**
 * Once the exam is over, what is blank, unfinished, unreadable or not exact is wrong.
 * @param {Mark} mark
 * @returns {Mark}
 */
function final(mark) {
  if (mark.result === "close" || mark.result === "unreadable") return { ...mark, result: "wrong" };
  if (mark.result !== "empty") return mark;
  return {
    result: "wrong",
    note: mark.earned ? mark.note : "This was not answered in full.",
  };
}
