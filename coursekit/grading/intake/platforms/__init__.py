"""One module for each platform: how it names a download's files, and how it lays out its export.

`label(path)` and `layout(header, rows)` each return None for what is not that platform's.
"""

from functools import cache
from pathlib import PurePosixPath

from coursekit.grading.intake.platforms import blackboard, brightspace, canvas, moodle, plain
from coursekit.grading.intake.platforms.base import Label, Layout, Rows


@cache
def label(path: str) -> Label | None:
    """What a platform wrote in a file's path. Canvas is last, since its form is the loosest."""
    labels = (each.label(PurePosixPath(path)) for each in (moodle, blackboard, brightspace, canvas))
    return next(filter(None, labels), None)


def layout(header: list[str], rows: Rows) -> Layout | None:
    """The students and the columns of grades in a table with this header."""
    kinds = (canvas, blackboard, brightspace, moodle, plain)
    return next(filter(None, (each.layout(header, rows) for each in kinds)), None)
