// The files that an exercise page fetches when it needs them: its checks, and its blank notebook.

const PATIENCE = 30; // seconds

/** @type {Map<string, unknown>} */
const fetched = new Map();

/**
 * @param {string} address
 * @returns {Promise<any>} The caller's own copy.
 */
export async function fetchJson(address) {
  if (!fetched.has(address)) {
    const lost = () => {
      throw new Error("A file could not be loaded. Check your connection, and try again.");
    };
    const response = await fetch(address, { signal: AbortSignal.timeout(1000 * PATIENCE) }).catch(lost);
    if (!response.ok) throw new Error(`A file could not be loaded: the server answered ${response.status}.`);
    fetched.set(address, await response.json().catch(lost));
  }
  return structuredClone(fetched.get(address));
}
