"""Columns that say whose row this is: a person's or a place's ID."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.tables._cells import Cells
from coursekit.tables._texts import Texts, folded
from coursekit.tables._times import dated

_WHO = (
    "patient|subject|subj|participant|person|individual|user|customer|client|member|respondent|"
    "volunteer|donor|student|pupil|employee|speaker|writer|author|player|driver|animal|mouse|rat|"
    "family|household|hospital|clinic|site|cent(re|er)|school|store|shop|station|farm|village|lab"
)
_NAMES_SOMEONE = re.compile(
    rf"(?i:^({_WHO})[\W_]*(id|no|nr|num|number|code|name|key)?\W*$"
    r"|(^|[\W_])([psu]?id|uuid|mrn)\W*$|^id[\W_]|^((full|sur|user)[\W_]*)?name$)|[a-z](Id|ID)$"
    r"|(编号|学号|工号|[院诊历例案证账]号|姓名|(?<![A-Za-z])ID)$"
    r"|^(患者|病人|被试|受试者|用户|客户|学生|医院|学校|门店|站点)(号|名|名称|代码)?$"
)
_TAKE = re.compile(r"(.*\w)[-_./ #]+\D{0,6}\d\d?")  # S01_3, or S01-visit3
_CODE = re.compile(r"(\D+)(\d+)")


def owners(cells: Texts) -> NDArray[np.intp]:
    """A number for each row's owner, or −1. If no name repeats, S01_1 and S01_2 may be one's."""
    names, filled = [folded(text) for text in cells.texts], ~cells.missing[cells.index]
    exact = abs(cells.numbers) < 1e15  # 7, 7.0 and 007 are one person
    owner = pd.factorize(np.where(exact, cells.numbers, np.array(names, object)))[0]
    takes = [_TAKE.fullmatch(name) for name in names]
    if len(cells.filled) > 0.9 * filled.sum() and np.mean([*map(bool, takes)]) > 0.9:
        stems = [take[1] if take else name for take, name in zip(takes, names, strict=True)]
        if 3 <= len(set(stems)) <= len(stems) / 1.5 and not np.isfinite(cells.numbers).any():
            owner = pd.factorize(np.array(stems, object))[0]
    return np.where(filled, owner[cells.index], -1)


def suspected(table: Cells, names: list[str]) -> dict[str, NDArray[np.intp]]:
    """The `owners` in each of these columns whose name or values look like a repeated ID."""
    found = {}
    for name in names:
        by_name = bool(_NAMES_SOMEONE.search(name))
        if not by_name and table.numeric[table.place[name]]:
            continue
        cells = table.texts(name)
        if not by_name and (len(cells.filled) < 12 or not _could_be_names(cells)):
            continue
        owner = owners(cells)
        count, rows = len(np.unique(owner[owner >= 0])), np.sum(owner >= 0)
        stemmed = count < len(cells.filled) / 1.5
        if 3 <= count < rows and (by_name or stemmed or code_numbers(cells) is not None):
            found[name] = owner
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
