// An exercise page. Each answer is a draft in the store, under CHAPTER:ID of its cell in the notebook.

import { all, one } from "../shared/dom.js";
import { codeAnswer } from "./code.js";
import { offerNotebook } from "./notebook.js";
import { showProgress } from "./progress.js";
import { writtenAnswer } from "./written.js";

/** @param {{chapter: string, checks: string, notebook: string}} settings The last two are addresses. */
export function start({ chapter, checks, notebook }) {
  const panel = one(document, ".exercise-progress");
  const answers = [
    ...all(document, ".runnable[data-exercise]").map((box) => codeAnswer(box, chapter, checks)),
    ...all(document, ".written").map((box) => writtenAnswer(box, chapter)),
  ];
  showProgress(panel, chapter);
  offerNotebook(panel, answers, notebook, `${chapter}-exercises.ipynb`);
}
