// All that a reader can work on, as `book/_revision.py` lists it.

import { loadData } from "../shared/data.js";
import { make, one } from "../shared/dom.js";
import { siteRoot } from "../shared/site.js";

/**
 * `title` is HTML. From the site's root, `link` is where it is set and `taught` is the section that teaches it.
 * It has a `script` if it can be set again here. Every `kind` of drill is of the `group` "drill".
 * @typedef {{name: string, kind: string, group: string, apart: string[], label: string, title: string, link: string, taught: string, script: string | null}} Entry
 * @typedef {{name: string, title: string, pages: Record<string, string>, items: Entry[]}} Chapter
 */

/** @param {string} name */
export const revisionPart = (name) => one(document, `[data-revision=${name}]`);

/** @param {Chapter[]} chapters */
export const byName = (chapters) => new Map(chapters.flatMap(({ items }) => items.map((entry) => [entry.name, entry])));

/** @param {Entry} entry */
export const linkToText = ({ taught }) =>
  make("p", {}, make("a", { href: siteRoot + taught }, "Read the section that teaches this"));

/**
 * A new box for a drill or a question, and its variants.
 * @param {Entry} entry
 * @returns {Promise<{box: HTMLElement, variants: import("../drills/view.js").Variant[]}>}
 */
export async function loadBox({ name, script }) {
  const { box, variants } = (await loadData(script ?? ""))[name];
  return { box: one(make("div", { innerHTML: box }), "form"), variants };
}

/**
 * Say something, where the reader sees it.
 * @param {HTMLElement} status
 * @param {(Node | string)[]} message
 */
export function tell(status, ...message) {
  status.replaceChildren(...message);
  status.scrollIntoView({ behavior: "instant", block: "nearest" });
}
