// Each entry of the tab's history has a place of its own, to which Reload, Back and Forward return.

/** @import {Place} from "./places.js" */
import { all } from "../shared/dom.js";
import { shelf } from "../store/shelf.js";

/** @typedef {{place: Place, open: string[]}} Visit The place, and the folds that were open. */

const visits = shelf("sessionStorage", 2, "visit");
let entry = "";
let returned = Boolean(history.state?.entry);

/** Whether the reader came to this address by Reload, Back or Forward. What they did here then wins over it. */
export const isReturn = () => returned;

/**
 * Take up the entry that the history is now at.
 * @returns {Visit | undefined} How the reader left it, if they have been here.
 */
export function enter() {
  returned = Boolean(history.state?.entry);
  entry = history.state?.entry ?? Math.random().toString(36).slice(2);
  if (!returned) history.replaceState({ entry }, "");
  return visits.get(entry) ?? history.state.visit;
}

/**
 * The tab's storage can be written as the page goes, which the history cannot; but it may be blocked.
 * @param {Place} place
 */
export function remember(place) {
  const visit = { place, open: folds().flatMap(([name, fold]) => (fold.open ? name : [])) };
  visits.put(entry, visit);
  if (!visits.lasts(entry) && history.state?.entry === entry) history.replaceState({ entry, visit }, "");
}

/** @param {Visit} visit */
export function reopenFolds({ open }) {
  for (const [name, fold] of folds()) fold.open = open.includes(name);
}

/** @returns {[string, HTMLDetailsElement][]} */
const folds = () => all(document, "article details", HTMLDetailsElement).map((fold, i) => [fold.id || `${i}`, fold]);
