// The front page's "Keep offline": storing the copy, saying how far that is, and removing it.

/** @import {Report} from "./messages.js" */
import { messageOf, one } from "../shared/dom.js";
import { siteRoot } from "../shared/site.js";
import { WORKER } from "./address.js";
import { cacheOf } from "./messages.js";

const CACHE = cacheOf(siteRoot);
const AGAIN = "Press Keep offline to go on from there.";

/**
 * @param {HTMLElement} panel
 * @param {ServiceWorkerContainer | undefined} workers
 */
export function runPanel(panel, workers) {
  const [status, bar] = [one(panel, "[role=status]"), one(panel, "progress", HTMLProgressElement)];
  const [keep, remove] = ["keep", "remove"].map((name) => one(panel, `[data-part=${name}]`));
  const [invitation, size] = [status.textContent ?? "", `${one(panel, "[data-megabytes]").textContent} MB`];
  let fault = "";

  /**
   * @param {"none" | "storing" | "partial" | "ready"} state
   * @param {string} sentence
   */
  function say(state, sentence) {
    const focused = panel.contains(document.activeElement);
    if (status.textContent !== sentence) status.textContent = sentence;
    [bar.hidden, keep.hidden] = [state !== "storing", state === "storing" || state === "ready"];
    [remove.hidden, remove.textContent] = [state === "none", state === "storing" ? "Cancel" : "Remove the copy"];
    if (focused) (keep.hidden ? remove : keep).focus({ preventScroll: true });
  }

  if (!workers) {
    const why =
      location.protocol === "https:" || location.hostname === "localhost" ? "This window" : "A site without HTTPS";
    status.textContent = `${why} cannot keep the course offline. A private window, or a browser inside another app, never can.`;
    keep.hidden = true;
    return;
  }

  const registered = async () =>
    (await workers.getRegistrations()).find(({ scope }) => `${scope}service-worker.js` === WORKER);

  /** Say what the browser has now. Only the worker knows whether its edition is whole. */
  async function look() {
    const { installing, waiting, active } = (await registered()) ?? {};
    for (const worker of [installing, waiting, active]) worker?.addEventListener("statechange", look);
    if (active) active.postMessage("report");
    else if (installing || waiting) progress(bar.value);
    else if (!(await caches.has(CACHE))) say("none", fault ? `The copy could not be made: ${fault}.` : invitation);
    else say("partial", `The copy is not complete${fault && `: ${fault}`}. ${AGAIN}`);
  }

  /** @param {number} share */
  function progress(share) {
    bar.value = share;
    say("storing", `Storing ${size}: ${Math.floor(100 * share)}%. Keep this page open.`);
  }

  workers.addEventListener("message", async (/** @type {MessageEvent<Report>} */ { data, source }) => {
    const { installing, active } = (await registered()) ?? {};
    if (source === active && active?.state !== "installing") {
      if (data.share === 1) say("ready", "Ready offline. The whole course now works on this device with no network.");
      else say("partial", `The browser has deleted some of the copy. ${AGAIN}`);
    } else if (data.fault) {
      fault = data.fault;
      look();
    } else if (source === installing && !active) progress(data.share);
  });
  workers.startMessages();

  async function unregister() {
    const registration = await registered();
    registration?.installing?.postMessage("stop");
    await registration?.unregister();
  }

  keep.addEventListener("click", async () => {
    fault = "";
    progress(0);
    navigator.storage?.persist?.().catch(() => false);
    try {
      await unregister(); // or a worker whose copy has gaps would not install again
      await workers.register(WORKER);
    } catch (error) {
      fault = navigator.onLine ? messageOf(error) : "there is no connection";
    }
    look();
  });
  remove.addEventListener("click", async () => {
    fault = "";
    await unregister();
    await caches.delete(CACHE);
    look();
  });
  look();
}
