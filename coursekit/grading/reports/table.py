"""The table of grades, in which every file has a place."""

from coursekit.grading.intake import sheets
from coursekit.grading.reports.scores import Result, number
from coursekit.grading.setting.master import Source
from coursekit.grading.store.folder import Assignment, write_table
from coursekit.interactive.text import as_cell

_COLUMNS = ["student", "file", "status", "score", "max_score"]


def rows(source: Source, results: list[Result]) -> list[list[str]]:
    """One for the files of a student that were read together, and one for each other file."""
    total, blanks = number(sum(source.points.values())), [""] * len(source.exercises)
    found = []
    for result in results:
        name, counted = result.student.title, result.graded.counted if result.graded else []
        if counted or result.excused:
            files = "; ".join(dict.fromkeys(upload.path for upload in counted))
            scores = [number(exercise.score) for exercise in result.exercises.values()] or blanks
            found.append([name, files, status(result), number(result.score), total, *scores])
        for file, reason in listed(result).items():
            found.append([name, file, f"not graded: {reason}", "", total, *blanks])
    return [[*map(as_cell, row[:3]), *row[3:]] for row in found]


def listed(result: Result) -> dict[str, str]:
    """The files that do not count, and why, less those that a later folder or zip replaced."""
    seen = {arrival.upload.key: arrival.seen for arrival in result.student.arrivals}
    counted, unread = (result.graded.counted, result.graded.unread) if result.graded else ([], [])
    since = min((seen[upload.key] for upload in counted), default=min(seen.values(), default=0))
    refused = result.refused.items()
    return {str(u.place): why for u, why in refused if seen[u.key] >= since or u.key in unread}


def status(result: Result) -> str:
    """It starts with `graded` only if the score is final."""
    if result.excused or not result.graded:
        return "excused"
    if not any(upload.notebook for upload in result.graded.counted) and result.score is None:
        return "not graded: it is a PDF, a picture or the like, so mark it with `coursekit mark`"
    parts = ["graded" if result.is_final else "needs a look"]
    if result.unmarked:
        parts = [f"needs marking: {', '.join(result.unmarked)}"]
    if result.late:
        parts.append(f"late: {result.penalty:g} taken off" if result.penalty else "late")
    parts += [f"look at {name}: {e.doubt}" for name, e in result.exercises.items() if e.doubt]
    parts += [f"look at this work: {doubt}" for doubt in result.doubts]
    if len(listed(result)) < len(result.refused):
        parts.append("replaces a file from an earlier folder or zip")
    return "; ".join(parts + result.graded.notes + result.copies)


def last(assignment: Assignment) -> list[list[str]]:
    """The rows as they were last written."""
    path = assignment.records / "table.csv"
    return sheets.split(path.read_text("utf-8", "replace"), ",") if path.exists() else []


def write(assignment: Assignment, source: Source, found: list[list[str]]) -> None:
    titles = [f"{e} (exercise)" if e in _COLUMNS else as_cell(e) for e in source.exercises]
    content = for_excel([_COLUMNS + titles, *found])
    write_table(assignment.table, content, assignment.records / "table.csv")


def for_excel(table: list[list[str]]) -> bytes:
    return sheets.joined(table).encode("utf-8-sig", errors="replace")


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)
