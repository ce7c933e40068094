"""`coursekit grade`: log a batch of submissions, or take one back, and report on the class."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from coursekit.grading._course import Class, opened
from coursekit.grading.intake import adjustments, files, sheets
from coursekit.grading.intake.rosters import Register
from coursekit.grading.reports import feedback, news, table, upload
from coursekit.grading.reports.scores import Result
from coursekit.grading.running import guard
from coursekit.grading.running.grader import Grader
from coursekit.grading.running.sandbox import Sandbox
from coursekit.grading.setting import master
from coursekit.grading.store.folder import Assignment, digest
from coursekit.grading.store.gradebook import Gradebook
from coursekit.grading.store.log import Batch, Log, Reported, Undo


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
    readable = None if options.unconfined else guard.readable([assignment.root, submissions])
    with Sandbox(readable) as sandbox:
        source = master.load(assignment)
        if source.has_notebook and not options.unconfined:
            guard.require_confinement(sandbox)
        with opened(assignment.root) as log, Gradebook(assignment) as gradebook:
            gradebook.log_changes(log)
            register = _choose(assignment, options, log, now := datetime.now())
            given = _take_in(assignment, submissions, options, log, now)
            group = Class(assignment, source, log, register, gradebook)
            students = group.students()
            master.register(source, assignment, gradebook)
            with _unless_open([]):
                upload.remove(assignment)
            log.save()  # only now, since any of those steps may refuse
            adjustments.add(assignment.root, [])
            if options.due:
                gradebook.set_due(log.options(assignment.name).due)
            refused = Grader(assignment, log, gradebook).grade(students, source, sandbox)
            _show(group, results := group.results(refused))
            _report(group, results, given)
            if log.undoing(assignment.name) is not None:
                log.save([Reported(assignment.name)])


def _take_in(
    assignment: Assignment, submissions: Path, options: Options, log: Log, now: datetime
) -> set[str]:
    """Add a batch or its undoing to the log, in memory. Returns the keys of the files."""
    place, batches = digest(str(submissions.resolve())), log.batches(assignment.name).values()
    earlier = [batch for batch in batches if batch.place == place]
    if options.undo and log.undoing(assignment.name) == place:
        return set()
    if options.undo:
        if submissions.resolve() == assignment.submitted:
            raise ValueError(f"{submissions} is the course's own, so it cannot be undone")
        if not earlier:
            raise ValueError(f"nothing in the grades of {assignment.name} came from {submissions}")
        log.entries.append(Undo(assignment.name, place))
        if len(earlier) > 1:
            print(f"What {submissions} held before still counts. Repeat --undo to take that back.")
        return set()
    found = files.take_in(submissions, assignment, log, options.zip_encoding)
    # The course puts copies under `submitted` for Formgrader, and those are no new work.
    copies = {upload.content for upload in log.uploads(assignment.name) if not upload.collected}
    found = [u for u in found if not u.collected or u.stamp or u.content not in copies]
    if not earlier or {u.key for u in earlier[-1].uploads} != {u.key for u in found}:
        uploads = tuple(replace(upload, late=options.late) for upload in found)
        log.entries.append(Batch(assignment.name, place, uploads, now))
    elif options.late and not any(upload.late for upload in earlier[-1].uploads):
        print("Nothing here is new, so --late changes nothing. To make it late, --undo it first.")
    return {upload.key for upload in found}


def _choose(assignment: Assignment, options: Options, log: Log, now: datetime) -> Register:
    """Add the rosters and the options to the log, in memory."""
    name, paths = assignment.name, options.roster or []
    if options.section and len(paths) != 1:
        raise ValueError("--section names the section of one roster: give one --roster FILE")
    encoding, section = options.roster_encoding, options.section or ""
    new = [each for path in paths for each in sheets.exports(path, encoding, name, section, now)]
    log.entries += new
    register, chosen = Register(log), log.options(name)
    if options.column is not None:
        if not register.rosters:
            raise ValueError("--column names a column of the roster: give --roster FILE too")
        named = [s for s, rosters in register.sections.items() if rosters[-1].export in new]
        for each in named or register.sections:
            upload.column(register.newest(each, name), name, options.column)
        columns = dict(chosen.columns) | dict.fromkeys(named or register.sections, options.column)
        chosen = replace(chosen, columns=tuple(columns.items()))
    if options.late_penalty is not None:
        chosen = replace(chosen, penalty=options.late_penalty)
    if options.due:
        due = None if options.due == "none" else adjustments.deadline(options.due)
        chosen = replace(chosen, due=due)
    log.entries += {chosen} - {log.options(name)}
    return register


def _show(group: Class, results: list[Result]) -> None:
    """Bring Formgrader up to date."""
    for result in results:
        if graded := result.graded:
            graded.marks, graded.comments = result.marks, result.comments
            graded.waiting = result.waiting
            group.gradebook.show(result.student.account, graded, result.penalty)
    group.gradebook.db.commit()


def _report(group: Class, results: list[Result], given: set[str]) -> None:
    """Write every file that can be written, and then fail if one could not."""
    assignment, register, blocked = group.assignment, group.register, list[str]()
    rows, options = table.rows(group.source, results), group.log.options(assignment.name)
    lines = news.changes(rows, table.last(assignment)) + news.standing(results, register, given)
    with _unless_open(blocked):
        feedback.write_all(assignment, group.source, results)
        lines.append(f"Feedback: {assignment.feedback_zip}, and the folders beside it")
    with _unless_open(blocked):
        table.write(assignment, group.source, rows)
        lines.append(f"Grades:   {assignment.table}")
    with _unless_open(blocked):
        upload.remove(assignment)
    for section in register.sections:
        title = dict(options.columns).get(section, options.column)
        with _unless_open(blocked):
            lines += upload.write(assignment, register, section, title, results)
    print(*map(table.printable, lines), sep="\n")
    if blocked:
        names = ", ".join(dict.fromkeys(blocked))
        raise ValueError(f"{names} could not be replaced, so is old: close it, and grade again")


@contextmanager
def _unless_open(blocked: list[str]) -> Iterator[None]:
    """On Windows, a file that is open in Excel cannot be replaced."""
    try:
        yield
    except PermissionError as error:
        blocked.append(str(error.filename2 or error.filename))
