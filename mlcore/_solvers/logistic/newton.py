"""The minimum of the penalised cross-entropy, by Newton's method with a line search.

The textbook forms the Hessian and solves HΔ = −∇L. For 40 classes and 4,096 features, H would fill
200 GB. Conjugate gradients solve the same system from products Hv, each as cheap as a gradient.
H itself is formed for two classes, whose standard errors need it; where it is tiny; and where it
is small and conjugate gradients prove slow.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlcore._checks import Floats
from mlcore._solvers.logistic.likelihood import Likelihood, Point
from mlcore._solvers.span import solve_root

TOLERANCE = 1e-14  # on the fall in loss that one more step promises, relative to the loss
TINY, SMALL = 100, 2000  # numbers of weights

_Map = Callable[[Floats], Floats]


def minimise(problem: Likelihood, start: Floats, steps: int) -> tuple[Point, bool]:
    """The best point, and whether the method converged."""
    point = problem.at(start)
    direct = len(start) == 1 or start.size <= TINY
    goal = TOLERANCE if direct or start.size <= SMALL else 1e-10  # there the last digits are dear
    for _ in range(steps):
        g = point.gradient
        if not direct:
            times, rough = partial(problem.hessian_times, point), problem.rough_solve(point)
            step, solved = conjugate_gradients(times, -g, rough, 20 + start.size // 10, 0.1)
            direct = not solved and start.size <= SMALL
        if direct:
            step, solved = -solve_root(problem.factor(point), g.ravel()).reshape(g.shape), True
        fall = -np.vdot(g, step) if solved else np.inf
        if fall <= goal * point.loss:
            last = problem.at(point.theta + step)
            return last if last.loss <= point.loss * (1 + TOLERANCE) else point, True
        previous, point = point, _line_search(problem, point, step)
        if point.loss >= previous.loss:  # rounding hides whatever is left to gain
            return point, bool(fall <= 1e-10 * point.loss)
    return point, False


def conjugate_gradients(
    times: _Map, b: Floats, rough_solve: _Map, steps: int, tolerance: float
) -> tuple[Floats, bool]:
    """x with Hx ≈ b, from products `times`(v) = Hv; and whether it met the relative `tolerance`."""
    x, residual, direction = np.zeros_like(b), b, rough_solve(b)
    size = first = np.vdot(residual, direction)
    for _ in range(steps):
        change = times(direction)
        if not (curvature := np.vdot(direction, change)) > 0:
            break
        x, residual = x + size / curvature * direction, residual - size / curvature * change
        guess = rough_solve(residual)
        size, old = np.vdot(residual, guess), size
        if size <= tolerance**2 * first:
            break
        direction = guess + size / old * direction
    return x, bool(size <= tolerance**2 * first)


def _line_search(problem: Likelihood, point: Point, step: Floats) -> Point:
    """Halve `step` until the loss falls. If it is then still falling steeply, try doubling it."""
    step = step / max(1, np.abs(step).max() / (1e3 * (1 + np.abs(point.theta).max())))
    for halvings in range(60):
        new, slope = problem.at(point.theta + step), np.vdot(point.gradient, step)
        if new.loss <= point.loss * (1 + TOLERANCE) + 1e-4 * slope:
            if halvings == 0 and np.vdot(new.gradient, step) < 0.25 * slope:
                further = problem.at(point.theta + 2 * step)
                return further if further.loss < new.loss else new
            return new
        step = step / 2
    return point
