"""Names and titles as words, so that they can be found in a file's name however it is spelt."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

_WORD = re.compile(r"\d+|[\u4e00-\u9fff]+|[^\W\d_\u4e00-\u9fff]+")
_LONGEST_NAME = 8  # in words
_TASK_IN_CHINESE = re.compile(
    "第[一二三四五六七八九十]+[次章周]|的?(?:机器学习|作业|实验|报告)|[最终修改新]+版"
)
_NOBODYS_NAME = re.compile(
    r"\d+|[a-z]|hw|homework|assignment|exercises?|lab|week|chapter|ml|submission|answers?"
    r"|solutions?|solved|final|draft|copy|new|old|late|version|notebook|ipynb|by"
)


@cache
def folded(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def words(text: str) -> list[str]:
    """Numbers and runs of letters, folded. Chinese is cut off from Latin."""
    return _WORD.findall(folded(text))


def runs(parts: list[str]) -> set[str]:
    """Every few neighbouring words, joined up."""
    return {"".join(parts[start:end]) for start, end in _spans(len(parts))}


def spellings(name: str) -> set[str]:
    """A name joined up. The family name may come first or last."""
    parts = words(name)
    return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


def plain_id(id: str) -> str:
    """Without what a program changes that takes an ID for a number."""
    id = folded(id).removesuffix(".0")
    return re.sub(r"^0+(?=\d+$)", "", id)


def whole_names(text: str, assignment: str) -> set[str]:
    """The runs of words that may be all of a name: in `Li Wei Ming`, `Li Wei` is not.

    A name runs on to a word beyond a space, or beyond the mark that joins its own words.
    """
    text = re.sub(r"(?<=\d)[班级]", "/", _TASK_IN_CHINESE.sub("/", folded(text)))
    parts, gaps, task = _WORD.findall(text), _WORD.split(text), words(assignment)

    def runs_on(i: int, gap: str, start: int, end: int) -> bool:
        if not 0 <= i < len(parts) or parts[i] in task or _NOBODYS_NAME.fullmatch(parts[i]):
            return False
        return parts[start] < "\u4e00" > parts[i] and gap in (" ", *gaps[start + 1 : end])

    return {
        "".join(parts[start:end])
        for start, end in _spans(len(parts))
        if not runs_on(start - 1, gaps[start], start, end)
        and not runs_on(end, gaps[end], start, end)
    }.union(*(_within(part) for part in parts if part >= "\u4e00"))


def _within(run: str) -> set[str]:
    """Chinese has no spaces. Two characters are no name if one more may belong to it."""
    spans = _spans(len(run))
    return {
        run[i:j]
        for i, j in spans
        if j - i > 2 or (j - i == 2 and i != 1 and (len(run) - j) % 2 == 0)
    }


def _spans(count: int) -> Iterator[tuple[int, int]]:
    for start in range(count):
        for end in range(start + 1, min(start + _LONGEST_NAME, count) + 1):
            yield start, end
