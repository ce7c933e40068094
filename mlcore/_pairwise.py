"""Work on every pair of rows from two tables: in bounded memory, and without losing digits."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore._checks import Floats


def blocks(n: int, size: int) -> list[slice]:
    """Runs of rows short enough to stay in the processor's cache while they are used."""
    return [slice(start, start + size) for start in range(0, n, size)]


def in_blocks(function: Callable[[Floats], NDArray[Any]], X: Floats, width: int) -> NDArray[Any]:
    """`function(X)`, a few rows at a time, where it works on `width` numbers for each row."""
    return np.concatenate([function(X[rows]) for rows in blocks(len(X), 1 + 2**18 // width)])


@np.errstate(over="ignore")
def squared_distances(X: Floats, Z: Floats) -> Floats:
    """‖x − z‖² (n, m) for `X` (n, d) and `Z` (m, d), feature by feature."""
    D, gaps = np.zeros((len(X), len(Z))), np.empty((len(X), len(Z)))
    for x, z in zip(X.T, Z.T, strict=True):
        np.subtract(x[:, None], z.copy(), out=gaps)  # a copy lies together in memory
        D += np.square(gaps, out=gaps)
    return D


@np.errstate(over="ignore", invalid="ignore")
def distances_to(Z: Floats, scale: float, tolerance: float) -> Callable[[Floats], Floats]:
    """The function from `X` (n, d) to `scale` ‖x − z‖² (n, m), for the rows of `Z` (m, d).

    Expanded as ‖x‖² − 2xᵀz + ‖z‖² it is one matrix product, which is fast, but the terms cancel.
    So that is done about the middle of Z, except for rows where rounding would pass `tolerance`.
    """
    centre = Z.mean(axis=0)
    V = Z - centre
    vv = scale * np.einsum("ij,ij->i", V, V)
    right = np.vstack([-2 * scale * V.T, np.ones_like(vv), vv])
    far = np.flatnonzero(~(1e-15 * np.abs(vv) <= tolerance))

    @np.errstate(over="ignore", invalid="ignore")
    def distances(X: Floats) -> Floats:
        U = X - centre
        uu = scale * np.einsum("ij,ij->i", U, U)
        if not np.isfinite(uu).all():
            return scale * squared_distances(X, Z)
        D = np.column_stack([U, uu, np.ones_like(uu)]) @ right
        if len(far):
            D[:, far] = scale * squared_distances(X, Z[far])
        return D

    return distances
