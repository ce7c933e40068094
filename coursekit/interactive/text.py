"""Numbers and names as the reader sees them, in figures, playgrounds and spreadsheets."""

from collections.abc import Sequence
from numbers import Integral, Real
from os.path import commonprefix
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


def told_apart(names: Sequence[str], most: int) -> list[str]:
    """Each name in at most `most` letters. Names that differ still do, and show where."""
    distinct = list(dict.fromkeys(names))

    def cut(name: str) -> str:
        shared = max((len(commonprefix([name, o])) for o in distinct if o != name), default=0)
        if len(name) > most and shared >= most - 1:
            head, rest = most // 3, most - most // 3 - 1
            name = f"{name[:head]}…{name[min(shared - rest // 3, len(name) - rest) :]}"
        return name if len(name) <= most else f"{name[: most - 1]}…"

    short = [cut(name) for name in distinct]
    if len(set(short)) < len(short):
        short = [f"{i} {name}"[:most] for i, name in enumerate(short, 1)]
    return [short[distinct.index(name)] for name in names]


def as_cell(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from reading a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
