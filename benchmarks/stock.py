"""A playground's `Panel` on matplotlib Axes, so that stock `interact` can show the same drawing."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from coursekit import plot
from coursekit.interactive.palette import LIGHT
from coursekit.playgrounds import Panel


class StockPanel(Panel):
    """Each verb makes the plainest artist that shows the same shape."""

    def __init__(self, ax: Axes):
        self.ax = ax
        super().__init__()

    def axes(self, *arguments: Any, **options: Any) -> None:
        super().axes(*arguments, **options)
        self.ax.set(xlim=self.xlim, ylim=self.ylim)
        self.ax.axis("on" if options.get("frame", True) else "off")

    def title(self, words: str, keys: object = None) -> None:
        self.ax.set_title(words)

    def text(self, at: ArrayLike, words: object, color: str = "ink", align: str = "") -> None:
        x, y = np.ravel(at)
        self.ax.text(x, y, str(words), color=LIGHT[color], clip_on=True)

    def points(self, X: ArrayLike, y: ArrayLike, size: float = 1) -> None:
        plot.points(self.ax, np.reshape(X, (-1, 2)), y)

    def rings(self, X: ArrayLike, *_: Any, **style: Any) -> None:
        plot.rings(self.ax, X)

    def curve(self, X: ArrayLike, **style: Any) -> None:
        self.ax.plot(*np.transpose(X))

    def segments(self, tails: ArrayLike, heads: ArrayLike, **style: Any) -> None:
        ends = np.broadcast_arrays(np.reshape(tails, (-1, 2)), np.reshape(heads, (-1, 2)), np.nan)
        self.curve(np.stack(ends, axis=1).reshape(-1, 2))

    def line(self, normal: ArrayLike, offset: float, **style: Any) -> None:
        plot.line(self.ax, normal, offset)

    def side(self, normal: ArrayLike, offset: float, color: str) -> None:
        self.ax.fill(*((self._half(normal, offset) - self._origin) / self._scale).T, alpha=0.11)

    def arrow(self, tail: ArrayLike, head: ArrayLike, **style: Any) -> None:
        plot.arrow(self.ax, tail, head)

    def bars(self, x: ArrayLike, heights: ArrayLike, span: float = 0.8, color: str = "ink") -> None:
        self.ax.bar(x, heights, span, color=LIGHT[color])

    def contours(self, field: NDArray[Any], levels: Iterable[float], **style: Any) -> None:
        self.ax.contour(field, sorted(levels), extent=(*self.xlim, *self.ylim))

    def regions(self, field: NDArray[Any], classes: object = None) -> None:
        winner = field if field.ndim == 2 else field.argmax(axis=2)
        self.ax.contourf(winner, 1, extent=(*self.xlim, *self.ylim), alpha=0.14)
