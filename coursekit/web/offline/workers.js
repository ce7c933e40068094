// The site's service workers, as a page sees them. Another site on this server may have its own.

/** @import {Description} from "./messages.js" */
import { siteRoot } from "../shared/site.js";

/** It is at the site's root, since it may answer only for what lies under it. */
export const SCRIPT = new URL(`${siteRoot}service-worker.js`, location.href).href;

/** The one that answers this page's requests. */
export function controller() {
  try {
    const found = navigator.serviceWorker.controller;
    return found?.scriptURL.startsWith(SCRIPT) ? found : undefined;
  } catch {
    return undefined;
  }
}

/** A file, plain HTTP and some private windows have no service workers, or refuse them. */
export async function isPossible() {
  try {
    await registration();
    return true;
  } catch {
    return false;
  }
}

export async function registration() {
  const found = await navigator.serviceWorker.getRegistration();
  return found && SCRIPT === `${found.scope}service-worker.js` ? found : undefined;
}

/**
 * @param {ServiceWorker} worker
 * @returns {Promise<Description>}
 */
export function describe(worker) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage("describe", [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}
