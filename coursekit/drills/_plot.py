"""The squared paper on which a sketch is drawn."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from coursekit.drills._parts import stored

_LEFT, _TOP, _WIDTH = 38, 12, 270  # of the grid, in the picture's units
_MOST_SQUARES = 20  # along an axis, so that a finger can hit each crossing
_MOST_TICKS = 8


class Plot:
    """A grid of `step`, or of a step for each axis. A reader's points snap to its crossings.

    `points` are drawn with a marker for each of their `classes`, of which there may be three.
    `lines` are dashed, each through its rows. `labels` and `classes` are plain text, or numbers.
    """

    def __init__(
        self,
        x: tuple[float, float],
        y: tuple[float, float],
        step: float | tuple[float, float] = 0.5,
        labels: tuple[str, str] = ("x₁", "x₂"),
        points: ArrayLike = (),
        classes: ArrayLike | None = None,
        lines: Sequence[ArrayLike] = (),
    ):
        self.low, self.high = np.array([x, y], dtype=float).T
        self.step, self.labels = np.broadcast_to(np.asarray(step, dtype=float), 2), labels
        self.points, self.lines = np.reshape(points, (-1, 2)), [np.asarray(v) for v in lines]
        self.classes = np.asarray([""] * len(self.points) if classes is None else classes)
        squares = (self.high - self.low) / self.step
        self.squares = np.round(squares).astype(int)
        if not np.allclose(squares, self.squares) or self.squares.max() > _MOST_SQUARES:
            raise ValueError(f"each axis must be a whole number of steps, up to {_MOST_SQUARES}")
        if not self.holds(self.points) or len(set(self.classes)) > 3:
            raise ValueError("the points must be inside the plot, and of at most three classes")
        same_units = self.step[0] == self.step[1] and 0.5 <= squares[1] / squares[0] <= 1.25
        self.size = _WIDTH * np.array([1, squares[1] / squares[0] if same_units else 0.9])

    def holds(self, points: ArrayLike) -> bool:
        """Whether they are all inside it."""
        return bool(np.all((points >= self.low - 1e-9) & (points <= self.high + 1e-9)))

    def _pixels(self, points: ArrayLike) -> Any:
        share = (np.reshape(points, (-1, 2)) - self.low) / (self.high - self.low)
        return np.round([_LEFT, _TOP + self.size[1]] + share * self.size * [1, -1], 1).tolist()

    def _frame(self) -> dict[str, Any]:
        """What the page needs to turn a tap into a crossing."""
        return {
            "low": stored(self.low),
            "step": stored(self.step),
            "squares": self.squares.tolist(),
            "box": [_LEFT, _TOP, *stored(self.size)],
            "points": stored(self.points),
        }

    def _view(self) -> dict[str, Any]:
        """What `sketches/plot.html` draws."""
        names, kinds = np.unique(self.classes, return_inverse=True)
        signed = names.dtype.kind != "U" and -1 in names
        legend = [(f"{name:+g}" if signed else str(name)).replace("-", "−") for name in names]
        rows = zip(self.points, kinds, strict=True)
        return {
            "box": self._frame()["box"],
            "labels": self.labels,
            "axes": [self._axis(0), self._axis(1)],
            "points": list(zip(self._pixels(self.points), kinds.tolist(), strict=True)),
            "legend": legend if any(legend) else [],
            "lines": [self._pixels(line) for line in self.lines],
            "words": "; ".join(f"{legend[k]} at ({x:g}, {y:g})".strip() for (x, y), k in rows),
        }

    def _axis(self, axis: int) -> list[tuple[float, str]]:
        """Where each line of the grid is, with its number if it has one."""
        values = self.low[axis] + self.step[axis] * np.arange(self.squares[axis] + 1)
        every = next(n for n in (1, 2, 4) if self.squares[axis] / n <= _MOST_TICKS + 2)
        places = [pixel[axis] for pixel in self._pixels(np.column_stack([values, values]))]
        numbered = np.round(values / self.step[axis]) % every == 0
        short = np.allclose(values, values.round(2))
        texts = [
            f"{round(v, 2) + 0:g}" if short else Fraction(v).limit_denominator(100) for v in values
        ]
        rows = zip(places, texts, numbered, strict=True)
        return [(place, str(text).replace("-", "−") * int(shown)) for place, text, shown in rows]
