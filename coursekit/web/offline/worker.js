// The service worker, which exists only once the reader has pressed "Keep offline". Serwist stores an edition's
// files as it installs, and serves them when it is active. `book/_offline.py` puts the EDITION before this script.

/** @import {Description, Order, Progress} from "./messages.js" */
import { Serwist } from "serwist";
import { admit, claim, mayAnswer } from "./handover.js";
import { cacheOf } from "./messages.js";

/** @typedef {{id: string, files: {url: string, revision: string, integrity: string, size: number}[]}} Edition */

const worker = /** @type {ServiceWorkerGlobalScope & {EDITION: Edition}} */ (/** @type {unknown} */ (self));
const [{ id, files }, { scope }] = [worker.EDITION, worker.registration];
const cacheName = cacheOf(new URL(scope).pathname);
const sizes = new Map(files.map(({ url, size }) => [new URL(url, scope).href, size]));
const SILENCE = { seconds: 20, bytesPerSecond: 50_000 }; // a file is heard of only when it is whole

const bytes = (/** @type {Iterable<string>} */ urls) => [...urls].reduce((sum, url) => sum + (sizes.get(url) ?? 0), 0);
const transfers = new AbortController();
/** @type {Set<string>} */
const arriving = new Set();
let [stored, failed, timer] = [0, "", 0];

function expectMore() {
  clearTimeout(timer);
  const seconds = SILENCE.seconds + bytes(arriving) / SILENCE.bytesPerSecond;
  if (arriving.size) timer = setTimeout(() => transfers.abort("the connection has stalled"), 1000 * seconds);
}

/** @type {import("serwist").SerwistPlugin} */
const watcher = {
  requestWillFetch({ request }) {
    arriving.add(request.url);
    expectMore();
    return new Request(request, { signal: transfers.signal });
  },
  async handlerDidError({ request }) {
    failed ||= request.url;
    return undefined;
  },
  async handlerDidComplete({ event, request }) {
    if (event.type !== "install" || failed) return;
    arriving.delete(request.url);
    expectMore();
    stored += bytes([request.url]);
    await tell();
  },
  // A page learns its edition, so that it can reload if another takes over.
  async handlerWillRespond({ request, response }) {
    if (request.mode !== "navigate" || !response.headers.get("Content-Type")?.includes("html")) return response;
    const page = new Blob([await response.blob(), `<template data-edition="${id}"></template>`]);
    return new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } });
  },
};
const serwist = new Serwist({
  precacheEntries: files,
  precacheOptions: {
    cacheName,
    concurrency: 6,
    ignoreURLParametersMatching: [/./],
    fallbackToNetwork: false,
    plugins: [watcher],
  },
});
serwist.setCatchHandler(({ request }) => fetch(request)); // the copy is gone, and Serwist's fallback would refill it

const tabs = async () =>
  (await worker.clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => url.startsWith(scope));

/** @param {string} [fault] */
async function tell(fault) {
  /** @type {Progress} */
  const progress = { share: stored / bytes(sizes.keys()), fault };
  for (const tab of await tabs()) tab.postMessage(progress);
}

/** @param {unknown} error */
async function cause(error) {
  if (transfers.signal.aborted) return transfers.signal.reason;
  transfers.abort();
  if (error instanceof DOMException && error.name === "QuotaExceededError") return "this device needs more free space";
  const signal = AbortSignal.timeout(1000 * SILENCE.seconds);
  const again = await fetch(failed, { cache: "no-store", signal }).catch(() => null);
  again?.body?.cancel();
  const name = failed.slice(scope.length);
  if (!again) return "the connection was lost";
  if (!again.ok) return `the server answered ${again.status} for ${name}`;
  return `${name} arrived cut short or changed, as when the site is being updated`;
}

/** @returns {Promise<Description>} */
async function describe() {
  const keys = (await caches.has(cacheName)) ? await (await caches.open(cacheName)).keys() : [];
  const present = new Set(keys.map(({ url }) => url));
  const isWhole = [...serwist.getUrlsToPrecacheKeys().values()].every((key) => present.has(key));
  return { edition: id, isWhole, tabs: (await tabs()).length };
}

// Serwist fails the installation, and this says why.
worker.addEventListener("install", (event) => {
  event.waitUntil(serwist.handleInstall(event).catch(async (error) => tell(await cause(error))));
});
worker.addEventListener("activate", (event) => {
  if (!worker.registration.installing) serwist.handleActivate(event); // it would delete what a later edition has so far
  event.waitUntil(claim());
});
worker.addEventListener("fetch", (event) => {
  if (mayAnswer(event)) serwist.handleFetch(event);
  else event.respondWith(Response.error());
});
worker.addEventListener("message", (event) => {
  /** @type {Order} */
  const order = event.data;
  if (order === "this edition" && event.source instanceof Client) admit(event.source.id);
  else if (order === "describe")
    event.waitUntil(describe().then((description) => event.ports[0].postMessage(description)));
  else if (order === "stop") transfers.abort("you stopped it");
  else if (order === "take over") worker.skipWaiting();
});
