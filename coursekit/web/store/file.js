// A reader's record as a file: {format, version: 2, items: {NAME: item}}.

/** @import {Item} from "./items.js" */
import { download } from "../shared/dom.js";
import { isItem, isObject } from "./items.js";
import * as store from "./store.js";
import { fromVersion1 } from "./version1.js";

const FORMAT = "coursekit-progress";
/** @type {Map<unknown, (item: unknown) => unknown>} */
const READERS = new Map([
  [1, fromVersion1],
  [2, (item) => item],
]);
const MOST_MEGABYTES = 5; // a browser stores no more for one site

/** @returns {number} How many items the file has. */
export function exportRecord() {
  const items = store.items();
  download("course-progress.json", { format: FORMAT, version: 2, items });
  store.device.put("exported", { at: Math.max(Date.now(), ...Object.values(items).map(lastChange)) });
  store.announce([]);
  return Object.keys(items).length;
}

/** Whether the reader has work that is newer than their last export. */
export function hasUnexportedWork() {
  const exported = store.device.get("exported")?.at ?? -1;
  return Object.entries(store.items()).some(
    ([name, item]) => !name.includes(":lesson-") && lastChange(item) > exported,
  );
}

/** @param {Item} item */
const lastChange = ({ result, drafts }) => Math.max(result?.at ?? 0, drafts[0]?.at ?? 0);

/**
 * Every item of a file, or else an error that names the cause.
 * @param {File} file
 * @returns {Promise<Record<string, Item>>}
 */
export async function readRecord(file) {
  const refusal = (/** @type {string} */ why) => new Error(`${file.name} ${why}, so nothing was changed.`);
  if (file.size > MOST_MEGABYTES * 1e6) throw refusal(`is larger than any record, at over ${MOST_MEGABYTES} MB`);
  const record = await new Response(file).json().catch(() => null);
  if (record?.format !== FORMAT) throw refusal("is not a whole file from this page's Export");
  const read = READERS.get(record.version);
  if (!read) throw refusal("comes from a newer version of the course");
  if (!isObject(record.items)) throw refusal("is damaged");
  const entries = Object.entries(record.items).map(([name, stored]) => {
    const item = read(stored);
    if (!isItem(item)) throw refusal(`is damaged at ${name.slice(0, 60)}`);
    return [name, item];
  });
  return Object.fromEntries(entries);
}
