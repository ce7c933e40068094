// Which of the reader's changes an output has not seen. It is pure.

/** @import {Kept} from "./cell.js" */

/**
 * What an output was made from: the cells that ran for it, and the reader's texts at that time.
 * @typedef {{needs: string[], texts: Record<string, string | undefined>}} Basis
 */

/**
 * The IDs of the changed cells that the output of `id` depends on, itself included.
 * @param {string} id
 * @param {Basis} basis
 * @param {Record<string, Kept>} kept
 */
export function unseen(id, { needs, texts }, kept) {
  return Object.keys(kept).filter((other) => {
    const { text, idle, reaches } = kept[other];
    if (text === texts[other]) return false;
    if (other === id || reaches?.includes(id)) return true;
    const isSpared = reaches && !idle && texts[other] === undefined; // Python compared this text with the book's
    return needs.includes(other) && !isSpared;
  });
}
