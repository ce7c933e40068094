// A slider, a list or a checkbox of `control.html`. Each has a list of texts, and stands at one of them.

import { all } from "../shared/dom.js";

export class Control {
  /** @param {HTMLInputElement | HTMLSelectElement} input */
  constructor(input) {
    this.input = input;
    this.name = input.dataset.setting ?? "";
    /** @type {string[]} */
    this.texts = JSON.parse(input.dataset.texts ?? "[]");
  }

  get position() {
    const { input } = this;
    if (input instanceof HTMLSelectElement) return input.selectedIndex;
    return Number(input.type === "checkbox" ? input.checked : input.value);
  }

  /** Even a write that changes nothing costs the browser a new layout, so there is none. */
  set position(position) {
    const { input } = this;
    if (position !== this.position) {
      if (input instanceof HTMLSelectElement) input.selectedIndex = position;
      else if (input.type === "checkbox") input.checked = Boolean(position);
      else input.value = `${position}`;
    }
    this.showText();
  }

  get text() {
    return this.texts[this.position];
  }

  /** Make a slider's label say where it stands. */
  showText() {
    const { input, text } = this;
    if (input.type !== "range" || input.getAttribute("aria-valuetext") === text) return;
    input.setAttribute("aria-valuetext", text);
    input.nextElementSibling?.replaceChildren(text);
  }
}

/** @param {ParentNode} root */
export const controlsOf = (root) => all(root, "[data-setting]", HTMLInputElement).map((input) => new Control(input));
