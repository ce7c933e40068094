// What the reader missed, to try again. A second try has a draft of its own, and leaves the first alone.

/** @import {Try} from "../drills/practise.js" */
/** @import {Chapter, Entry} from "./catalogue.js" */
import { practise } from "../drills/practise.js";
import { isReturn } from "../place/history.js";
import { arriveAgain } from "../place/page.js";
import { make, messageOf } from "../shared/dom.js";
import { siteRoot } from "../shared/site.js";
import { follow, item, outcome } from "../store/store.js";
import { linkToText, loadBox, revisionPart } from "./catalogue.js";

const ADVICE =
  "It is not passed, since you missed it or read the explanations. It will be here again on your next visit.";

/** @param {Chapter[]} chapters */
export function offerMissed(chapters) {
  const part = revisionPart("missed");
  const nothing = make("p", {}, "There is nothing here at present.");
  const headings = chapters.map(({ title }) => make("h3", {}, title));
  /** @type {Map<string, HTMLElement>} */
  const offers = new Map();

  /** One that is passed here stays, with a tick, until the reader leaves. */
  function offerOf(/** @type {Entry} */ entry) {
    const [state, made] = [outcome(entry.name), offers.get(entry.name)];
    if (state !== "missed" && !(state === "passed" && made?.hasAttribute("open"))) return [];
    const element = made ?? offer(entry);
    offers.set(entry.name, element);
    element.classList.toggle("passed", state === "passed");
    return [element];
  }

  follow(() => {
    const listed = chapters.flatMap(({ items }, i) => {
      const own = items.flatMap(offerOf);
      return own.length ? [headings[i], ...own] : [];
    });
    arrange(part, listed.length ? listed : [nothing]);
  });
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
  const label = [make("small", {}, entry.kind), " ", make("span", { innerHTML: entry.title })];
  if (!script) return make("p", { className: "offered" }, make("a", { href: siteRoot + entry.link }, ...label));
  const body = make("div");
  const fold = make("details", { className: "offered", id: `retry-${name}` }, make("summary", {}, ...label), body);
  fold.addEventListener("toggle", async () => {
    if (!fold.open || body.querySelector("form")) return;
    body.textContent = "Loading…";
    try {
      const { box } = await loadBox(entry);
      body.replaceChildren(box, linkToText(entry));
      await practise(box, name, {
        script,
        advice: ADVICE,
        draft: `${name}--retry`,
        resume: (kept) => resume(entry, kept),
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
 * @param {Entry} entry
 * @param {Try | undefined} kept
 * @returns {Try}
 */
function resume({ name, kind }, kept) {
  const spent = kept?.solved || (kind === "question" && kept?.helped);
  if (kept && (!spent || isReturn())) return kept;
  const { variant = 0 } = kept ?? item(name).drafts[0]?.value ?? {};
  return kind === "drill" ? { variant: variant + 1 } : {};
}
