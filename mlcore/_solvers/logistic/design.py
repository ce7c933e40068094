"""Coordinates for the weights that are free of units, offsets and redundant columns.

Newton's steps would be the same in any coordinates, were it not for rounding. The textbook's
Hessian squares the ratio between the features' sizes, and a ratio of 10⁸ uses up every digit.
"""

import numpy as np

from mlcore._checks import Floats
from mlcore._solvers import span


class Design:
    """`Z` (n, r) = [1, X]`A`, so weights θ on Z are the bias and weights Aθ on X.

    The columns of Z are about 1 long. `mean` (d,) is the mean of X, and `F` a root of its scatter.
    """

    def __init__(self, X: Floats, l2: float) -> None:
        """Centre X and scale it. If its columns are close to dependent, whiten it as well."""
        (n, d), sample = X.shape, slice(None, None, 1 + len(X) // 500)
        origin = span.median(X[sample])  # unlike the mean, no outlier can drag it away
        Z = np.empty((n, d + 1))
        Z[:, 0] = 1
        np.subtract(X, origin, out=Z[:, 1:])
        if n > d:
            R = span.root(Z)  # a triangular root's first row takes the means with it
            shift, F = R[0, 1:] / R[0, 0], R[1:, 1:]
        else:
            shift = Z[:, 1:].mean(axis=0)
            F = Z[:, 1:] - shift
        noise, spread, ridge = span.rounding(origin, n), span.lengths(F), np.sqrt(l2)
        if n > d and all(spread > 1e4 * noise) and span.definite((U := F / spread).T @ U, 1e-6):
            A = np.diag(1 / np.append(np.sqrt(n), np.hypot(spread, ridge)))
            Z *= A.diagonal()
        else:
            W = span.whitener(F, noise, ridge)
            A = np.pad(W, (1, 0))
            A[0, 0] = n**-0.5
            A[0, 1:] = -span.median(Z[sample, 1:] @ W)  # whitening can throw the origin far off
            Z = Z @ A
        A[0] -= origin @ A[1:]
        self.Z, self.A, self.mean, self.F = Z, A, origin + shift, F

    def standard_errors(self, R: Floats, l2: float) -> Floats:
        """√diag(AH⁻¹Aᵀ) for the Hessian H = RᵀR in θ, widened for the directions that Z omits."""
        errors = span.lengths((self.A @ np.linalg.inv(R)).T)
        W, F, mean = self.A[1:, 1:], self.F, self.mean
        if W.shape[1] == len(W):
            return errors
        if l2 == 0:  # a weight is determined only if projecting onto the kept directions spares it
            errors[1:][np.sum(W * (F.T @ (F @ W)), axis=1) < 1 - 1e-6] = np.inf
            return errors
        live = W.any(axis=1)  # in the other directions the penalty is the only curvature
        Q = np.linalg.qr(W[live])[0] if live.sum() > W.shape[1] else np.eye(W.shape[1])
        outside, offset = np.ones(len(W)), mean.copy()
        outside[live] = np.sqrt(np.maximum(1 - np.sum(Q**2, axis=1), 0))
        offset[live] -= Q @ (Q.T @ mean[live])
        return np.hypot(errors, np.append(span.lengths(offset), outside) / np.sqrt(l2))
