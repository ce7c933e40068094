"""Splitting data into training and test rows, cross-validation, and tuning by it.

A split is a pair `(train, test)` of arrays of row numbers.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore import _checks as check
from mlcore._checks import Floats, Indices, Labels, Seed
from mlcore._models import FACTS, METHODS, Fit, Model
from mlcore.metrics import error_rate

__all__ = ["Tuned", "bootstrap", "cross_validate", "hold_out", "k_fold", "tuned"]

_Split = Sequence[Indices]
_Loss = Callable[[Labels, Labels], float]


@dataclass(frozen=True, eq=False)
class Tuned:
    """The `best` setting, every setting's mean cross-validated loss in `errors`, and the `model`.

    The model is the best setting refitted on all the rows. This record has whichever of
    `classes`, `converged`, `predict`, `decision_function` and `predict_proba` the model has.
    """

    best: Any
    errors: dict[Any, float]
    model: Model

    def __getattr__(self, name: str) -> Any:
        if name not in METHODS + FACTS:
            raise AttributeError(f"a tuned model has no {name}; try .model.{name}")
        return getattr(self.model, name)


def hold_out(
    y: ArrayLike, test_fraction: float = 0.25, *, stratify: bool = True, seed: Seed = 0
) -> _Split:
    """One random split of the rows of `y` (n,), with `test_fraction` of them held out.

    If stratified, every class is within one row of its share of the test set.
    """
    order = _shuffled(check.labels(y), stratify, np.random.default_rng(seed))
    N = len(order)
    size = round(N * check.fraction(test_fraction, "test_fraction"))
    if not 0 < size < N:
        raise ValueError(f"test_fraction={test_fraction} of {N} rows leaves one side empty")
    test = order[(2 * np.arange(size) + 1) * N // (2 * size)]
    return np.setdiff1d(order, test), np.sort(test)


def k_fold(
    y: ArrayLike, k: int = 5, *, repeats: int = 1, stratify: bool = True, seed: Seed = 0
) -> list[_Split]:
    """`repeats` × `k` splits: shuffle the rows of `y` (n,), deal them to k folds, test on each.

    If stratified, every class is dealt as evenly as possible. k = n is leave-one-out. Beyond
    1,000 folds a pair lists its rows only when it is read, so that memory does not grow as n².
    """
    y, rng = check.labels(y), np.random.default_rng(seed)
    if check.count(k, "k", least=2) > len(y):
        raise ValueError(f"k={k} folds need at least {k} rows, but y has {len(y)}")
    splits: list[_Split] = []
    for _ in range(check.count(repeats, "repeats")):
        fold = np.argsort(_shuffled(y, stratify, rng)) % k
        pairs = [_Fold(fold, j) for j in range(k)]
        splits += pairs if k > 1000 else map(tuple, pairs)
    return splits


def bootstrap(y: ArrayLike, repeats: int = 100, *, seed: Seed = 0) -> list[_Split]:
    """`repeats` splits: train on n rows of `y` (n,) drawn with replacement, test on the rest.

    A row is left out with probability (1 − 1/n)ⁿ ≈ 0.368. A draw that leaves out none is redrawn.
    """
    N, rng = check.count(len(check.labels(y)), "the length of y", 2), np.random.default_rng(seed)
    repeats = check.count(repeats, "repeats")
    splits: list[_Split] = []
    while len(splits) < repeats:
        train = rng.integers(N, size=N)
        test = np.setdiff1d(np.arange(N), train)
        if len(test):
            splits.append((train, test))
    return splits


def cross_validate(
    fit: Fit, X: ArrayLike, y: ArrayLike, splits: Iterable[_Split], loss: _Loss = error_rate
) -> Floats:
    """For each split, the `loss(y, predictions)` on its test rows of a fit to its training rows.

    `X` is (n, d) and `y` is (n,). To compare two learners, give both the same splits.
    """
    X = check.matrix(X)
    y = check.labels(y, length=len(X))
    losses = [
        loss(y[test], fit(X[train], y[train]).predict(X[test]))
        for train, test in _checked(splits, len(X))
    ]
    return check.vector(losses, "the loss of the splits")


def tuned(
    fits: Mapping[Any, Fit],
    k: int = 5,
    *,
    loss: _Loss = error_rate,
    stratify: bool = True,
    seed: Seed = 0,
) -> Callable[[ArrayLike, ArrayLike], Tuned]:
    """A `fit` that chooses among `fits`, {setting: fit}, by k-fold cross-validation.

    It returns a `Tuned` model; a tie goes to the earliest setting. The choice sees only the rows
    that the fit is given, so cross-validating it is nested cross-validation, with no leakage.
    """
    if not isinstance(fits, Mapping) or not fits or not all(map(callable, fits.values())):
        raise ValueError("fits must be a non-empty dict from each setting to its fit(X, y)")

    def fit_best(X: ArrayLike, y: ArrayLike) -> Tuned:
        X, y = check.matrix(X), check.labels(y)
        splits = k_fold(y, k, stratify=stratify, seed=seed)
        errors = {s: float(cross_validate(fits[s], X, y, splits, loss).mean()) for s in fits}
        least = min(errors.values())
        best = next(s for s in errors if errors[s] - least <= 1e-13 * abs(least))
        return Tuned(best, errors, fits[best](X, y))

    return fit_best


@dataclass(frozen=True, eq=False, repr=False)
class _Fold(Sequence[Indices]):
    """The pair (train, test) that tests on the rows whose `fold` (n,) is `j`."""

    fold: Indices
    j: int

    def __repr__(self) -> str:
        return repr(tuple(self))

    def __len__(self) -> int:
        return 2

    def __getitem__(self, side: Any) -> Any:
        return (np.flatnonzero(self.fold != self.j), np.flatnonzero(self.fold == self.j))[side]


def _shuffled(y: Labels, stratify: bool, rng: np.random.Generator) -> Indices:
    """The row numbers in random order; if stratified, class by class, the classes shuffled too."""
    order = rng.permutation(len(y))
    if not stratify:
        return order
    classes, index = np.unique(y[order], return_inverse=True)
    return order[np.argsort(rng.permutation(len(classes))[index], kind="stable")]


def _checked(splits: Iterable[_Split], N: int) -> Iterator[_Split]:
    """Each split in turn, as two arrays of row numbers."""
    refusal = ValueError(
        f"splits must be a list of (train, test) pairs of row numbers below {N}, "
        "such as k_fold(y) or [hold_out(y)]"
    )
    pair = None
    try:
        for train, test in splits:
            pair = np.asarray(train), np.asarray(test)
            for rows in pair:
                whole = rows.ndim == 1 and rows.size and rows.dtype.kind in "iu"
                if not (whole and 0 <= rows.min() <= rows.max() < N):
                    raise refusal
            yield pair
    except (TypeError, ValueError):
        raise refusal from None
    if pair is None:
        raise refusal
