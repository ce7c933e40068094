"""Many classes, features or rows: shapes at which the plain formulas run out of time or memory."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.svm import SVC

from benchmarks.linear_models import correlated, logistic_row
from benchmarks.measure import Row, peak_mb, seconds
from mlcore import datasets, lda, learners, multiclass, resampling, svm
from mlcore._checks import Floats, Labels
from mlcore.kernels import RBF

TARGET = "≤ 1.5; 500 MB"


def rows() -> Iterator[Row]:
    for n, d, K in (400, 4096, 40), (3000, 30, 100), (3000, 300, 10):
        work, (X, y) = f"Softmax, {K} classes, n = {n:,}, d = {d:,}", correlated(n, d, K)
        y = np.unique(y, return_inverse=True)[1]  # a class may not have been drawn
        yield logistic_row(f"{work}, correlated", X, y, ["newton-cg"], TARGET)
        yield logistic_row(f"{work}, round", *_round(n, d, K, 0.3), ["newton-cg"], TARGET)
    X, y = _round(30_000, 50, 1000, 1)
    yield _alone(
        "LDA prediction, 1,000 classes, n = 30,000, d = 50", partial(lda.fit(X, y).predict, X)
    )
    X, y = _round(30_000, 10, 2, 1)
    neighbours = learners.nearest_neighbours(X, y, 5)
    yield _alone("5 nearest neighbours, n = 30,000, d = 10", partial(neighbours.predict, X))
    yield _alone("Leave-one-out splits, n = 30,000", partial(resampling.k_fold, y, len(y)))
    digits = datasets.digits()
    yield _one_vs_one("digits", digits.X, digits.y, 0.001)
    yield _one_vs_one("40 classes of 30 rows", *_round(1200, 20, 40, 1), 0.05)


def _round(n: int, d: int, K: int, apart: float) -> tuple[Floats, Labels]:
    """Standard Gaussian classes, whose centres have the standard deviation `apart`."""
    return datasets.blobs(n, np.random.default_rng(1).normal(0, apart, (K, d)))


def _alone(work: str, program: Callable[[], object]) -> Row:
    return Row(work, seconds(program)[0], None, peak_mb(program), "500 MB", "direct solution")


def _one_vs_one(name: str, X: Floats, y: Labels, gamma: float) -> Row:
    ours = partial(multiclass.one_vs_one, partial(svm.fit, kernel=RBF(gamma)), X, y)
    peer = SVC(gamma=gamma)
    mine, theirs = seconds(ours, partial(peer.fit, X, y))
    accuracy = f"{np.mean(ours().predict(X) == peer.predict(X)):.2%} same labels"
    return Row(f"One-vs-one RBF SVM, {name}", mine, theirs, peak_mb(ours), "none", accuracy)
