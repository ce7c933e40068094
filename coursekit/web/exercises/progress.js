// The panel at the top of an exercise page: which exercises have passed.

import { python } from "../python/python.js";
import { all, one } from "../shared/dom.js";
import * as store from "../store/store.js";

/**
 * @param {HTMLElement} panel
 * @param {string} chapter
 */
export function showProgress(panel, chapter) {
  const links = all(panel, "a[data-for]");
  one(panel, '[data-part="notice"]').textContent =
    python.missing ?? `The first run downloads Python (${python.size}), once.`;
  for (const link of links) {
    const name = `${chapter}:${link.dataset.for}--answer`;
    store.follow(() => mark(link, store.outcome(name) === "passed"), name);
  }

  /**
   * @param {HTMLElement} link
   * @param {boolean} passed
   */
  function mark(link, passed) {
    if (passed === link.matches(".passed")) return;
    link.textContent = `${link.dataset.number}${passed ? " ✓" : ""}`;
    link.classList.toggle("passed", passed);
    const count = all(panel, "a.passed").length;
    one(panel, "progress", HTMLProgressElement).value = count;
    one(panel, '[data-part="count"]').textContent = `${count} of ${links.length} passed`;
  }
}
