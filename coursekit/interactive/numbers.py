"""The number that a cell spells, in a reader's file or in what they paste."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?"}
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.I)


def is_missing(cell: str) -> bool:
    """Whether the cell is empty, or says that it is."""
    return cell.casefold() in _MISSING


def narrowed(text: str) -> str:
    """With the plain form of each wide letter, digit and sign."""
    return unicodedata.normalize("NFKC", text).replace("−", "-")


@dataclass(frozen=True)
class Marks:
    """How numbers are written."""

    decimal: str
    thousands: str | None

    def __post_init__(self) -> None:
        if len(self.decimal) != 1 or self.decimal == self.thousands:
            raise ValueError(f"decimal must be one mark, and not that of thousands: {self}")

    def number(self, text: str) -> float:
        """NaN unless it is a plain number. With a decimal comma, "1.234" is not one."""
        text = narrowed(text)
        if mark := self.thousands:
            grouped = rf"^[-+]?[1-9]\d?\d?({re.escape(mark)}\d{{3}})+(?!\d)"
            text = re.sub(grouped, lambda digits: digits[0].replace(mark, ""), text)
        if self.decimal != ".":
            text = text.replace(".", "#").replace(self.decimal, ".")
        return float(text) if _PLAIN.fullmatch(text) else np.nan

    def reads(self, text: str) -> bool:
        """Whether the text is a number, when written with these marks."""
        return not np.isnan(self.number(text))

    def text(self, cell: object) -> str:
        """A cell of any type, as a file with these marks would have it."""
        if isinstance(cell, float | np.floating):
            return str(cell).removesuffix(".0").replace(".", self.decimal)
        return str(cell).strip()
