"""The penalised softmax loss as `logistic.fit` minimises it, for two classes or more.

Class 0 keeps the score 0, so θ is (K − 1, r) for a design Z (n, r). The textbook's p − y subtracts
a probability from 1, and near separation all the information is in the digits that this loses.
Here the loss, the gradient and the Hessian add up the other classes' probabilities instead.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlcore._checks import Floats, Indices
from mlcore._pairwise import blocks
from mlcore._solvers.span import cholesky


@dataclass(frozen=True, eq=False)
class Point:
    """`theta`, with its penalised `loss`, `log_likelihood`, `gradient` and probabilities (K, n)."""

    theta: Floats
    loss: float
    log_likelihood: float
    gradient: Floats
    P: Floats


@dataclass(eq=False)
class Likelihood:
    """Design `Z`, each row's class `index`, and how many times each row `counts`.

    The penalty is ½ tr(θᵀ `coupling` θ `penalty`).
    """

    Z: Floats
    index: Indices
    counts: Floats
    coupling: Floats
    penalty: Floats
    _known: tuple[Floats, Floats] | None = None  # the last factor, and the probabilities there

    def at(self, theta: Floats) -> Point:
        """The loss and its gradient at θ."""
        pull = self.coupling @ theta @ self.penalty
        P, gradient, log_likelihood = np.empty((len(theta) + 1, len(self.Z))), pull.copy(), 0.0
        for block in blocks(len(self.Z), 5000):
            Z, counts = self.Z[block], self.counts[block]
            log_p, errors, P[:, block] = _softmax(scores(theta, Z), self.index[block])
            log_likelihood += float((counts * log_p).sum())
            gradient += (counts * errors[1:]) @ Z
        loss = float(np.vdot(theta, pull)) / 2 - log_likelihood
        return Point(theta, loss, log_likelihood, gradient, P)

    def hessian(self, point: Point) -> Floats:
        """H = Σ count · (diag(p) − ppᵀ) ⊗ zzᵀ, plus the penalty's part."""
        Z, P = self.Z, point.P
        k, r = point.theta.shape
        root = np.sqrt(self.counts * P[1:] * ((1 - np.eye(k + 1))[1:] @ P))
        H, diagonal = np.zeros((k * r, k * r)), np.zeros((k, r, r))
        for block in blocks(len(Z), 1024):
            for j in range(k):
                U = root[j, block, None] * Z[block]
                diagonal[j] += U.T @ U
            if k > 1:
                Q = np.sqrt(self.counts[block]) * P[1:, block]
                U = np.einsum("ki,ia->ika", Q, Z[block], order="C").reshape(-1, k * r)
                H -= U.T @ U
        H.reshape(k, r, k, r)[range(k), :, range(k), :] = diagonal
        return H + np.kron(self.coupling, self.penalty)

    def factor(self, point: Point) -> Floats:
        """The triangular R with RᵀR = H. The last one serves if no probability has moved since."""
        if self._known:
            R, P = self._known
            still = min(1e-9 * len(self.Z), 1e-4)  # over many rows, small changes average out
            if np.all(np.abs(point.P - P) <= still * P + 1e-200):
                return R
        H = self.hessian(point)
        diagonal = np.diag(H.diagonal() + 1e-290)
        for share in (1e-15, 1e-12, 1e-8):  # grow the diagonal by the least that lets Cholesky work
            if (root := cholesky(H + share * diagonal)) is not None:
                self._known = root, point.P
                return root
        return np.sqrt(diagonal)

    def hessian_times(self, point: Point, v: Floats) -> Floats:
        """Hv for v of θ's shape, without H. A few digits are enough to choose a step by."""
        size = np.abs(v).max() + 1e-290  # keeps v within the range of single precision
        S = scores((v / size).astype(np.float32), self._single)
        S -= np.einsum("ki,ki->i", point.P, S)
        S *= point.P
        product = np.multiply(S[1:], self.counts, dtype=np.float32) @ self._single
        return size * product.astype(float) + self.coupling @ v @ self.penalty

    def rough_solve(self, point: Point) -> Callable[[Floats], Floats]:
        """g ↦ roughly H⁻¹g: as if the classes were independent, and all rows weighed alike."""
        (G, V, spread), weights = self._axes, self.counts * point.P * (1 - point.P)
        mean, penalty = weights.mean(axis=1, keepdims=True), self.penalty.diagonal() + 1e-290
        curvatures = mean * spread + (1 - spread)
        # An outlier spoils that guess, so rescale it to have the true diagonal.
        diagonal = sum(weights[:, b] @ self.Z[b] ** 2 for b in blocks(len(self.Z), 512))
        scale = np.sqrt((diagonal + penalty) / (mean * G.diagonal() + penalty)).clip(1e-12)

        def solve(g: Floats) -> Floats:
            step = (np.vstack([-g.sum(axis=0), g]) / scale @ V / curvatures) @ V.T / scale
            return step[1:] - step[0]

        return solve

    @cached_property
    def _single(self) -> Floats:
        return self.Z.astype(np.float32)

    @cached_property
    def _axes(self) -> tuple[Floats, Floats, Floats]:
        """G = ZᵀZ, V and s, such that VᵀGV = diag(s) and Vᵀ `penalty` V = diag(1 − s)."""
        G = self.Z.T @ self.Z
        W = np.linalg.inv(np.linalg.cholesky(G + self.penalty).T)
        spread, V = np.linalg.eigh(W.T @ G @ W)
        return G, W @ V, spread.clip(0, 1 - 1e-15)


def scores(theta: Floats, Z: Floats) -> Floats:
    """The score of each class at each row of Z, (K, n)."""
    S = np.zeros((len(theta) + 1, len(Z)))
    np.matmul(theta, Z.T, out=S[1:])
    return S


def _softmax(S: Floats, index: Indices) -> tuple[Floats, Floats, Floats]:
    """From scores (K, n): ln p of each sample's own class, the errors P − Y, and P."""
    own = index * len(index) + np.arange(len(index))  # positions in a flattened (K, n) array
    S -= S.max(axis=0)
    P = np.exp(S)  # still to be divided by its total
    right, E = P.take(own), P.copy()
    E.ravel()[own] = 0
    wrong = E.sum(axis=0)
    total = right + wrong
    E.ravel()[own] = -wrong
    return S.take(own) - np.log1p(wrong + (right - 1)), E / total, P / total
