// A homework page: it starts a student's tasks, keeps their work, and saves or opens the file that they hand in.

/** @import {Task, Work} from "./tasks.js" */
import { all, download, make, one } from "../shared/dom.js";
import * as shelf from "./shelf.js";
import { drillTask, writtenTask } from "./tasks.js";
import { plainId } from "./variants.js";

const FORMAT = "coursekit-answers";
const MOST_BYTES = 19.9e6; // grading takes a file of 20 MB
const [main, sheet, template] = [one(document, "main"), one(document, "#tasks"), one(document, "template")];
const [idField, opener] = ["#student", "#open"].map((id) => one(document, id, HTMLInputElement));
const assignment = main.dataset.assignment ?? "";
/** @type {{student: string, tasks: Task[]}} */
let current = { student: "", tasks: [] };
const tabs = new BroadcastChannel("coursekit-homework");
let starts = 0; // so that of two at once, the later wins
let keeping = true; // the browser has taken all that it was given

const say = (/** @type {string} */ words) => one(document, "#status").replaceChildren(words);
const isBlank = (/** @type {Work} */ { texts, photos }) => !photos.length && !texts.flat().join("").trim();
const numbers = (/** @type {Task[]} */ tasks) => tasks.map(({ box }) => box.dataset.number).join(", ");
const tidy = (/** @type {string} */ id) =>
  id
    .normalize("NFKC")
    .replace(/[\s\p{C}]/gu, "")
    .replace(/^\p{P}+|\p{P}+$/gu, "");
const same = (/** @type {Work} */ a, /** @type {Work} */ b) => JSON.stringify(a) === JSON.stringify(b);

function notKept() {
  keeping = false;
  one(document, "#unkept").hidden = false;
}

/** @type {(task: Task, student: string) => Promise<unknown>} */
const keep = ({ key, work }, student) =>
  shelf.put([assignment, plainId(student), key], work).then(() => tabs.postMessage(key), notKept);

/** Show what the browser has, which another tab may have changed. What is typed meanwhile stays. */
async function restore({ student, tasks } = current) {
  for (const task of tasks) {
    const before = task.work;
    const kept = await shelf.get([assignment, plainId(student), task.key]).catch(notKept);
    if (keeping && kept && same(before, task.work) && !same(before, kept)) task.work = kept;
  }
}

/** @param {string} typed */
async function start(typed) {
  const [student, turn] = [tidy(typed), ++starts];
  if (!student || /\p{sc=Han}.*\d{4}|\d{4}.*\p{sc=Han}/u.test(student))
    return say("Type your student ID, and nothing else.");
  const isRisky = !keeping && current.tasks.some(({ work }) => !isBlank(work));
  if (student === current.student || (isRisky && !confirm("Drop the answers on this page?"))) return;
  const [copy, shown] = [make("div", { innerHTML: template.innerHTML }), idField.value];
  const made = all(copy, "[data-key]").map((box) =>
    (box.dataset.variants ? drillTask : writtenTask)(box, box.dataset.key ?? "", student),
  );
  const tasks = await Promise.all(made);
  for (const task of tasks) {
    task.box.addEventListener("input", () => {
      say("");
      keep(task, student);
    });
  }
  await restore({ student, tasks });
  if (turn !== starts) return;
  current = { student, tasks };
  if (idField.value === shown) idField.value = student;
  sheet.replaceChildren(copy);
  one(document, "#save").hidden = false;
  say(`These are the tasks of ${student}.`);
  shelf.put([assignment], student).catch(notKept);
}

/**
 * After a mistyped ID. A drill's numbers and the order of its options differ, so only written answers can come along.
 * @param {typeof current} earlier
 */
