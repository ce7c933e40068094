// Between a panel's pixels and the units of its axes. Moves are rounded, so that coordinates are easy to read.

export class Scale {
  /**
   * @param {number[]} box The plotting area's left, top, right and bottom, in pixels.
   * @param {number[][]} limits Of each axis. Points on a line have only one.
   */
  constructor([left, top, right, bottom], limits) {
    this.limits = limits;
    this.edges = [
      [left, right],
      [bottom, top],
    ];
  }

  get middle() {
    return this.edges.map(([from, to]) => (from + to) / 2);
  }

  /**
   * How far a place is across the area and up it, from 0 to 1.
   * @param {number[]} pixels
   */
  shares(pixels) {
    return this.edges.map(([from, to], i) => (pixels[i] - from) / (to - from));
  }

  /** @param {number[]} pixels */
  toData(pixels) {
    const shares = this.shares(pixels);
    return this.limits.map(([low, high], i) => rounded(low + shares[i] * (high - low), [low, high]));
  }

  /** @param {number[]} at */
  toPixels(at) {
    return this.limits.map(([low, high], i) => {
      const [from, to] = this.edges[i];
      return from + clamp((at[i] - low) / (high - low), 0, 1) * (to - from);
    });
  }

  /**
   * A place, moved by so many steps of an arrow key along each axis.
   * @param {number[]} at
   * @param {number[]} steps
   */
  stepped(at, steps) {
    return this.limits.map(([low, high], i) => {
      const unit = grain(high - low);
      const stride = unit * ((high - low) / unit < 400 ? 5 : 10);
      return steps[i] ? rounded(at[i] + steps[i] * stride, [low, high]) : at[i];
    });
  }
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(a: number[], b: number[]) => number} */
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {number} span */
const grain = (span) => 10 ** Math.floor(Math.log10(span / 250));

/**
 * @param {number} value
 * @param {number[]} limits
 */
function rounded(value, [low, high]) {
  const unit = grain(high - low);
  const count = clamp(Math.round(value / unit), Math.ceil(low / unit), Math.floor(high / unit));
  return Number((count * unit).toPrecision(13));
}
