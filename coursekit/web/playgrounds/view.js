// A playground's one view, for the page and for JupyterLab. It keeps the reader's state, and shows
// the scene that `ask` gets for it from Python. No mathematics happens here.

function playgroundView(figure, ask) {
  const stage = figure.querySelector(".playground-stage");
  const all = (selector) => [...stage.querySelectorAll(selector)];
  const part = (name) => stage.querySelector(`[data-part="${name}"]`);
  const { presets, most, box, planes, handles } = JSON.parse(stage.dataset.view);
  const [panels, brushes, coordinates, settings] = [
    ".playground-panel", ".playground-legend button", "[data-axis]", "[data-setting]",
  ].map(all);
  const readout = stage.querySelector("output");
  const edges = [[box[0], box[2]], [box[3], box[1]]];
  const onALine = coordinates.length === 1;

  // A state is replaced, never changed. `chosen` is a point's number or a handle's name.
  let state = presets[0];
  let source = { preset: 0, own: false };
  let [chosen, brush, drawn] = [0, 0, state];
  let [typing, sliding] = [null, null]; // the inputs in mid-edit
  const past = [];

  // Between the data's units and pixels. Moves are rounded, so that coordinates are easy to read.
  const span = (i) => state.limits[i][1] - state.limits[i][0];
  const grain = (i) => 10 ** Math.floor(Math.log10(span(i) / 250));
  const clamp = (value, [low, high]) => Math.min(Math.max(value, low), high);
  const tidy = (value) => Number(value.toPrecision(13));
  const fit = (value, i) => {
    const [low, high] = state.limits[i].map((limit) => limit / grain(i));
    return tidy(clamp(Math.round(value / grain(i)), [Math.ceil(low), Math.floor(high)]) * grain(i));
  };
  const share = (pixel, i) => (pixel - edges[i][0]) / (edges[i][1] - edges[i][0]);
  const toData = (at) => state.limits.map(([low], i) => fit(low + share(at[i], i) * span(i), i));
  const toPixel = (x, i) =>
    edges[i][0] + clamp((x - state.limits[i][0]) / span(i), [0, 1]) * (edges[i][1] - edges[i][0]);

  const keys = () => [...state.y.keys(), ...Object.keys(handles)];
  const placeOf = (key) => state.X[key] ?? state.handles[key];
  const markOf = (key) =>
    typeof key === "number"
      ? panels[0].querySelectorAll(".point")[key]
      : panels[0].querySelectorAll(".handle")[Object.keys(handles).indexOf(key)];
  const pixelsOf = (mark) => mark.getAttribute("transform").match(/[-\d.e]+(?=[ )])/g).map(Number);
  const say = (sentence) => (sentence || part("notice").firstChild) && (part("notice").textContent = sentence);

  // One request is out at a time, and the next takes the newest state: a drag builds no queue.
  let [stale, working] = [false, null];
  const refresh = () => {
    stale = true;
    return (working ??= (async () => {
      readout.setAttribute("aria-busy", true);
      while (stale) {
        stale = false;
        const sent = state;
        const answer = await ask({ state: sent });
        if (answer.refused) say(`That cannot be used: ${answer.refused}.`);
        if (state === sent && !answer.failed) state = answer.state ?? drawn;
        paint(answer);
      }
      readout.setAttribute("aria-busy", false);
      working = null;
    })());
  };

  const change = (edits, continued = false, from = source) => {
    if (!continued) past.push({ state, source });
    [state, source, sliding] = [{ ...state, ...edits }, from, null];
    say("");
    showState();
    return refresh();
  };

  function paint(answer) {
    const focused = panels[0].contains(document.activeElement);
    const patch = (old, html) => patchFigure(old, Object.assign(old.cloneNode(), { innerHTML: html }));
    if (answer.failed) readout.textContent = answer.failed;
    if (answer.panels) {
      drawn = answer.state;
      answer.panels.forEach((html, i) => patch(panels[i], html));
      patch(readout, answer.readout);
    }
    showState();
    if (focused && document.activeElement !== markOf(chosen)) markOf(chosen)?.focus({ preventScroll: true });
  }

  // Make the inputs agree with the state. The chosen mark follows the hand without waiting.
  function showState() {
    if (!keys().includes(chosen)) chosen = state.y.length ? state.y.length - 1 : keys()[0];
    const [mark, at, isPoint] = [markOf(chosen), placeOf(chosen), typeof chosen === "number"];
    // Even a write that changes nothing costs the browser a new layout.
    const set = (node, name, value) => node[name] != value && (node[name] = value);
    const write = (node, text) => set(node, "textContent", text);
    for (const other of all('.point[tabindex="0"], .handle[tabindex="0"]')) {
      if (other !== mark) other.setAttribute("tabindex", -1);
    }
    mark?.setAttribute("tabindex", 0);
    if (mark && state.y.length === drawn.y.length && state.limits === drawn.limits) {
      const pixels = Object.assign(pixelsOf(mark), at.map(toPixel));
      mark.setAttribute("transform", `translate(${pixels.map((pixel) => pixel.toFixed(1)).join(" ")})`);
    }
    const list = (select, texts, index) => {
      if ([...select.options].map((option) => option.text).join("\n") !== texts.join("\n")) {
        select.replaceChildren(...texts.map((text) => new Option(text)));
      }
      set(select, "selectedIndex", index);
    };
    list(part("chosen"), keys().map((key) => handles[key] ?? `Point ${key + 1}`), keys().indexOf(chosen));
    list(part("label"), state.names, isPoint ? state.y[chosen] : -1);
    set(part("preset"), "selectedIndex", source.own ? presets.length : source.preset);
    part("label").disabled = stage.querySelector('[data-do="remove"]').disabled = !isPoint;
    set(stage.querySelector('[data-do="undo"]'), "ariaDisabled", `${!past.length}`);
    brushes.forEach((button, k) => {
      write(button.lastChild, state.names[k]);
      set(button, "ariaPressed", `${k === brush}`);
    });
    coordinates.forEach((input, i) => {
      write(input.previousSibling, state.axes[i]);
      input.disabled = !at;
      if (input !== typing) input.value = at?.[i] ?? "";
    });
    for (const input of settings) {
      const text = state.settings[input.dataset.setting];
      set(input, property(input), JSON.parse(input.dataset.texts).indexOf(text));
      if (input.type !== "range") continue;
      set(input, "ariaValueText", text);
      write(input.nextSibling, text);
    }
  }

  const moveTo = (at, continued) =>
    change(
      typeof chosen === "number"
        ? { X: state.X.with(chosen, at) }
        : { handles: { ...state.handles, [chosen]: at } },
      continued,
    );
  const relabelAs = (k) => typeof chosen === "number" && change({ y: state.y.with(chosen, k) });
  const open = async (preset) => {
    await change(presets[preset], false, { preset, own: false });
    readout.style.minHeight = "";
  };

  // Data from outside, which Python checks first. Resolves to why it was refused, if it was.
  const load = async (request) => {
    const answer = await ask({ state, ...request });
    if (answer.state) await change(answer.state, false, { ...source, own: true });
    return answer.refused ?? answer.failed;
  };

  const edit = {
    inside: (at) => at.every((pixel, i) => share(pixel, i) >= 0 && share(pixel, i) <= 1),
    // Taking the focus also ends any typing, while the point that it is meant for is still chosen.
    attend: () => panels[0].contains(document.activeElement) || panels[0].focus({ preventScroll: true }),
    drawing: () => part("draw").checked,
    nearest(to, reach) {
      const names = Object.keys(handles);
      const found = [...panels[0].querySelectorAll(".point, .handle")].map((mark, i) => {
        const [at, key] = [pixelsOf(mark), names[i - drawn.y.length] ?? i];
        const [dx, dy] = [to[0] - at[0], to[1] - at[1]];
        if (key === i) return { key, at, gap: Math.hypot(dx, dy) };
        // A handle is larger than a point and lies on top. On a line, its whole height can be held.
        return { key, at, gap: Math.min(Math.hypot(dx, dy) - 4, onALine ? Math.abs(dx) + 0.6 * reach : reach) };
      });
      return found.filter(({ gap }) => gap < reach).sort((a, b) => a.gap - b.gap)[0];
    },
    choose(key, focus) {
      chosen = key;
      showState();
      if (focus) markOf(key)?.focus({ preventScroll: true });
    },
    next: (step) => edit.choose(keys().at((keys().indexOf(chosen) + step) % keys().length), true),
    move: (at, continued) => moveTo(toData(at), continued),
    nudge(steps, continued) {
      const along = onALine ? [steps[0] + steps[1]] : steps;
      const stride = (i) => grain(i) * (span(i) / grain(i) < 400 ? 5 : 10);
      const moved = (x, i) => (along[i] ? fit(x + along[i] * stride(i), i) : x);
      moveTo(placeOf(chosen).map(moved), continued);
    },
    add(at, continued) {
      if (state.y.length >= most) return say(`This playground takes at most ${most} points.`);
      const lane = onALine && at && clamp(Math.floor(share(at[1], 1) * brushes.length), [0, brushes.length - 1]);
      const turn = 2.4 * state.y.length; // without a place: round the middle, each somewhere new
      at ??= [Math.cos(turn), Math.sin(turn)].map((unit, i) => (edges[i][0] + edges[i][1]) / 2 + 30 * unit);
      chosen = state.y.length;
      change({ X: [...state.X, toData(at)], y: [...state.y, Number.isInteger(lane) ? lane : brush] }, continued);
    },
    remove() {
      if (typeof chosen !== "number") return;
      change({ X: state.X.toSpliced(chosen, 1), y: state.y.toSpliced(chosen, 1) });
      if (chosen === undefined) stage.querySelector('[data-do="add"]').focus({ preventScroll: true });
    },
    relabel: () => brushes.length > 1 && relabelAs((state.y[chosen] + 1) % brushes.length),
    undo() {
      const last = past.pop();
      if (last) change(last.state, true, last.source);
    },
    reset: () => open(source.preset),
    table(button) {
      part("table").hidden = !part("table").hidden;
      button.setAttribute("aria-expanded", !part("table").hidden);
      part("table").querySelector("textarea").focus();
    },
    async paste() {
      const read = () => state.names.filter((_, k) => state.y.includes(k)).join(", ");
      const refused = await load({ paste: part("table").querySelector("textarea").value });
      say(refused ? `Nothing was changed: ${refused}.` : `Read ${state.y.length} points. The classes, in order: ${read()}.`);
    },
  };

  const property = (input) => ({ checkbox: "checked", range: "value" })[input.type] ?? "selectedIndex";
  for (const input of settings) {
    input.addEventListener("input", () => {
      const text = JSON.parse(input.dataset.texts)[Number(input[property(input)])];
      change({ settings: { ...state.settings, [input.dataset.setting]: text } }, sliding === input);
      sliding = input;
    });
    input.addEventListener("change", () => (sliding = null));
  }
  coordinates.forEach((input, i) => {
    input.addEventListener("input", () => (typing = input));
    input.addEventListener("blur", () => (typing = null));
    input.addEventListener("change", () => {
      const typed = input.value.normalize("NFKC").trim().replace("−", "-");
      const [above, below = 1, ...more] = typed.replaceAll(",", ".").split("/").map((n) => (n.trim() ? +n : NaN));
      typing = null;
      if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(typed)) say(`"${typed}" has two readings; type it without a comma.`);
      else if (more.length || !Number.isFinite(above / below)) say(`"${typed}" is not a number such as 2.5 or 1/3.`);
      else moveTo(placeOf(chosen).with(i, above / below));
    });
  });
  brushes.forEach((button, k) => button.addEventListener("click", () => ((brush = k), showState())));
  part("preset").addEventListener("change", ({ target }) => open(target.selectedIndex));
  part("chosen").addEventListener("change", ({ target }) => edit.choose(keys()[target.selectedIndex]));
  part("label").addEventListener("change", ({ target }) => relabelAs(target.selectedIndex));
  for (const button of all("[data-do]")) {
    const action = button.dataset.do;
    button.addEventListener("click", () => edit[action](action === "table" ? button : undefined));
  }
  panels.slice(0, planes).forEach((panel) => pointerGestures(panel, edit));
  keyGestures(panels[0], edit);
  panels[0].addEventListener("focusin", ({ target }) => {
    const key = keys().find((key) => markOf(key) === target);
    if (key !== undefined && key !== chosen) edit.choose(key);
  });

  // The readout may grow, but the controls under it never jump back up.
  const holdHeight = new ResizeObserver(([{ contentRect }]) => (readout.style.minHeight = `${contentRect.height}px`));

  return {
    state: () => state,
    refresh,
    load,
    say,
    wake() {
      const picture = stage.querySelector(".playground-picture");
      stage.disabled = picture.firstChild.inert = false;
      picture.setAttribute("role", "group");
      figure.dataset.state = "live";
      holdHeight.observe(readout);
      panels[0].tabIndex = -1;
      showState();
    },
  };
}
