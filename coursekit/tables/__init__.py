"""A reader's own table, from a CSV file, a workbook or a DataFrame, as a data set.

Each column but the label becomes features:

    numbers          one feature; an empty cell,
                     NA, N/A, NaN, null or ? is NaN;
                     $5 is 5, and 5% is 0.05
    True and False   one feature, 1 or 0
    text             one 0/1 feature for each value,
                     such as sex=male or deck=(empty)

Labels that are all numbers come as numbers, as in `data.y == 1`. Male and male are one value.

Nothing here warns. What has one right reading gets it, and `notes` records that: row numbers are
left out, and copied rows share a fold. Anything else is refused, with the option that settles it:
dates, free text, numbers with a typo or a unit, a column that all but gives the label, and a
person's or a place's ID with several rows for each value.

The limits are a file of 100 MB or a workbook of 25 MB, 500,000 rows, 20,000 columns, 200 values in
a text column, and 50 million entries in `X`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from coursekit.tables import _encoding, _files, _labels, _leaks, _suspects, _together
from coursekit.tables._cells import Cells
from coursekit.tables._reading import Name, Reading
from mlcore import inputs as check
from mlcore.datasets import Dataset

__all__ = ["Table", "from_frame", "read_csv"]


@dataclass(frozen=True, eq=False)
class Table(Dataset):
    """A `Dataset`, with a record of how it was read.

    `notes` says what was done with each column, and `together` which rows a split keeps together.
    If any, `y` is `resampling.grouped`. `options` are those that were given.
    """

    notes: dict[str, str]
    together: str = ""
    options: dict[str, Any] | None = None


def read_csv(
    path: str | PathLike[str],
    label: Name,
    *,
    ignore: Sequence[Name] = (),
    decimal: str | None = None,
    thousands: str | None = None,
    categories: Sequence[Name] = (),
    like: Dataset | None = None,
    drop_unlabelled: bool = False,
    drop_repeats: bool = False,
    groups: Name | Sequence[Name] | None = None,
    time: Name | None = None,
    date_format: str | None = None,
    independent: bool = False,
    keep: Sequence[Name] = (),
    na_values: Any = None,
    sample: int | None = None,
    **options: Any,
) -> Table:
    """The text file, or the .xlsx, .xls or .ods workbook, at `path`, encoded by `from_frame`.

    It takes all the options of `from_frame`, and `sheet_name` for a workbook. Others, such as
    `encoding="gbk"`, `sep=";"`, `skiprows=1` or `names=[…]`, go to `pandas.read_csv`. With
    `header=None`, the columns are named by their numbers, from 0.
    """
    try:
        reading = Reading.of(locals())
        if (first := getattr(like, "options", None) or {}).get("header", 0) is None:
            options = {key: first[key] for key in ("header", "names") if key in first} | options
        table = _table(_files.read(path, reading, options), reading)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return replace(table, options=reading.stated() | options)


def from_frame(
    frame: pd.DataFrame,
    label: Name,
    *,
    ignore: Sequence[Name] = (),
    decimal: str | None = None,
    thousands: str | None = None,
    categories: Sequence[Name] = (),
    like: Dataset | None = None,
    drop_unlabelled: bool = False,
    drop_repeats: bool = False,
    groups: Name | Sequence[Name] | None = None,
    time: Name | None = None,
    date_format: str | None = None,
    independent: bool = False,
    keep: Sequence[Name] = (),
    na_values: Any = None,
    sample: int | None = None,
) -> Table:
    """The column `label` as classes, and every other column not in `ignore` as features.

    Spaces round a cell count for nothing, and nor do rows and columns that are wholly blank.

    - `groups` names the column that says whose row this is. No split of `y` then parts a person.
      Names such as S01_1 and S01_2, where each row has its own, count as one person's. If people
      are numbered anew at each site, list both columns.
    - `time` names the column of dates or numbers that orders the rows. Folds are then blocks of
      time. `date_format`, such as "%d/%m/%Y", says how the dates are written. With `groups` too,
      the blocks hold whole groups.
    - Without either, an ignored ID that repeats serves as `groups`, and an ignored date as `time`
      if the labels run in spells. `independent=True` forbids that, and lets copied rows be parted.
    - `keep` names columns to take as they are, though they look like row numbers, an ID, a leak of
      the label, or a misspelling.
    - `categories` names columns to encode as text, whatever they hold, such as codes for regions.
    - `decimal` and `thousands` are the marks in numbers that come as text.
    - `na_values` lists other values that mean missing, or is a dict from column to such a list.
    - `like` is the training data, when this is test data. The result has exactly its features and
      classes, and its numbers are read in the same way. Labels may be absent, and are then "".
    - `drop_unlabelled` leaves out the rows that have no label, which are otherwise refused.
    - `drop_repeats` keeps only the first of rows that are plainly copies. Where the columns have so
      few values that rows repeat by chance, they all stay.
    - `sample` is the most rows to keep. They are drawn in whole groups, with a fixed seed.
    """
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(f"frame must be one pandas DataFrame, not a {type(frame).__name__}")
    return _table(frame, Reading.of(locals()))


@np.errstate(all="ignore")  # An infinity is refused, but some sums meet it first.
def _table(frame: pd.DataFrame, given: Reading) -> Table:
    cells = Cells(frame, given)
    reading, notes = cells.reading, cells.notes
    y = _labels.read(cells)
    _suspects.refuse_totals(cells)
    if reading.like is None:
        _suspects.set_aside_ids(cells, y)
    columns = _encoding.encoded(cells)
    together = _together.rows(cells, columns.values, y)
    if reading.like is None:
        _leaks.refuse(columns, y, together.witnesses, reading.keep)
    X, features = _encoding.joined(columns, together.kept, reading.like)
    X = check.without_rounding(X, frame)
    return Table(X, together.labels, features, notes, together.account, given.stated())
