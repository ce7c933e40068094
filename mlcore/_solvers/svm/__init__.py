"""The SVM's optimum, for `svm.fit`.

The textbook's SMO moves two multipliers at a time. With a large C, or features in different units,
the dual is a long thin ridge, and SMO zigzags along it almost without end. These solvers move
many multipliers at once, by solving linear systems.

- Few enough features to write down: the primal, by `interior_point`.
- Any other kernel: the dual, by `working_set`.

In all of them `C` (n,) has one entry for each point, so that classes can differ in weight.
"""

from typing import NamedTuple

import numpy as np

from mlcore import _checks as check
from mlcore._checks import Floats
from mlcore._pairwise import squared_distances
from mlcore._solvers.span import EPS, median
from mlcore._solvers.svm import duality, interior_point, working_set
from mlcore._solvers.svm.gram import Rows, gram_times
from mlcore.kernels import RBF, Kernel, Linear, Polynomial


class Solution(NamedTuple):
    """α, β, b, ‖β‖² and both objectives. `beta` is None if the features were never formed."""

    alpha: Floats
    beta: Floats | None
    b: float
    norm2: float
    primal: float
    dual: float
    settled: bool = False  # A large problem meets the KKT conditions, whatever its gap.


@np.errstate(all="ignore")  # Whatever overflows fails the test of the duality gap.
def solve(kernel: Kernel, X: Floats, y: Floats, C: Floats) -> Solution:
    """The solution for `X` (n, d) and `y` in {−1, +1}."""
    if type(kernel) is Linear:
        return _in_features(X, y, C)
    if type(kernel) is Polynomial and kernel.dimension(X.shape[1]) <= min(600, 4e6 / len(X)):
        features = check.numbers(kernel.features(X), "the kernel's feature map of X")
        return _in_features(features, y, C)
    return _in_dual(kernel, X, y, C)


def _in_dual(kernel: Kernel, X: Floats, y: Floats, C: Floats) -> Solution:
    """Any kernel. Equal rows with equal labels act as one row, whose bound is the sum of theirs."""
    keys = np.ascontiguousarray(np.column_stack([X, y])).view(f"V{8 * X.shape[1] + 8}").ravel()
    _, first, group, n = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    U, box, (a, scores) = X[first], C[first] * n, np.zeros((2, len(n)))
    large = len(U) > working_set.SMALL
    if large and C[0] == np.inf:  # Try where the classes mix most: more rows only narrow a margin.
        sample, sides = X[:: 1 + len(X) // 300], [np.flatnonzero(y < 0), np.flatnonzero(y > 0)]
        crowds = np.minimum(*(gram_times(kernel, sample, X[i], np.ones(len(i))) for i in sides))
        distances = squared_distances(sample[[crowds.argmax()]], X)[0]
        near = np.concatenate([i[distances[i].argsort()[:200]] for i in sides])
        if (patch := _in_dual(kernel, X[near], y[near], C[near])).primal == np.inf:
            return patch
    if large and type(kernel) is RBF:  # Single precision does nearly all the work, but is no proof.
        working_set.solve(Rows(kernel, U, rough=True), y[first], box, a, scores, 8e-4)
        scores = gram_times(kernel, U, U[a != 0], a[a != 0]) if a.any() else scores
    settled = working_set.solve(Rows(kernel, U), y[first], box, a, scores, 1e-3 if large else 1e-9)
    alpha, scores = np.where((np.abs(a) == box)[group], C, np.abs(a / n)[group]), scores[group]
    b, norm2 = duality.best_intercept(y, scores, C), float((alpha * y) @ scores)
    slack = 1 - y * (scores + b)
    bound = np.where(slack > 0, C, 0)  # Rounding may leave a point off the margin a hair from this.
    alpha = np.where((abs(slack) > 1e-7) & (abs(alpha - bound) < 1e-12 * alpha.sum()), bound, alpha)
    primal, dual = duality.primal(y, scores, norm2, C), float(alpha.sum() - norm2 / 2)
    return Solution(alpha, None, b, norm2, primal, dual, large and settled)


def _in_features(X: Floats, y: Floats, C: Floats) -> Solution:
    """The linear SVM. Centred features keep the digits that a Gram matrix would lose."""
    # The centre is the most typical row: unlike the mean, no outlier can drag it away.
    sample = X[:: 1 + len(X) // 200]
    centre = sample[np.abs(sample - median(sample)).sum(axis=1).argmin()]
    Z = X - centre
    alpha, beta = interior_point.solve(Z, y, C)
    scores, norm2 = Z @ beta, float(beta @ beta)
    # The dual is a true bound only with α's own β, which may differ by more than rounding.
    error, rounding = (alpha * y) @ Z - beta, 64 * EPS * (alpha @ np.abs(Z))
    own = beta + (error - error.clip(-rounding, rounding))
    b = duality.best_intercept(y, scores, C) - float(centre @ beta)
    primal, dual = duality.primal(y, scores, norm2, C), float(alpha.sum() - own @ own / 2)
    return Solution(alpha, beta, b, norm2, primal, dual)
