export function start() {
// An exercise page: editors, "Run and check", progress, and the reader's answers as a notebook.

(() => {
  const panel = document.querySelector(".exercise-progress");
  const { page, checks: checksUrl, notebook: notebookUrl, file } = panel.dataset;
  const runnables = [...document.querySelectorAll(".runnable")];
  const notice = panel.querySelector("[data-part=notice]");
  const answers = new Map(); // from a notebook cell's ID to a function that gives its text

  // A cell's item has {text, passed}. `passed` is the text of the last run, or null if that run failed.
  const stored = (cell) => saved.get(`${page}:${cell}`);
  const store = (cell, values) => {
    if (!saved.update(`${page}:${cell}`, values)) notice.textContent = "This browser is not saving your answers. Download them before you leave.";
  };

  const showProgress = () => {
    const done = runnables.filter((box) => "passed" in box.dataset);
    Object.assign(panel.querySelector("progress"), { max: runnables.length, value: done.length });
    panel.querySelector("[data-part=count]").textContent = `${done.length} of ${runnables.length} passed`;
    for (const link of panel.querySelectorAll("a[data-for]")) {
      const passed = done.some((box) => box.dataset.exercise === link.dataset.for);
      link.hash = document.getElementById(`answer-${link.dataset.for}`).closest("section").id;
      link.textContent = `${link.dataset.number}${passed ? " ✓" : ""}`;
      link.classList.toggle("passed", passed);
    }
  };

  const json = async (url) => {
    const response = await fetch(url).catch(() => null);
    if (!response?.ok) throw new Error("A file could not be loaded. Check your connection, and try again.");
    return response.json();
  };
  let checks = null;

  for (const box of runnables) {
    const id = box.dataset.exercise;
    const cell = `${id}--answer`;
    const part = (name) => box.querySelector(`[data-part="${name}"]`);
    const [textarea, status] = [box.querySelector("textarea"), box.querySelector("[role=status]")];
    const stub = textarea.defaultValue;

    const show = ({ verdict, passed = false, printed = "", traceback = "" }) => {
      status.textContent = verdict;
      status.classList.toggle("passed", passed);
      const text = [printed.trimEnd(), traceback].filter(Boolean).join("\n\n");
      Object.assign(part("printed"), { textContent: text, hidden: !text });
    };
    const record = (passed) => {
      box.toggleAttribute("data-passed", passed);
      showProgress();
    };

    async function run() {
      if (status.getAttribute("aria-busy") === "true") return;
      status.setAttribute("aria-busy", true);
      show({ verdict: "Running…" });
      try {
        await python.ready((verdict) => show({ verdict }));
        checks ??= await json(checksUrl);
        show({ verdict: "Running…" });
        const code = editor.text;
        const result = await python.ask({ ...checks[id], code }, (stop) => {
          Object.assign(part("stop"), { onclick: stop, hidden: false });
        });
        show(result);
        store(cell, { passed: result.passed ? code : null });
        record(result.passed);
      } catch ({ message }) {
        show({ verdict: message });
      }
      if (document.activeElement === part("stop")) part("run").focus();
      part("stop").hidden = true;
      status.setAttribute("aria-busy", false);
    }

    const changed = () => {
      store(cell, { text: editor.text });
      if (status.matches(".passed")) show({ verdict: "Changed since it passed." });
    };
    const { text = stub, passed } = stored(cell);
    textarea.value = text;
    const editor = codeBox(textarea, { changed, run });
    answers.set(cell, () => editor.text !== stub && editor.text);
    part("run").addEventListener("click", run);
    part("clear").addEventListener("click", () => {
      if (editor.text !== stub && confirm("Replace your code with the blank exercise?")) editor.text = stub;
    });
    if (passed === text) show({ verdict: "All checks passed.", passed: true });
    else if (passed) show({ verdict: "Changed since it passed." });
    record(Boolean(passed));
  }

  for (const textarea of document.querySelectorAll("textarea[data-written]")) {
    const cell = textarea.dataset.written;
    textarea.value = stored(cell).text ?? "";
    textarea.addEventListener("input", () => store(cell, { text: textarea.value }));
    answers.set(cell, () => textarea.value);
  }

  const download = panel.querySelector("button");
  download.addEventListener("click", async () => {
    try {
      const notebook = await json(notebookUrl);
      for (const cell of notebook.cells) cell.source = answers.get(cell.id)?.() || cell.source;
      const href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" }));
      Object.assign(document.createElement("a"), { href, download: file }).click();
    } catch ({ message }) {
      notice.textContent = location.protocol === "file:" ? python.missing : message;
    }
  });
  notice.textContent =
    python.missing ?? `The first run downloads Python (${python.size}), once. Your answers stay in this browser.`;
})();
}
