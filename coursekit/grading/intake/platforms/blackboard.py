"""Blackboard: `Title_user_attempt_DATE_file` with a receipt, and the Grade Center's download.

The word for "attempt" is in the site's language.
"""

import re
from datetime import datetime
from pathlib import PurePosixPath

from coursekit.grading.intake.platforms.base import (
    Column,
    Label,
    Layout,
    Person,
    Rows,
    cells,
    places,
    points,
)

NAME = "Blackboard"

_ATTEMPT = re.compile(r"(?P<owner>.+?_.+?)_[^\d_]+_(?P<date>\d{4}(-\d\d){5})(?P<file>.*)")
_ITEM = re.compile(r"(?P<title>.*?)\s*(\[(?P<points>[^\[]*)\])?\s*\|\d+")
_DETAILS = ["Last Name", "First Name", "Username", "Student ID"]


def label(path: PurePosixPath) -> Label | None:
    match = _ATTEMPT.match(path.name)
    if not match:
        return None
    try:
        date = datetime.strptime(match["date"], "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
    parts = match["owner"].split("_")  # both the title and the username may have underscores
    users = tuple("_".join(parts[i:]) for i in range(1, len(parts)))
    return Label(
        NAME,
        users[-1],
        match["owner"],
        users,
        date=date,
        is_named=False,
        typed=match["file"] == ".txt",
        own_name=match["file"].removeprefix("_"),
    )


def layout(header: list[str], rows: Rows) -> Layout | None:
    columns = [
        Column(i, match["title"], points(match["points"] or ""))
        for i, match in enumerate(map(_ITEM.fullmatch, header))
        if match
    ]
    if "Username" not in header and columns and columns[0].index >= len(_DETAILS):
        header = _DETAILS  # in another language, and in the same order
    if "Username" not in header or not (columns or "Last Access" in header):
        return None
    people = []
    for i, row in rows.items():
        user, name = row[header.index("Username")], cells(header, row, "First Name", "Last Name")
        ids = cells(header, row, "Username", "Student ID")
        people.append(Person(i, " ".join(name) or user, ids, user))
    return Layout(NAME, people, columns, places(header, *_DETAILS))
