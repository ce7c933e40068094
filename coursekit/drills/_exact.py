"""A value as a marker would write it: 2/9, and not 0.2222."""

from fractions import Fraction
from math import exp, isqrt, log

import numpy as np
from numpy.typing import NDArray

from coursekit.drills import prose

_LARGEST = 2000  # denominator. With more, chance would give some value a false form


def exact(value: NDArray) -> str:
    """As TeX: a fraction, root, logarithm or power of e if it is one, and then its decimal."""
    decimal = prose.written(value)
    forms = np.reshape([_form(float(entry)) for entry in value.ravel()], value.shape)
    if (written := prose.written(forms)) == decimal or value.ndim:
        return written
    return rf"{written} \approx {decimal}"


def _form(value: float) -> str:
    sign, size = "−" * (value < 0), abs(value)
    if abs(float(f"{size:.4g}") - size) < 1e-12 or abs(size - round(size)) < 1e-9:
        return prose.written(np.asarray(value))
    if ratio := _ratio(size):
        return sign + _fraction(str(ratio.numerator), ratio.denominator)
    if square := _ratio(size**2):
        whole = square.numerator * square.denominator  # under the root, over the denominator
        outside = max(n for n in range(1, isqrt(whole) + 1) if whole % n**2 == 0)
        top, bottom = Fraction(outside, square.denominator).as_integer_ratio()
        root = rf"\sqrt{{{whole // outside**2}}}"
        return sign + _fraction(root if top == 1 else f"{top}{root}", bottom)
    if size < 7 and (ratio := _ratio(exp(size))):
        return rf"{sign}\ln {_fraction(str(ratio.numerator), ratio.denominator)}"
    if ratio := _ratio(abs(log(size))):
        return f"{sign}e^{{{'−' * (size < 1)}{ratio}}}"
    return prose.written(np.asarray(value))


def _ratio(size: float) -> Fraction | None:
    ratio = Fraction(size).limit_denominator(_LARGEST)
    return ratio if size < 1e4 and abs(ratio - size) < 2e-12 else None


def _fraction(top: str, bottom: int) -> str:
    return top if bottom == 1 else rf"\tfrac{{{top}}}{{{bottom}}}"
