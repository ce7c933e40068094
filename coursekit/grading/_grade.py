"""`coursekit grade`: log a batch of submissions, or take one back, and report on the class."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from coursekit.grading import _course
from coursekit.grading.intake import adjustments, files, sheets
from coursekit.grading.intake.rosters import Register
from coursekit.grading.reports import feedback, news, table, upload
from coursekit.grading.reports.scores import Result
from coursekit.grading.running import guard
from coursekit.grading.running.grader import grade_all
from coursekit.grading.running.sandbox import Died, Sandbox
from coursekit.grading.setting import master
from coursekit.grading.store import log as entries
from coursekit.grading.store.folder import Assignment, digest
from coursekit.grading.store.gradebook import Gradebook
from coursekit.grading.store.log import Batch, Log, Undo


@dataclass(frozen=True)
class Options:
    """The command's flags. One that is None keeps its earlier value."""

    roster: list[Path] | None
    section: str | None
    column: str | None
    undo: bool
    late_penalty: str | None
    due: str | None
    late: bool
    unconfined: bool
    roster_encoding: str
    zip_encoding: str


def grade(assignment: Assignment, submissions: Path, options: Options) -> None:
    """Grade what is new or changed, then write the tables and the feedback for everyone."""
    if not assignment.source.exists():
        raise ValueError(f"there is no master {assignment.source}: run `coursekit assign` first")
    due = adjustments.deadline(options.due) if options.due not in (None, "none") else None
    readable = None if options.unconfined else guard.readable([assignment.root, submissions])
    with Sandbox(readable) as sandbox:
        source = master.load(assignment)
        if not options.unconfined:
            guard.require_confinement(sandbox)
        with _course.opened(assignment.root) as log, Gradebook(assignment) as gradebook:
            gradebook.log_changes(log)
            register = _choose(assignment, options, log, now := datetime.now())
            lines = _take_in(assignment, submissions, options, log, now)
            students = _course.students(assignment, log, register)
            master.register(source, assignment)
            with _unless_open([]):
                upload.remove(assignment)
            log.save()  # only now, since any of those steps may refuse
            adjustments.add(assignment.root, [])
            if options.due:
                gradebook.set_due(due)
            try:
                count, refused = grade_all(assignment, source, students, log, gradebook, sandbox)
            except Died as error:
                raise ValueError(f"{error}. Run the same command again to carry on") from None
            results = _course.results(assignment, source, log, register, gradebook, refused)
            _show(assignment, results, gradebook)
            _report(
                assignment, source, register, log, results, [f"Ran the work of {count}.", *lines]
            )


def _take_in(
    assignment: Assignment, submissions: Path, options: Options, log: Log, now: datetime
) -> list[str]:
    """Add a batch or its undoing to the log, in memory."""
    place, batches = digest(str(submissions.resolve())), log.batches(assignment.name).values()
    earlier = [batch for batch in batches if batch.place == place]
    if options.undo:
        if submissions.resolve() == assignment.submitted:
            raise ValueError(
                f"{submissions} is the course's own copy of the work, so it cannot be undone"
            )
        if not earlier:
            raise ValueError(f"nothing in the grades of {assignment.name} came from {submissions}")
        log.entries.append(Undo(assignment.name, place))
        again = f"What {submissions} held before still counts. Repeat --undo to take that back too."
        return [again] * (len(earlier) > 1)
    found = files.take_in(submissions, assignment, log, options.zip_encoding)
    known = [upload for _, batch in log.of(Batch, assignment.name) for upload in batch.uploads]
    copies = {u.content for u in known if not u.collected}  # under `submitted`, for Formgrader
    found = [u for u in found if not u.collected or u.stamp or u.content not in copies]
    if not earlier or {u.key for u in earlier[-1].uploads} != {u.key for u in found}:
        uploads = tuple(replace(upload, late=options.late) for upload in found)
        log.entries.append(Batch(assignment.name, place, uploads, now))
    elif options.late and not any(upload.late for upload in earlier[-1].uploads):
        return ["Nothing here is new, so --late changes nothing. To make it late, --undo it first."]
    return []


def _choose(assignment: Assignment, options: Options, log: Log, now: datetime) -> Register:
    """Add the rosters and the options to the log, in memory."""
    name, paths = assignment.name, options.roster or []
    if options.section and len(paths) != 1:
        raise ValueError("--section names the section of one roster: give one --roster FILE")
    for path in paths:
        log.entries += sheets.exports(
            path, options.roster_encoding, name, options.section or "", now
        )
    register, before = Register(log), log.options(name)
    if options.column is not None and not register.rosters:
        raise ValueError("--column names a column of the roster: give --roster FILE too")
    if options.column:
        upload.column(register.rosters[-1], name, options.column)
    column = before.column if options.column is None else options.column
    penalty = before.penalty if options.late_penalty is None else options.late_penalty
    log.entries += {entries.Options(name, column, penalty)} - {before}
    return register


def _show(assignment: Assignment, results: list[Result], gradebook: Gradebook) -> None:
    for result in results:
        if graded := result.graded:
            graded.marks, graded.comments, graded.waiting = (
                result.marks,
                result.comments,
                result.waiting,
            )
            folder = assignment.file("submitted", result.student.account).parent
            stamp = assignment.course.get_existing_timestamp(str(folder))
            gradebook.show(result.student.account, graded, result.penalty, stamp)
    gradebook.db.commit()


def _report(
    assignment: Assignment,
    source: master.Source,
    register: Register,
    log: Log,
    results: list[Result],
    lines: list[str],
) -> None:
    """Write every file that can be written, and then fail if one could not."""
    blocked: list[str] = []
    rows = table.rows(source, results)
    lines += news.lines(results, rows, table.last(assignment), register)
    with _unless_open(blocked):
        feedback.write_all(assignment, results)
        lines.append(f"Feedback: {assignment.feedback_zip}, and the folders beside it")
    with _unless_open(blocked):
        table.write(assignment, source, rows)
        lines.append(f"Grades:   {assignment.table}")
    title, full = log.options(assignment.name).column, sum(source.points.values())
    with _unless_open(blocked):
        upload.remove(assignment)
    for section in register.sections:
        with _unless_open(blocked):
            lines += upload.write(assignment, register, section, title, results, full)
    print(*map(table.printable, lines), sep="\n")
    if blocked:
        names = ", ".join(dict.fromkeys(blocked))
        raise ValueError(
            f"{names} could not be replaced, and is out of date. Close it, and grade again"
        )


@contextmanager
def _unless_open(blocked: list[str]) -> Iterator[None]:
    """On Windows, a file that is open in Excel cannot be replaced."""
    try:
        yield
    except PermissionError as error:
        blocked.append(str(error.filename2 or error.filename))
