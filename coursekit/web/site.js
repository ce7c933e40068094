// The site's one script. A page declares its features, and each is started with its settings.

import { start as drills } from "./drills/page.js";
import { start as exercises } from "./exercises/page.js";
import { start as figures } from "./figures/page.js";
import { start as lecture } from "./lecture/page.js";
import { start as lessons } from "./lessons/page.js";
import { start as place } from "./place/page.js";
import { start as playgrounds } from "./playgrounds/page.js";
import { start as python } from "./python/page.js";
import { start as revision } from "./revision/page.js";
import { start as search } from "./search/page.js";
import { start as store } from "./store/page.js";
import { start as theme } from "./theme/page.js";

/**
 * In the order of starting. The place is found once the others have filled in the page.
 * @type {Record<string, (settings: any) => void>}
 */
const FEATURES = {
  theme,
  store,
  lessons,
  python,
  figures,
  playgrounds,
  drills,
  exercises,
  revision,
  search,
  place,
  lecture,
};

const declared = JSON.parse(document.currentScript?.dataset.features ?? "{}");
for (const [name, start] of Object.entries(FEATURES)) {
  try {
    if (name in declared) start(declared[name]);
  } catch (error) {
    reportError(error); // one broken feature leaves the others working
  }
}
