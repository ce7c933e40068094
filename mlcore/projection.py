"""Projections onto lines and subspaces, whitening, and principal directions."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore import _checks as check
from mlcore._checks import Floats

__all__ = ["coordinates", "principal_directions", "project", "whitening"]


def coordinates(X: ArrayLike, omega: ArrayLike) -> Floats:
    """ωᵀx / ‖ω‖ for each row of X (n, d): where it lands along the line of ω (d,). Shape (n,)."""
    X = check.matrix(X)
    omega = check.vector(omega, "omega", X.shape[1])
    if not omega.any():
        raise ValueError("omega is zero, so it has no direction")
    return X @ omega / np.linalg.norm(omega)


def project(X: ArrayLike, directions: ArrayLike) -> Floats:
    """The points UUᵀx (n, d), where U is an orthonormal basis of `directions`, (d,) or (d, k)."""
    W = check.matrix(np.column_stack([check.numbers(directions, "directions")]), "directions")
    U, spread, _ = np.linalg.svd(W, full_matrices=False)
    if not spread.any():
        raise ValueError("directions is zero, so it spans nothing")
    U = U[:, spread > 1e-14 * spread[0]]
    return check.matrix(X, features=len(U)) @ U @ U.T


def whitening(S: ArrayLike, amount: float = 1.0) -> Floats:
    """The symmetric A = S^(−amount/2) (d, d) for a scatter or covariance S, by its eigenvectors.

    With `amount` 1, AᵀSA = I, so the rows of XA spread equally in all directions. With 0, A = I.
    """
    S, amount = check.square(S, "S"), check.fraction(amount, "amount", ends=True)
    if np.abs(S - S.T).max() > 1e-10 * np.abs(S).max():
        raise ValueError("S must be a symmetric matrix")
    spread, V = np.linalg.eigh(S)
    if spread[0] <= 1e-14 * spread[-1]:
        raise ValueError("S is singular or not positive definite; shrink it or rescale the data")
    return V * spread ** (-amount / 2) @ V.T


def principal_directions(X: ArrayLike) -> Floats:
    """PCA: unit columns (d, min(n, d)) by falling variance, the largest entry of each positive."""
    X = check.matrix(X)
    Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2]
    return Vt.T * np.sign(Vt[np.arange(len(Vt)), np.abs(Vt).argmax(axis=1)])
