"""Splitting data into training and test rows, cross-validation, tuning, and the bootstrap.

A split is a pair `(train, test)` of arrays of row numbers. If the labels come from `grouped`, or
from a table that has groups or times, every function here keeps each group's rows together.

A `loss` may be any metric of ours, or a `functools.partial` of one: `roc_auc` is given scores, and
`tuned` maximises `accuracy`. A plain function must be a loss of labels. Anything else comes as a
`metrics.Metric`, which says what it needs and which way is better.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore import _checks as check
from mlcore._checks import Floats, Indices, Labels, Seed
from mlcore._columns import Columns, aligned, training
from mlcore._groups import carried, grouped, has_groups, parts, units
from mlcore._models import Fit, Model, passed_on
from mlcore._outputs import class_columns, fitted, measured, vetted
from mlcore.metrics import _tail, _wilson, error_rate

__all__ = [
    "LearningCurve", "OutOfFold", "Tuned", "bootstrap", "bootstrap_interval", "cross_validate",
    "error_interval", "grouped", "hold_out", "k_fold", "learning_curve", "out_of_fold", "tuned",
]  # fmt: skip

_Split = Sequence[Indices]
_Loss = Callable[[Labels, Labels], float]


@dataclass(frozen=True, eq=False)
class Tuned:
    """The `best` setting, every setting's mean loss or score in `errors`, and the `model`.

    The model is the best setting refitted on all the rows. This record has whichever of
    `classes`, `converged`, `predict`, `decision_function` and `predict_proba` the model has.
    """

    best: Any
    errors: dict[Any, float]
    model: Model
    columns: Columns = field(default=None, kw_only=True, repr=False)

    def __getattr__(self, name: str) -> Any:
        return passed_on(self, name, lambda X: aligned(X, self.columns), "a tuned")


@dataclass(frozen=True, eq=False)
class OutOfFold:
    """For each row, the `predictions` (n,) of the model that was not trained on it.

    Its `scores` are shaped like a `decision_function`, and its `probabilities` are (n, K), in the
    order of `classes` (K,). Each is None if the model has none. A class that a model never saw gets
    the probability 0 and the lowest score.
    """

    classes: Labels
    predictions: Labels
    scores: Floats | None
    probabilities: Floats | None


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """The training `sizes` (S,), and the `train` and `test` losses (S, splits) at each."""

    sizes: Indices
    train: Floats
    test: Floats


def hold_out(
    y: ArrayLike, test_fraction: float = 0.25, *, stratify: bool = True, seed: Seed = 0
) -> _Split:
    """One random split of the rows of `y` (n,), with `test_fraction` of them held out.

    If stratified, every class is within one row of its share of the test set. Groups are held out
    whole, and of rows in time the latest are held out.
    """
    y, rng = _labels(y), np.random.default_rng(seed)
    N, size = len(y), round(len(y) * check.fraction(test_fraction, "test_fraction"))
    if not 0 < size < N:
        raise ValueError(f"test_fraction={test_fraction} of {N} rows leaves one side empty")
    if has_groups(y):
        return tuple(_Fold(parts(y, np.array([N - size, size]) / N, stratify, rng), 1))
    order = _shuffled(y, stratify, rng)
    test = order[(2 * np.arange(size) + 1) * N // (2 * size)]
    return np.setdiff1d(order, test), np.sort(test)


def k_fold(
    y: ArrayLike, k: int = 5, *, repeats: int = 1, stratify: bool = True, seed: Seed = 0
) -> list[_Split]:
    """`repeats` × `k` splits: shuffle the rows of `y` (n,), deal them to k folds, test on each.

    If stratified, every class is dealt as evenly as possible. k = n leaves out one row, or one
    group, at a time. Rows in time are not shuffled, but cut into k blocks.
    """
    y, rng, repeats = _labels(y), np.random.default_rng(seed), check.count(repeats, "repeats")
    if check.count(k, "k", least=2) > len(y):
        raise ValueError(f"k={k} folds need at least {k} rows, but y has {len(y)}")
    if not has_groups(y):
        folds = [np.argsort(_shuffled(y, stratify, rng)) % k for _ in range(repeats)]
    elif y.in_time and repeats > 1:
        raise ValueError("blocks of time are the same at every repeat, so pass repeats=1")
    else:
        k = max(2, len(np.unique(y.groups))) if k == len(y) else k
        folds = [parts(y, np.full(k, 1 / k), stratify, rng) for _ in range(repeats)]
    return [_Fold(fold, j) for fold in folds for j in range(k)]


def bootstrap(y: ArrayLike, repeats: int = 100, *, seed: Seed = 0) -> list[_Split]:
    """`repeats` splits: train on n rows of `y` (n,) drawn with replacement, test on the rest.

    A row is left out with probability (1 − 1/n)ⁿ ≈ 0.368. A draw that leaves out none is redrawn.
    """
    y, rng, repeats = _labels(y), np.random.default_rng(seed), check.count(repeats, "repeats")
    draws = _resamples(units(y), rng)
    splits: list[_Split] = []
    while len(splits) < repeats:
        train = next(draws)
        if len(test := np.setdiff1d(np.arange(len(y)), train)):
            splits.append((train, test))
    return splits


def bootstrap_interval(
    statistic: Callable[..., float],
    *samples: ArrayLike,
    confidence: float = 0.95,
    repeats: int = 2000,
    seed: Seed = 0,
) -> tuple[float, float]:
    """The percentile interval (low, high): the middle `confidence` of `statistic(*resamples)`.

    Each of the `repeats` draws n rows with replacement, the same rows of all the `samples`, as in
    `bootstrap_interval(roc_auc, y, scores)`. If a sample is `grouped`, whole groups are drawn.
    Up to a tenth of the draws may have no value, as when they miss a rare class. On few rows or
    groups the interval covers too rarely, and one of no width is refused.
    """
    if not callable(statistic):
        raise ValueError("statistic must be a function, and comes before the samples")
    arrays, rng = [_sample(sample) for sample in samples], np.random.default_rng(seed)
    lengths = [len(array) if array.ndim else 0 for array in arrays]
    if len(set(lengths)) != 1 or lengths[0] < 2:
        raise ValueError(f"samples must be arrays of one length, at least 2, not of {lengths}")
    tail, repeats = _tail(confidence), check.count(repeats, "repeats", least=2)
    if check.numbers(statistic(*arrays), "the statistic").ndim:
        raise ValueError("statistic must be a function of the samples that returns one number")
    unit = units(next(filter(has_groups, samples), arrays[0]))
    values = np.full(repeats, np.nan)
    for i, rows in zip(range(repeats), _resamples(unit, rng), strict=False):
        with suppress(ValueError):
            values[i] = statistic(*(array[rows] for array in arrays))
    if (failed := np.mean(~np.isfinite(values))) > 0.1:
        raise ValueError(
            f"the statistic has no value on {failed:.0%} of the resamples, so it needs more rows, "
            "or more of a rare class"
        )
    low, high = np.quantile(values[np.isfinite(values)], [tail, 1 - tail])
    if low == high:
        raise ValueError(
            f"the resamples all give {low:g}, which hides its uncertainty; for an error rate, use "
            f"the exact interval, metrics.clopper_pearson_interval(errors, {unit.max() + 1})"
        )
    return float(low), float(high)


def error_interval(y: ArrayLike, wrong: ArrayLike, confidence: float = 0.95) -> tuple[float, float]:
    """Wilson's interval for the error rate, the mean of `wrong` (n,), allowing for groups in `y`.

    Rows of a group tend to err together. So n becomes p(1 − p) / Var p, by the jackknife over the
    groups or over ten blocks of time, and less if they are few. It lies between the number of rows
    and what it would be if each group were all right or all wrong. It can still cover too rarely:
    with under about 20 groups that differ widely, or with spells as long as a block.
    """
    from scipy import stats

    unit, tail = units(_labels(y)), _tail(confidence)
    wrong, sizes = check.vector(wrong, "wrong", len(unit)), np.bincount(unit)
    N, G, p = len(unit), check.count(len(sizes), "the number of groups", 2), wrong.mean()
    if wrong.min() < 0 or wrong.max() > 1:
        raise ValueError("wrong must lie between 0 and 1, as predictions != y does")
    variance = (G - 1) / G * np.sum((np.bincount(unit, wrong - p) / (N - sizes)) ** 2)
    least = float(N**2 / (sizes @ sizes))
    few = (stats.norm.ppf(tail) / stats.t.ppf(tail, max(least - 1, 1))) ** 2
    low, high = _wilson(p, np.clip(few * p * (1 - p) / (variance + 1e-100), least, N), confidence)
    return float(low), float(high)


def cross_validate(
    fit: Fit, X: ArrayLike, y: ArrayLike, splits: Iterable[_Split], loss: _Loss = error_rate
) -> Floats:
    """For each split, the `loss(y, predictions)` on its test rows of a fit to its training rows.

    `X` is (n, d) and `y` is (n,). To compare two learners, give both the same splits.
    """
    X = training(X, missing=True)[0]
    y = _labels(y, len(X))
    metric, pairs = vetted(loss, y), _checked(splits, len(X))
    losses = [measured(metric, fitted(fit, X, y, train), X, y, test) for train, test in pairs]
    return check.vector(losses, "the loss of the splits")


def out_of_fold(fit: Fit, X: ArrayLike, y: ArrayLike, splits: Iterable[_Split]) -> OutOfFold:
    """Predict and score each row of `X` (n, d) by a fit to the other folds, for curves and tables.

    It is for classifiers. The `splits` must test every row once, as those of `k_fold(y)` do. The
    scores come from several models, so they rank the rows well only if those models' scales agree.
    """
    X = training(X, missing=True)[0]
    y, tested, outputs = _labels(y, len(X)), [], []
    classes = check.distinct(np.asarray(y))[0]
    for train, test in _checked(splits, len(X)):
        model = fitted(fit, X, y, train)
        tables = (
            class_columns(model, kind, X[test], classes) for kind in ("scores", "probabilities")
        )
        outputs.append((model.predict(X[test]), *tables))
        tested.append(test)
    rows = np.concatenate(tested)
    if not np.array_equal(np.sort(rows), np.arange(len(X))):
        raise ValueError(
            "splits must test each row exactly once, as k_fold(y) with one repeat does"
        )
    predictions, scores, probabilities = (
        None if any(part is None for part in parts) else np.concatenate(parts)[np.argsort(rows)]
        for parts in zip(*outputs, strict=True)
    )
    return OutOfFold(classes, np.asarray(predictions), scores, probabilities)


def learning_curve(
    fit: Fit,
    X: ArrayLike,
    y: ArrayLike,
    splits: Iterable[_Split],
    sizes: ArrayLike,
    loss: _Loss = error_rate,
    *,
    stratify: bool = True,
    seed: Seed = 0,
) -> LearningCurve:
    """For each size and split, fit to that many training rows; the loss on them and on the test.

    Rows are drawn at random, group after group, and a larger set holds the smaller. If stratified,
    a set has one row of each class first, and then follows the classes' shares. For regression, do
    not stratify.
    """
    X, rng = training(X, missing=True)[0], np.random.default_rng(seed)
    y, pairs = _labels(y, len(X)), list(_checked(splits, len(X)))
    metric = vetted(loss, y)
    wanted, most = check.vector(sizes, "sizes"), min(len(train) for train, _ in pairs)
    if np.any((wanted % 1 != 0) | (wanted < 1) | (wanted > most)):
        raise ValueError(
            f"sizes must be whole numbers of rows from 1 to {most}, the smallest training set, "
            f"not {wanted.tolist()}"
        )
    losses = np.empty((2, len(wanted), len(pairs)))
    for j, (train, test) in enumerate(pairs):
        order = _growing(y[train], stratify, rng)
        for i, size in enumerate(wanted):
            used = train[np.sort(order[: int(size)])]
            model = fitted(fit, X, y, used)
            losses[:, i, j] = [measured(metric, model, X, y, rows) for rows in (used, test)]
    return LearningCurve(wanted.astype(np.intp), *check.numbers(losses, "the loss of the splits"))


def tuned(
    fits: Mapping[Any, Fit],
    k: int = 5,
    *,
    loss: _Loss = error_rate,
    stratify: bool = True,
    seed: Seed = 0,
) -> Callable[[ArrayLike, ArrayLike], Tuned]:
    """A `fit` that chooses among `fits`, {setting: fit}, by k-fold cross-validation.

    It minimises a loss, or maximises a score such as `accuracy`, and returns a `Tuned` model. A tie
    goes to the earliest setting. The choice sees only the rows that the fit is given, so
    cross-validating it is nested cross-validation, with no leakage.
    """
    if not isinstance(fits, Mapping) or not fits or not all(map(callable, fits.values())):
        raise ValueError("fits must be a non-empty dict from each setting to its fit(X, y)")

    def fit_best(X: ArrayLike, y: ArrayLike) -> Tuned:
        (X, columns), y = training(X, missing=True), _labels(y)
        metric, splits = vetted(loss, y, choosing=True), k_fold(y, k, stratify=stratify, seed=seed)
        errors = {s: float(cross_validate(fits[s], X, y, splits, metric).mean()) for s in fits}
        goal = (max if metric.maximise else min)(errors.values())
        best = next(s for s in errors if abs(errors[s] - goal) <= 1e-13 * abs(goal))
        return Tuned(best, errors, fits[best](X, y), columns=columns)

    return fit_best


@dataclass(frozen=True, eq=False, repr=False)
class _Fold(Sequence[Indices]):
    """The pair (train, test) that tests on the rows whose `fold` (n,) is `j`.

    It lists its rows only when it is read, or leave-one-out would need memory for n² numbers.
    """

    fold: Indices
    j: int

    def __repr__(self) -> str:
        return repr(tuple(self))

    def __len__(self) -> int:
        return 2

    def __getitem__(self, side: Any) -> Any:
        return (np.flatnonzero(self.fold != self.j), np.flatnonzero(self.fold == self.j))[side]


def _labels(y: ArrayLike, length: int | None = None) -> Any:
    return carried(y, check.labels(y, length=length))


def _resamples(unit: Indices, rng: np.random.Generator) -> Iterator[Indices]:
    """Endless draws of as many units as there are, with replacement: the rows of each draw."""
    sizes, rows = np.bincount(unit), np.argsort(unit, kind="stable")
    G, ends = check.count(len(sizes), "the length of y, in groups,", 2), np.cumsum(sizes)
    while True:
        drawn = rng.integers(G, size=G)
        shifts = np.repeat(ends[drawn] - np.cumsum(sizes[drawn]), sizes[drawn])
        yield rows[np.arange(len(shifts)) + shifts]


def _shuffled(y: Labels, stratify: bool, rng: np.random.Generator) -> Indices:
    """The row numbers in random order; if stratified, class by class, the classes shuffled too."""
    order = rng.permutation(len(y))
    if not stratify:
        return order
    classes, index = np.unique(y[order], return_inverse=True)
    return order[np.argsort(rng.permutation(len(classes))[index], kind="stable")]


def _growing(y: Labels, stratify: bool, rng: np.random.Generator) -> Indices:
    """The row numbers, unit after unit at random. If stratified, each class is spread evenly."""
    unit, place = units(y), np.empty(len(y))
    order = np.argsort(np.argsort(rng.permutation(unit.max() + 1))[unit], kind="stable")
    classes = np.unique(np.asarray(y)[order], return_inverse=True)[1] * stratify
    for k, count in enumerate(np.bincount(classes)):
        place[classes == k] = np.arange(count) / count
    return order[np.argsort(place, kind="stable")]


def _sample(values: ArrayLike) -> Labels:
    """`values` as an array. Text is checked first, or a missing label would become "nan"."""
    check.dense(values, "a sample")
    array = np.asarray(values)
    text = array.dtype.kind == "U" and array.ndim == 1
    return check.labels(values, "a sample") if text else array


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
