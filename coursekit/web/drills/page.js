export function start() {
// Brings drills and questions to life in a page, and remembers how each went.

const practice = {}; // scripts add the items, by name
const loadedScripts = new Map();

function loadItems(src) {
  const load = (onload, fail) => {
    const onerror = () => (loadedScripts.delete(src), fail(new Error("The answers could not be loaded. Check your connection, and try again.")));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  };
  if (!loadedScripts.has(src)) loadedScripts.set(src, new Promise(load));
  return loadedScripts.get(src);
}

// A drill keeps its numbers and what was typed until it is solved. `anew` moves on regardless.
function practise(box, name, { anew = false, changed = () => {} } = {}) {
  const { kind, variants } = practice[name];
  const keep = (values) => {
    if (values.helped) values.passed = saved.get(name).passed ?? false;
    saved.update(name, values);
    box.toggleAttribute("data-passed", Boolean(saved.get(name).passed));
    changed();
  };
  const before = kind === "drill" ? saved.get(name) : {};
  let number = Number.isInteger(before.variant) ? Math.abs(before.variant) % variants.length : 0;
  const renew = () => {
    number = (number + 1) % variants.length;
    keep({ variant: number, typed: [], helped: false, solved: false });
    view.show(variants[number]);
  };
  const view = drillView(box, { renew, keep });
  if (anew || before.solved) renew();
  else view.show(variants[number], { typed: number ? [] : view.typed(), ...before });
  box.toggleAttribute("data-passed", Boolean(saved.get(name).passed));
  box.dataset.ready = "";
}

(() => {
  const { items, chapter } = document.currentScript.dataset;
  const boxes = [...document.querySelectorAll("form.practice")];
  const start = async () => {
    await loadItems(items);
    for (const box of boxes.filter((box) => !("ready" in box.dataset))) {
      practise(box, `${chapter}:${box.dataset.drill ? `drill-${box.dataset.drill}` : `question-${box.dataset.question}`}`);
    }
  };

  // A button that is pressed before the answers have come waits for them.
  for (const box of boxes) {
    box.addEventListener("click", async ({ target }) => {
      const status = box.querySelector("[role=status]");
      if ("ready" in box.dataset || !target.matches("button") || box.ariaBusy) return;
      [status.textContent, box.ariaBusy] = ["Loading…", "true"];
      await start().then(() => setTimeout(() => target.click()), ({ message }) => (status.textContent = message));
      box.ariaBusy = null;
    });
  }
  if (items) start().catch(() => {}); // a press tries again, and says why it failed
})();
}
