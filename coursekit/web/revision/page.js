// The revision page.

/** @import {Chapter} from "./catalogue.js" */
import { offerAgain } from "./again.js";
import { setExam } from "./exam.js";
import { showProgress } from "./progress.js";
import { keepRecord } from "./record.js";

/** @param {{chapters: Chapter[], mixes: Parameters<typeof setExam>[1]}} settings */
export function start({ chapters, mixes }) {
  showProgress(chapters);
  offerAgain(chapters);
  setExam(chapters, mixes);
  keepRecord(chapters);
}
