"""One sheet of a workbook, as the text of a CSV file."""

import csv
import io
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from coursekit.tables import _cells
from coursekit.tables._reading import Reading
from coursekit.tables._texts import folded

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


def as_text(path: Any, wanted: str | int | None, reading: Reading) -> str:
    """The sheet that is `wanted`; or else the only one that has cells, or that has the label."""
    merges = not str(path).lower().endswith(".ods")  # Calamine cannot find these in an .ods.
    try:
        with open(path, "rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = book.sheet_names
        if wanted is not None:
            names = [n for i, n in enumerate(names) if wanted in (n, i) or str(wanted) == n][:1]
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=merges) for name in names}
    except CalamineError as error:
        raise ValueError(f"this is not a workbook that opens ({error}). Save it again.") from None
    if not names:
        raise ValueError(f"sheet_name must be one of {book.sheet_names}, not {wanted!r}.")
    filled = [name for name in names if sheets[name].height]
    choices = [name for name in filled if _has_cell(sheets[name], reading.label)] or filled or names
    if len(choices) > 1 and filled:
        raise ValueError(f"it has the sheets {choices}; choose, as in sheet_name={choices[0]!r}.")
    text, rows = io.StringIO(), _rows(sheets[choices[0]], merges)
    csv.writer(text, lineterminator="\n").writerows(
        [c.value if isinstance(c, CellError) else reading.marks.text(c) for c in row]
        for row in rows
    )
    return text.getvalue()


def _has_cell(sheet: CalamineSheet, text: str) -> bool:
    return folded(text) in {folded(str(cell)) for row in sheet.to_python(nrows=30) for cell in row}


def _rows(sheet: CalamineSheet, merges: bool) -> list[list[Any]]:
    """From the top left corner. A cell that is merged down a column fills each of its rows."""
    _cells.refuse_beyond(sheet.height - 1, _cells.MOST_ROWS, "rows")
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1] if left == right < len(rows[0]) else ():
            row[left] = rows[top][left]
    return rows
