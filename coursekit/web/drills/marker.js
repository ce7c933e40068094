// The page's marking as a program for Node. `marker.py` sends it a line of calls, and reads a line of results.

import { stdin, stdout } from "node:process";
import { createInterface } from "node:readline";
import { attempt } from "../formulas/field.js";
import { markFormula } from "../formulas/marking.js";
import { typeset } from "../formulas/typeset.js";
import { variantOf } from "../homework/variants.js";
import { markNumber } from "../numbers/marking.js";
import { markOrder } from "../proofs/marking.js";
import { picture } from "../sketches/field.js";
import { markDrawing } from "../sketches/marking.js";
import { earnedBy, markPick } from "./marks.js";

/** @type {Record<string, (answer: any, texts: string[]) => import("./marks.js").Mark>} */
const MARKERS = { pick: markPick, formula: markFormula, order: markOrder };

/**
 * With `shown`, which is the typeset line or the strokes, as the page had them.
 * @param {string} key The stored answer, as JSON.
 * @param {string[]} texts
 */
function mark(key, texts) {
  const answer = JSON.parse(key);
  const found = (MARKERS[answer.kind] ?? (answer.frame ? markDrawing : markNumber))(answer, texts);
  const { tree, why } = answer.kind === "formula" ? attempt(answer, texts[0]) : {};
  const shown = answer.frame ? picture(answer, texts[0]) : tree && !why ? typeset(tree) : "";
  return { ...found, score: earnedBy(found, answer), shown };
}

/** @type {Record<string, Function>} */
const CALLS = { mark, variantOf };

for await (const line of createInterface({ input: stdin })) {
  const [name, calls] = JSON.parse(line);
  try {
    stdout.write(`${JSON.stringify(calls.map((/** @type {unknown[]} */ given) => CALLS[name](...given)))}\n`);
  } catch (fault) {
    stdout.write(`${JSON.stringify(`${fault}`)}\n`);
  }
}
