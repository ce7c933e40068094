// What a page and the service worker say to each other.

/** @typedef {"describe" | "this edition" | "stop" | "take over"} Order */
/** @typedef {{edition: string, isWhole: boolean, tabs: number}} Description The answer to "describe". */
/** @typedef {{share: number, fault?: string}} Progress Every tab hears it while an edition is being stored. */

/** @param {string} root The path of the site. */
export const cacheOf = (root) => `coursekit offline ${root}`;
