// Keeps a playground's points and settings in the store, and decides between those and a link's.

/** @import {Setup, State, Work} from "./session.js" */
/** @import {View} from "./view.js" */
import { isReturn } from "../place/history.js";
import { messageOf, one } from "../shared/dom.js";
import { share } from "../shared/links.js";
import { openDraft } from "../store/draft.js";
import { canonical, isObject } from "../store/items.js";
import { shelf } from "../store/shelf.js";
import * as store from "../store/store.js";
import { linkTo, readLink } from "./link.js";

/** For each item, the links that this tab has made or has edited on from. Its own points are newer than theirs. */
const outgrown = shelf("sessionStorage", 2, "outgrown links");

/** @typedef {"link" | "store" | undefined} Origin Where the points come from, unless they are the opening example. */

/**
 * @param {HTMLElement} figure
 * @param {string} item Its name in the store.
 * @param {View} view
 * @param {(from: Origin, fault: string) => void} pending Hears, until Python runs, what the picture ought to show.
 */
export function keepPoints(figure, item, { session, say }, pending) {
  const name = figure.dataset.name ?? "";
  const [first, offer] = [session.work, one(figure, ".playground-linked")];
  /** @type {{work: Work, from?: Origin}} What is shown, or will be once Python has checked it. */
  let wanted = { work: first };
  /** Why the link in the address cannot be opened, until the live playground has said so. */
  let fault = "";
  /** @type {string | undefined} The link whose points are shown in place of the reader's own. */
  let following;
  let [started, unsaved] = [false, false];
  /** @type {Promise<void> | undefined} */
  let presenting;

  const preview = (/** @type {Work} */ work) =>
    [work.state, ...asideOf(work)]
      .map((state) => described(state, session.setup))
      .join("\n\n")
      .trim();
  const draft = openDraft(item, {
    show(work = first) {
      want(work, canonical(work.state) === canonical(first.state) ? undefined : "store");
    },
    preview,
    place: (notes) => one(figure, '[data-part="kept"]').append(notes),
  });

  /**
   * @param {Work} work
   * @param {Origin} from
   */
  function want(work, from) {
    wanted = { work, from };
    if (started) presenting = present();
    else pending(from, fault);
  }

  async function present() {
    const now = wanted;
    try {
      const state = await session.checked({ state: now.work.state ?? null });
      if (wanted !== now) return;
      if (figure.dataset.state === "live") session.past.push(session.work);
      session.show({ ...now.work, state, aside: asideOf(now.work) });
      if (fault) report();
    } catch (error) {
      if (wanted !== now) return;
      if (now.from === "link") {
        fault = unopened(messageOf(error));
        return showOwn();
      }
      draft.detach(session.work); // so that an edit does not replace what could not be read
      say(`Your kept points could not be opened: ${messageOf(error)}. The picture shows others.`);
    }
  }

  function report() {
    if (!started) return pending(wanted.from, fault);
    say(fault);
    fault = "";
  }

  function showOwn() {
    following = undefined;
    draft.attach();
    showOffer();
  }

  function showOffer() {
    offer.hidden = !following || !store.item(item).drafts.some(({ value }) => preview(/** @type {Work} */ (value)));
  }

  /** @param {string | undefined} link */
  function outgrow(link) {
    const links = outgrown.get(item) ?? [];
    if (link && !links.includes(link)) outgrown.put(item, [link, ...links].slice(0, 20));
  }

  /** @param {boolean} returned By Reload, Back or Forward. */
  function followLink(returned) {
    const [link, address, links] = [readLink(name), location.hash, outgrown.get(item) ?? []];
    if (!link || address === following) return;
    if (returned && links.includes(address)) return following && showOwn();
    fault = link.fault ? unopened(link.fault) : "";
    if (fault) return report();
    if (links.includes(address)) outgrown.put(item, links.toSpliced(links.indexOf(address), 1));
    const work = /** @type {Work} */ ({ ...first, state: link.state, own: true });
    const own = following ? undefined : draft.value();
    if (canonical(own?.state) === canonical(work.state)) return outgrow(address); // it is the reader's own
    following = address;
    draft.detach(work);
    showOffer();
    want(work, "link");
  }

  function save() {
    if (!unsaved) return;
    outgrow(following);
    [unsaved, following] = [false, undefined];
    wanted = { work: session.work, from: "store" };
    draft.save(session.work);
  }

  for (const end of ["pointerup", "pointercancel", "keyup", "change"]) figure.addEventListener(end, save);
  addEventListener("pagehide", save);
  addEventListener("popstate", () => setTimeout(() => followLink(isReturn()))); // once the place has taken up the entry
  one(offer, "button").addEventListener("click", () => {
    outgrow(following);
    showOwn();
  });
  store.follow(showOffer, item);
  followLink(isReturn());

  return {
    /** Python runs, so what waited can be shown. */
    async start() {
      started = true;
      presenting = present();
      for (let awaited; awaited !== presenting; await awaited) awaited = presenting; // a refused link gives way
      await session.idle();
    },
    /** @param {boolean} midway Then it is saved when the move ends. */
    edited(midway) {
      unsaved = true;
      if (!midway) save();
    },
    async copyLink() {
      const link = linkTo(name, session.state);
      if (following) following = link;
      else outgrow(link);
      say(`The link is ${await share(link)}. It holds these points and settings, and no code.`);
    },
  };
}

/** @param {Work} work It may come from a file, and so have any form. */
const asideOf = ({ aside }) => (Array.isArray(aside) ? aside.filter((state) => Array.isArray(state?.y)) : []);

/** @param {string} fault */
const unopened = (fault) => `The link could not be opened: ${fault}. These are not its points.`;

/**
 * A state as text. A preset as it comes is no work of the reader's.
 * @param {State} state It may come from a file, and so have any form.
 * @param {Setup} setup
 */
function described(state, { presets, handles }) {
  const text = canonical(state) ?? "";
  if (presets.some(([, preset]) => canonical(preset) === text)) return "";
  if (!isObject(state) || ![state.X, state.y, state.names, state.axes].every(Array.isArray)) return text;
  const settings = Object.entries({ ...state.settings, ...state.handles }).sort();
  return [
    `${state.y.length} points${settings.map(([key, value]) => `; ${handles[key] ?? key} ${value}`).join("")}`,
    [...state.axes, "class"].join("\t"),
    ...state.X.map((at, i) => [at, state.names[state.y[i]]].flat().join("\t")),
  ].join("\n");
}
