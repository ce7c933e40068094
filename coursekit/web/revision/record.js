// Exports, imports and clears a reader's record.

/** @import {Chapter} from "./catalogue.js" */
import { written } from "../drills/practise.js";
import { counted, make, messageOf, one } from "../shared/dom.js";
import { siteRoot } from "../shared/site.js";
import { UNSAVED } from "../store/draft.js";
import { exportRecord, readRecord } from "../store/file.js";
import { canonical } from "../store/items.js";
import * as store from "../store/store.js";
import { byName, revisionPart, tell } from "./catalogue.js";
import { preview } from "./exam.js";

/** @param {Chapter[]} chapters */
export function keepRecord(chapters) {
  const [root, catalogue] = [revisionPart("record"), byName(chapters)];
  const [chooser, status] = [one(root, "input", HTMLInputElement), one(root, "[role=status]")];
  const onPress = (/** @type {string} */ part, /** @type {() => void} */ act) =>
    one(root, `[data-part=${part}]`).addEventListener("click", act);

  /** @param {string} name */
  function linkTo(name) {
    const own = name.replace(/--retry$/, "");
    const entry = catalogue.get(own) ?? catalogue.get(own.replace(/--written$/, "--answer"));
    if (entry)
      return make("a", { href: own === name ? siteRoot + entry.link : `#retry-${own}`, innerHTML: entry.title });
    if (name === "exam") return make("a", { href: "#a-mock-exam" }, "the mock exam");
    const [page, place = ""] = name.replace(/--(code|rows)$/, "").split(":");
    const address = `${siteRoot}chapters/${encodeURIComponent(page)}.html#${place}`;
    return make("a", { href: address }, name.endsWith("--cell") ? "a chapter's cell" : "a playground");
  }

  /** @param {File} file */
  async function merge(file) {
    const items = await readRecord(file);
    const changed = store.add(items);
    const kept = Object.keys(items).length - changed.length;
    const contested = changed.filter(hasTwoVersions);
    return [
      `Imported ${counted(changed.length, "item")}.`,
      kept ? ` Kept ${kept} that this browser has as new or newer.` : "",
      changed.every(store.lasts) ? "" : ` ${UNSAVED}`,
      contested.length ? " You now have two versions of some work, and can choose between them in: " : "",
      ...contested.flatMap((name, i) => [linkTo(name), i + 1 < contested.length ? ", " : "."]),
    ];
  }

  onPress("export", () => tell(status, `Exported ${counted(exportRecord(), "item")}.`));
  onPress("import", () => chooser.click());
  chooser.addEventListener("change", async () => {
    const file = chooser.files?.[0];
    if (file) tell(status, ...(await merge(file).catch((error) => [messageOf(error)])));
    chooser.value = "";
  });
  onPress("clear", () => {
    if (
      !confirm(
        "Delete all your results and places, your mock exam, and all the answers, points and code that you have typed?",
      )
    )
      return;
    store.clear();
    tell(status, "Your record is cleared.");
  });
}

/** @param {string} name */
function hasTwoVersions(name) {
  const works = store.item(name).drafts.map(({ value }) => {
    if (value.tasks) return preview({ tasks: value.tasks, marked: value.marked });
    return value.state ? canonical(value.state) : (value.text ?? written(value.typed));
  });
  return new Set(works.filter(Boolean)).size > 1;
}
