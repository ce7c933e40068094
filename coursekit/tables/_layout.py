"""How the text of a table is laid out: its separator, its header, and the width of its rows."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from coursekit.interactive.numbers import Marks, is_missing
from coursekit.tables._texts import folded

SPACES = r"\s+"

_SEPARATORS = ("\t", ";", ",", "|", "，", SPACES)  # Of two that fit, the earlier is meant.
_Row = tuple[int, list[str]]


class Layout:
    """The `text` as pandas will read it with these `options`, if its cells are parted by `sep`.

    `names` are the columns' names as they are written, and `header` is their row among `head`.
    """

    def __init__(self, text: str, sep: str, options: dict[str, Any]):
        self.text, self.sep, self.options = text, sep, options
        self.head = list(islice(self._rows(), 1))
        wide = sum(len(cells) for _, cells in self.head) > 1000
        self.head = list(islice(self._rows(), (options.get("header") or 0) + (3 if wide else 30)))
        filled = [i for i, (_, cells) in enumerate(self.head) if "".join(cells).strip()]
        self.header = options.get("header", None if "names" in options else min(filled, default=0))
        if not filled or (self.header or 0) >= len(self.head):
            raise ValueError("this is not a table: it has no rows.")
        first = self.head[filled[0] if self.header is None else self.header][1]
        self.names: list[Any] = list(
            options.get("names", range(len(first)) if self.header is None else first)
        )
        self.columns = first if "usecols" in options else self.names  # all of them, used or not
        self.start = 0 if self.header is None else self.header + 1

    @classmethod
    def of(cls, text: str, label: str, options: dict[str, Any]) -> "Layout":
        """With the separator that is given, or else that under which the label names a column."""
        if not isinstance(options.get("header"), int | None):
            raise ValueError("header must be the number of one row, from 0, or None.")
        if sep := options.get("sep"):
            return cls(text, sep, options)
        layouts, opening = [], text[:100_000]
        for sep in _SEPARATORS:
            with suppress(csv.Error):  # as when a wrong separator makes one cell of a wide row
                layouts += [cls(text, sep, options)] if re.search(_pattern(sep), opening) else []
        return max(layouts, key=lambda it: it._fit(label)) if layouts else cls(text, ",", options)

    def check_header(self, label: str) -> None:
        """Refuse a header that is data, or a title."""
        if "header" in self.options:
            return
        if "names" in self.options:
            if [any(map(_is_number, cells)) for _, cells in self.head[:2]] == [False, True]:
                raise ValueError("the first row looks like a header. To replace it, pass header=0.")
            return
        if all(map(_is_number, self.names)):
            raise ValueError(
                "the header is all numbers. If it is data, pass header=None, and name the columns "
                "by their numbers, from 0; if these are the names, pass header=0."
            )
        if (line := self._line_of(label)) not in (None, self.head[self.header or 0][0]):
            raise ValueError(f"the header is on line {line + 1}, so pass skiprows={line}.")

    def is_regular(self) -> bool:
        """Whether the first rows are as wide as the header."""
        return all(len(cells) == len(self.columns) for _, cells in self.head[self.start :])

    def check_widths(self) -> None:
        """Refuse a row that is too long, or too short, which pandas would fill up unasked."""
        named = len(self.columns)
        if self.options.get("index_col") is not None and self._is_indexed():
            named += 1
        least = named - next(i for i, n in enumerate([*self.columns[::-1], 0]) if str(n).strip())
        rows = islice(self._rows(), self.start, None)
        for line, cells in islice(rows, self.options.get("nrows")):
            if any(0 < cell.count("\n") * (named - 1) == cell.count(self.sep) for cell in cells):
                raise ValueError(
                    f"a quotation mark on line {line + 1} makes one cell of whole rows. Delete it; "
                    "or if the file quotes no cell, pass quoting=3."
                )
            if "".join(cells[named:]).strip() or (len(cells) < least and "".join(cells).strip()):
                cure = f"Mend it, or leave it out with skiprows=[{line}]."
                if self._is_indexed() and "index_col" not in self.options:
                    cure = "If the first cell names the row, as R writes it, pass index_col=0."
                raise ValueError(
                    f"line {line + 1} has {'more' if len(cells) > named else 'fewer'} cells than "
                    f"the header's {named}, with sep={self.sep!r}. {cure}"
                )

    def _is_indexed(self) -> bool:
        """Whether every row has one cell more than the header, and not just a final separator."""
        rows = [cells for _, cells in self.head[self.start :]]
        return {len(cells) for cells in rows} == {len(self.columns) + 1} and any(
            c[-1] for c in rows
        )

    def _fit(self, label: str) -> tuple[bool, ...]:
        widths = [len(cells) - len(self.names) for _, cells in self.head[self.start :]]
        even = len(self.names) > 1 and 2 * sum(w in (0, 1) for w in widths) >= len(widths)
        line = self._line_of(label) if self.header is not None else None
        return even and line == self.head[self.header or 0][0], even, line is not None

    def _line_of(self, label: str) -> int | None:
        """The first line that has the label's name in a cell."""
        wanted = folded(label)
        for line, cells in self.head:
            if label in cells or wanted in map(folded, cells):
                return line
        return None

    def _rows(self) -> Iterator[_Row]:
        """Each row that pandas reads, with its number as `skiprows` counts it."""
        lines = (found[0] for found in re.finditer(r".*\n|.+", self.text))
        if comment := self.options.get("comment"):
            lines = (line.partition(comment)[0] for line in lines)
        known = ("quotechar", "escapechar", "quoting", "doublequote")
        dialect: dict[str, Any] = {"skipinitialspace": True} | {
            k: self.options[k] for k in known if k in self.options
        }
        rows: Iterator[list[str]]
        if self.sep == SPACES:
            spaced = (line.strip().replace("\t", " ") for line in lines)
            rows = csv.reader(spaced, delimiter=" ", **dialect)
        elif len(self.sep) == 1:
            rows = csv.reader(lines, delimiter=self.sep, **dialect)
        else:
            rows = (re.split(self.sep, line.strip()) for line in lines)
        skip = self.options.get("skiprows") or 0
        if not callable(skip):
            skip = (range(skip) if isinstance(skip, int) else skip).__contains__
        for line, cells in enumerate(rows):
            if not skip(line) and (len(cells) > 1 or "".join(cells).strip()):
                yield line, cells


def _is_number(cell: str) -> bool:
    return is_missing(cell.strip()) or any(Marks(mark, None).reads(cell.strip()) for mark in ".,")


def _pattern(sep: str) -> str:
    return " " if sep == SPACES else re.escape(sep)
