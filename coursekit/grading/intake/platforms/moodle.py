"""Moodle: `Name_participant_assignsubmission_file/`, and an assignment's grading worksheet.

The worksheet's headers are in the site's language, so its columns are found by their places: the
identifier, the name and IDs (unless marking is blind), the status, any group, the grade and its
maximum, and later the times of the submission and of the grade.
"""

import re
from pathlib import PurePosixPath

from coursekit.grading.intake.platforms.base import (
    Column,
    Label,
    Layout,
    Person,
    Rows,
    places,
    points,
)

NAME = "Moodle"

_FOLDER = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]*)_?")
_PARTICIPANT = re.compile(r"\D+(\d+)")
_TIME = re.compile(r"-|(?=.*\d).{6,60}")


def label(path: PurePosixPath) -> Label | None:
    match = next(filter(None, map(_FOLDER.match, path.parts)), None)
    if not match:
        return None
    return Label(
        NAME,
        match["name"],
        key=match["id"] or "",
        numbers=(match["id"],) if match["id"] else (),
        typed=match["kind"] == "onlinetext",
        own_name=match.string[match.end() :],
        feedback=f"{match[0]}/feedback.html",
    )


def layout(header: list[str], rows: Rows) -> Layout | None:
    numbers = {i: match[1] for i, row in rows.items() if (match := _PARTICIPANT.fullmatch(row[0]))}
    if len(header) < 6 or len(numbers) < len(rows) or not (grade := _grade_column(header, rows)):
        return None
    times = _times(header, rows, grade + 2)
    submitted = places(header, "Last modified (submission)") or times[:-1]
    people = [
        Person(
            i,
            row[1] if grade > 2 else row[0],
            tuple(cell for cell in row[2 : grade - 1] if re.fullmatch(r"\S*(@|\d{3})\S*", cell)),
            numbers[i],
            details=tuple(row[2:grade]),
            submitted=row[submitted[0]] if submitted else "",
        )
        for i, row in rows.items()
    ]
    maximum = next((points(row[grade + 1]) for row in rows.values()), None)
    column = Column(grade, header[grade], None if header[grade + 1] == "Scale" else maximum)
    # The importer needs the time of the last grade, and would overwrite comments if it had them.
    identity = [*range(grade), grade + 1, *times, *places(header, "Last modified (grade)")]
    return Layout(NAME, people, [column], identity, one_assignment=True)


def _grade_column(header: list[str], rows: Rows) -> int | None:
    if header[0] == "Identifier" and "Grade" in header[:-1]:
        return header.index("Grade")
    for i in range(len(header) - 3, 2, -1):  # the maximum: one number, the same in every row
        values = {row[i] for row in rows.values()}
        if len(values) == 1 and re.fullmatch(r"\d+([.,]\d+)?", min(values)):
            later = {row[j] for j in _times(header, rows, i + 2) for row in rows.values()}
            return i - 1 if any(cell == "-" or ":" in cell for cell in later) else None
    return None


def _times(header: list[str], rows: Rows, start: int) -> list[int]:
    """The first two columns from `start` in which every cell is a date or a dash."""
    columns = range(start, len(header))
    return [i for i in columns if all(_TIME.fullmatch(row[i]) for row in rows.values())][:2]
