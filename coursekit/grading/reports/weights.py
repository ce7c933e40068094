"""The term's final mark, from `weights.csv` and the instructor's own tables."""

import re
from dataclasses import dataclass
from datetime import datetime
from glob import glob
from pathlib import Path

from coursekit.grading.intake import sheets
from coursekit.grading.intake.names import folded, plain_id, words
from coursekit.grading.reports.scores import Result
from coursekit.grading.store.log import Export

FILE = "weights.csv"
_HEADER = ["column", "weight", "out of", "file"]
EXCUSED = "excused"


@dataclass(frozen=True)
class Column:
    """An assignment, or a column of the instructor's own, whose `marks` are by student."""

    title: str
    weight: float
    full: float
    marks: dict[str, float | str] | None = None


def read(root: Path, full: dict[str, float], keys: dict[str, set[str]]) -> list[Column]:
    """`full` has each graded assignment's points, and `keys` the students of each ID or name."""
    columns = list[Column]()
    for where, row in sheets.own_table(root / FILE, _HEADER, 2):
        title, weight = row["column"], _number(row.get("weight", "").removesuffix("%"), where)
        if title in [column.title for column in columns]:
            raise ValueError(f"{where}: {title} is there twice")
        if title in full and not row.get("file"):
            columns.append(Column(title, weight, full[title]))
        elif not row.get("file") or not (files := sorted(glob(row["file"], root_dir=root))):
            raise ValueError(
                f"{where}: {title!r} is no graded assignment, so under `file` name the table in "
                f"{root} that has its marks"
            )
        else:
            most = _number(row.get("out of", ""), f"{where}, under `out of`")
            marks = _marks([root / file for file in files], title, most, keys)
            columns.append(Column(title, weight, most, marks))
    if columns and (left := full.keys() - {column.title for column in columns}):
        raise ValueError(f"{root / FILE} has no row for {min(left)}: to leave it out, give it 0")
    return columns


def final(
    columns: list[Column], key: str, results: dict[str, Result], unclaimed: set[str]
) -> float | None:
    """Out of 100, or None while a mark that counts is missing or not final.

    Work that was not handed in is 0, unless that assignment has an `unclaimed` file.
    """
    earned = weights = 0.0
    for column in (column for column in columns if column.weight and column.full):
        own = _score(results.get(column.title), None if column.title in unclaimed else 0.0)
        mark = own if column.marks is None else column.marks.get(key)
        if mark is None:
            return None
        if not isinstance(mark, str):
            earned, weights = earned + column.weight * mark / column.full, weights + column.weight
    return round(100 * earned / weights, 2) if weights else None


def _score(result: Result | None, absent: float | None) -> float | str | None:
    if result and result.excused:
        return EXCUSED
    if not result or not result.student.arrivals:
        return absent
    return result.score if result.is_final else None


def _marks(
    files: list[Path], title: str, most: float, keys: dict[str, set[str]]
) -> dict[str, float | str]:
    marks = dict[str, float | str]()
    for path in files:
        for sheet in map(sheets.read, _exports(path)):
            if (titles := list(map(str.casefold, sheet.header))).count(title.casefold()) != 1:
                raise ValueError(f"{path} needs one column {title!r}, and has {sheet.header}")
            for person in sheet.layout.people:
                text = sheet.rows[person.row][titles.index(title.casefold())]
                id = person.id or person.name
                where, owners = f"{path}, row {person.row}", keys.get(plain_id(id), set())
                if not text:
                    continue
                if len(owners) != 1 or owners & marks.keys():
                    raise ValueError(f"{where}: {id!r} is no student's ID, or comes twice")
                if owners.isdisjoint(keys.get("".join(words(person.name)), owners)):
                    raise ValueError(f"{where}: {id} is not the ID of {person.name}")
                if path.suffix != ".csv" and text.startswith("0.") and most >= 10:
                    raise ValueError(f"{where}: {text} may be a percentage; save the points as CSV")
                mark = EXCUSED if text.casefold() == EXCUSED else _number(text, where, most)
                marks[min(owners)] = mark
    return marks


def _exports(path: Path) -> list[Export]:
    """It is read as a roster is, but `term` has no option for an encoding."""
    try:
        return sheets.exports(path, "utf-8", "", "", datetime.now())
    except ValueError as error:
        cause = str(error).removeprefix("the roster ")
        raise ValueError(re.sub("name its encoding.*", 'save it as "CSV UTF-8"', cause)) from None


def _number(text: str, where: str, most: float = 1e6) -> float:
    text = folded(text)
    plain = re.fullmatch(r"\d*(\d|\.\d+|\d,\d\d?)", text)
    if not plain or (value := float(text.replace(",", "."))) > most:
        raise ValueError(f"{where}: {text!r} is not a number from 0 to {most:.0f}")
    return value
