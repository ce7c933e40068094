// The points and handles in the first panel: which is chosen, which is under the pointer, and the edits to them.
// Places are in the panel's pixels.

/** @import {Session} from "./session.js" */
import { all } from "../shared/dom.js";
import { apart, clamp, Scale } from "./scale.js";

/**
 * @typedef {number | string} Key A point's number or a handle's name.
 * @typedef {{key: Key, at: number[]}} Mark
 */

export class Marks {
  /** @type {Key | undefined} */
  #chosen = 0;
  /** The class of new points. */
  brush = 0;

  /**
   * @param {HTMLElement} panel
   * @param {Session} session
   * @param {{chose: () => void, say: (sentence: string) => void}} view
   */
  constructor(panel, session, view) {
    this.panel = panel;
    this.session = session;
    this.view = view;
    this.handles = Object.keys(session.setup.handles);
    this.onALine = session.state.limits.length === 1;
    panel.addEventListener("focusin", ({ target }) => {
      const key = this.#drawn().find(([, element]) => element === target)?.[0];
      if (key !== undefined && key !== this.chosen) this.choose(key);
    });
  }

  /** @returns {Key[]} */
  get keys() {
    return [...this.session.state.y.keys(), ...this.handles];
  }

  /** If the chosen point has gone, the last stands in for it. */
  get chosen() {
    const [key, count] = [this.#chosen, this.session.state.y.length];
    if (typeof key === "string" || (key !== undefined && key < count)) return key;
    return count ? count - 1 : this.handles.at(0);
  }

  /** The chosen mark's coordinates. */
  get place() {
    const { chosen, session } = this;
    if (chosen === undefined) return undefined;
    return typeof chosen === "number" ? session.state.X[chosen] : session.state.handles[chosen];
  }

  get #scale() {
    return new Scale(this.session.setup.box, this.session.state.limits);
  }

  /** @returns {[Key, SVGElement][]} */
  #drawn() {
    const count = this.session.drawn.y.length;
    return all(this.panel, ".point, .handle", SVGElement).map((mark, i) => [this.handles[i - count] ?? i, mark]);
  }

  #element() {
    const { chosen } = this;
    if (typeof chosen === "number") return all(this.panel, ".point", SVGElement).at(chosen);
    return chosen === undefined ? undefined : all(this.panel, ".handle", SVGElement)[this.handles.indexOf(chosen)];
  }

  /** Ring the chosen mark, which follows the hand without waiting for Python. */
  show() {
    const [mark, at, { state, drawn }] = [this.#element(), this.place, this.session];
    for (const other of all(this.panel, '[tabindex="0"]', SVGElement)) if (other !== mark) other.tabIndex = -1;
    if (!mark || !at) return;
    if (mark.tabIndex) mark.tabIndex = 0;
    if (state === drawn || state.y.length !== drawn.y.length || `${state.limits}` !== `${drawn.limits}`) return;
    const [x, y = pixelsOf(mark)[1]] = this.#scale.toPixels(at);
    mark.setAttribute("transform", `translate(${x.toFixed(1)} ${y.toFixed(1)})`);
  }

  get focused() {
    return this.panel.contains(document.activeElement);
  }

  focus() {
    const element = this.#element() ?? this.panel;
    if (element !== document.activeElement) element.focus({ preventScroll: true });
  }

  /** Taking the focus also ends any typing, while the point that it is meant for is still chosen. */
  attend() {
    if (!this.focused) this.panel.focus({ preventScroll: true });
  }

  /** @param {number[]} at */
  inside(at) {
    return this.#scale.shares(at).every((share) => share >= 0 && share <= 1);
  }

  /**
   * @param {number[]} to
   * @param {number} reach
   * @returns {Mark | undefined}
   */
  nearest(to, reach) {
    const found = this.#drawn().map(([key, element]) => {
      const at = pixelsOf(element);
      if (typeof key === "number") return { key, at, gap: apart(at, to) };
      // A handle is larger than a point and lies on top. On a line, its whole height can be held.
      const across = this.onALine ? Math.abs(to[0] - at[0]) + 0.6 * reach : reach;
      return { key, at, gap: Math.min(apart(at, to) - 4, across) };
    });
    return found.filter(({ gap }) => gap < reach).sort((a, b) => a.gap - b.gap)[0];
  }

  /** @param {Key | undefined} key */
  choose(key) {
    this.#chosen = key;
    this.view.chose();
  }

  /** @param {number} step */
  next(step) {
    const { keys, chosen = 0 } = this;
    this.choose(keys.at((keys.indexOf(chosen) + step) % keys.length));
    this.focus();
  }

  /** @param {number[]} place In the units of the axes. */
  put(place, midway = false) {
    const { chosen, session } = this;
    if (typeof chosen === "number") session.change({ X: session.state.X.with(chosen, place) }, midway);
    else if (chosen) session.change({ handles: { ...session.state.handles, [chosen]: place } }, midway);
  }

  /** @param {number[]} at */
  move(at, midway = false) {
    this.put(this.#scale.toData(at), midway);
  }

  /** @param {number[]} steps Across and up. On a line, either moves along it. */
  nudge([across, up], midway = false) {
    if (this.place) this.put(this.#scale.stepped(this.place, this.onALine ? [across + up] : [across, up]), midway);
  }

  /** @param {number[]} [at] Without one, round the middle, each somewhere new. */
  add(at, midway = false) {
    const [{ X, y, names }, { most }, scale] = [this.session.state, this.session.setup, this.#scale];
    if (y.length >= most) return this.view.say(`This playground takes at most ${most} points.`);
    const lane = at && clamp(Math.floor(scale.shares(at)[1] * names.length), 0, names.length - 1);
    const turn = 2.4 * y.length;
    const place = scale.toData(at ?? [Math.cos(turn), Math.sin(turn)].map((unit, i) => scale.middle[i] + 30 * unit));
    this.#chosen = y.length;
    this.session.change({ X: [...X, place], y: [...y, this.onALine ? (lane ?? this.brush) : this.brush] }, midway);
  }

  remove() {
    const { chosen, session } = this;
    if (typeof chosen !== "number") return;
    session.change({ X: session.state.X.toSpliced(chosen, 1), y: session.state.y.toSpliced(chosen, 1) });
  }

  /** @param {number} [k] The chosen point's new class. Without one, the next. */
  relabel(k) {
    const [{ y, names }, { chosen }] = [this.session.state, this];
    if (typeof chosen !== "number" || names.length < 2) return;
    this.session.change({ y: y.with(chosen, k ?? (y[chosen] + 1) % names.length) });
  }
}

/** @param {Element} mark */
const pixelsOf = (mark) => (mark.getAttribute("transform")?.match(/[-\d.]+/g) ?? []).map(Number);
