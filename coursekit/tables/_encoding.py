"""Decides what each column holds, and turns it into features."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.interactive.numbers import Marks
from coursekit.tables._cells import refuse_beyond, warn
from coursekit.tables._texts import Texts
from mlcore.datasets import Dataset

MOST_CATEGORIES, MOST_ENTRIES = 200, 50_000_000

_TRUTH = {"true": 1.0, "false": 0.0}
_DRESSED = re.compile(r"\W{0,3}\d[\d.,'’\s]*(?:e[-+]?\d+)?(\D*)", re.I)  # $1,200 or 40 g
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}([-/])\d\d?\1\d+|\d\d?\.\d\d?\.\d\d|(19|20)\d\d(\.\d\d?\.\d|[-/年]\d\d?(?!\d))"
    rf"|\d+月\d|\d\d?:\d\d|\d+[- ]{_MONTH}[- ,]+\d|{_MONTH}\.?(-\d\d| \d+, \d| \d{{4}})",
    re.I,
)


@dataclass(frozen=True)
class Part:
    """A column as numbers (n,). For text they count from 0 into its `categories`."""

    name: str
    values: NDArray
    note: str
    categories: list[str] | None = None

    @property
    def features(self) -> list[str]:
        return [f"{self.name}={value}" for value in self.categories or ()] or [self.name]


def encoded(column: pd.Series, marks: Marks, as_text: bool, like: Dataset | None) -> Part:
    """A column of numbers, of True and False, or of categories. Any other is refused."""
    cells = Texts(column, marks)
    name, filled = cells.name, np.array(cells.texts, object)[~cells.missing].tolist()
    if like is not None:
        as_text = name not in like.features
    if as_text or (like is None and isinstance(column.dtype, pd.CategoricalDtype)):
        return _categories(cells)
    ignoring = f"pass ignore=[{name!r}]"
    truth = np.array([_TRUTH.get(text.casefold(), np.nan) for text in cells.texts])
    otherwise = (
        f"Mend it, or {ignoring}; if the column holds categories, pass categories=[{name!r}]."
    )
    if cells.share(truth >= 0) >= 0.5:
        cells.refuse(np.isnan(truth) & ~cells.missing, f"among True and False. {otherwise}")
        return _numbers(cells, truth, "True and False, as 1 and 0")
    strange = ~cells.missing & ~np.isfinite(cells.numbers)
    if not strange.any():
        return _numbers(cells, cells.numbers, "numbers")
    dated = np.array([bool(_DATE.match(text)) for text in cells.texts])
    if 2 * dated.sum() >= len(filled):
        cells.refuse(
            dated, f"a date or a time. Make a number of it, such as an age, or {ignoring}."
        )
    if like is not None or _mostly_numbers(cells, filled):
        readings = _readings(cells.texts[strange.argmax()])
        cells.refuse(strange, f"which is not a plain number.{readings} {otherwise}")
    if len(filled) > max(5, np.sum(~cells.missing[cells.index]) / 2):
        cells.refuse(
            ~cells.missing,
            f"one of {len(filled)} different texts, so it looks like free text or an ID. To leave "
            f"it out, {ignoring}; to keep it, pass categories=[{name!r}].",
        )
    return _categories(cells)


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


def _numbers(cells: Texts, values: NDArray, kind: str) -> Part:
    gaps = np.sum(cells.missing[cells.index])
    return Part(cells.name, values[cells.index], kind + (f", {gaps} missing" if gaps else ""))


def _categories(cells: Texts) -> Part:
    if len(cells.texts) > MOST_CATEGORIES:
        raise ValueError(
            f"column {cells.name!r} has {len(cells.texts)} categories, and the limit is "
            f"{MOST_CATEGORIES}. Merge the rare ones, or pass ignore=[{cells.name!r}]."
        )
    if (respelt := cells.respelt()).any():
        text = cells.texts[respelt.argmax()]
        warn(f"column {cells.name!r} spells {text!r} in two ways, which count as two categories.")
    names, order = np.unique([text or "(empty)" for text in cells.texts], return_inverse=True)
    return Part(cells.name, order[cells.index], f"{len(names)} categories", names.tolist())


def joined(parts: list[Part], like: Dataset | None) -> tuple[NDArray, tuple[str, ...]]:
    """The matrix, and the names of its columns."""
    features = [name for part in parts for name in part.features]
    refuse_beyond(len(features) * len(parts[0].values), MOST_ENTRIES, "entries once it is encoded")
    X = np.column_stack(
        [np.eye(len(p.categories))[p.values] if p.categories else p.values for p in parts]
    )
    if like is None:
        return X, tuple(features)
    texts = tuple(f"{part.name}=" for part in parts if part.categories)
    if absent := [f for f in like.features if f not in features and not f.startswith(texts)]:
        raise ValueError(
            f"the training data has the feature {absent[0]!r}, but this table has not."
        )
    if new := [name for name in features if name not in like.features]:
        warn(f"the training data lacks {new[:10]}, so these are left out.")
    table = pd.DataFrame(X, columns=features).reindex(columns=like.features, fill_value=0.0)
    return table.to_numpy(), like.features
