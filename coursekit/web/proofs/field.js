// A proof to put in order: a tap, a drag or a key moves a line between the proof and the spare lines.

/** @import {Field, Kind} from "../drills/view.js" */
import { enter } from "../drills/view.js";
import { all, one, within } from "../shared/dom.js";
import { chosenLines, markOrder } from "./marking.js";

const EDGE = 50; // px from the window's edge at which a drag scrolls the page

const inputOf = (/** @type {Field} */ { element }) => one(element, "input", HTMLInputElement);
const chosen = (/** @type {Field} */ field) => chosenLines(field.answer, inputOf(field).value);

/** @type {Kind} */
export const ORDER = {
  mark: (field) => markOrder(field.answer, [inputOf(field).value]),

  paint(field) {
    const [lines, focus] = [chosen(field), document.activeElement];
    const spare = [...field.answer.needs.keys()].filter((line) => !lines.includes(line));
    for (const [name, numbers] of Object.entries({ chosen: lines, spare })) {
      const list = one(field.element, `[data-list=${name}]`);
      const rows = numbers.map((line) => one(field.element, `[data-line="${line}"]`));
      if (rows.some((row, i) => list.children[i] !== row)) list.append(...rows);
    }
    if (focus instanceof HTMLElement && field.element.contains(focus)) focus.focus({ preventScroll: true });
  },

  listen(field) {
    const { element } = field;
    let dragged = false;
    element.addEventListener("click", (event) => {
      const [button, row] = [within(event, "[data-move]"), within(event, "[data-line]")];
      if (!button || !row || dragged) return;
      const [lines, line] = [chosen(field), Number(row.dataset.line)];
      const place = lines.indexOf(line);
      /** @type {Record<string, number>} */
      const to = { across: place < 0 ? lines.length : -1, up: Math.max(place - 1, 0), down: place + 1 };
      const following = place < 0 && !event.detail ? (row.nextElementSibling ?? row.previousElementSibling) : null;
      move(field, line, to[button.dataset.move ?? ""]);
      following?.querySelector("button")?.focus(); // the keyboard stays among the spare lines
    });
    element.addEventListener("pointerdown", (start) => {
      const row = within(start, "[data-line]");
      dragged = false;
      // Anywhere but on the grip, a finger scrolls the page.
      if (
        !row ||
        start.button ||
        inputOf(field).disabled ||
        (start.pointerType !== "mouse" && !within(start, ".proof-grip"))
      )
        return;
      drag(field, row, start.pageY, () => {
        dragged = true;
        setTimeout(() => (dragged = false)); // after the click that ends it
      });
    });
  },
};

/**
 * @param {Field} field
 * @param {number} line
 * @param {number} place In the proof, or -1 to take it out.
 */
function move(field, line, place) {
  if (inputOf(field).disabled) return;
  const others = chosen(field).filter((other) => other !== line);
  const lines = place < 0 ? others : others.toSpliced(place, 0, line);
  enter(inputOf(field), { value: lines.map((each) => each + 1).join(" ") });
}

/**
 * The row follows the pointer, and a rule shows where it would land.
 * @param {Field} field
 * @param {HTMLElement} row
 * @param {number} from
 * @param {() => void} dropped
 */
function drag(field, row, from, dropped) {
  const proof = one(field.element, "[data-list=chosen]");
  const others = all(proof, "li").filter((other) => other !== row);
  const listening = new AbortController();
  /** @type {number | undefined} */
  let place;
  let clientY = from - scrollY;
  const scrolling = setInterval(() => {
    const way = Number(clientY > innerHeight - EDGE) - Number(clientY < 2 * EDGE); // the site's header covers the top
    if (place === undefined || !way) return;
    scrollBy({ top: 12 * way, behavior: "instant" });
    follow();
  }, 20);
  function follow() {
    const pageY = clientY + scrollY;
    if (place === undefined && Math.abs(pageY - from) < 8) return;
    const above = others.filter((other) => other.getBoundingClientRect().top + other.offsetHeight / 2 < clientY);
    place = clientY > proof.getBoundingClientRect().bottom + 12 ? -1 : above.length;
    row.classList.add("dragged");
    row.style.translate = `0 ${pageY - from}px`;
    for (const [i, each] of [...others, proof].entries()) each.classList.toggle("landing", i === place);
  }
  /** @param {PointerEvent} event */
  function end({ type }) {
    listening.abort();
    clearInterval(scrolling);
    row.style.translate = "";
    for (const each of [row, ...others, proof]) each.classList.remove("dragged", "landing");
    if (place === undefined || type === "pointercancel") return;
    dropped();
    move(field, Number(row.dataset.line), place);
  }
  /** @param {PointerEvent} event */
  function moved(event) {
    clientY = event.clientY;
    follow();
  }
  addEventListener("pointermove", moved, { signal: listening.signal });
  addEventListener("pointerup", end, { signal: listening.signal });
  addEventListener("pointercancel", end, { signal: listening.signal });
}
