// CodeMirror, set up for short Python answers. `runtime/fetching.py` bundles it alone, and code.css colours it.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/**
 * Put an editor in the place of a textarea, with its text, its selection and its focus.
 * @param {HTMLTextAreaElement} textarea
 * @param {{changed: () => void, run: () => void}} actions
 * @returns {import("./field.js").Field}
 */
export function replaceWithEditor(textarea, { changed, run }) {
  const ends = [textarea.selectionStart, textarea.selectionEnd];
  const [anchor, head] = textarea.selectionDirection === "backward" ? ends.reverse() : ends;
  const focused = document.activeElement === textarea;
  const runs = () => {
    run();
    return true;
  };
  const view = new EditorView({
    doc: textarea.value,
    selection: { anchor, head },
    extensions: [
      pythonLanguage,
      syntaxHighlighting(classHighlighter),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      lineNumbers(),
      history(),
      keymap.of([
        ...["Mod-Enter", "Shift-Enter"].map((key) => ({ key, run: runs })),
        ...defaultKeymap,
        ...historyKeymap,
        indentWithTab,
      ]),
      EditorView.domEventHandlers({ beforeinput: insertLines }),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": textarea.getAttribute("aria-label") ?? "" }),
      EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some((each) => each.docChanged && !each.annotation(Transaction.remote))) changed();
      }),
    ],
  });
  view.dom.addEventListener("keydown", (event) => event.stopPropagation()); // the theme has keys of its own
  textarea.replaceWith(view.dom);
  if (focused) view.focus();
  return {
    read: () => view.state.doc.toString(),
    splice(changes, own) {
      view.dispatch({ changes, annotations: [Transaction.remote.of(!own), Transaction.addToHistory.of(own)] });
    },
  };
}

/**
 * A keyboard may insert several lines at once. CodeMirror would read them back from the page, and can miss a break.
 * @param {InputEvent} event
 * @param {EditorView} view
 */
function insertLines({ inputType, data, cancelable }, view) {
  const range = getSelection()?.getRangeAt(0);
  if (inputType !== "insertText" || !cancelable || !range || !data || !/[\r\n]/.test(data)) return false;
  // The browser's selection, of which the editor may not have heard yet.
  const from = view.posAtDOM(range.startContainer, range.startOffset);
  const to = view.posAtDOM(range.endContainer, range.endOffset);
  const insert = view.state.toText(data);
  const selection = { anchor: from + insert.length };
  view.dispatch({ changes: { from, to, insert }, selection, userEvent: "input.paste", scrollIntoView: true });
  return true;
}

Object.assign(document.currentScript ?? {}, { data: replaceWithEditor }); // for `loadData`
