// A playground's code on the page: the box in which the reader edits it, keeping it, and asking Python to run it.

/** @import {Answer, Request} from "./session.js" */
import { codeBox } from "../python/code.js";
import { python } from "../python/python.js";
import { messageOf, one } from "../shared/dom.js";
import { openDraft } from "../store/draft.js";

/**
 * An empty `text` stands for the original. Code is `idle` until a run of it has ended, so that an endless loop is
 * never started unasked.
 * @typedef {{text: string, idle?: boolean}} Kept
 */

/**
 * @param {HTMLElement} figure
 * @param {string} item Its name in the store.
 * @param {{run: () => void, replaced: () => void}} playground Is told that the reader, or else the store, gave new code.
 */
export function keepProgram(figure, item, playground) {
  const part = (/** @type {string} */ name) => one(figure, `[data-part="${name}"]`);
  const [fold, printed, status] = [part("code"), part("printed"), part("code-status")];
  const textarea = one(fold, "textarea", HTMLTextAreaElement);
  const original = textarea.defaultValue;
  const box = codeBox(textarea, { changed: () => save(true), run });
  let code = original;
  /** Why the reader's code was last stopped. */
  let stopped = "";
  let stop = () => {};

  const preview = (/** @type {Kept} */ { text }) => (text === original ? "" : (text ?? ""));
  const draft = openDraft(item, {
    show(kept) {
      const text = (kept && preview(kept)) || original;
      const next = kept?.idle ? original : text;
      box.show(text);
      if (text !== original) unfold(true);
      if (next !== code) {
        use(next);
        playground.replaced();
      }
      describe();
    },
    preview,
    place: (notes) => fold.after(notes),
  });

  /** @param {boolean} idle */
  function save(idle) {
    const text = preview({ text: box.text });
    const [before, waits] = [draft.value(), idle && text !== ""];
    if (text !== (before?.text ?? "") || waits !== Boolean(before?.idle)) draft.save({ text, idle: waits });
    describe();
  }

  /** @param {string} next */
  function use(next) {
    [code, stopped] = [next, ""];
    describe();
  }

  function describe() {
    const which = code === original ? "its own code" : "your edited code";
    const unrun = box.text === code ? "" : " To use what is in this box, press Run the code.";
    status.textContent = code === original && !unrun ? "" : `The playground uses ${which}.${unrun}`;
  }

  /** @param {boolean} open */
  function unfold(open) {
    fold.hidden = !open;
    part("edit").ariaExpanded = `${open}`;
  }

  function run() {
    use(box.text);
    playground.run();
  }

  /**
   * If the reader's code has to be stopped, the original draws the scene.
   * @param {Request} request
   * @returns {Promise<Answer>}
   */
  async function ask(request) {
    const sent = figure.dataset.state === "live" && !request.check ? code : original;
    try {
      const answer = await python.ask({ ...request, rules: figure.dataset.rules, code: sent }, (end) => {
        stop = sent === original ? () => {} : end;
      });
      if (!answer.panels) return answer;
      const report = stopped || answer.printed + (sent === original ? "" : answer.traceback);
      if (printed.textContent !== report) Object.assign(printed, { textContent: report, hidden: !report });
      if (sent !== original && draft.value()?.idle && sent === box.text) save(false);
      return answer;
    } catch (error) {
      const failed = messageOf(error);
      if (sent === original || sent !== code) return { failed };
      use(original);
      stopped = `${failed}\nYour code is kept above. Until you run it again, the playground uses its own.`;
      save(true);
      return { ...(await ask(request)), failed };
    }
  }

  part("edit").addEventListener("click", () => {
    unfold(Boolean(fold.hidden));
    fold.scrollIntoView({ block: "nearest" });
  });
  part("run").addEventListener("click", run);
  part("restore").addEventListener("click", () => {
    box.text = original;
    run();
    stop();
  });

  return { ask, isEdited: () => code !== original };
}
