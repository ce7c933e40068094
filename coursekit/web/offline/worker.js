// The service worker, which exists only once the reader has pressed "Keep offline". Serwist stores an edition's
// files as it installs, and serves them when it is active. `book/_offline.py` puts their list before this script.

/** @import {Order, Report} from "./messages.js" */
import { Serwist } from "serwist";
import { cacheOf } from "./messages.js";

const worker =
  /** @type {ServiceWorkerGlobalScope & {FILES: {url: string, revision: string, integrity: string, size: number}[]}} */ (
    /** @type {unknown} */ (self)
  );
const { scope } = worker.registration;
const cacheName = cacheOf(new URL(scope).pathname);
const sizes = new Map(worker.FILES.map(({ url, size }) => [new URL(url, scope).href, size]));
const total = [...sizes.values()].reduce((sum, size) => sum + size);
const transfers = new AbortController();
let [stored, failed] = [0, ""];

/** @type {import("serwist").SerwistPlugin} */
const watcher = {
  requestWillFetch: ({ request }) => new Request(request, { signal: transfers.signal }),
  async handlerDidError({ request }) {
    failed ||= request.url;
    return undefined;
  },
  async handlerDidComplete({ event, request }) {
    if (event.type !== "install" || failed) return;
    stored += sizes.get(request.url) ?? 0;
    await tell({ share: stored / total });
  },
};
const serwist = new Serwist({
  precacheEntries: worker.FILES,
  precacheOptions: {
    cacheName,
    concurrency: 6,
    ignoreURLParametersMatching: [/./],
    fallbackToNetwork: false,
    plugins: [watcher],
  },
  clientsClaim: true,
});

// The copy has lost a file, or was removed. The site's will do, but only if it is of this edition.
serwist.setCatchHandler(({ params }) => {
  const { cacheKey, integrity } = /** @type {{cacheKey: string, integrity: string}} */ (params);
  return fetch(cacheKey, { integrity });
});

const tabs = async () =>
  (await worker.clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => url.startsWith(scope));

/** @param {Report} report */
async function tell(report) {
  for (const tab of await tabs()) tab.postMessage(report);
}

/** @param {unknown} error */
async function cause(error) {
  if (error instanceof DOMException && error.name === "QuotaExceededError") return "this device has no room for it";
  const again = await fetch(failed, { method: "HEAD", cache: "no-store" }).catch(() => null);
  const name = failed.slice(scope.length);
  if (!again) return "the connection was lost";
  if (!again.ok) return `the server answered ${again.status} for ${name}`;
  return `${name} arrived cut short or changed, as when the site is being updated`;
}

async function report() {
  const keys = (await caches.has(cacheName)) ? await (await caches.open(cacheName)).keys() : [];
  const present = new Set(keys.map(({ url }) => url));
  const found = [...sizes].filter(([url]) => present.has(serwist.getPrecacheKeyForUrl(url) ?? ""));
  return tell({ share: found.length / sizes.size });
}

// Serwist fails the installation, and this says why.
worker.addEventListener("install", (event) => {
  const explained = serwist.handleInstall(event).catch(async (error) => {
    const asked = transfers.signal.aborted;
    transfers.abort();
    if (!asked) await tell({ share: stored / total, fault: await cause(error) });
  });
  event.waitUntil(explained);
});
// It deletes the other editions' files, so not while a later one is arriving.
worker.addEventListener("activate", (event) => worker.registration.installing || serwist.handleActivate(event));
worker.addEventListener("fetch", serwist.handleFetch);
worker.addEventListener("message", (event) => {
  /** @type {Record<Order, () => unknown>} */
  const orders = {
    report,
    stop: () => transfers.abort(),
    "take over": () => worker.skipWaiting(),
    "take over if alone": async () => (await tabs()).length <= 1 && worker.skipWaiting(),
  };
  event.waitUntil(Promise.resolve(orders[/** @type {Order} */ (event.data)]?.()));
});
