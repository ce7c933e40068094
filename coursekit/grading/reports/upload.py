"""For each section, a file that its platform imports: who the students are, and one grade."""

import re
from pathlib import Path

from coursekit.grading.intake import sheets
from coursekit.grading.intake.names import runs, words
from coursekit.grading.intake.platforms import plain
from coursekit.grading.intake.platforms.base import Column, Layout, points
from coursekit.grading.intake.rosters import Register, Roster
from coursekit.grading.reports.scores import Result, number
from coursekit.grading.store.folder import Assignment, write_table
from coursekit.interactive.text import as_cell


def column(roster: Roster, assignment: str, title: str) -> Column:
    """The column with this title, or else with the assignment's name; a `ValueError` if unsure."""
    layout, header = roster.sheet.layout, roster.sheet.header
    if not roster.serves(assignment):
        raise ValueError(
            f"a {layout.platform} worksheet serves one assignment, and this is "
            f"{roster.export.assignment}'s: give --roster with that of {assignment}"
        )
    found = _columns(roster, assignment, title)
    if len(found) != 1:
        titles = ", ".join(f'"{header[c.index]}"' for c in found or layout.columns) or "none"
        raise ValueError(
            f'the roster has {len(found) or "no"} columns for "{title or assignment}". Name one '
            f"with --column (it has {titles}), or give --roster with a newer export"
        )
    if not found[0].points and layout.platform != plain.NAME:
        raise ValueError(f'"{found[0].title}" has no points: give it some, and export again')
    return found[0]


def _columns(roster: Roster, assignment: str, title: str) -> list[Column]:
    layout, header = roster.sheet.layout, roster.sheet.header
    if layout.one_assignment:
        return layout.columns
    wanted = "".join(words(title or assignment))
    found = [c for c in layout.columns if title and header[c.index] == title.strip()]
    found = found or [c for c in layout.columns if "".join(words(c.title)) == wanted]
    alike = [c for c in layout.columns if wanted in runs(words(c.title))]
    if layout.platform == plain.NAME:  # whose other columns may be comments, and which can grow
        alike = [c for c in alike if c.points] or [Column(len(header), title or assignment)]
    return found or alike


def remove(assignment: Assignment) -> None:
    """Until they are written again, there is none that might be out of date."""
    for path in assignment.table.parent.glob(f"{assignment.name}.*upload.csv"):
        write_table(path, None, _ours(assignment, path))


def write(
    assignment: Assignment, register: Register, section: str, title: str, results: list[Result]
) -> list[str]:
    """Write a section's file, and return what the instructor should know before uploading it."""
    roster, several = register.newest(section, assignment.name), len(register.sections) > 1
    sheet, layout = roster.sheet, roster.sheet.layout
    try:
        target = column(roster, assignment.name, title)
    except ValueError as error:
        return [f"There is no file to upload{f' for {section}' * several}, since {error}."]
    ours = (r for r in results if register.section_of.get(r.student.key, section) == section)
    grades = {result.student.key: _grade(result, target, layout) for result in ours}
    table = [[*sheet.header, target.title], *(sheet.rows[i] for i in layout.lead)]
    changed, untouched = [], []  # the latter are left out, since a blank might erase a grade
    for key, person in roster.people.items():
        row = [*sheet.rows[person.row][: len(sheet.header)], ""]
        was, grade = row[target.index], grades.get(key, "")
        has_grade = was not in ("", "-", "Needs Grading")
        if has_grade and layout.platform != plain.NAME and (not grade or was == layout.excused):
            untouched.append(register.describe(key))
            continue
        if has_grade and grade and points(was) != points(grade):
            changed.append(f"{register.describe(key)}, from {was} to {grade}")
        row[target.index] = grade.replace(".", "," if sheet.separator == ";" else ".")
        table.append(row)
    kept = sorted({*layout.identity, target.index})
    path = assignment.table.with_suffix(f".{section}" * several + ".upload.csv")
    content = _as_exported([[_as_text(row[i]) for i in kept] for row in table], roster)
    write_table(path, content, _ours(assignment, path))
    filled = sum(bool(grades.get(key)) for key in roster.people)
    scale = f", out of {target.points:g}," if target.points else ""
    notes = [f'Upload:   {path} has "{target.title}"{scale} for {filled} of {len(roster.people)}']
    for heading, names in (("It changes", changed), ("It leaves the grades of", untouched)):
        notes += [f"  {heading}: {'; '.join(names)}"] * bool(names)
    return notes


def _grade(result: Result, target: Column, layout: Layout) -> str:
    if not result.is_final:
        return layout.excused * result.excused
    full = sum(exercise.points for exercise in result.exercises.values())
    scale = target.points / full if target.points and full else 1
    return number(round((result.score or 0) * scale, 2))


def _as_exported(table: list[list[str]], roster: Roster) -> bytes:
    text = roster.export.text
    bom, ending = sheets.BOM * text.startswith(sheets.BOM), "\r" * ("\r\n" in text) + "\n"
    table_text = sheets.joined(table, roster.sheet.separator, ending)
    return (bom + table_text).encode(roster.export.encoding)


def _as_text(cell: str) -> str:
    return cell if re.fullmatch(r"-[\d.,]*", cell) else as_cell(cell)


def _ours(assignment: Assignment, path: Path) -> Path:
    return assignment.records / path.name.removeprefix(f"{assignment.name}.")
