"""Numbers and names as the reader sees them, in figures, playgrounds and spreadsheets."""

from numbers import Integral, Real
from unicodedata import east_asian_width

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


def shortened(name: object, most: int) -> str:
    """A user's name for matplotlib: about `most` letters wide, and with no marks that it reads."""
    text = " ".join(str(name).split())
    widths = np.cumsum([1 + (east_asian_width(letter) in ("W", "F")) for letter in text])
    if text and widths[-1] > most:
        text = text[: max(1, int(np.sum(widths < most)))] + "…"
    return ("\u200b" * text.startswith("_") + text).replace("$", r"\$")  # a legend skips "_name"


def as_cell(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from reading a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
