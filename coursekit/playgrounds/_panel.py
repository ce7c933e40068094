"""What a playground's function draws on."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from numpy.typing import ArrayLike, NDArray

from coursekit.playgrounds import _svg as svg
from coursekit.playgrounds._svg import BOTTOM, LEFT, RIGHT, TOP, Limits, Ticks

_STEPS = 50
_TINT = 0.12


class Panel:
    """One picture. Places are in the units of its axes, as are `xlim`, `ylim` and `pixel` (2,).

    A `color` is a name from the palette: ink, muted, faint, blue, orange, green, purple, gold or
    red. A `style` is any of `color`, `width`, `dashed`, and `fill`, the opacity of the inside.
    """

    def __init__(self) -> None:
        self._shapes: list[str] = []
        self._words: list[str] = []
        self._title = self._remark = ""
        self.axes((0, 1), (0, 1), frame=False)

    def axes(
        self,
        xlim: Limits,
        ylim: Limits,
        xlabel: str = "",
        ylabel: str = "",
        *,
        xticks: Ticks | None = None,
        yticks: Ticks | None = None,
        equal: bool = False,
        frame: bool = True,
    ) -> None:
        """Set the limits, before drawing. `equal` widens one pair until the scales agree."""
        if not (xlim[0] < xlim[1] and ylim[0] < ylim[1]):
            raise ValueError(f"each pair of limits must rise, unlike {xlim} and {ylim}")
        self.xlim, self.ylim = equal_scales(xlim, ylim) if equal else (xlim, ylim)
        (x0, x1), (y0, y1) = self.xlim, self.ylim
        sx, sy = float((RIGHT - LEFT) / (x1 - x0)), float((TOP - BOTTOM) / (y1 - y0))
        ox, oy = float(LEFT - sx * x0), float(BOTTOM - sy * y0)
        self._scale, self._origin, self.pixel = np.array([[sx, sy], [ox, oy], [1 / sx, -1 / sy]])
        self._map = sx, sy, ox, oy  # for one place at a time, where NumPy is slow
        self._frame = ""
        if frame:
            xticks = svg.ticks(*self.xlim) if xticks is None else xticks
            yticks = svg.ticks(*self.ylim) if yticks is None else yticks
            across = tuple((ox + sx * x, label) for x, label in xticks.items())
            up = tuple((oy + sy * y, label) for y, label in yticks.items())
            self._frame = svg.frame(across, up, xlabel, ylabel)

    def title(self, words: str, keys: Mapping[str, str] | None = None) -> None:
        """A heading, and at its right a legend: `keys` goes from words to their colour."""
        legend = "".join(
            f'<tspan style="fill:var(--{escape(color)})">   {escape(name)}</tspan>'
            for name, color in (keys or {}).items()
        )
        self._title = svg.text(4, 10, words, align="start", kind="title")
        self._title += f'<text x="{RIGHT}" y="10" dy=".35em" text-anchor="end">{legend}</text>'

    def say(self, sentence: str) -> None:
        """A sentence across the panel, such as why it has nothing to show."""
        self._remark = sentence

    def text(self, at: ArrayLike, words: object, color: str = "ink", align: str = "middle") -> None:
        """Words whose "start", "middle" or "end" is at a place. Outside the limits, nothing."""
        x, y = self._pixel(at)
        if LEFT - 0.5 <= x <= RIGHT + 0.5 and TOP - 0.5 <= y <= BOTTOM + 0.5:
            self._words.append(svg.text(x, y, str(words), color, align, "halo"))

    def points(self, X: ArrayLike, y: ArrayLike, size: float = 1) -> None:
        """Points `X` (n, 2) that cannot be moved, marked by their classes `y`, from 0 to 3."""
        pixels, y = self._pixels(X), np.asarray(y, dtype=int)
        self._shapes += [svg.markers(pixels[y == k], k, size) for k in sorted(set(y.tolist()))]

    def rings(self, X: ArrayLike, radius: float = 7.5, width: float = 1, **style: Any) -> None:
        """A ring, of a `radius` in pixels, round each of the points `X` (n, 2)."""
        arc = f"a{radius:g} {radius:g} 0 1 0 "
        circle = f"M%.1f %.1fm{-radius:g} 0{arc}{2 * radius:g} 0{arc}{-2 * radius:g} 0"
        self._shapes.append(svg.path(svg.each(circle, self._pixels(X)), width=width, **style))

    def curve(self, X: ArrayLike, **style: Any) -> None:
        """The line through the points `X` (n, 2) in turn."""
        self._shapes.append(svg.path(svg.polyline(self._pixels(X)), **style))

    def segments(self, tails: ArrayLike, heads: ArrayLike, **style: Any) -> None:
        """A straight piece from each of `tails` (n, 2) to its one of `heads`."""
        ends = np.hstack(np.broadcast_arrays(self._pixels(tails), self._pixels(heads)))
        self._shapes.append(svg.path(svg.each("M%.1f %.1fL%.1f %.1f", ends), **style))

    def line(self, normal: ArrayLike, offset: float, **style: Any) -> None:
        """The line normal·x + offset = 0, across the panel. A zero normal draws nothing."""
        if np.any(normal):
            self._shapes.append(svg.path(svg.polyline(self._half(normal, offset)[:2]), **style))

    def side(self, normal: ArrayLike, offset: float, color: str) -> None:
        """Tint the side on which normal·x + offset > 0."""
        if np.any(normal):
            outline = svg.polyline(self._half(normal, offset))
            self._shapes.append(svg.path(outline, color, width=0, fill=_TINT))

    def arrow(self, tail: ArrayLike, head: ArrayLike, **style: Any) -> None:
        """An arrow from one point to another."""
        start, end = self._pixels(tail)[0], self._pixels(head)[0]
        if length := np.hypot(*(end - start)):
            u, v = (start - end) * min(7 / length, 0.5)
            barbs = end + [[u - v / 2, v + u / 2], [0, 0], [u + v / 2, v - u / 2]]
            self._shapes.append(svg.path(svg.polyline([start, end]) + svg.polyline(barbs), **style))

    def bars(self, x: ArrayLike, heights: ArrayLike, span: float = 0.8, color: str = "ink") -> None:
        """Bars `span` wide, from 0 to each of `heights` (n,), centred on `x` (n,)."""
        x = np.asarray(x, dtype=float)
        feet = self._pixels(np.column_stack([x - span / 2, 0 * x]))
        tops = self._pixels(np.column_stack([x + span / 2, heights]))
        outline = svg.each("M%.1f %.1fH%.1fV%.1fH%.1fz", np.hstack([feet, tops, feet[:, :1]]))
        self._shapes.append(svg.path(outline, color, width=0, fill=0.85))

    def field(self, f: Callable[[NDArray[Any]], ArrayLike]) -> NDArray[Any]:
        """`f` of points (n, 2), on a grid over the panel: for `contours` and `regions`."""
        u, v = (_grid(_STEPS, _STEPS).reshape(2, -1) - self._origin[:, None]) / self._scale[:, None]
        values = np.asarray(f(np.column_stack([u, v])), dtype=float)
        return values.reshape(_STEPS, _STEPS, *values.shape[1:])

    def contours(self, field: NDArray[Any], levels: Iterable[float], **style: Any) -> None:
        """The curves on which a `field` takes each of the `levels`."""
        tracer = _tracer(field)
        curves = [curve for level in levels for curve in tracer.lines(level)]
        self._shapes.append(svg.path("".join(map(svg.polyline, curves)), **style))

    def regions(self, field: NDArray[Any], classes: ArrayLike | None = None) -> None:
        """Tint each place by the class with the highest score in a `field`.

        A field of one score is for two classes, and positive for the second. `classes` says which
        class each score is for, if some have no points.
        """
        ks = np.asarray(range(4) if classes is None else classes)
        if field.ndim == 2:
            tracer, far = _tracer(field), 2 * np.abs(field).max() + 1
            parts = [tracer.filled(-far, 0), tracer.filled(0, far)]
        else:
            leads = [field[..., i] - np.delete(field, i, 2).max(2) for i in range(field.shape[2])]
            parts = [_tracer(lead).filled(0, 2 * np.abs(lead).max() + 1) for lead in leads]
        edge = 0.5 * (field.ndim == 3)  # tints alone are too faint to tell several classes apart
        for k, part in zip(ks, parts, strict=False):
            rings = [
                r for places, ends in zip(*part, strict=True) for r in np.split(places, ends[1:-1])
            ]
            outline = "".join(map(svg.polyline, rings))
            self._shapes.append(svg.path(outline, svg.COLOURS[k], width=edge, fill=_TINT))

    def _half(self, normal: ArrayLike, offset: float) -> NDArray[Any]:
        """In pixels, a box over the panel's part of a half-plane. It begins with the edge."""
        (sx, sy, ox, oy), far = self._map, svg.WIDTH
        (a, b), x, y = np.ravel(normal).tolist(), (LEFT + RIGHT) / 2, (TOP + BOTTOM) / 2
        length = math.hypot(a / sx, b / sy) or math.nan
        u, v = a / sx / length, b / sy / length
        edge = min(max(-(u * (x - ox) + v * (y - oy) + float(offset) / length), -far), far)
        corners = (edge, -far), (edge, far), (far, far), (far, -far)
        return np.array([(x + s * u - t * v, y + s * v + t * u) for s, t in corners])

    def _pixel(self, at: ArrayLike) -> tuple[float, float]:
        (sx, sy, ox, oy), (x, y) = self._map, np.asarray(at, dtype=float).ravel().tolist()
        return ox + sx * x, oy + sy * y

    def _pixels(self, X: ArrayLike) -> NDArray[Any]:
        return self._origin + self._scale * np.asarray(X, dtype=float).reshape(-1, 2)

    def _html(self, marks: str = "") -> str:
        """The panel, with the `marks` that the reader moves on top."""
        x, y, width, height = LEFT - 1, TOP - 1, RIGHT - LEFT + 2, BOTTOM - TOP + 2
        clip = f'x="{x}" y="{y}" width="{width}" height="{height}"'
        remark = f'<p class="playground-remark">{escape(self._remark)}</p>' * bool(self._remark)
        return (
            f'<svg viewBox="0 0 {svg.WIDTH} {svg.HEIGHT}"><g aria-hidden="true">'
            f"<g>{self._frame}</g><g>{self._title}</g>"
            f'<svg {clip} viewBox="{x} {y} {width} {height}">{"".join(self._shapes)}</svg>'
            f"<g>{''.join(self._words)}</g></g>{marks}</svg>{remark}"
        )


def equal_scales(xlim: Limits, ylim: Limits) -> tuple[Limits, Limits]:
    """The limits, with one pair widened so that a unit is as long on both axes."""
    unit = max((xlim[1] - xlim[0]) / (RIGHT - LEFT), (ylim[1] - ylim[0]) / (BOTTOM - TOP))
    x, dx = sum(xlim) / 2, unit * (RIGHT - LEFT) / 2
    y, dy = sum(ylim) / 2, unit * (BOTTOM - TOP) / 2
    return (x - dx, x + dx), (y - dy, y + dy)


@functools.lru_cache(maxsize=4)
def _grid(rows: int, columns: int) -> NDArray[Any]:
    """The pixels across and up, (2, rows, columns), of a field's values."""
    return np.array(np.meshgrid(np.linspace(LEFT, RIGHT, columns), np.linspace(BOTTOM, TOP, rows)))


def _tracer(field: NDArray[Any]) -> Any:
    """What `contourpy.contour_generator` makes, whose masked arrays cost more than the tracing."""
    x, y = _grid(*field.shape)
    return SerialContourGenerator(
        x,
        y,
        field,
        ~np.isfinite(field),
        corner_mask=True,
        line_type=LineType.Separate,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
