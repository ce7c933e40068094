"""What the reader has said about a table."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any

from coursekit.interactive.numbers import Marks
from mlcore.datasets import Dataset

Name = str | int

_INHERITED = ("decimal", "thousands", "na_values", "date_format")


@dataclass(frozen=True)
class Reading:
    """The arguments of `from_frame`, with every column's name as text."""

    label: str
    ignore: list[str]
    categories: list[str]
    keep: list[str]
    groups: list[str]
    time: str | None
    date_format: str | None
    independent: bool
    decimal: str | None
    thousands: str | None
    na_values: Any
    like: Dataset | None
    drop_unlabelled: bool
    drop_repeats: bool
    sample: int | None

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> "Reading":
        """From a call's `arguments`. How a cell is read carries over from the table it is like."""
        given = {field.name: arguments[field.name] for field in fields(cls)}
        if not isinstance(given["like"], Dataset | None):
            raise ValueError("like must be the training data, as read_csv returned it.")
        first = getattr(given["like"], "options", None) or {}
        own_marks = given["decimal"] or given["thousands"]
        for option in _INHERITED[2:] if own_marks else _INHERITED:
            given[option] = first.get(option) if given[option] is None else given[option]
        for option in "ignore", "categories", "keep", "groups":
            names = () if given[option] is None else given[option]
            names = [names] if isinstance(names, str | Integral) else names
            given[option] = [str(name).strip() for name in names]
        for option in "label", "time":
            if isinstance(given[option], bool) or not isinstance(
                given[option], str | Integral | None
            ):
                raise ValueError(f"{option} must be the name of one column, not {given[option]!r}.")
            given[option] = None if given[option] is None else str(given[option]).strip()
        if not isinstance(given["sample"], Integral | None) or (given["sample"] or 1) < 1:
            raise ValueError(f"sample must be a number of rows, not {given['sample']!r}.")
        return cls(**given)

    @property
    def marks(self) -> Marks:
        """A full stop that parts thousands implies a decimal comma."""
        return Marks(self.decimal or ("," if self.thousands == "." else "."), self.thousands)

    def stated(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        options = {k: v for k, v in vars(self).items() if k not in ("label", "like")}
        return {k: v for k, v in options.items() if v or (k == "na_values" and v is not None)}
