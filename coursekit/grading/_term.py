"""`coursekit term`: every assignment's scores in one table, and what the class found hard."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from coursekit.grading import _platforms, _roster
from coursekit.grading._folder import Assignment, write_table
from coursekit.grading._platforms.base import Person
from coursekit.grading._report import as_csv, printable
from coursekit.grading._results import Result, number, results
from coursekit.grading._source import exercise_of
from coursekit.interactive.text import as_cell


@dataclass
class _Row:
    name: str
    id: str
    results: dict[str, Result] = field(default_factory=dict)  # by assignment


def term(root: Path) -> None:
    """Write `term.csv` from the gradebook as it now stands, and print each assignment's summary."""
    names = sorted(path.parent.name for path in root.glob(".coursekit/*/students"))
    if not names:
        raise ValueError(f"nothing has been graded in {root}: run `coursekit grade` first")
    rows: dict[object, _Row] = {}
    full = {}
    for name in sorted(names, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name)):
        assignment = Assignment(root, name)
        roster = _roster.remembered(assignment)
        with assignment.gradebook() as gradebook:
            notebook = gradebook.find_notebook(name, name)
            points = {c.name: c.max_score for c in (*notebook.grade_cells, *notebook.task_cells)}
            found = results(assignment, gradebook, roster, points)
        full[name] = sum(points.values())
        _add(rows, name, found, roster.layout.people if roster else [])
        print(*map(printable, _summary(name, found, full[name])), "", sep="\n")
    table = [
        ["student", "id", *(f"{n} ({full[n]:g})" for n in full), "total", "max_total", "notes"]
    ]
    for row in sorted(rows.values(), key=lambda row: row.name.casefold()):
        scores = [r.score if (r := row.results.get(name)) and r.marks else None for name in full]
        totals = [sum(filter(None, scores)), sum(full.values())]
        notes = "; ".join(f"{name}: {n}" for name in full for n in _notes(row.results.get(name)))
        table.append([as_cell(row.name), as_cell(row.id), *map(number, scores + totals), notes])
    write_table(root / "term.csv", as_csv(table), root / ".coursekit" / "term.csv")
    print(f"The table of {len(rows)} students: {root.resolve() / 'term.csv'}")


def _add(rows: dict[object, _Row], name: str, found: list[Result], people: list[Person]) -> None:
    """Give everyone on the roster a row, and put each result in its student's."""
    namesakes = Counter(person.name for person in people)

    def key_of(person: Person) -> object:
        return person.ids[:1] or (person.name, person.number * (namesakes[person.name] > 1))

    for person in people:
        rows.setdefault(key_of(person), _Row(person.name, person.ids[0] if person.ids else ""))
    for result in found:
        label = _platforms.label(result.record.known_by)
        user = label.key if label and label.order and label.key.isdigit() else ""
        key = key_of(result.person) if result.person else user or result.title.casefold()
        if key in rows and name in rows[key].results:
            key = (key, result.student)
        rows.setdefault(key, _Row(result.title, user)).results[name] = result


def _notes(result: Result | None) -> list[str]:
    if not result or not result.marks:
        return ["not graded" if result else "nothing handed in"]
    return ["needs marking"] * result.awaits_marking + [result.lateness] * bool(result.penalty)


def _summary(name: str, found: list[Result], full: float) -> list[str]:
    """The exercises, hardest first, by the share of their points that marked work earned."""
    graded = [result for result in found if result.marks]
    if not graded:
        return [f"{name}: nothing graded"]
    mean = fmean(result.score for result in graded)
    entries = []
    for exercise in (e for e, mark in graded[0].marks.items() if mark.points):
        marks = [r.marks[exercise] for r in graded if not r.marks[exercise].unmarked]
        share = fmean((mark.score or 0) / mark.points for mark in marks) if marks else None
        notes = [f"{len(graded) - len(marks)} still to be marked"] * (len(marks) < len(graded))
        entries.append((share, exercise, "; ".join(notes + _commonest(exercise, graded))))
    width = max((len(exercise) for _, exercise, _ in entries), default=0)
    lines = [f"{name}: {len(graded)} graded, mean {mean:.1f} of {full:g}. Hardest first:"]
    for share, exercise, note in sorted(entries, key=lambda e: (e[0] is None, e[0] or 0, e[1])):
        shown = "–" if share is None else f"{share:.0%}"
        lines.append(f"  {shown:>4}  {exercise:<{width}}  {note}".rstrip())
    return lines


def _commonest(exercise: str, graded: list[Result]) -> list[str]:
    """The failed check that cost most students points. Messages may differ in their numbers."""
    kinds = defaultdict(list)
    for result in graded:
        mark = result.marks[exercise]
        failed = [m for name, m in result.record.messages.items() if exercise_of(name) == exercise]
        if failed and (mark.score or 0) < mark.points:
            message = " ".join(failed[-1].split())  # the check comes after its answer
            kinds[re.sub(r"[-+]?\d[\d.e+-]*", "", message.partition(", got ")[0])].append(message)
    messages = max(kinds.values(), key=len, default=[])
    return [f"{len(messages)} failed with: {m[:120]}" for m, _ in Counter(messages).most_common(1)]
