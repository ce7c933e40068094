// The instructor's page for one question. Each change goes to `_desk.py` at once, and in order.

import { all, make, messageOf, one, within } from "../shared/dom.js";

const [cards, status] = [all(document, "section[data-key]"), one(document, "#status")];
/** @type {(card: ParentNode, name: string) => HTMLInputElement} */
const field = (card, name) => one(card, `[name=${name}]`, HTMLInputElement);
const ticksIn = (/** @type {HTMLElement} */ card) => all(card, "[type=checkbox]", HTMLInputElement);
/** @type {object[]} The changes that are not saved yet. */
const queue = [];

const warn = (/** @type {string} */ why) => status.replaceChildren(make("b", { id: "unkept" }, `NOT SAVED: ${why}.`));

/** @param {HTMLInputElement} input One that is no number in range goes back to the last, to be typed again. */
function isSound(input) {
  const text = input.value.normalize("NFKC").trim().replace(/[,。]/, ".");
  const valid = /^\d*\.?\d*$/.test(text) && Number(text) <= Number(input.dataset.most);
  input.defaultValue = input.value = valid ? text : input.defaultValue;
  if (!valid) warn(`give a number from 0 to ${input.dataset.most}`);
  if (!valid) input.select();
  return valid;
}

/** Send the queue. If the command is busy or has ended, say so and try again. */
async function send() {
  try {
    const response = await fetch(one(document, "[aria-current]", HTMLAnchorElement).href, {
      method: "POST",
      body: JSON.stringify(queue[0]),
    });
    if (!response.ok) throw new Error(await response.text());
    show(await response.json());
    queue.shift();
    status.textContent = queue.length ? "Saving…" : "Saved. When you have finished, run coursekit grade again.";
    if (queue.length) send();
  } catch (fault) {
    const why = fault instanceof TypeError ? "coursekit mark has stopped" : messageOf(fault);
    warn(why);
    setTimeout(send, 1000);
  }
}

/** @param {object} change */
function save(change) {
  if (queue.push(change) === 1) send();
}

/** @param {Record<string, number>} [scores] By key. */
function show(scores = {}) {
  for (const card of cards) {
    const score = scores[card.dataset.key ?? ""];
    const input = field(card, "score");
    if (typeof score === "number" && input !== document.activeElement) input.defaultValue = input.value = `${score}`;
  }
  const values = (/** @type {string} */ name) =>
    all(document, `[name=${name}]`, HTMLInputElement).map(({ value }) => value);
  const sum = values("worth").reduce((total, worth) => total + Number(worth), 0);
  document.querySelector("#sum")?.replaceChildren(`${+sum.toFixed(2)}`);
  one(document, "datalist").replaceChildren(
    ...[...new Set(values("comment"))].map((value) => make("option", { value })),
  );
  one(document, "[aria-current] span").textContent = `${all(document, ".waiting").length}`;
}

/** @type {(card: HTMLElement, by: "ticks" | "score") => void} */
function mark(card, by) {
  const [ticks, score] = [ticksIn(card), field(card, "score")];
  if (by === "score" && !isSound(score)) return;
  if (by === "score") for (const tick of ticks) tick.checked = false;
  const given = {
    ticks: ticks.flatMap(({ checked }, i) => (checked ? [i] : [])),
    score: score.value ? Number(score.value) : null,
  };
  const isMarked = by === "ticks" || score.value;
  card.className = isMarked ? "full" : "waiting";
  one(card, "h2 small").textContent = isMarked ? "Marked" : "To mark";
  save({ key: card.dataset.key, [by]: given[by] });
}

/** @param {HTMLElement | undefined} card */
function goTo(card) {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView();
}

addEventListener("change", (event) => {
  const [input, card] = [/** @type {HTMLInputElement} */ (event.target), within(event, "section")];
  if (card && input.name === "comment") save({ key: card.dataset.key, comment: input.value });
  else if (card) mark(card, input.name === "score" ? "score" : "ticks");
  else if (isSound(input) && input.value) save({ point: Number(input.dataset.point), worth: Number(input.value) });
});

addEventListener("keydown", (event) => {
  const [card, key] = [within(event, "section") ?? cards[0], event.key.toLowerCase()];
  const typing = /** @type {HTMLInputElement | null} */ (within(event, "[type=text]"));
  if (!card || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (!within(event, "section") && (typing || !"jkn".includes(key))) return;
  if (typing && key !== "enter" && key !== "escape") return;
  if (typing?.name === "score" && !isSound(typing)) return;
  if (typing) card.focus({ preventScroll: true }); // which saves what was typed
  if (typing && (key === "escape" || typing.name === "comment")) return;
  const [place, ticks] = [cards.indexOf(card), ticksIn(card)];
  if (key === "j" || key === "k") goTo(cards[place + (key === "j" ? 1 : -1)]);
  else if (key === "n") (all(document, "[aria-current] + a")[0] ?? one(document, "nav a")).click();
  else if (key === "r")
    for (const img of all(card, "img")) img.style.rotate = `${Number.parseInt(img.style.rotate || "0", 10) + 90}deg`;
  else if (key === "s" || key === "c") field(card, key === "s" ? "score" : "comment").select();
  else if (key === "0" || key === "a") {
    for (const tick of ticks) tick.checked = key === "a";
    field(card, "score").value = key === "a" ? `${field(card, "score").dataset.most}` : "0";
    mark(card, ticks.length ? "ticks" : "score");
  } else if (key === "enter" && !within(event, "a, summary")) {
    if (card.matches(".waiting") && field(card, "score").value)
      mark(card, ticks.some(({ checked }) => checked) ? "ticks" : "score");
    goTo([...cards.slice(place + 1), ...cards].find((other) => other.matches(".waiting")));
  } else if (ticks[Number(key) - 1]) ticks[Number(key) - 1].click();
  else return;
  event.preventDefault();
});

addEventListener("click", ({ target }) => target instanceof HTMLImageElement && open(target.src));
addEventListener("beforeunload", (event) => {
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur(); // which saves a comment that is being typed
  if (queue.length) event.preventDefault();
});
show();
cards[0]?.focus({ preventScroll: true });
