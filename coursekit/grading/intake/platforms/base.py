"""What every platform's file names and exports are read into."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cache

Rows = dict[int, list[str]]
"""The rows under a header that are not blank, by position in the file. None is short of cells."""


@dataclass(frozen=True)
class Label:
    """What a platform says of a file in its download."""

    platform: str
    name: str
    key: str = ""  # the same for all of one student's uploads, whatever their name
    numbers: tuple[str, ...] = ()  # what the export may know the student by, the likeliest first
    upload: int = 0
    date: datetime | None = None
    is_named: bool = True  # `name` is the student's name, and no username
    late: bool = False
    typed: bool = False  # no file of the student's, but a record of the platform's own page
    own_name: str = ""  # what the student called the file
    feedback: str = ""  # the name under which the platform takes a page back

    @property
    def order(self) -> int:
        """Grows with each upload, or is 0 where the platform neither numbers nor dates them."""
        return int(f"{self.date:%Y%m%d%H%M%S}") if self.date else self.upload


@dataclass(frozen=True)
class Person:
    """A student on a roster."""

    row: int
    name: str
    ids: tuple[str, ...]  # these hold for the whole term
    number: str = ""  # what the platform's file names have
    details: tuple[str, ...] = ()  # among them, any group that they hand in with
    submitted: str = ""  # when they last did

    @property
    def id(self) -> str:
        return self.ids[0] if self.ids else self.number


@dataclass(frozen=True)
class Column:
    """A column that takes grades. `points` is the platform's full mark, if it gives one."""

    index: int
    title: str
    points: float | None = None


@dataclass(frozen=True)
class Layout:
    platform: str
    people: list[Person]
    columns: list[Column]
    identity: list[int]  # the other columns that an upload needs
    one_assignment: bool = False  # its column and its numbers hold for no other assignment
    lead: tuple[int, ...] = ()  # the rows that an upload needs under its header
    excused: str = ""  # how an upload says so


def cells(header: list[str], row: list[str], *titles: str) -> tuple[str, ...]:
    """The row's cells under those of the titles that the header has, less the empty ones."""
    found = (row[header.index(title)] for title in titles if title in header)
    return tuple(filter(None, found))


def places(header: list[str], *titles: str) -> list[int]:
    return [i for i, title in enumerate(header) if title in titles]


@cache
def moment(text: str) -> datetime | None:
    """A day and a time in any language, unless the order of the day and the month is unsure."""
    in_words = re.search(r"\d{4}", text) and not re.search(
        r"(?<![\d/.-])\d\d?[/.-]\d\d?[/.-]", text
    )
    if not in_words or not re.search(r"\d:\d\d", text):
        return None
    import dateparser

    found = dateparser.parse(text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    return found and found.replace(tzinfo=None)


def points(text: str) -> float | None:
    """The first number in `text`, with a decimal point or comma."""
    match = re.search(r"\d+([.,]\d+)?", text)
    return float(match[0].replace(",", ".")) if match else None
