export function start() {
// The view for a projector. It hides all of the page but one screen's own elements, which so stay live.
// A link is #lecture=SCREEN&v=1. A screen is named by its section, figure, playground or question; the
// Nth result of a section is SECTION.N.

// A screen is {name, kind, section, parts}. What is folded is left to the reader, as are the closing references.
function lectureScreens(article) {
  const results = new Map();
  const runsOn = (block) => block?.matches("p") && /^\p{Ll}/u.test(block.firstChild?.data ?? "");
  const sentence = (formula) => {
    const parts = [formula];
    while (parts[0].matches(".equation") || runsOn(parts[0])) parts.unshift(parts[0].previousElementSibling);
    if (runsOn(formula.nextElementSibling)) parts.push(formula.nextElementSibling);
    return parts.filter((part) => part.matches("p, .equation"));
  };
  const screen = (element) => {
    const section = element.closest("section");
    const make = (kind, name, parts = [element]) => ({ kind, name, section, parts });
    const under = (selector) => make("heading", section.id, [element, ...section.querySelectorAll(selector)]);
    if (element.matches("h1")) return under(":scope > .aside p:first-child");
    if (section.id === "summary" && element.matches("h2")) return { ...under(":scope > ul"), kind: "summary" };
    if (element.matches("h2, h3")) return under(":scope > section:not(:has(> .second-reading)) > h3");
    if (element.matches("figure")) return make("figure", element.id);
    if (element.matches("form")) return make("question", `question-${element.dataset.question}`);
    results.set(section, (results.get(section) ?? 0) + 1);
    return make("result", `${section.id}.${results.get(section)}`, element.matches(".equation") ? sentence(element) : [element]);
  };
  const shown = "h1, h2, h3, blockquote:not(.aside), section > .equation:has(.equation-number), figure, form.question";
  const skipped = "details, section:has(> .second-reading), #beside-the-textbooks, #further-reading";
  return [...article.querySelectorAll(`section :is(${shown})`)].filter((element) => !element.closest(skipped)).map(screen);
}

(() => {
  const [root, article] = [document.documentElement, document.querySelector("article")];
  const screens = lectureScreens(article);
  const headingOf = (section) => section.querySelector("h1, h2, h3");
  let at = null; // the number of the screen, while the view is open

  document.querySelector(".article-header-buttons").insertAdjacentHTML(
    "afterbegin",
    '<button type="button" class="lecture-open" title="Show this chapter on a projector, from here on">Lecture</button>',
  );
  document.body.insertAdjacentHTML(
    "beforeend",
    `<nav class="lecture-bar" aria-label="Lecture"><select aria-label="Go to a section"></select>
    <span class="lecture-notice" role="alert"></span><span class="lecture-hint">Page Down goes on</span>
    <button type="button" data-do="back" aria-label="Previous screen">←</button><span class="lecture-count" role="status"></span>
    <button type="button" data-do="on" aria-label="Next screen">→</button>
    <button type="button" data-do="fill"${document.fullscreenEnabled ? "" : " hidden"}>Full screen</button>
    <button type="button" data-do="leave" title="Escape">Leave</button></nav>`,
  );
  const [opener, bar] = [".lecture-open", ".lecture-bar"].map((selector) => document.querySelector(selector));
  const [contents, notice, count] = ["select", ".lecture-notice", ".lecture-count"].map((selector) => bar.querySelector(selector));
  for (const { name, section } of screens.filter(({ name, section }) => name === section.id)) {
    const heading = headingOf(section);
    contents.add(new Option((heading.matches("h3") ? "\u2003" : "") + heading.textContent.replace(/#$/, ""), name));
  }

  // Everything is measured in rem, so one number scales a screen: the largest with which nothing scrolls.
  const overflows = () =>
    article.scrollHeight > article.clientHeight ||
    screens[at].parts.flatMap((part) => [part, ...part.querySelectorAll("div.math, .drill-formula")]).some((box) => box.scrollWidth > box.clientWidth + 1);
  const releaseReadout = () => article.querySelector(".playground-readout")?.style.removeProperty("min-height"); // held in pixels
  function fit() {
    releaseReadout();
    const fits = (size) => (root.style.setProperty("--lecture-size", `${size}px`), !overflows());
    let [low, high] = [12, Math.max(16, Math.min(innerWidth / 36, innerHeight / 23))];
    if (fits(high)) return;
    while (high - low > 0.5) {
      const middle = (low + high) / 2;
      [low, high] = fits(middle) ? [middle, high] : [low, middle];
    }
    fits(low);
  }
  // A figure's controls go below its panels or beside them, whichever leaves the panels larger.
  function lay() {
    if (at === null) return;
    const panel = screens[at].parts[0].querySelector(".explorer-panel, .playground-panel");
    const width = (beside) => (root.toggleAttribute("data-beside", beside), fit(), overflows() ? 0 : panel?.offsetWidth);
    const below = width(false);
    if (panel && width(true) <= below) width(false);
  }
  // A screen that grows, as with an answer, is made to fit again. Growing back would move a slider from under the hand.
  const growth = new ResizeObserver(() => requestAnimationFrame(() => at !== null && overflows() && fit()));
  addEventListener("resize", lay);
  document.fonts.addEventListener("loadingdone", lay);

  // A figure puts its own setting in the address, so the tab remembers the screen for Reload and Back.
  const tabKey = `coursekit:1:${siteRoot}:lecture:${location.pathname.slice(siteRoot.length)}`;
  const inTab = (use) => {
    try {
      return use(sessionStorage);
    } catch {} // storage may be switched off
  };
  const address = (name) => `#${new URLSearchParams({ lecture: name, v: 1 })}`;
  const named = (name) => screens.findIndex((screen) => screen.name === name);

  function clear() {
    growth.disconnect();
    for (const element of document.querySelectorAll("[data-lecture]")) delete element.dataset.lecture;
  }

  function show(number) {
    at = Math.min(Math.max(number, 0), screens.length - 1);
    const { name, kind, section, parts } = screens[at];
    clear();
    for (const part of parts) {
      for (let above = part.parentElement; above !== root; above = above.parentElement) above.dataset.lecture = "path";
    }
    const above = [];
    for (let outer = section; outer; outer = outer.parentElement.closest("section")) above.push(headingOf(outer));
    above.filter((heading) => heading !== parts[0]).forEach((heading, i) => (heading.dataset.lecture = i || kind === "figure" ? "unseen" : "above"));
    parts.forEach((part, i) => ((part.dataset.lecture = i ? "more" : "first"), growth.observe(part)));
    [root.dataset.screen, contents.value, notice.textContent, count.textContent] = [kind, section.id, "", `${at + 1} / ${screens.length}`];
    bar.querySelector("[data-do=back]").ariaDisabled = at === 0;
    bar.querySelector("[data-do=on]").ariaDisabled = at === screens.length - 1;
    article.tabIndex = 0;
    lay();
    article.focus();
    article.scrollTop = 0;
    inTab((tab) => tab.setItem(tabKey, name));
  }

  function go(number) {
    show(number);
    history.replaceState(null, "", address(screens[at].name));
  }

  function close(place = screens[at].parts[0]) {
    at = null;
    clear();
    delete root.dataset.screen;
    article.removeAttribute("tabindex");
    releaseReadout();
    inTab((tab) => tab.removeItem(tabKey));
    if (document.fullscreenElement) document.exitFullscreen();
    if (!place.matches("[tabindex]")) place.tabIndex = -1;
    place.focus({ preventScroll: true });
    reveal(place);
  }

  const actions = {
    back: () => go(at - 1),
    on: () => go(at + 1),
    first: () => go(0),
    last: () => go(screens.length),
    fill: () => (article.focus(), document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()),
    leave: () => (history.replaceState(null, "", `#${screens[at].section.id}`), close()),
  };
  bar.addEventListener("click", ({ target }) => actions[target.dataset.do]?.());
  contents.addEventListener("change", () => go(named(contents.value)));

  // Start from the first screen that is mostly in the window, or else from the last one above it.
  opener.addEventListener("click", () => {
    const boxes = screens.map(({ parts }) => parts[0].getBoundingClientRect());
    const next = boxes.findIndex(({ top, bottom }) => (top + bottom) / 2 > opener.getBoundingClientRect().bottom);
    const seen = boxes[next]?.top < innerHeight;
    history.pushState(null, "", location.href);
    go(next < 0 ? screens.length : next - !seen);
  });

  // A control that has the focus keeps the keys that it needs. A clicker's keys always turn the screen.
  const always = { PageDown: "on", PageUp: "back", Escape: "leave" };
  const spare = { ArrowRight: "on", ArrowDown: "on", " ": "on", ArrowLeft: "back", ArrowUp: "back", Home: "first", End: "last" };
  const needs = ({ target, key }) => target.closest(key === " " ? "input, select, button, .playground-panel" : "input:not([type=checkbox]), select, .playground-panel");
  const press = (event) => {
    if (at === null || event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog")) return;
    const action = always[event.key] ?? (!needs(event) && spare[event.key]);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation(); // the theme turns the page on an arrow key
    actions[action]();
  };
  addEventListener("keydown", press, true);

  function openLink(fields) {
    const name = fields.get("lecture");
    if (name && fields.get("v") !== "1") return show(0), (notice.textContent = "This link was made by another version of the course.");
    if (!name || named(name) >= 0) return show(named(name));
    show(named(name.split(".")[0]));
    notice.textContent = "The screen of this link is no longer in the chapter.";
  }

  // Any other link leads to the screen that has its target, or else out to the text.
  function follow() {
    const fields = new URLSearchParams(location.hash.slice(1));
    if (fields.has("lecture")) return openLink(fields);
    if (at === null) return;
    const [linked] = fields;
    const target = linked && document.getElementById(linked.filter(Boolean).join("-"));
    const holder = screens.findIndex(({ parts }) => target && (parts[0] === target.querySelector("h1, h2, h3") || parts.some((part) => part.contains(target))));
    if (holder >= 0 && following) go(holder);
    else close(following && target ? target : undefined);
  }
  let following = false; // a link on the screen, as against the browser's Back
  article.addEventListener("click", ({ target }) => (following = Boolean(target.closest("a[href^='#']"))));
  addEventListener("hashchange", () => (follow(), (following = false)));

  const kept = named(inTab((tab) => tab.getItem(tabKey)));
  if (returning && kept >= 0 && location.hash.startsWith("#figure=")) show(kept);
  else inTab((tab) => tab.removeItem(tabKey)), follow();
})();
}
