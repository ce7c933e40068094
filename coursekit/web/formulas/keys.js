// Buttons that type a line's symbols, and the signs that a phone's keyboard hides.

import { enter } from "../drills/view.js";
import { all, make, one, within } from "../shared/dom.js";
import { keyed } from "./spelling.js";

/**
 * Each has a label, a name, what it types before and after the caret, and which lines need it.
 * @type {[string, string, string, string, ("arrays" | "indices" | "random")?][]}
 */
const SIGNS = [
  ["+", "plus", "+ ", ""],
  ["−", "minus", "- ", ""],
  ["/", "over", "/ ", ""],
  ["( )", "brackets", "(", ")"],
  ["→", "move right", "", ""],
  ["▫²", "squared", "^2 ", ""],
  ["▫ⁿ", "power", "^(", ")"],
  ["▫ᵀ", "transpose", "^T ", "", "arrays"],
  ["▫⁻¹", "inverse", "^-1 ", "", "arrays"],
  ["‖ ‖", "norm", "‖", "‖", "arrays"],
  ["⊙", "entry by entry", "⊙ ", "", "arrays"],
  ["▫ⱼ", "subscript", "_", "", "indices"],
  ["Σ", "sum over i", "∑_i ", "", "indices"],
  ["E", "expectation", "E[", "]", "random"],
  ["√", "square root", "√(", ")"],
  ["ln", "logarithm", "ln(", ")"],
  ["exp", "exponential", "exp(", ")"],
];

/**
 * The signs show under the line that was last typed in.
 * @param {HTMLElement} line
 * @param {HTMLInputElement} input
 * @param {import("./marking.js").Answer} answer
 */
export function offerKeys(line, input, { symbols, uses }) {
  const own = symbols.filter(({ name }) => uses.includes(name));
  const has = {
    arrays: own.some(({ rank }) => rank),
    indices: own.some(({ spellings }) => spellings[0].includes("①")),
    random: own.some(({ random }) => random),
  };
  const buttons = SIGNS.filter(([, , , , need]) => !need || has[need]).map(([label, ariaLabel, before, after]) =>
    make("button", { type: "button", tabIndex: -1, ariaLabel, onclick: () => type(before, after) }, label),
  );
  const keys = one(line, ".formula-keys");
  keys.append(make("div", { className: "formula-signs" }, ...buttons));
  keys.addEventListener("mousedown", (event) => event.preventDefault()); // the caret and the keyboard stay
  keys.addEventListener("click", (event) => {
    const tex = within(event, "[data-symbol]")?.dataset.symbol;
    if (tex) type(`${keyed(tex)} `, "");
  });
  input.addEventListener("focus", () => {
    for (const each of all(input.form ?? line, ".formula")) each.classList.toggle("active", each === line);
  });

  /**
   * Brackets go round what is selected.
   * @param {string} before
   * @param {string} after
   */
  function type(before, after) {
    const [text, start, end] = [input.value, input.selectionStart ?? 0, input.selectionEnd ?? 0];
    if (!before) return input.setSelectionRange(end + 1, end + 1); // out of a bracket
    const left = /^[_^]/.test(before) ? text.slice(0, start).trimEnd() : text.slice(0, start);
    const inside = after ? text.slice(start, end) : "";
    enter(input, { value: left + before + inside + after + text.slice(end) });
    const caret = (left + before + inside).length + (inside ? after.length : 0);
    input.focus({ preventScroll: true });
    input.setSelectionRange(caret, caret);
  }
}
