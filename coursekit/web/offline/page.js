// On every page: a new edition of the offline copy takes the old one's place, in all tabs at once.

import { make, one, within } from "../shared/dom.js";
import { runPanel } from "./panel.js";
import { controller, describe, isPossible, registration } from "./workers.js";

const QUIET = 500; // ms after loading; a browser puts off the change while the old worker is busy
const LEAVING = 5000; // ms for which a reload would cancel the reader's way to another page

let leavingAt = 0;
/** @type {string | null | undefined} Of this page. One from the server takes that of the first copy which serves it. */
let edition;

export async function start() {
  const panel = document.querySelector(".offline");
  if (panel instanceof HTMLElement) runPanel(panel);
  document.addEventListener("click", downloadFromTheCopy);
  edition = document.querySelector("[data-edition]")?.getAttribute("data-edition");
  if (edition) addEventListener("pageshow", () => setTimeout(offerNewer, QUIET));
  if (!(await isPossible())) return;
  navigator.serviceWorker.addEventListener("controllerchange", keepUp);
  keepUp();
}

/** A page must not go on with another edition's files. */
async function keepUp() {
  const worker = controller();
  const served = worker && (await describe(worker)).edition;
  edition ??= served;
  if (served === edition) worker?.postMessage("this edition");
  else if (served) setTimeout(() => location.reload(), Math.max(0, leavingAt + LEAVING - Date.now()));
}

async function offerNewer() {
  const waiting = (await registration())?.waiting;
  if (!waiting || document.querySelector(".new-edition")) return;
  addEventListener("beforeunload", () => {
    leavingAt = Date.now();
  });
  const [next, takeOver] = [await describe(waiting), () => waiting.postMessage("take over")];
  if (next.tabs <= 1 || next.edition === edition) return takeOver();
  const news = make(
    "p",
    {},
    "A new edition of the course is stored. Opening it reloads your other tabs, and keeps your work.",
  );
  const button = make("button", { type: "button", onclick: takeOver }, "Open it");
  const note = make("div", { className: "store-note new-edition", role: "note" }, news, button);
  one(document, "article").prepend(note);
  waiting.addEventListener("statechange", () => note.remove());
}

/**
 * Chromium asks the server for a link that has `download`, and never the service worker.
 * @param {MouseEvent} event
 */
async function downloadFromTheCopy(event) {
  const link = within(event, "a[download]");
  if (!(link instanceof HTMLAnchorElement && link.href.startsWith(location.origin) && controller())) return;
  event.preventDefault();
  const file = await fetch(link.href).then(
    (response) => (response.ok ? response.blob() : null),
    () => null,
  );
  const download = link.download || (link.pathname.split("/").pop() ?? "");
  make("a", { href: file ? URL.createObjectURL(file) : link.href, download }).click();
}
