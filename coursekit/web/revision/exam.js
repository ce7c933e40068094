// The mock exam: setting one, and keeping it in the store. The paper on the screen is always the store's.

/** @import {Chapter, Entry} from "./catalogue.js" */
/** @import {Exam} from "./paper.js" */
import { written } from "../drills/practise.js";
import { arriveAgain } from "../place/page.js";
import { counted, make, messageOf, one } from "../shared/dom.js";
import { openDraft } from "../store/draft.js";
import { record } from "../store/store.js";
import { byName, loadBox, revisionPart, tell } from "./catalogue.js";
import { Paper } from "./paper.js";

/** @param {Chapter[]} chapters */
export function setExam(chapters) {
  const [root, catalogue] = [revisionPart("exam"), byName(chapters)];
  const [sheet, finish, notice, score] = ["paper", "finish", "notice", "score"].map((name) =>
    one(root, `[data-part=${name}]`),
  );
  const [form, length] = [one(root, "form"), one(root, "select", HTMLSelectElement)];
  const ticks = chapters.map(({ name }) =>
    make("input", { type: "checkbox", checked: true, value: name, autocomplete: "off" }),
  );
  one(form, "fieldset").append(...ticks.map((tick, i) => make("label", {}, tick, chapters[i].title)));
  /** @type {Exam | undefined} */
  let exam;
  /** @type {Paper | undefined} */
  let paper;

  /** @param {Exam | undefined} kept */
  async function show(kept) {
    const tasks = kept?.tasks?.filter(({ name }) => catalogue.has(name)); // a later release may drop one
    const wanted = tasks && { ...kept, tasks };
    exam = wanted;
    if (!wanted || !paper?.canShow(wanted)) {
      paper = undefined;
      sheet.replaceChildren();
      [finish.hidden, score.textContent, notice.textContent] = [true, "", wanted ? "Loading…" : ""];
    }
    if (!wanted) return;
    try {
      const laid = paper ?? (await Paper.load(wanted, catalogue, answered));
      if (exam !== wanted) return; // another came meanwhile
      if (!paper) lay(laid, wanted);
      laid.show(wanted);
      [finish.hidden, score.textContent] = [Boolean(wanted.marked), wanted.marked ? laid.score() : ""];
      arriveAgain();
    } catch (error) {
      if (exam === wanted) notice.textContent = `${messageOf(error)} Your exam is kept: reload to go on with it.`;
    }
  }

  /**
   * @param {Paper} laid
   * @param {Exam} exam
   */
  function lay(laid, { tasks, chosen = tasks.map(({ name }) => name.split(":")[0]), drills }) {
    paper = laid;
    sheet.replaceChildren(...laid.elements);
    for (const tick of ticks) tick.checked = chosen.includes(tick.value);
    if (drills) length.value = `${drills}`;
    const count = (/** @type {string} */ kind) =>
      counted(tasks.filter(({ name }) => name.includes(`:${kind}-`)).length, kind);
    const short = drills && tasks.length < 3 * drills;
    notice.textContent = short
      ? `This exam has ${count("drill")} and ${count("question")}: its chapters have no more.`
      : "";
  }

  function answered() {
    if (!exam || !paper) return;
    exam = { ...exam, tasks: paper.tasks() };
    draft.save(exam);
  }

  const draft = openDraft("exam", { show, preview, place: (notes) => form.after(notes) });

  /** @param {Exam} next */
  function replace(next) {
    draft.save(next);
    return show(next);
  }

  form.addEventListener("submit", async () => {
    const [chosen, drills] = [chapters.filter((_, i) => ticks[i].checked), Number(length.value)];
    if (!chosen.length) return tell(notice, "Choose at least one chapter.");
    if (exam && !exam.marked && preview(exam) && !confirm("Give up the exam that you have begun?")) return;
    const entries = [...draw(chosen, "question", 2 * drills), ...draw(chosen, "drill", drills)];
    tell(notice, "Loading…");
    try {
      const loaded = await Promise.all(entries.map(loadBox));
      const tasks = entries.map(({ name }, i) => ({
        name,
        variant: Math.floor(Math.random() * loaded[i].variants.length),
      }));
      paper = undefined;
      await replace({ tasks, chosen: chosen.map(({ name }) => name), drills });
      (notice.textContent ? notice : sheet).scrollIntoView({ behavior: "instant" });
    } catch (error) {
      tell(notice, `${messageOf(error)}${paper ? " The exam below is still the one that you had." : ""}`);
    }
  });

  finish.addEventListener("click", async () => {
    if (!exam || !paper) return;
    const [tasks, marks] = [paper.tasks(), paper.marks()];
    const where = (/** @type {string} */ result) =>
      marks.flatMap((own, i) => (own.some((mark) => mark.result === result) ? i + 1 : [])).join(", ");
    const unreadable = marks.flat().find(({ result }) => result === "unreadable");
    if (unreadable) return tell(score, `Look again at number ${where("unreadable")}: ${unreadable.note}`);
    if (where("empty") && !confirm(`Answers are missing in number ${where("empty")}. Finish all the same?`)) return;
    for (const [i, { name }] of tasks.entries())
      record(name, { passed: marks[i].every(({ result }) => result === "right") });
    await replace({ ...exam, tasks, marked: true });
    score.focus();
  });
}

/**
 * Its answers as plain text, or "" if it has none.
 * @param {Exam} exam
 */
export function preview({ tasks = [], marked }) {
  const answers = tasks.flatMap(({ typed }, i) =>
    typed?.some(Boolean) ? `${i + 1}. ${written(typed) || `option ${typed.indexOf(true) + 1}`}` : [],
  );
  return answers.length
    ? [`${marked ? "A marked" : "An unfinished"} exam of ${tasks.length} tasks`, ...answers].join("\n")
    : "";
}

/**
 * The chapters take turns, so that each has its share.
 * @param {Chapter[]} chosen
 * @param {string} kind
 * @param {number} count
 * @returns {Entry[]}
 */
function draw(chosen, kind, count) {
  const piles = shuffled(chosen).map(({ items }) => shuffled(items.filter((entry) => entry.kind === kind)));
  const turns = Array.from({ length: count }, (_, turn) => piles.flatMap((pile) => pile[turn] ?? []));
  return turns.flat().slice(0, count);
}

/**
 * @template T
 * @param {T[]} list
 */
function shuffled(list) {
  const keyed = list.map((each) => ({ each, key: Math.random() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ each }) => each);
}
