// JSON in the browser's storage, under a prefix. Where storage is blocked or full, it lasts as long as the page.

import { siteRoot } from "../shared/site.js";

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {number} version
 * @param {string} [kind]
 */
export function shelf(storage, version, kind = "") {
  const prefix = `coursekit:${version}:${siteRoot}:${kind && `${kind}:`}`;
  /** @type {Map<string, unknown>} */
  const unsaved = new Map();
  return {
    /**
     * What the browser has, and then what it refused to take. What is damaged is left out.
     * @param {string} name
     * @returns {any[]}
     */
    copies: (name) =>
      [attempt(() => JSON.parse(window[storage].getItem(prefix + name) ?? "")), unsaved.get(name)].filter(Boolean),
    /** @param {string} name */
    get(name) {
      return this.copies(name).at(-1);
    },
    /**
     * @param {string} name
     * @param {unknown} value
     */
    put(name, value) {
      unsaved.set(name, value);
      attempt(() => {
        window[storage].setItem(prefix + name, JSON.stringify(value));
        unsaved.delete(name);
      });
    },
    /**
     * Whether it will outlast the page.
     * @param {string} name
     */
    lasts: (name) => !unsaved.has(name),
    names() {
      const keys = attempt(() => Object.keys(window[storage])) ?? [];
      const stored = keys.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
      return [...new Set([...stored, ...unsaved.keys()])];
    },
    clear() {
      for (const name of this.names()) attempt(() => window[storage].removeItem(prefix + name));
      unsaved.clear();
    },
  };
}

/**
 * @template T
 * @param {() => T} use
 */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}
