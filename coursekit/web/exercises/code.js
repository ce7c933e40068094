// An answer in code: its editor, "Run and check", and the verdict.

import { codeBox } from "../python/code.js";
import { python } from "../python/python.js";
import { messageOf, one } from "../shared/dom.js";
import * as store from "../store/store.js";
import { openAnswer } from "./answer.js";
import { fetchJson } from "./files.js";

/** @typedef {{verdict: string, passed?: boolean, printed?: string, traceback?: string}} Report As `runtime/worker.py` gives it. */

const PASSED = "All checks passed.";

/**
 * @param {HTMLElement} element
 * @param {string} chapter
 * @param {string} checks The address of the code that runs round each answer.
 * @returns {import("./answer.js").Answer}
 */
export function codeAnswer(element, chapter, checks) {
  const id = element.dataset.exercise ?? "";
  const cell = `${id}--answer`;
  const name = `${chapter}:${cell}`;
  const part = (/** @type {string} */ which) => one(element, `[data-part="${which}"]`);
  const [status, textarea] = [one(element, "[role=status]"), one(element, "textarea", HTMLTextAreaElement)];
  const stub = textarea.defaultValue;
  /** @type {Report | undefined} What this tab has to say. It stands as long as the result of `reportedAt` does. */
  let report;
  /** @type {number | undefined} */
  let reportedAt;

  const box = codeBox(textarea, { changed, run });
  const answer = openAnswer(name, box, element, stub, forget);

  function changed() {
    answer.save();
    if (answer.work()) return;
    if (store.outcome(name) !== "untried") store.record(name, { passed: null });
    forget();
  }

  /** The code that the report was about has gone. */
  function forget() {
    if (!running()) say(undefined);
  }

  const running = () => status.ariaBusy === "true";

  /** @param {Report | undefined} latest */
  function say(latest) {
    [report, reportedAt] = [latest, store.result(name)?.at];
    draw();
  }

  /** A pass is claimed only for the very text that passed. */
  function verdict() {
    if (report && !report.passed) return report.verdict;
    const result = store.result(name);
    if (!answer.work()) return "";
    if (result?.passed) return result.text === box.text ? PASSED : "Changed since it passed.";
    return result?.text === box.text ? "Not yet: this did not pass when it was last run." : "";
  }

  function draw() {
    if (!running() && reportedAt !== store.result(name)?.at) report = undefined;
    const said = verdict();
    if (status.textContent !== said) status.textContent = said;
    status.classList.toggle("passed", said === PASSED);
    element.toggleAttribute("data-passed", said === PASSED);
    const text = [report?.printed?.trimEnd(), report?.traceback].filter(Boolean).join("\n\n");
    Object.assign(part("printed"), { textContent: text, hidden: !text });
  }

  /** @returns {Promise<Report | undefined>} Nothing, if the reader cleared the answer meanwhile. */
  async function check() {
    await python.ready((verdict) => say({ verdict }));
    say({ verdict: "Running…" });
    const { [id]: around } = await fetchJson(checks);
    const [code, blank] = [box.text, !answer.work()];
    /** @type {Report} */
    const outcome = await python.ask({ ...around, code }, (stop) => {
      Object.assign(part("stop"), { onclick: stop, hidden: false });
    });
    if (!blank && !answer.work()) return undefined;
    store.record(name, { passed: Boolean(outcome.passed), text: code });
    return outcome;
  }

  async function run() {
    if (running()) return;
    status.ariaBusy = "true";
    say({ verdict: "Running…" });
    say(await check().catch((error) => ({ verdict: messageOf(error) })));
    if (document.activeElement === part("stop")) part("run").focus();
    part("stop").hidden = true;
    status.ariaBusy = "false";
  }

  part("run").addEventListener("click", run);
  part("clear").addEventListener("click", () => {
    if (!answer.work() || confirm("Replace your code with the blank exercise?")) box.text = stub;
  });
  store.follow(draw, name);
  return { ...answer, cell };
}
