"""The SVM dual on a Gram matrix that fits in memory, by a damped active-set (Newton) method.

In the signed multipliers aᵢ = αᵢyᵢ the dual is: maximise tᵀa − ½aᵀKa in a box, with Σa fixed. SMO
gets there pair by pair, in thousands of steps if C is large. But once it is known which aᵢ sit on
a bound (the active set), the others solve one linear system. So guess that set, solve, and guess
again. K is usually singular, and guesses would then swing wildly, so a penalty ½ρ‖a − anchor‖²
damps them. Each time the damped problem is solved, the anchor moves to its solution and ρ shrinks,
so the penalty leaves no trace in the answer.
"""

from bisect import bisect_left

import numpy as np

from mlcore._checks import Floats
from mlcore._solvers.span import EPS
from mlcore._solvers.svm.duality import Dual, noise

MAX_STEPS = 1000


def solve(K: Floats, dual: Dual, damping: float, tolerance: float) -> Floats:
    """The best a (m,) with the same sum as `dual.a`, to within a violation of `tolerance`.

    `damping` is the first ρ, as a share of the largest entry of `K` (m, m).
    """
    size, total = K.diagonal().max() or 1.0, dual.a.sum()
    rho, b = damping * max(size, 100 / (dual.high - dual.low).max()), dual.level()
    bold = True
    for _ in range(25):
        solution = _damped(K, dual, total, b, rho, bold=True) if bold else None
        bold = solution is not None
        solution = solution or _damped(K, dual, total, b, rho, bold=False)
        if solution is None:
            break
        dual, b = solution
        if dual.violation() <= max(tolerance, 2 * noise(size, dual.a)):
            break
        rho = max(rho / 10, 50 * EPS * size)
    return dual.a


def _damped(
    K: Floats, dual: Dual, total: float, b: float, rho: float, *, bold: bool
) -> tuple[Dual, float] | None:
    """The solution and its b with the anchor at `dual.a`, or None if they are not found.

    A line search makes sure of progress. `bold` does without one, and corrects every wrong guess
    at once: that takes far fewer steps, but may go round in circles.
    """
    anchor, residual, low, high = dual
    a, t, size = anchor, residual + K @ anchor, K.diagonal().max()
    wish = anchor + (residual - b) / rho  # Where each aᵢ would go if it had no bounds.
    if bold:  # A point that wants to leave its bound is freed, never thrown to the other bound.
        wish = np.where(wish.clip(low, high) != anchor, anchor, wish)
    wrong: list[int] = []
    for _ in range(MAX_STEPS):
        guess = wish.clip(low, high)
        free, excess = np.flatnonzero(guess == wish), guess.sum() - total
        if len(free):
            block = K.take(free, 0).take(free, 1)
            block.flat[:: len(free) + 1] += rho
            right = np.ones((2, len(free)))
            right[0] = (t - b - K @ guess - rho * (guess - anchor))[free]
            solution = np.linalg.solve(block.T, right.T)
            sums = solution.sum(axis=0)
            db = (sums[0] + excess) / sums[1]
            guess[free] += solution[:, 0] - db * solution[:, 1]
        elif abs(excess) > 1e-13 * np.abs(guess).sum():  # Move b far enough to free some point.
            db = np.sign(excess) * 2 * np.abs(residual - b).max() + rho * excess
        else:
            db = 0.0
        new_residual = t - K @ guess
        new_wish = anchor + (new_residual - (b + db)) / rho
        new_wish[free] = guess[free]
        miss = np.abs(new_wish.clip(low, high) - guess)
        feasible = miss[free].sum() <= 1e-14 * np.abs(guess).sum() if len(free) else db == 0
        if feasible and miss.max() * rho <= noise(size, guess):
            return Dual(guess.clip(low, high), new_residual, low, high), b + db
        if bold:
            wrong.append(int(np.count_nonzero(miss)))
            if not len(free) or wrong[-1] >= min(wrong[:-3], default=len(K)):
                return None
            wish, b = np.where(miss > 0, guess, new_wish), b + db
            continue
        da, K_da, d_wish = guess - a, residual - new_residual, new_wish - wish
        length = _line_search(wish, d_wish, dual, rho, K_da @ a + db * total, K_da @ da)
        a, residual, b = a + length * da, residual - length * K_da, b + length * db
        wish = wish + length * d_wish
    return None


def _line_search(
    wish: Floats, d_wish: Floats, dual: Dual, rho: float, start: float, curve: float
) -> float:
    """The step in [0, 1] that minimises the damped primal, whose slope is piecewise linear."""

    def slope(length: float) -> float:
        clipped = np.minimum(np.maximum(wish + length * d_wish, dual.low), dual.high)
        return start + length * curve + rho * float(d_wish @ clipped)

    if slope(1) <= 0:
        return 1
    with np.errstate(all="ignore"):
        kinks = np.concatenate([(dual.low - wish) / d_wish, (dual.high - wish) / d_wish])
    lengths = [0.0, *np.sort(kinks[(kinks > 0) & (kinks < 1)]).tolist(), 1.0]
    k = bisect_left(lengths, 0.0, key=slope)
    if k == 0:
        return 1
    left, right = lengths[k - 1 : k + 1]
    below, above = slope(left), slope(right)
    return left + (right - left) * below / (below - above)
