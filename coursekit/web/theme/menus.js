// Opens and closes the header's menus, by the classes that the theme's styles expect.

import { all, within } from "../shared/dom.js";

const BUTTON = "[data-bs-toggle=dropdown]";

export function runMenus() {
  const buttons = all(document, BUTTON);
  const opened = () => buttons.find((button) => button.ariaExpanded === "true");
  const openOnly = (/** @type {Element | null} */ chosen) => {
    for (const button of buttons) {
      button.ariaExpanded = `${button === chosen}`;
      button.nextElementSibling?.classList.toggle("show", button === chosen);
    }
  };
  document.addEventListener("click", (event) => {
    const button = within(event, BUTTON);
    if (button || opened()) openOnly(button === opened() ? null : button);
  });
  document.addEventListener("keydown", ({ key }) => {
    const button = opened();
    if (!button || key !== "Escape") return;
    openOnly(null);
    button.focus();
  });
}
