// A playground's lists, boxes, buttons and controls: what each does, and making them agree with the state.

/** @import {Marks} from "./marks.js" */
/** @import {Session} from "./session.js" */
import { controlsOf } from "../controls/control.js";
import { all, counted, messageOf, one } from "../shared/dom.js";

/**
 * @param {HTMLElement} stage
 * @param {Session} session
 * @param {Marks} marks
 * @param {(sentence: string) => void} say
 * @returns {() => void} Shows the state.
 */
export function wireInputs(stage, session, marks, say) {
  const shows = [
    settings(stage, session),
    coordinates(stage, marks, say),
    data(stage, session, say),
    lists(stage, session, marks),
    legend(stage, session, marks),
    buttons(stage, session, marks),
  ];
  pasting(stage, session, say);
  return () => {
    for (const show of shows) show();
  };
}

/**
 * Even a write that changes nothing costs the browser a new layout.
 * @template {Element} Node
 * @template {keyof Node} Name
 * @param {Node} node
 * @param {Name} name
 * @param {Node[Name]} value
 */
function set(node, name, value) {
  if (node[name] !== value) node[name] = value;
}

/** @type {(stage: HTMLElement, action: string) => HTMLButtonElement} */
const button = (stage, action) => one(stage, `[data-do="${action}"]`);

/**
 * @param {HTMLElement} stage
 * @param {Session} session
 */
function settings(stage, session) {
  const controls = controlsOf(stage);
  for (const control of controls) {
    let sliding = false;
    control.input.addEventListener("input", () => {
      session.change({ settings: { ...session.state.settings, [control.name]: control.text } }, sliding);
      sliding = true;
    });
    control.input.addEventListener("change", () => {
      sliding = false;
    });
  }
  return () => {
    for (const control of controls) control.position = control.texts.indexOf(session.state.settings[control.name]);
  };
}

/**
 * @param {HTMLElement} stage
 * @param {Marks} marks
 * @param {(sentence: string) => void} say
 */
function coordinates(stage, marks, say) {
  const inputs = all(stage, "[data-axis]", HTMLInputElement);
  const typing = new Set();
  for (const [i, input] of inputs.entries()) {
    input.addEventListener("input", () => typing.add(input));
    input.addEventListener("blur", () => typing.delete(input));
    input.addEventListener("change", () => {
      const typed = input.value.normalize("NFKC").trim().replace("−", "-");
      const parts = typed.replaceAll(",", ".").split("/");
      const [above, below = 1, ...more] = parts.map((part) => (part.trim() ? Number(part) : Number.NaN));
      typing.delete(input);
      if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(typed)) say(`"${typed}" has two readings; type it without a comma.`);
      else if (more.length || !Number.isFinite(above / below)) say(`"${typed}" is not a number such as 2.5 or 1/3.`);
      else if (marks.place) marks.put(marks.place.with(i, above / below));
    });
  }
  return () => {
    for (const [i, input] of inputs.entries()) {
      set(one(input.parentElement ?? stage, "span"), "textContent", marks.session.state.axes[i]);
      set(input, "disabled", !marks.place);
      if (!typing.has(input)) set(input, "value", `${marks.place?.[i] ?? ""}`);
    }
  };
}

/**
 * The list of presets. After them come "Your own", and the points that were put aside.
 * @param {HTMLElement} stage
 * @param {Session} session
 * @param {(sentence: string) => void} say
 */
function data(stage, session, say) {
  const select = one(stage, '[data-part="preset"]', HTMLSelectElement);
  const [group, titles] = [one(select, "optgroup"), session.setup.presets.map(([title]) => title)];
  select.addEventListener("change", async () => {
    const aside = session.work.aside?.[select.selectedIndex - titles.length - 1];
    if (!aside) return session.open(titles[select.selectedIndex]);
    try {
      session.replace({ ...session.work, state: await session.checked({ state: aside }), own: true });
    } catch (error) {
      say(`Those points could not be opened: ${messageOf(error)}.`);
    }
  });
  return () => {
    const { own, preset, aside = [] } = session.work;
    const texts = aside.map(({ y }) => `Your ${counted(y.length, "point")}`);
    if (group.textContent !== texts.join("")) group.replaceChildren(...texts.map((text) => new Option(text)));
    set(group, "hidden", !texts.length);
    set(select, "selectedIndex", own || !titles.includes(preset) ? titles.length : titles.indexOf(preset));
  };
}

