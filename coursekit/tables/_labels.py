"""The column of labels, as text with one spelling for each class."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.interactive.numbers import Marks
from coursekit.tables._cells import warn
from coursekit.tables._texts import Texts, folded


def read(column: pd.Series, marks: Marks, drop: bool, known: list[str]) -> NDArray:
    """Each row's label, or "" if it has none. A `known` spelling wins, and else the shortest."""
    cells = Texts(column, marks)
    words = ~cells.missing & ~np.isfinite(cells.numbers)
    missing = cells.missing
    if words.any():  # among words, "NA" may be a class
        cells.refuse(cells.respelt(), "which differs from an earlier label only in case or width.")
        missing = np.array(cells.texts) == ""
        odd = cells.missing & ~missing | words & (cells.share(words) < 0.1)
        for text in np.array(cells.texts)[odd].tolist()[:5]:
            warn(
                f"the label {text!r} counts as a class. If it is a typo, mend it; if it means "
                f"missing, pass na_values=[{text!r}]."
            )
    if not drop or missing.all():
        cells.refuse(missing, "but every row needs a label. Fill it, or pass drop_unlabelled=True.")
    spellings = {_key(text): text for text in [*sorted(cells.texts, key=len)[::-1], *known]}
    return np.where(missing, "", [spellings[_key(text)] for text in cells.texts])[cells.index]


def _key(text: str) -> str:
    """1, +1 and 1.0 are one label. But 1.1 and 1.10 may be two, and so may 7 and 007."""
    return re.sub(r"^\+?(-?\d+)([.,]0+)?$", r"\1", folded(text))
