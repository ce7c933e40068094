"""From any DataFrame to columns with sound names, and the part that each is to play."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from coursekit.tables._reading import Reading
from coursekit.tables._texts import Texts, folded, tidy

MOST_ROWS, MOST_COLUMNS = 500_000, 20_000


def refuse_beyond(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise ValueError(f"the table has over {limit:,} {things}, which is the limit; use a part.")


def fractional(numbers: np.ndarray) -> np.ndarray:
    """Which are not whole. A gap and an infinity count as whole."""
    return np.floor(numbers) < numbers


def holds_numbers(frame: pd.DataFrame) -> np.ndarray:
    """Which columns are stored as plain numbers, and so need no reading cell by cell."""
    return np.array([getattr(t, "char", "O") in "dlqihbB" for t in frame.dtypes.tolist()], bool)


class Cells:
    """A table's `place` for each name, and the `reading` with its names spelt as the table's are.

    `numbers` (n, columns) has the `numeric` columns, and NaN for the others. `features` lists the
    columns that have no other part, and `notes` says what was done with every column.
    """

    def __init__(self, frame: pd.DataFrame, reading: Reading):
        index = [name for name in frame.index.names if name is not None and name not in frame]
        if index:  # It is no feature, but it may say whose row this is, or when.
            frame = frame.reset_index(index)
            reading = replace(reading, ignore=[*reading.ignore, *(tidy(str(n)) for n in index)])
        refuse_beyond(len(frame), MOST_ROWS, "rows")
        refuse_beyond(frame.shape[1], MOST_COLUMNS, "columns")
        self.numeric, self.numbers = holds_numbers(frame), np.full(frame.shape, np.nan, order="F")
        if frame.shape[1] > len(frame):  # pandas is slow to select among thousands of columns
            self.numbers[:, self.numeric] = frame.to_numpy()[:, self.numeric]
        else:
            self.numbers[:, self.numeric] = frame.loc[:, self.numeric].to_numpy(float)
        blank = np.array(np.isnan(self.numbers).all(axis=1))
        if blank.any():
            blank[blank] = [all(map(_is_blank, row)) for row in frame.loc[blank].to_numpy()]
            frame, self.numbers = frame.loc[~blank], self.numbers[~blank]
        if frame.empty:
            raise ValueError("a table needs a header, and rows of data under it.")
        self.frame, header = frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), _header(frame)
        self.place, self._texts = {name: j for j, name in header}, dict[str, Texts]()
        self.reading = self._resolved(reading)
        for name, count in Counter(name for _, name in header).items():
            if count > 1 and name not in self.reading.ignore:
                raise ValueError(f"two columns are named {name!r}; rename one.")
        self.notes = dict.fromkeys(self.place, "") | dict.fromkeys(self.reading.ignore, "ignored")
        self._share_out()
        for name, gaps in self.reading.na_values.items():
            values = [reading.marks.number(reading.marks.text(gap)) for gap in gaps]
            column = self.numbers[:, self.place[name]]
            column[np.isin(column, values)] = np.nan

    @property
    def features(self) -> list[str]:
        return [name for name, note in self.notes.items() if not note]

    def texts(self, name: str) -> Texts:
        if name not in self._texts:
            column, gaps = (
                self.frame.iloc[:, self.place[name]],
                self.reading.na_values.get(name, ()),
            )
            self._texts[name] = Texts(name, column, self.reading.marks, gaps)
        return self._texts[name]

    def keep_rows(self, these: np.ndarray) -> None:
        """Forget the others, so that nothing in them is judged. Each row keeps its number."""
        self.frame, self.numbers, self._texts = self.frame.loc[these], self.numbers[these], {}

    def _share_out(self) -> None:
        reading = self.reading
        parts = [(reading.label, "the label"), (reading.time, "the time")]
        for name, part in [*parts, *((name, "a group") for name in reading.groups)]:
            if name in self.place:
                if self.notes[name] not in ("", "ignored"):
                    raise ValueError(f"{name!r} cannot be both {self.notes[name]} and {part}.")
                self.notes[name] = part

    def _resolved(self, given: Reading) -> Reading:
        optional = given.like is not None  # A test file need not have what the first one had.
        unnamed = [name for name in self.place if name.startswith("Unnamed: ")]
        gaps = {} if given.na_values is None else given.na_values
        gaps = gaps if isinstance(gaps, dict) else dict.fromkeys(self.place, gaps)
        return replace(
            given,
            label=self._named(given.label, optional),
            groups=[self._named(name) for name in given.groups],
            time=given.time and self._named(given.time),
            categories=[self._named(name) for name in given.categories],
            keep=[self._named(name, optional) for name in given.keep],
            ignore=[
                found
                for name in given.ignore
                for found in ([self._named(name, optional)] if name else unnamed)
                if found in self.place
            ],
            na_values={
                found: list(values) if pd.api.types.is_list_like(values) else [values]
                for name, values in gaps.items()
                if (found := self._named(str(name), optional)) in self.place
            },
        )

    def _named(self, name: str, optional: bool = False) -> str:
        """The column that is meant, though its case or width may differ."""
        if name in self.place:
            return name
        alike = [column for column in self.place if folded(column) == folded(str(name))]
        if len(alike) == 1 or optional:
            return alike[0] if len(alike) == 1 else name
        header = list(self.place)
        cure = " If that is a row of data, pass header=None, and name the columns by their numbers."
        raise ValueError(
            f"no column is named {name!r}; the columns are {header[:40]}"
            f"{' and more' * (len(header) > 40)}.{cure * (header[0] != '0')}"
        )


def _header(frame: pd.DataFrame) -> list[tuple[int, str]]:
    """Each column's place and name, but for those that have neither a name nor a value."""
    written = [tidy(str(name)) for name in frame.columns]
    first = frame.iloc[: 0 if pd.api.types.is_numeric_dtype(frame.iloc[:, 0]) else None, 0]
    for row in np.flatnonzero(first.isin([written[0], str(frame.columns[0])])):
        if [tidy(str(cell)) for cell in frame.iloc[row]] == written:
            raise ValueError(f"data row {row + 1} is the header again; delete it, or skip it.")
    names = [name or f"Unnamed: {j}" for j, name in enumerate(written)]  # as pandas calls them
    return [
        (j, name)
        for j, name in enumerate(names)
        if not (name.startswith("Unnamed: ") and all(map(_is_blank, frame.iloc[:, j])))
    ]


def _is_blank(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else pd.isna(cell) is True