/**
 * @param {HTMLElement} stage
 * @param {Session} session
 * @param {Marks} marks
 */
function lists(stage, session, marks) {
  const [chosen, label] = ["chosen", "label"].map((name) => one(stage, `[data-part="${name}"]`, HTMLSelectElement));
  chosen.addEventListener("change", () => marks.choose(marks.keys[chosen.selectedIndex]));
  label.addEventListener("change", () => marks.relabel(label.selectedIndex));

  const listed = new Map();
  /** @type {(select: HTMLSelectElement, texts: string[], index: number) => void} */
  const list = (select, texts, index) => {
    const joined = texts.join("\n");
    if (listed.get(select) !== joined) select.replaceChildren(...texts.map((text) => new Option(text)));
    listed.set(select, joined);
    set(select, "selectedIndex", index);
  };
  return () => {
    const [{ state, setup }, { keys, chosen: key = -1 }] = [session, marks];
    const names = keys.map((each) => (typeof each === "number" ? `Point ${each + 1}` : setup.handles[each]));
    const k = typeof key === "number" ? state.y[key] : undefined;
    list(chosen, names, keys.indexOf(key));
    list(label, state.names, k ?? -1);
    set(label, "disabled", k === undefined);
  };
}

/**
 * @param {HTMLElement} stage
 * @param {Session} session
 * @param {Marks} marks
 */
function legend(stage, session, marks) {
  const brushes = all(stage, ".playground-legend button");
  const show = () => {
    for (const [k, brush] of brushes.entries()) {
      set(one(brush, "span"), "textContent", session.state.names[k]);
      set(brush, "ariaPressed", `${k === marks.brush}`);
    }
  };
  for (const [k, brush] of brushes.entries()) {
    brush.addEventListener("click", () => {
      marks.brush = k;
      show();
    });
  }
  return show;
}

/**
 * A button with nothing to do is not disabled, or it would drop the focus.
 * @param {HTMLElement} stage
 * @param {Session} session
 * @param {Marks} marks
 */
function buttons(stage, session, marks) {
  const [undo, remove] = [button(stage, "undo"), button(stage, "remove")];
  undo.addEventListener("click", () => session.undo());
  remove.addEventListener("click", () => marks.remove());
  button(stage, "add").addEventListener("click", () => marks.add());
  button(stage, "reset").addEventListener("click", () => session.open(session.work.preset));
  return () => {
    set(undo, "ariaDisabled", `${!session.past.length}`);
    set(remove, "ariaDisabled", `${typeof marks.chosen !== "number"}`);
  };
}

/**
 * @param {HTMLElement} stage
 * @param {Session} session
 * @param {(sentence: string) => void} say
 */
function pasting(stage, session, say) {
  const [table, opener] = [one(stage, '[data-part="table"]'), button(stage, "table")];
  const box = one(table, "textarea", HTMLTextAreaElement);
  opener.addEventListener("click", () => {
    table.hidden = !table.hidden;
    opener.ariaExpanded = `${!table.hidden}`;
    box.focus();
  });
  button(stage, "paste").addEventListener("click", async () => {
    try {
      const state = await session.checked({ state: session.state, paste: box.value });
      const classes = state.names.filter((_, k) => state.y.includes(k));
      session.replace({ ...session.work, state, own: true });
      say(`Read ${state.y.length} points. The classes, in order: ${classes.join(", ")}.`);
    } catch (error) {
      say(`Nothing was changed: ${messageOf(error)}.`);
    }
    one(stage, '[data-part="notice"]').scrollIntoView({ block: "nearest" });
  });
}
