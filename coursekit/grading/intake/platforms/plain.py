"""An instructor's own table of IDs and names."""

import re

from coursekit.grading.intake.platforms.base import Column, Layout, Person, Rows

NAME = "plain"

_ID = re.compile(
    r"(student|sis|user|net|matric(ulation)?)?id(number|no)?|(学生)?学号(工号)?"
    r"|(student|roll|matric(ulation)?|reg(istration)?)(number|no)"
)
_ACCOUNT = re.compile(r"username|login|email(address)?|邮箱")
_NAME = re.compile(r"(full|student)?name(english)?|student|(学生)?姓名")
_GIVEN, _FAMILY = re.compile(r"(first|given|fore)name"), re.compile(r"(last|family|sur)name")
_EXPORT = re.compile(
    r"points grade|\|\d+|maximum grade|sis login.*\(\d+\)|\(\d+\).*sis login", re.I
)
_OUT_OF = re.compile(r"(?:(?<!\d)/|out of|满分) *(\d+)|(\d+) *(?:分|points|pts|marks)", re.I)


def layout(header: list[str], rows: Rows) -> Layout | None:
    titles = list(map(_plain, header))

    def find(*patterns: re.Pattern[str]) -> list[int]:
        return [i for each in patterns for i, title in enumerate(titles) if each.fullmatch(title)]

    ids = find(_ID, _ACCOUNT)
    names = (find(_GIVEN) or find(_NAME))[:1] + find(_FAMILY)[:1]
    if not ids or not names:
        return None
    if _EXPORT.search(",".join(header)):
        raise ValueError(
            "it is a platform's export with its header or rows changed: export it again"
        )
    people = []
    for i, row in rows.items():
        name, own = " ".join(row[j] for j in names).strip(), tuple(row[j] for j in ids if row[j])
        if row != header and (name or re.search(r"[\d@]", "".join(own))):  # and so no "Total"
            people.append(Person(i, name or own[0], own))
    others = [(i, title) for i, title in enumerate(header) if i not in ids + names]
    return Layout(NAME, people, [Column(i, t, _out_of(t)) for i, t in others], ids + names)


def unstacked(rows: list[list[str]]) -> list[list[str]]:
    """A header and its rows in one block, if they were printed in several side by side."""
    titles = list(map(_plain, rows[0]))
    first = next(
        (title for title in titles if _ID.fullmatch(title) or _ACCOUNT.fullmatch(title)), None
    )
    starts = [i for i, title in enumerate(titles) if title == first]
    if len(starts) < 2:
        return rows
    width = starts[1] - starts[0]
    blocks = [[row[i : i + width] for row in rows] for i in range(0, len(titles), width)]
    headers = {tuple(filter(None, map(_plain, block[0]))) for block in blocks} - {()}
    if len(headers) > 1 or any((start - starts[0]) % width for start in starts):
        raise ValueError(f'it has several columns "{rows[0][starts[0]]}": give each student a row')
    return [blocks[0][0], *(row for block in blocks for row in block[1:])]


def _plain(title: str) -> str:
    return re.sub(r"[\W_]", "", title.casefold().replace("#", "no"))


def _out_of(title: str) -> float | None:
    match = _OUT_OF.search(title)
    return float(match[1] or match[2]) if match else None
