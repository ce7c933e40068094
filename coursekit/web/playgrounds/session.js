// The reader's state and its past, and the asking of Python for its scene.

/**
 * As in `playgrounds/_state.py`. A state is replaced, never changed.
 * @typedef {object} State
 * @property {number[][]} X
 * @property {number[]} y
 * @property {number[][]} limits
 * @property {string[]} names
 * @property {string[]} axes
 * @property {Record<string, number[]>} handles
 * @property {Record<string, string>} settings
 */

/**
 * What the author fixed, from `playgrounds/_markup.py`. A preset has a title, and a handle a label.
 * @typedef {{presets: [string, State][], most: number, box: number[], planes: number, handles: Record<string, string>}} Setup
 *
 * A state, with the preset that Reset returns to. Points that were pasted or linked are the reader's `own`.
 * Points that they made, and then left for others, are put `aside`.
 * @typedef {{state: State, preset: string, own: boolean, aside?: State[]}} Work
 *
 * As in `playgrounds/_scene.py`. `failed` says why Python gave no answer of its own.
 * @typedef {{state: unknown, paste?: string, check?: boolean}} Request
 * @typedef {{state?: State, panels?: string[], readout?: string, refused?: string, failed?: string}} Answer
 * @typedef {(request: Request) => Promise<Answer>} Ask
 */

/**
 * @typedef {object} Listener
 * @property {() => void} changed The state is new, and its scene is yet to come.
 * @property {(answer: Answer) => void} answered
 * @property {(busy: boolean) => void} waiting
 * @property {(midway: boolean) => void} edited The reader has changed the state. More of the same move may follow.
 */

const MOST_ASIDE = 5;

export class Session {
  /** @type {Work[]} */
  past = [];
  #stale = false;
  /** @type {Promise<void> | undefined} */
  #asking;

  /**
   * @param {Setup} setup
   * @param {Ask} ask
   * @param {Listener} listener
   */
  constructor(setup, ask, listener) {
    const [preset, state] = setup.presets[0];
    this.setup = setup;
    this.ask = ask;
    this.listener = listener;
    /** @type {Work} */
    this.work = { state, preset, own: false };
    /** The state that the picture shows. */
    this.drawn = state;
  }

  get state() {
    return this.work.state;
  }

  /**
   * @param {Partial<State>} edits
   * @param {boolean} [midway] It continues a move, and one Undo takes all of that back.
   */
  change(edits, midway = false) {
    this.edit({ ...this.work, state: { ...this.state, ...edits } }, midway);
  }

  /** @param {Work} work */
  edit(work, midway = false) {
    if (!midway) this.past.push(this.work);
    this.show(work);
    this.listener.edited(midway);
  }

  undo() {
    const last = this.past.pop();
    if (!last) return;
    this.show(last);
    this.listener.edited(false);
  }

  /** @param {string} title Of a preset. If there is none such, the first opens. */
  open(title) {
    const { presets } = this.setup;
    const [preset, state] = presets.find(([each]) => each === title) ?? presets[0];
    this.replace({ state, preset, own: false });
  }

  /**
   * Show other points altogether. Those that the reader made stay within reach, after a reload too.
   * @param {Work} work
   */
  replace(work) {
    const points = (/** @type {State} */ { X, y }) => JSON.stringify([X, y]);
    const known = [work.state, ...this.setup.presets.map(([, preset]) => preset)].map(points);
    const made = [this.state, ...(this.work.aside ?? [])].filter((state) => state.y.length);
    const aside = made.filter((state, i) => ![...known, ...made.slice(0, i).map(points)].includes(points(state)));
    this.edit({ ...work, aside: aside.slice(0, MOST_ASIDE) });
  }

  /**
   * Data from outside as a whole state, or else an error with Python's reason.
   * @param {Request} request
   */
  async checked(request) {
    const { state, refused, failed } = await this.ask({ ...request, check: true });
    if (!state) throw new Error(refused ?? failed);
    return state;
  }

  /** @param {Work} work */
  show(work) {
    this.work = work;
    this.refresh();
    this.listener.changed();
  }

  /** One request is out at a time, and the next takes the newest state: a drag builds no queue. */
  refresh() {
    this.#stale = true;
    this.#asking ??= this.#catchUp();
  }

  /** Resolves once the picture is that of the state. */
  async idle() {
    await this.#asking;
  }

  async #catchUp() {
    this.listener.waiting(true);
    while (this.#stale) {
      this.#stale = false;
      const sent = this.state;
      const answer = await this.ask({ state: sent });
      this.drawn = answer.state ?? this.drawn;
      if (this.state === sent && (answer.state || answer.refused)) {
        this.work = { ...this.work, state: this.drawn }; // Python may have widened the axes
        if (answer.refused) this.listener.edited(false);
      }
      this.listener.answered(answer);
    }
    this.#asking = undefined;
    this.listener.waiting(false);
  }
}
