// A box for Python, from `code.html`. It is a textarea until the reader comes near and CodeMirror has loaded.

/** @import {replaceWithEditor} from "./editor.js" */
import { loadData } from "../shared/data.js";
import { plainField, rewrite } from "./field.js";
import { settings } from "./settings.js";

/** @type {Set<(replace: typeof replaceWithEditor) => void>} The boxes that are still textareas. */
const plain = new Set();

/** All change at once, so that none does so later under the reader's eyes. If the editor cannot be had, they stay. */
async function upgrade() {
  const replace = settings.editor && (await loadData(settings.editor).catch(() => null));
  if (!replace || !plain.size) return;
  const seen = document.querySelector("textarea:focus") ?? document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  const steady = seen?.closest(":not(textarea)") ?? document.body;
  const { top } = steady.getBoundingClientRect();
  for (const swap of plain) swap(replace);
  const moved = steady.getBoundingClientRect().top - top; // the boxes above may wrap their lines differently
  if (Math.abs(moved) >= 1) scrollBy({ top: moved, behavior: "instant" });
}

/**
 * @param {HTMLTextAreaElement} textarea
 * @param {{changed?: () => void, run: () => void}} actions
 */
export function codeBox(textarea, { changed = () => {}, run }) {
  let field = plainField(textarea, changed);
  let composing = false;

  plain.add(function swap(replace) {
    if (composing) return;
    plain.delete(swap);
    near.disconnect();
    field = replace(textarea, { changed, run });
  });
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
    show(text) {
      rewrite(field, text);
      if (text !== textarea.defaultValue) upgrade(); // they have worked here, so the browser has the editor
    },
  };
}
