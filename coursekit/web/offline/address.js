// The service worker is at the site's root, since it may answer only for what lies under it.

import { siteRoot } from "../shared/site.js";

export const WORKER = new URL(`${siteRoot}service-worker.js`, location.href).href;
