"""The drawings of a report, for any data. `coursekit.plot` offers them.

A user's names may be long, so they stand above their bars, and not beside the axis.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from coursekit.interactive.palette import LIGHT, SERIES
from coursekit.interactive.text import as_text, shortened
from mlcore import inputs as check
from mlcore import logistic, metrics
from mlcore.resampling import LearningCurve

_Scores = Mapping[str, ArrayLike] | ArrayLike
_MOST_BARS, _MOST_COUNTS = 12, 12
_CHANCE: dict[str, Any] = {"color": LIGHT["muted"], "lw": 1, "ls": "--"}
_DASHES = "-", "--", ":", "-."
_UNIT = -0.02, 1.02


def class_counts(ax: Axes, y: ArrayLike) -> None:
    """A bar for each class of `y` (n,), with its number of rows. Of many, the 12 rarest."""
    classes, index, shown = _classes(y)
    counts = np.bincount(index)
    _bars(ax, counts[shown], [SERIES[k % len(SERIES)] for k in shown])
    _rows(ax, [f"{shortened(classes[k], 26)} ({counts[k]})" for k in shown], _around(counts))
    part = f"The {len(shown)} rarest of {len(classes)} classes"
    ax.set(xlabel="rows", title=part if len(shown) < len(classes) else "Classes")


def histograms(ax: Axes, x: ArrayLike, y: ArrayLike, name: str = "") -> None:
    """A histogram of the feature `x` (n,) for each class that `class_counts` shows.

    All have the same height, so that a rare class shows. NaN is left out.
    """
    x, (classes, index, shown) = check.numbers(x, "x", missing=True), _classes(y)
    known = ~np.isnan(x)
    edges = np.histogram_bin_edges(x[known], bins=min(24, 4 * len(np.unique(x))))
    for row, k in enumerate(shown):
        counts = np.histogram(x[known & (index == k)], edges)[0]
        tops, colour = row - 0.8 * counts / max(counts.max(), 1), SERIES[k % len(SERIES)]
        ax.stairs(tops, edges, baseline=row, fill=True, color=colour, alpha=0.45)
    _rows(ax, [shortened(classes[k], 26) for k in shown], (edges[0], edges[-1]))
    ax.set(xlabel=shortened(name, 36))


def intervals(ax: Axes, estimates: Mapping[str, Sequence[float]], label: str = "") -> None:
    """A dot with its interval for each name in `estimates`, {name: (estimate, low, high)}.

    The axis, which is called `label`, includes 0 and reads in per cent.
    """
    middle, low, high = check.matrix(list(estimates.values()), "estimates", features=3).T
    ax.axvline(0, color=LIGHT["faint"], lw=1.5, zorder=0)
    ax.hlines(range(len(middle)), low, high, color=SERIES[0], lw=2)
    ax.plot(middle, range(len(middle)), "o", color=SERIES[0], ms=6)
    _rows(ax, [shortened(name, 36) for name in estimates], _around([*low, *high]))
    ax.set(xlabel=label)
    ax.xaxis.set_major_formatter(lambda value, _: as_text(round(100 * value, 9)))


def confusion(ax: Axes, y: ArrayLike, pred: ArrayLike) -> None:
    """The confusion matrix, shaded by the share of each true class, so that a rare class shows.

    Right answers are blue, and errors orange. Counts are written in where they fit.
    """
    table = metrics.confusion_matrix(y, pred)
    counts, K = table.counts, len(table.classes)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    for (i, j), share in np.ndenumerate(shares):
        if share:
            colour, tint = SERIES[int(i != j)], 0.08 + 0.42 * share
            ax.fill_between([j - 0.5, j + 0.5], i - 0.5, i + 0.5, color=colour, alpha=tint, lw=0)
        if share and K <= _MOST_COUNTS and K * len(str(counts.max())) <= 30:
            ax.text(j, i, str(counts[i, j]), ha="center", va="center", size=10)
    ticks = range(0, K, -(-K // _MOST_COUNTS))
    ax.set_xticks(ticks, [shortened(table.classes[k], 32 // len(ticks)) for k in ticks])
    ax.set(xlim=(-0.5, K - 0.5), ylim=(K - 0.5, -0.5), xlabel="predicted", ylabel="true")
    room = 22 // len(ticks)  # for a name along the axis
    upright = room <= 4 or max(len(str(name)) for name in table.classes) <= 3
    names = [shortened(table.classes[k], 3 if upright else room) for k in ticks]
    ax.set_yticks(ticks, names, rotation=0 if upright else 90, va="center")


def roc(ax: Axes, y: ArrayLike, scores: _Scores) -> None:
    """The ROC curve of `scores` (n,), or of each in a dict by name, with its area in the legend.

    `y` (n,) has two classes, and the second is positive. For one class of many, pass `y == name`.
    """
    ax.plot([0, 1], [0, 1], **_CHANCE)
    for i, (name, score) in enumerate(_named(scores).items()):
        curve, label = metrics.roc_curve(y, score), _with(name, "AUC", metrics.roc_auc(y, score))
        ax.plot(curve.fpr, curve.tpr, ls=_DASHES[i % 4], label=label)
    ax.set(xlim=_UNIT, ylim=_UNIT, xlabel="false-positive rate", ylabel="true-positive rate")


def precision_recall(ax: Axes, y: ArrayLike, scores: _Scores) -> None:
    """Like `roc`, with each model's average precision. Chance is the share of positive rows."""
    ax.axhline(float(np.mean(check.classes(y)[1])), **_CHANCE)
    for i, (name, score) in enumerate(_named(scores).items()):
        curve = metrics.precision_recall_curve(y, score)
        steps = np.append(0, curve.recall), np.append(curve.precision[0], curve.precision)
        label = _with(name, "AP", metrics.average_precision(y, score))
        ax.step(*steps, ls=_DASHES[i % 4], label=label)
    ax.set(xlim=_UNIT, ylim=_UNIT, xlabel="recall", ylabel="precision")


