// The script of every page but those with drills.

import { start as cells } from "./cells/page.js";
import { start as drills } from "./drills/page.js";
import { start as exercises } from "./exercises/page.js";
import { start as figures } from "./figures/page.js";
import { start as lecture } from "./lecture/page.js";
import { start as lessons } from "./lessons/page.js";
import { start as offline } from "./offline/page.js";
import { start as place } from "./place/page.js";
import { start as playgrounds } from "./playgrounds/page.js";
import { start as python } from "./python/page.js";
import { start as search } from "./search/page.js";
import { startFeatures } from "./shared/features.js";
import { start as store } from "./store/page.js";
import { start as theme } from "./theme/page.js";

// The place is found once the others have filled in the page.
startFeatures({
  theme,
  store,
  lessons,
  python,
  cells,
  figures,
  playgrounds,
  drills,
  exercises,
  search,
  offline,
  place,
  lecture,
});
