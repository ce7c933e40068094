"""The term's table of every assignment's scores, and what the class found hard."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from natsort import natsorted
from tabulate import tabulate

from coursekit.grading.intake.names import plain_id
from coursekit.grading.intake.rosters import Register
from coursekit.grading.reports import weights
from coursekit.grading.reports.scores import Result, number
from coursekit.grading.setting.roles import exercise_of
from coursekit.interactive.text import as_cell


def rows(
    results: dict[str, list[Result]], full: dict[str, float], register: Register, root: Path
) -> list[list[str]]:
    """A header, and a row for each student. Both dictionaries are by assignment.

    With the weights in `root`, each row ends with a final mark, and the rows go by section.
    """
    students: dict[str, dict[str, Result]] = defaultdict(dict)
    for name, found in results.items():
        for result in found:
            student = result.student  # whom Moodle and Blackboard number afresh for each assignment
            key = student.key if student.enrolled or student.id else student.title.casefold()
            students[student.key if name in students[key] else key][name] = result
    sections = len(register.sections) > 1
    ids = defaultdict(set)
    for key, result in ((key, result) for key, own in students.items() for result in own.values()):
        ids[plain_id(result.student.id or result.student.name)].add(key)
    columns = weights.read(root, full, ids | register.by_name | register.by_id)
    strays = {name for name in full if not all(r.student.enrolled for r in results[name])}
    added = {f"{c.title} ({c.full:g})": c.marks for c in columns if c.marks is not None}
    table = []
    for key, own in students.items():
        student = next(iter(own.values())).student
        scores = [own[name].score if name in own else None for name in full]
        owed = [full[name] for name in full if name not in own or not own[name].excused]
        notes = [f"{name}: {note}" for name in full for note in _notes(own.get(name))]
        notes += [f"{title}: no mark" for title, marks in added.items() if key not in marks]
        final = weights.final(columns, key, own, strays if register.sections else set())
        more = [*(marks.get(key) for marks in added.values()), final]
        ending = [m if isinstance(m, str) else number(m) for m in more] * bool(columns)
        names = [student.name if student.id else student.title, student.id]
        section = [register.section_of.get(student.key, "")] * sections
        totals = map(number, [*scores, sum(filter(None, scores)), sum(owed)])
        table.append([*map(as_cell, names), *totals, "; ".join(notes), *section, *ending])
    titles = [f"{name} ({points:g})" for name, points in full.items()]
    header = ["student", "id", *titles, "total", "max_total", "notes", *["section"] * sections]
    table.sort(key=lambda row: (row[0].casefold(), row[1]))
    if columns and sections:
        table = natsorted(table, key=lambda row: row[len(header) - 1])
    return [header + [*map(as_cell, added), "final"] * bool(columns), *table]


def summary(name: str, results: list[Result], full: float) -> list[str]:
    """The exercises, hardest first, by the share of their points that marked work earned."""
    graded = [result for result in results if result.score is not None]
    if not graded:
        return [f"{name}: nothing graded"]
    entries = []
    for exercise in (name for name, each in graded[0].exercises.items() if each.points):
        each = [result.exercises[exercise] for result in graded]
        shares = [
            (e.score or 0) / e.points for e in each if e.points and not (e.unmarked or e.doubt)
        ]
        notes = [f"{len(each) - len(shares)} still to be marked"] * (len(shares) < len(each))
        entries.append(
            (
                fmean(shares) if shares else 2.0,
                exercise,
                "; ".join(notes + _commonest(exercise, graded)),
            )
        )
    table = [("–" if share == 2 else f"{share:.0%}", *rest) for share, *rest in sorted(entries)]
    lines = tabulate(table, tablefmt="plain", colalign=["right"] * bool(table)).splitlines()
    mean = fmean(result.score or 0 for result in graded)
    return [
        f"{name}: {len(graded)} graded, mean {mean:.1f} of {full:g}. Hardest first:",
        *(f"  {line}" for line in lines),
    ]


def _notes(result: Result | None) -> list[str]:
    if result and result.excused:
        return ["excused"]
    if result and result.student.objection:
        return [f"not graded: {result.student.objection}"]
    if not result or result.score is None:
        return ["not graded" if result and result.student.arrivals else "nothing handed in"]
    doubts = [e.doubt for e in result.exercises.values() if e.doubt] + result.doubts
    late = [f"late: {result.penalty:g} taken off"] * bool(result.penalty)
    return (
        ["needs marking"] * bool(result.unmarked)
        + [f"needs a look ({d})" for d in doubts[-1:]]
        + late
    )


def _commonest(exercise: str, graded: list[Result]) -> list[str]:
    """The failed check that cost most students points. Messages may differ in their numbers."""
    kinds = defaultdict(list)
    for result in graded:
        each, messages = result.exercises[exercise], result.graded.messages if result.graded else {}
        failed = [message for name, message in messages.items() if exercise_of(name) == exercise]
        if failed and (each.score or 0) < each.points:
            message = " ".join(failed[-1].split())  # the check comes after its answer
            kinds[re.sub(r"[-+]?\d[\d.e+-]*", "", message.partition(", got ")[0])].append(message)
    commonest = max(kinds.values(), key=len, default=[])
    return [
        f"{len(commonest)} failed with: {m[:120]}" for m, _ in Counter(commonest).most_common(1)
    ]
