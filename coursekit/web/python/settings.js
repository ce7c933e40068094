// What `book/_runtime.py` declares, once `page.js` has started. Addresses are from the page.

/** @typedef {{version: string, size: number, gzipped: number}} Download As `runtime/fetching.py` describes a file. */

export const settings = {
  /** @type {Record<string, Download> | null} Python's files, unless the book was built without them. */
  runtime: null,
  /** @type {string | null} */
  editor: null,
  worker: "",
};
