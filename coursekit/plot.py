"""The colours of the course, and its drawings. Each takes matplotlib Axes first.

Only these colours, black and white follow the dark theme. Make a tint with `alpha`.

Importing this module lets matplotlib fall back on a font for Chinese, if one is installed. After
you install one, delete the font list in `matplotlib.get_cachedir()`.
"""

from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from numpy.typing import ArrayLike, NDArray

from coursekit.figures.charts import (
    calibration,
    class_counts,
    confusion,
    histograms,
    intervals,
    learning_curve,
    precision_recall,
    roc,
    weights,
)
from coursekit.figures.style import FALLBACK
from coursekit.interactive.palette import LIGHT, SERIES
from coursekit.interactive.text import shortened
from mlcore import Classifier, lda, preprocessing, projection
from mlcore import inputs as check

__all__ = [
    "BLUE", "COLOURS", "FAINT", "GOLD", "GREEN", "INK", "MARKERS", "MUTED", "ORANGE", "PAPER",
    "PURPLE", "RED", "arrow", "boundary", "calibration", "cells", "class_counts", "confusion",
    "field", "histograms", "intervals", "learning_curve", "line", "plane", "points",
    "precision_recall", "regions", "rings", "roc", "weights",
]  # fmt: skip

matplotlib.rcParams["font.family"] += FALLBACK

INK, MUTED, FAINT, PAPER = (LIGHT[name] for name in ("ink", "muted", "faint", "paper"))
BLUE, ORANGE, GREEN, PURPLE, GOLD = SERIES[:5]
RED = LIGHT["red"]
COLOURS = SERIES
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "<", ">", "*")

Limits = tuple[float, float]

_DOT: dict[str, Any] = {"ls": "", "mec": PAPER, "mew": 0.4, "ms": 5.5, "zorder": 3}
_RING: dict[str, Any] = _DOT | {"marker": "o", "ms": 10, "mfc": "none", "mec": INK, "mew": 0.9}
_LINE: dict[str, Any] = {"color": INK}


def plane(ax: Axes, xlim: Limits, ylim: Limits, **settings: Any) -> None:
    """Fixed limits and equal scales, so that right angles look right. Axes are named x₁ and x₂."""
    ax.set(xlim=xlim, ylim=ylim, aspect="equal", **({"xlabel": "x₁", "ylabel": "x₂"} | settings))


def points(
    ax: Axes, X: ArrayLike, y: ArrayLike, names: Sequence[str] | None = None, **style: Any
) -> None:
    """Points `X` (n, 2), with a colour and a marker for each sorted class of `y`.

    `names` puts the classes in the legend. `style` goes to `Axes.plot`.
    """
    X, (classes, index) = np.asarray(X), check.distinct(np.asarray(y))
    for k in range(len(classes)):
        turn, i = divmod(k, len(COLOURS))
        look: dict[str, Any] = {"color": COLOURS[i], "marker": MARKERS[(i + turn) % len(MARKERS)]}
        look["label"] = None if names is None else str(names[k])
        ax.plot(*X[index == k].T, **(_DOT | look | style))


def rings(ax: Axes, X: ArrayLike, **style: Any) -> None:
    """A ring round each of the points `X` (n, 2)."""
    ax.plot(*np.reshape(X, (-1, 2)).T, **(_RING | style))


def line(ax: Axes, normal: ArrayLike, offset: float, **style: Any) -> None:
    """The line normal·x + offset = 0, across the panel. A zero normal draws nothing."""
    w = np.asarray(normal, dtype=float)
    if w.any():
        foot, along = -offset * w / (w @ w), np.array([-w[1], w[0]]) / np.hypot(*w)
        ax.axline(tuple(foot), tuple(foot + along), **(_LINE | style))


def arrow(ax: Axes, tail: ArrayLike, head: ArrayLike, color: str = INK, **style: Any) -> None:
    """An arrow from one point to another."""
    look = {"arrowstyle": "-|>", "color": color, "lw": 1.5, "shrinkA": 0, "shrinkB": 0} | style
    ends = [tuple(np.asarray(end, dtype=float)) for end in (head, tail)]
    ax.annotate("", ends[0], ends[1], arrowprops=look, zorder=5)


