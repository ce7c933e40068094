export function start() {
// The revision page: what the reader has passed, and what they missed, to try again.

const chapters = JSON.parse(document.querySelector("[data-catalogue]").dataset.catalogue);
const catalogue = new Map(chapters.flatMap(({ items }) => items.map((item) => [item.name, item])));
const revisionPart = (name) => document.querySelector(`[data-revision=${name}]`);
const KINDS = { question: "Questions", drill: "Drills", exercise: "Exercises" };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const linkToText = ({ link }) => element("a", { href: siteRoot + link }, "Read the section that teaches this");

async function boxOf({ name, script }) {
  await loadItems(script);
  return element("div", { innerHTML: practice[name].box }).firstElementChild;
}

function outcome({ name }) {
  const { passed } = saved.get(name);
  return passed === undefined ? "untried" : passed ? "passed" : "missed";
}

function showProgress() {
  const cell = ({ items, pages }, kind) => {
    const outcomes = items.filter((item) => item.kind === kind).map(outcome);
    const count = (wanted) => outcomes.filter((found) => found === wanted).length;
    if (!outcomes.length) return element("td");
    const bar = ["passed", "missed", "untried"].map((className) => element("i", { className, style: `flex: ${count(className)}` }));
    const link = element("a", { href: `${siteRoot}${pages[kind]}.html` }, `${count("passed")} of ${outcomes.length}`);
    return element("td", {}, link, element("span", {}, ...bar), element("small", {}, count("missed") ? `${count("missed")} missed` : ""));
  };
  const head = element("tr", {}, ...["Passed", ...Object.values(KINDS)].map((text) => element("th", { scope: "col" }, text)));
  const row = (chapter) => element("tr", {}, element("th", { scope: "row" }, chapter.title), ...Object.keys(KINDS).map((kind) => cell(chapter, kind)));
  revisionPart("progress").replaceChildren(element("table", {}, head, ...chapters.map(row)));
}

// An exercise needs Python, so it is a link. The others open here, and a drill has new numbers.
function offer(item) {
  const label = [element("small", {}, item.kind), " ", element("span", { innerHTML: item.title })];
  if (!item.script) return element("p", { className: "offered" }, element("a", { href: siteRoot + item.link }, ...label));
  const [summary, body] = [element("summary", {}, ...label), element("div")];
  const fold = element("details", { className: "offered" }, summary, body);
  const changed = () => (fold.classList.toggle("passed", outcome(item) === "passed"), showProgress());
  fold.addEventListener("toggle", async () => {
    if (!fold.open || body.querySelector("form")) return;
    body.textContent = "Loading…";
    try {
      const box = await boxOf(item);
      body.replaceChildren(box, element("p", {}, linkToText(item)));
      practise(box, item.name, { anew: true, changed });
    } catch ({ message }) {
      body.textContent = message;
    }
  });
  return fold;
}

function showRevision() {
  const missed = chapters.flatMap(({ title, items }) => {
    const offers = items.filter((item) => outcome(item) === "missed").map(offer);
    return offers.length ? [element("h3", {}, title), ...offers] : [];
  });
  revisionPart("missed").replaceChildren(...(missed.length ? missed : [element("p", {}, "There is nothing here at present.")]));
  showProgress();
}

showRevision();
addEventListener("pageshow", ({ persisted }) => persisted && showRevision());
addEventListener("storage", showProgress);
}
