// Changes the text that a reader is typing in, and leaves their caret by the same words.

/**
 * A textarea or an editor. A splice is an edit, to be saved, only if it is the reader's `own`.
 * @typedef {{read: () => string, splice: (change: Change, own: boolean) => void}} Field
 * @typedef {{from: number, to: number, insert: string}} Change
 */

/**
 * @param {HTMLTextAreaElement} textarea
 * @param {() => void} changed
 * @returns {Field}
 */
export function plainField(textarea, changed) {
  textarea.addEventListener("input", changed);
  return {
    read: () => textarea.value,
    splice({ from, to, insert }, own) {
      textarea.setRangeText(insert, from, to, "preserve");
      textarea.selectionStart = textarea.selectionEnd; // or it may select the new text, which the next key would delete
      if (own) changed();
    },
  };
}

/**
 * Replace only the part that differs.
 * @param {Field} field
 * @param {string} text
 * @param {boolean} [own]
 */
export function rewrite(field, text, own = false) {
  const [before, after] = [field.read(), text.replace(/\r\n?/g, "\n")];
  if (before === after) return;
  const shorter = Math.min(before.length, after.length);
  let [from, kept] = [0, 0];
  while (from < shorter && before[from] === after[from]) from++;
  while (from + kept < shorter && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  field.splice({ from, to: before.length - kept, insert: after.slice(from, after.length - kept) }, own);
}
