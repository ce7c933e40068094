// What the reader missed, and what is due again. A second try has a draft of its own, and leaves the first alone.

/** @import {Try} from "../drills/practise.js" */
/** @import {Chapter, Entry} from "./catalogue.js" */
import { KINDS } from "../drills/kinds.js";
import { nextVariant, practise } from "../drills/practise.js";
import { dueOf } from "../drills/schedule.js";
import { isReturn } from "../place/history.js";
import { arriveAgain } from "../place/page.js";
import { counted, make, messageOf } from "../shared/dom.js";
import { siteRoot } from "../shared/site.js";
import { follow, item, outcome, result } from "../store/store.js";
import { linkToText, loadBox, revisionPart } from "./catalogue.js";

const ADVICE =
  "It is not passed, since you missed it or read the explanations. It will be here again on your next visit.";

/** @param {string} name */
const isDue = (name) => dueOf(result(name)) <= Date.now();

/** @param {Chapter[]} chapters */
export function offerAgain(chapters) {
  /** @type {Map<string, {element: HTMLElement, list: string}>} */
  const offers = new Map();

  /** One that is open stays in its list until the reader leaves, with a tick once it is passed. */
  function listOf(/** @type {Entry} */ { name, script }) {
    const [state, made] = [outcome(name), offers.get(name)];
    if (state !== "untried" && made?.element.hasAttribute("open")) return made.list;
    if (state === "missed") return "missed";
    return script && isDue(name) ? "due" : "";
  }

  /** @type {(entry: Entry, list: string) => HTMLElement} */
  function offerOf(entry, list) {
    const element = offers.get(entry.name)?.element ?? offer(entry);
    offers.set(entry.name, { element, list });
    element.classList.toggle("passed", outcome(entry.name) === "passed" && !isDue(entry.name));
    return element;
  }

  const parts = ["due", "missed"].map((list) => ({
    list,
    note: make("p"),
    headings: chapters.map(({ title }) => make("h3", {}, title)),
  }));
  const update = () => {
    const lists = new Map(chapters.flatMap(({ items }) => items.map((entry) => [entry, listOf(entry)])));
    for (const { list, note, headings } of parts) {
      const listed = chapters.flatMap(({ items }, i) => {
        const own = items.filter((entry) => lists.get(entry) === list).map((entry) => offerOf(entry, list));
        return own.length ? [headings[i], ...own] : [];
      });
      note.textContent = list === "due" ? whatIsDue(chapters) : "There is nothing here at present.";
      arrange(revisionPart(list), list === "due" || !listed.length ? [note, ...listed] : listed);
    }
  };
  follow(update);
  document.addEventListener("visibilitychange", update); // a tab may be left open overnight
}

/** @param {Chapter[]} chapters */
function whatIsDue(chapters) {
  const dates = chapters.flatMap(({ items }) =>
    items.filter(({ script }) => script).map(({ name }) => dueOf(result(name))),
  );
  const [today, next] = [
    dates.filter((due) => due <= Date.now()),
    Math.min(...dates.filter((due) => due > Date.now())),
  ];
  const now = today.length ? `Due today: ${counted(today.length, "item")}.` : "Nothing is due today.";
  if (next === Infinity) return now;
  const day = new Date(next).toLocaleDateString("en-GB", { weekday: "long", day: "numeric", month: "long" });
  return `${now} Next: ${counted(dates.filter((due) => due === next).length, "item")} on ${day}.`;
}

/**
 * Make these the children, moving none that stays: it may hold the caret.
 * @param {HTMLElement} parent
 * @param {Element[]} wanted
 */
function arrange(parent, wanted) {
  for (const child of [...parent.children]) if (!wanted.includes(child)) child.remove();
  for (const [i, child] of wanted.entries())
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i]);
}

/**
 * An exercise needs Python, so it is a link. The others open here.
 * @param {Entry} entry
 */
function offer(entry) {
  const { name, script } = entry;
  const label = [make("small", {}, entry.label), " ", make("span", { innerHTML: entry.title })];
  if (!script) return make("p", { className: "offered" }, make("a", { href: siteRoot + entry.link }, ...label));
  const body = make("div");
  const fold = make("details", { className: "offered", id: `retry-${name}` }, make("summary", {}, ...label), body);
  fold.addEventListener("toggle", async () => {
    if (!fold.open || body.querySelector("form")) return;
    body.textContent = "Loading…";
    try {
      const { box, variants } = await loadBox(entry);
      body.replaceChildren(box, linkToText(entry));
      await practise(box, name, {
        kinds: KINDS,
        shuffled: true,
        script,
        advice: ADVICE,
        draft: `${name}--retry`,
        resume: (kept) => resume(name, variants.length, kept),
      });
      arriveAgain();
    } catch (error) {
      body.textContent = messageOf(error);
    }
  });
  return fold;
}

/**
 * A try goes on until it can no longer pass. Then the next visit begins another, in new numbers.
 * @param {string} name
 * @param {number} count How many variants it has.
 * @param {Try | undefined} kept
 * @returns {Try}
 */
function resume(name, count, kept) {
  const spent = kept?.solved || kept?.selfMarked || (count === 1 && kept?.helped);
  if (kept && (!spent || (isReturn() && !(kept.solved && isDue(name))))) return kept;
  const { variant = 0 } = kept ?? item(name).drafts[0]?.value ?? {};
  return count > 1 ? { variant: nextVariant(variant) % count } : {};
}
