// A chapter's cells: running one with the reader's changes to all, stopping it, and putting the book's code back.

/** @import {View} from "./cell.js" */
/** @import {Basis} from "./outdated.js" */
import { python } from "../python/python.js";
import { loadData } from "../shared/data.js";
import { all, counted, make, messageOf, one } from "../shared/dom.js";
import { editableCell } from "./cell.js";
import { watchOutputs } from "./outdated.js";

/** @typedef {{printed: string, error: string, lacks: string, needs: string[], yours: string[], reaches: Record<string, string[]>, redrawn: boolean}} Answer As `cells/page.py` gives it. */

const SECONDS = 120; // a slow phone needs much of this for the longest cell

/** @param {{chapter: string, code: string}} settings `code` is the address of all the cells' code. */
export function start({ chapter, code }) {
  const offers = Object.fromEntries(all(document, "[data-cell]").map((offer) => [offer.dataset.cell ?? "", offer]));
  /** @type {Record<string, View>} */
  const views = {};
  /** @type {Map<string, {stop?: () => void}>} Runs that are under way, or wait their turn. */
  const runs = new Map();
  const outputs = watchOutputs(offers, views);
  const summary = make("p", { className: "store-note changed-cells" });
  const edited = () => Object.keys(views).filter((id) => views[id].kept().text !== undefined);

  const heading = (/** @type {string} */ id) =>
    offers[id].closest("section")?.querySelector("h1, h2, h3, h4")?.textContent?.replace(/#$/, "") ?? id;

  function update() {
    if (!summary.isConnected) return; // the cells are still opening their drafts
    outputs.update();
    const changed = edited();
    for (const [id, view] of Object.entries(views)) view.putBackAll.hidden = changed.every((other) => other === id);
    const links = changed.flatMap((id, i) => [i ? "; " : ", in ", outputs.link(id, heading(id))]);
    const button = make("button", { type: "button", onclick: putBackAll }, "Put back the chapter");
    summary.replaceChildren(
      `You have changed ${counted(changed.length, "cell")} of this chapter`,
      ...links,
      ". ",
      button,
    );
    summary.hidden = !changed.length;
  }

  /** @param {{id: string, code: string}[]} book */
  const isOfThisPage = (book) =>
    Object.entries(views).every(
      ([id, { original }]) => book.find((cell) => cell.id === id)?.code.trim() === original.trim(),
    );

  /** @param {string} id */
  async function run(id) {
    if (runs.has(id)) return;
    /** @type {{stop?: () => void}} */
    const turn = {};
    const isWanted = () => runs.get(id) === turn;
    const say = (/** @type {(string | Node)[]} */ ...words) => isWanted() && views[id].status.replaceChildren(...words);
    const begun = (/** @type {() => void} */ stop) => (isWanted() ? Object.assign(turn, { stop }) : stop());
    runs.set(id, turn);
    views[id].setBusy(true);
    /** @type {Basis["texts"]} */
    let texts = {};
    try {
      const [book] = await Promise.all([loadData(code), python.ready((sentence) => say(sentence))]);
      if (!isWanted()) return;
      if (!isOfThisPage(book)) throw new Error("The site has changed since you opened it, so reload the page.");
      say("Running…");
      texts = Object.fromEntries(edited().map((other) => [other, views[other].kept().text]));
      const cells = book.map((/** @type {{id: string}} */ cell) => ({ ...cell, edit: texts[cell.id] }));
      const typed = edited().filter((other) => views[other].kept().idle);
      const answer = await python.ask({ run: id, cells, new: typed }, begun, SECONDS);
      if (isWanted()) say(...show(id, answer, texts));
    } catch (error) {
      say(messageOf(error), turn.stop ? " (your code is kept)" : "");
      const { printed } = /** @type {{printed?: string}} */ (error);
      if (printed && isWanted()) showPart(id, printed, texts);
    } finally {
      if (isWanted()) end(id);
    }
  }

  /**
   * @param {string} id
   * @param {Answer} answer
   * @param {Basis["texts"]} texts
   * @returns {(string | Node)[]} What the status says.
   */
  function show(id, { printed, error, lacks, needs, yours, reaches, redrawn }, texts) {
    if (error) needs.push(...outputs.booksNeeds(id)); // the reader may have removed a name from one of these
    if (redrawn) outputs.redrawn(id);
    outputs.made.set(id, { needs, texts });
    views[id].showOutput(printed, error);
    for (const [other, text] of Object.entries(texts)) {
      if (other in reaches && text === views[other].kept().text) views[other].save({ text, reaches: reaches[other] });
    }
    update();

    const [used, next] = [error ? needs.findLast((other) => other in texts) : yours.at(-1), outputs.next(id)];
    const verdict = error ? "It stopped with an error." : "Done.";
    const isFunction = id in texts && offers[id].closest(".tag_source");
    return [
      lacks ? `The page's Python has NumPy and mlcore, but not ${lacks}.` : verdict,
      ...(isFunction && !error ? [" Figures and playgrounds keep the book's function."] : []),
      ...(used
        ? [error ? " It depends on " : " It used ", outputs.link(used, "your change to another cell"), "."]
        : []),
      ...(next && !error ? [" Now run ", outputs.link(next, "the next cell that uses this"), "."] : []),
    ];
  }

  /**
   * @param {string} id
   * @param {string} printed Before it was stopped.
   * @param {Basis["texts"]} texts
   */
  function showPart(id, printed, texts) {
    outputs.made.set(id, { needs: outputs.booksNeeds(id), texts });
    views[id].showOutput(printed, "Stopped here.");
    update();
  }

  /** @param {string} id */
  function end(id) {
    runs.delete(id);
    views[id].setBusy(false);
  }

  /** All of them, since a cell may be waiting for another's endless loop. */
  function stop() {
    for (const [id, turn] of runs) {
      if (turn.stop) turn.stop();
      else {
        end(id);
        views[id].status.textContent = "Stopped before it began.";
      }
    }
  }

  /**
   * @param {string[]} ids
   * @param {string} question
   */
  function putBack(ids, question) {
    if (ids.some((id) => edited().includes(id)) && !confirm(question)) return;
    for (const id of ids) {
      runs.get(id)?.stop?.();
      end(id);
      outputs.made.delete(id);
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
  update();
}