def calibration(ax: Axes, y: ArrayLike, p: ArrayLike, bins: int = 5) -> None:
    """The share of positive rows against their mean probability `p` (n,), in equal bins.

    `y` is as for `roc`. Each share has a 95% Wilson interval, which is long for a bin of few rows.
    """
    curve = logistic.calibration_curve(y, p, bins)
    pairs = zip(curve.observed, curve.counts, strict=True)
    low, high = np.transpose([metrics.wilson_interval(round(s * n), n) for s, n in pairs])
    ax.plot([0, 1], [0, 1], label="calibrated", **_CHANCE)
    ax.vlines(curve.predicted, low, high, color=SERIES[0], lw=1.2)
    ax.plot(curve.predicted, curve.observed, "o", color=SERIES[0], label="bin, 95% interval")
    ax.set(xlim=_UNIT, ylim=_UNIT, xlabel="probability given", ylabel="share observed")


def learning_curve(ax: Axes, curve: LearningCurve, label: str = "error") -> None:
    """The mean training and test loss at each size, each in a band that spans its splits."""
    for i, (name, losses) in enumerate({"test": curve.test, "training": curve.train}.items()):
        ax.fill_between(
            curve.sizes, losses.min(1), losses.max(1), color=SERIES[i], alpha=0.15, lw=0
        )
        ax.plot(curve.sizes, losses.mean(1), marker="o^"[i], color=SERIES[i], label=name)
    ax.set(xlabel="training rows", ylabel=label, ylim=_around([curve.test, curve.train]))


def weights(ax: Axes, coef: ArrayLike, features: Sequence[str], most: int = 10) -> None:
    """The `most` entries of `coef` (d,) that are largest in size, by their features' names."""
    coef = check.vector(coef, "coef", len(features))
    shown = np.argsort(-np.abs(coef), kind="stable")[:most]
    _bars(ax, coef[shown], [SERIES[int(weight < 0)] for weight in coef[shown]])
    _rows(ax, [shortened(features[j], 36) for j in shown], _around(coef))
    ax.set(xlabel="weight")


def _classes(y: ArrayLike) -> tuple[NDArray[Any], NDArray[np.intp], NDArray[np.intp]]:
    """The classes, each row's index among them, and those for which there is room."""
    classes, index = check.distinct(check.labels(y))
    return classes, index, np.sort(np.argsort(np.bincount(index), kind="stable")[:_MOST_BARS])


def _bars(ax: Axes, values: NDArray, colours: list[str]) -> None:
    ax.hlines(range(len(values)), 0, values, colors=colours, lw=6)


def _rows(ax: Axes, names: list[str], xlim: tuple[float, float]) -> None:
    ax.set(xlim=xlim, ylim=(len(names) - 0.6, -0.9), yticks=[])
    ax.spines["left"].set_visible(False)
    for row, name in enumerate(names):
        ax.axhline(row, color=LIGHT["faint"], lw=0.8, zorder=0)
        place = ("axes fraction", "data")
        ax.annotate(name, (0, row), (0, 7), place, textcoords="offset points", size=10)


def _around(values: ArrayLike) -> tuple[float, float]:
    """Limits for these values and 0."""
    low, high = np.min(values, initial=0.0), np.max(values, initial=0.0)
    room = 0.05 * (high - low) or 0.01
    return low - room, high + room


def _named(scores: _Scores) -> Mapping[str, ArrayLike]:
    return scores if isinstance(scores, Mapping) else {"model": scores}


def _with(name: str, measure: str, value: float) -> str:
    return f"{shortened(name, 20)}, {measure} {value:.3f}"
