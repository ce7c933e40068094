"""Logistic regression, softmax regression and LDA beside scikit-learn's fastest solver.

A solver of theirs counts only if its loss is within `ACCURACY` of the least found, and it is
given the loosest tolerance, in powers of ten, that gets it there.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from benchmarks.measure import Row, peak_mb, seconds
from mlcore import lda, logistic, losses
from mlcore._checks import Floats, Indices

SIZES = (10_000, 200_000)
FEATURES = 50
ACCURACY = 1e-8  # relative excess of the penalised loss
L2 = 1.0
SOLVERS = ["lbfgs", "newton-cg", "newton-cholesky"]


def rows() -> Iterator[Row]:
    for name, K in (("Logistic", 2), ("Softmax, 10 classes", 10)):
        for n in SIZES:
            work, data = f"{name}, n = {n:,}, d = {FEATURES}", correlated(n, FEATURES, K)
            yield logistic_row(work, *data, SOLVERS, "≤ 0.8")
    for n in SIZES:
        yield _lda(f"LDA, 10 classes, n = {n:,}, d = {FEATURES}", *correlated(n, FEATURES, 10))
    yield from _sliders()


def correlated(n: int, d: int, K: int) -> tuple[Floats, Indices]:
    """Gaussian features with correlations 0.9^|i − j|, and labels drawn from a softmax model."""
    rng = np.random.default_rng(0)
    W, lags = rng.normal(size=(d, K)) / np.sqrt(d), np.arange(d)
    X = rng.normal(size=(n, d)) @ np.linalg.cholesky(0.9 ** np.abs(lags[:, None] - lags)).T
    return X, np.argmax(X @ W + rng.gumbel(size=(n, K)), axis=1)


def logistic_row(work: str, X: Floats, y: Indices, solvers: list[str], target: str) -> Row:
    """`logistic.fit` beside the fastest of these `solvers` of theirs."""

    def loss(coef: Floats, intercept: float | Floats) -> float:
        theta = np.column_stack([np.atleast_1d(intercept), np.atleast_2d(coef)])
        if len(theta) == 1:
            return float(losses.logistic_loss(theta[0], X, y, L2))
        return losses.softmax_loss(theta, X, y, L2)

    ours = partial(logistic.fit, X, y, L2)
    model = ours()
    our_loss, rivals = loss(model.coef, model.intercept), []
    for solver in solvers:
        for tol in 10.0 ** -np.arange(3, 11):
            peer = LogisticRegression(C=1 / L2, solver=solver, tol=tol, max_iter=10_000)
            [time] = seconds(partial(peer.fit, X, y), budget=0)
            their_loss = loss(peer.coef_, peer.intercept_)
            if their_loss <= our_loss * (1 + ACCURACY):
                rivals.append((time, their_loss, solver, peer))
                break
            if any(time > 1.5 * rival[0] for rival in rivals):
                break  # already beaten, and a tighter tolerance only takes longer
    _, their_loss, solver, peer = min(rivals)
    accuracy = f"{solver}: loss {their_loss / our_loss - 1:+.0e} of ours"
    mine, theirs = seconds(ours, partial(peer.fit, X, y))
    return Row(work, mine, theirs, peak_mb(ours), target, accuracy)


def _lda(work: str, X: Floats, y: Indices) -> Row:
    ours = partial(lda.fit, X, y)
    peers = [LinearDiscriminantAnalysis(solver=solver) for solver in ("svd", "lsqr", "eigen")]
    mine, *theirs = seconds(ours, *(partial(peer.fit, X, y) for peer in peers))
    peer = peers[np.argmin(theirs)]
    accuracy = f"{peer.solver}: {np.mean(ours().predict(X) == peer.predict(X)):.2%} same labels"
    return Row(work, mine, min(theirs), peak_mb(ours), "≤ 0.5", accuracy)


def _sliders() -> Iterator[Row]:
    (X, two), (_, three) = correlated(200, 2, 2), correlated(200, 2, 3)
    apart, wide = X[:, 0] > 0, correlated(200, 150, 2)
    fits: dict[str, Callable[[], logistic.Logistic | lda.LDA]] = {
        "Logistic, n = 200, d = 2": partial(logistic.fit, X, two),
        "Logistic, n = 200, d = 2, separable, l2 = 1e-6": partial(logistic.fit, X, apart, 1e-6),
        "Softmax, 3 classes, n = 200, d = 2": partial(logistic.fit, X, three),
        "LDA, 3 classes, n = 200, d = 2": partial(lda.fit, X, three),
        "LDA, n = 200, d = 150, shrinkage 0.1": partial(lda.fit, *wide, shrinkage=0.1),
    }
    for work, fit in fits.items():
        model, accuracy = fit(), "direct solution"
        if isinstance(model, logistic.Logistic):
            accuracy = "converged" if model.converged else "not converged"
        yield Row(work, seconds(fit)[0], None, peak_mb(fit), "≤ 20 ms", accuracy)
