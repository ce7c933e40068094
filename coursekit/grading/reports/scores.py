"""The one rule for a score.

It is final only if all that the student handed in was read, and every point was given or withheld
by a check or by the instructor.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from coursekit.grading.intake import adjustments
from coursekit.grading.intake.students import Student
from coursekit.grading.reports.late import Policy
from coursekit.grading.running import shapes
from coursekit.grading.setting.master import Source
from coursekit.grading.setting.roles import exercise_of
from coursekit.grading.store.gradebook import Graded
from coursekit.grading.store.log import Comment, Mark, Upload


@dataclass
class Exercise:
    """`score` is None until some part of it has any."""

    points: float = 0.0
    score: float | None = None
    unmarked: bool = False
    doubt: str = ""


@dataclass
class Result:
    """A student's standing in an assignment. `exercises` is empty if nothing is graded."""

    student: Student
    graded: Graded | None
    refused: dict[Upload, str]
    exercises: dict[str, Exercise] = field(default_factory=dict)
    marks: dict[str, Mark] = field(default_factory=dict)  # these three are by grade ID
    comments: dict[str, Comment] = field(default_factory=dict)
    waiting: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # about the whole
    copies: list[str] = field(default_factory=list)  # notes, which cost nothing
    late: bool = False
    penalty: float = 0.0

    @property
    def excused(self) -> bool:
        return "excused" in self.student.adjustments

    @property
    def earned(self) -> float:
        return sum(exercise.score or 0.0 for exercise in self.exercises.values())

    @property
    def score(self) -> float | None:
        if self.excused or all(exercise.score is None for exercise in self.exercises.values()):
            return None
        return round(self.earned - self.penalty, 6)

    @property
    def unmarked(self) -> list[str]:
        return [name for name, exercise in self.exercises.items() if exercise.unmarked]

    @property
    def is_final(self) -> bool:
        return self.score is not None and not self.waiting and not self.doubts


def results(
    students: list[Student],
    shown: dict[str, Graded],
    refused: dict[str, dict[Upload, str]],
    source: Source,
    policy: Policy,
) -> list[Result]:
    """One for each student. `refused` is by key, for those of whom nothing could be graded."""
    accounts, found = {student.account for student in students}, []
    by_basis = {graded.basis: graded for graded in shown.values()}
    for student in students:
        graded = shown.get(student.account)
        if not graded or graded.basis != student.basis:  # a roster may have renamed the account
            graded = by_basis.get(student.basis)
        if not graded or student.objection or student.key in refused:
            found.append(Result(student, None, refused.get(student.key, {})))
            continue
        uploads = {arrival.upload.key: arrival.upload for arrival in student.arrivals}
        result = Result(student, graded, {uploads[key]: why for key, why in graded.refused.items()})
        _add_up(result, graded, accounts - {student.account})
        penalty, doubt = policy.judge(student, graded)
        result.late = penalty is not None
        result.penalty = round(max(0, min(penalty or 0, result.earned)), 2)
        result.doubts = [doubt] * bool(doubt) + list(_unsettled(student, graded, source))
        found.append(result)
    _note_copies(found, source)
    return found


def number(value: float | None) -> str:
    return "" if value is None else f"{value:g}"


def _add_up(result: Result, graded: Graded, others: set[str]) -> None:
    """Of a cell's marks, the last that was given to this very answer counts, or else the last.

    A member of a group has the others' marks until they are given their own.
    """
    by_hand = sorted(result.student.by_hand, key=lambda entry: entry.account not in others)
    marks = [entry for entry in by_hand if isinstance(entry, Mark)]
    marks.sort(key=lambda mark: mark.answer == graded.answers.get(mark.cell))
    result.marks = {mark.cell: mark for mark in marks if mark.cell in graded.points}
    result.comments = {entry.cell: entry for entry in by_hand if isinstance(entry, Comment)}
    for name, points in graded.points.items():
        exercise = result.exercises.setdefault(exercise_of(name), Exercise())
        score, doubt = graded.checked[name], graded.doubts.get(name, "")
        if (mark := result.marks.get(name)) and mark.score is not None:
            score, doubt = mark.score, _doubt(mark, graded.answers.get(name, ""), points)
        if not points and (not mark or mark.points):  # the exercise is dropped
            score, doubt = 0.0, ""
        exercise.points += points
        exercise.unmarked |= score is None
        exercise.doubt = exercise.doubt or doubt
        if score is not None:
            exercise.score = (exercise.score or 0.0) + score + (mark and mark.extra or 0.0)
        result.waiting += [name] * (score is None or bool(doubt))


def _note_copies(found: list[Result], source: Source) -> None:
    """The members of a group share one file, and that is no copy."""
    alike: dict[tuple[str, str], list[tuple[Result, Upload]]] = defaultdict(list)
    for result, graded in ((result, result.graded) for result in found if result.graded):
        for name in filter(graded.shapes.get, source.points):
            holder = graded.counted[graded.holders.get(name, 0)]
            alike[name, graded.shapes[name]].append((result, holder))
    for (name, code), group in alike.items():
        model = "the master's solution" * (code == shapes.shape(source.model(name)[0].source))
        model = "the book's solution" if code in shapes.in_the_book() else model
        for result, own in group:
            others = [other.student.title for other, upload in group if upload != own]
            names = ", ".join(others[:3]) + f" and {len(others) - 3} more" * (len(others) > 3)
            if model or others:
                result.copies.append(f"{name} matches {model or f'the answer of {names}'}")


def _doubt(mark: Mark, answer: str, points: float) -> str:
    if mark.answer != answer:
        return "the answer has changed since you marked it"
    if mark.score and mark.points != points:
        return f"you gave {mark.score:g} of {mark.points:g}, and it is now worth {points:g}"
    if not 0 <= (mark.score or 0) <= points:
        return f"you gave {mark.score:g} of {points:g}; a bonus goes under Extra credit"
    return ""


def _unsettled(student: Student, graded: Graded, source: Source) -> Iterator[str]:
    """Each reason why other files might count, with the row that settles it."""

    def ignoring(upload: Upload) -> str:
        return student.advice(source.name, f"ignore {adjustments.code(upload)}")

    for upload in (arrival.upload for arrival in student.arrivals):
        if upload.key in graded.unread:
            yield f"{upload.place} was not read, so grade a sound copy, or {ignoring(upload)}"
        if upload.key in student.foreign and upload in graded.counted:
            settle = student.advice(source.name, f"owns {adjustments.code(upload)}")
            made = f"{upload.place} was made under the ID {upload.made_for}"
            yield f"{made}, so {settle} if it counts, or {ignoring(upload)}"
        if upload.key in graded.dropped:
            yield (
                f"the earlier {upload.place} has answers that are now blank, so "
                f"{student.advice(source.name, 'together')} to count them, or {ignoring(upload)}"
            )
    newest = max(arrival.position for arrival in student.arrivals)
    for upload in (arrival.upload for arrival in student.may_own if arrival.position > newest):
        yield f"the later {upload.place} may be theirs, so say who owns it"
    if graded.master != source.digest:
        yield "the master has changed, so run `coursekit grade` again"
