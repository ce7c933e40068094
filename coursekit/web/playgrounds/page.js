// What a playground has on the page but not in a notebook: Start, links, kept points and an editor for its code.

/** @import {Origin} from "./points.js" */
import { python } from "../python/python.js";
import { all, messageOf, one } from "../shared/dom.js";
import { openDraft } from "../store/draft.js";
import { keepPoints } from "./points.js";
import { keepProgram } from "./program.js";
import { playgroundView } from "./view.js";

const INVITATIONS = {
  link: "Press Start to see the points of your link.",
  store: "Press Start to see the points that you left here.",
  none: "Move the points yourself.",
};

/** @param {{page: string}} settings */
export function start({ page }) {
  for (const figure of all(document, "figure.playground")) prepare(figure, `${page}:${figure.id}`);
}

/**
 * @param {HTMLElement} figure
 * @param {string} item Its name in the store.
 */
function prepare(figure, item) {
  const part = (/** @type {string} */ name) => one(figure, `[data-part="${name}"]`);
  const [button, bar] = [one(figure, '[data-part="start"]', HTMLButtonElement), one(figure, "progress")];
  part("actions").append(one(figure, "template", HTMLTemplateElement).content);

  const view = playgroundView(
    figure,
    (request) => program.ask(request),
    (midway) => points.edited(midway),
  );
  const redraw = () => figure.dataset.state === "live" && runProgram();
  const program = keepProgram(figure, `${item}--code`, {
    run: () => (figure.dataset.state === "live" ? view.session.refresh() : begin()),
    replaced: redraw,
  });
  const points = keepPoints(figure, item, view, invite);
  keepRows(part("table"), `${item}--rows`);

  /**
   * @param {string} sentence
   * @param {number} [share] Of the download.
   */
  function tell(sentence, share) {
    part("status").textContent = sentence;
    bar.hidden = figure.dataset.state !== "loading";
    if (share === undefined) bar.removeAttribute("value");
    else bar.setAttribute("value", `${share}`);
  }

  /**
   * Only Python can draw other points. Until it runs, the picture is marked as a stand-in for them.
   * @param {Origin} from
   * @param {string} fault Why a link cannot be opened.
   */
  function invite(from, fault) {
    figure.dataset.awaits = fault ? "link" : (from ?? "");
    if (figure.dataset.state !== "still") return;
    const opening = fault || INVITATIONS[from ?? "none"];
    const cost = `Start downloads Python (${python.size}) once.`;
    tell(python.missing && !fault ? python.missing : `${opening} ${python.missing ?? cost}`);
  }

  function runProgram() {
    view.session.refresh();
    if (program.isEdited()) view.remark("This is drawn by your edited code, which is open below.");
  }

  async function begin() {
    if (figure.dataset.state !== "still") return;
    figure.dataset.state = "loading";
    tell("Loading Python…");
    try {
      await python.ready(tell);
    } catch (error) {
      figure.dataset.state = "still";
      return tell(messageOf(error));
    }
    await points.start();
    const focused = document.activeElement === button;
    view.wake();
    if (program.isEdited()) runProgram();
    if (focused) view.marks.focus();
  }

  part("share").addEventListener("click", points.copyLink);
  button.addEventListener("click", begin);
  button.disabled = false;
}

/**
 * Keeps what is in the box for pasting, which may have been typed row by row.
 * @param {HTMLElement} table
 * @param {string} item
 */
function keepRows(table, item) {
  const box = one(table, "textarea", HTMLTextAreaElement);
  const draft = openDraft(item, {
    show(/** @type {{text?: string} | undefined} */ kept) {
      box.value = kept?.text ?? "";
    },
    preview: ({ text = "" }) => text.trim(),
    place: (notes) => table.append(notes),
  });
  box.addEventListener("input", () => draft.save({ text: box.value }));
}
