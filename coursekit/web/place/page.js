// The reader's place: where a link arrives, what Reload, Back and a turn of the phone return to, and where to continue.

/** @import {Place} from "./places.js" */
import { make, one, within } from "../shared/dom.js";
import { target } from "../shared/links.js";
import { thisPage } from "../shared/site.js";
import { markWords } from "../shared/words.js";
import { follow } from "../store/store.js";
import { enter, remember, reopenFolds } from "./history.js";
import { goTo, here, keep, kept, linkTo } from "./places.js";
import { reveal, unhide } from "./reveal.js";

const GLANCE = 2; // screens that a reader may scroll through without giving up the place that is kept for them

/** @type {Place | undefined} As last measured, in a window of this `width`. */
let current;
let width = 0;
let paused = false;
/** Goes to where the reader is to be. It is called again as the page fills in, until they set off. */
let arrive = () => {};
let settled = false;
/** Until the page is loaded, the browser too scrolls it: to the address, wherever the reader was. */
let loaded = false;
/** Where they arrived, and how far from there they must read before that is their place; then it is -1. */
let [arrival, glance] = [0, 0];

export function start() {
  history.scrollRestoration = "manual";
  const offers = document.querySelector(".continue");
  if (offers) follow(() => offerToContinue(offers));
  const query = new URLSearchParams(location.search);
  const scope = target()?.closest("section, dl") ?? one(document, "article");
  markWords(scope, query.getAll("mark").filter(Boolean));
  route(query.has("continue") ? keptHere() : undefined, scope.querySelector("mark"));
  if (query.has("continue")) history.replaceState(history.state, "", location.pathname + location.hash);

  for (const type of ["wheel", "touchstart", "keydown", "pointerdown"])
    addEventListener(type, setOff, { passive: true });
  addEventListener("pageshow", async () => {
    arriveAgain();
    await document.fonts.ready; // they rewrap the text
    arriveAgain();
    loaded = true;
  });
  addEventListener("popstate", () => {
    if (current && !paused) remember(current);
    route();
  });
  addEventListener("click", leaveByLink, true);
  let timer = 0;
  addEventListener("scroll", () => {
    measure();
    clearTimeout(timer);
    timer = setTimeout(save, 400);
  });
  addEventListener("resize", measure);
  addEventListener("pagehide", () => {
    save();
    if (current) hold(current); // WebKit brings a page back from its cache scrolled to the top
    loaded = false;
  });
  document.addEventListener("visibilitychange", () => document.hidden && save());
}

/** A script has filled in the page, which may have moved the place from under the reader. */
export function arriveAgain() {
  if (settled || paused) return;
  arrive();
  [current, width, arrival] = [here(), document.documentElement.clientWidth, scrollY];
}

/**
 * While something else has the window, as a lecture does, its scrolling is no place.
 * @param {boolean} on
 */
export function pausePlace(on) {
  if (on) save();
  [paused, settled, width] = [on, true, document.documentElement.clientWidth];
}

const keptHere = () => kept().find(({ page }) => page === thisPage);

function setOff() {
  settled = true;
}

/**
 * Make this where the reader is to be.
 * @param {Place} place
 */
function hold(place) {
  [arrive, settled] = [() => goTo(place), false];
}

/**
 * Go to where the reader left this entry of the history, or else to where its address leads.
 * @param {Place} [resumed]
 * @param {Element | null} [mark] The first word of a search.
 */
function route(resumed, mark) {
  const visit = enter();
  if (visit) reopenFolds(visit);
  const [place, element] = [visit?.place ?? resumed, target()];
  const first = !current;
  arrive = () => {
    if (place) return goTo(place);
    if (element) reveal(element);
    else if (!first && !location.hash) reveal(one(document, "article h1"), "end");
    if (!mark) return;
    unhide(mark);
    if (mark.closest("details:not([open])") || mark.getBoundingClientRect().bottom > innerHeight)
      reveal(mark, "center");
  };
  const reading = resumed || (visit && visit.place.section === keptHere()?.section);
  glance = !reading && (mark || keptHere()) ? GLANCE * innerHeight : 0;
  if (!first && element?.matches(".lesson")) glance = -1; // they chose to read on
  settled = false;
  arriveAgain();
  if (!first) requestAnimationFrame(arriveAgain); // after the browser's own jump to the address
}

/** @param {Event} event */
function leaveByLink(event) {
  const link = within(event, "a[href]");
  if (!(link instanceof HTMLAnchorElement)) return;
  save();
  if (!link.hash || link.href !== location.href) return;
  setTimeout(() => {
    const element = target(); // a link to the very same address adds no entry, but must still arrive
    if (element && !event.defaultPrevented) reveal(element);
  });
}

/** A new width rewraps the text, so then the page is put back to the place that was measured before. */
function measure() {
  const now = document.documentElement.clientWidth;
  if (paused || matchMedia("print").matches) return;
  if (now !== width && current) {
    hold(current);
    arriveAgain();
    requestAnimationFrame(arriveAgain);
  } else if (settled || (loaded && Math.abs(scrollY - arrival) > 1)) {
    [current, settled] = [here(), true];
    if (Math.abs(scrollY - arrival) > glance) glance = -1;
  } else if (scrollY !== arrival) {
    arriveAgain();
  }
}

function save() {
  measure();
  if (!current || paused) return;
  remember(current);
  const opening = current.section === document.querySelector("article > section:has(> .lesson)")?.id;
  if (glance >= 0 || opening || !/^chapters\/(?!index\.|revision\.|appendix\/)/.test(thisPage)) return;
  keep(current);
  [arrival, glance] = [scrollY, 0]; // until it moves again, this tab has nothing newer than another's place
}

/**
 * The front page offers each chapter's place and the latest of all, and a chapter its own.
 * @param {Element} offers
 */
function offerToContinue(offers) {
  const inChapter = Boolean(offers.closest(".by-lesson"));
  const places = kept().filter(({ page }, i) => (inChapter ? page === thisPage : !i || !/\/.*\//.test(page)));
  const words = (/** @type {Place} */ { title }) => `Continue with ${inChapter ? title.replace(/^.*?: /, "") : title}`;
  offers.replaceChildren(...places.map((place) => make("a", { href: linkTo(place) }, words(place))));
}
