// Small mends to the theme.

import { all, within } from "../shared/dom.js";
import { runMenus } from "./menus.js";

export function start() {
  runMenus();
  addEventListener("beforeprint", unfoldProofs);

  // Whatever scrolls sideways must be within reach of the keyboard.
  const scrollers = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
    }
  });
  for (const box of all(document, "article :is(div.math, pre)")) scrollers.observe(box);

  // On a phone the menu and the contents are drawers, which would stay over the section that they lead to.
  document.addEventListener("click", (event) => within(event, "dialog a[href^='#']")?.closest("dialog")?.close(), true);
}

function unfoldProofs() {
  const folded = all(document, "article details:not([open], .hide, .hint, .solution, .checks)", HTMLDetailsElement);
  const setOpen = (/** @type {boolean} */ open) => {
    for (const proof of folded) proof.open = open;
  };
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
}
