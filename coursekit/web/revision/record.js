// Exports, imports and clears a reader's record. The file is {format, version: 1, items: {NAME: item}}.

(() => {
  const [save, open, clear, chooser, status] = revisionPart("record").children;
  const FORMAT = "coursekit-progress";
  const isWork = (name) => /^\w+:[\w-]+$/.test(name) && !name.startsWith("place:"); // CHAPTER:CELL ID
  const counted = (count) => `${count} item${count === 1 ? "" : "s"}`;
  const UNSAVED = "This browser is not saving anything, so your results last only until you leave a page.";

  save.addEventListener("click", () => {
    const names = saved.names().filter(isWork);
    const record = { format: FORMAT, version: 1, items: Object.fromEntries(names.map((name) => [name, saved.get(name)])) };
    const href = URL.createObjectURL(new Blob([JSON.stringify(record, null, 1)], { type: "application/json" }));
    element("a", { href, download: "course-progress.json" }).click();
    status.textContent = `Exported ${counted(names.length)}.`;
  });

  // Of two versions of an item the newer stays, but typed work is never replaced unasked.
  async function merge(file) {
    const record = await new Response(file).json().catch(() => null);
    const entries = Object.entries(record?.items ?? {});
    const sound = ([name, item]) => isWork(name) && item?.constructor === Object && typeof (item.text ?? "") === "string";
    if (record?.format !== FORMAT) return `${file.name} is not a whole file from this page's Export, so nothing was changed.`;
    if (record.version !== 1) return `${file.name} comes from a newer version of the course, so nothing was changed.`;
    if (!entries.every(sound)) return `${file.name} is damaged, so nothing was changed.`;
    const newer = entries.filter(([name, { at = 0 }]) => !saved.names().includes(name) || at > (saved.get(name).at ?? 0));
    const replaced = newer.filter(([name, { text }]) => (saved.get(name).text || text) !== text).length;
    if (replaced && !confirm(`Replace ${replaced} of your answers to exercises with the file's newer ones?`)) return "Nothing was changed.";
    const lasting = newer.map(([name, item]) => saved.put(name, item)).every(Boolean);
    const kept = entries.length - newer.length;
    showRevision();
    return `Imported ${counted(newer.length)}.${kept ? ` Kept ${kept} that this browser has as new or newer.` : ""} ${lasting ? "" : UNSAVED}`;
  }
  open.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", async () => {
    if (chooser.files.length) status.textContent = await merge(chooser.files[0]);
    chooser.value = "";
  });

  clear.addEventListener("click", () => {
    if (!confirm("Delete all your results, and the code and answers that you typed in the exercises?")) return;
    saved.names().forEach(saved.remove);
    location.reload();
  });

  if (!saved.put("probe", {})) revisionPart("progress").before(element("p", { role: "note" }, element("b", {}, UNSAVED)));
  saved.remove("probe");
})();
