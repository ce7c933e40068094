"""Brightspace: `user-folder - Name - date`, and the export of grades.

The export does not have the user's number, so a file is matched to it by name.
"""

import re
from pathlib import PurePosixPath

from coursekit.grading.intake.platforms.base import (
    Column,
    Label,
    Layout,
    Person,
    Rows,
    cells,
    moment,
    places,
    points,
)

NAME = "Brightspace"
INDEX = "index.html"  # a download's list of its files

_UPLOAD = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<date>[^-]*\d{4}.*?)( - (?P<file>.+))?")
_CLOCK = re.compile(r"(?<!\d)(\d\d?)[:_]?(\d\d)(?=\D*$)")  # as in `Mar 4, 2027 105 PM`
_ITEM = re.compile(r"(?P<title>.+) Points Grade( <.*?(MaxPoints:(?P<points>\S+).*)?>)?")


def label(path: PurePosixPath) -> Label | None:
    match = next(filter(None, map(_UPLOAD.fullmatch, path.parts)), None)
    if not match:
        return None
    date = moment(_CLOCK.sub(r"\1:\2", match["date"]))
    return Label(NAME, match["name"], match["id"], date=date, own_name=match["file"] or "")


def layout(header: list[str], rows: Rows) -> Layout | None:
    columns = [
        Column(i, match["title"], points(match["points"] or ""))
        for i, match in enumerate(map(_ITEM.fullmatch, header))
        if match
    ]
    keys = [title for title in header if title.casefold() in ("orgdefinedid", "username")]
    if not keys or not (columns or "End-of-Line Indicator" in header):
        return None
    if not {"First Name", "Last Name"} <= set(header):
        raise ValueError("it has no names: export it with Last Name and First Name ticked")
    people = []
    for i, row in rows.items():
        ids = tuple(filter(None, (cell.removeprefix("#") for cell in cells(header, row, *keys))))
        people.append(Person(i, " ".join(cells(header, row, "First Name", "Last Name")), ids))
    identity = places(header, *keys, "Last Name", "First Name", "End-of-Line Indicator")
    return Layout(NAME, people, columns, identity)
