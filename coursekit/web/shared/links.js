// Links to the state of a figure, a playground or a lecture: #KIND=NAME&v=1, and then the kind's own fields.

/** @typedef {"figure" | "playground" | "lecture"} Kind */

const VERSION = "1";

/**
 * @param {Kind} kind
 * @param {string} name
 * @param {Record<string, string>} [fields]
 */
export const fragment = (kind, name, fields = {}) => `#${new URLSearchParams({ [kind]: name, v: VERSION, ...fields })}`;

/**
 * What the address says of this kind, if anything. A link is `foreign` if another version of the course made it.
 * @param {Kind} kind
 */
export function linked(kind) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const name = fields.get(kind);
  return name === null ? null : { name, fields, foreign: fields.get("v") !== VERSION };
}

/**
 * Change the address without going anywhere. The history's entry keeps its place.
 * @param {string} hash
 */
export const setAddress = (hash) => history.replaceState(history.state, "", hash);

/**
 * Put a link in the address bar, and on the clipboard if the browser lets us.
 * @param {string} hash
 * @returns {Promise<string>} Where it is, as in "The link is copied".
 */
export async function share(hash) {
  setAddress(hash);
  try {
    await navigator.clipboard.writeText(location.href.replace(/\?[^#]*/, ""));
    return "copied";
  } catch {
    return "in the address bar";
  }
}

/** The element that the address names: by its ID, or by a link to its state. */
export function target() {
  const [[kind, name] = [""]] = new URLSearchParams(location.hash.slice(1));
  const id = name ? `${kind}-${name}` : kind;
  return document.getElementById(id) ?? document.getElementById(id.replace(/^lesson-/, "")); // lessons get recut
}
