// Python's files, from the browser's cache or else from the site. Each is checked, wherever it came from.

/** @import {Download} from "./settings.js" */
import { controller } from "../offline/workers.js";
import { siteRoot } from "../shared/site.js";

const SILENCE = 20; // seconds in which no file grows
const FOLDER = `${siteRoot}_static/runtime/`;
const RECONNECT = "Check your connection, and try again.";
const RELOAD = "The site may have changed since you opened it, so reload the page.";

/** @type {RequestCache} After a failure, the browser's own copy of a response is not to be trusted. */
let httpCache = "default";

/**
 * Rejects with an error that names the cause.
 * @param {Record<string, Download>} files
 * @param {(bytes: number) => void} progress Hears how much there is so far, whenever the network brings more.
 * @returns {Promise<Record<string, Blob>>}
 */
export async function download(files, progress) {
  const cache = controller() ? undefined : await optional(() => caches.open(`coursekit ${FOLDER}`)); // an offline copy has them
  const address = (/** @type {string} */ name) =>
    new URL(`${FOLDER}${name}?v=${files[name].version}`, location.href).href;
  const transfers = new AbortController();
  let [received, timer] = [0, 0];

  function expectMore() {
    clearTimeout(timer);
    const silent = () => transfers.abort(new Error(`nothing has arrived for ${SILENCE} s. ${RECONNECT}`));
    timer = setTimeout(silent, 1000 * SILENCE);
  }

  /** @param {string} name */
  async function get(name) {
    const kept = await optional(async () => intact(await (await cache?.match(address(name)))?.blob(), files[name]));
    if (kept) {
      received += kept.size;
      return kept;
    }
    expectMore();
    const request = new Request(address(name), { cache: cache ? "no-store" : httpCache });
    const blob = await transfer(name, request, transfers.signal, (bytes) => {
      received += bytes;
      expectMore();
      progress(received);
    });
    if (!(await intact(blob, files[name]))) throw new Error(`${name} is not the file that was expected. ${RELOAD}`);
    await optional(async () => cache?.put(address(name), new Response(blob)));
    return blob;
  }

  try {
    const names = Object.keys(files);
    const found = await Promise.all(names.map(async (name) => [name, await get(name)]));
    for (const old of (await optional(async () => cache?.keys())) ?? []) {
      if (!names.map(address).includes(old.url)) optional(async () => cache?.delete(old));
    }
    return Object.fromEntries(found);
  } catch (error) {
    httpCache = "reload";
    transfers.abort();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {string} name
 * @param {Request} request
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} arrived
 */
async function transfer(name, request, signal, arrived) {
  const broken = () => {
    throw signal.reason ?? new Error(`${name} did not arrive. ${RECONNECT}`);
  };
  const { ok, status, body } = await fetch(request, { signal }).catch(broken);
  if (!ok || !body) {
    throw new Error(`the server answered ${status} for ${name}. ${status === 404 ? RELOAD : "Try again later."}`);
  }
  const reader = body.getReader();
  const chunks = [];
  for (;;) {
    const { done, value } = await reader.read().catch(broken);
    if (done) return new Blob(chunks);
    chunks.push(value);
    arrived(value.length);
  }
}

/**
 * The blob, if it is the file. Plain http has no hashing, but then it has no cache to go bad either.
 * @param {Blob | undefined} blob
 * @param {Download} file
 */
async function intact(blob, { size, version }) {
  if (blob?.size !== size) return undefined;
  if (!crypto.subtle) return blob;
  const bytes = await blob.arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hash.startsWith(version) ? new Blob([bytes]) : undefined; // a copy, which outlasts the cache's entry
}

/**
 * A private window may have no cache, and a full disk no room. The download works without.
 * @template T
 * @param {() => Promise<T>} use
 */
async function optional(use) {
  try {
    return await use();
  } catch {
    return undefined;
  }
}
