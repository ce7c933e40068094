// On every page: a new edition of the offline copy takes the old one's place, in all tabs at once.

import { make, one } from "../shared/dom.js";
import { WORKER } from "./address.js";
import { runPanel } from "./panel.js";

export async function start() {
  const workers = await available();
  const panel = document.querySelector(".offline");
  if (panel instanceof HTMLElement) runPanel(panel, workers);
  if (!workers) return;
  let isFromCopy = workers.controller?.scriptURL === WORKER;
  workers.addEventListener("controllerchange", () => {
    if (isFromCopy) location.reload(); // or the page would go on with the new edition's files
    isFromCopy = workers.controller?.scriptURL === WORKER;
  });
  const { waiting } = (await workers.getRegistration()) ?? {};
  if (waiting?.scriptURL !== WORKER) return;
  waiting.postMessage("take over if alone");
  const button = make("button", { type: "button", onclick: () => waiting.postMessage("take over") }, "Open it");
  const news = "A new edition of the course is stored. Opening it reloads your other tabs, and keeps your work. ";
  one(document, "article").prepend(make("p", { className: "store-note", role: "note" }, news, button));
}

/** A file, plain HTTP, and some private windows have no service workers, or refuse them. */
async function available() {
  try {
    await navigator.serviceWorker.getRegistration();
    return navigator.serviceWorker;
  } catch {
    return undefined;
  }
}
