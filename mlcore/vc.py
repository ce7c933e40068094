"""Which labellings a class of hypotheses can realise: shattering, witnesses, growth functions.

`points` has shape (n, d). `labels` (n,) are 0 and 1, or −1 and +1. A class is represented by its
witness function, `(points, labels)` → a hypothesis that gives those labels, or None if none does.

Half-spaces see each coordinate to about 14 digits, whatever its units. Points that are collinear
but for rounding, such as (0.1, 0.3), (0.2, 0.6) and (0.3, 0.9), count as collinear.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlcore import _checks as check
from mlcore._checks import Floats, Indices
from mlcore._solvers import span
from mlcore._solvers.simplex import maximise

__all__ = [
    "MAX_POINTS", "Box", "HalfSpace", "count_dichotomies", "dichotomies", "half_space",
    "half_space_growth", "interval", "interval_growth", "labellings", "rectangle", "sauer_bound",
    "shatters", "sine_frequency", "sine_points", "threshold", "threshold_growth",
]  # fmt: skip

MAX_POINTS = 16
"""The most points whose 2ᴺ labellings are listed or counted."""

_MAX_SINE_POINTS = 40
_Witness = Callable[[Floats, Indices], object]


@dataclass(frozen=True, eq=False)
class HalfSpace:
    """The hypothesis 1[w·x + b > 0], with `w` (d,) and the number `b`."""

    w: Floats
    b: float

    def predict(self, points: ArrayLike) -> Indices:
        """The label, 0 or 1, of each of the `points` (n, d)."""
        return (check.matrix(points, "points", len(self.w)) @ self.w + self.b > 0).astype(int)


@dataclass(frozen=True, eq=False)
class Box:
    """The hypothesis 1[lower ≤ x ≤ upper], with corners `lower` (d,) and `upper` (d,).

    A threshold has upper = ∞. The empty box has lower = ∞.
    """

    lower: Floats
    upper: Floats

    def predict(self, points: ArrayLike) -> Indices:
        """The label, 0 or 1, of each of the `points` (n, d)."""
        X = check.matrix(points, "points", len(self.lower))
        return np.all((self.lower <= X) & (self.upper >= X), axis=1).astype(int)


def half_space(points: ArrayLike, labels: ArrayLike) -> HalfSpace | None:
    """A half-space that holds just the positive points, or None if there is none.

    With y = ±1, a linear programme maximises t subject to yᵢ(w·xᵢ + b) ≥ t and a bound on the
    size of w. The labelling is realisable when t > 0. The arithmetic is exact, and so suits tens
    of points; for a real data set use an SVM.
    """
    X, positive = _labelled(points, labels)
    y = np.where(positive, 1.0, -1.0)[:, None]
    if np.all(y == y[0]):
        return HalfSpace(np.zeros(X.shape[1]), float(y[0, 0]))
    Z, to_units = _in_rounding_units(X)
    d, size = Z.shape[1], np.ptp(Z, axis=0) + 1
    # The unknowns w⁺, w⁻, b⁺, b⁻ and t are all ≥ 0. Each "1 +" makes a point clear its rounding.
    A = np.block([[1 - y * Z, 1 + y * Z, -y, y, y**2], [size, size, 0, 0, 0]])
    v = maximise(c=np.eye(2 * d + 3)[-1], A=A, b=np.append(np.zeros(len(X)), 1))
    w, b, t = to_units @ (v[:d] - v[d : 2 * d]), v[-3] - v[-2], v[-1]
    return HalfSpace(w, float(b - w @ X[0])) if t > 0 else None


def rectangle(points: ArrayLike, labels: ArrayLike) -> Box | None:
    """The smallest axis-parallel box round the positive points, or None if it holds a negative."""
    X, positive = _labelled(points, labels)
    box = Box(X[positive].min(axis=0, initial=np.inf), X[positive].max(axis=0, initial=-np.inf))
    return box if np.array_equal(box.predict(X), positive) else None


def interval(points: ArrayLike, labels: ArrayLike) -> Box | None:
    """The shortest interval that holds just the positive `points` (n, 1), or None."""
    return rectangle(check.matrix(points, "points", features=1), labels)


def threshold(points: ArrayLike, labels: ArrayLike) -> Box | None:
    """The rule 1[x ≥ t] with the highest t that gives `points` (n, 1) their labels, or None."""
    X, positive = _labelled(check.matrix(points, "points", features=1), labels)
    ray = Box(X[positive].min(axis=0, initial=np.inf), np.array([np.inf]))
    return ray if np.array_equal(ray.predict(X), positive) else None


def labellings(N: int) -> Indices:
    """All labellings of N ≤ `MAX_POINTS` points by 0 and 1, (2ᴺ, N): row j is j in binary."""
    N = _few(N, MAX_POINTS)
    return (np.arange(2**N)[:, None] >> np.arange(N)[::-1]) & 1


def dichotomies(points: ArrayLike, witness: _Witness = half_space) -> Indices:
    """The rows of `labellings` that a class realises on at most `MAX_POINTS` points."""
    X = check.matrix(points, "points")
    N = _few(len(X), MAX_POINTS)
    if witness is half_space:
        return labellings(N)[~_has_radon_partition(X)]
    found: list[list[int]] = [[]]
    for n in range(1, N + 1):  # a labelling is realisable only if its first n labels are
        longer = [[*start, label] for start in found for label in (0, 1)]
        found = [y for y in longer if witness(X[:n], np.array(y)) is not None]
    return np.array(found, dtype=int).reshape(-1, N)


def count_dichotomies(points: ArrayLike, witness: _Witness = half_space) -> int:
    """How many labellings of at most `MAX_POINTS` points a class realises: half-spaces, say."""
    return len(dichotomies(points, witness))


def shatters(points: ArrayLike, witness: _Witness = half_space) -> bool:
    """Whether a class realises all 2ᴺ labellings of N ≤ `MAX_POINTS` points."""
    count, N = dichotomies(points, witness).shape
    return count == 2**N


def threshold_growth(N: int) -> int:
    """N + 1, the growth function of the rules 1[x ≥ t]."""
    return check.count(N, "N", least=0) + 1


def interval_growth(N: int) -> int:
    """C(N + 1, 2) + 1, the growth function of intervals."""
    return math.comb(check.count(N, "N", least=0) + 1, 2) + 1


def half_space_growth(N: int, d: int) -> int:
    """Cover's count 2 Σ C(N − 1, i) over i = 0, …, d, for affine half-spaces in d dimensions.

    Any N points in general position attain it.
    """
    N, d = check.count(N, "N", least=0), check.count(d, "d")
    return 2 * sauer_bound(N - 1, d) if N else 1


def sauer_bound(N: int, h: int) -> int:
    """Σ C(N, i) over i = 0, …, h: the most labellings of N points at VC dimension h."""
    N, h = check.count(N, "N", least=0), check.count(h, "h", least=0)
    return sum(math.comb(N, i) for i in range(min(h, N) + 1))


def sine_points(N: int) -> Floats:
    """The points xᵢ = 2⁻ⁱ for i = 1, …, N, shape (N,), which sign(sin ωx) shatters. N ≤ 40."""
    return np.array([0.5**i for i in range(1, _few(N, _MAX_SINE_POINTS) + 1)])


def sine_frequency(labels: ArrayLike) -> float:
    """ω = π (1 + Σ 2ⁱ over the negative i), so that sin ωxᵢ > 0 just where label i is positive.

    The xᵢ are the `sine_points`. ω stores one label per binary digit, hence the limit of 40.
    """
    positive = _positive(labels)
    x = sine_points(len(positive))
    return float(np.pi * (1 + np.sum(1 / x[~positive])))


def _has_radon_partition(X: Floats) -> NDArray[np.bool_]:
    """For each row of `labellings`, whether the convex hulls of its two classes meet.

    They meet just when some d + 2 or fewer points have weights λ with Σλᵢ = 0 and Σλᵢxᵢ = 0,
    positive on one class and negative on the other. This is the dual of the programme in
    `half_space`, and one pass over the subsets settles all 2ᴺ labellings.
    """
    Z, _ = _in_rounding_units(X)
    N, d = Z.shape
    meet = np.zeros(2**N, dtype=bool)
    for m in range(2, min(N, d + 2) + 1):
        subsets = np.array(list(combinations(range(N), m)))
        contrasts = np.linalg.svd(np.ones((1, m)))[2][1:]  # a basis for the λ that sum to 0
        weights = np.linalg.svd(contrasts @ Z[subsets])[0][:, :, -1] @ contrasts
        miss = np.abs(weights[:, None] @ Z[subsets]).max(axis=(1, 2))
        dependent = miss <= np.abs(weights).sum(axis=1)
        for subset, weight in zip(subsets[dependent], weights[dependent], strict=True):
            # Seen as a 2 × … × 2 array, the table has one axis for each point's label.
            where: list[int | slice] = [slice(None)] * N
            for i, label in zip(subset.tolist(), (weight > 0).tolist(), strict=True):
                where[i] = int(label)
            meet.reshape((2,) * N)[tuple(where)] = True
    return meet | meet[::-1]


def _in_rounding_units(X: Floats) -> tuple[Floats, Floats]:
    """Coordinates Z = (X − X[0]) T in which rounding moves no point by more than 1, and T.

    Of more than n features only the n most independent are kept, since they span the rest.
    """
    size = np.abs(X).max(axis=0)
    # Whole numbers carry no rounding, unless they are so large that rounding made them whole.
    exact = np.all(np.round(X) == X, axis=0) & (size <= 2**50)
    unit = np.finfo(float).eps * (2 * size * ~exact + 16 * np.ptp(X, axis=0))
    unit = np.maximum(unit, np.finfo(float).tiny)
    Z = (X - X[0]) / unit
    kept = np.sort(span.pivots(Z))
    return Z[:, kept], (np.arange(len(unit))[:, None] == kept) / unit[kept]


def _labelled(points: ArrayLike, labels: ArrayLike) -> tuple[Floats, NDArray[np.bool_]]:
    X = check.matrix(points, "points")
    return X, _positive(labels, len(X))


def _positive(labels: ArrayLike, length: int | None = None) -> NDArray[np.bool_]:
    y = check.vector(labels, "labels", length)
    if set(y.tolist()) - {1} not in (set(), {0}, {-1}):
        raise ValueError(f"labels must be 0 and 1, or −1 and +1, not {np.unique(y).tolist()}")
    return y > 0


def _few(N: int, limit: int) -> int:
    if check.count(N, "N") > limit:
        raise ValueError(f"{N} points are too many, with 2^{N} labellings: the limit is {limit}")
    return int(N)
