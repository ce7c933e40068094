// A homework page: it starts a student's tasks, keeps their work, and saves or opens the file that they hand in.

/** @import {Task, Work} from "./tasks.js" */
import { all, download, one } from "../shared/dom.js";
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
let keeping = true; // the browser has taken all that it was given

const say = (/** @type {string} */ words) => one(document, "#status").replaceChildren(words);
const isBlank = (/** @type {Work} */ { texts, photos }) => !photos.length && !texts.flat().join("").trim();
const same = (/** @type {Work} */ a, /** @type {Work} */ b) => JSON.stringify(a) === JSON.stringify(b);

function notKept() {
  keeping = false;
  one(document, "#unkept").hidden = false;
  addEventListener("beforeunload", (event) => event.preventDefault());
}

/** @type {(task: Task, student: string) => Promise<unknown>} */
const keep = ({ key, work }, student) => shelf.put([assignment, plainId(student), key], work).catch(notKept);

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
  const student = typed.normalize("NFKC").replace(/[\s\p{C}]/gu, "");
  if (!student) return say("Type your student ID first.");
  if (student === current.student) return;
  if (!keeping && current.tasks.some(({ work }) => !isBlank(work)) && !confirm("Drop the answers on this page?"))
    return;
  const copy = Object.assign(document.createElement("div"), { innerHTML: template.innerHTML });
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
  [current, idField.value] = [{ student, tasks }, student];
  sheet.replaceChildren(copy);
  one(document, "#save").hidden = false;
  say(`These are the tasks of ${student}.`);
  shelf.put([assignment], student).catch(notKept);
}

async function save() {
  await restore();
  const { student, tasks } = current;
  const answers = Object.fromEntries(tasks.map(({ key, work }) => [key, work]));
  if (JSON.stringify(answers).length > MOST_BYTES)
    return say("Nothing was saved: it is over 20 MB. Remove some photos.");
  const name = `${assignment}-${student}-answers.json`;
  download(name, { format: FORMAT, version: 1, assignment, student, answers });
  const blank = tasks.filter(({ work }) => isBlank(work)).map(({ box }) => box.dataset.number);
  say(`Hand in ${name}, from your downloads.${blank.length ? ` It has no answer to task ${blank.join(", ")}.` : ""}`);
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
  if (current.student !== saved.student) return;
  const given = current.tasks.filter(({ key }) => saved.answers[key] && !isBlank(saved.answers[key]));
  const rivals = given.filter(({ key, work }) => !isBlank(work) && !same(work, saved.answers[key]));
  const numbers = rivals.map(({ box }) => box.dataset.number).join(", ");
  const replace = !numbers || confirm(`This page has other answers to task ${numbers}. Replace them with the file's?`);
  for (const task of given.filter((task) => replace || !rivals.includes(task))) {
    task.work = saved.answers[task.key];
    await keep(task, current.student);
  }
  const old = Object.keys(saved.answers).some((key) => !current.tasks.some((task) => task.key === key));
  say(`Opened ${file.name}.${old ? " Some of its tasks are from another hand-out, and were left out." : ""}`);
}

idField.form?.addEventListener("submit", () => start(idField.value));
one(document, "#save").addEventListener("click", save);
opener.addEventListener("change", async () => {
  for (const file of opener.files ?? []) await open(file);
  opener.value = "";
});
addEventListener("focus", () => restore());
shelf.get([assignment]).then((student) => student && !idField.value && start(student), notKept);
