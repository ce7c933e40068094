"""A reader's own table, from a file or a DataFrame, as a data set.

Each column but the label becomes features:

    numbers          one feature; an empty cell,
                     NA, N/A, NaN, null or ? is NaN
    True and False   one feature, 1 or 0
    text             one 0/1 feature for each value,
                     such as sex=male or deck=(empty)

Dates, free text, and numbers with a typo or a unit are refused, with their place. A warning names
a column that numbers the rows or alone gives every label, and counts repeated rows. These stay in
the data until you say otherwise.

Labels stay text, as in `data.y == "1"`. If all are numbers, then 1 and 1.0 are one class, and
`mlcore` orders the classes as numbers.

The limits are a file of 100 MB, 500,000 rows, 20,000 columns, 200 values in a text column, and
50 million entries in `X`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from coursekit.interactive.numbers import Marks
from coursekit.tables import _cells, _encoding, _labels, _suspects
from coursekit.tables._texts import with_gaps
from mlcore import inputs as check
from mlcore.datasets import Dataset

__all__ = ["Table", "from_frame", "read_csv"]

_Name = str | int


@dataclass(frozen=True, eq=False)
class Table(Dataset):
    """A `Dataset` whose `notes` say, for each column of the table, what was done with it."""

    notes: dict[str, str]


def read_csv(
    path: str | PathLike[str],
    label: _Name,
    *,
    ignore: Sequence[_Name] = (),
    decimal: str = ".",
    thousands: str | None = None,
    categories: Sequence[_Name] = (),
    like: Dataset | None = None,
    drop_unlabelled: bool = False,
    drop_repeats: bool = False,
    **options: Any,
) -> Table:
    """The file at `path`, encoded by `from_frame`, which explains the other arguments.

    `options`, such as `encoding="gbk"`, `sep=";"` or `names=[…]`, go to `pandas.read_csv`. With
    `header=None`, the columns are named by their numbers, from 0.
    """
    na_values = options.pop("na_values", None)
    try:
        cells = _cells.read(path, options)
        return from_frame(
            cells if na_values is None else with_gaps(cells, na_values, Marks(decimal, thousands)),
            label,
            ignore=ignore,
            decimal=decimal,
            thousands=thousands,
            categories=categories,
            like=like,
            drop_unlabelled=drop_unlabelled,
            drop_repeats=drop_repeats,
        )
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def from_frame(
    frame: pd.DataFrame,
    label: _Name,
    *,
    ignore: Sequence[_Name] = (),
    decimal: str = ".",
    thousands: str | None = None,
    categories: Sequence[_Name] = (),
    like: Dataset | None = None,
    drop_unlabelled: bool = False,
    drop_repeats: bool = False,
) -> Table:
    """The column `label` as classes, and every other column not in `ignore` as features.

    For an Excel file, pass `pandas.read_excel(path)`. Spaces round a cell count for nothing, and
    nor do rows and columns that are wholly blank.

    - `decimal` and `thousands` are the marks in numbers that come as text.
    - `categories` names columns to encode as text, whatever they hold, such as codes for regions.
    - `like` is the training data, when this is test data: the result has exactly its features.
      The labels may then be absent altogether, and are "".
    - `drop_unlabelled` leaves out the rows that have no label, which are otherwise refused.
    - `drop_repeats` keeps only the first of rows that are equal in every feature and the label.
    """
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(f"frame must be one pandas DataFrame, not a {type(frame).__name__}")
    label, ignore, categories = str(label).strip(), _listed(ignore), _listed(categories)
    marks = Marks(decimal, thousands)
    columns, notes = _cells.chosen(frame, label, ignore, categories, needs_label=like is None)
    labels = columns.pop(label, None)
    parts = [_encoding.encoded(c, marks, name in categories, like) for name, c in columns.items()]
    X, features = _encoding.joined(parts, like)
    X = check.without_rounding(X, frame)
    notes |= {part.name: part.note for part in parts}
    if labels is None:
        return Table(X, np.full(len(X), ""), features, notes)

    known = [] if like is None else np.unique(like.y).astype(str).tolist()
    y, notes[label] = _labels.read(labels, marks, drop_unlabelled, known), "the label"
    rows = np.flatnonzero(y != "")
    first = rows[~pd.DataFrame(X).assign(y=y).iloc[rows].duplicated().to_numpy()]
    kept = first if drop_repeats else rows
    check.could_be_classes(np.unique(y[rows]), len(rows), f"the label column {label!r}")
    _suspects.warn_of(parts, y, kept, repeats=len(kept) - len(first))
    if dropped := len(y) - len(kept):
        notes[label] += f"; left out {dropped} of the {len(y)} rows, as asked"
    return Table(X[kept], y[kept], features, notes)


def _listed(names: Sequence[_Name] | _Name) -> list[str]:
    return [str(name).strip() for name in ([names] if isinstance(names, str | int) else names)]
