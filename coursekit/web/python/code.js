// A box for Python. It is a textarea until CodeMirror has loaded, and stays one if that cannot be.

const codeBox = (() => {
  const src = python.editor;
  let loading = null;
  const load = () =>
    (loading ??= new Promise((resolve) => {
      if (src) document.head.append(Object.assign(document.createElement("script"), { src, onload: resolve }));
    }));

  return (textarea, { changed = () => {}, run }) => {
    let view = null;
    textarea.addEventListener("input", changed);
    textarea.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey || event.shiftKey)) return;
      event.preventDefault();
      run();
    });
    load().then(() => {
      const [focused, anchor] = [document.activeElement === textarea, textarea.selectionStart];
      view = codeMirror({ doc: textarea.value, label: textarea.getAttribute("aria-label"), changed, run });
      view.dom.addEventListener("keydown", (event) => event.stopPropagation()); // the theme has keys of its own
      textarea.replaceWith(view.dom);
      if (focused) (view.dispatch({ selection: { anchor } }), view.focus());
    });
    return {
      get text() {
        return view ? view.state.doc.toString() : textarea.value;
      },
      set text(insert) {
        if (view) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
        else ((textarea.value = insert), changed());
      },
    };
  };
})();
