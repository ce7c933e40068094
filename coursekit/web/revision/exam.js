// The mock exam: setting one, and keeping it in the store. The paper on the screen is always the store's.

/** @import {Chapter, Entry} from "./catalogue.js" */
/** @import {Mark} from "../drills/marks.js" */
/** @import {Exam} from "./paper.js" */
import { written } from "../drills/practise.js";
import { total } from "../formulas/values.js";
import { arriveAgain } from "../place/page.js";
import { make, messageOf, one, shuffled } from "../shared/dom.js";
import { openDraft } from "../store/draft.js";
import { byName, loadBox, revisionPart, tell } from "./catalogue.js";
import { runClock, timeTaken } from "./clock.js";
import { Paper } from "./paper.js";

/**
 * @param {Chapter[]} chapters
 * @param {Record<string, {counts: Record<string, number>, minutes: number}>} mixes How many of each kind, by length.
 */
export function setExam(chapters, mixes) {
  const [root, catalogue] = [revisionPart("exam"), byName(chapters)];
  const [sheet, finish, notice, score] = ["paper", "finish", "notice", "score"].map((name) =>
    one(root, `[data-part=${name}]`),
  );
  const [form, length] = [one(root, "form"), one(root, "select", HTMLSelectElement)];
  const timed = one(form, "[data-part=timed]", HTMLInputElement);
  const ticks = chapters.map(({ name }) =>
    make("input", { type: "checkbox", checked: true, value: name, autocomplete: "off" }),
  );
  one(form, "fieldset").append(...ticks.map((tick, i) => make("label", {}, tick, chapters[i].title)));
  /** @type {Exam | undefined} */
  let exam;
  /** @type {Paper | undefined} */
  let paper;
  const tick = runClock(one(root, "[data-part=clock]"), () => (paper && !exam?.marked ? exam?.clock : undefined));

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
      finish.hidden = Boolean(wanted.marked);
      showScore();
      tick();
      arriveAgain();
    } catch (error) {
      if (exam === wanted) notice.textContent = `${messageOf(error)} Your exam is kept: reload to go on with it.`;
    }
  }

  /**
   * @param {Paper} laid
   * @param {Exam} exam
   */
  function lay(laid, { tasks, chosen = tasks.map(({ name }) => name.split(":")[0]), drills, clock }) {
    paper = laid;
    sheet.replaceChildren(...laid.elements);
    for (const each of ticks) each.checked = chosen.includes(each.value);
    timed.checked = Boolean(clock);
    if (drills) length.value = `${drills}`;
    notice.textContent = "";
  }

  function showScore() {
    const time = exam?.clock ? [timeTaken(exam.clock)] : [];
    score.textContent = paper && exam?.marked ? [...paper.score(), ...time].join(" ") : "";
  }

  function answered() {
    if (!exam || !paper) return;
    exam = { ...exam, tasks: paper.tasks() };
    draft.save(exam);
    if (exam.marked) showScore();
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
    const loss = exam?.marked
      ? "Replace your finished exam, with its answers and its score?"
      : "Give up the exam that you have begun?";
    if (exam && preview(exam) && !confirm(loss)) return;
    const { counts, minutes } = mixes[drills];
    const entries = draw(chosen, counts);
    tell(notice, "Loading…");
    try {
      const loaded = await Promise.all(entries.map(loadBox));
      const tasks = entries.map(({ name }, i) => ({
        name,
        variant: Math.floor(Math.random() * loaded[i].variants.length),
      }));
      paper = undefined;
      const clock = timed.checked ? { clock: { began: Date.now(), minutes } } : {};
      await replace({ tasks, chosen: chosen.map(({ name }) => name), drills, ...clock });
      if (tasks.length < total(Object.values(counts)))
        notice.textContent = `This exam has ${tasks.length} tasks: its chapters have no more.`;
      (notice.textContent ? notice : sheet).scrollIntoView({ behavior: "instant" });
    } catch (error) {
      tell(notice, `${messageOf(error)}${paper ? " The exam below is still the one that you had." : ""}`);
    }
  });

  finish.addEventListener("click", async () => {
    if (!exam || !paper) return;
    const [tasks, marks] = [paper.tasks(), paper.marks()];
    const where = (/** @type {(mark: Mark) => boolean} */ is) => marks.flatMap((own, i) => (own.some(is) ? i + 1 : []));
    const unreadable = where(({ result }) => result === "unreadable");
    const blank = where(({ result, earned }) => result === "empty" && !earned); // or this would say what is right
    const doubts = [
      ...unreadable.map(
        (number) => `Number ${number}: ${marks[number - 1].find(({ result }) => result === "unreadable")?.note}`,
      ),
      ...(blank.length ? [`Answers are missing in number ${blank.join(", ")}.`] : []),
    ];
    if (doubts.length && !confirm([...doubts, "Finish all the same?"].join("\n\n")))
      return paper.elements[[...unreadable, ...blank][0] - 1].scrollIntoView({ behavior: "instant" });
    paper.record();
    const clock = exam.clock && { clock: { ...exam.clock, ended: Date.now() } };
    await replace({ ...exam, tasks, marked: true, ...clock });
    score.focus();
  });
}

/**
 * Its answers as plain text, or "" if it has none. The store tells two exams apart by this text, so an option has
 * its stored number, which is not its place among the shuffled ones.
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
 * The chapters take turns, from one kind to the next too, so that each has its share.
 * @param {Chapter[]} chosen
 * @param {Record<string, number>} counts
 * @returns {Entry[]}
 */
function draw(chosen, counts) {
  const isCore = (/** @type {Entry} */ { taught }) => !taught.includes("#second-reading");
  const piles = shuffled(chosen).map(({ items }) => shuffled(items.filter(isCore)));
  const kinds = Object.keys(counts);
  /** @type {Entry[]} */
  const drawn = [];
  const isLong = (/** @type {string} */ kind) => Number(kind === "derivation" || kind === "proof"); // they give most away
  for (const kind of kinds
    .toSorted((a, b) => isLong(b) - isLong(a))
    .flatMap((kind) => Array(counts[kind]).fill(kind))) {
    const fits = (/** @type {Entry} */ entry) => entry.kind === kind && !drawn.some((other) => clash(entry, other));
    const turn = piles.findIndex((entries) => entries.some(fits));
    if (turn < 0) continue;
    drawn.push(...piles[turn].filter(fits).slice(0, 1));
    piles.push(...piles.splice(turn, 1));
  }
  return drawn.sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind));
}

/**
 * Whether they are the same task, or one would give away an answer of the other.
 * @param {Entry[]} pair
 */
function clash(...pair) {
  const [a, b] = pair.map(({ name }) => name.replace(/^.*?-/, ""));
  return a === b || pair[0].apart.includes(b) || pair[1].apart.includes(a);
}
