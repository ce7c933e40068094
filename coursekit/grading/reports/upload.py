"""For each section, a file that its platform imports: who the students are, and one grade."""

import re
from pathlib import Path

from coursekit.grading.intake import sheets
from coursekit.grading.intake.names import runs, words
from coursekit.grading.intake.platforms import plain
from coursekit.grading.intake.platforms.base import Column, points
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
    if layout.one_assignment:
        return layout.columns[0]
    wanted = "".join(words(title or assignment))
    found = [c for c in layout.columns if title and header[c.index] == title.strip()]
    found = found or [c for c in layout.columns if "".join(words(c.title)) == wanted]
    if not found and layout.platform == plain.NAME:
        scaled = [c for c in layout.columns if c.points and wanted in runs(words(c.title))]
        found = scaled or [Column(len(header), title or assignment)]
    found = found or [c for c in layout.columns if wanted in runs(words(c.title))]
    if len(found) == 1:
        return found[0]
    titles = ", ".join(f'"{header[c.index]}"' for c in found or layout.columns) or "none"
    raise ValueError(
        f'the roster has {len(found) or "no"} columns for "{title or assignment}". Name one with '
        f"--column (it has {titles}), or give --roster with a newer export"
    )


def newest(register: Register, assignment: str) -> dict[str, Roster]:
    """Each section's last roster, or its last that serves this assignment."""
    return {
        section: max(rosters, key=lambda roster: (roster.serves(assignment), roster.position))
        for section, rosters in register.sections.items()
    }


def remove(assignment: Assignment) -> None:
    """Until they are written again, there is none that might be out of date."""
    for path in assignment.table.parent.glob(f"{assignment.name}.*upload.csv"):
        write_table(path, None, _ours(assignment, path))


def write(
    assignment: Assignment,
    register: Register,
    section: str,
    title: str,
    results: list[Result],
    full: float,
) -> list[str]:
    """Write a section's file, and return what the instructor should know before uploading it."""
    roster, several = newest(register, assignment.name)[section], len(register.sections) > 1
    sheet, layout = roster.sheet, roster.sheet.layout
    try:
        target = column(roster, assignment.name, title)
        if layout.platform != plain.NAME and not (target.points and full):
            raise ValueError(
                f'the export does not say how many points "{target.title}" has: set them, and export again'
            )
    except ValueError as error:
        return [f"There is no file to upload{f' for {section}' * several}, since {error}."]
    scale = target.points / full if target.points and full else 1.0
    ours = {
        r.student.key: r
        for r in results
        if register.section_of.get(r.student.key, section) == section
    }
    kept = sorted({*layout.identity, target.index})
    table = [[*sheet.header, target.title], *(sheet.rows[i] for i in layout.lead)]
    filled, changed, untouched = 0, [], []
    for key, person in roster.people.items():
        row, result = [*sheet.rows[person.row][: len(sheet.header)], ""], ours.get(key)
        was, cell = row[target.index], ""
        if result and result.excused:
            cell = layout.excused
        elif result and result.is_final:
            cell, filled = number(round((result.score or 0) * scale, 2)), filled + 1
        has_grade = was not in ("", "-", "Needs Grading")
        if has_grade and not cell and layout.platform != plain.NAME:  # a blank might erase it
            untouched.append(register.describe(key))
            continue
        if has_grade and cell and was != cell and (points(was) != points(cell)):
            changed.append(f"{register.describe(key)}, from {was} to {cell}")
        row[target.index] = cell.replace(".", "," if sheet.separator == ";" else ".")
        table.append(row)
    text = sheets.joined(
        [[_as_text(row[i]) for i in kept] for row in table],
        sheet.separator,
        "\r\n" if "\r\n" in roster.export.text else "\n",
    )
    path = assignment.table.with_suffix(f".{section}" * several + ".upload.csv")
    bom = sheets.BOM * roster.export.text.startswith(sheets.BOM)
    write_table(path, (bom + text).encode(roster.export.encoding), _ours(assignment, path))
    notes = [
        f'Upload:   {path} has "{target.title}" for the {filled} of {len(roster.people)} students whose scores are final.'
    ]
    if scale != 1:
        notes.append(f"  Scores out of {full:g} are scaled to the column's {target.points:g}.")
    if changed:
        notes.append(f"  It changes these grades ({len(changed)}): {'; '.join(changed)}")
    if untouched:
        notes.append(
            f"  These keep the grade that they have ({len(untouched)}): {'; '.join(untouched)}"
        )
    return notes


def _as_text(cell: str) -> str:
    return cell if re.fullmatch(r"-[\d.,]*", cell) else as_cell(cell)


def _ours(assignment: Assignment, path: Path) -> Path:
    return assignment.records / path.name.removeprefix(f"{assignment.name}.")
