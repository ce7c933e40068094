// Says which outputs are out of date, and links to the change that each has not seen.

/** @import {Kept, View} from "./cell.js" */
import { reveal } from "../place/reveal.js";
import { make } from "../shared/dom.js";

/**
 * What an output was made from: the cells that it `needs`, and the reader's `texts` at that time. It has not seen the
 * new random numbers of those that are `redrawn` since.
 * @typedef {{needs: string[], texts: Record<string, string | undefined>, redrawn?: string[]}} Basis
 */

/**
 * @param {Record<string, HTMLElement>} offers Of every cell, by its ID.
 * @param {Record<string, View>} views Of those that can run.
 */
export function watchOutputs(offers, views) {
  /** @type {Map<string, Basis>} Of the outputs that the reader has made. */
  const made = new Map();
  const notes = new Map(Object.keys(offers).map((id) => [id, make("p", { className: "outdated" })]));
  const booksNeeds = (/** @type {string} */ id) => offers[id].dataset.needs?.split(" ") ?? [];

  /**
   * @param {string} id
   * @param {string} text
   */
  function link(id, text) {
    const onclick = (/** @type {Event} */ event) => {
      event.preventDefault();
      reveal(offers[id].parentElement ?? offers[id], "center");
    };
    return make("a", { href: `#${id}--cell`, onclick }, text);
  }

  /**
   * @param {string} id
   * @param {string} cause
   */
  function sentence(id, cause) {
    if (cause === id) return ["Out of date: ", link(id, "the code"), " has changed. Press Run."];
    const what = offers[id].closest(".cell")?.querySelector("figure") ? "figure" : "output";
    const advice = views[id] ? "Run this cell to see the effect." : `Only Jupyter can make this ${what} again.`;
    return ["Out of date: ", link(cause, "a cell that it needs"), ` has changed. ${advice}`];
  }

  return {
    made,
    link,
    booksNeeds,
    update() {
      const kept = Object.entries(views).map(([id, view]) => /** @type {const} */ ([id, view.kept()]));
      for (const [id, note] of notes) {
        const basis = made.get(id) ?? { needs: booksNeeds(id), texts: {} };
        const causes = kept.filter(([other, now]) => isUnseen(id, basis, other, now)).map(([other]) => other);
        const output = views[id] ? views[id].output() : offers[id].closest(".cell")?.querySelector(".cell_output");
        const cause = causes.includes(id) ? id : causes.at(-1);
        if (!output || !cause) note.remove();
        else if (note.dataset.cause !== cause || output.firstChild !== note) {
          note.replaceChildren(...sentence(id, cause));
          note.dataset.cause = cause;
          if (views[id]?.status.ariaBusy === "false") views[id].status.replaceChildren();
          output.prepend(note);
        }
      }
    },
    /** @param {string} id Has just drawn other random numbers. */
    redrawn(id) {
      for (const basis of made.values()) {
        if (basis.needs.includes(id)) basis.redrawn = [...(basis.redrawn ?? []), id];
      }
    },
    /**
     * The first cell below this one that can run, and is out of date because of it.
     * @param {string} id
     */
    next(id) {
      const below = Object.keys(offers).slice(Object.keys(offers).indexOf(id) + 1);
      return below.find(
        (other) => views[other] && notes.get(other)?.isConnected && notes.get(other)?.dataset.cause === id,
      );
    },
  };
}

/**
 * Whether the output of `id` depends on a change to the cell `other`, which may be itself.
 * @param {string} id
 * @param {Basis} basis
 * @param {string} other
 * @param {Kept} now
 */
function isUnseen(id, { needs, texts, redrawn }, other, { text, idle, reaches }) {
  if (text === texts[other]) return Boolean(redrawn?.includes(other));
  if (other === id || reaches?.includes(id)) return true;
  const isSpared = reaches && !idle && texts[other] === undefined; // Python compared this text with the book's
  return needs.includes(other) && !isSpared;
}
