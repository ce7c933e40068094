// In the service worker: a page that an earlier worker served gets no file of this edition, unless it says that it is
// of this edition too. Otherwise it reloads.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** @type {Set<string>} */
const inherited = new Set();
/** @type {Set<string>} */
const own = new Set();

export async function claim() {
  for (const page of await worker.clients.matchAll()) inherited.add(page.id);
  await worker.clients.claim();
}

/** @param {string} page The ID of one that is of this edition. */
export const admit = (page) => own.add(page);

/** @param {FetchEvent} event */
export function mayAnswer({ request, clientId, resultingClientId }) {
  if (resultingClientId) own.add(resultingClientId);
  if (request.mode === "navigate" || own.has(clientId)) return true;
  if (request.url.includes("/_static/bundles/")) return true; // a page that is still loading needs its script to reload
  return !inherited.has(clientId) && worker.registration.active?.state !== "activating"; // Chromium does not wait
}
