// Ties a box for an answer to its draft, which is {text}.

import { openDraft } from "../store/draft.js";

/** @typedef {{readonly text: string, show: (text: string) => void}} Box `show` makes no edit. */

/**
 * @param {string} name
 * @param {Box} box
 * @param {HTMLElement} element Holds the box, and gets the store's notes.
 * @param {string} [stub] What the box has until it is answered.
 * @param {() => void} [replaced] Hears when the store puts another text in the box.
 */
export function openAnswer(name, box, element, stub = "", replaced = () => {}) {
  const workIn = (text = "") => (["", stub.trim()].includes(text.trim()) ? "" : text);
  const early = workIn(box.text); // typed before this script arrived, so without sight of what is stored
  let opening = true;
  const draft = openDraft(name, {
    show(value) {
      if (!(opening && early)) box.show(value?.text ?? stub);
      if (!opening) replaced();
    },
    preview: ({ text }) => workIn(text),
    place: (notes) => element.append(notes),
  });
  const save = () => draft.save({ text: box.text });
  opening = false;
  if (early) {
    draft.detach({ text: early });
    save();
  }
  return {
    element,
    save,
    /** The reader's text, or "" if the box is blank. */
    work: () => workIn(box.text),
    contested: draft.contested,
  };
}

/** @typedef {ReturnType<typeof openAnswer> & {cell: string}} Answer */
