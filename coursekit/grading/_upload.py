"""The roster's export with one assignment's column filled, for the platform to import."""

from collections import Counter

from coursekit.grading._folder import Assignment
from coursekit.grading._platforms.base import Column, points
from coursekit.grading._results import Result, number
from coursekit.grading._roster import Roster
from coursekit.grading._wording import runs, words
from coursekit.interactive.text import as_cell


def column(roster: Roster, assignment: str, title: str) -> Column:
    """The column with this title, or else with the assignment's name; a `ValueError` if unsure."""
    layout, header = roster.layout, roster.sheet.header
    if roster.borrowed:
        raise ValueError(
            f"a {layout.platform} worksheet serves one assignment, and this is "
            f"{roster.export.assignment}'s: give --roster with that of {assignment}"
        )
    if layout.one_assignment and not title:
        return layout.columns[0]
    wanted = "".join(words(title or assignment))
    found = [c for c in layout.columns if title and header[c.index] == title.strip()]
    found = found or [c for c in layout.columns if "".join(words(c.title)) == wanted]
    if not found and layout.may_grow:
        return Column(len(header), title or assignment)
    found = found or [c for c in layout.columns if wanted in runs(words(c.title))]
    if len(found) == 1:
        return found[0]
    titles = ", ".join(f'"{header[c.index]}"' for c in found or layout.columns) or "none"
    raise ValueError(
        f'the roster has {len(found) or "no"} columns for "{title or assignment}". Name one with '
        f"--column (it has {titles}), or give --roster with a newer export"
    )


def write(assignment: Assignment, roster: Roster, results: list[Result], full: float) -> list[str]:
    """Write the file, and return what the instructor should know before uploading it."""
    try:
        target = column(roster, assignment.name, assignment.settings().column)
    except ValueError as error:
        assignment.save_upload(None)
        return [f"There is no file to upload, since {error}."]
    sheet, graded = roster.sheet, [result for result in results if result.marks]
    rows = Counter(result.person.row for result in graded if result.person)
    cells, waiting, left_out, changed = {}, [], [], []
    if target.index == len(sheet.header):
        cells = {person.row: "" for person in roster.layout.people}
        cells[sheet.top] = as_cell(target.title)
    for result in graded:
        if result.person and rows[result.person.row] == 1:
            decimal = "," if sheet.separator == ";" else "."
            cells[result.person.row] = number(result.score).replace(".", decimal)
            was = "".join(sheet.rows[result.person.row][target.index :][:1])
            if was not in ("", "-", "Needs Grading") and points(was) != result.score:
                changed.append(f"{result.title}, from {was} to {number(result.score)}")
            waiting += [result.title] * result.awaits_marking
        else:
            left_out.append(result.title)
    assignment.save_upload(sheet.filled(target.index, cells).encode(roster.export.encoding))
    notes = [
        f'Filled "{target.title}" for {len(graded) - len(left_out)} of '
        f"{len(roster.layout.people)} students. All else is as in the export that you gave on "
        f"{roster.export.day}."
    ]
    if roster.export.assignment != assignment.name and not roster.layout.may_grow:
        notes.append("Its other columns would undo any later grades: give --roster a fresh export.")
    if changed:
        notes.append(f"Grades that the upload changes ({len(changed)}): {'; '.join(changed)}")
    if waiting:
        notes.append(f"Totals that still await marking ({len(waiting)}): {'; '.join(waiting)}")
    if left_out:
        notes.append(f"Left out, with no row of their own ({len(left_out)}): {'; '.join(left_out)}")
    if target.points is not None and target.points != full:
        notes.append(
            f"Warning: these scores are out of {full:g}, but the column is out of "
            f"{target.points:g}. Change it on {roster.layout.platform}, and export again."
        )
    return notes
