"""Which rows are kept, and which of them a split must keep together."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array, csgraph

from coursekit.tables import _copies, _identities, _times
from coursekit.tables._cells import Cells
from mlcore import resampling

Codes = NDArray[np.intp]


@dataclass(frozen=True)
class Rows:
    """The rows that are `kept`, their `labels` with any groups, and an `account` of those.

    The `witnesses` leave out copies, and all but one row of each class in a group.
    """

    kept: Codes
    labels: NDArray
    account: str
    witnesses: Codes


def rows(table: Cells, values: NDArray, y: NDArray) -> Rows:
    """From the `values` (n, c) of the rows' features, and their labels `y` (n,)."""
    reading, classes, n = table.reading, pd.factorize(y)[0], len(y)
    stated = reading.groups or reading.time
    group, time, account = _stated(table) if stated else _found(table, classes)
    rest = [classes] if time is None else [classes, time]
    repeats = _copies.repeats(values, *rest)
    first = np.flatnonzero(~pd.Index(repeats.same).duplicated())
    dropping = reading.drop_repeats and repeats.are_copies
    sharing = repeats.may_be_copies and not reading.independent
    kept = first if dropping else np.arange(n)
    witnesses = first if repeats.may_be_copies else np.arange(n)
    if group is not None:
        witnesses = witnesses[~pd.MultiIndex.from_arrays([group, classes])[witnesses].duplicated()]
    if len(first) < n:
        account.append(f"{n - len(first)} of the {n} rows {_fate(repeats, dropping, sharing)}.")
    if sharing and group is not None:
        group = _linked(group, repeats.same)
    elif sharing and time is None and not dropping:
        group = repeats.same
    if time is not None:
        group = time if group is None else _by_mean_time(group, time)
    if reading.sample and reading.sample < len(kept):
        drawn = _sampled(kept, kept if group is None else group[kept], reading.sample)
        account.append(f"The {len(drawn)} rows are a random sample of the table's {len(kept)}.")
        if group is not None and time is None:
            account.append(f"They hold {len(np.unique(group[drawn]))} of its groups.")
        if missed := np.setdiff1d(y, y[drawn]).tolist():
            account.append(f"They have no row of the rare classes {missed}.")
        kept = drawn
    if group is None:
        account.insert(0, "The rows are taken to be independent, and are split at random.")
        return Rows(kept, y[kept], " ".join(account), witnesses)
    labels = resampling.grouped(y[kept], group[kept], in_time=time is not None)
    return Rows(kept, labels, " ".join(account), witnesses)


def _fate(repeats: _copies.Repeats, dropping: bool, sharing: bool) -> str:
    if not repeats.may_be_copies:
        return "repeat an earlier one, no more than by chance"
    kept = "each shares its twin's fold" if sharing else "stay, as asked"
    return f"look like copies of an earlier one, and {'are left out' if dropping else kept}"


def _stated(table: Cells) -> tuple[Codes | None, Codes | None, list[str]]:
    reading, group, time, account = table.reading, None, None, []
    if names := reading.groups:
        owners = [_identities.owners(table.texts(name)) for name in names]
        for name, owner in zip(names, owners, strict=True):
            cells = table.texts(name)
            cells.refuse(cells.missing & (owner < 0).any(), "but every row needs a group. Fill it.")
        group = pd.MultiIndex.from_arrays(owners).factorize()[0]
        if len(np.unique(group)) == len(group) and reading.like is None:
            raise ValueError(
                f"every row has its own {names[0]!r}, so groups keeps none together. If part of it "
                "names a person, put that part in a column of its own, and name that. If each "
                f"person has one row, pass ignore={names}."
            )
        account.append(_as_groups(table, names, group))
    if reading.time:
        time = _times.ranks(table.texts(reading.time), reading.date_format)
        account.append(_as_time(table, reading.time))
    if reading.groups and reading.time:
        account.append("A block takes whole groups, so their periods may overlap.")
    return group, time, account


