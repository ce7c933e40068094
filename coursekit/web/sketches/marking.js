// Marks a drawing by the points that the reader placed. `_drawings.py` states the rules.

/** @import {Mark} from "../drills/marks.js" */

/**
 * The grid begins at `low`, and has so many `squares` of `step`. It fills the `box` of the picture.
 * @typedef {{low: number[], step: number[], squares: number[], box: number[], points: number[][]}} Frame
 * @typedef {{kind: string, frame: Frame, values: number[][], slips: [number[][], string][], degrees: number, within: number | null}} Answer
 * @typedef {number[][][]} Drawing The points of each curve. Only "heights" can have several.
 */

/** @type {(text: string) => Drawing} */
export const readDrawing = (text) =>
  text
    .split("|")
    .map((curve) =>
      [...curve.matchAll(/\(([^,]+),([^)]+)\)/g)]
        .map(([, x, y]) => [Number(x), Number(y)])
        .filter((point) => point.every(Number.isFinite)),
    );

/** @type {(point: number[]) => string} */
export const pointText = (point) => `(${point.map((value) => +value.toFixed(4)).join(", ")})`;

/** @type {(drawing: Drawing) => string} */
export const drawingText = (drawing) =>
  drawing.flat().length ? drawing.map((curve) => curve.map(pointText).join(" ")).join(" | ") : "";

/** @type {(frame: Frame, point: number[]) => number[]} In whole steps from the corner. */
export const crossing = ({ low, step }, point) =>
  point.map((value, axis) => Math.round((value - low[axis]) / step[axis]));

/** @type {(points: number[][]) => number[][]} From left to right, and upwards. */
export const inOrder = (points) => points.toSorted(([x, y], [u, v]) => x - u || y - v);

/** @type {(a: number[], b: number[]) => boolean} */
export const isAt = ([x, y], [u, v]) => Math.hypot(x - u, y - v) < 1e-3;

/** @type {Record<string, (answer: Answer, drawing: Drawing) => Mark>} */
const MARKERS = {
  line(answer, [points]) {
    if (points.length < 2 || isAt(points[0], points[1]))
      return { result: "empty", note: "Place two points of the line." };
    const [[x, y], [u, v]] = points;
    /** @type {(line: number[][]) => string} */
    const fault = ([[a, b], [c, d]]) => {
      const length = Math.hypot(u - x, v - y);
      const sine = Math.abs((u - x) * (d - b) - (v - y) * (c - a)) / length / Math.hypot(c - a, d - b);
      const distance = Math.abs((u - x) * ((b + d) / 2 - y) - (v - y) * ((a + c) / 2 - x)) / length;
      if (sine > Math.sin((answer.degrees * Math.PI) / 180)) return "Its tilt is wrong.";
      return answer.within !== null && distance > answer.within
        ? "Its tilt is right, but it is in the wrong place."
        : "";
    };
    return judged(answer, fault);
  },

  marks(answer, [points]) {
    if (!points.length) return { result: "empty", note: "Ring at least one point." };
    const mask = answer.frame.points.map((each) => Number(points.some((point) => isAt(point, each))));
    return judged(answer, (masks) => {
      if (masks.some((right) => `${right}` === `${mask}`)) return "";
      if (masks.length > 1) return "That choice is not one of them.";
      return mask.some((ringed, i) => ringed > masks[0][i])
        ? "You have ringed a point that does not belong."
        : "Those belong, but there is more to ring.";
    });
  },

  curve(answer, [points]) {
    if (points.length < 2) return { result: "empty", note: "Tap each corner of the curve, and both ends." };
    const own = corners(answer.frame, points);
    return judged(answer, (curve) => {
      const right = corners(answer.frame, curve);
      if (`${own}` === `${right}`) return "";
      const first = right.findIndex((corner, i) => `${corner}` !== `${own[i]}`);
      if (first === 0) return "It does not begin at the right point.";
      return `It is right as far as ${pointText(curve.at(first < 0 ? -1 : first - 1) ?? [])}, and its next corner is not.`;
    });
  },

  heights({ frame, values, slips }, drawing) {
    if (values.some((row, i) => drawing[i]?.length !== row.length))
      return {
        result: "empty",
        note: `Give ${values.length > 1 ? "each" : "the"} curve a height at every vertical line.`,
      };
    const heights = [...drawing.flatMap((curve) => inOrder(curve).map(([, y]) => y)), 1];
    const slack = (/** @type {number[]} */ rule) => rule.reduce((sum, weight, i) => sum + weight * heights[i], 0);
    const broken = slips.find(([rules]) => rules.some((rule) => slack(rule) < -frame.step[1] / 100));
    return broken ? { result: "wrong", reason: broken[1] } : { result: "right" };
  },
};

/**
 * @param {Answer} answer
 * @param {string[]} texts
 */
export const markDrawing = (answer, [text]) => MARKERS[answer.kind](answer, readDrawing(text));

/**
 * @param {Answer} answer
 * @param {(right: number[][]) => string} fault How the drawing differs from one, or "" if it does not.
 * @returns {Mark}
 */
function judged({ values, slips }, fault) {
  if (!fault(values)) return { result: "right" };
  const slip = slips.find(([drawing]) => !fault(drawing));
  return { result: "wrong", ...(slip ? { reason: slip[1] } : { note: fault(values) }) };
}

/**
 * The ends of a broken line, and the crossings at which it turns.
 * @param {Frame} frame
 * @param {number[][]} points
 */
function corners(frame, points) {
  const all = inOrder(points.map((point) => crossing(frame, point)));
  return all.filter(([x, y], i) => {
    const [before, after] = [all[i - 1], all[i + 1]];
    return !before || !after || (x - before[0]) * (after[1] - y) !== (y - before[1]) * (after[0] - x);
  });
}
