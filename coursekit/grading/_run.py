"""Run each student's notebook, several at once, and record it as it ends."""

import copy
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace

import nbformat
from jupyter_core.utils import ensure_event_loop
from nbgrader.api import Gradebook

from coursekit.content.cores import kernels_at_once
from coursekit.grading import _execute, _history, _marks, _platforms, _reading, _rebuild, _source
from coursekit.grading._folder import Assignment, digest, write
from coursekit.grading._records import Record, Upload
from coursekit.grading._report import printable
from coursekit.grading._students import Student
from coursekit.grading._submissions import File, Refused


@dataclass(frozen=True)
class Run:
    """What the grading of every student shares."""

    assignment: Assignment
    source: _source.Source
    master: str
    batch: str
    version: str  # of the batch
    collected: bool  # the submissions are the course's own `submitted` folder
    records: dict[str, Record]
    entered: set[str]
    stop: threading.Event = field(default_factory=threading.Event)


@dataclass
class _Outcome:
    student: str
    record: Record
    content: bytes = b""  # of the notebook that counts
    notebook: nbformat.NotebookNode | None = None  # if it was run to its end
    offered: bytes = b""  # this batch's notebook, whether or not it counts
    path: str = ""  # of that one


def grade_all(run: Run, students: list[Student], gradebook: Gradebook) -> list[str]:
    """Grade and record them, and return a line for each file that lost to another batch's."""
    loops = []  # jupyter_client runs one in each thread, and never closes it
    pool = ThreadPoolExecutor(
        kernels_at_once(), initializer=lambda: loops.append(ensure_event_loop())
    )
    lines = []
    try:
        finished = as_completed([pool.submit(_grade_one, run, student) for student in students])
        for count, future in enumerate(finished, 1):
            outcome = future.result()
            _save(run, outcome, gradebook)
            kept = "unchanged" if outcome.record.graded else "not graded"
            done = "run" if outcome.notebook else kept
            print(printable(f"[{count}/{len(students)}] {outcome.record.name}: {done}"), flush=True)
            lines += _replacement(run, outcome)
    finally:
        run.stop.set()
        pool.shutdown(cancel_futures=True)
        for loop in loops:
            loop.close()
    return sorted(lines)


def _grade_one(run: Run, student: Student) -> _Outcome:
    """Add the student's best file to their history, and grade whichever notebook then counts."""
    record = copy.deepcopy(run.records.get(student.id) or Record(student.name, student.tag, ""))
    if student.files:
        record.name, record.tag, record.batch = student.name, student.tag, run.batch
        record.known_by = record.known_by or str(student.files[0].path)
        record.id = student.roster_id or record.id
        record.refused = [entry for entry in record.refused if entry[2] != run.batch]
    if student.objection and not record.uploads:
        record.refused += [[str(file.path), student.objection, run.batch] for file in student.files]
    elif file := _best(run, student.files, record):
        path = str(file.path)
        try:
            content, _, notes = _open(run, file)
            uploads = _history.added(record.uploads, path, digest(content), run.version)
            offer = _Outcome(
                student.id, replace(record, uploads=uploads), offered=content, path=path
            )
            return _settle(run, offer, [*student.notes, *notes])
        except Exception as error:
            record.refused.insert(0, [path, _reason(error), run.batch])
    spoilt = [path for path, _, batch in record.refused if batch == run.batch]
    record.uploads = _history.without(record.uploads, run.batch, spoilt)
    while upload := _history.counting(record.uploads):
        try:
            return _settle(run, _Outcome(student.id, record), [])
        except Exception as error:
            record.refused.append([upload.path, _reason(error), record.batch])
            record.uploads.remove(upload)
    record.graded = None
    return _Outcome(student.id, record)


def _best(run: Run, files: list[File], record: Record) -> File | None:
    """The newest upload that has any answers; of equals, the fullest. The rest are refused."""
    usable = []
    for file in files:
        try:
            answered = _open(run, file)[1]
            usable.append((answered > 0, _platforms.order(file.path), answered, file.recency, file))
        except Exception as error:
            record.refused.append([str(file.path), _reason(error), run.batch])
    if not usable:
        return None
    *others, (_, _, most, _, best) = sorted(usable, key=lambda entry: entry[:4])
    for _, _, answered, _, other in others:
        kind = "an older upload with more answers" if answered > most else "duplicate"
        reason = f"{kind}, this student also handed in {best.path.name}"
        record.refused.append([str(other.path), reason, run.batch])
    return best


