// Brings an element into view, whatever hides it.

/**
 * Ask whatever hides the element, such as another lesson being open, to show it. The event is the browser's own,
 * which it sends when it finds text in what is hidden.
 * @param {Element} element
 */
export function unhide(element) {
  element.dispatchEvent(new Event("beforematch", { bubbles: true }));
}

/**
 * Show its lesson, open the folds round it, and scroll to it.
 * @param {Element} element
 * @param {ScrollLogicalPosition} [block]
 */
export function reveal(element, block = "start") {
  unhide(element);
  for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
    fold.open = true;
  }
  element.querySelector(":scope > details.second-reading")?.setAttribute("open", "");
  element.scrollIntoView({ behavior: "instant", block });
}
