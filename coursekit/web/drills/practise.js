// A drill or a question that the store remembers: its numbers, what was typed, and how it went.

/** @import {Kinds, Typed, Variant} from "./view.js" */
import { loadData } from "../shared/data.js";
import { messageOf, within } from "../shared/dom.js";
import { openDraft } from "../store/draft.js";
import * as store from "../store/store.js";
import { verdict } from "./marks.js";
import { afterTry } from "./schedule.js";
import { DrillView } from "./view.js";

/**
 * A try at one variant. It was `helped` by the steps, or by a wrong option, and has been `solved` once it was right.
 * It is `checked` while the marks are those of what is typed.
 * @typedef {{variant?: number, typed?: Typed, helped?: boolean, solved?: boolean, checked?: boolean, selfMarked?: boolean}} Try
 *
 * @typedef {object} Setting
 * @property {Kinds} kinds
 * @property {string} script The address of the item's variants.
 * @property {string} advice How to pass one that has no other numbers, and was right only with help.
 * @property {boolean} [shuffled] Whether a question's options come in a new order.
 * @property {string} [draft] The draft's name, if it is not the item's own.
 * @property {(kept: Try | undefined) => Try} [resume] The try to begin with.
 */

/**
 * @param {HTMLElement} box
 * @param {string} name
 * @param {Setting} setting
 */
export function practise(
  box,
  name,
  { kinds, script, advice, shuffled, draft: draftName = name, resume = (kept) => kept ?? {} },
) {
  const view = new DrillView(box, kinds);
  if (shuffled) view.shuffle();
  const renew = box.querySelector("[data-part=new]");
  const early = view.typed; // on a slow network the reader is quicker than the script
  /** @type {Variant[] | undefined} */
  let variants;
  /** @type {Try} */
  let now = {};
  let begun = false;

  function show() {
    const number = (now.variant ?? 0) % (variants?.length ?? Infinity);
    box.classList.toggle("awaited", !variants && number > 0); // the box still has the first variant
    if (variants) view.show(variants[number], number);
    view.typed = now.typed ?? [];
    showMarks();
  }

  function showMarks() {
    if (!now.checked || !variants) return view.unmark();
    const toPass = variants.length > 1 ? "To pass it, solve new numbers without help." : advice;
    view.showMarks(view.marks(), store.outcome(name) === "passed" ? "" : toPass);
  }

  const draft = openDraft(draftName, {
    show(/** @type {Try | undefined} */ kept) {
      now = begun && kept ? kept : resume(kept);
      show();
    },
    preview: ({ variant = 0, typed }) =>
      written(typed) && written(typed) + (renew ? ` (for the numbers of try ${variant + 1})` : ""),
    place: (notes) => box.append(notes),
  });
  begun = true;

  /** @param {Try} changes */
  function keep(changes) {
    now = { ...now, ...changes };
    draft.save(now);
  }

  /** Once it is solved the answer is known, so nothing after that is a try. But the reader may correct their own marking. */
  function check() {
    const marks = view.marks();
    const result = verdict(marks);
    const selfMarked = Boolean(result) && marks.some(({ self }) => self);
    if ((!now.solved || selfMarked) && (result === "wrong" || (result && !now.helped))) recordTry(name, marks);
    keep({
      typed: view.typed,
      checked: true,
      ...(selfMarked && { selfMarked }),
      helped: now.helped || marks.some(({ ruledOut }) => ruledOut),
      solved: now.solved || result === "right",
    });
    showMarks();
  }

  async function load() {
    variants = (await loadData(script))[name].variants;
    show();
    box.dataset.ready = "";
  }

  // A button that is pressed before the answers have come waits for them.
  const wait = async (/** @type {Event} */ event) => {
    const button = within(event, ".drill-buttons button");
    if (variants || !button) return;
    event.preventDefault();
    event.stopPropagation();
    if (box.ariaBusy) return;
    [view.status.textContent, box.ariaBusy] = ["Loading…", "true"];
    try {
      await load();
      setTimeout(() => button.click());
    } catch (error) {
      view.status.textContent = messageOf(error);
    }
    box.ariaBusy = null;
  };
  box.addEventListener("click", wait, true);
  box.addEventListener("submit", check);
  box.addEventListener("input", () => keep({ typed: view.typed, checked: false }));
  const help = () => {
    if (now.solved || now.helped) return;
    store.peeked(name);
    keep({ helped: true });
  };
  view.part("show").addEventListener("click", help);
  box.addEventListener("helped", help);
  renew?.addEventListener("click", () => {
    now = { variant: nextVariant(now.variant ?? 0) % (variants?.length ?? 1) };
    draft.save(now);
    show();
  });
  store.follow(() => {
    const passed = store.outcome(name) === "passed";
    if (passed === box.hasAttribute("data-passed")) return;
    box.toggleAttribute("data-passed", passed);
    showMarks();
  }, name);

  if (early.some(Boolean) && `${early}` !== `${now.typed}`) {
    now = { ...(now.variant ? {} : now), typed: early, checked: false };
    draft.detach(now);
    draft.save(now);
    show();
  }
  return load().catch(() => {}); // a press tries again, and says why it failed
}

/** @type {(variant: number) => number} Of 30 that is the next. Of 60 it is the next in the other half, so that both halves come up. */
export const nextVariant = (variant) => variant + 31;

/**
 * @param {string} name
 * @param {import("./marks.js").Mark[]} marks
 */
export function recordTry(name, marks) {
  const result = afterTry(store.result(name), verdict(marks) === "right", Date.now());
  store.record(name, marks.some(({ self }) => self) ? { ...result, self: true } : result);
}

/**
 * The texts that were typed, as against the options that were picked.
 * @param {Typed} [typed]
 */
export const written = (typed = []) => typed.filter((text) => typeof text === "string" && text.trim()).join(";  ");
