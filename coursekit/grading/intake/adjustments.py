"""The table in which the instructor gives an extension, waives a penalty or settles a doubt."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from coursekit.grading.intake import sheets
from coursekit.grading.store.folder import digest, write
from coursekit.grading.store.log import Upload
from coursekit.interactive.text import as_cell

FILE = "adjustments.csv"
_HEADER = ["student", "assignment", "adjustment", "reason"]
_FORMS = re.compile(
    r"waived|late|undated|excused|together|(extension|owns|ignore) .+|penalty \d+([.,]\d+)?%?", re.I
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
        return self.value in (upload.path, str(upload.place), code(upload), code(upload, True))


def code(upload: Upload, whole: bool = False) -> str:
    """Tells a file, or the `whole` zip that it is in, from another of its name."""
    return f"#{(digest([upload.path, upload.zip]) if whole and upload.zip else upload.key)[:6]}"


def deadline(text: str) -> datetime:
    """A time without seconds lasts to the end of its minute."""
    text = text.strip().replace("T", " ").replace("/", "-") + ":59" * (text.count(":") == 1)
    with suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d %H:%M:%S")
    raise ValueError('give a day and a time, such as "2027-03-01 23:59"')


def advice(student: str, assignment: str, adjustment: str) -> str:
    """How to make an adjustment, for a message."""
    return f"add `{sheets.joined([[student, assignment, adjustment]], ending='')}` to {FILE}"


def add(root: Path, rows: list[list[str]]) -> None:
    """Make the table if it is not there, with these rows."""
    table = [_HEADER, *(list(map(as_cell, row)) for row in rows)]
    if not (root / FILE).exists():
        write(root / FILE, sheets.BOM + sheets.joined(table))


def read(root: Path) -> list[Adjustment]:
    """Every row. One that cannot be followed is a `ValueError`."""
    return [_adjustment(*row, root) for row in sheets.own_table(root / FILE, _HEADER, 3)]


def _adjustment(where: str, row: dict[str, str], root: Path) -> Adjustment:
    student, assignment, text = (row.get(title, "").removeprefix("'") for title in _HEADER[:3])
    names = {path.name.casefold(): path.name for path in root.glob("source/*/")}
    kind, _, value = text.partition(" ")
    try:
        if assignment.casefold() not in names:
            raise ValueError(f"there is no assignment {assignment!r}")
        if not _FORMS.fullmatch(text):
            raise ValueError(
                f"{text!r} is no adjustment. Write `extension 2027-03-08 23:59`, `waived`, `late`, "
                "`penalty 2`, `undated`, `excused`, `together`, `owns FILE` or `ignore FILE`"
            )
        if kind.casefold() == "extension":
            deadline(value)
    except ValueError as error:
        raise ValueError(f"{where}: {error}") from None
    return Adjustment(where, student, names[assignment.casefold()], kind.casefold(), value)
