"""Numbers as the reader sees them, in figures and playgrounds."""

from numbers import Integral, Real

import numpy as np


def as_text(value: object) -> str:
    """A control's or a readout's value as the reader sees it: three significant digits."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, Real):
        return str(value)
    number = float(value) + 0.0  # adding zero turns -0.0 into 0.0
    whole = isinstance(value, Integral) or 999.5 <= abs(number) < 1e7
    text = f"{number:,.0f}" if whole else f"{number:.3g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("-", "−").replace("inf", "∞")
