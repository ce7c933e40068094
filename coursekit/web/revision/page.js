// The revision page.

/** @import {Chapter} from "./catalogue.js" */
import { setExam } from "./exam.js";
import { offerMissed } from "./missed.js";
import { showProgress } from "./progress.js";
import { keepRecord } from "./record.js";

/** @param {{chapters: Chapter[]}} settings */
export function start({ chapters }) {
  for (const part of [showProgress, offerMissed, setExam, keepRecord]) part(chapters);
}
