"""The weights with the least penalised cross-entropy, for `logistic.fit`.

The textbook runs Newton's method on the features as they come. It loses a feature in small units
to rounding, follows separable classes for ever, and needs a Hessian with (Kd)² entries. So:

- `design` changes to coordinates that are free of units;
- `newton` descends, by the derivatives in `likelihood`, and forms no large Hessian;
- `separation` decides whether there is a minimum to reach.
"""

import numpy as np

from mlcore._checks import Floats, Indices
from mlcore._solvers.logistic import design, newton, separation
from mlcore._solvers.logistic.likelihood import Likelihood

FIRST_STEPS, MORE_STEPS = 12, 200  # before and after asking whether there is a minimum


def solve(
    X: Floats, index: Indices, l2: float, counts: Floats
) -> tuple[Floats, float, Floats | None, bool] | None:
    """The best θ with its log-likelihood, standard errors and convergence; None if none is best.

    Each row of `X` (n, d) has its class number in `index` (n,), and counts as many times as its
    entry of `counts` (n,). θ has the bias first, and is (K, d + 1), or (d + 1,) for two classes.
    """
    unit = float(counts.mean())  # Dividing the whole loss by this does not move its minimum.
    counts, l2 = counts / unit, l2 / unit
    sizes, frame = np.bincount(index, counts), design.Design(X, l2)
    K, r = len(sizes), frame.Z.shape[1]
    # The penalty falls on the weights less their mean over the classes, where it is least.
    coupling, root = np.eye(K - 1) - (1 / K if K > 2 else 0), np.sqrt(l2) * frame.A[1:]
    problem = Likelihood(frame.Z, index, counts, coupling, root.T @ root)
    start = np.zeros((K - 1, r))
    start[:, 0] = np.log(sizes[1:] / sizes[0]) / frame.Z[0, 0]
    if K == 2 and len(X) > 1000 * r:  # A tenth of the rows gets close for little work.
        rows = np.random.default_rng(0).integers(len(X), size=len(X) // 10)
        penalty = problem.penalty / 10 + 1e-4 * np.eye(r)  # restrains what they hardly show
        tenth = Likelihood(frame.Z[rows], index[rows], counts[rows], coupling, penalty)
        start = newton.minimise(tenth, start, steps=3)[0].theta
    point, converged = newton.minimise(problem, start, FIRST_STEPS)
    separable = l2 == 0 and separation.separable(X, problem, point)
    if separable:
        return None
    if not converged:
        point, converged = newton.minimise(problem, point.theta, MORE_STEPS)
    theta, converged = point.theta @ frame.A.T, converged and separable is not None
    if K == 2:
        errors = frame.standard_errors(problem.factor(point), l2)
        return theta[0], unit * point.log_likelihood, errors / np.sqrt(unit), converged
    return np.insert(theta, 0, 0, axis=0), unit * point.log_likelihood, None, converged