function carryOver({ student, tasks }) {
  say(`These are the tasks of ${current.student}. To see the earlier answers, start as ${student} again.`);
  const movable = tasks.filter(
    ({ box, work }, i) => !box.dataset.drill && !isBlank(work) && isBlank(current.tasks[i].work),
  );
  if (!movable.length || !confirm(`Copy the answer of ${student} to task ${numbers(movable)}?`)) return;
  for (const task of movable)
    keep(Object.assign(current.tasks[tasks.indexOf(task)], { work: task.work }), current.student);
}

async function save() {
  const { student, tasks } = current;
  if (plainId(tidy(idField.value)) !== plainId(student))
    return say(
      `Nothing was saved: these are the tasks of ${student}, but the ID above differs. Mend it, or press Start.`,
    );
  while (sheet.querySelector("[aria-busy]")) await new Promise((resolve) => setTimeout(resolve, 50)); // photos
  await restore();
  const answers = Object.fromEntries(tasks.map(({ key, work }) => [key, work]));
  if (JSON.stringify(answers).length > MOST_BYTES)
    return say("Nothing was saved: it is over 20 MB. Remove some photos.");
  const name = `${assignment}-${student}-answers.json`;
  download(name, { format: FORMAT, version: 1, assignment, student, answers });
  const blank = numbers(tasks.filter(({ work }) => isBlank(work)));
  const unread = numbers(tasks.filter(({ box }) => box.querySelector(".unread, .formula-read small:not(:empty)")));
  const faults = `${blank && ` It has no answer to task ${blank}.`}${unread && ` Task ${unread} has an unreadable entry.`}`;
  say(`Hand in ${name} from your downloads${main.dataset.also}.${faults}`);
}

/** @param {File} file */
async function open(file) {
  const refuse = (/** @type {string} */ why) => say(`${file.name} ${why}, so nothing was changed.`);
  const saved = file.size > 2 * MOST_BYTES ? null : await new Response(file).json().catch(() => null);
  if (saved?.format !== FORMAT || saved.version !== 1) return refuse("is not a whole file from Save my answers");
  if (saved.assignment !== assignment) return refuse(`is for ${saved.assignment}`);
  /** @type {(list: unknown) => boolean} */
  const isTexts = (list) => Array.isArray(list) && list.every((text) => typeof text === "string");
  const isWhole = (/** @type {any} */ work) => work?.texts?.every?.(isTexts) && isTexts(work.photos);
  if (!isTexts([saved.student]) || !Object.values(saved.answers ?? [0]).every(isWhole)) return refuse("is damaged");
  await start(saved.student);
  if (current.student !== tidy(saved.student)) return;
  const given = current.tasks.filter(({ key }) => saved.answers[key] && !isBlank(saved.answers[key]));
  const rivals = given.filter(({ key, work }) => !isBlank(work) && !same(work, saved.answers[key]));
  const question = `This page has other answers to task ${numbers(rivals)}. Replace them with the file's?`;
  const replace = !rivals.length || confirm(question);
  for (const task of given.filter((task) => replace || !rivals.includes(task))) {
    task.work = saved.answers[task.key];
    await keep(task, current.student);
  }
  const old = Object.keys(saved.answers).some((key) => !current.tasks.some((task) => task.key === key));
  say(`Opened ${file.name}.${old ? " Some of its tasks are from another hand-out, and were left out." : ""}`);
}

idField.form?.addEventListener("submit", async () => {
  const earlier = current;
  await start(idField.value);
  if (current !== earlier && earlier.tasks.some(({ work }) => !isBlank(work))) carryOver(earlier);
});
one(document, "#save").addEventListener("click", save);
opener.addEventListener("change", async () => {
  for (const file of opener.files ?? []) await open(file);
  opener.value = "";
});
for (const event of ["focus", "focusin"]) addEventListener(event, () => restore());
tabs.addEventListener("message", () => restore());
addEventListener("beforeunload", (event) => (!keeping || sheet.querySelector("[aria-busy]")) && event.preventDefault());
shelf.get([assignment]).then((student) => student && !idField.value && start(student), notKept);
