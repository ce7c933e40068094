"""Decides what each column holds, and turns it into features."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.interactive.numbers import Marks
from coursekit.tables._cells import Cells, fractional, refuse_beyond
from coursekit.tables._texts import Texts, folded
from coursekit.tables._times import dated
from mlcore.datasets import Dataset

MOST_CATEGORIES, MOST_ENTRIES = 200, 50_000_000

_TRUTH = {"true": 1.0, "false": 0.0}
_DRESSED = re.compile(r"\W{0,3}\d[\d.,'’\s]*(?:e[-+]?\d+)?(\D*)", re.I)  # $1,200 or 40 g
_PER_CENT = "per cent, as fractions"
_SIGN = re.compile("[%$€£¥￥]")
_BAND = re.compile(r"^\W*[<>≤≥]|\d\s*(\+|[-–~～]\s*\D?\d|<)|以[上下]|\b(to|or|over|under)\b", re.I)


@dataclass(frozen=True)
class Columns:
    """The columns of features as `values` (n, c). For text these count from 0 into its `levels`."""

    names: list[str]
    values: NDArray[np.float64]
    levels: dict[str, list[str]]


def encoded(table: Cells) -> Columns:
    """Every column that has no other part. Those stored as numbers are taken all at once."""
    reading, levels = table.reading, dict[str, list[str]]()
    known = None if reading.like is None else _training_columns(table, reading.like)
    if not (names := table.features):
        left = [name for name, note in table.notes.items() if note.startswith("left out")]
        cure = f" To take row numbers for one, pass keep={left}." * bool(left)
        raise ValueError(f"there is no column of measurements beside {reading.label!r}.{cure}")
    places = [table.place[name] for name in names]
    values = table.numbers[:, places]
    plain = table.numeric[places] & ~np.isinf(values).any(axis=0)
    gaps, declared = np.isnan(values).sum(axis=0), set(reading.categories)
    for j, name in enumerate(names):
        if known is not None and known[name]:
            levels[name] = known[name]
            values[:, j], note = _known_categories(table.texts(name), known[name])
        elif plain[j] and name not in declared:
            note = _counted("numbers", gaps[j])
        else:
            cells, stored = table.texts(name), table.frame.dtypes.iloc[places[j]]
            as_text = known is None and (
                name in declared or isinstance(stored, pd.CategoricalDtype)
            )
            if found := None if as_text else _measurements(cells, known is not None):
                values[:, j], note = found
            else:
                values[:, j], note, levels[name] = _categories(cells, name in reading.keep)
        table.notes[name] = note
        first = getattr(reading.like, "notes", {}).get(name, note)
        if first.startswith(_PER_CENT) != note.startswith(_PER_CENT):
            raise ValueError(
                f"column {name!r} has % signs in only one of the two tables; write both alike."
            )
    return Columns(names, values, levels)


def joined(
    columns: Columns, rows: NDArray, like: Dataset | None
) -> tuple[NDArray, tuple[str, ...]]:
    """The matrix of these `rows`, and the names of its columns."""
    each = [[f"{n}={level}" for level in columns.levels.get(n, ())] or [n] for n in columns.names]
    features, widths = [feature for some in each for feature in some], list(map(len, each))
    refuse_beyond(len(features) * len(rows), MOST_ENTRIES, "entries once it is encoded")
    X = columns.values if len(rows) == len(columns.values) else columns.values[rows]
    X = X.repeat(widths, axis=1) if columns.levels else np.ascontiguousarray(X)
    for name, end, width in zip(columns.names, np.cumsum(widths), widths, strict=True):
        if name in columns.levels:
            codes = X[:, end - width : end]
            codes[:] = np.where(np.isnan(codes), np.nan, codes == np.arange(width))
    if like is None:
        return X, tuple(features)
    place = {feature: j for j, feature in enumerate(features)}
    return X[:, [place[feature] for feature in like.features]], like.features


def _training_columns(table: Cells, like: Dataset) -> dict[str, list[str]]:
    """The levels that each column had in training, or none for numbers. Others are left out."""
    known: dict[str, list[str]] = {}
    ours = set(table.features)
    for feature in like.features:
        cuts = [len(feature), *(found.start() for found in reversed([*re.finditer("=", feature)]))]
        if (cut := next((i for i in cuts if feature[:i] in ours), None)) is None:
            raise ValueError(
                f"the training data has the feature {feature!r}, but this table has not."
            )
        known.setdefault(feature[:cut], []).extend([feature[cut + 1 :]] * (cut < len(feature)))
    table.notes |= dict.fromkeys(ours - known.keys(), "left out: no feature of the training data")
    return known


def _measurements(cells: Texts, expected: bool) -> tuple[NDArray, str] | None:
    """A column of numbers, or of True and False; None for categories. Any other is refused."""
    name, filled, gaps = cells.name, cells.filled, np.sum(cells.missing[cells.index])
    ignoring = f"pass ignore=[{name!r}]"
    keeping = f"pass categories=[{name!r}]" if len(cells.texts) <= MOST_CATEGORIES else ""
    otherwise = f"Mend it; if it means missing, pass na_values={{{name!r}: [CELL]}}; or {ignoring}."
    otherwise += f" If the column holds categories, {keeping}." if keeping and not expected else ""
    truth = np.array([_TRUTH.get(text.casefold(), np.nan) for text in cells.texts])
    if cells.share(truth >= 0) >= 0.5:
        cells.refuse(np.isnan(truth) & ~cells.missing, f"among True and False. {otherwise}")
        return truth[cells.index], _counted("True and False, as 1 and 0", gaps)
    signs = {"".join(_SIGN.findall(text)) for text in filled}
    sign = signs.pop() if len(signs) == 1 else ""  # as a spreadsheet puts on a whole column
    bare = [re.sub(rf"\s*{re.escape(sign)}\s*", "", text) for text in cells.texts] if sign else None
    numbers = cells.numbers if bare is None else np.array([*map(cells.marks.number, bare)])
    strange = ~cells.missing & ~np.isfinite(numbers)
    if not strange.any():
        kind = {"": "numbers", "%": _PER_CENT}.get(sign, f"numbers, in {sign}")
        return numbers[cells.index] / (100 if sign == "%" else 1), _counted(kind, gaps)
    cells.refuse(
        dated(cells),
        f"a date or a time. If the rows run through time, pass time={name!r}. Otherwise make a "
        f"number of it, such as an age, or {ignoring}.",
    )
    bands = len(filled) <= 20 and not fractional(numbers).any() and any(map(_BAND.search, filled))
    if expected or (_mostly_numbers(cells, filled) and not bands):
        readings = _readings((bare or cells.texts)[strange.argmax()])
        if not strange[cells.index[2:]].any():
            otherwise += " If that row only gives units or the like, skip it, as in skiprows=[1]."
        cells.refuse(strange, f"which is not a plain number.{readings} {otherwise}")
    if len(filled) > max(5, (len(cells.index) - gaps) / 2):
        cells.refuse(
            ~cells.missing,
            f"one of {len(filled)} different texts, so it looks like free text or an ID. To leave "
            f"it out, {ignoring}"
            + (f"; to keep it, {keeping}." if keeping else ".")
            + " If part of it names a person, put that part in a column of its own, for groups.",
        )
    return None


def _mostly_numbers(cells: Texts, filled: list[str]) -> bool:
    """Whether half the rows are numbers, or half the texts share a unit, unlike 1st and 2nd."""
    units = Counter(found[1].strip() for text in filled if (found := _DRESSED.fullmatch(text)))
    most = max((count for unit, count in units.items() if count > 1 or not unit), default=0)
    return cells.share(np.isfinite(cells.numbers)) >= 0.5 or 2 * most >= len(filled)


def _readings(text: str) -> str:
    """The options under which this text would be a number, with the number."""
    ways = {
        'thousands=","': Marks(".", ","),
        'decimal=","': Marks(",", None),
        'decimal=",", thousands="."': Marks(",", "."),
        'decimal="."': Marks(".", None),
        'thousands=" "': Marks(".", " "),
        'decimal=",", thousands=" "': Marks(",", " "),
    }
    found = {marks.number(text): option for option, marks in reversed(ways.items())}
    return "".join(f" With {way} it is {x:.15g}." for x, way in found.items() if np.isfinite(x))


def _counted(kind: str, gaps: int) -> str:
    return kind + (f", {gaps} missing" if gaps else "")


def _categories(cells: Texts, as_written: bool) -> tuple[NDArray, str, list[str]]:
    if len(cells.texts) > MOST_CATEGORIES:
        raise ValueError(
            f"column {cells.name!r} has {len(cells.texts)} categories, and the limit is "
            f"{MOST_CATEGORIES}. Merge the rare ones, or pass ignore=[{cells.name!r}]; if it says "
            f"whose row this is, pass groups={cells.name!r}."
        )
    texts = cells.texts if as_written else cells.spelt_once()
    # In a column with gaps, pandas writes 1 as 1.0.
    shown = [re.sub(r"^(\d+)\.0$", r"\1", text) or "(empty)" for text in texts]
    levels, order = np.unique(shown, return_inverse=True)
    merged = [f", {a!r} as {b!r}" for a, b in zip(cells.texts, texts, strict=True) if a != b]
    return order[cells.index], f"{len(levels)} categories{''.join(merged[:5])}", levels.tolist()


def _known_categories(cells: Texts, levels: list[str]) -> tuple[NDArray, str]:
    """In the training data's `levels`. If it had no empty cell, one here is a missing value."""
    codes: dict[Any, int] = {cells.marks.number(level): j for j, level in enumerate(levels)}
    codes |= {folded(level): j for j, level in enumerate(levels)}
    codes |= {level: j for j, level in enumerate(levels)}
    ways = zip(cells.texts, cells.missing, cells.numbers.tolist(), strict=True)
    keys = [(text, folded(text), "(empty)" if gap else number) for text, gap, number in ways]
    found = np.array([next((codes[k] for k in each if k in codes), np.nan) for each in keys])
    cells.refuse(
        np.isnan(found) & ~cells.missing,
        f"but the training data has only {levels[:20]}. Mend it; or to count it as missing, pass "
        f"na_values={{{cells.name!r}: [CELL]}}.",
    )
    return found[cells.index], _counted(
        f"{len(levels)} categories", np.isnan(found[cells.index]).sum()
    )
