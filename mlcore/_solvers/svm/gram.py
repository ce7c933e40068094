"""Kernel values for the SVM's solvers and its scores.

The textbook holds the whole Gram matrix and trusts the kernel. But at n = 20,000 that matrix is
3 GB, and a kernel may be anyone's function. So values are made in tiles, and checked.
"""

from collections.abc import Callable

import numpy as np

from mlcore import _checks as check
from mlcore._checks import Floats
from mlcore._pairwise import in_blocks, squared_distances
from mlcore._solvers.span import definite
from mlcore.kernels import RBF, Kernel, Linear, Polynomial

TILE = 512  # TILE × TILE values stay in the processor's cache.


def values(kernel: Kernel, X: Floats, Z: Floats) -> Floats:
    """`kernel(X, Z)`, known to be finite and of shape (n, m)."""
    if not callable(kernel) or isinstance(kernel, type):
        raise ValueError(f"kernel must be a callable such as kernels.RBF(0.5), not {kernel!r}")
    if type(kernel) is RBF:  # The same formula in place, since most of a fit is spent here.
        exponent = squared_distances(X, Z, -float(kernel.gamma), tolerance=1e-12)
        return np.exp(exponent, out=exponent)
    with np.errstate(over="ignore"):
        K = check.numbers(kernel(X, Z), "kernel(X, Z)")
    if K.shape != (len(X), len(Z)):
        raise ValueError(
            f"kernel(X, Z) must have shape {(len(X), len(Z))}, one row per row of X and one "
            f"column per row of Z, but has shape {K.shape}"
        )
    return K


def gram(kernel: Kernel, X: Floats) -> Floats:
    """`kernel(X, X)`, known to be symmetric and positive semi-definite, up to rounding."""
    K = values(kernel, X, X)
    if type(kernel) not in (Linear, Polynomial, RBF):
        values(kernel, X, X[:1])  # A square answer cannot show that its axes are swapped.
        rounding = 1e-5 * np.abs(K).max() or 1.0
        if np.abs(K - K.T).max() > rounding or not definite(K, -rounding):
            raise ValueError(
                "kernel is not valid: its Gram matrix on X is not symmetric and positive "
                "semi-definite, so it is the inner product of no feature map"
            )
    return K


def gram_times(kernel: Kernel, X: Floats, Z: Floats, weights: Floats) -> Floats:
    """`kernel(X, Z) @ weights`, of shape (n,), one tile at a time."""

    def part(j: slice) -> Floats:
        return in_blocks(lambda U: values(kernel, U, Z[j]) @ weights[j], X, len(Z[j]))

    return sum(map(part, _tiles(len(Z))), np.zeros(len(X)))


def single(kernel: Kernel, X: Floats) -> Floats | None:
    """`X` centred and in single precision, if that keeps 5 digits of the kernel's values."""
    U = X - X.mean(axis=0)
    if type(kernel) is RBF and kernel.gamma * np.sum(U**2, axis=1).max() < 20:
        return U.astype(np.float32) if 1e-20 < kernel.gamma < 1e20 else None
    return None


def held(kernel: Kernel, X: Floats) -> Callable[[Floats], Floats]:
    """The function v ↦ `kernel(X, X) @ v`, to 7 digits, from half the tiles in single precision."""
    pairs = [(i, j) for i in _tiles(len(X)) for j in _tiles(len(X)) if i.start <= j.start]
    tiles = [values(kernel, X[i], X[j]).astype(np.float32) for i, j in pairs]

    def times_K(v: Floats) -> Floats:
        v, result = v.astype(np.float32), np.zeros(len(v))
        for (i, j), tile in zip(pairs, tiles, strict=True):
            result[i] += tile @ v[j]
            if i != j:
                result[j] += v[i] @ tile
        return result

    return times_K


def _tiles(n: int) -> list[slice]:
    return [slice(start, start + TILE) for start in range(0, n, TILE)]
