"""Rows that belong together, such as one patient's visits, and how a split keeps them together."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore import _checks as check
from mlcore._checks import Floats, Indices, Labels


class Grouped(np.ndarray):
    """Labels that carry each row's group, so that the groups reach a split inside any `fit`."""

    groups: Any = None
    in_time = False

    def __getitem__(self, rows: Any) -> Any:
        return carried(self, np.asarray(self)[rows], rows)

    def take(self, indices: Any, *_: Any, **__: Any) -> Any:
        return self[indices]

    def __array_wrap__(self, result: Any, *_: Any) -> Any:  # the result of y == 1, or of a sum
        return carried(self, result) if result.shape == self.shape else result[()]

    def __array_finalize__(self, source: Any) -> None:  # a copy, perhaps of another type
        if isinstance(source, Grouped) and source.shape == self.shape:
            self.groups, self.in_time = source.groups, source.in_time

    def __reduce__(self) -> Any:
        return partial(grouped, in_time=self.in_time), (np.asarray(self), self.groups)


def grouped(y: ArrayLike, groups: ArrayLike, *, in_time: bool = False) -> Labels:
    """The labels `y` (n,), marked with each row's person or place in `groups` (n,).

    No split of these labels parts a group. If `in_time`, the groups are the rows' times, and
    each fold is one block of time. `y[rows]`, `y == label` and `y.astype` keep the marks. Any other
    new array, such as that of `np.where`, needs `grouped(new, y.groups, in_time=y.in_time)`.
    """
    marked = check.labels(y).view(Grouped)
    marked.groups, marked.in_time = check.labels(groups, "groups", len(marked)), in_time
    if in_time and (marked.groups.dtype.kind == "U" or np.any(marked.groups != marked.groups)):
        raise ValueError("times must be numbers or dates, with none missing; text sorts wrongly")
    return marked


def carried(source: Any, labels: Any, rows: Any = ...) -> Any:
    """`labels`, with the groups of these `rows` of the `source`, if it has any."""
    if not has_groups(source) or np.ndim(labels) != 1:
        return labels
    marked = np.asarray(labels).view(Grouped)
    marked.groups, marked.in_time = source.groups[rows], source.in_time
    return marked


def has_groups(y: Any) -> bool:
    return isinstance(y, Grouped) and y.groups is not None


def units(y: Any) -> Indices:
    """For each row, which independent draw it is part of: its group, or its tenth of the time."""
    if not has_groups(y):
        return np.arange(len(y))
    group = np.unique(y.groups, return_inverse=True)[1]
    k = min(10, group.max() + 1)
    return _blocks(np.bincount(group), np.full(k, 1 / k))[group] if y.in_time else group


def parts(y: Any, shares: Floats, stratify: bool, rng: np.random.Generator) -> Indices:
    """Each row's part, when whole groups fill the parts to about these `shares` of the rows."""
    group = np.unique(y.groups, return_inverse=True)[1]
    sizes, part = np.bincount(group), np.empty(group.max() + 1, np.intp)
    if len(sizes) < len(shares):
        raise ValueError(f"{len(shares)} folds need as many groups or times, not {len(sizes)}")
    if y.in_time:
        return _blocks(sizes, shares)[group]
    classes = np.unique(np.asarray(y), return_inverse=True)[1] * stratify
    counts = np.zeros((len(sizes), classes.max() + 1))
    np.add.at(counts, (group, classes), 1 / np.bincount(classes)[classes])
    # Roughly largest first, a group goes where it adds least to Σ (a class's count)² / share.
    filled = np.zeros((len(shares), counts.shape[1]))
    for g in np.argsort(-sizes * rng.uniform(1, 3, len(sizes))):
        part[g] = np.argmin((filled + counts[g] / 2) @ (counts[g] + 1e-9) / shares)
        filled[part[g]] += counts[g]
    if not filled.any(axis=1).all():  # The groups are too large for a hold-out's smaller side.
        part[sizes.argmin()] = shares.argmin()
    return part[group]


def _blocks(sizes: Indices, shares: Floats) -> Indices:
    """The block of each of a run of groups with these `sizes`. No block is empty."""
    middles, j = (np.cumsum(sizes) - sizes / 2) / sizes.sum(), np.arange(1, len(shares))
    starts = np.searchsorted(middles, np.cumsum(shares)[:-1])
    starts = j + np.maximum.accumulate(starts - j).clip(0, len(sizes) - len(shares))
    return np.searchsorted(starts, np.arange(len(sizes)), "right")
