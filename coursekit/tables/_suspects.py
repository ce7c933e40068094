"""What would make an estimate of error wrong: totals, IDs, row numbers and leaks."""

import re
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.tables import _identities
from coursekit.tables._cells import Cells
from coursekit.tables._encoding import MOST_CATEGORIES, Columns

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
    whole = np.flatnonzero(~(np.floor(opening) < opening).any(axis=0))
    values, names = table.numbers[:, places[whole]], [names[j] for j in whole]
    for j in np.flatnonzero(~table.numeric[places[whole]]):
        cells = table.texts(names[j])
        codes = _identities.code_numbers(cells) if len(cells.texts) > 0.9 * len(y) else None
        values[:, j] = cells.numbers[cells.index] if codes is None else codes
    by_class = int(np.sum(y[1:] != y[:-1])) < len(pd.unique(y))
    for name in compress(names, _number_the_rows(names, values, by_class)):
        table.notes[name] = f"left out, since it numbers the rows; to keep it, pass keep=[{name!r}]"


def _refuse_repeated(table: Cells, name: str, count: int) -> None:
    rows, values = len(table.frame), len(table.texts(name).texts)
    if count > 0.9 * rows:
        return
    feature = f" If it is a feature like any other, pass categories=[{name!r}]."
    feature *= values <= min(MOST_CATEGORIES, 0.9 * rows)
    feature += f" If it is a measurement, pass keep=[{name!r}]." * bool(
        table.numeric[table.place[name]]
    )
    raise ValueError(
        f"column {name!r} looks like the ID of a person or a place: {rows} rows belong to {count} "
        "of them. A model that has met someone's other rows has an easy test. To test on new ones, "
        f"pass groups={name!r}; to leave it out, pass ignore=[{name!r}].{feature}"
    )


def _number_the_rows(names: list[str], values: NDArray, by_class: bool) -> NDArray[np.bool_]:
    """Whole numbers that count up, even if they restart, skip some, have gaps or are shuffled.

    Long steps are those of a measurement that sorts the file, unless it is sorted `by_class`.
    """
    n, steps = len(values), np.diff(values, axis=0)
    known = np.sum(~np.isnan(steps), axis=0)
    counting = (np.sum(steps == 1, axis=0) >= 0.9 * known) & (n >= 5)
    in_order = np.maximum(np.sum(steps > 0, axis=0), np.sum(steps < 0, axis=0)) == known
    in_order[in_order] = by_class | (np.sum(abs(steps[:, in_order]) > 3, axis=0) < n / 2)
    found = counting | (in_order & (n >= 10))
    span = np.fmax.reduce(values) - np.fmin.reduce(values) + 1
    dense = (span >= 0.8 * n) & (span <= (2 * n if n >= 20 else n)) & (n >= 5)
    for j, name in enumerate(names):
        if (named := bool(_COUNTS_ROWS.search(name))) or dense[j]:
            filled = values[~np.isnan(values[:, j]), j]
            found[j] |= len(np.unique(filled)) > (0.9 * len(filled) if named else len(filled) - 1)
    found &= known >= max(0.6 * n, 1)
    found[found] = ~(np.floor(values[:, found]) < values[:, found]).any(axis=0)
    return found


def refuse_leaks(columns: Columns, y: NDArray, rows: NDArray, keep: list[str]) -> None:
    """Stop at the columns that alone give all, or all but a few, of the labels of these `rows`."""
    rows = np.random.default_rng(0).permutation(rows)  # or ties would show the order of the file
    classes, doubtful = np.unique(y[rows], return_inverse=True)[1], np.arange(len(columns.names))
    evidence = np.log(100 * len(doubtful))  # or luck would do as well, in one of so many columns
    if len(rows) > 2000:  # A first look at a few rows clears nearly every column.
        some = columns.values[rows[:1000]]
        doubtful = doubtful[_give_the_label(some, classes[:1000], 0, lenient=True)]
    values = columns.values[:, doubtful][rows]
    for place, j in enumerate(doubtful):
        if "(empty)" in (levels := columns.levels.get(columns.names[j], [])):
            values[values[:, place] == levels.index("(empty)"), place] = np.nan
    found = doubtful[_give_the_label(values, classes, evidence)]
    found = np.union1d(found, _dummies(columns.values, rows, classes))
    if leaks := [columns.names[j] for j in found if columns.names[j] not in keep]:
        who = f" If it says whose row this is, pass groups={leaks[0]!r}."
        who *= len(np.unique(columns.values[:, columns.names.index(leaks[0])])) in range(
            8, len(y) // 2 + 1
        )
        raise ValueError(
            f"{str(leaks)[1:-1]} alone gives every label, or nearly.{who} If it restates the "
            f"label, or is known only afterwards, pass ignore={leaks}. If it is a fair "
            f"measurement, pass keep={[*keep, *leaks]}."
        )


def _dummies(values: NDArray, rows: NDArray, classes: NDArray) -> NDArray[np.intp]:
    """The columns that are 1 for one class and 0 for the rest, if they tell every class."""
    sizes = np.bincount(classes)
    binary = np.flatnonzero(np.isin(values[rows[:20]], (0, 1)).all(axis=0) & (len(sizes) > 2))
    chosen = values[:, binary][rows]
    hits = np.array([(chosen == (classes == k)[:, None]).all(axis=0) for k in range(len(sizes))])
    enough = hits.any(axis=1).sum() >= len(sizes) - 1 and len(rows) >= 20
    return binary[hits.any(axis=0) & enough]


def _give_the_label(
    values: NDArray, classes: NDArray, evidence: float, lenient: bool = False
) -> NDArray[np.bool_]:
    """Sort the rows by a column. Does the class change far more rarely than it would by chance?

    Look at all neighbours, for a column with thresholds, and at equal ones, for a column of codes.
    Do both with gaps as one more value, and without them: a few must not hide a leak.
    """
    n, K = len(classes), classes.max() + 1
    chance = 1 - np.sum((np.bincount(classes) / n) ** 2)  # that two rows differ in class
    values = np.ascontiguousarray(np.nan_to_num(values, nan=np.inf).T)
    order = np.argsort(values, axis=1, kind="stable")
    ordered, changes = np.take_along_axis(values, order, axis=1), np.diff(classes[order]) != 0
    equal, filled = ordered[:, 1:] == ordered[:, :-1], np.isfinite(ordered[:, 1:])
    found = np.zeros(len(values), bool)
    for pairs, free in (filled | ~filled, K - 1), (filled, K - 1), (equal, 0), (equal & filled, 0):
        count = pairs.sum(axis=1)
        expected, misses = chance * (count + 1), np.sum(changes & pairs, axis=1) - free
        few = (
            0.3 * expected + 4
            if lenient
            else np.clip(count / 499, 0.04 * expected, 0.15 * expected)
        )
        enough = lenient or (count + 1 >= n / 2) & (expected >= evidence) & (n >= 3 * K)
        found |= (misses <= few) & enough & (count >= n / 10)
    return found
