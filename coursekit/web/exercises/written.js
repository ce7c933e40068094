// A written answer, which is kept, and which the reader marks by its scoring points.

import { plainField, rewrite } from "../python/field.js";
import { markTicks, ticksIn, UNWRITTEN } from "../scoring/ticks.js";
import { one } from "../shared/dom.js";
import * as store from "../store/store.js";
import { openAnswer } from "./answer.js";

/**
 * @param {HTMLElement} element
 * @param {string} chapter
 * @returns {import("./answer.js").Answer}
 */
export function writtenAnswer(element, chapter) {
  const textarea = one(element, "textarea", HTMLTextAreaElement);
  const cell = textarea.dataset.written ?? "";
  const field = plainField(textarea, () => answer.save());
  const box = {
    get text() {
      return field.read();
    },
    show: (/** @type {string} */ text) => rewrite(field, text),
  };
  const answer = openAnswer(`${chapter}:${cell}`, box, element);
  const form = element.querySelector("form");
  if (form) offerMarking(form, `${chapter}:${cell}`, answer.work);
  return { ...answer, cell };
}

/**
 * The button shows the scoring points. Each tick is kept, and a second press says that there are none.
 * @param {HTMLElement} form
 * @param {string} name
 * @param {() => string} work
 */
function offerMarking(form, name, work) {
  const [points, status, ticks] = [one(form, ".scoring"), one(form, "[aria-live]"), ticksIn(form)];
  const keep = () =>
    store.record(name, {
      passed: markTicks(form).result === "right",
      self: true,
      ticks: ticks.map(({ checked }) => checked),
    });
  form.addEventListener("change", keep);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    status.textContent = work() ? "" : (UNWRITTEN.note ?? "");
    if (work() && !points.hidden) keep();
    else if (work()) points.hidden = false;
  });
  let shown = "";
  store.follow(() => {
    const result = store.result(name);
    if (`${result?.at}` === shown) return; // the text has changed, and not its marks
    shown = `${result?.at}`;
    for (const [i, tick] of ticks.entries()) tick.checked = result?.ticks?.[i] === true;
    points.hidden = !result?.ticks;
    form.toggleAttribute("data-passed", Boolean(result?.passed));
    status.textContent = result?.ticks ? (markTicks(form).note ?? "") : "";
  }, name);
}
