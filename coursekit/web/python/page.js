// Tells the page's Python and its code boxes where their files are.

import { settings } from "./settings.js";

/** @param {typeof settings} declared */
export function start(declared) {
  Object.assign(settings, declared);
}
