"""A column as its distinct texts, and the numbers that they spell."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.interactive.numbers import Marks, is_missing, narrowed

_INITIALLED = ("yes", "no", "male", "female")  # Beside these, Y, N, M and F mean the same.


def tidy(text: str) -> str:
    """Without the differences that nobody can see: runs of spaces, and an accent stored apart."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def folded(text: str) -> str:
    """Without the differences that a typist does not mean: case, width, a full stop."""
    return narrowed(tidy(text)).casefold().removesuffix(".")


class Texts:
    """A column's distinct `texts`, and each row's `index` among them. Its `gaps` become ""."""

    def __init__(self, name: str, column: pd.Series, marks: Marks, gaps: Sequence[Any] = ()):
        try:
            index, cells = pd.factorize(column)  # -1 is a missing cell
        except TypeError:
            raise ValueError(
                f"column {name!r} has lists or the like; pass one value a cell."
            ) from None
        written = [tidy(marks.text(cell)) for cell in cells.tolist()] + [""] * int(-1 in index)
        if gaps:  # by value, so that 0 matches "0.00"
            named = {tidy(marks.text(gap)) for gap in gaps}
            numbers = {marks.number(gap) for gap in named if marks.reads(gap)}
            written = ["" if t in named or marks.number(t) in numbers else t for t in written]
        merged, texts = pd.factorize(np.array(written, object))
        self.name, self.marks, self.texts, self.index = name, marks, list(texts), merged[index]
        self._rows = column.index  # their numbers, from 1
        self.missing = np.array([is_missing(text) for text in self.texts], bool)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """The number that each text spells, or NaN."""
        return np.array([self.marks.number(text) for text in self.texts])

    @property
    def filled(self) -> list[str]:
        """The texts that do not say that they are missing."""
        return [text for text, gap in zip(self.texts, self.missing, strict=True) if not gap]

    def share(self, these: NDArray[np.bool_]) -> float:
        """The share of the filled rows that hold `these` texts."""
        return these[self.index].sum() / max(np.sum(~self.missing[self.index]), 1)

    def refuse(self, bad: NDArray[np.bool_], why: str) -> None:
        """Name the first text that is `bad`, if any, with its row. It stands for CELL in `why`."""
        if bad.any():
            cell, row = self.texts[bad.argmax()], self._rows[np.argmax(self.index == bad.argmax())]
            raise ValueError(
                f"in data row {row}, column {self.name!r} holds {cell[:60]!r}, "
                + why.replace("[CELL]", f"[{cell[:200]!r}]")
            )

    def spelt_once(self, known: Sequence[str] = ()) -> list[str]:
        """Each text in the `known` spelling, or else the commonest. Aa and aa may really differ."""
        by_count = np.argsort(np.bincount(self.index)[::-1], kind="stable")
        spellings = {folded(t): t for t in [*(self.texts[::-1][i] for i in by_count), *known]}
        spellings |= {
            w[0]: spellings[w] for w in _INITIALLED if w in spellings and len(spellings) <= 6
        }
        once = [text if text in known else spellings[folded(text)] for text in self.texts]
        self.refuse(
            np.array([_in_doubt(a, b) for a, b in zip(self.texts, once, strict=True)]),
            "which differs from another value only in case. Mend it; or if they are two things, "
            f"pass keep=[{self.name!r}].",
        )
        return once


def _in_doubt(text: str, usual: str) -> bool:
    short = len(folded(usual)) < 3 and folded(usual) not in ("no", "ok", "na")
    return short and narrowed(text).removesuffix(".") != narrowed(usual).removesuffix(".")
