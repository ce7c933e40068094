// Keeps a page in step with the other tabs, and tells the reader when their work is at risk.

import { all, make, one } from "../shared/dom.js";
import { UNSAVED } from "./draft.js";
import { exportRecord, hasUnexportedWork } from "./file.js";
import { shelf } from "./shelf.js";
import * as store from "./store.js";

const AT_RISK =
  "Your latest work is only in this browser, which may delete it: Safari does after seven days of use without a visit here.";

export function start() {
  addEventListener("storage", ({ key }) => key?.includes(":device:place:") || store.announce());
  addEventListener("pageshow", ({ persisted }) => persisted && store.announce()); // it heard nothing while away
  addEventListener("pagehide", ({ persisted }) => persisted && keepFields());
  const article = one(document, "article");
  if (document.documentElement.dataset.storage === "blocked") {
    const advice = " To keep it, allow this site to store data in the browser's settings.";
    article.prepend(make("p", { className: "store-note", role: "note" }, make("b", {}, UNSAVED), advice));
  } else {
    remind(article);
  }
}

/** When WebKit brings a page back from its cache, it empties each field that has autocomplete="off". */
function keepFields() {
  const fields = all(document, "input[autocomplete=off]");
  for (const field of fields) field.removeAttribute("autocomplete");
  const restore = () => {
    for (const field of fields) field.setAttribute("autocomplete", "off");
  };
  addEventListener("pageshow", restore, { once: true });
}

/** @param {HTMLElement} article */
function remind(article) {
  const button = make("button", { type: "button", onclick: exportRecord }, "Save a copy");
  const reminder = make("p", { className: "store-note", hidden: true }, `${AT_RISK} `, button);
  (article.querySelector("[data-reminder]") ?? article).append(reminder);
  let [timer, loaded] = [0, false];
  const update = () => {
    reminder.hidden = !hasUnexportedWork();
    if (!reminder.hidden && loaded) askToPersist();
  };
  store.follow(() => {
    clearTimeout(timer);
    if (loaded)
      timer = setTimeout(update, 300); // it reads every item, so not at every key
    else update();
    loaded = true;
  });
}

/** Once in a tab, since Firefox asks the reader. */
function askToPersist() {
  const tab = shelf("sessionStorage", 2, "tab");
  if (tab.get("asked to persist")) return;
  tab.put("asked to persist", true);
  navigator.storage?.persist?.().catch(() => false);
}
