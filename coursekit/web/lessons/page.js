// Shows a chapter one lesson at a time, and how far the reader has come in each.

import { isReturn } from "../place/history.js";
import { all, make, one, within } from "../shared/dom.js";
import { target } from "../shared/links.js";
import { follow, outcome, record } from "../store/store.js";

export function start() {
  const lessons = all(document, ".lesson");
  const page = document.documentElement.dataset;

  /** @param {Element | null | undefined} lesson The chapter's top goes with the first. */
  function show(lesson) {
    const current = lesson ?? lessons[0];
    for (const each of lessons) each.classList.toggle("current", each === current);
    const state = current === lessons[0] ? "first" : "later";
    if (page.lessons !== state) page.lessons = state;
    for (const link of all(document, ".menu-lesson > a[href^='#']")) {
      link.ariaCurrent = link.getAttribute("href") === `#${current.id}` ? "step" : null;
    }
  }

  if (page.lessons) {
    show(target()?.closest(".lesson"));
    one(document, ".by-lesson").addEventListener("beforematch", (event) => show(within(event, ".lesson")));
  }
  for (const lesson of lessons) watchReading(lesson);
  follow(showProgress);
}

/**
 * A lesson is read once the reader goes on from it, or reaches its end other than by a link into it.
 * @param {HTMLElement} lesson
 */
function watchReading(lesson) {
  const name = lesson.dataset.name ?? "";
  const [head, foot] = [one(lesson, ":scope > header"), one(lesson, ":scope > footer")];
  const read = () => outcome(name) === "passed" || record(name, { passed: true });
  const resumed = isReturn() || new URLSearchParams(location.search).has("continue");
  let begun = !location.hash || resumed;
  const watcher = new IntersectionObserver((changes) => {
    for (const { target } of changes.filter((change) => change.isIntersecting)) {
      if (target === head) begun = true;
      else if (begun) read();
    }
  });
  watcher.observe(head);
  watcher.observe(foot);
  foot.querySelector("[rel=next]")?.addEventListener("click", read);
}

function showProgress() {
  for (const row of all(document, "[data-read]")) {
    const read = outcome(row.dataset.read ?? "") === "passed";
    if (read === row.classList.contains("read")) continue;
    row.classList.toggle("read", read);
    if (read) one(row, "small").prepend(make("b", { className: "passed" }, "Read"));
    else one(row, "small > b").remove();
  }
  for (const count of all(document, ".lessons [data-count]")) {
    const names = count.dataset.count?.split(" ") ?? [];
    const passed = names.filter((name) => outcome(name) === "passed").length;
    write(count, passed ? `passed ${passed} of ` : "");
    count.parentElement?.classList.toggle("passed", passed === names.length);
  }
  for (const note of all(document, "[data-outcome]")) {
    const state = outcome(note.dataset.outcome ?? "");
    write(note, { passed: "✓ passed", missed: "missed", untried: "" }[state]);
    note.className = state;
  }
}

/**
 * The store changes at every key, and most of these texts do not.
 * @param {Element} element
 * @param {string} text
 */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
