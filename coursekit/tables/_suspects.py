"""Columns that would make an estimate of error too good: IDs, row numbers and leaks."""

import re
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from coursekit.tables import _identities
from coursekit.tables._cells import Cells
from coursekit.tables._encoding import MOST_CATEGORIES, Columns

_COUNTS_ROWS = re.compile(
    r"(?i:(^|[\W_])(id|idx|index|no|nr|number|row)\W*$)|[a-z](Id|ID)$|^Unnamed: |[编序学]号"
)


def set_aside_ids(table: Cells) -> None:
    """Stop at an ID with several rows for each value, and leave out one that numbers the rows."""
    said = {*table.reading.keep, *table.reading.categories}
    names = [name for name in table.features if name not in said]
    for name, owner in _identities.suspected(table, names).items():
        count, rows, cells = len(np.unique(owner)), len(owner), table.texts(name)
        if count <= 0.9 * rows:
            feature = f" If it is a feature like any other, pass categories=[{name!r}]."
            raise ValueError(
                f"column {name!r} looks like the ID of a person or a place, with {count} in "
                f"{rows} rows. A model that has met someone's other rows has an easy test. To test "
                f"on new ones, pass groups={name!r}; to leave it out, pass ignore=[{name!r}]."
                + feature
                * (len(cells.texts) <= min(MOST_CATEGORIES, 0.9 * rows))
            )
    places = [table.place[name] for name in names]
    opening = table.numbers[:50, places]
    whole = np.flatnonzero(~(np.floor(opening) < opening).any(axis=0))
    values, names = table.numbers[:, np.array(places, int)[whole]], [names[j] for j in whole]
    for j, name in enumerate(names):
        if not table.numeric[table.place[name]]:
            cells = table.texts(name)
            codes = (
                _identities.code_numbers(cells) if len(cells.texts) > 0.9 * len(values) else None
            )
            values[:, j] = cells.numbers[cells.index] if codes is None else codes
    for name in compress(names, _number_the_rows(names, values)):
        table.notes[name] = f"left out, since it numbers the rows; to keep it, pass keep=[{name!r}]"


def _number_the_rows(names: list[str], values: NDArray) -> NDArray[np.bool_]:
    """Whole numbers that count up, even if they restart, skip some, have gaps or are shuffled."""
    n, steps = len(values), np.diff(values, axis=0)
    known = np.sum(~np.isnan(steps), axis=0)
    counting = (np.sum(steps == 1, axis=0) >= 0.9 * known) & (n >= 5)
    in_order = np.maximum(np.sum(steps > 0, axis=0), np.sum(steps < 0, axis=0)) == known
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
    leaks = [columns.names[j] for j in doubtful[_give_the_label(values, classes, evidence)]]
    if leaks := [name for name in leaks if name not in keep]:
        raise ValueError(
            f"{'each of the columns' if leaks[1:] else 'the column'} {str(leaks)[1:-1]} alone "
            "gives every label, or nearly. If it restates the label, or is known only afterwards, "
            f"pass ignore={leaks}. If it says whose row this is, pass groups={leaks[0]!r}. If it "
            f"is a fair measurement, pass keep={[*keep, *leaks]}."
        )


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
