// A place in a page: measuring it, going back to it, and the one that is kept for each page.

import { all, one } from "../shared/dom.js";
import { siteRoot, thisPage } from "../shared/site.js";
import { device, placeOfVersion1 } from "../store/store.js";
import { reveal, unhide } from "./reveal.js";

/**
 * The section's `block` that is at the top of the window, and how far it has scrolled past. With the block's
 * `height`, that holds at another width too. Version 1 had neither that nor the time.
 * @typedef {{page: string, section: string, title: string, block: number, offset: number, height?: number, at?: number}} Place
 */

const HEADER = 80; // px that the theme's header may cover
const BLOCK = ":is(section, .second-reading, .lesson) > :not(section, span, .second-reading, .lesson)";

/** @param {ParentNode} section */
const blocks = (section) => all(section, BLOCK);

/** @returns {Place | undefined} */
export function here() {
  const article = one(document, "article");
  const below = (/** @type {Element} */ part) => part.getBoundingClientRect().bottom > HEADER;
  const shown = blocks(article).filter((block) => !block.closest("details:not([open]) > :not(summary)"));
  const block = shown.find(below) ?? shown.findLast((block) => block.offsetHeight);
  const section = block?.closest("section, .lesson");
  if (!block || !section) return undefined;
  const heading = (/** @type {Element} */ of) => one(of, "h1, h2, h3, h4").textContent.replace(/^[\d. ]+|#$/g, "");
  const title = [...new Set([heading(article), heading(section)])].join(": ");
  const { top, height } = block.getBoundingClientRect();
  return { page: thisPage, section: section.id, title, block: blocks(section).indexOf(block), offset: -top, height };
}

/** @param {Place} place */
export function goTo({ section, block, offset, height }) {
  const found = document.getElementById(section);
  if (!found) return;
  const element = blocks(found)[block] ?? found;
  if (element.parentElement?.closest("details:not([open])")) reveal(element.parentElement);
  else unhide(element);
  const now = element.getBoundingClientRect();
  const past = offset > 0 && height ? (offset * now.height) / height : offset;
  scrollBy({ top: now.top + past, behavior: "instant" });
}

/** @param {Place} place */
export function keep(place) {
  device.put(`place:${place.page}`, { ...place, at: Date.now() });
}

/**
 * One for each page that the reader has read in, the latest first.
 * @returns {Place[]}
 */
export function kept() {
  const names = device.names().filter((name) => name.startsWith("place:"));
  const places = [...names.map((name) => device.get(name)), placeOfVersion1()].filter((place) => place?.title);
  const own = places.filter((place, i) => places.findIndex(({ page }) => page === place.page) === i);
  return own.sort((a, b) => (b.at ?? 0) - (a.at ?? 0));
}

/** @param {Place} place */
export const linkTo = ({ page, section }) => `${siteRoot}${page}?continue#${section}`;
