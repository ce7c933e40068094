"""A panel's geometry, and the pieces of SVG that it is drawn with. Lengths are in pixels."""

import functools
import math
from collections.abc import Mapping
from html import escape

import numpy as np
from numpy.typing import ArrayLike

WIDTH, HEIGHT = 300, 270
LEFT, TOP, RIGHT, BOTTOM = BOX = 40, 24, 290, 236
"""The edges of the plotting area."""

COLOURS = ("blue", "orange", "green", "purple")
_MARKERS = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m0-5l4.8 8.4h-9.6z",
    "m-3.6-3.6h7.2v7.2h-7.2z",
    "m0-5l5 5l-5 5l-5-5z",
)

Limits = tuple[float, float]
Ticks = Mapping[float, str]
Placed = tuple[tuple[float, str], ...]


def marker(k: int) -> str:
    """The outline of a point of class `k`, round the origin."""
    return f"M0 0{_MARKERS[k]}"


def markers(pixels: ArrayLike, k: int, size: float = 1) -> str:
    """A point of class `k` at each of `pixels` (n, 2), as one element."""
    outline = each(f"M%.1f %.1f{_MARKERS[k]}", np.asarray(pixels) / size)
    return f'<path class="class-{k}" transform="scale({size:g})" d="{outline}"/>'


def each(pattern: str, rows: ArrayLike) -> str:
    """`pattern`, filled with each finite one of `rows`."""
    numbers = np.asarray(rows, dtype=float)
    numbers = numbers[np.isfinite(numbers).all(axis=1)].clip(-1e6, 1e6)
    return pattern * len(numbers) % tuple(numbers.ravel().tolist())


@functools.lru_cache(maxsize=1024)  # all but one stay where they were
def point(number: int, k: int, name: str, x: float, y: float) -> str:
    """A point of the class `k`, called `name`, that the reader can move."""
    label = f"Point {number}, {escape(name)}"
    return f'<path class="point class-{k}" {_movable(x, y)} d="{marker(k)}" aria-label="{label}"/>'


def handle(label: str, x: float, y: float) -> str:
    """A knob that the reader can move."""
    knob = f'<circle r="9"/>{text(0, 0, label)}'
    return f'<g class="handle" {_movable(x, y)} aria-label="{escape(label)}">{knob}</g>'


def _movable(x: float, y: float) -> str:
    return f'role="button" tabindex="-1" transform="translate({x:.1f} {y:.1f})"'


def polyline(pixels: ArrayLike) -> str:
    """The outline through `pixels` (n, 2)."""
    return each("L%.1f %.1f", pixels).replace("L", "M", 1)


def path(
    outline: str, color: str = "ink", width: float = 1.6, dashed: bool = False, fill: float = 0
) -> str:
    """An outline in a colour of the palette. `fill` is the opacity of its inside."""
    paint = f"var(--{escape(color)})"
    return (
        f'<path style="stroke:{paint};fill:{paint if fill else "none"}" fill-opacity="{fill:g}" '
        f'stroke-width="{width:g}" stroke-dasharray="{"5 3" if dashed else "none"}" d="{outline}"/>'
    )


@functools.lru_cache(maxsize=512)  # most of a scene's words stay where they were
def text(
    x: float, y: float, words: str, color: str = "ink", align: str = "middle", kind: str = ""
) -> str:
    """Words centred vertically on a place. The kind "upright" turns them to read upwards."""
    turn = " rotate(-90)" if "upright" in kind else ""
    return (
        f'<text class="{kind}" transform="translate({x:.1f} {y:.1f}){turn}" dy=".35em" '
        f'text-anchor="{escape(align)}" style="fill:var(--{escape(color)})">'
        f"{escape(words)}</text>"
    )


@functools.lru_cache(maxsize=16)
def ticks(low: float, high: float) -> Ticks:
    """Round numbers within the limits; fewer if they are long to write."""
    for most in (9, 5, 3):
        power = 10.0 ** math.floor(math.log10((high - low) / most))
        step = next(power * m for m in (1, 2, 5, 10) if (high - low) / (power * m) <= most)
        counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        found = {i * step: f"{i * step:.12g}".replace("-", "−") for i in counts}
        if sum(len(label) + 2 for label in found.values()) <= 34:
            break
    return found


@functools.lru_cache(maxsize=16)
def frame(xticks: Placed, yticks: Placed, xlabel: str, ylabel: str) -> str:
    """The two axes, with their ticks by pixel."""
    across, up = dict(xticks), dict(yticks)
    outline = f"M{LEFT} {TOP}V{BOTTOM}H{RIGHT}"
    outline += "".join(f"M{x:.1f} {BOTTOM}v3" for x in across)
    outline += "".join(f"M{LEFT} {y:.1f}h-3" for y in up)
    long = any(len(label) > 3 for label in up.values())
    left, align, kind = (LEFT - 10, "middle", "upright") if long else (LEFT - 5, "end", "")
    return "".join(
        [
            path(outline, "muted", 0.8),
            *(
                text(min(x, WIDTH - 3.4 * len(label)), BOTTOM + 11, label, "muted")
                for x, label in across.items()
            ),
            *(text(left, y, label, "muted", align, kind) for y, label in up.items()),
            text((LEFT + RIGHT) / 2, HEIGHT - 8, xlabel),
            text(8, (TOP + BOTTOM) / 2, ylabel, kind="upright"),
        ]
    )
