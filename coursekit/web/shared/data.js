// Data that `book/_assets.py` has written as a script, since a page opened from a file may fetch nothing else.

import { make } from "./dom.js";

/** @type {Map<string, Promise<any>>} */
const loading = new Map();

/**
 * Each address is loaded once, unless that fails: then the next call tries again.
 * @param {string} src
 * @returns {Promise<any>}
 */
export function loadData(src) {
  const promise =
    loading.get(src) ??
    new Promise((resolve, reject) => {
      const script = make("script", { src });
      script.onload = () => resolve(Reflect.get(script, "data"));
      script.onerror = () => {
        loading.delete(src);
        reject(new Error("A part of this page could not be loaded. Check your connection, and try again."));
      };
      document.head.append(script);
    });
  loading.set(src, promise);
  return promise;
}
