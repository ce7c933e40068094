// What a page and the service worker say to each other.

/** @typedef {"report" | "stop" | "take over" | "take over if alone"} Order */
/** @typedef {{share: number, fault?: string}} Report How much of the worker's edition is stored. */

/** @param {string} root The path of the site. */
export const cacheOf = (root) => `coursekit offline ${root}`;
