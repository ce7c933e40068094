"""A roster's file: a table in text, or the sheets of a workbook."""

import csv
import io
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from coursekit.grading.intake import platforms
from coursekit.grading.intake.names import plain_id
from coursekit.grading.intake.platforms import plain
from coursekit.grading.intake.platforms.base import Layout
from coursekit.grading.store.log import Export

BOM = "\ufeff"
_TITLE_ROWS = 10  # how far down the header may be
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # Blackboard's ".xls" is text
_NO_HEADER = (
    "it is not a Canvas, Moodle, Blackboard or Brightspace export, nor a table whose header has "
    "the columns ID and Name, with commas, semicolons or tabs between them"
)


@dataclass(frozen=True)
class Sheet:
    """`rows` are those under the header, by their number in the file."""

    separator: str
    header: list[str]
    rows: dict[int, list[str]]
    layout: Layout


def exports(
    path: Path, encoding: str, assignment: str, section: str, now: datetime
) -> list[Export]:
    """The roster in a text file, or that on each sheet of a workbook which has one."""
    content = path.read_bytes()
    try:
        if content.startswith(_WORKBOOKS):
            texts, encoding = _sheets(content), "utf-8"
        else:
            texts = {"": content.decode(encoding)}
        rosters = {title: text for title, text in texts.items() if _find(text)}
        if not rosters:
            raise ValueError(_NO_HEADER)
        if len(rosters) > 1 and section:
            raise ValueError("each of its sheets is a section, so leave out --section")
    except UnicodeError:
        raise ValueError(
            f"the roster {path} is not {encoding} text: name its encoding with --roster-encoding, "
            "such as gbk, cp1252, or utf-16 for Blackboard's tab-separated file"
        ) from None
    except (ValueError, CalamineError, csv.Error) as error:
        raise ValueError(f"the roster {path}: {error}") from None
    return [
        Export(assignment, text, encoding, title if len(rosters) > 1 else path.stem, now, section)
        for title, text in rosters.items()
    ]


def read(export: Export) -> Sheet:
    if sheet := _find(export.text):
        return sheet
    raise ValueError(f"the roster {export.title}: {_NO_HEADER}")


def own_table(path: Path, titles: list[str], needed: int) -> list[tuple[str, dict[str, str]]]:
    """The rows of a table that the instructor may keep, each with its place for a message."""
    try:
        text = path.read_text("utf-8").replace("，", ",") if path.exists() else ""
        tables = [split(text, separator) for separator in ",;\t"]
    except (UnicodeError, csv.Error):
        raise ValueError(f'{path} is not a table in UTF-8: save it as "CSV UTF-8"') from None
    for rows in tables:
        for top, header in enumerate([title.casefold() for title in row] for row in rows):
            if set(titles[:needed]) <= set(header):
                below = enumerate((dict(zip(header, r, strict=False)) for r in rows), 1)
                filled = ((n, row) for n, row in below if n > top + 1 and any(row.values()))
                return [(f"{path}, row {n}", row) for n, row in filled]
    if text.strip():
        raise ValueError(f"{path} needs the header {','.join(titles)}")
    return []


def split(text: str, separator: str, strict: bool = False) -> list[list[str]]:
    lines = io.StringIO(text.removeprefix(BOM), newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    return [[" ".join(cell.split()) for cell in row] for row in reader]


def joined(rows: list[list[str]], separator: str = ",", ending: str = "\r\n") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue()


def _sheets(content: bytes) -> dict[str, str]:
    def shown(cell: object) -> str:
        return str(
            int(cell) if isinstance(cell, float) and cell.is_integer() and cell < 1e15 else cell
        )

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = {name: book.get_sheet_by_name(name).to_python(False) for name in book.sheet_names}
    return {
        name: BOM + joined([list(map(shown, row)) for row in rows]) for name, rows in sheets.items()
    }


def _find(text: str) -> Sheet | None:
    for separator in ",;\t":
        rows = split(text, separator)
        for top in (top for top, row in enumerate(rows[:_TITLE_ROWS]) if any(row)):
            header, *rest = plain.unstacked(rows[top:])
            padded = enumerate((row + [""] * (len(header) - len(row)) for row in rest), top + 2)
            below = {number: row for number, row in padded if any(row)}
            if layout := platforms.layout(header, below):
                _vet(text, sheet := Sheet(separator, header, below, layout))
                return sheet
    return None


def _vet(text: str, sheet: Sheet) -> None:
    try:
        split(text, sheet.separator, strict=True)
    except csv.Error as error:
        if "end of data" in str(error):
            raise ValueError(
                f"row {max(sheet.rows)} opens a quotation mark and never closes it"
            ) from None
    if not sheet.layout.people:
        raise ValueError("it lists no students")
    seen: dict[str, int] = {}
    for person in sheet.layout.people:
        row, key = person.row, plain_id(person.number or person.id)
        if any(sheet.rows[row][len(sheet.header) :]):
            raise ValueError(f"row {row} has more cells than the header: put its name in quotes")
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", person.id, re.I):
            raise ValueError(
                f"a spreadsheet has rounded the ID in row {row} to {person.id}: "
                "export it again, and do not save it from the spreadsheet"
            )
        if key and seen.setdefault(key, row) != row:
            raise ValueError(
                f"rows {seen[key]} and {row} have the same ID, {person.number or person.id}"
            )
