// Ties a view to its draft. If a tab or a file brings another that had not seen it, the reader chooses.

/** @import {Draft, Value} from "./items.js" */
import { make } from "../shared/dom.js";
import { canonical, covers, edited } from "./items.js";
import * as store from "./store.js";

export const UNSAVED = "This browser is not saving anything, so your work lasts only until you leave this page.";

/**
 * @template {Value} V
 * @typedef {object} View
 * @property {(value: V | undefined) => void} show Called at once, and then for changes that the view did not make.
 * @property {(value: V) => string} preview The work in a value as plain text, or "" if there is none to lose.
 * @property {(notes: HTMLElement) => void} place Puts the store's notes where the reader of the view will see them.
 */

/**
 * @template {Value} V
 * @param {string} name
 * @param {View<V>} view
 */
export function openDraft(name, view) {
  const notes = make("div", { className: "draft-notes", ariaLive: "polite" });
  let writer = newWriter();
  /** @type {Draft | undefined} The draft that the view shows. */
  let shown;
  /** @type {V | undefined} What it shows instead, if that did not come from the store. */
  let outside;
  let noted = "";

  const valueIn = (/** @type {Draft | undefined} */ draft) => /** @type {V | undefined} */ (draft?.value);
  const work = (/** @type {Draft | undefined} */ draft) => (draft ? view.preview(/** @type {V} */ (draft.value)) : "");
  const drafts = () => store.item(name).drafts;

  /** The other drafts that hold work which the view does not show, each text once. */
  function rivals() {
    const others = drafts().filter((draft) => work(draft) && work(draft) !== work(shown));
    return outside ? [] : others.filter((draft, i) => others.findIndex((other) => work(other) === work(draft)) === i);
  }

  /**
   * @param {V} value
   * @param {string[]} [discarded] The previews of rivals that the reader has decided against.
   */
  function save(value, discarded = []) {
    const settled = ["", work(shown), ...discarded];
    const replaced = drafts().filter((draft) => settled.includes(work(draft)));
    shown = edited(value, shown ? [shown, ...replaced] : replaced, writer, Date.now());
    outside = undefined;
    store.add({ [name]: { drafts: [shown] } });
  }

  /** @param {Draft | undefined} draft */
  function adopt(draft) {
    const same = canonical(draft?.value) === canonical(shown?.value);
    if (canonical(draft) !== canonical(shown)) writer = newWriter(); // or its next edit would claim to have seen its last
    shown = draft;
    if (!same) view.show(valueIn(draft));
  }

  /** Stay with the line of work that is on the screen, unless another tab has emptied it. */
  function refresh() {
    const [all, before] = [drafts(), shown];
    const heirs = all.filter((draft) => before && covers(draft.seen, before.seen));
    const own = heirs.find((draft) => draft.seen[writer] === draft.at);
    if (!outside) adopt(own ?? heirs.find(work) ?? all.find(work) ?? heirs[0] ?? all[0]);
    const [others, lasts] = [rivals(), store.lasts(name)];
    const key = canonical([others, lasts]);
    if (key === noted) return;
    noted = key;
    notes.replaceChildren(...others.map(choice), ...(lasts ? [] : [make("p", { className: "unsaved" }, UNSAVED)]));
  }

  /** @param {Draft} rival */
  function choice(rival) {
    const when = rival.at
      ? ` of ${new Date(rival.at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`
      : "";
    const button = (/** @type {string} */ text, /** @type {() => void} */ onclick) =>
      make("button", { type: "button", onclick }, text);
    const swap = () => {
      adopt(rival);
      save(/** @type {V} */ (rival.value)); // which makes it the newest, and so the one that the next visit shows
    };
    const discard = () => save(/** @type {V} */ (shown?.value), [work(rival)]);
    return make(
      "div",
      { className: "rival" },
      make(
        "p",
        {},
        make("b", {}, "You have two versions of this. "),
        `Both are kept until you delete one. The other${when} is:`,
      ),
      make("pre", { tabIndex: 0 }, work(rival)),
      button("Switch to the other", swap),
      button("Delete the other", discard),
    );
  }

  view.place(notes);
  let started = false;
  store.follow(() => {
    refresh();
    if (!started && !shown) view.show(undefined);
    started = true;
  }, name);

  return {
    /** @param {V} value What the reader has made of the draft that is shown. */
    save: (value) => save(value),
    /** The value that is shown. */
    value: () => outside ?? valueIn(shown),
    /** Whether the reader has yet to choose between versions. */
    contested: () => rivals().length > 0,
    /**
     * The view now shows something from outside, such as a link's points. Saving it replaces none of the reader's work.
     * @param {V} value
     */
    detach(value) {
      [shown, outside, writer] = [undefined, value, newWriter()];
      refresh();
    },
    /** Show the reader's own work again. */
    attach() {
      [shown, outside] = [undefined, undefined];
      refresh();
      if (!shown) view.show(undefined);
    },
  };
}

const newWriter = () => Math.random().toString(36).slice(2, 10);