def _open(run: Run, file: File) -> tuple[bytes, int, list[str]]:
    """The notebook in a file, how many answers it has, and notes. Of a zip's, the fullest."""
    found, errors = [], []
    for notebook in file.notebooks():
        try:
            found.append((_work(run, notebook.read()).answered, notebook.recency, notebook))
        except Refused as error:
            errors.append(error)
    if not found:
        raise errors[0]
    answered, _, best = max(found, key=lambda entry: entry[:2])
    notes = [f"the fullest of {len(found)} notebooks in its zip"] * (len(found) > 1)
    return best.read(), answered, notes


def _work(run: Run, content: bytes) -> _rebuild.Work:
    return _rebuild.sort_out(_reading.cells(content, run.assignment.name), run.source)


def _settle(run: Run, outcome: _Outcome, notes: list[str]) -> _Outcome:
    """Run the notebook that counts, unless its marks are there. `notes` are on the offered one."""
    student, record = outcome.student, outcome.record
    upload = _history.counting(record.uploads) or Upload("", "", [])
    stored = student in run.entered and run.assignment.file("autograded", student).exists()
    current = stored and (record.content, record.master) == (upload.content, run.master)
    if digest(outcome.offered) == upload.content:
        outcome.content = outcome.offered
    elif not current:
        outcome.content, notes = _history.copy_of(run.assignment, student, upload.content), []
    if outcome.content:
        work = _work(run, outcome.content)
        if not current:
            rebuilt = _rebuild.rebuild(work, run.source)
            outcome.notebook, record.messages = _execute.execute(rebuilt, run.source, run.stop)
            record.doubts = _doubts(work, outcome.notebook, record.messages)
        record.notes = notes + work.notes
    record.graded = record.known_by = upload.path
    record.content, record.master = upload.content, run.master
    return outcome


def _reason(error: Exception) -> str:
    """Whatever one file does, the rest of the class is graded."""
    if isinstance(error, Refused):
        return str(error)
    return f"the grader failed on it ({type(error).__name__}: {error})"


def _doubts(
    work: _rebuild.Work, notebook: nbformat.NotebookNode, messages: dict[str, str]
) -> dict[str, str]:
    """The marks of 0 that correct work might have been given, each with the sign of it."""
    doubts = dict.fromkeys(work.mislaid, "its cell is blank, but there is text elsewhere")
    for name, answers in _marks.answers_by_mark(notebook).items():
        if name not in messages:
            continue
        errors = [messages.get(i, "") for i in (*map(_source.grade_id, answers), name)]
        if absent := [error for error in errors if error.startswith("ModuleNotFoundError")]:
            doubts[name] = absent[0]
        elif name in work.passed and not messages[name].startswith(_execute.HIDDEN):
            doubts[name] = "its check passed in the student's copy, but fails here"
    return doubts


def _save(run: Run, outcome: _Outcome, gradebook: Gradebook) -> None:
    """The record goes last: until it is there, a later run takes the student as not yet graded."""
    assignment, student = run.assignment, outcome.student
    if outcome.offered and outcome.offered != outcome.content:
        _history.shelve(assignment, student, outcome.offered)
    if outcome.notebook:
        if not run.collected:
            _history.keep(assignment, student, outcome.content)
        write(assignment.file("autograded", student), nbformat.v4.writes(outcome.notebook) + "\n")
        _marks.enter(gradebook, assignment.name, student, outcome.notebook, outcome.record)
    if outcome.content:  # Formgrader takes work as graded if these two times agree
        folder = assignment.file("submitted", student).parent
        time = assignment.course.get_existing_timestamp(str(folder))
        gradebook.update_or_create_submission(assignment.name, student, timestamp=time)
    assignment.save_record(student, outcome.record)


def _replacement(run: Run, outcome: _Outcome) -> list[str]:
    before, now = run.records.get(outcome.student), outcome.record
    if outcome.offered and digest(outcome.offered) != now.content:
        if _platforms.order(now.graded or "") > _platforms.order(outcome.path) > 0:
            return [f"Passed over {outcome.path}: {now.graded} is newer."]
        return [
            f"Passed over {outcome.path}: a later folder or zip replaced it. If that was a "
            "mistake, give that one with --undo."
        ]
    if before and before.graded and now.graded and before.content != now.content:
        other = "another file of that name" if before.graded == now.graded else now.graded
        return [f"Replaced the work of {now.name}: {before.graded} gives way to {other}."]
    return []
