"""Linear algebra for all the solvers: where data really varies, whatever its units and offsets.

A scatter matrix RᵀR squares R's condition number, so it is carried as a small root F, with
FᵀF = RᵀR. A direction counts as empty only if its spread could be rounding error.
"""

import numpy as np

from mlcore._checks import Floats, Indices

EPS = float(np.finfo(float).eps)


def lengths(A: Floats) -> Floats:
    """The length of each column, free of overflow and underflow."""
    return np.hypot.reduce(A, axis=0, initial=0.0)


def median(A: Floats) -> Floats:
    """The middle entry of each column, never the mean of two: ties must centre to exactly 0."""
    return np.sort(A, axis=0)[len(A) // 2]


def cholesky(S: Floats) -> Floats | None:
    """The upper triangular R with RᵀR = S, or None if S is not positive definite."""
    try:
        return np.asarray(np.linalg.cholesky(S).T, float)
    except np.linalg.LinAlgError:
        return None


def definite(S: Floats, floor: float) -> bool:
    """Whether every eigenvalue of the symmetric S exceeds `floor`."""
    return cholesky(S - floor * np.eye(len(S))) is not None


def root(R: Floats) -> Floats:
    """F (at most d, d) with FᵀF = RᵀR: from that product where it is safe, or else by QR."""
    if len(R) > 4 * R.shape[1]:
        with np.errstate(over="ignore", invalid="ignore"):
            S = R.T @ R
        scale = np.sqrt(S.diagonal())
        live = (scale > 1e-100) & (scale < 1e100)
        if live.any() and not R[:, ~live].any():
            C = S[np.ix_(live, live)] / np.outer(scale[live], scale[live])
            if definite(C, 1e-5):
                F = np.zeros((len(C), len(S)))
                F[:, live] = np.linalg.cholesky(C).T * scale[live]
                return F
    return np.asarray(np.linalg.qr(R, mode="r"))


def rounding(origin: Floats, n: int) -> Floats:
    """The length of column that rounding alone can leave in n values stored near `origin` (d,)."""
    return 2 * EPS * np.sqrt(n) * np.abs(origin)


def whitener(F: Floats, noise: Floats, ridge: float = 0.0) -> Floats:
    """A (d, r) with Aᵀ(FᵀF + ridge² I)A = I, spanning every ridge solution on the rows of F.

    It leaves out the directions whose spread is no more than `noise`.
    """
    if ridge:
        F = F * (lengths(F) > noise)
        if len(F) >= F.shape[1] / 2:
            return whitener(np.vstack([F, ridge * np.diag(F.any(axis=0))]), 0 * noise)
        # With far more features than rows, work in the span of the rows: the solution lies there.
        Q, coordinates = row_basis(F)
        return Q @ whitener(np.vstack([coordinates, ridge * np.eye(len(F))]), np.zeros(len(F)))
    scale = lengths(F)
    live = scale > noise
    _, spread, Vt = np.linalg.svd(F[:, live] / scale[live], full_matrices=False)
    V = Vt.T / scale[live, None]
    keep = spread > 1e-12 + lengths(V * noise[live, None])
    A = np.zeros((len(scale), keep.sum()))
    A[live] = V[:, keep] / spread[keep]
    return A


def row_basis(F: Floats) -> tuple[Floats, Floats]:
    """Orthonormal columns Q (d, n) that span the rows of F (n, d), where n ≤ d; and FQ."""
    # QR keeps small rows and columns accurate if the large ones come first.
    columns, rows = (np.argsort(-np.abs(F).max(axis=axis, initial=0)) for axis in (0, 1))
    Q, R = np.linalg.qr(F[np.ix_(rows, columns)].T)
    return Q[np.argsort(columns)], R.T[np.argsort(rows)]


def pivots(A: Floats) -> Indices:
    """min(n, d) columns that span A (n, d), each in turn the furthest from those before it."""
    chosen: list[int] = []
    for _ in range(min(A.shape)):
        left = lengths(A)
        left[chosen] = -1
        chosen.append(int(left.argmax()))
        unit = A[:, chosen[-1]] / (left.max() or 1)
        A = A - np.outer(unit, unit @ A)
    return np.array(chosen)


def solve_root(R: Floats, b: Floats) -> Floats:
    """x with RᵀRx = b, for an upper triangular R. An inverse would lose the small entries of x."""
    # NumPy has no triangular solver, but on an upper triangle its general one only substitutes.
    x = np.linalg.solve(R.T[::-1, ::-1], b[::-1])[::-1]
    return np.linalg.solve(R, x)
