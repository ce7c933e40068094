"""Rows copied from a spreadsheet, or typed, as a playground's points."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from coursekit.interactive.numbers import Marks, is_missing, narrowed
from coursekit.interactive.text import told_apart
from coursekit.playgrounds._state import LONGEST_NAME, Rules, State, checked, limits_round

_POINT, _COMMA = Marks(".", ","), Marks(",", ".")
_PLAIN = Marks(".", None)
_CLASS_HEADING = re.compile(
    r"\b(class|label|target|category|group|outcome|species)(e?s)?\b|类别|标签|分类"
)

Row = tuple[int, list[str]]  # a line's number, and its cells


def pasted(rules: Rules, state: State, text: str) -> State:
    """`state` with the points of `text`: a row for each, with its coordinates and its class."""
    d, rows = rules.dimensions, _rows(text)
    width = len(rows[0][1])
    if width != d + 1 and not (width == d and rules.classes == 1):
        wanted = "a number" if d == 1 else "two numbers"
        raise ValueError(f"each row needs {wanted} and a class, but the first has {width} cell(s)")
    if width == d:
        rows = [(line, [*cells, state["names"][0]]) for line, cells in rows]
    k = _class_column(rows, rules.classes) if width > d else d
    rows = [(line, [*cells[:k], *cells[k + 1 :], cells[k]]) for line, cells in rows]
    axes = rules.start["axes"]
    top = rows[0][1][:d]
    if not any(map(_numeric, top)) and not all(map(is_missing, top)):
        axes, rows = top, rows[1:]
    if not rows:
        raise ValueError("there is a header, but no row of numbers")
    marks = _marks([cell for _, cells in rows for cell in cells[:d]])
    X = [[_number(cell, line, marks) for cell in cells[:d]] for line, cells in rows]
    names, y = _classes(rows, rules.classes)
    if y.count(y[0]) == 1 and len(y) > 2 and axes is not top and _far_out(X[0], X[1:]):
        raise ValueError(f"is line {rows[0][0]} a header? If so, delete it; if not, move it down")
    spare = (name for k in range(len(names) + 1, 9) if (name := f"class {k}") not in names)
    names += [next(spare) for _ in range(rules.classes - len(names))]
    new = checked(rules, state | {"X": X, "y": y, "names": names, "axes": axes})
    own, both = np.array(limits_round(X)), np.array(limits_round([*X, *new["handles"].values()]))
    if (np.diff(both) <= 3 * np.diff(own)).all():
        new["limits"] = both.tolist()
    else:  # the handles would dwarf the points, so they move in among them
        new["limits"] = own.tolist()
        for i, name in enumerate(new["handles"]):
            at = own[:, 0] + np.diff(own).ravel() * np.array([0.7 - 0.2 * i, 0.7 + 0.1 * i])[:d]
            new["handles"][name] = [float(f"{x:.12g}") for x in at]
    return new


def _rows(text: str) -> list[Row]:
    """The rows that have anything in them, less any column that is empty throughout."""
    text = re.sub(r"(?<=\d)[\xa0\u202f'’](?=\d{3}(?!\d))", "", text)  # French and Swiss thousands
    text = narrowed(text).replace("\ufeff", "")
    readings = [_split(text, separator) for separator in "\t;, "]
    found = max(readings, key=_merit)
    rows = [(line, cells) for line, cells in found if any(cells)]
    while len(rows) > 1 and _is_title(rows[0][1]):
        del rows[0]
    if not rows:
        raise ValueError("there is nothing in the box")
    used = sorted({i for _, cells in rows for i, cell in enumerate(cells) if cell})
    first = len([i for i in used if i < len(rows[0][1])])
    for line, cells in rows:
        if (count := len([i for i in used if i < len(cells)])) != first:
            raise ValueError(f"line {line} has {count} cell(s), but line {rows[0][0]} has {first}")
    return [(line, [cells[i] for i in used]) for line, cells in rows]


def _split(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num} is no row of a table ({error})") from None


def _class_column(rows: list[Row], most: int) -> int:
    """The column that is in words, or that the header calls the class; failing those, the last."""
    columns = list(zip(*(cells for _, cells in rows), strict=True))
    headings = [column[0].casefold().replace("_", " ") for column in columns]
    in_words = [
        j
        for j, column in enumerate(columns)
        if not any(map(_numeric, column)) and not all(map(is_missing, column[1:]))
    ]
    sure = [j for j, heading in enumerate(headings) if _CLASS_HEADING.fullmatch(heading)]
    hinted = [j for j, heading in enumerate(headings) if _CLASS_HEADING.search(heading)]
    if "y" in headings and not ("x" in headings and len(columns) == 3):  # else they are the axes
        beside_xs = all(re.fullmatch(r"y|x ?\d*", heading) for heading in headings)
        (sure if beside_xs else hinted).insert(0, headings.index("y"))
    last = len(columns) - 1
    few = [j for j in (last, *hinted) if len(set(columns[j][1:])) <= most]
    return (in_words or sure or few or hinted or [last])[-1]


def _far_out(point: list[float], others: list[list[float]]) -> bool:
    """Whether it is far from the others along every axis, as a header of years would be."""
    with np.errstate(all="ignore"):
        return bool(np.all(abs(point - np.mean(others, axis=0)) > 10 * np.ptp(others, axis=0)))


def _merit(rows: list[Row]) -> tuple[int, bool]:
    """The separator is the one that finds the most numbers, or failing that splits anything."""
    numbers = sum(_numeric(cell) for _, cells in rows for cell in cells)
    return numbers, any(len(cells) > 1 for _, cells in rows)


def _is_title(cells: list[str]) -> bool:
    return not any(cells[1:]) and not _numeric(cells[0])


def _numeric(cell: str) -> bool:
    return _PLAIN.reads(re.sub("[,.]", "", cell))


def _marks(cells: Sequence[str]) -> Marks:
    """A decimal comma, if some cell can be read in no other way. A doubtful "1,200" is refused."""
    commas = [cell for cell in cells if "," in cell and _numeric(cell)]
    if not all(map(_POINT.reads, commas)):
        return _COMMA
    if commas and not any("." in cell or cell.count(",") > 1 for cell in cells):
        whole, decimal = commas[0].replace(",", ""), commas[0].replace(",", ".")
        raise ValueError(
            f'"{commas[0]}" may mean {whole} or {decimal}; write it in one of these ways'
        )
    return _POINT


def _number(cell: str, line: int, marks: Marks) -> float:
    if is_missing(cell):
        raise ValueError(f"line {line} has a missing value; fill it in, or leave the row out")
    if marks.reads(cell):
        return marks.number(cell)
    if _POINT.reads(cell):
        raise ValueError(f'decimal points and commas are mixed, as at "{cell}" in line {line}')
    raise ValueError(f'"{cell[:30]}" in line {line} is not a number')


def _classes(rows: list[Row], most: int) -> tuple[list[str], list[int]]:
    """The classes in order, and each row's. Numbers are ordered as numbers, and 1.0 is 1."""
    for line, cells in rows:
        if is_missing(cells[-1]):
            raise ValueError(f"line {line} has no class")
    labels = [cells[-1] for _, cells in rows]
    names = sorted(set(labels))
    numbers = [_PLAIN.number(label.replace(",", ".")) for label in labels]
    if (np.abs(numbers) < 1e15).all():  # a longer code would lose its last digits
        labels = [f"{number + 0:.15g}" for number in numbers]
        names = sorted(set(labels), key=float)
    for one, other in combinations(names[: most + 1], 2):
        if one.casefold().rstrip(".") == other.casefold().rstrip("."):
            raise ValueError(
                f'are "{one}" and "{other}" one class? Spell them alike, or rename one'
            )
    if len(names) > most:
        listed = ", ".join(told_apart(names[:5], LONGEST_NAME)) + ", …" * (len(names) > 5)
        raise ValueError(
            f"the column of classes has {len(names)} different values ({listed}), and this "
            f'playground takes {most}. If that is the wrong column, head the right one "class"'
        )
    return names, [names.index(label) for label in labels]
