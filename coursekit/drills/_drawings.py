"""The answers of a sketch. `web/sketches/marking.js` compares the points that the reader places."""

from abc import abstractmethod
from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from coursekit import web
from coursekit.drills import prose
from coursekit.drills._exact import exact
from coursekit.drills._parts import Answer, Asked, Part, Setting, arrays, stored
from coursekit.drills._plot import Plot


class _Drawing(Answer):
    drill_kind = "sketch"

    def __init__(self, plot: Plot, value: ArrayLike, slips: dict[str, ArrayLike | None]):
        self.plot, self.value, self.slips = plot, np.asarray(value), arrays(slips)

    def backdrop(self) -> str:
        return repr(self.plot._view())

    def is_telling(self) -> bool:
        pairs = combinations([self.value, *self.slips.values()], 2)
        return not any(self._are_alike(a, b) for a, b in pairs)

    def part(self, asked: Asked, setting: Setting) -> Part:
        series = [setting.html(option) for option in asked.options]
        view = {"kind": self.kind, "plot": self.plot._view(), "series": series}
        strokes, rings = self._solution()
        drawn = {"strokes": map(self.plot._pixels, strokes), "rings": self.plot._pixels(rings)}
        slips = [[stored(slip), setting.html(asked.slips[s])] for s, slip in self.slips.items()]
        key = {"kind": self.kind, "points": 2, "frame": self.plot._frame(), "slips": slips}
        return Part(
            label=setting.html(asked.label),
            template="sketches/field.html",
            view=view,
            key=key | {"values": stored(self.value)} | self._rule(),
            exact=prose.html(self._words(), inline=True),
            notes=[f"Look for: {words}" for _, words in slips],
            shown=web.render("sketches/solved.html", **view, **drawn),
        )

    def _rule(self) -> dict[str, Any]:
        return {}

    @abstractmethod
    def _are_alike(self, first: NDArray, second: NDArray) -> bool:
        """Whether a drawing could be taken for both."""

    @abstractmethod
    def _solution(self) -> tuple[list[NDArray], ArrayLike]:
        """The strokes and the rings of a right drawing."""

    @abstractmethod
    def _words(self) -> str:
        """A right drawing, as Markdown."""


class Line(_Drawing):
    """The straight line through two points, as is each slip.

    The reader's must be within `degrees` of its tilt, and pass within the distance `within` of the
    two points' middle. With `within=None` only the tilt counts.
    """

    kind = "line"

    def __init__(
        self,
        plot: Plot,
        through: ArrayLike,
        /,
        degrees: float = 5,
        within: float | None = 0.2,
        **slips: ArrayLike | None,
    ):
        super().__init__(plot, through, slips)
        self.degrees, self.within = degrees, within
        if any(line.shape != (2, 2) for line in (self.value, *self.slips.values())):
            raise ValueError("a line and each of its slips must be two points")

    def _rule(self) -> dict[str, Any]:
        return {"degrees": self.degrees, "within": self.within}

    def _are_alike(self, first: NDArray, second: NDArray) -> bool:
        cosine = abs(_normal(first) @ _normal(second))
        if cosine < np.cos(np.radians(2 * self.degrees)):
            return False
        shift = abs(_normal(second) @ (first.mean(axis=0) - second[0]))
        return self.within is None or bool(shift < 2 * self.within)

    def _solution(self) -> tuple[list[NDArray], ArrayLike]:
        (start, end), plot = self.value.astype(float), self.plot
        with np.errstate(divide="ignore", invalid="ignore"):  # a level line meets two edges only
            edges = np.sort((np.array([plot.low, plot.high]) - start) / (end - start), axis=0)
        return [start + np.outer([np.nanmax(edges[0]), np.nanmin(edges[1])], end - start)], ()

    def _words(self) -> str:
        x, y = self.value[1] - self.value[0]
        if abs(x) < 1e-9:
            at = f" at ${exact(self.value[0, 0])}$" * (self.within is not None)
            return f"vertical{at}, to {self.degrees:g}°"
        height = self.value[0, 1] - self.value[0, 0] * y / x
        place = f", intercept ${exact(height)}$" * bool(self.within)
        return f"slope ${exact(y / x)}$ (to {self.degrees:g}°){place}"


def _normal(line: NDArray) -> NDArray:
    x, y = line[1] - line[0]
    return np.array([-y, x]) / np.hypot(x, y)


