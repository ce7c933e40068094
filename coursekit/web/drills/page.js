// Brings the drills or the questions of a page to life.

import { arriveAgain } from "../place/page.js";
import { all } from "../shared/dom.js";
import { practise } from "./practise.js";

const ADVICE =
  "It is not passed, since you missed it or read the explanations. To pass it, answer it again on the Revision page.";

/** @param {{chapter?: string, items: string}} settings The revision page has no `chapter`, and sets its own. */
export function start({ chapter, items }) {
  if (!chapter) return;
  const loads = all(document, "form.practice").map((box) => {
    const cell = box.dataset.drill ? `drill-${box.dataset.drill}` : `question-${box.dataset.question}`;
    return practise(box, `${chapter}:${cell}`, { script: items, advice: ADVICE });
  });
  Promise.all(loads).then(arriveAgain);
}
