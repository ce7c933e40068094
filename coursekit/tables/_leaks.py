"""Columns that alone give the label, so that a model would have nothing to learn."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.tables._encoding import Columns


def refuse(columns: Columns, y: NDArray, witnesses: NDArray, keep: list[str]) -> None:
    """Stop at the columns that alone give all, or all but a few, of the labels.

    They must do so for the `witnesses` too, since a patient's rows and copies agree in everything.
    """
    found = _leaks(columns, y, np.arange(len(y)), np.arange(len(columns.names)))
    if len(found) and len(witnesses) < len(y):
        found = _leaks(columns, y, witnesses, found)
    if leaks := [columns.names[j] for j in found if columns.names[j] not in keep]:
        count = len(np.unique(columns.values[:, columns.names.index(leaks[0])]))
        may_be_id = 8 <= count <= len(y) // 2
        who = f" If it says whose row this is, pass groups={leaks[0]!r}." if may_be_id else ""
        raise ValueError(
            f"{str(leaks)[1:-1]} alone gives every label, or nearly.{who} If it restates the "
            f"label, or is known only afterwards, pass ignore={leaks}. If it is a fair "
            f"measurement, pass keep={[*keep, *leaks]}."
        )


def _leaks(columns: Columns, y: NDArray, rows: NDArray, doubtful: NDArray) -> NDArray[np.intp]:
    """Those of the `doubtful` columns that give the labels of these `rows`."""
    rows = np.random.default_rng(0).permutation(rows)  # or ties would show the order of the file
    classes = pd.factorize(y[rows])[0]
    dummies = np.intersect1d(doubtful, _dummies(columns.values, rows, classes))
    if len(rows) > 2000:  # A first look at a few rows clears nearly every column.
        some = columns.values[rows[:1000]][:, doubtful]
        doubtful = doubtful[_give_the_label(some, classes[:1000], 0, lenient=True)]
    values = columns.values[:, doubtful][rows]
    for place, j in enumerate(doubtful):
        if "(empty)" in (levels := columns.levels.get(columns.names[j], [])):
            values[values[:, place] == levels.index("(empty)"), place] = np.nan
    evidence = np.log(100 * len(columns.names))  # or luck would do, in one of so many columns
    return np.union1d(doubtful[_give_the_label(values, classes, evidence)], dummies)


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
    for pairs, free in (
        (np.ones_like(equal), K - 1),
        (filled, K - 1),
        (equal, 0),
        (equal & filled, 0),
    ):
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
