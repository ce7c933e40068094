"""A column of dates or times, as the order of its rows."""

import re
import warnings

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.tseries.api import guess_datetime_format

from coursekit.interactive.numbers import narrowed
from coursekit.tables._texts import Texts

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}([-/])\d\d?\1\d+|\d\d?\.\d\d?\.\d\d|(19|20)\d\d(\.\d\d?\.\d|[-/年]\d\d?(?!\d))"
    rf"|\d{{4}}[- ]?Q[1-4]$|\d+月\d|\d\d?:\d\d"
    rf"|\d+[- ]{_MONTH}[- ,]+\d|{_MONTH}\.?(-\d\d| \d+, \d| \d{{4}})",
    re.I,
)
_SHORT_YEARS = [
    mark.join(f"%{part}" for part in order) + clock
    for order in ("dmy", "mdy", "ymd", "dby", "by")
    for mark in "/-."
    for clock in ("", " %H:%M", " %H:%M:%S")
]  # pandas guesses none of these


def dated(cells: Texts) -> NDArray[np.bool_]:
    """Which texts are dates or times, if at least half are."""
    found = np.array([bool(_DATE.match(text)) for text in cells.texts])
    return found & (2 * found.sum() >= len(cells.filled))


def ranks(cells: Texts, date_format: str | None) -> NDArray[np.intp]:
    """Each row's place among the distinct times, from 0. Refused if two readings differ in that."""
    cells.refuse(cells.missing, "but every row needs a time. Fill it, or delete the row.")
    if date_format is None and np.isfinite(cells.numbers).all():
        cells.refuse(
            _are_no_amounts(cells.texts),
            "which as a number would be out of order. Say how it is written, as in "
            'date_format="%m.%Y" or date_format="%d%m%Y".',
        )
        return _ranked(cells.numbers)[cells.index]
    texts = cells.texts if date_format else list(map(_plain, cells.texts))
    read = {way: _dates(texts, way) for way in ([date_format] if date_format else _formats(texts))}
    # A workbook's dates come in the ISO form, whatever the sheet shows.
    if date_format and read[date_format].isna().all():
        read["ISO8601"] = _dates([text if "-" in text else "" for text in texts], "ISO8601")
    orders = {way: _ranked(dates.asi8) for way, dates in read.items() if not dates.hasnans}
    if not orders:
        cells.refuse(
            min((dates.isna() for dates in read.values()), key=np.sum),
            "which is no time that can be read with the others. Mend it, or say how they are "
            'written, as in date_format="%d/%m/%Y %H:%M".',
        )
    first, *others = orders
    for other in others:
        if not np.array_equal(orders[first], orders[other]):
            raise ValueError(
                f"the dates in column {cells.name!r}, such as {cells.texts[0]!r}, have two "
                f'readings. Pass date_format="{first}" or date_format="{other}".'
            )
    return orders[first][cells.index]


def _are_no_amounts(numbers: list[str]) -> NDArray[np.bool_]:
    """Such as 01.2010, 03022023, 02.01, and 2020.9 beside 2020.11; but not 20230203 or 007."""
    ends_in_year = all(re.fullmatch(r"(\d\d?\.|\d{1,4})(19|20)\d\d", text) for text in numbers)
    starts_with_year = all(re.match(r"(19|20)\d\d(0[1-9]|1[0-2])", text) for text in numbers)
    padded = np.array([bool(re.fullmatch(r"0\d\.\d\d", text)) for text in numbers])
    parts = [re.fullmatch(r"\d+\.([1-9]|[12]\d|3[01])", text) for text in numbers]
    unpadded = {part and len(part[1]) for part in parts} == {1, 2}
    return padded | unpadded | (ends_in_year and not starts_with_year)


def _plain(text: str) -> str:
    """With a year that comes first parted by hyphens, as in 2024-1-5 for 2024年1月5日."""
    text = re.sub(
        r"([上下])午 *(.*)", lambda at: f"{at[2]} {'AM' if at[1] == '上' else 'PM'}", text
    )
    text = re.sub(r"^(\d{4})[- ]?Q([1-4])$", lambda found: f"{found[1]}-{3 * int(found[2])}", text)
    text = re.sub(r"^(\d{4})[年/.](\d\d?)(?:[月/.](\d\d?)日?|月)? *", r"\1-\2-\3 ", narrowed(text))
    return text.strip().removesuffix("-")


def _formats(texts: list[str]) -> list[str]:
    """Those in which the first text can be read. After a year, the month comes first."""
    with warnings.catch_warnings(action="ignore"):  # pandas remarks on each guess
        guesses = [guess_datetime_format(texts[0], dayfirst=first) for first in (True, False)]
    if re.match(r"\d{4}", texts[0]):
        return ["ISO8601", *filter(None, guesses[1:])]
    ways = dict.fromkeys([*filter(None, guesses), *_SHORT_YEARS, "%H:%M", "%H:%M:%S"])
    return [way for way in ways if not _dates(texts[:1], way).hasnans] or ["ISO8601"]


def _dates(texts: list[str], way: str) -> pd.DatetimeIndex:
    return pd.to_datetime(texts, format=way, errors="coerce", utc=True)


def _ranked(values: NDArray) -> NDArray[np.intp]:
    return np.unique(values, return_inverse=True)[1]
