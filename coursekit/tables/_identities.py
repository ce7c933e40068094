"""Columns that say whose row this is: a person's or a place's ID."""

import re
from os.path import commonprefix

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.tables._cells import Cells, fractional
from coursekit.tables._texts import Texts, folded
from coursekit.tables._times import dated

_WHO = (
    "pat|patient|paciente|proband|subject|u?subj|participant|person|individual|user|customer|"
    "client|member|respondent|volunteer|donor|student|pupil|employee|speaker|writer|author|player|"
    "driver|animal|mouse|rat|cow|family|household|hospital|clinic|site|cent(re|er)|school|store|"
    "shop|station|farm|village|lab"
)
_NAMES_SOMEONE = re.compile(
    rf"(?i:^({_WHO})[\W_]*(id|no|nr|num|number|code|name|key)?\W*$"
    r"|(^|[\W_])([epsu]?id|uuid|mrn|seqn|phone)\W*$|^id[\W_]|^((full|sur|user)[\W_]*)?name$)|[a-z](Id|ID)$"
    r"|(编号|学号|工号|[院诊历例案证账卡机]号|姓名|(?<![A-Za-z])ID)$"
    r"|^(患者|病人|被试|受试者|用户|客户|学生|医院|学校|门店|站点)(号|名|名称|代码)?$"
)
# A name and a take, as in S01_3, S01-visit3, S01T2, 101A and S01_left.
_TAKES = [
    re.compile(pattern)
    for pattern in (r"(.*\w)[-_./ #]+(\D{0,7}\d\d?)", r"(.*\d)([-_ ]*[^\W\d]{1,7}\d?\d?)")
]
_CODE = re.compile(r"(\D+)(\d+)")


def owners(cells: Texts) -> NDArray[np.intp]:
    """A number for each row's owner, or −1.

    If no name repeats, S01_1 and S01_2 may be one person's, or a name may head blank cells.
    """
    names, filled = [folded(text) for text in cells.texts], ~cells.missing[cells.index]
    numbers = cells.numbers  # 7, 7.0 and 007 are one person, but 1.1 and 1.10 are two
    exact = (abs(numbers) < 1e15) & (np.floor(numbers) == numbers)
    unique = len(cells.filled) > 0.9 * filled.sum()
    names = _stems(names) if unique and np.isnan(numbers).all() else names
    owner = pd.factorize(np.where(exact, numbers, np.array(names, object)))[0][cells.index]
    if unique and filled[0] and filled.mean() < 0.6:
        return owner[np.flatnonzero(filled)[np.cumsum(filled) - 1]]
    return np.where(filled, owner, -1)


def suspected(table: Cells, names: list[str]) -> dict[str, NDArray[np.intp]]:
    """The `owners` in each of these columns whose name or values look like a repeated ID."""
    found, runs = {}, _in_equal_runs(table.numbers)
    for name in names:
        plain = bool(runs[table.place[name]] or _NAMES_SOMEONE.search(name))
        if not plain and table.numeric[table.place[name]]:
            continue
        cells = table.texts(name)
        if not plain and (len(cells.filled) < 12 or not _could_be_names(cells)):
            continue
        owner = owners(cells)
        count, rows = len(np.unique(owner[owner >= 0])), np.sum(owner >= 0)
        stemmed = count < len(cells.filled) / 1.5
        if 3 <= count < rows and (plain or stemmed or code_numbers(cells) is not None):
            found[name] = owner
    return found


def _stems(names: list[str]) -> list[str]:
    """Without their takes, if nearly all have one of a few, before any ending such as .wav."""
    ending = commonprefix([name[::-1] for name in names if name])[::-1]
    short = [name.removesuffix(re.sub(r"^[^-_. ]*", "", ending)) for name in names]
    for pattern in _TAKES:
        found = [pattern.fullmatch(name) for name in short]
        stems = [parts[1] if parts else name for parts, name in zip(found, short, strict=True)]
        few_takes = len({parts[2] for parts in found if parts}) <= len(names) / 3
        if (
            np.mean([*map(bool, found)]) > 0.9
            and few_takes
            and 3 <= len(set(stems)) <= len(names) / 1.5
        ):
            return stems
    return names


def _in_equal_runs(numbers: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which columns hold a dozen or more whole numbers, each in one run, most equally long."""
    found = np.zeros(numbers.shape[1], bool)
    rising = (np.diff(numbers[:50], axis=0) >= 0).all(axis=0)
    for j in np.flatnonzero(rising & (np.floor(numbers[0]) == numbers[0])):
        values, sizes = np.unique(numbers[:, j], return_counts=True)
        in_runs = np.count_nonzero(np.diff(numbers[:, j])) == len(values) - 1 >= 11
        equal = np.mean(sizes == np.median(sizes)) >= 0.7 and np.median(sizes) > 1
        found[j] = in_runs and equal and not fractional(values).any()
    return found


def code_numbers(cells: Texts) -> NDArray[np.float64] | None:
    """Each row's number, if the texts are one prefix and a number, as P001 and P002 are."""
    codes = [_CODE.fullmatch(text) for text in cells.texts]
    prefixes = {code and code[1] for code, gap in zip(codes, cells.missing, strict=True) if not gap}
    if len(prefixes) != 1 or None in prefixes:
        return None
    return np.array([float(code[2]) if code else np.nan for code in codes])[cells.index]


def _could_be_names(cells: Texts) -> bool:
    """Whether they have letters, and are neither dates nor amounts such as $1.50."""
    opening = cells.filled[:50]
    return all(re.search(r"[^\W\d]|\d[-_]\d", text) for text in opening) and not dated(cells).any()
