// A box for Python, from `code.html`. It is a textarea until the reader comes near and CodeMirror has loaded.

import { loadData } from "../shared/data.js";
import { plainField, rewrite } from "./field.js";
import { settings } from "./settings.js";

/**
 * @param {HTMLTextAreaElement} textarea
 * @param {{changed?: () => void, run: () => void}} actions
 */
export function codeBox(textarea, { changed = () => {}, run }) {
  let field = plainField(textarea, changed);
  let composing = false;

  async function upgrade() {
    /** @type {typeof import("./editor.js").replaceWithEditor | null} If it cannot be had, the textarea will do. */
    const replaceWithEditor = settings.editor ? await loadData(settings.editor).catch(() => null) : null;
    if (!replaceWithEditor || composing || !textarea.isConnected) return;
    near.disconnect();
    field = replaceWithEditor(textarea, { changed, run });
  }

  const near = new IntersectionObserver((seen) => seen.some((entry) => entry.isIntersecting) && upgrade(), {
    rootMargin: "200px",
  });
  near.observe(textarea);
  textarea.addEventListener("focus", upgrade);
  textarea.addEventListener("compositionstart", () => {
    composing = true;
  });
  textarea.addEventListener("compositionend", () => {
    composing = false;
    setTimeout(upgrade);
  });
  textarea.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey || event.shiftKey)) return;
    event.preventDefault();
    run();
  });

  return {
    get text() {
      return field.read();
    },
    /** As the reader's own edit: `changed` hears of it, and they can undo it. */
    set text(text) {
      rewrite(field, text, true);
    },
    /**
     * Show a text that came from elsewhere, such as the store. `changed` does not hear of it.
     * @param {string} text
     */
    show: (text) => rewrite(field, text),
  };
}
