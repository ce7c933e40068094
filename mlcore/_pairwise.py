"""Work on every pair of rows from two tables: in bounded memory, and without losing digits."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore._checks import Floats


def in_blocks(function: Callable[[Floats], NDArray[Any]], X: Floats, width: int) -> NDArray[Any]:
    """`function(X)`, a few rows at a time, where it works on `width` numbers for each row."""
    rows = 1 + 2**18 // width
    return np.concatenate([function(X[i : i + rows]) for i in range(0, len(X), rows)])


@np.errstate(over="ignore", invalid="ignore")
def squared_distances(X: Floats, Z: Floats, scale: float = 1.0, tolerance: float = 0.0) -> Floats:
    """`scale` ‖x − z‖² for the rows of `X` (n, d) and `Z` (m, d), of shape (n, m).

    Expanded as ‖x‖² − 2xᵀz + ‖z‖² it is one matrix product, which is fast, but the terms cancel.
    So that is done about the middle of Z, and only if Z is large enough to gain by it and rounding
    stays within `tolerance`. Otherwise the differences are taken one feature at a time.
    """
    if tolerance and Z.size > 64:
        centre = Z.mean(axis=0)
        U, V = X - centre, Z - centre
        uu, vv = (scale * np.einsum("ij,ij->i", A, A) for A in (U, V))
        if 1e-15 * np.abs(vv).max() <= tolerance and np.isfinite(uu).all():
            left = np.column_stack([U, uu, np.ones_like(uu)])
            return left @ np.column_stack([-2 * (scale * V), np.ones_like(vv), vv]).T
    D, gaps = np.zeros((len(X), len(Z))), np.empty((len(X), len(Z)))
    for x, z in zip(X.T, Z.T, strict=True):
        np.subtract(x[:, None], z.copy(), out=gaps)  # a copy lies together in memory
        D += np.square(gaps, out=gaps)
    return scale * D
