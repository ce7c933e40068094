// A plot to draw on. A tap, a drag or a key changes the drawing, which is kept as text in a hidden input.

/** @import {Field, Kind} from "../drills/view.js" */
/** @import {Drawing, Frame} from "./marking.js" */
import { enter } from "../drills/view.js";
import { all, one } from "../shared/dom.js";
import { crossing, drawingText, inOrder, isAt, markDrawing, pointText, readDrawing } from "./marking.js";

const REACH = 22; // how near a tap must be to a point to take it, in the picture's units
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const inputOf = (/** @type {Field} */ { element }) => one(element, "input", HTMLInputElement);
const drawingOf = (/** @type {Field} */ field) => readDrawing(inputOf(field).value);

/** @type {(frame: Frame, point: number[]) => number[]} */
function pixel({ low, step, squares, box: [left, top, width, height] }, point) {
  const [across, up] = point.map((value, axis) => (value - low[axis]) / step[axis] / squares[axis]);
  return [left + across * width, top + (1 - up) * height];
}

/** @type {(frame: Frame, steps: number[]) => number[]} The crossing that is nearest to so many steps from the corner. */
const snapped = ({ low, step, squares }, steps) =>
  steps.map((count, axis) => low[axis] + step[axis] * Math.max(0, Math.min(squares[axis], Math.round(count))));

/** @type {(frame: Frame, points: number[][], at: number[], reach?: number) => number} Which is nearest, or -1. */
function nearest(frame, points, at, reach = Infinity) {
  const [x, y] = pixel(frame, at);
  const distances = points.map((point) => pixel(frame, point)).map(([u, v]) => Math.hypot(u - x, v - y));
  return distances.indexOf(Math.min(reach, ...distances));
}

/** @type {(points: number[][], point: number[]) => number[][]} */
const toggled = (points, point) =>
  points.some((each) => isAt(each, point)) ? points.filter((each) => !isAt(each, point)) : [...points, point];

/** @type {Record<string, (points: number[][], on: number[], at: number[], frame: Frame) => number[][]>} A tap `at` a place, `on` a crossing. */
const TAPS = {
  line: (points, on, at, frame) =>
    points.length < 2 ? toggled(points, on) : points.with(nearest(frame, points, at), on),
  curve: (points, on) => inOrder(toggled(points, on)),
  heights: (points, on) => inOrder([...points.filter(([x]) => Math.abs(x - on[0]) > 1e-3), on]),
  marks(points, _, at, frame) {
    const point = frame.points[nearest(frame, frame.points, at, REACH)];
    return point ? toggled(points, point) : points;
  },
};

