"""Write the table of grades, the feedback pages and the zip of them."""

import csv
import io
import zipfile

from nbformat import v4
from nbgrader.api import Gradebook

from coursekit.grading import _feedback, _history, _marks, _platforms
from coursekit.grading._folder import Assignment, write
from coursekit.grading._results import Result, number
from coursekit.grading._roster import Roster
from coursekit.grading._source import Source, exercise_of
from coursekit.grading._submissions import RECEIPTS
from coursekit.interactive.text import as_cell

_COLUMNS = ["student", "file", "status", "score", "max_score"]


def table(
    assignment: Assignment, source: Source, results: list[Result], roster: Roster | None
) -> list[list[str]]:
    """Write it, and return the rows: one for each file of each student seen so far."""
    exercises = list(dict.fromkeys(map(exercise_of, source.points)))
    total, master = number(sum(source.points.values())), source.digest()
    rows = []
    for result in results:
        if result.marks:
            scores = [number(mark.score) for mark in result.marks.values()]
            file, status = result.record.graded or "", _status(result, master, roster)
            rows.append([result.title, file, status, number(result.score), total, *scores])
        for file, reason in result.refused.items():
            blanks = [""] * len(exercises)
            rows.append([result.title, file, f"not graded: {reason}", "", total, *blanks])
    header = _COLUMNS + [f"{e} (exercise)" if e in _COLUMNS else as_cell(e) for e in exercises]
    assignment.save_table(as_csv([header, *([*map(as_cell, r[:3]), *r[3:]] for r in rows)]))
    return rows


def feedback(
    assignment: Assignment, gradebook: Gradebook, results: list[Result], roster: Roster | None
) -> None:
    """Write each student's page, and a zip of them under the names that the platform wants."""
    for student in assignment.records().keys() - {result.student for result in results}:
        assignment.file("feedback", student, ".html").unlink(missing_ok=True)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for result in results:
            page = _page(assignment, gradebook, result)
            if result.marks or result.person or not roster:
                archive.writestr(_name_in_zip(result), page.encode(errors="replace"))
    write(assignment.feedback_zip, packed.getvalue())


def as_csv(rows: list[list[str]]) -> bytes:
    """As Excel opens it."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def _page(assignment: Assignment, gradebook: Gradebook, result: Result) -> str:
    student, graded = result.student, None
    if result.marks:
        notebook = v4.reads(assignment.file("autograded", student).read_text("utf-8"))
        graded = _feedback.Graded(notebook, _marks.comments(gradebook, assignment.name, student))
    page = _feedback.page(assignment.name, result, graded)
    target = assignment.file("feedback", student, ".html")
    write(target, page)
    for receipt in map(assignment.file("submitted", student).with_name, RECEIPTS):
        if receipt.exists():  # `nbgrader release_feedback` addresses the page with these
            write(target.with_name(receipt.name), receipt.read_bytes())
    return page


def _name_in_zip(result: Result) -> str:
    """Canvas takes a page only for a file of the student's latest attempt."""
    record = result.record
    batches = {batch for upload in record.uploads for batch in upload.batches}
    paths = [record.known_by, *(upload.path for upload in record.uploads)]
    paths += [path for path, _, batch in record.refused if batch not in batches]
    labels = [label for label in map(_platforms.label, paths) if label and label.feedback]
    name = max(labels, key=lambda label: label.order).feedback if labels else ""
    return printable(name or f"{result.student}.html")


def _status(result: Result, master: str, roster: Roster | None) -> str:
    record, marks = result.record, result.marks
    changed = ", ".join(name for name, mark in marks.items() if mark.changed)
    parts = [f"needs marking: {', '.join(result.unmarked)}" if result.unmarked else "graded"]
    parts += filter(None, [result.lateness, *record.notes])
    parts += [f"look at {name}: {mark.doubt}" for name, mark in marks.items() if mark.doubt]
    parts += [
        f"{name} has over full marks" for name, m in marks.items() if (m.score or 0) > m.points
    ]
    if roster and not result.person:
        parts.append(roster.objection(record.known_by))
    if _history.replaces_other_work(record):
        parts.append("replaces a file from an earlier folder or zip")
    if changed:
        parts.append(f"answer changed since you marked it: {changed}")
    if result.refused:
        parts.append(f"{len(result.refused) + 1} files from this student")
    if record.master != master:
        parts.append("graded with an earlier master")
    return "; ".join(parts)
