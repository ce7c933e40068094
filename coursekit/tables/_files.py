"""From a text file or a workbook to a DataFrame, in which only plain numbers are no longer text."""

import csv
import io
import os
import re
import warnings
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from pandas.io.common import get_handle

from coursekit.tables import _cells, _workbooks
from coursekit.tables._cells import fractional, holds_numbers, refuse_beyond
from coursekit.tables._layout import SPACES, Layout
from coursekit.tables._reading import Reading
from coursekit.tables._texts import Texts, folded

MOST_BYTES, MOST_WORKBOOK_BYTES = 100_000_000, 25_000_000

# The usual spellings of a gap, so that a column with one is still read as numbers.
_GAPS = ["", "NA", "N/A", "#N/A", "NaN", "nan", "null", "NULL", "?"]
_GROUPED = re.compile(r"[-+]?[1-9]\d?\d?\.\d{3}")


def read(path: str | PathLike[str], reading: Reading, options: dict[str, Any]) -> pd.DataFrame:
    """A sheet is first written as text, so that both kinds of file take one path from there."""
    options, is_workbook = dict(options), str(path).lower().endswith(_workbooks.SUFFIXES)
    sheet, encoding = options.pop("sheet_name", None), options.pop("encoding", "utf-8")
    if isinstance(path, str | PathLike) and os.path.isfile(path):
        limit = MOST_WORKBOOK_BYTES if is_workbook else MOST_BYTES
        refuse_beyond(os.path.getsize(path), limit, "bytes")
    options["sep"] = options.pop("delimiter", options.get("sep"))
    if is_workbook:
        text, options["sep"] = _workbooks.as_text(path, sheet, reading), ","
    else:
        text = _decoded(path, encoding, options.pop("encoding_errors", "strict"))
    if footer := options.pop("skipfooter", 0):
        text = text.rstrip("\n").rsplit("\n", footer)[0]
    try:
        layout = Layout.of(text, reading.label, options)
        layout.check_header(reading.label)
        return _parsed(layout, reading)
    except (csv.Error, pd.errors.ParserError) as error:
        raise ValueError(f"this is not a table ({error}). Is a quotation left open?") from None


def _decoded(path: Any, encoding: str, errors: str) -> str:
    try:
        with get_handle(path, "rb", compression="infer", is_text=False) as file:
            content = file.handle.read(MOST_BYTES + 1)
        refuse_beyond(len(content), MOST_BYTES, "bytes")  # once it is unpacked
        text = content.decode(encoding, errors)
    except (UnicodeError, LookupError):
        raise ValueError(
            f'this is not {encoding} text. Save it as "CSV UTF-8", or pass its encoding: Excel '
            'writes encoding="gbk" in China, encoding="cp1252" in the West, and encoding="utf-16" '
            'for "Unicode Text".'
        ) from None
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _parsed(layout: Layout, reading: Reading) -> pd.DataFrame:
    """Labels, times, groups and categories stay text, so that "007" is as it was written."""
    levels = [f for f in getattr(reading.like, "features", ()) if "=" in f]
    named = [reading.label, reading.time or "", *reading.groups, *reading.categories]
    named += [feature.partition("=")[0] for feature in levels]
    wanted = {folded(name) for name in named if name}
    as_text = [name for name in layout.names if folded(str(name)) in wanted]
    if not (regular := layout.is_regular()):
        layout.check_widths()
    try:
        frame = _by_pandas(layout, reading, as_text, _GAPS)
    except pd.errors.ParserError:
        layout.check_widths()
        raise
    if frame.empty:
        return frame
    spans_lines = '"' in layout.text and layout.text.count("\n") > layout.start + len(frame)
    if regular and (spans_lines or frame.iloc[:, -1].isin(["", np.nan, None]).any()):
        layout.check_widths()
    # Among words, NA may be a word. And 1.200 may be over a thousand, which only its text shows.
    numeric, doubtful = holds_numbers(frame), _may_be_grouped(frame, layout, reading)
    again = [name for name in frame.columns[~numeric] if not _is_all_text(frame[name])] + doubtful
    if again:
        texts = _by_pandas(layout, reading, again, [])
        _refuse_grouped(frame, texts[doubtful], reading)
        frame = frame.copy()
        frame[again] = texts[again].to_numpy()
    renamed = len(layout.names) == frame.shape[1] and "usecols" not in layout.options
    return frame.set_axis(layout.names, axis=1) if renamed else frame  # pandas renames twins


def _by_pandas(
    layout: Layout, reading: Reading, as_text: list[Any], gaps: list[str]
) -> pd.DataFrame:
    usual: dict[str, Any] = {"keep_default_na": False, "na_values": gaps, "skipinitialspace": True}
    usual |= {"nrows": _cells.MOST_ROWS + 1, "index_col": False, "decimal": reading.marks.decimal}
    quick = layout.sep == SPACES or len(layout.sep.encode()) == 1
    usual |= {} if quick else {"engine": "python"}
    options: dict[str, Any] = usual | layout.options | {"sep": layout.sep, "header": layout.header}
    if isinstance(typed := options.get("dtype", {}), dict):  # Converters cost less, on wide tables.
        untyped = {name: str for name in as_text if name not in typed}
        options["converters"] = untyped | options.get("converters", {})
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        return pd.read_csv(io.BytesIO(layout.text.encode()), **options)


def _is_all_text(column: pd.Series) -> bool:
    """Not if pandas took a cell for a gap, or some of the rows for numbers."""
    return not column.hasnans and not pd.api.types.infer_dtype(column).startswith("mixed")


def _may_be_grouped(frame: pd.DataFrame, layout: Layout, reading: Reading) -> list[Any]:
    """Where commas part no cells, the columns whose full stops might all part thousands."""
    if layout.sep == "," or reading.decimal or reading.thousands:
        return []
    floats = frame.select_dtypes(float).drop(columns=reading.ignore, errors="ignore")
    size = np.abs(np.nan_to_num(floats.to_numpy())).clip(max=1000)
    fits = (size < 1000) & ((size >= 1) | (size == 0)) & (size.round(3) == size)
    return list(floats.columns[fits.all(axis=0)])


def _refuse_grouped(frame: pd.DataFrame, doubtful: pd.DataFrame, reading: Reading) -> None:
    """Another column may show a decimal point. That settles 1.200, but not beside a bare 950."""
    numbered = doubtful.set_axis(pd.RangeIndex(1, len(doubtful) + 1))
    columns = [Texts(str(name), column, reading.marks) for name, column in numbered.items()]
    dotted = [[text for text in cells.texts if "." in text] for cells in columns]
    grouped = [all(map(_GROUPED.fullmatch, texts)) for texts in dotted]
    others = frame.select_dtypes(float).drop(columns=doubtful.columns).to_numpy()
    settled = not all(grouped) or bool(fractional(others).any())
    for cells, texts, ambiguous in zip(columns, dotted, grouped, strict=True):
        bare = len(texts) < len(cells.filled) and any(text.endswith("0") for text in texts)
        if ambiguous and (bare or not settled):
            cells.refuse(
                np.array(["." in text for text in cells.texts]),
                'which has two readings. If the full stop parts thousands, pass thousands="."; '
                'if it is a decimal point, pass decimal=".".',
            )
