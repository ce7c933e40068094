// Brings the drills or the questions of a page to life.

import { arriveAgain } from "../place/page.js";
import { all } from "../shared/dom.js";
import { practise } from "./practise.js";
import { PICKS } from "./view.js";

const ADVICE =
  "It is not passed, since you missed it or read the explanations. To pass it, answer it again on the Revision page.";

/**
 * @param {{chapter?: string, items: string}} settings A page with no `chapter` needs only the styles.
 * @param {import("./view.js").Kinds} [kinds]
 */
export function start({ chapter, items }, kinds = PICKS) {
  if (!chapter) return;
  const loads = all(document, "form.practice").map((box) => {
    const cell = box.dataset.drill ? `drill-${box.dataset.drill}` : `question-${box.dataset.question}`;
    return practise(box, `${chapter}:${cell}`, { kinds, script: items, advice: ADVICE });
  });
  Promise.all(loads).then(arriveAgain);
}
