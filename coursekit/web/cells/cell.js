// One cell's view: the book's code or the reader's editor, and the book's output or the reader's.

import { codeBox } from "../python/code.js";
import { python } from "../python/python.js";
import { make, one } from "../shared/dom.js";
import { openDraft } from "../store/draft.js";

/**
 * Without a `text` it has the book's code, whichever edition that is. The text `reaches` the cells whose statements
 * it affected when Python last saw it, and is `idle` if it has changed since.
 * @typedef {{text?: string, idle?: boolean, reaches?: string[]}} Kept
 *
 * @typedef {{run: () => void, stop: () => void, putBack: () => void, putBackAll: () => void, changed: () => void}} Actions
 */

/**
 * @param {HTMLElement} offer Has the button "Edit and run".
 * @param {string} item Its name in the store.
 * @param {Actions} actions
 */
export function editableCell(offer, item, actions) {
  const [holder, cell] = [offer.parentElement, offer.closest(".cell")].map(
    (found) => /** @type {HTMLElement} */ (found),
  );
  const original = (one(holder, "pre").textContent ?? "").trimEnd();
  const printed = cell.querySelector(":scope > .cell_input ~ .cell_output, :scope > details ~ .cell_output");
  const own = make("div", { className: "cell_output" });
  const button = (/** @type {string} */ text, /** @type {() => void} */ onclick) =>
    make("button", { type: "button", onclick }, text);
  const [run, stop] = [button("Run", actions.run), button("Stop", actions.stop)];
  const putBackAll = button("Put back the chapter", actions.putBackAll);
  const status = make("p", { role: "status" });
  const strip = make("div", { className: "strip" }, run, stop, button("Put back", actions.putBack), putBackAll);
  const panel = make("div", { className: "code-box" }, strip, status);
  [run.dataset.part, stop.hidden] = ["run", true];
  /** @type {ReturnType<typeof codeBox> | undefined} */
  let box;

  const draft = openDraft(item, {
    show(/** @type {Kept | undefined} */ kept) {
      if (kept?.text !== undefined || panel.isConnected) open().show(kept?.text ?? original);
      actions.changed();
    },
    preview: ({ text }) => (text === undefined ? "" : text.trim()),
    place: (notes) => holder.after(notes),
  });

  function open() {
    holder.classList.add("editing");
    if (!panel.isConnected) holder.append(panel);
    if (box) return box;
    const plain = { spellcheck: false, autocapitalize: "off", autocomplete: /** @type {const} */ ("off") };
    const textarea = make("textarea", {
      ...plain,
      role: "textbox",
      ariaLabel: "The cell's code",
      defaultValue: original,
    });
    textarea.rows = original.split("\n").length;
    textarea.setAttribute("autocorrect", "off");
    panel.prepend(textarea);
    box = codeBox(textarea, { changed, run: actions.run });
    return box;
  }

  function changed() {
    const text = open().text;
    if (status.ariaBusy !== "true") status.replaceChildren();
    draft.save(text.trimEnd() === original ? {} : { ...draft.value(), text, idle: true });
    actions.changed();
  }

  one(offer, "button").addEventListener("click", () => {
    open();
    status.textContent = python.missing ?? (python.isStarted ? "" : `Run downloads Python (${python.size}) once.`);
    run.focus({ preventScroll: true }); // the editor would bring up a phone's keyboard
  });

  return {
    original,
    status,
    putBackAll,
    /** @returns {Kept} */
    kept: () => draft.value() ?? {},
    /** @param {Kept} kept */
    save: (kept) => draft.save(kept),
    /** @param {boolean} busy */
    setBusy(busy) {
      if (!busy && document.activeElement === stop) run.focus({ preventScroll: true });
      cell.classList.toggle("running", busy);
      [status.ariaBusy, stop.hidden] = [`${busy}`, !busy];
    },
    /**
     * @param {string} text
     * @param {string} [error]
     */
    showOutput(text, error = "") {
      const block = (/** @type {string} */ className, /** @type {string} */ content) =>
        content ? [make("div", { className: "output" }, make("pre", { className, tabIndex: 0 }, content))] : [];
      own.replaceChildren(...block("own", text.trimEnd()), ...block("own error", error));
      if (printed?.isConnected) printed.replaceWith(own);
      else if (!own.isConnected) cell.append(own);
    },
    /** The output that is on the page, if there is one. */
    output: () => (own.isConnected ? own.firstChild && own : printed),
    /** Show the book's code and output again. */
    close() {
      const focused = panel.contains(document.activeElement);
      if (draft.value()?.text !== undefined) draft.save({});
      box?.show(original);
      own.replaceWith(...(printed ? [printed] : []));
      status.replaceChildren();
      panel.remove();
      holder.classList.remove("editing");
      if (focused) one(offer, "button").focus();
    },
  };
}

/** @typedef {ReturnType<typeof editableCell>} View */
