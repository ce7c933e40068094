// The table of what the reader has passed.

/** @import {Chapter} from "./catalogue.js" */
import { make } from "../shared/dom.js";
import { siteRoot } from "../shared/site.js";
import { follow, outcome, result } from "../store/store.js";
import { revisionPart } from "./catalogue.js";

const KINDS = { question: "Questions", drill: "Drills", exercise: "Exercises" };

/** @param {Chapter[]} chapters */
export function showProgress(chapters) {
  const part = revisionPart("progress");
  const head = () =>
    make("tr", {}, ...["Passed", ...Object.values(KINDS)].map((text) => make("th", { scope: "col" }, text)));
  const row = (/** @type {Chapter} */ chapter) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, chapter.title),
      ...Object.keys(KINDS).map((kind) => cell(chapter, kind)),
    );
  follow(() => {
    const table = make("table", {}, head(), ...chapters.map(row));
    if (!table.isEqualNode(part.firstChild)) part.replaceChildren(table);
  });
}

/**
 * @param {Chapter} chapter
 * @param {string} kind
 */
function cell({ items, pages }, kind) {
  const outcomes = items.filter((entry) => entry.group === kind).map(({ name }) => outcome(name));
  if (!outcomes.length) return make("td");
  const own = items.filter(({ name, group }) => group === kind && result(name)?.passed && result(name)?.self).length;
  const count = (/** @type {string} */ wanted) => outcomes.filter((found) => found === wanted).length;
  const bar = ["passed", "missed", "untried"].map((className) =>
    make("i", { className, style: `flex: ${count(className)}` }),
  );
  const link = make("a", { href: `${siteRoot}${pages[kind]}.html` }, `${count("passed")} of ${outcomes.length}`);
  return make(
    "td",
    {},
    link,
    make("span", {}, ...bar),
    make("small", {}, count("missed") ? `${count("missed")} missed` : ""),
    make("small", {}, own ? `${own} self-marked` : ""),
  );
}
