"""K classes from two-class models: one against one, or one against the rest.

`fit(X, y)` is given the labels −1 and +1, and returns a model whose `decision_function(X)` is
positive for +1; failing that, the score is the difference of its two `predict_proba(X)`. Our models
and scikit-learn's both serve, so long as each call makes a new one.

To weight the classes, use `class_weight="balanced"`. A dict is refused, since its keys would name
the sides −1 and +1 of every contest, and not your classes.
"""

from collections.abc import Iterable, Mapping
from contextvars import copy_context
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlcore import _checks as check
from mlcore._checks import Floats, Indices, Labels
from mlcore._columns import Columns, aligned, training
from mlcore._groups import carried
from mlcore._models import Fit, Model, as_decision, best_class

__all__ = ["OneVsOne", "OneVsRest", "one_vs_one", "one_vs_rest"]


@dataclass(frozen=True, eq=False)
class OneVsOne:
    """K(K − 1)/2 `models`, for the `pairs` (i, j) of indices into `classes` (K,); j is +1."""

    classes: Labels
    pairs: tuple[tuple[int, int], ...]
    models: tuple[Model, ...]
    columns: Columns = field(default=None, kw_only=True, repr=False)

    def votes(self, X: ArrayLike) -> Indices:
        """How many contests each class wins at each row of `X` (n, d), of shape (n, K)."""
        return self._tally(X)[0]

    def ambiguous(self, X: ArrayLike) -> NDArray[np.bool_]:
        """Whether several classes share the most votes, (n,)."""
        votes = self.votes(X)
        return (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1

    def decision_function(self, X: ArrayLike) -> Floats:
        """Each class's votes, plus its summed scores scaled to at most ⅓ of a vote: (n, K).

        For two classes it is the score of their one contest, (n,).
        """
        votes, sums = self._tally(X)
        if len(self.classes) == 2:
            return sums[:, 1]
        return votes + sums / np.abs(sums).max(axis=1, keepdims=True, initial=1e-300) / 3

    def predict(self, X: ArrayLike) -> Labels:
        """The class with the most votes, (n,). A tie goes to the largest sum of scores."""
        return best_class(self.classes, self.decision_function(X))

    def _tally(self, X: ArrayLike) -> tuple[Indices, Floats]:
        scores = _scores(self.models, aligned(X, self.columns))
        votes = np.zeros((len(scores), len(self.classes)), np.intp)
        sums = np.zeros(votes.shape)
        for (i, j), score in zip(self.pairs, scores.T, strict=True):
            votes[:, i] += score <= 0
            votes[:, j] += score > 0
            sums[:, i] -= score
            sums[:, j] += score
        return votes, sums


@dataclass(frozen=True, eq=False)
class OneVsRest:
    """K `models`, one for each of the sorted `classes` (K,) against all the others."""

    classes: Labels
    models: tuple[Model, ...]
    columns: Columns = field(default=None, kw_only=True, repr=False)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Each class's score at each row of `X` (n, d): (n, K). For two, their difference, (n,)."""
        return as_decision(_scores(self.models, aligned(X, self.columns)))

    def votes(self, X: ArrayLike) -> Indices:
        """1 where a class claims the row with a positive score, or else 0, of shape (n, K)."""
        return (_scores(self.models, aligned(X, self.columns)) > 0).astype(np.intp)

    def ambiguous(self, X: ArrayLike) -> NDArray[np.bool_]:
        """Whether no class claims the row, or several do, (n,)."""
        return self.votes(X).sum(axis=1) != 1

    def predict(self, X: ArrayLike) -> Labels:
        """The class with the largest score, (n,)."""
        return best_class(self.classes, self.decision_function(X))


def one_vs_one(fit: Fit, X: ArrayLike, y: ArrayLike) -> OneVsOne:
    """Fit a model to the rows of `X` (n, d) of each pair of classes in `y` (n,)."""
    X, columns = training(X, missing=True)
    classes, index = check.classes(y, length=len(X))
    pairs = tuple(combinations(range(len(classes)), 2))
    contests = (1 * (index == j) - (index == i) for i, j in pairs)
    return OneVsOne(classes, pairs, _fit_each(fit, X, y, contests), columns=columns)


def one_vs_rest(fit: Fit, X: ArrayLike, y: ArrayLike) -> OneVsRest:
    """Fit a model to all of `X` (n, d) for each class in `y` (n,), with that class as +1."""
    X, columns = training(X, missing=True)
    classes, index = check.classes(y, length=len(X))
    contests = (2 * (index == k) - 1 for k in range(len(classes)))
    return OneVsRest(classes, _fit_each(fit, X, y, contests), columns=columns)


def _fit_each(fit: Fit, X: Floats, y: ArrayLike, contests: Iterable[Indices]) -> tuple[Model, ...]:
    """A model for each contest (n,), which gives a row the side −1 or +1, or 0 to leave it out."""
    if not callable(fit):
        raise ValueError(f"fit must be a function such as svm.fit, not a {type(fit).__name__}")
    models, context = [], copy_context()
    context.run(check.IN_CONTEST.set, True)
    for sides in contests:
        rows = ... if sides.all() else sides != 0  # a model may keep X, so spare it a copy
        models.append(inner := context.run(fit, X[rows], carried(y, sides)[rows]))
        while hasattr(inner, "model"):
            inner = inner.model
        settings: Any = getattr(inner, "get_params", dict)()  # scikit-learn's, and a pipeline's
        if any(k.endswith("class_weight") and isinstance(v, Mapping) for k, v in settings.items()):
            raise ValueError(check.NO_DICT)
    if not any(hasattr(models[0], name) for name in ("decision_function", "predict_proba")):
        raise ValueError("fit must return a model with decision_function(X) or predict_proba(X)")
    if len({id(model) for model in models}) < len(models):
        raise ValueError(
            "fit returned the same object twice, so each fit overwrote the last; "
            "make a new model each time, as in lambda X, y: SVC().fit(X, y)"
        )
    return tuple(models)


def _scores(models: tuple[Any, ...], X: ArrayLike) -> Floats:
    X = check.matrix(X, missing=True)
    if hasattr(models[0], "decision_function"):
        scores = [model.decision_function(X) for model in models]
    else:
        scores = [model.predict_proba(X) @ [-1, 1] for model in models]
    return np.column_stack([check.vector(s, "decision_function(X)", len(X)) for s in scores])
