"""Tells rows that were copied from rows that are equal by chance."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray


class Repeats(NamedTuple):
    """A number for each row, the `same` for equal rows; and what their repeats look like."""

    same: NDArray[np.intp]
    may_be_copies: bool
    are_copies: bool


def repeats(values: NDArray[np.float64]) -> Repeats:
    """Compare the pairs of equal rows in `values` (n, c) with the number that chance would give.

    Chance also gives pairs that differ in just one column, and copying gives none. Say b pairs
    differ in that column alone, c agree in it but not in the rest, and d agree in neither. If the
    column is independent of the rest, then bc/d pairs agree in both. Columns do depend on each
    other, so take the largest of these estimates, and leave a wide margin.
    """
    n = len(values)
    sums = np.nansum(values[:, :16] / np.sqrt(np.arange(300, 316))[: values.shape[1]], axis=1)
    if len(pd.unique(sums)) == n:  # a quick proof that none repeats
        return Repeats(np.arange(n), False, False)
    cells = _hashed(values)
    rows = cells.sum(axis=1)
    same, distinct = pd.factorize(rows)
    if not n / 10 < len(distinct) < n:  # So few kinds of row are the cells of a small table.
        return Repeats(same, False, False)
    equal = _pairs(rows[:, None])[0]
    b, c = _pairs(rows[:, None] - cells) - equal, _pairs(cells) - equal
    expected = np.max(b * c / np.maximum(n * (n - 1) / 2 - equal - b - c, 1))
    luck = 3 * np.sqrt(expected)
    return Repeats(same, bool(equal > 2 * expected + luck), bool(equal > 10 * expected + luck))


def _hashed(values: NDArray[np.float64]) -> NDArray[np.uint64]:
    """64 bits for each cell, which depend on its column too, so that a sum names a whole row."""
    plain = np.nan_to_num(values, nan=np.inf) + 0.0  # NaN and zero each have several forms
    salts = np.random.default_rng(0).integers(2**63, size=values.shape[1], dtype=np.uint64)
    return pd.util.hash_array((plain.view(np.uint64) ^ salts).ravel()).reshape(values.shape)


def _pairs(keys: NDArray[np.uint64]) -> NDArray[np.float64]:
    """For each column, the number of pairs of rows that are equal in it."""
    keys, place = np.sort(keys, axis=0), np.arange(1, len(keys))[:, None]
    starts = np.maximum.accumulate(np.where(keys[1:] != keys[:-1], place, 0))
    return np.sum(place - starts, axis=0, dtype=float)
