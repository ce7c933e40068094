"""The table in which the instructor gives an extension, waives a penalty or settles a doubt."""

import csv
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from coursekit.grading.intake import sheets
from coursekit.grading.store.folder import write
from coursekit.grading.store.log import Upload
from coursekit.interactive.text import as_cell

FILE = "adjustments.csv"
_HEADER = ["student", "assignment", "adjustment", "reason"]
_FORMS = re.compile(
    r"(waived|late|excused)()|(extension|owns|ignore) (.+)|(penalty) (\d+(?:[.,]\d+)?)", re.I
)


@dataclass(frozen=True)
class Adjustment:
    """`value` is what follows the kind: a time, a number of points or a file."""

    where: str
    student: str
    assignment: str
    kind: str
    value: str

    def names(self, upload: Upload) -> bool:
        return self.value in (upload.path, str(upload.place), code(upload))


def code(upload: Upload) -> str:
    """Tells a file from another of its name."""
    return f"#{upload.key[:6]}"


def deadline(text: str) -> datetime:
    """A time without seconds lasts to the end of its minute."""
    if match := re.fullmatch(r"(\d{4}-\d\d?-\d\d?)[ T](\d\d?:\d\d)(:\d\d)?", text.strip()):
        with suppress(ValueError):
            return datetime.strptime(
                f"{match[1]} {match[2]}{match[3] or ':59'}", "%Y-%m-%d %H:%M:%S"
            )
    raise ValueError('give a day and a time, such as "2027-03-01 23:59"')


def advice(student: str, assignment: str, adjustment: str) -> str:
    """How to make an adjustment, for a message."""
    return f"add `{sheets.joined([[student, assignment, adjustment]], ending='')}` to {FILE}"


def add(root: Path, rows: list[list[str]]) -> None:
    """Make the table if it is not there, with these rows."""
    if not (root / FILE).exists():
        write(
            root / FILE,
            sheets.BOM + sheets.joined([_HEADER, *([*map(as_cell, row)] for row in rows)]),
        )


def read(root: Path) -> list[Adjustment]:
    """Every row. One that cannot be followed is a `ValueError`."""
    path = root / FILE
    try:
        text = path.read_text("utf-8") if path.exists() else ""
        tables = [sheets.split(text, separator) for separator in ",;\t"]
    except (UnicodeError, csv.Error):
        raise ValueError(f'{path} is not a table in UTF-8: save it as "CSV UTF-8"') from None
    for rows in tables:
        for top, row in enumerate(rows):
            header = [title.casefold() for title in row]
            if set(_HEADER[:3]) <= set(header):
                below = enumerate(
                    (dict(zip(header, r, strict=False)) for r in rows[top + 1 :]), top + 2
                )
                return [
                    _adjustment(f"{path}, row {n}", r, root) for n, r in below if any(r.values())
                ]
    if any(map(any, tables[0])):
        raise ValueError(f"{path} needs the header {','.join(_HEADER)}")
    return []


def _adjustment(where: str, row: dict[str, str], root: Path) -> Adjustment:
    student, assignment, text = (row.get(title, "").removeprefix("'") for title in _HEADER[:3])
    names = sorted(path.name for path in root.glob("source/*") if path.is_dir())
    same = [name for name in names if name.casefold() == assignment.casefold()]
    if assignment not in names and len(same) != 1:
        raise ValueError(f"{where}: there is no assignment {assignment!r}, only {', '.join(names)}")
    if not (match := _FORMS.fullmatch(text)):
        raise ValueError(
            f"{where}: {text!r} is no adjustment. Write `extension 2027-03-08 23:59`, `waived`, "
            "`late`, `penalty 2`, `excused`, `owns FILE` or `ignore FILE`"
        )
    kind, value = (part for part in match.groups() if part is not None)
    if kind.casefold() == "extension":
        try:
            deadline(value)
        except ValueError as error:
            raise ValueError(f"{where}: {error}") from None
    return Adjustment(
        where, student, assignment if assignment in names else same[0], kind.casefold(), value
    )
