"""The SVM dual on thousands of points at once, by gradient steps projected back into the box.

So many points are too many to move in pairs, as SMO does, and too many for a linear system. Here a
step costs one product with K, and few are needed when K is well conditioned, as it is in many
dimensions. Step lengths are Barzilai and Borwein's two estimates of 1 / curvature.
"""

from collections.abc import Callable

import numpy as np

from mlcore._checks import Floats
from mlcore._solvers.svm.duality import Dual

MAX_STEPS = 500


def solve(times_K: Callable[[Floats], Floats], dual: Dual, tolerance: float) -> tuple[Floats, bool]:
    """A new a (m,) with the same sum, and whether its violation came within `tolerance`."""
    total, length, shorts = dual.a.sum(), 1 / np.abs(times_K(np.ones(len(dual.a)))).mean(), []
    for _ in range(MAX_STEPS):
        if dual.violation() <= tolerance:
            return dual.a, True
        a = _project(dual.a + length * (dual.residual - dual.level()), dual.low, dual.high, total)
        step = a - dual.a
        change = times_K(step)
        curvature = step @ change
        if not curvature > 1e-7 * np.linalg.norm(step) * np.linalg.norm(change):
            break  # Flat, as far as single precision can tell.
        dual = Dual(a, dual.residual - change, dual.low, dual.high)
        felt = change[step != 0] - change[step != 0].mean()
        long = step @ step / curvature
        shorts.append(curvature / max(felt @ felt, curvature / long))
        length = min(shorts[-3:]) if shorts[-1] < 0.55 * long else long
    return dual.a, False


def _project(v: Floats, low: Floats, high: Floats, total: float) -> Floats:
    """The nearest point to `v` in the box that sums to `total`: v − shift, clipped."""
    shift, left, right = 0.0, (v - high).min(), (v - low).max()
    for _ in range(100):
        a = np.clip(v - shift, low, high)
        excess = a.sum() - total
        if abs(excess) <= 1e-14 * np.abs(a).sum():
            break
        left, right = (shift, right) if excess > 0 else (left, shift)
        shift += excess / max(1, np.count_nonzero(a == v - shift))  # Newton's step, or else halve.
        if not left < shift < right and np.isfinite(left + right):
            shift = (left + right) / 2
    return a
