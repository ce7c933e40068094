"""Kernel values for the SVM's solvers and its scores.

The textbook holds the whole Gram matrix and trusts the kernel. But at n = 20,000 that matrix is
3 GB, and a kernel may be anyone's function. So values are made in blocks, and checked.
"""

from collections.abc import Callable

import numpy as np

from mlcore import _checks as check
from mlcore._checks import Floats, Indices
from mlcore._pairwise import blocks, distances_to, in_blocks
from mlcore._solvers.span import definite
from mlcore.kernels import RBF, Kernel, Linear, Polynomial


def against(kernel: Kernel, Z: Floats, dtype: type = float) -> Callable[[Floats], Floats]:
    """The function X ↦ `kernel(X, Z)`, whose values are known to be finite and of shape (n, m)."""
    if not callable(kernel) or isinstance(kernel, type):
        raise ValueError(f"kernel must be a callable such as kernels.RBF(0.5), not {kernel!r}")
    exponent = distances_to(Z, -float(kernel.gamma), 1e-12) if type(kernel) is RBF else None

    def values(X: Floats) -> Floats:
        if exponent:  # RBF's own formula, in place and with the work on Z done only once.
            K: Floats = exponent(X).astype(dtype, copy=False)
            return np.exp(K, out=K)
        with np.errstate(over="ignore"):
            K = check.numbers(kernel(X, Z), "kernel(X, Z)")
        if K.shape != (len(X), len(Z)):
            raise ValueError(
                f"kernel(X, Z) must have shape {(len(X), len(Z))}, one row per row of X and one "
                f"column per row of Z, but has shape {K.shape}"
            )
        return K

    return values


def gram(kernel: Kernel, X: Floats) -> Floats:
    """`kernel(X, X)`, known to be symmetric and positive semi-definite, up to rounding."""
    K = against(kernel, X)(X)
    if type(kernel) not in (Linear, Polynomial, RBF):
        against(kernel, X[:1])(X)  # A square answer cannot show that its axes are swapped.
        rounding = 1e-5 * np.abs(K).max() or 1.0
        if np.abs(K - K.T).max() > rounding or not definite(K, -rounding):
            raise ValueError(
                "kernel is not valid: its Gram matrix on X is not symmetric and positive "
                "semi-definite, so it is the inner product of no feature map"
            )
    return K


def gram_times(kernel: Kernel, X: Floats, Z: Floats, weights: Floats) -> Floats:
    """`kernel(X, Z) @ weights`, of shape (n,), a few rows at a time."""
    values = against(kernel, Z)
    return in_blocks(lambda U: values(U) @ weights, X, 1 + len(Z) // 2)


class Rows:
    """The rows of the Gram matrix of `X`, made when they are wanted and kept until 120 MB are full.

    `most` rows can be asked for at once, and `size` is the largest entry, judged by a sample.
    `rough` rows are in single precision, which takes half the time and half the room.
    """

    def __init__(self, kernel: Kernel, X: Floats, rough: bool = False) -> None:
        n, dtype = len(X), np.float32 if rough else float
        self.X, self.values, self.rough = X, against(kernel, X, dtype), rough
        room = max((30_000_000 if rough else 15_000_000) // n, 600)
        self.kept, self.most = np.empty((min(n, room), n), dtype), min(room, 1500)
        self.slot, self.used = np.full(n, -1), 0
        self.size = 1.0 if type(kernel) is RBF else gram(kernel, X[:: 1 + n // 500]).max() or 1.0

    def find(self, points: Indices) -> Indices:
        """Where in `kept` the rows of these distinct `points` are, until the next call."""
        if self.used + np.count_nonzero(self.slot[points] < 0) > len(self.kept):
            self.slot[:], self.used = -1, 0
        new = points[self.slot[points] < 0]
        start, self.used = self.used, self.used + len(new)
        self.slot[new] = np.arange(start, self.used)
        for batch in blocks(len(new), 64):
            self.kept[start : self.used][batch] = self.values(self.X[new[batch]])
        return self.slot[points]

    def times(self, points: Indices, weights: Floats) -> Floats:
        """The weighted sum (n,) of kept rows, copied so few at a time that they stay in cache."""
        slots, weights = self.slot[points], weights.astype(self.kept.dtype)
        batches = blocks(len(slots), 16 + 2**16 // len(self.X))
        return sum((weights[i] @ self.kept[slots[i]] for i in batches), np.zeros(len(self.X)))