class Marks(_Drawing):
    """Which of the plot's points to ring: a mask, or a row for each mask that is right."""

    kind = "marks"

    def __init__(self, plot: Plot, masks: ArrayLike, /, **slips: ArrayLike | None):
        super().__init__(plot, np.atleast_2d(masks), slips)
        self.slips = {name: np.atleast_2d(slip) for name, slip in self.slips.items()}
        for mask in (self.value, *self.slips.values()):
            if mask.dtype != bool or mask.shape[1] != len(plot.points):
                raise ValueError("a mask must have True or False for each of the plot's points")

    def is_telling(self) -> bool:
        some = all(mask.any(axis=1).all() for mask in (self.value, *self.slips.values()))
        return some and super().is_telling()  # a plot with no ring is not answered

    def _are_alike(self, first: NDArray, second: NDArray) -> bool:
        return bool((first[:, None] == second).all(axis=2).any())

    def _solution(self) -> tuple[list[NDArray], ArrayLike]:
        return [], self.plot.points[self.value[0]]

    def _words(self) -> str:
        sets = [_listed(self.plot.points[mask]) for mask in self.value]
        return "; or ".join(sets)


class Curve(_Drawing):
    """The broken line through these crossings of the grid, as is each slip.

    It goes from left to right, and upwards where it is vertical.
    """

    kind = "curve"

    def __init__(self, plot: Plot, corners: ArrayLike, /, **slips: ArrayLike | None):
        super().__init__(plot, corners, slips)
        self.value = self._corners(self.value)
        self.slips = {name: self._corners(slip) for name, slip in self.slips.items()}

    def _corners(self, points: NDArray) -> NDArray:
        """Without repeats, and without the points at which it goes straight on."""
        steps = (points - self.plot.low) / self.plot.step
        if not (np.allclose(steps, steps.round()) and self.plot.holds(points)):
            raise ValueError("every corner of a curve must be a crossing of the plot's grid")
        steps = np.unique(steps.round(), axis=0)
        across, up = np.diff(steps, axis=0).T
        turns = across[:-1] * up[1:] != up[:-1] * across[1:]
        return self.plot.low + steps[np.r_[True, turns, True]] * self.plot.step

    def _are_alike(self, first: NDArray, second: NDArray) -> bool:
        return first.shape == second.shape and np.allclose(first, second)

    def _solution(self) -> tuple[list[NDArray], ArrayLike]:
        return [self.value], ()

    def _words(self) -> str:
        return f"through {_listed(self.value)}"


class Heights(_Drawing):
    """A height at each vertical line of the grid, in a row for each curve that the template lists.

    `example` is one right drawing. Each keyword is a rule: an affine function of such heights, none
    of whose entries may be negative. The first rule that is broken is named, as a slip is.
    """

    kind = "heights"

    def __init__(self, plot: Plot, example: ArrayLike, /, **rules: Callable[[NDArray], ArrayLike]):
        super().__init__(plot, np.atleast_2d(example).astype(float), {})
        if self.value.shape[1] != plot.squares[0] + 1:
            raise ValueError(f"each curve needs {plot.squares[0] + 1} heights")
        self.slips = {name: self._inequalities(name, rule) for name, rule in rules.items()}

    def _inequalities(self, name: str, rule: Callable[[NDArray], ArrayLike]) -> NDArray:
        """A row for each entry of the rule: a weight for each height, and then a constant."""
        constant = np.ravel(rule(0 * self.value))
        units = np.eye(self.value.size).reshape(-1, *self.value.shape)
        weights = np.column_stack([np.ravel(rule(unit)) - constant for unit in units])
        slack = weights @ self.value.ravel() + constant
        if not np.allclose(slack, np.ravel(rule(self.value))) or np.any(slack < -1e-9):
            raise ValueError(f"the rule {name} must be affine, and the example must keep it")
        return np.column_stack([weights, constant])

    def _are_alike(self, first: NDArray, second: NDArray) -> bool:
        return False

    def _solution(self) -> tuple[list[NDArray], ArrayLike]:
        across = np.linspace(self.plot.low[0], self.plot.high[0], self.value.shape[1])
        return [np.column_stack([across, heights]) for heights in self.value], ()

    def _words(self) -> str:
        return "any shape that keeps the question's conditions"


def _listed(points: NDArray) -> str:
    return ", ".join(f"${exact(point)}$" for point in points)
