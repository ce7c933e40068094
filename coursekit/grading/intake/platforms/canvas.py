"""Canvas: `name[_LATE]_user_upload_file`, and the gradebook's export."""

import re
from pathlib import PurePosixPath

from coursekit.grading.intake.platforms.base import (
    Column,
    Label,
    Layout,
    Person,
    Rows,
    cells,
    points,
)

NAME = "Canvas"

_UPLOAD = r"_((?P<upload>\d+)_|text\.|link\.)(?P<file>.*)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]{5})(?P<id>)" + _UPLOAD)
_NOT_A_DATE = r"(?!20\d\d_\d\d_\d\d(?!\d))(?!(?<=_20\d\d_)\d\d_\d\d_)"
_NAMED = re.compile(rf"(?P<name>.+?)(?P<late>_late)?_{_NOT_A_DATE}(?P<id>\d+){_UPLOAD}", re.I)
_ASSIGNMENT = re.compile(r"(.+) \(\d+\)")


def label(path: PurePosixPath) -> Label | None:
    match = _ANONYMOUS.match(path.name) or _NAMED.match(path.name)
    if not match:
        return None
    user, upload = match["id"], match["upload"] or ""
    if 0 < len(user) <= 2 and len(upload) >= 6:  # `hw_1_20230001_`: a week and a student's number
        return None
    return Label(
        NAME,
        match["name"],
        key=user,
        numbers=(user,) if user else (),
        upload=int(upload or 0),
        late=bool(match["late"]),
        own_name=re.sub(
            r"-\d+(?=\.(py|ipynb)$)", "", match["file"]
        ),  # Canvas numbers a name's reuse
        feedback=f"{path.name}.html" if upload else "",
    )


def layout(header: list[str], rows: Rows) -> Layout | None:
    if header[0] not in ("Student", "LastName") or not {"ID", "Section"} <= set(header):
        return None
    lead = tuple(i for i, row in rows.items() if row[0] == "Points Possible")
    columns = [
        Column(i, match[1], points(rows[lead[0]][i]) if lead else None)
        for i, match in enumerate(map(_ASSIGNMENT.fullmatch, header))
        if match
    ]
    people = []
    for i, row in rows.items():
        name = ", ".join(cells(header, row, "Student", "LastName", "FirstName"))
        if (user := row[header.index("ID")]) and name != "Student, Test":
            ids = cells(header, row, "SIS User ID", "SIS Login ID", "ID")
            people.append(Person(i, name, ids, user))
    identity = list(range(header.index("Section") + 1))
    return (
        Layout(NAME, people, columns, identity, lead=lead, excused="EX")
        if lead or columns
        else None
    )
