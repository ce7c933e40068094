// Hides all of the page but one screen's own elements, which so stay live.

/** @import {Screen} from "./screens.js" */
import { all, one } from "../shared/dom.js";
import { fit, lay, overflows, releaseReadout } from "./fit.js";
import { headingOf } from "./screens.js";

const root = document.documentElement;
let unwatch = () => {};

/** @param {Screen} screen */
export function present(screen) {
  const { kind, section, parts } = screen;
  unmark();
  for (const part of parts) {
    for (let above = part.parentElement; above && above !== root; above = above.parentElement) {
      above.dataset.lecture = "path";
    }
  }
  const headings = sectionsRound(section).map(headingOf);
  for (const [i, heading] of headings.filter((heading) => heading !== parts[0]).entries()) {
    heading.dataset.lecture = i || kind === "figure" ? "unseen" : "above";
  }
  for (const [i, part] of parts.entries()) part.dataset.lecture = i ? "more" : "first";
  root.dataset.screen = kind;
  const article = one(document, "article");
  article.tabIndex = 0;
  lay(screen);
  article.focus();
  article.scrollTop = 0;
  unwatch = keepFitted(screen);
}

/** Give the page back. */
export function withdraw() {
  unmark();
  delete root.dataset.screen;
  one(document, "article").removeAttribute("tabindex");
  releaseReadout();
}

function unmark() {
  unwatch();
  for (const element of all(document, "[data-lecture]")) delete element.dataset.lecture;
}

/**
 * @param {Element | null | undefined} section
 * @returns {Element[]} From itself outwards.
 */
const sectionsRound = (section) =>
  section ? [section, ...sectionsRound(section.parentElement?.closest("section"))] : [];

/**
 * A screen that grows, as with an answer, is made to fit again. Only a question grows back, since that would move
 * a slider from under the hand.
 * @param {Screen} screen
 * @returns {() => void} Stops it.
 */
function keepFitted(screen) {
  const watching = new AbortController();
  const { signal } = watching;
  const refit = () => !signal.aborted && (screen.kind === "question" || overflows(screen)) && fit(screen);
  const growth = new ResizeObserver(() => requestAnimationFrame(refit));
  for (const part of screen.parts) growth.observe(part);
  addEventListener("resize", () => lay(screen), { signal });
  document.fonts.addEventListener("loadingdone", () => lay(screen), { signal });
  return () => {
    watching.abort();
    growth.disconnect();
  };
}