def _found(table: Cells, classes: Codes) -> tuple[Codes | None, Codes | None, list[str]]:
    """An ID or a date that was left out: a model can still tell such rows by their features."""
    if table.reading.independent:
        return None, None, []
    unused = [
        name for name, note in table.notes.items() if note.startswith(("ignored", "left out"))
    ]
    why = "This is because {!r} looks like {}; if the rows are independent, pass independent=True."
    if found := _widest(_identities.suspected(table, unused)):
        name, group = found
        return group, None, [_as_groups(table, [name], group), why.format(name, "an ID")]
    for name in unused:
        if not table.numeric[table.place[name]] and _times.dated(table.texts(name)).any():
            time = _order(table, name)
            if time.max() >= 9 and _in_spells(classes, time):
                account = [_as_time(table, name), why.format(name, "a date, with labels in spells")]
                return None, time, account
    return None, None, []


def _widest(ids: dict[str, Codes]) -> tuple[str, Codes] | None:
    """The ID with the most owners, or one that holds them whole, as a clinic does patients."""
    best = None
    for name in sorted(ids, key=lambda name: -len(np.unique(ids[name]))):
        alone = len(ids[name]) + np.arange(len(ids[name]))  # for the rows that have no owner
        group = np.where(ids[name] < 0, alone, ids[name])
        nested = best is None or len({*zip(best[1], group, strict=True)}) == len({*best[1]})
        if nested and len(np.unique(group)) >= 5:
            best = name, group
    return best


def _order(table: Cells, name: str) -> Codes:
    """By the dates, or by their first appearance if they cannot all be read in one way."""
    with suppress(ValueError):
        return _times.ranks(table.texts(name), table.reading.date_format)
    return table.texts(name).index


def _in_spells(classes: Codes, time: Codes) -> bool:
    """Whether the file runs through time, and its label changes far less often than by chance."""
    chance = 1 - np.sum((np.bincount(classes) / len(classes)) ** 2)
    changes, K = np.count_nonzero(np.diff(classes)), classes.max() + 1
    in_order = max(np.mean(np.diff(time) >= 0), np.mean(np.diff(time) <= 0)) > 0.95
    return bool(in_order and K <= changes < chance * len(classes) / 2)


def _as_groups(table: Cells, names: list[str], group: Codes) -> str:
    count, texts = len(np.unique(group)), len(table.texts(names[0]).filled)
    stems = ", less the last part of each name" if count < texts / 1.5 else ""
    table.notes |= dict.fromkeys(names, f"no feature; it makes {count} groups{stems}")
    return f"The table has {count} groups by {str(names)[1:-1]}{stems}, and no split parts a group."


def _as_time(table: Cells, name: str) -> str:
    table.notes[name] = "no feature; it orders the rows in time"
    return (
        f"Each fold is one block of time, by {name!r}, and the others train, later ones too. An "
        "interval is too narrow if the errors come in spells as long as a tenth of the rows."
    )


def _linked(group: Codes, same: Codes) -> Codes:
    """The groups, joined wherever a row of one is the `same` as a row of another."""
    n, group, same = len(group), pd.factorize(group)[0], pd.factorize(same)[0]
    ends = np.array([group, n + same], np.int32)  # SciPy 1.11 takes no wider index
    links = coo_array((np.ones(n), tuple(ends)), shape=(2 * n, 2 * n))
    return csgraph.connected_components(links, directed=False)[1][group].astype(np.intp)


def _by_mean_time(group: Codes, time: Codes) -> Codes:
    group = pd.factorize(group)[0]
    return np.argsort(np.argsort(np.bincount(group, time) / np.bincount(group)))[group]


def _sampled(rows: Codes, group: Codes, most: int) -> Codes:
    group = pd.factorize(group)[0]
    order = np.random.default_rng(0).permutation(group.max() + 1)
    drawn = order[np.cumsum(np.bincount(group)[order]) <= most]
    if len(drawn) < 2:
        raise ValueError(f"sample={most} has room for only {len(drawn)} of the groups; raise it.")
    return rows[np.isin(group, drawn)]
