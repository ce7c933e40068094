"""What `coursekit grade` tells the instructor: the counts, and the rows that have changed."""

from coursekit.grading.intake.rosters import Register
from coursekit.grading.reports.scores import Result


def lines(
    results: list[Result], rows: list[list[str]], before: list[list[str]], register: Register
) -> list[str]:
    known = {tuple(row[:3]) for row in before}
    noted = [row for row in rows if not row[3] or "; " in row[2]]
    new = [row for row in noted if tuple(" ".join(cell.split()) for cell in row[:3]) not in known]
    found = [f"{row[1] or row[0]}: {row[2]}" for row in new]
    if len(new) < len(noted):
        found.append(f"{len(noted) - len(new)} earlier notes still stand, in the table of grades.")
    graded = [result for result in results if result.graded and not result.excused]
    final = sum(result.is_final for result in graded)
    found.append(f"{final} scores are final; {len(graded) - final} need marking or a look.")
    for section in register.sections:
        ours = [r for r in results if register.section_of.get(r.student.key) == section]
        missing = [
            register.describe(r.student.key) for r in ours if not (r.student.arrivals or r.excused)
        ]
        where = f" in {section}" * (len(register.sections) > 1)
        found += [f"Handed in nothing{where} ({len(missing)}): {'; '.join(missing)}"] * bool(
            missing
        )
    if register.sections and (
        left := [r.student.title for r in graded if r.student.key not in register.section_of]
    ):
        found.append(f"In no section, so in no upload ({len(left)}): {'; '.join(left)}")
    return found
