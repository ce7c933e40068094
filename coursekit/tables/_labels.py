"""The column of labels: numbers if they all are, or else text with one spelling for each class."""

import re

import numpy as np
from numpy.typing import NDArray

from coursekit.interactive.numbers import narrowed
from coursekit.tables._cells import Cells
from coursekit.tables._texts import Texts
from mlcore import inputs as check


def read(table: Cells) -> NDArray:
    """Each row's label. Rows that have none leave the `table`, unless they all are new rows."""
    reading, name = table.reading, table.reading.label
    if name not in table.place or (reading.like and table.texts(name).missing.all()):
        return np.full(len(table.frame), "")
    cells, as_written = table.texts(name), name in reading.keep
    known = None if reading.like is None else np.unique(np.asarray(reading.like.y))
    words = ~cells.missing & ~np.isfinite(cells.numbers)
    missing = np.array(cells.texts) == "" if words.any() or as_written else cells.missing
    if_missing = f"pass na_values={{{name!r}: [CELL]}}, drop_unlabelled=True"
    if known is None and not as_written:
        cells.refuse(
            cells.missing & ~missing | words & (cells.share(words) < 0.1),
            f"unlike the other labels. If it is a typo, mend it; if it is a class, pass "
            f"keep=[{name!r}]; if it means missing, {if_missing}.",
        )
    if not reading.drop_unlabelled or missing.all():
        cells.refuse(missing, "but every row needs a label. Fill it, or pass drop_unlabelled=True.")
    labels = _classes(cells, missing, known, as_written)
    rows = ~missing[cells.index]
    if known is None:
        check.could_be_classes(
            np.unique(labels[~missing]), rows.sum(), f"the label column {name!r}"
        )
    else:
        cells.refuse(
            ~np.isin(labels, known) & ~missing,
            f"but the training data's classes are {known.tolist()[:20]}. Mend it; or to leave such "
            f"rows out, {if_missing}.",
        )
        labels = np.where(missing, known[0], labels).astype(known.dtype)
    if not rows.all():
        table.keep_rows(rows)
        table.notes[name] += f"; left out {np.sum(~rows)} of the {len(rows)} rows, which have none"
    return labels[cells.index[rows]]


def _classes(cells: Texts, missing: NDArray, known: NDArray | None, as_written: bool) -> NDArray:
    """1, +1 and 1.0 are one number. But 007 is a code, and so is 1.10 beside 1.1."""
    if known is not None and known.dtype.kind in "iuf":
        return cells.numbers
    numbers, texts = cells.numbers[~missing], np.array(cells.texts)[~missing].tolist()
    plain = [re.sub(r"^\+?(-?\d+)([.,]0+)?$", r"\1", narrowed(text)) for text in texts]
    coded = len(set(plain)) > len(set(numbers)) or any(re.match(r"0\d", text) for text in plain)
    if known is None and (abs(numbers) < 1e15).all() and not coded:
        labels = np.nan_to_num(cells.numbers)
        return labels if (labels % 1).any() else labels.astype(int)
    if as_written:
        return np.array(cells.texts)
    return np.array(cells.spelt_once(() if known is None else known.astype(str).tolist()))
