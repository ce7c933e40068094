"""A column as its distinct texts, and the numbers that they spell."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.interactive.numbers import Marks, is_missing, narrowed


def folded(text: str) -> str:
    """Without the differences that a typist does not mean: case, width, a full stop."""
    return narrowed(text).casefold().removesuffix(".")


class Texts:
    """A column's distinct `texts` with their `numbers`, and each row's `index` among them."""

    def __init__(self, column: pd.Series, marks: Marks):
        index, cells = pd.factorize(column)  # -1 is a missing cell
        written = [*map(marks.text, cells), *[""] * int(-1 in index)]
        merged, texts = pd.factorize(np.array(written, object))
        self.name, self.texts, self.index = str(column.name), list(texts), merged[index]
        self.numbers = np.array([marks.number(text) for text in self.texts])
        self.missing = np.array([is_missing(text) for text in self.texts], bool)

    def share(self, these: NDArray[np.bool_]) -> float:
        """The share of the filled rows that hold `these` texts."""
        return these[self.index].sum() / max(np.sum(~self.missing[self.index]), 1)

    def refuse(self, bad: NDArray[np.bool_], why: str) -> None:
        """Name the first text that is `bad`, if there is one, with its row."""
        if bad.any():
            cell, row = self.texts[bad.argmax()][:60], np.argmax(self.index == bad.argmax()) + 1
            raise ValueError(f"in data row {row}, column {self.name!r} holds {cell!r}, {why}")

    def respelt(self) -> NDArray[np.bool_]:
        """Which texts are an earlier one, once both are folded."""
        return pd.Index(map(folded, self.texts)).duplicated()


def with_gaps(frame: pd.DataFrame, na_values: Any, marks: Marks) -> pd.DataFrame:
    """pandas' `na_values`, by value: on text, pandas would not take "0.00" for 0."""
    names = [str(name).strip() for name in frame.columns]
    given = na_values if isinstance(na_values, dict) else dict.fromkeys(names, na_values)
    wanted = {str(name): values for name, values in given.items()}
    if unknown := wanted.keys() - set(names):
        raise ValueError(f"na_values names {unknown.pop()!r}, but the header gives {names}.")
    gaps = np.zeros(frame.shape, bool)
    for j, name in enumerate(names):
        values = wanted.get(name, [])
        texts = [*map(marks.text, values if pd.api.types.is_list_like(values) else [values])]
        cells = Texts(frame.iloc[:, j], marks)
        equal = np.isin(cells.numbers, [*map(marks.number, texts)])
        gaps[:, j] = (equal | [text in texts for text in cells.texts])[cells.index]
    return frame.mask(gaps)
