// A chapter's cells: running one with the reader's changes to all, and saying which outputs are out of date.

/** @import {Basis} from "./outdated.js" */
import { reveal } from "../place/reveal.js";
import { python } from "../python/python.js";
import { loadData } from "../shared/data.js";
import { all, counted, make, messageOf, one } from "../shared/dom.js";
import { editableCell } from "./cell.js";
import { unseen } from "./outdated.js";

/** @typedef {{printed: string, error: string, lacks: string, needs: string[], reaches: string[] | null}} Answer As `cells/page.py` gives it. */

const SECONDS = 120; // a slow phone needs much of this for the longest cell

/** @param {{chapter: string, code: string}} settings `code` is the address of all the cells' code. */
export function start({ chapter, code }) {
  const offers = Object.fromEntries(all(document, "[data-cell]").map((offer) => [offer.dataset.cell ?? "", offer]));
  const cellOf = (/** @type {string} */ id) => /** @type {HTMLElement} */ (offers[id].closest(".cell"));
  /** @type {Record<string, ReturnType<typeof editableCell>>} */
  const views = {};
  /** @type {Map<string, Basis>} Of the outputs that the reader has made. */
  const made = new Map();
  /** @type {Map<string, {stop?: () => void}>} Runs that are under way or wait their turn. */
  const runs = new Map();
  const notes = new Map(Object.keys(offers).map((id) => [id, make("p", { className: "outdated" })]));
  const summary = make("p", { className: "store-note" });
  let started = false;

  const kept = () => Object.fromEntries(Object.entries(views).map(([id, view]) => [id, view.kept()]));
  const texts = () => Object.fromEntries(Object.entries(kept()).map(([id, { text }]) => [id, text]));
  const edited = () => Object.keys(views).filter((id) => views[id].kept().text !== undefined);
  const basis = (/** @type {string} */ id) =>
    made.get(id) ?? { needs: offers[id].dataset.needs?.split(" ") ?? [], texts: {} };

  /**
   * @param {string} id
   * @param {string} text
   */
  function link(id, text) {
    const onclick = (/** @type {Event} */ event) => {
      event.preventDefault();
      reveal(offers[id].parentElement ?? offers[id], "center");
    };
    return make("a", { href: "#", onclick }, text);
  }

  function update() {
    if (!started) return;
    const [now, changed] = [kept(), edited()];
    for (const [id, note] of notes) {
      const causes = unseen(id, basis(id), now);
      const output = views[id] ? views[id].output() : cellOf(id).querySelector(".cell_output");
      if (views[id]) views[id].putBackAll.hidden = changed.every((other) => other === id);
      const cause = output && (causes.includes(id) ? id : causes.at(-1));
      if (!cause) note.remove();
      else if (note.dataset.cause !== cause || output.firstChild !== note) {
        note.replaceChildren(...outdated(id, cause));
        note.dataset.cause = cause;
        output.prepend(note);
      }
    }
    const links = changed.flatMap((id, i) => [i ? ", " : ": ", link(id, `cell ${i + 1}`)]);
    const button = make("button", { type: "button", onclick: putBackAll }, "Put back the chapter");
    summary.replaceChildren(
      `You have changed ${counted(changed.length, "cell")} of this chapter`,
      ...links,
      ". ",
      button,
    );
    summary.hidden = !changed.length;
  }

  /**
   * @param {string} id
   * @param {string} cause
   */
  function outdated(id, cause) {
    if (cause === id) return ["Out of date: ", link(id, "the code"), " has changed. Press Run."];
    const advice = views[id] ? "Run this cell to see the effect." : "Only Jupyter can make this one again.";
    return ["Out of date: ", link(cause, "a cell that it needs"), ` has changed. ${advice}`];
  }

  /** @param {string} id */
  async function run(id) {
    if (runs.has(id)) return;
    const view = views[id];
    /** @type {{stop?: () => void}} */
    const turn = {};
    const isWanted = () => runs.get(id) === turn;
    const say = (/** @type {(string | Node)[]} */ ...words) => isWanted() && view.status.replaceChildren(...words);
    runs.set(id, turn);
    view.setBusy(true);
    try {
      const [cells] = await Promise.all([loadData(code), python.ready((sentence) => say(sentence))]);
      if (!isWanted()) return;
      say("Running…");
      const sent = texts();
      const request = { run: id, cells: cells.map((/** @type {{id: string}} */ c) => ({ ...c, edit: sent[c.id] })) };
      const begun = (/** @type {() => void} */ stop) => (isWanted() ? Object.assign(turn, { stop }) : stop());
      /** @type {Answer} */
      const answer = await python.ask(request, begun, SECONDS);
      if (isWanted()) say(...show(id, answer, sent));
    } catch (error) {
      say(messageOf(error));
    } finally {
      if (isWanted()) end(id);
    }
  }

  /**
   * @param {string} id
   * @param {Answer} answer
   * @param {Basis["texts"]} sent
   * @returns {(string | Node)[]} What the status says.
   */
  function show(id, { printed, error, lacks, needs, reaches }, sent) {
    const [view, text] = [views[id], sent[id]];
    const before = error ? (offers[id].dataset.needs?.split(" ") ?? []) : []; // the reader may have removed a name
    made.set(id, { needs: [...needs, ...before], texts: sent });
    view.showOutput(printed, error);
    if (text !== undefined && text === view.kept().text) view.save({ text, reaches });
    update();
    const used = Object.keys(views).findLast(
      (other) => other !== id && sent[other] !== undefined && basis(id).needs.includes(other),
    );
    const affected = Object.keys(views).filter(
      (other) => notes.get(other)?.isConnected && notes.get(other)?.dataset.cause === id,
    );
    const next = affected.find(
      (other) => offers[id].compareDocumentPosition(offers[other]) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    const verdict = lacks
      ? `The page's Python has NumPy and mlcore, but not ${lacks}.`
      : error
        ? "It stopped with an error."
        : "Done.";
    return [
      verdict,
      ...(used ? [" It used ", link(used, "your change to another cell"), "."] : []),
      ...(reaches === null && text !== undefined ? [" Figures and playgrounds keep the book's function."] : []),
      ...(next && !error ? [" Now run ", link(next, "the next cell that uses this"), "."] : []),
    ];
  }

  /** @param {string} id */
  function end(id) {
    const stop = runs.get(id)?.stop;
    runs.delete(id);
    views[id].setBusy(false);
    return stop;
  }

  /** All of them, since a cell may be waiting for another's endless loop. */
  function stop() {
    for (const id of [...runs.keys()]) {
      end(id)?.();
      views[id].status.textContent = "Stopped. Your code is kept.";
    }
  }

  /**
   * @param {string[]} ids
   * @param {string} question
   */
  function putBack(ids, question) {
    if (ids.some((id) => edited().includes(id)) && !confirm(question)) return;
    for (const id of ids) {
      end(id)?.();
      made.delete(id);
      views[id].close();
    }
    update();
  }

  function putBackAll() {
    putBack(Object.keys(views), `Replace your code in ${counted(edited().length, "cell")} with the book's?`);
  }

  for (const [id, offer] of Object.entries(offers).filter(([, offer]) => offer.querySelector("button"))) {
    views[id] = editableCell(offer, `${chapter}:${id}--cell`, {
      run: () => run(id),
      stop,
      putBack: () => putBack([id], "Replace your code in this cell with the book's?"),
      putBackAll,
      changed: update,
    });
  }
  one(document, "article").append(summary);
  started = true;
  update();
}
