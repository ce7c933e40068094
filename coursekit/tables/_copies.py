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


def repeats(features: NDArray[np.float64], *others: NDArray) -> Repeats:
    """Compare the pairs of rows equal in `features` (n, c) and `others` with what chance gives.

    Chance also gives pairs that differ in just one column, and copying gives none. Say b pairs
    differ in that column alone, c agree in it but not in the rest, and d agree in neither. If the
    column is independent of the rest, then bc/d pairs agree in both. Columns do depend on each
    other, so take the largest of these estimates, and leave a wide margin.
    """
    n, first = len(features), enumerate(features.T[:16])
    sums = sum(np.nan_to_num(column) / np.sqrt(300 + j) for j, column in first)
    if len(pd.unique(sums)) == n:  # a quick proof that none repeats
        return Repeats(np.arange(n), False, False)
    values = np.column_stack([features, *others])
    cells = np.add.reduceat(_hashed(values), _variables(values), axis=1)
    same = pd.factorize(cells.sum(axis=1))[0]
    sizes = np.bincount(same)
    if len(sizes) == n or len(sizes) < min(20, n / 5):  # So few kinds are the cells of a table.
        return Repeats(same, False, False)
    # One or two rows far commoner than the rest, such as all zeros, are kinds of sample.
    common = sizes > 8 * np.median(sizes)
    usual = ~common[same] | (common.sum() > 2)
    rows, cells, m = cells[usual].sum(axis=1, keepdims=True), cells[usual], usual.sum()
    equal = _pairs(rows)[0]
    b, c = _pairs(rows - cells) - equal, _pairs(cells) - equal
    expected = np.max(b * c / np.maximum(m * (m - 1) / 2 - equal - b - c, 1))
    may_be, are = (bool(equal > times * expected + 3 * np.sqrt(expected)) for times in (2, 10))
    return Repeats(np.where(usual, same, n + np.arange(n)) if may_be else same, may_be, are)


def _variables(values: NDArray[np.float64]) -> list[int]:
    """The first column of each variable. Adjacent 0/1 columns that exclude each other are one."""
    starts, taken = [], np.ones(len(values))
    for j, binary in enumerate(((values == 0) | (values == 1)).all(axis=0)):
        if not binary or (taken * values[:, j]).any():
            starts.append(j)
            taken = np.full(len(values), float(not binary))
        taken += values[:, j] if binary else 0
    return starts if starts[:1] == [0] else [0, *starts]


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
