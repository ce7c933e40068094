"""Where a chapter's lessons begin: a comment under the heading of each one's first section."""

import re
from dataclasses import dataclass

_FORM = "<!-- lesson: TITLE; 40 minutes; exercises: ID ID -->"
_OPENING = re.compile(r"<!--\s*lessons?\b", re.I)
_MARK = re.compile(r"<!-- lesson: ([^;]+); (\d+) minutes(?:; exercises: ([\w -]+))? -->")


@dataclass(frozen=True)
class Mark:
    """`exercises` are the IDs of those that a student can do once the lesson is read."""

    title: str
    minutes: int
    exercises: tuple[str, ...]


def mark(html: str) -> Mark | None:
    """What a piece of a chapter's HTML says, if it marks a lesson. A misspelt one is refused."""
    text = " ".join(html.split())
    if not _OPENING.match(text):
        return None
    if not (found := _MARK.fullmatch(text)):
        raise ValueError(f"{text} should have the form {_FORM}")
    return Mark(found[1], int(found[2]), tuple((found[3] or "").split()))