def field(
    ax: Axes, f: Callable[[NDArray[Any]], ArrayLike], steps: int = 60
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """`f` of points (n, 2), on a grid over the panel's limits: for `ax.contour(*field(ax, f))`."""
    u, v = np.meshgrid(np.linspace(*ax.get_xlim(), steps), np.linspace(*ax.get_ylim(), steps))
    values = np.asarray(f(np.column_stack([u.ravel(), v.ravel()])))
    return u, v, values.reshape(steps, steps, *values.shape[1:])


def regions(
    ax: Axes, scores: Callable[[NDArray[Any]], ArrayLike], steps: int = 60, alpha: float = 0.14
) -> None:
    """Tint the panel by the class with the highest of `scores` (n, K); or by the sign, for (n,)."""
    u, v, z = field(ax, scores, steps)
    z = np.dstack([-z, z]) if z.ndim == 2 else z.astype(float)
    for k in range(z.shape[2]):
        lead = z[..., k] - np.delete(z, k, axis=2).max(axis=2)
        if lead.max() > 0:
            ax.contourf(
                u, v, lead, [0, 2 * lead.max()], colors=[COLOURS[k % len(COLOURS)]], alpha=alpha
            )


def boundary(ax: Axes, model: Classifier, X: ArrayLike, y: ArrayLike) -> float:
    """The rows `X` (n, d) in a plane, over the regions of a `model` that was fitted to them.

    The axes are the first two discriminant directions. With two classes there is one, so the other
    is the principal direction of what remains. The regions are the model's own, on the plane that
    passes closest to the rows. Rows lie off that plane, so this returns the share of them that the
    model puts in the same class as their point on it. At most about 600 rows are drawn.
    """
    X = check.matrix(check.aligned(X, getattr(model, "columns", None)))
    classes, index = check.classes(y, length=len(X))
    Z = preprocessing.fit_scaler(X).transform(X)
    W = lda.fit(Z, y, shrinkage=0.1).directions[:, :2]
    rest = Z - Z @ W @ np.linalg.pinv(W)
    U = np.column_stack([Z @ W, rest @ projection.principal_directions(rest)[:, :2], 0 * index])
    U = U[:, :2].round(10)  # where nothing remains, rounding is all that would be drawn
    centre = X.mean(axis=0)
    lift = np.linalg.lstsq(U, X - centre, rcond=None)[0]

    room = 0.05 * np.ptp(U, axis=0) + 0.1
    xlim, ylim = zip(U.min(axis=0) - room, U.max(axis=0) + room, strict=True)
    second = "discriminant 2" if W.shape[1] == 2 else "widest other direction"
    ax.set(xlim=xlim, ylim=ylim, xlabel="discriminant 1", ylabel=second)

    def scores(grid: NDArray[Any]) -> NDArray[Any]:  # a few points at a time, as each has d numbers
        blocks = np.array_split(grid, min(len(grid), 1 + len(grid) * len(centre) // 2**20))
        return np.concatenate([_scores(model, centre + u @ lift, classes) for u in blocks])

    regions(ax, scores)
    rows = np.union1d(
        np.arange(0, len(X), -(-len(X) // 600)), np.unique(index, return_index=True)[1]
    )
    names = [shortened(name, 16) for name in classes] if len(classes) <= 20 else None
    points(ax, U[rows], index[rows], names, ms=4)
    return float(np.mean(model.predict(centre + U @ lift) == model.predict(X)))


def _scores(model: Any, X: NDArray[Any], classes: NDArray[Any]) -> NDArray[Any]:
    """A model of another library may have none, and then its predictions serve."""
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    return model.predict(X)[:, None] == classes


def cells(ax: Axes, values: ArrayLike, limit: float, **style: Any) -> None:
    """A matrix as an image: blue where positive, orange where negative, full at ±`limit`.

    Zero is transparent, so it suits both themes. `style` goes to `Axes.imshow`.
    """
    z = np.asarray(values, dtype=float)
    image = np.where(z[..., None] >= 0, to_rgba("#2b8fd0"), to_rgba("#e8771f"))
    image[..., 3] = np.clip(np.abs(z) / limit, 0, 1)
    ax.imshow(image, **style)
