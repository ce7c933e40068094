// The front page's "Keep offline": storing the copy, saying how far that is, and removing it.

/** @import {Progress} from "./messages.js" */
import { messageOf, one } from "../shared/dom.js";
import { siteRoot } from "../shared/site.js";
import { cacheOf } from "./messages.js";
import { describe, isPossible, registration, SCRIPT } from "./workers.js";

const CACHE = cacheOf(siteRoot);
const READY = "Ready offline. The whole course works on this device with no network.";
const NEVER =
  "This window cannot keep the course offline. That needs HTTPS, and a browser that is not private or inside another app.";

/** @param {HTMLElement} panel */
export async function runPanel(panel) {
  const [status, bar] = [one(panel, "[role=status]"), one(panel, "progress", HTMLProgressElement)];
  const [keep, stop, remove] = ["keep", "stop", "remove"].map((name) => one(panel, `[data-part=${name}]`));
  const [invitation, size] = [status.textContent ?? "", `${one(panel, "[data-megabytes]").textContent} MB`];
  let [fault, looks] = ["", 0];
  /** @type {number | undefined} The share that was stored when this page last asked, unless that is settled. */
  let askedAt;
  /** @type {ServiceWorker | null | undefined} The one that the `fault` is about. */
  let failed;

  /**
   * @param {"never" | "none" | "storing" | "partial" | "ready"} state
   * @param {string} sentence
   */
  function say(state, sentence) {
    const focused = panel.contains(document.activeElement);
    if (status.textContent !== sentence) status.textContent = sentence;
    panel.dataset.state = state;
    bar.hidden = stop.hidden = state !== "storing";
    keep.hidden = state !== "none" && state !== "partial";
    remove.hidden = state !== "ready" && state !== "partial";
    if (focused) [keep, stop, remove].find(({ hidden }) => !hidden)?.focus({ preventScroll: true });
  }

  const sayProgress = () => say("storing", `Storing ${size}: ${Math.floor(100 * bar.value)}%. Keep this page open.`);

  /** Say what the browser has now. Only a worker knows whether its edition is whole. */
  async function look() {
    const turn = ++looks;
    const { installing, waiting, active } = (await registration()) ?? {};
    for (const worker of [installing, waiting, active]) worker?.addEventListener("statechange", look);
    const [isWhole, hasSome] = [active && (await describe(active)).isWhole, await caches.has(CACHE)];
    if (turn !== looks) return;
    if (waiting && (!isWhole || askedAt !== undefined)) waiting.postMessage("take over");
    if (isWhole && !installing && !waiting) askedAt = undefined;
    if (isWhole && active?.state !== "activating")
      say("ready", fault ? `${READY} A new edition could not be stored: ${fault}.` : READY);
    else if (installing || waiting || active?.state === "activating") sayProgress();
    else if (askedAt !== undefined && !fault && bar.value > askedAt)
      store(); // a browser allows a worker some minutes at a time
    else if (hasSome)
      say("partial", `The copy is not complete${fault && `: ${fault}`}. Keep offline goes on from there.`);
    else say("none", fault ? `The copy could not be made: ${fault}.` : invitation);
  }

  async function store() {
    [fault, askedAt] = ["", bar.value];
    looks++;
    sayProgress();
    navigator.storage?.persist?.().catch(() => false);
    // At an address that it has had before, a browser may bring back a removed worker without installing it.
    await navigator.serviceWorker.register(`${SCRIPT}?asked=${Date.now()}`).catch((error) => {
      fault = navigator.onLine ? `the site did not answer (${messageOf(error)})` : "there is no connection";
    });
    look();
  }

  if (!(await isPossible())) return say("never", NEVER);
  navigator.serviceWorker.onmessage = (/** @type {MessageEvent<Progress>} */ { data, source }) => {
    if (!(source instanceof ServiceWorker && source.scriptURL.startsWith(SCRIPT))) return;
    if (source === failed) return; // news of its last files may come after that of its failure
    bar.value = Math.max(bar.value, data.share);
    fault = data.fault ?? "";
    if (data.fault) failed = source;
    if (data.fault) look();
    else if (panel.dataset.state === "storing") sayProgress();
    else if (panel.dataset.state !== "ready") look(); // another tab has begun
  };
  keep.addEventListener("click", store);
  keep.removeAttribute("disabled");
  stop.addEventListener("click", async () => {
    failed = (await registration())?.installing;
    if (!failed) return;
    [fault, askedAt] = ["you stopped it", undefined];
    failed.postMessage("stop");
  });
  remove.addEventListener("click", async () => {
    if (!confirm("Remove the course's offline copy from this device? Your own work stays.")) return;
    [fault, askedAt, bar.value] = ["", undefined, 0];
    const found = await registration();
    found?.installing?.postMessage("stop");
    await found?.unregister();
    await caches.delete(CACHE);
    fault = "";
    look();
  });
  look();
}
