export function start() {
// What a playground has on the page but not in a notebook: Start, links, and an editor for its code.

// A link is #playground=NAME&v=1&data=STATE, with the state as JSON in base64url. It holds no code.
const playgroundLink = {
  write(name, state) {
    const bytes = Array.from(new TextEncoder().encode(JSON.stringify(state)), (b) => String.fromCharCode(b));
    const data = btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    return new URL(`#${new URLSearchParams({ playground: name, v: 1, data })}`, location).href;
  },
  fields: () => new URLSearchParams(location.hash.slice(1)),
  read(fields) {
    if (fields.get("v") !== "1") throw new Error("it was made by another version of this course");
    try {
      const bytes = atob(fields.get("data").replaceAll("-", "+").replaceAll("_", "/"));
      return JSON.parse(new TextDecoder().decode(Uint8Array.from(bytes, (c) => c.charCodeAt(0))));
    } catch {
      throw new Error("it is cut short or damaged");
    }
  },
};

for (const figure of document.querySelectorAll("figure.playground")) {
  const { name, rules } = figure.dataset;
  const part = (which) => figure.querySelector(`[data-part="${which}"]`);
  const original = part("code").querySelector("textarea").defaultValue;
  const report = (text) => Object.assign(part("printed"), { textContent: text, hidden: !text });
  let [code, box, link] = [original, null, null];

  const view = playgroundView(figure, async (request) => {
    const sent = code;
    try {
      const answer = await python.ask({ ...request, rules, code: sent });
      if (answer.panels) report([answer.printed, sent !== original && answer.traceback].filter(Boolean).join(""));
      return answer;
    } catch ({ message }) {
      if (sent === original) return { failed: message };
      if (code === sent) code = original;
      report(`${message}\nYour code is kept above. Until you run it again, the playground uses its own.`);
      return { failed: message };
    }
  });

  const tell = (sentence, share) => {
    part("status").textContent = sentence;
    const bar = figure.querySelector("progress");
    bar.hidden = figure.dataset.state !== "loading";
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  };

  async function followLink() {
    const fields = link;
    link = null;
    try {
      const refused = await view.load({ state: playgroundLink.read(fields) });
      if (refused) throw new Error(refused);
    } catch ({ message }) {
      view.say(`The link could not be opened: ${message}.`);
    }
  }

  function noticeLink(event) {
    if (playgroundLink.fields().get("playground") !== name) return;
    link = playgroundLink.fields();
    if (event) reveal(figure);
    if (figure.dataset.state === "live") return followLink();
    if (!python.missing) tell(`Press Start to see the points of your link. It downloads Python (${python.size}) once.`);
  }

  part("start").addEventListener("click", async () => {
    if (figure.dataset.state !== "still") return;
    figure.dataset.state = "loading";
    tell("Loading Python…");
    try {
      await python.ready(tell);
    } catch ({ message }) {
      figure.dataset.state = "still";
      return tell(message);
    }
    await view.refresh();
    if (link) await followLink();
    const focused = document.activeElement === part("start");
    view.wake();
    if (focused) figure.querySelector('[tabindex="0"]:is(.point, .handle)')?.focus({ preventScroll: true });
  });

  part("actions").append(...part("page-actions").children);
  part("share").addEventListener("click", async () => {
    const address = playgroundLink.write(name, view.state());
    history.replaceState(null, "", address);
    try {
      await navigator.clipboard.writeText(address);
      view.say("The link is copied. It holds these points and settings, and no code.");
    } catch {
      view.say("The link is in the address bar. It holds these points and settings, and no code.");
    }
  });

  const run = () => ((code = box.text), view.refresh());
  part("edit").addEventListener("click", () => {
    part("code").hidden = !part("code").hidden;
    part("edit").setAttribute("aria-expanded", !part("code").hidden);
    box ??= codeBox(part("code").querySelector("textarea"), { run });
  });
  part("run").addEventListener("click", run);
  part("restore").addEventListener("click", () => ((box.text = original), run()));

  tell(python.missing ?? `Move the points yourself. This downloads Python (${python.size}) once.`);
  noticeLink();
  addEventListener("hashchange", noticeLink);
}
}
