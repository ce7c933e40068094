"""Standardising features, with statistics taken from the training data alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore import _checks as check
from mlcore._checks import Floats, Labels
from mlcore._models import FACTS, METHODS, Fit, Model

__all__ = ["Scaler", "Standardised", "fit_scaler", "standardised"]


@dataclass(frozen=True, eq=False)
class Scaler:
    """Each feature's training `mean` (d,) and standard deviation `scale` (d,), with divisor N.

    A feature that was constant in training has an infinite scale, so it always maps to 0.
    """

    mean: Floats
    scale: Floats

    def transform(self, X: ArrayLike) -> Floats:
        """(x − mean) / scale for each row of `X` (n, d)."""
        return (check.matrix(X, features=len(self.mean)) - self.mean) / self.scale


@dataclass(frozen=True, eq=False)
class Standardised:
    """A `model` fitted to standardised features, and the `scaler` that made them.

    It has whichever of `classes`, `converged`, `predict`, `decision_function` and `predict_proba`
    the model has, and the methods take rows in the original units.
    """

    scaler: Scaler
    model: Model

    def __getattr__(self, name: str) -> Any:
        if name in FACTS:
            return getattr(self.model, name)
        if name not in METHODS:
            raise AttributeError(f"a standardised model has no {name}; try .model.{name}")
        method = getattr(self.model, name)
        return lambda X: method(self.scaler.transform(X))


def fit_scaler(X: ArrayLike) -> Scaler:
    """The mean and standard deviation of each column of `X` (n, d).

    A column whose values differ only by rounding counts as constant.
    """
    X = check.matrix(X)
    size = np.abs(X).max(axis=0)
    constant = np.ptp(X, axis=0) <= 4 * np.spacing(size)
    unit = np.where(constant, 1, size)  # so that squares neither overflow nor underflow
    shifted = X - X[0]
    scale = unit * (np.where(constant, 0, shifted) / unit).std(axis=0)
    return Scaler(X[0] + shifted.mean(axis=0), np.where(constant, np.inf, scale))


def standardised(fit: Fit) -> Callable[[Floats, Labels], Standardised]:
    """A `fit` that first standardises the rows it is given, and returns a `Standardised` model.

    Under cross-validation each fold gets its own scaler, so no test row leaks into it.
    """

    def fit_standardised(X: ArrayLike, y: Labels) -> Standardised:
        scaler = fit_scaler(X)
        return Standardised(scaler, fit(scaler.transform(X), y))

    return fit_standardised
