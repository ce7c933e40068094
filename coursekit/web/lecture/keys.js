// What a key does. A control that has the focus keeps the keys that it needs, but a clicker's always turn the screen.

import { within } from "../shared/dom.js";

const ALWAYS = new Map(Object.entries({ PageDown: "on", PageUp: "back", Escape: "leave" }));
const SPARE = new Map(
  Object.entries({
    ArrowRight: "on",
    ArrowDown: "on",
    " ": "on",
    ArrowLeft: "back",
    ArrowUp: "back",
    Home: "first",
    End: "last",
  }),
);
const NEEDS_LETTERS =
  "input:not([type=range], [type=radio], [type=checkbox]), select, textarea, [contenteditable], .playground-panel";
const NEEDS_ARROWS = "input:not([type=checkbox]), select, .playground-panel";
const NEEDS_SPACE = "input, select, button, .playground-panel";

/**
 * @param {KeyboardEvent} event
 * @param {boolean} open Whether the view is open.
 * @returns {string | undefined}
 */
export function actionOf(event, open) {
  const { key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || within(event, "dialog")) return undefined;
  if (!open) return /^l$/i.test(key) && !within(event, NEEDS_LETTERS) ? "open" : undefined;
  return ALWAYS.get(key) ?? (within(event, key === " " ? NEEDS_SPACE : NEEDS_ARROWS) ? undefined : SPARE.get(key));
}
