"""Whether the unpenalised likelihood has a maximum.

A margin is a sample's score for its own class less that for another. The data is separable if
some θ makes no margin negative and one positive: the loss then falls for ever along θ. The
separation is complete if every margin against a rival is positive, and quasi-complete otherwise.
The textbook cannot tell either from convergence, since the gradient fades to 0 in all three cases.

Usually a few Newton steps give a proof either way. If not, minimise a loss whose slope −λ at a
margin M has λ(M + λ) = 1. It fades as 1/M, not as exp(−M), so rounding hides no sample. Either θ
or its step comes to separate, or the pulls λ > 0 come to balance, which shows that no θ can.
"""

import numpy as np

from mlcore._checks import Floats, Indices
from mlcore._solvers import span
from mlcore._solvers.logistic.likelihood import Likelihood, Point
from mlcore._solvers.logistic.newton import conjugate_gradients

MAX_STEPS = 150


def separable(X: Floats, problem: Likelihood, point: Point) -> bool | None:
    """The verdict, given the `point` that Newton's method has reached; None if there is none."""
    # A sample on the wrong side, or on the boundary, costs ln 2 each time that it counts.
    if point.loss < problem.counts.min() * np.log(2) / 2:
        return True
    # Along a separating unit θ the loss would fall at least as fast as Σ min(p) ‖θz‖² / max ‖z‖.
    Z, g = problem.Z, point.gradient
    slope = np.linalg.norm([*g, g.sum(axis=0)]) * np.sqrt(np.einsum("ij,ij->i", Z, Z).max())
    U = np.sqrt(problem.counts * point.P.min(axis=0))[:, None] * Z
    if span.definite(U.T @ U, slope + 1e-6):
        return False
    return _search(*_coordinates(X), problem.index)


def _coordinates(X: Floats) -> tuple[Floats, float]:
    """Orthonormal columns that separate just as [1, X] does, and the rounding in a margin.

    Scaling a row changes no margin's sign, so outliers are drawn in before they can hide the rest.
    """
    U = X - span.median(X)
    sizes = np.sort(np.abs(U), axis=0)
    typical = sizes[len(U) - 1 - np.count_nonzero(U, axis=0) // 2, range(U.shape[1])]
    unit = np.where(typical > 0, typical, np.inf)
    U = np.insert(U / unit, 0, 1, axis=1)
    reach = np.abs(U).max(axis=1, keepdims=True)
    noise = 2 * span.EPS * np.append(0, np.linalg.norm(X / unit / reach, axis=0))
    A = span.whitener(span.root(U / reach), noise)
    return U / reach @ A, 1e-9 + min(10 * span.lengths(A * noise[:, None]).max(), 1e-6)


def _search(Z: Floats, tolerance: float, index: Indices) -> bool | None:
    """An interior-point method: Newton steps on λ(M + λ) = 1 for each margin, from θ = 0."""
    own, size = (index, np.arange(len(Z))), np.linalg.norm(Z, axis=1)
    rival = np.arange(index.max() + 1)[:, None] != index

    def margins(theta: Floats) -> Floats:
        S = theta @ Z.T
        return S[own] - S

    def pull(weights: Floats) -> Floats:
        """The gradient in θ (K, r) of the margins (K, n), summed with these weights."""
        return np.where(rival, -weights, np.sum(rival * weights, axis=0)) @ Z

    def solve(weights: Floats, goal: Floats) -> Floats:
        """Newton's step. The rough guess takes each class alone, damped to have an inverse."""
        each = np.where(rival, weights, np.sum(rival * weights, axis=0)) + 1e-14
        inverses = np.linalg.inv([Z.T * w @ Z for w in each])

        def rough(g: Floats) -> Floats:
            step = np.einsum("kab,kb->ka", inverses, g)
            return step - step.mean(axis=0)

        return conjugate_gradients(lambda v: pull(weights * margins(v)), goal, rough, 1000, 0.01)[0]

    theta = np.zeros((len(rival), Z.shape[1]))
    lack, surplus = np.ones((2, *rival.shape))  # λ, and M + λ, which rounding must not make 0
    for _ in range(MAX_STEPS):
        if np.linalg.norm(pull(lack)) < lack.min() / 2:
            return False  # along a separating unit θ the pull would be at least the least λ
        weights, aim = lack / (surplus + lack), (1 - lack * surplus) / (surplus + lack)
        step = solve(weights, pull(lack + aim))
        rise = margins(step)
        change = aim - weights * rise
        share = 1 / max(1, -min(np.min(change / lack), np.min((rise + change) / surplus)) / 0.95)
        theta, lack = theta + share * step, lack + share * change
        surplus = surplus + share * (rise + change)
        if any(np.all(-tolerance * size * np.linalg.norm(v) <= margins(v)) for v in (theta, step)):
            return True
    return None
