// Every kind of answer. A chapter has only quick questions, and so loads none of this.

import { FORMULA } from "../formulas/field.js";
import { markNumber } from "../numbers/marking.js";
import { ORDER } from "../proofs/field.js";
import { WRITTEN } from "../scoring/field.js";
import { all } from "../shared/dom.js";
import { DRAWING } from "../sketches/field.js";
import { PICKS } from "./view.js";

/** @type {import("./view.js").Kind} */
const NUMBER = {
  mark: ({ element, answer }) =>
    markNumber(
      answer,
      all(element, "input", HTMLInputElement).map(({ value }) => value),
    ),
};

/** @type {import("./view.js").Kinds} */
export const KINDS = {
  ...PICKS,
  ...{ number: NUMBER, percent: NUMBER, direction: NUMBER },
  ...{ formula: FORMULA, order: ORDER, written: WRITTEN },
  ...{ line: DRAWING, marks: DRAWING, curve: DRAWING, heights: DRAWING },
};
