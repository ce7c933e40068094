"""The kernel SVM's dual, by damped Newton steps on one working set of points at a time.

In the signed multipliers aᵢ = αᵢyᵢ the dual is: maximise yᵀa − ½aᵀKa in a box, with Σa = 0. SMO
moves one pair at a time; one linear system moves a hundred points in the time of a few dozen pairs.
K is usually singular, and Newton's step would swing wildly, so a penalty ½ρ‖step‖² damps it. ρ is
the violation over a `radius` that grows while steps succeed, so it leaves no trace in the answer.

Small sets are cheap, but zigzag if K is ill conditioned or C is huge. A set of all F free points
(0 < α < C) does not, but costs F³. So it is taken once the small sets have cost about as much.
"""

import numpy as np

from mlcore._checks import Floats, Indices
from mlcore._solvers.span import EPS
from mlcore._solvers.svm.gram import Rows

SMALL = 500  # With no more rows than this, an exact answer is cheap.
MAX_EFFORT = 5000  # In small sets; a large one counts as several.
HOPELESS = 1e-4  # Rounding errors in the scores beyond which no answer can be trusted.


def solve(rows: Rows, y: Floats, C: Floats, a: Floats, scores: Floats, tolerance: float) -> bool:
    """Improve `a` and its `scores` Ka in place. True if KKT holds to within `tolerance`."""
    n, low, high = len(y), np.minimum(0, C * y), np.maximum(0, C * y)
    reach, work = C.max() * (20 if n <= SMALL else 1), np.arange(0)  # A whole set can be bolder.
    rng, radius, effort = np.random.default_rng(0), min(reach, 1e3 / rows.size), 1.0
    while True:
        slope = y - scores
        gains = np.where([a < high, a > low], [slope, -slope], -np.inf)  # To raise aᵢ; to lower it.
        up, down = gains.max(axis=1)
        violation, noise = up + down, 4 * EPS * (rows.size * np.abs(a).sum() + 1)
        aim = tolerance * min(1, np.ptp(scores))  # With a tiny C or γ the scores hardly vary.
        rho = max(min(violation, 10) / radius, 50 * EPS * rows.size)
        blurred = noise > HOPELESS or (rows.rough and rho < 2e-7)  # Rounding would steer the step.
        if not violation > max(aim, 2 * noise) or blurred or effort > MAX_EFFORT + n:
            return bool(max(violation, noise) <= aim)
        inside = (a < high) & (a > low)
        free = inside.nonzero()[0]
        b = slope[free].sum() / len(free) if len(free) else (up - down) / 2
        b = min(max(b, violation / 100 - down), up - violation / 100)  # Both sides keep a violator.
        gains -= [[b], [-b]]
        zigzag = max(1, min(radius, C.min()) * rows.size / 100)  # Over 1 if C is very large.
        if n <= SMALL or len(free) ** 3 <= 3e5 * effort * zigzag:
            old = rng.permutation(free)[: rows.most * 2 // 3]
            fresh = _violators(gains, old, max(32, len(old) // 10), rng)[1]
        else:
            old = rng.permutation(work[inside[work]])[:64]
            sides, fresh = _violators(gains, old, 28 + n // 1000, rng)
            # SMO's best partner for each: steep along their line, and near in feature space.
            near, steep = rows.kept[rows.find(fresh)], gains.astype(rows.kept.dtype)
            steep = (steep[1 - sides] + steep[sides, fresh, None]) / (float(rows.size + rho) - near)
            fresh = np.append(fresh, steep.argmax(axis=1))
        work = np.bincount(np.append(old, fresh)).nonzero()[0]
        K = rows.kept.take(rows.find(work)[:, None] * n + work)
        new, solves = _step(K, a[work], slope[work] - b, low[work], high[work], rho)
        change, effort = new - a[work], effort + 1 + (len(work) / 300) ** 2
        if change @ (slope[work] - b - K @ change / 2) > 0:
            a[work] = new
            scores += rows.times(work[change != 0], change[change != 0])
            growth = 4 if solves == 1 else 1.5 if solves <= 3 or zigzag > 30 else 1
            radius = min(radius * growth, 5 * reach)
        else:
            radius /= 4


def _violators(gains: Floats, old: Indices, k: int, rng: np.random.Generator) -> list[Indices]:
    """Sides and indices of up to `k` new points a side. By lot, since the worst are near twins."""
    lots, k = gains * rng.random(gains.shape[1]), min(k, gains.shape[1])
    lots[:, old] = 0
    drawn = lots.argpartition(-k)[:, -k:]
    sides, places = np.nonzero(lots[[[0], [1]], drawn] > 0)
    return [sides, drawn[sides, places]]


def _step(
    K: Floats, a: Floats, slope: Floats, low: Floats, high: Floats, rho: float
) -> tuple[Floats, int]:
    """A new a (m,) with the same sum, and how many linear systems it took.

    Points that Newton's step takes out of the box stay on its edge, and the rest are solved again.
    """
    H, right = K.astype(float), np.column_stack([slope, np.ones(len(a))])
    H.flat[:: len(a) + 1] += rho
    new, free, solves = a.copy(), np.arange(len(a)), 0
    while len(free):
        x, u = np.linalg.solve(H.T, right).T
        start, solves = a[free], solves + 1
        wish = start + x - u * ((x.sum() + (new - a).sum()) / u.sum())
        allowed = np.minimum(np.maximum(wish, low[free]), high[free])
        if not (out := allowed != wish).any():
            new[free] = wish
            break
        share = (allowed - start) / (wish - start)
        out &= ~(share > share[out].min() + 0.5)  # The last to leave may stay once these are held.
        new[free[out]], stay = allowed[out], (~out).nonzero()[0]
        right[:, 0] -= (allowed - start)[out] @ H[out]
        H, right, free = H.take(stay, 0).take(stay, 1), right[stay], free[stay]
    return (new if abs((new - a).sum()) <= 1e-13 * np.abs(new).sum() else a), solves
