"""What a table holds besides measurements: rows of totals, IDs and row numbers."""

import re
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.tables import _identities
from coursekit.tables._cells import Cells, fractional
from coursekit.tables._encoding import MOST_CATEGORIES

_COUNTS_ROWS = re.compile(
    r"(?i:(^|[\W_])(id|idx|index|no|nr|number|row|serial)\W*$)|[a-z](Id|ID)$|^Unnamed: |[编序学]号"
)


def refuse_totals(table: Cells) -> None:
    """Stop at a last row, or one of the last few, that sums or averages the rows above it."""
    numbers = table.numbers[:, np.flatnonzero(table.numeric)[:8]]
    if len(numbers) < 12 or table.reading.label in table.reading.keep:
        return
    filled = ~np.isnan(numbers)
    sums, counts = np.nansum(numbers[:-4], axis=0), filled[:-4].sum(axis=0)
    spread = np.nan_to_num(np.fmax.reduce(numbers[:-4]) - np.fmin.reduce(numbers[:-4]))
    for left, row in zip((4, 3, 2, 1), numbers[-4:], strict=True):
        is_sum = (abs(row - sums) < 1e-3 * abs(sums)) & (abs(sums) > 3 * spread)
        is_mean = abs(row - sums / counts.clip(1)) < 0.002 * spread
        is_mean &= ~(numbers[:-left][:1000] == row).any(axis=0)
        half = np.sum(~np.isnan(row)) / 2
        if is_sum.sum() >= max(1, half) or is_mean.sum() >= max(2, half):
            raise ValueError(
                f"data row {table.frame.index[-left]} holds the sums or the means of the rows "
                f"above it. Delete it and any below it, or pass skipfooter={left}; if it is a "
                f"sample, pass keep=[{table.reading.label!r}]."
            )
        sums, counts = sums + np.nan_to_num(row), counts + ~np.isnan(row)


def set_aside_ids(table: Cells, y: NDArray) -> None:
    """Stop at an ID with several rows for each value, and leave out one that numbers the rows."""
    said = {*table.reading.keep, *table.reading.categories}
    names = [name for name in table.features if name not in said]
    for name, owner in _identities.suspected(table, names).items():
        _refuse_repeated(table, name, len(np.unique(owner)))
    places = np.array([table.place[name] for name in names], int)
    opening = table.numbers[:50, places]
    whole = np.flatnonzero(~fractional(opening).any(axis=0))
    values, names = table.numbers[:, places[whole]], [names[j] for j in whole]
    for j in np.flatnonzero(~table.numeric[places[whole]]):
        cells = table.texts(names[j])
        codes = _identities.code_numbers(cells) if len(cells.texts) > 0.9 * len(y) else None
        values[:, j] = cells.numbers[cells.index] if codes is None else codes
    changes = int(np.sum(y[1:] != y[:-1]))
    by_class = changes if changes < len(pd.unique(y)) else 0
    for name in compress(names, _number_the_rows(names, values, by_class)):
        table.notes[name] = f"left out, since it numbers the rows; to keep it, pass keep=[{name!r}]"


def _refuse_repeated(table: Cells, name: str, count: int) -> None:
    rows, values = len(table.frame), len(table.texts(name).texts)
    if count > 0.9 * rows:
        return
    feature = ""
    if values <= min(MOST_CATEGORIES, 0.9 * rows):
        feature += f" If it is a feature like any other, pass categories=[{name!r}]."
    if table.numeric[table.place[name]]:
        feature += f" If it is a measurement, pass keep=[{name!r}]."
    raise ValueError(
        f"column {name!r} looks like the ID of a person or a place: {rows} rows belong to {count} "
        "of them. A model that has met someone's other rows has an easy test. To test on new ones, "
        f"pass groups={name!r}; to leave it out, pass ignore=[{name!r}].{feature}"
    )


def _number_the_rows(names: list[str], values: NDArray, by_class: int) -> NDArray[np.bool_]:
    """Whole numbers that count up, even if they restart, skip some, have gaps or are shuffled.

    If the file is sorted by class, `by_class` counts the changes of class. If it is not, long steps
    are those of a measurement that the file is sorted by.
    """
    n, steps = len(values), np.diff(values, axis=0)
    known = np.sum(~np.isnan(steps), axis=0)
    named = np.array([bool(_COUNTS_ROWS.search(name)) for name in names], bool)
    counting = (np.sum(steps == 1, axis=0) >= 0.9 * known) & (n >= 5)
    counting &= named | (np.sum(steps < 0, axis=0) <= max(1, by_class))  # An hour restarts more.
    in_order = np.maximum(np.sum(steps > 0, axis=0), np.sum(steps < 0, axis=0)) == known
    in_order[in_order] = (by_class > 0) | (np.sum(abs(steps[:, in_order]) > 3, axis=0) < n / 2)
    found = counting | (in_order & (n >= 10))
    span = np.fmax.reduce(values) - np.fmin.reduce(values) + 1
    dense = (span >= 0.8 * n) & (span <= (2 * n if n >= 20 else n)) & (n >= 5)
    for j in np.flatnonzero(named | dense):
        filled = values[~np.isnan(values[:, j]), j]
        found[j] |= len(np.unique(filled)) > (0.9 * len(filled) if named[j] else len(filled) - 1)
    found &= known >= max(0.6 * n, 1)
    found[found] = ~fractional(values[:, found]).any(axis=0)
    return found
