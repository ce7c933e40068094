"""What every SVM solver is judged by: the bounds on the optimum."""

import numpy as np

from mlcore._checks import Floats


def best_intercept(y: Floats, scores: Floats, C: Floats | float = 1.0) -> float:
    """The b that minimises Σᵢ Cᵢ hinge(yᵢ, scoreᵢ + b); the middle one if many do.

    Point i lies on its margin at b = yᵢ − scoreᵢ. The slope of the summed loss is the number of
    these values below b, less the number of positive points, so it is 0 at an order statistic.
    If the Cᵢ differ, each point counts Cᵢ times.
    """
    kinks, C = y - scores, np.minimum(C, 1e300)
    order = kinks.argsort()
    signed = (y * (C / np.max(C)))[order]
    negatives, positives = np.cumsum(np.maximum(0, [-signed, signed]), axis=1)
    up, down = negatives, positives[-1] - positives  # The slope after each kink is up − down.
    flat, rising = np.argmax(up >= (1 - 1e-9) * down), np.argmax(up > (1 + 1e-9) * down)
    return float(kinks[order[[flat, rising]]].mean())


def primal(y: Floats, scores: Floats, norm2: float, C: Floats) -> float:
    """The primal objective at the best b, from `scores` βᵀφ(xᵢ) and `norm2` ‖β‖².

    If β separates the classes, stretching it until no slack is left gives another primal value.
    It is the only finite one for the hard margin, and keeps a huge C from magnifying rounding.
    """
    margins = y * (scores + best_intercept(y, scores, C))
    least, inside = float(margins.min()), ~(margins >= 1)  # A NaN must not be left out.
    as_it_is = norm2 / 2 + float(C[inside] @ (1 - margins[inside]))
    return min(as_it_is, norm2 / 2 / least / least) if least > 0.5 else as_it_is