/** @type {Kind} */
export const DRAWING = {
  mark: (field) => markDrawing(field.answer, [inputOf(field).value]),

  paint(field) {
    const { element, answer, view } = field;
    const sharing = view.fields.filter(
      (other) => other !== field && JSON.stringify(other.answer.frame) === JSON.stringify(answer.frame),
    );
    const echoes = sharing
      .filter((other) => other.answer.kind === "line")
      .map((other) => stroke(other.answer, drawingOf(other)[0], "sketch-echo"));
    one(element, "svg > g").innerHTML = echoes.join("") + picture(answer, inputOf(field).value);
  },

  listen(field) {
    const { element, answer } = field;
    const [svg, input, { frame }] = [one(element, "svg", SVGSVGElement), inputOf(field), answer];
    const [left, top, width, height] = frame.box;
    const series = all(element, "[data-series]");
    let cursor = frame.squares.map((/** @type {number} */ count) => count >> 1);
    let held = -1; // the point of a line that is being dragged
    let began = 0; // where a stroke did: one that goes across traces heights, and one that goes down scrolls

    /** @param {{clientX: number, clientY: number}} event */
    function placeOf({ clientX, clientY }) {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
      const steps = [((x - left) / width) * frame.squares[0], (1 - (y - top) / height) * frame.squares[1]];
      return { at: steps.map((count, axis) => frame.low[axis] + count * frame.step[axis]), on: snapped(frame, steps) };
    }

    /** @type {(on: number[], change: (points: number[][]) => number[][]) => void} */
    function draw(on, change) {
      const chosen = Math.max(
        0,
        series.findIndex(({ ariaPressed }) => ariaPressed === "true"),
      );
      const before = drawingOf(field);
      /** @type {Drawing} */
      const curves = Array.from({ length: series.length || 1 }, (_, i) => before[i] ?? []);
      const value = drawingText(curves.with(chosen, change(curves[chosen])));
      if (!input.disabled && value !== input.value) enter(input, { value });
      pointAt(on);
    }

    /** @param {number[]} on */
    function pointAt(on) {
      cursor = crossing(frame, on);
      one(element, ".sketch-cursor").setAttribute("d", `M${pixel(frame, on).join(" ")}m-9 0h18m-9-9v18`);
      one(element, "[aria-live]").textContent = pointText(on).replaceAll("-", "−");
    }

    const tap = (/** @type {{on: number[], at: number[]}} */ { on, at }) =>
      draw(on, (points) => TAPS[answer.kind](points, on, at, frame));
    const grabbed = (/** @type {{clientX: number, clientY: number}} */ event) =>
      answer.kind === "line" ? nearest(frame, drawingOf(field)[0], placeOf(event).at, REACH / 2) : -1;

    svg.addEventListener("click", (event) => held < 0 && tap(placeOf(event)));
    svg.addEventListener("touchstart", (event) => grabbed(event.touches[0]) < 0 || event.preventDefault(), {
      passive: false,
    });
    svg.addEventListener("pointerdown", (event) => {
      [held, began] = [grabbed(event), event.clientX];
      if (held >= 0) svg.setPointerCapture(event.pointerId);
    });
    svg.addEventListener("pointermove", (event) => {
      const place = placeOf(event);
      if (held >= 0 && event.buttons) draw(place.on, (points) => points.with(held, place.on));
      else if (answer.kind === "heights" && event.buttons && Math.abs(event.clientX - began) > 8) tap(place);
    });
    svg.addEventListener("focus", () => svg.matches(":focus-visible") && pointAt(snapped(frame, cursor)));
    svg.addEventListener("keydown", (event) => {
      const on = snapped(
        frame,
        cursor.map(
          (/** @type {number} */ count, /** @type {number} */ axis) => count + (ARROWS[event.key]?.[axis] ?? 0),
        ),
      );
      if (event.key in ARROWS) pointAt(on);
      else if (event.key === " " || event.key === "Enter") tap({ on, at: on });
      else return;
      event.preventDefault();
    });
    for (const button of series) {
      button.addEventListener("click", () => {
        for (const each of series) each.ariaPressed = `${each === button}`;
      });
    }
    one(element, "[data-clear]").addEventListener("click", () => draw(snapped(frame, cursor), () => []));
  },
};

/** @type {(answer: {kind: string, frame: Frame}, text: string) => string} A drawing as SVG. */
export function picture(answer, text) {
  const curves = readDrawing(text).map((points, i) => {
    const [radius, look] =
      answer.kind === "marks" ? [10, "sketch-stroke"] : [answer.kind === "line" ? 5 : 3.5, "sketch-dot"];
    const dots = points
      .map((point) => pixel(answer.frame, point))
      .map(([x, y]) => `<circle class="${look}" cx="${x}" cy="${y}" r="${radius}"/>`);
    return `<g class="sketch-series-${i}">${stroke(answer, points, "sketch-stroke")}${dots.join("")}</g>`;
  });
  return curves.join("");
}

/**
 * The path of a drawing. A line is carried on to the edges of the grid.
 * @param {{kind: string, frame: Frame}} answer
 * @param {number[][]} points
 * @param {string} look
 */
function stroke({ kind, frame }, points, look) {
  if (kind === "marks" || points.length < 2 || isAt(points[0], points[1])) return "";
  let pixels = points.map((point) => pixel(frame, point));
  if (kind === "line") {
    const [start, end] = pixels;
    const along = [end[0] - start[0], end[1] - start[1]];
    const edges = [0, 1]
      .filter((axis) => Math.abs(along[axis]) > 0.1)
      .map((axis) => [0, frame.box[axis + 2]].map((size) => (frame.box[axis] + size - start[axis]) / along[axis]));
    const ends = [
      Math.max(...edges.map((pair) => Math.min(...pair))),
      Math.min(...edges.map((pair) => Math.max(...pair))),
    ];
    pixels = ends.map((share) => start.map((value, axis) => value + share * along[axis]));
  }
  return `<path class="${look}" d="M${pixels.join("L")}"/>`;
}
