// The page's Python: one download, and one worker that can be ended.

import { messageOf } from "../shared/dom.js";
import { download } from "./download.js";
import { settings } from "./settings.js";

/** @typedef {(sentence: string, share?: number) => void} Listener */
/** @typedef {{files: Record<string, Blob>} | {request: string}} Message What `worker.js` answers. */

const SECONDS = { start: 120, request: 8 };

/** @type {Set<Listener>} */
const listeners = new Set();
/** @type {Record<string, Blob> | undefined} */
let files;
/** @type {Promise<Worker> | undefined} */
let started;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

export const python = {
  /** Why this page cannot run Python, if it cannot. */
  get missing() {
    if (!settings.runtime) return "This copy of the book was built without Python. To add it, run: make serve";
    if (location.protocol === "file:") {
      return "A page opened from a file cannot run Python. To serve the book, run: make serve";
    }
    return globalThis.WebAssembly ? null : "Python needs WebAssembly, which is turned off in this browser.";
  },

  get isStarted() {
    return Boolean(started);
  },

  /** Of the download, as in "10 MB". */
  get size() {
    return `${Math.round(total("gzipped") / 1e6)} MB`;
  },

  /**
   * Resolves once Python runs.
   * @param {Listener} [tell] Meanwhile hears a sentence, and the share that has arrived.
   */
  async ready(tell = () => {}) {
    listeners.add(tell);
    await running().finally(() => listeners.delete(tell));
  },

  /**
   * Requests take turns. `runtime/worker.py` answers them. The error of one that is stopped has what it `printed`.
   * @param {object} request
   * @param {(stop: () => void) => void} [begun] Is given a function that stops this one.
   * @param {number} [seconds] After which it is stopped.
   * @returns {Promise<any>}
   */
  ask(request, begun = () => {}, seconds = SECONDS.request) {
    const answer = queue.then(async () => {
      const worker = await running();
      const { reply, end, printed } = send(worker, { request: JSON.stringify(request) });
      const overrun = () => end(`it ran for ${seconds} s; is there an endless loop?`);
      const timer = setTimeout(overrun, 1000 * seconds);
      begun(() => end("you pressed Stop"));
      try {
        const answer = await reply;
        if (answer.restart) restart(worker);
        return answer;
      } catch (error) {
        restart(worker);
        throw Object.assign(new Error(`Stopped: ${messageOf(error)}`), { printed: printed.join("") });
      } finally {
        clearTimeout(timer);
      }
    });
    queue = answer.catch(() => null);
    return answer;
  },
};

/** @param {"size" | "gzipped"} what */
const total = (what) => Object.values(settings.runtime ?? {}).reduce((sum, file) => sum + file[what], 0);

/** @type {Listener} */
function tellAll(sentence, share) {
  for (const tell of listeners) tell(sentence, share);
}

async function running() {
  if (python.missing) throw new Error(python.missing);
  started ??= boot().catch((error) => {
    started = undefined;
    throw new Error(`Python could not be loaded: ${messageOf(error)}`);
  });
  return started;
}

/**
 * A new worker starts while the reader mends the code.
 * @param {Worker} worker
 */
function restart(worker) {
  worker.terminate();
  started = undefined;
  running().catch(() => null);
}

async function boot() {
  files ??= await download(settings.runtime ?? {}, (bytes) => {
    const share = Math.min(1, bytes / total("size"));
    tellAll(`Downloading Python, ${python.size}: ${Math.floor(100 * share)}%`, share);
  });
  tellAll("Starting Python…");
  const worker = new Worker(settings.worker, { type: "module" });
  const advice = "Close other tabs and try again, or use a newer browser.";
  const { reply, end } = send(worker, { files }, (cause) => `this browser could not start it (${cause}). ${advice}`);
  worker.onerror = () =>
    end(
      `its worker's script did not load. ${navigator.onLine ? "Reload the page." : "Check your connection, and try again."}`,
    );
  const timer = setTimeout(() => end(`it did not start in ${SECONDS.start} s. ${advice}`), 1000 * SECONDS.start);
  await reply.finally(() => clearTimeout(timer));
  return worker;
}

/**
 * Send one message. Until the reply, `end` ends the worker and rejects the reply with its reason.
 * @param {Worker} worker
 * @param {Message} message
 * @param {(cause: string) => string} [crashed] The reason, if Python itself fails.
 */
function send(worker, message, crashed = (cause) => `Python crashed (${cause})`) {
  let end = (/** @type {string} */ _reason) => {};
  /** @type {string[]} */
  const printed = [];
  /** @type {Promise<any>} */
  const reply = new Promise((resolve, reject) => {
    end = (reason) => {
      worker.terminate();
      reject(new Error(reason));
    };
    worker.onmessage = ({ data }) => {
      if ("printed" in data) return printed.push(data.printed);
      if ("crash" in data) return end(crashed(data.crash));
      end = () => {};
      resolve(JSON.parse(data.answer));
    };
  });
  worker.postMessage(message);
  return { reply, printed, end: (/** @type {string} */ reason) => end(reason) };
}
