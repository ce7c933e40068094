"""Scores for predictions, and confidence intervals for an error rate.

True labels `y` and predictions `pred` have shape (n,). Classes are sorted, and of two the second
is positive.
"""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore import _checks as check
from mlcore._checks import Floats, Indices, Labels

__all__ = [
    "Confusion", "Roc", "accuracy", "clopper_pearson_interval", "confusion_matrix", "error_rate",
    "f1", "mean_squared_error", "precision", "recall", "roc_auc", "roc_curve", "wald_interval",
    "wilson_interval",
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class Confusion:
    """The sorted `classes` (K,), and `counts` (K, K): true class by row, predicted by column."""

    classes: Labels
    counts: Indices


@dataclass(frozen=True, eq=False)
class Roc:
    """The false- and true-positive rates, `fpr` and `tpr`, of the rules "score ≥ threshold".

    The `thresholds` fall from ∞ through every distinct score: the curve runs (0, 0) to (1, 1).
    """

    thresholds: Floats
    fpr: Floats
    tpr: Floats


def error_rate(y: ArrayLike, pred: ArrayLike) -> float:
    """The fraction of predictions that are wrong: (1/N) Σ 1[predᵢ ≠ yᵢ]."""
    y, pred = _comparable(y, pred)
    return float(np.mean(pred != y))


def accuracy(y: ArrayLike, pred: ArrayLike) -> float:
    """The fraction of predictions that are right: (1/N) Σ 1[predᵢ = yᵢ]."""
    y, pred = _comparable(y, pred)
    return float(np.mean(pred == y))


def mean_squared_error(y: ArrayLike, pred: ArrayLike) -> float:
    """(1/N) Σ (predᵢ − yᵢ)², for numerical targets."""
    y = check.vector(y, "y")
    return float(np.mean((check.vector(pred, "pred", len(y)) - y) ** 2))


def confusion_matrix(y: ArrayLike, pred: ArrayLike) -> Confusion:
    """How often each class is predicted as each class. For two: [[TN, FP], [FN, TP]]."""
    classes, index = np.unique(np.concatenate(_comparable(y, pred)), return_inverse=True)
    K, (true, predicted) = len(classes), index.reshape(2, -1)
    return Confusion(classes, np.bincount(K * true + predicted, minlength=K * K).reshape(K, K))


def precision(y: ArrayLike, pred: ArrayLike, positive: Any = None) -> float:
    """TP / (TP + FP): how many of those called `positive` are so. It is 0 if none is called so."""
    TP, FP, _ = _outcomes(y, pred, positive)
    return TP / max(TP + FP, 1)


def recall(y: ArrayLike, pred: ArrayLike, positive: Any = None) -> float:
    """TP / (TP + FN): how many of the `positive` samples are found. It is 0 if there are none."""
    TP, _, FN = _outcomes(y, pred, positive)
    return TP / max(TP + FN, 1)


def f1(y: ArrayLike, pred: ArrayLike, positive: Any = None) -> float:
    """2TP / (2TP + FP + FN): the harmonic mean of precision and recall for class `positive`."""
    TP, FP, FN = _outcomes(y, pred, positive)
    return 2 * TP / (2 * TP + FP + FN)


def roc_curve(y: ArrayLike, scores: ArrayLike) -> Roc:
    """The ROC curve of `scores` (n,), high for the positive class. Tied scores move together."""
    classes, index = check.classes(y)
    if len(classes) > 2:
        raise ValueError(f"y has {len(classes)} classes, but ROC needs two; pass y == one_class")
    scores = check.vector(scores, "scores", len(index))
    thresholds = np.append(np.inf, np.unique(scores)[::-1])
    fpr, tpr = (
        np.searchsorted(np.sort(-s), -thresholds, side="right") / len(s)
        for s in (scores[index == 0], scores[index == 1])
    )
    return Roc(thresholds, fpr, tpr)


def roc_auc(y: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve: P(a positive outscores a negative) + ½ P(they tie)."""
    roc = roc_curve(y, scores)
    return min(float(np.diff(roc.fpr) @ (roc.tpr[1:] + roc.tpr[:-1]) / 2), 1.0)


def wald_interval(errors: ArrayLike, N: int, confidence: float = 0.95) -> tuple[Floats, Floats]:
    """p ± z √(p(1 − p)/N) with p = errors/N, cut to [0, 1]. It covers too rarely near 0 and 1.

    `errors` is a count of mistakes among `N`, or an array of counts; z is the normal quantile.
    """
    p, z = _counts(errors, N) / N, -NormalDist().inv_cdf(_tail(confidence))
    half = z * np.sqrt(p * (1 - p) / N)
    return np.maximum(p - half, 0), np.minimum(p + half, 1)


def wilson_interval(errors: ArrayLike, N: int, confidence: float = 0.95) -> tuple[Floats, Floats]:
    """The risks R with |p − R| ≤ z √(R(1 − R)/N), where p = errors/N: (lowest, highest).

    `errors` is a count of mistakes among `N`, or an array of counts; z is the normal quantile.
    """
    p, z = _counts(errors, N) / N, -NormalDist().inv_cdf(_tail(confidence))
    c = z**2 / N
    centre = (p + c / 2) / (1 + c)
    half = np.sqrt(c * p * (1 - p) + c**2 / 4) / (1 + c)
    return np.clip(centre - half, 0, p), np.clip(centre + half, p, 1)


def clopper_pearson_interval(
    errors: ArrayLike, N: int, confidence: float = 0.95
) -> tuple[Floats, Floats]:
    """The risks that leave `errors` in neither binomial tail of mass (1 − confidence)/2.

    `errors` is a count of mistakes among `N`, or an array of counts. The interval covers the
    true risk at least as often as promised, whatever that risk is.
    """
    from scipy import special

    k, tail = _counts(errors, N), _tail(confidence)
    low = special.betaincinv(np.maximum(k, 1), N - k + 1, tail)
    high = special.betaincinv(k + 1, np.maximum(N - k, 1), 1 - tail)
    return np.minimum(low, k > 0), np.maximum(high, k == N)


def _comparable(y: ArrayLike, pred: ArrayLike, name: str = "pred") -> tuple[Labels, Labels]:
    """Both as labels, refused if they are coded differently: right answers would look wrong."""
    y = check.labels(y)
    pred = check.labels(pred, name, len(y))
    kinds = ["numbers" if a.dtype.kind in "biuf" else a.dtype.kind for a in (y, pred)]
    if kinds[0] != kinds[1]:
        raise ValueError(
            f"y and {name} hold labels of different types, such as {y.item(0)!r} and "
            f"{pred.item(0)!r}; convert one so that both are text or both are numbers"
        )
    if pred.dtype.kind == "f" and not np.any(y % 1) and np.any(pred % 1):
        raise ValueError(f"{name} holds scores or probabilities, not labels; threshold them first")
    if {frozenset(y.tolist()), frozenset(pred.tolist())} == {frozenset({0, 1}), frozenset({-1, 1})}:
        raise ValueError(f"one of y and {name} is coded 0/1 and the other −1/+1; recode one")
    return y, pred


def _outcomes(y: ArrayLike, pred: ArrayLike, positive: Any) -> tuple[int, int, int]:
    """The numbers of true positives, false positives and false negatives."""
    table = confusion_matrix(y, pred)
    classes = table.classes.tolist()
    if positive is None and len(classes) == 2:
        positive = classes[1]
    if positive not in classes:
        raise ValueError(f"positive must name one of the classes {classes}, not {positive!r}")
    k = classes.index(positive)
    TP = int(table.counts[k, k])
    return TP, int(table.counts[:, k].sum()) - TP, int(table.counts[k].sum()) - TP


def _counts(errors: ArrayLike, N: int) -> Floats:
    k, N = check.numbers(errors, "errors"), check.count(N, "N")
    whole = np.round(k)  # a rate times N may miss its count by rounding
    if np.any((abs(k - whole) > 1e-14 * N) | (whole < 0) | (whole > N)):
        raise ValueError(f"errors must be a whole count from 0 to N={N}, not a rate")
    return whole


def _tail(confidence: float) -> float:
    return (1 - check.fraction(confidence, "confidence")) / 2
