"""The linear SVM by a primal-dual interior-point method (Mehrotra's predictor and corrector).

Subgradient descent and SMO both crawl when features differ in size; Newton's method does not.
With w = (β, b), rows aᵢ = yᵢ(xᵢ, 1) of A, and surplus s = Aw + ξ − 1, the KKT conditions are

    Aᵀα = (β, 0),    α + ν = C,    αᵢsᵢ = 0,    νᵢξᵢ = 0,    α, ν, s, ξ ≥ 0.

Newton's method is applied with the two zeros replaced by a μ that shrinks at every step. A step
costs O(nd²), and a few dozen are enough whatever C and the units of the features are.
"""

import numpy as np
from numpy.typing import NDArray

from mlcore._checks import Floats
from mlcore._solvers import span

MAX_STEPS = 200


def solve(X: Floats, y: Floats, C: Floats) -> tuple[Floats, Floats]:
    """The optimal α (n,) and β (d,) for centred `X` (n, d) and `y` in {−1, +1}."""
    n, d = X.shape
    if d > n:  # β lies in the span of the samples, so work in a basis of that span.
        basis, coordinates = span.row_basis(X)
        alpha, beta = solve(coordinates, y, C)
        return alpha, basis @ beta
    A = np.ones((n, d + 1), order="F")
    A[:, :d] = X
    A *= y[:, None]
    size = np.abs(A)
    sample = np.sort(size[:: 1 + n // 200], axis=0)
    typical = sample[9 * (len(sample) - 1) // 10]
    unit = np.where(typical > 0, typical, size.max(axis=0))
    unit[unit == 0] = unit[:d].max() or 1
    # An outlier that reaches r times as far as the rest has an s that much larger, and α smaller.
    reach = np.maximum(1, (size / unit).max(axis=1) / 10)
    # Past this C, any margin that rounding can tell from zero is already a hard margin.
    share = C / C.max() if C.max() < np.inf else np.ones(n)
    most = min(1e28 / unit[:d].min() ** 2 / share.min(), 1e300)
    cost = C if C.max() <= most else most * share
    w, alpha, nu, s, xi = _follow_central_path(A, y, reach, cost)
    outside, inside = alpha * reach**2 < s * alpha.max(), nu < xi * cost
    alpha = np.where(outside, 0, np.where(inside, cost, alpha))  # Exactly on the bound it nears.
    if not (outside | inside).all():
        alpha = _repair(
            A / unit, np.append(w[:d], 0) / unit, alpha, ~(outside | inside), reach, cost
        )
    if most < C.max() < np.inf and (alpha == cost).any():
        alpha = alpha / cost * C  # The classes overlap, so α grows in step with C.
    return alpha, w[:d]


def _follow_central_path(A: Floats, y: Floats, reach: Floats, C: Floats) -> tuple[Floats, ...]:
    """w, α, ν, s and ξ, all but optimal and still strictly inside their bounds."""
    n, d = len(A), A.shape[1] - 1
    penalised = np.append(np.ones(d), 0)
    side = (y > 0).astype(np.intp)
    class_size = np.bincount(side, C / C.max())[side]
    start = C / 2 * class_size.min() / class_size / reach
    w, state = np.zeros(d + 1), np.array([start, C - start, reach, np.full(n, 2.0)])
    dual, primal = state[:2], state[2:]  # Views, as are the next four: they follow `state`.
    alpha, nu, s, xi = state
    for _ in range(MAX_STEPS):
        gap = np.vdot(dual, primal)
        if gap <= 1e-14 * (w[:d] @ w[:d] / 2 + C @ xi):
            break
        ratio = primal / dual
        weight = 1 / (ratio[0] + ratio[1])
        R = _triangular_factor(A * np.sqrt(weight)[:, None], penalised)
        stationarity, shortfall = alpha @ A - penalised * w, 1 + s - xi - A @ w
        change, step = -primal, np.empty_like(state)
        for predicting in (True, False):
            pull = shortfall + change[0] - change[1]
            dw = span.solve_root(R, stationarity + (weight * pull) @ A)
            step[0] = weight * (pull - A @ dw)
            step[1] = -step[0]
            step[2:] = change - ratio * step[:2]
            length = 1 / max(1, -(step / state).min() / 0.995)
            if predicting:  # The further a step aimed at μ = 0 gets, the lower the real aim.
                trial = state + length * step
                mu = (np.vdot(trial[:2], trial[2:]) / gap) ** 3 * gap / (2 * n)
                change = (mu - length * step[:2] * step[2:]) / dual - primal
        if not np.isfinite(step).all():
            break
        w += length * dw
        state += length * step
    return w, alpha, nu, s, xi


def _triangular_factor(B: Floats, penalised: Floats) -> Floats:
    """R with RᵀR = BᵀB + diag(penalised): by Cholesky, or by QR if that loses too many digits."""
    normal = B.T @ B + np.diag(penalised)
    R = span.cholesky(normal)
    if R is not None and (R.diagonal() ** 2 >= 1e-11 * normal.diagonal()).all():
        return R
    floor = 1e-13 * np.sqrt(normal.diagonal())  # or rounding would pass for a direction to step in
    return np.asarray(np.linalg.qr(np.vstack([B, np.diag(penalised + floor)]), mode="r"))


def _repair(
    A: Floats, goal: Floats, alpha: Floats, free: NDArray[np.bool_], reach: Floats, C: Floats
) -> Floats:
    """`alpha`, with its `free` entries moved so that Aᵀα = `goal` again."""
    rows, error = A[free] / reach[free, None], goal - alpha @ A
    alpha[free] += np.linalg.lstsq(rows.T, error, rcond=1e-13)[0] / reach[free]
    alpha, y = alpha.clip(0, C), A[:, -1]
    room = np.minimum(alpha, C - alpha)  # Σαy = 0 must hold exactly.
    return (alpha - y * room * ((alpha @ y) / (room.sum() or 1))).clip(0, C)
