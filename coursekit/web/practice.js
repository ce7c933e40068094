// The script of the pages with drills. It is apart from `site.js`, so that a chapter does not load their marking.

import { KINDS } from "./drills/kinds.js";
import { start as drills } from "./drills/page.js";
import { start as offline } from "./offline/page.js";
import { start as place } from "./place/page.js";
import { start as revision } from "./revision/page.js";
import { startFeatures } from "./shared/features.js";
import { start as store } from "./store/page.js";
import { start as theme } from "./theme/page.js";

startFeatures({ theme, store, drills: (settings) => drills(settings, KINDS), revision, offline, place });
