"""The discriminant directions, S_bW = S_wWΛ, for `lda.fit`.

The textbook whitens S_w, which needs its inverse. But S_w is singular if a column is constant or
repeated, or if there are more than N − K features, and a pseudo-inverse would discard whatever is
in small units. So whiten S_t = S_w + S_b first, which drops only the directions in which nothing
varies. Of those left, one without spread in the classes separates them perfectly, and is kept.
"""

import numpy as np

from mlcore._checks import Floats, Indices
from mlcore._solvers import span


def solve(X: Floats, index: Indices, s: float) -> tuple[Floats, Floats, Floats, Floats]:
    """The `means`, `mean`, `directions` and `eigenvalues` of an `LDA`, with shrinkage `s`."""
    counts = np.bincount(index)
    (N, d), K = X.shape, len(counts)
    means, F = _means_and_within_root(X, index, counts)  # S_w = FᵀF
    mean = means[0] + counts / N @ (means - means[0])
    B = np.sqrt(counts)[:, None] * (means - mean)  # S_b = BᵀB
    noise = span.rounding(np.abs(means).max(axis=0), N)

    ridge, F = np.sqrt(s / d) * float(span.lengths(span.lengths(F))), np.sqrt(1 - s) * F
    A = span.whitener(np.vstack([F, B]), noise, ridge)
    if ridge:
        within, noise = np.vstack([F @ A, ridge * A]), 0 * noise
    else:
        within = np.vstack([F @ A, np.zeros((K, A.shape[1]))])
    _, spread, Vt = np.linalg.svd(within, full_matrices=False)
    A = A @ Vt.T
    flat = spread <= span.lengths(A * (noise + 1e-13 * span.lengths(F))[:, None])
    A = A / np.where(flat, 1e-4 * spread[~flat].min(initial=1.0), spread)  # now AᵀS_wA = I

    _, separation, Vt = np.linalg.svd(B @ A, full_matrices=False)
    V = Vt[: K - 1].T
    eigenvalues = np.where(np.sum(V[flat] ** 2, axis=0) > 0.5, np.inf, separation[: K - 1] ** 2)
    W = A @ V * np.sqrt(max(N - K, 1))
    return means, mean, np.where(B[0] @ W > 0, -W, W), eigenvalues


def _means_and_within_root(X: Floats, index: Indices, counts: Indices) -> tuple[Floats, Floats]:
    small = index.astype(np.min_scalar_type(len(counts)))  # NumPy sorts these in linear time
    R = X.take(np.argsort(small, kind="stable"), axis=0)
    means = np.empty((len(counts), X.shape[1]))
    for k, group in enumerate(np.split(R, np.cumsum(counts)[:-1])):
        first = group[0].copy()
        group -= first  # so that a constant leaves exactly 0, and an offset costs no digits
        shift = np.ones(len(group)) @ group / len(group)
        group -= shift
        means[k] = first + shift
    return means, span.root(R)
