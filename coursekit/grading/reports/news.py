"""What `coursekit grade` tells the instructor: what has changed, and what is still to do."""

from coursekit.grading.intake.rosters import Register
from coursekit.grading.reports.scores import Result
from coursekit.grading.reports.table import listed


def changes(rows: list[list[str]], before: list[list[str]]) -> list[str]:
    """The rows with a note or no score, less those that the last run had."""
    known = {tuple(row[:3]) for row in before}
    noted = [row for row in rows if not row[3] or "; " in row[2]]
    new = [row for row in noted if tuple(" ".join(cell.split()) for cell in row[:3]) not in known]
    old = [f"Earlier notes that still stand: {len(noted) - len(new)}, in the table"]
    return [f"{row[1] or row[0]}: {row[2]}" for row in new] + old * (new != noted)


def standing(results: list[Result], register: Register, given: set[str]) -> list[str]:
    """`given` are the keys of the files in this run's folder or zip."""
    graded = [result for result in results if result.graded and not result.excused]
    final = sum(result.is_final for result in graded)
    replaced = (u for r in results for u in r.refused if str(u.place) not in listed(r))
    lists = {"Passed over, for a later folder or zip": [u.path for u in replaced if u.key in given]}
    for result in results:
        student, section = result.student, register.section_of.get(result.student.key)
        if section and not student.arrivals and not result.excused:
            heading = "Handed in nothing" + f" in {section}" * (len(register.sections) > 1)
            lists.setdefault(heading, []).append(register.describe(student.key))
        elif register.sections and not section and result.graded:
            lists.setdefault("In no section, so in no upload", []).append(student.title)
    lines = [f"{title} ({len(each)}): {'; '.join(each)}" for title, each in lists.items() if each]
    return [*lines, f"Final scores: {final}. Needing marks or a look: {len(graded) - final}"]
