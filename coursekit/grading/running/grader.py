"""Grade the students whose work has changed, several at once, and enter each as it ends."""

import json
import shutil
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress

from tqdm import tqdm

from coursekit.content.cores import kernels_at_once
from coursekit.grading.intake.students import Student
from coursekit.grading.running.marking import Marker, Outcome
from coursekit.grading.running.sandbox import Sandbox
from coursekit.grading.setting.master import Source
from coursekit.grading.store.folder import Assignment, digest, write
from coursekit.grading.store.gradebook import Gradebook
from coursekit.grading.store.log import Batch, Log, Upload


def grade_all(
    assignment: Assignment,
    source: Source,
    students: list[Student],
    log: Log,
    gradebook: Gradebook,
    sandbox: Sandbox,
) -> tuple[int, dict[str, dict[Upload, str]]]:
    """How many were run, and by key the refused files of those of whom nothing could be graded."""
    refused = {s.key: {a.upload: s.objection for a in s.arrivals} for s in students if s.objection}
    working = {s.account: s for s in students if s.arrivals and not s.objection}
    for account in gradebook.graded.keys() - working.keys():
        _withdraw(assignment, account, log, gradebook)
    due = [s for s in working.values() if not _is_current(assignment, source, s, gradebook)]
    if not due:
        return 0, refused
    with closing(_outcomes(due, Marker(source, sandbox, log), sandbox)) as outcomes:
        for student, outcome in tqdm(outcomes, "Grading", len(due), unit="student"):
            if student.account in gradebook.graded:
                gradebook.log_changes(log, student.account)
            if outcome.graded:
                _enter(assignment, student, outcome, log, gradebook)
                continue
            refused[student.key] = outcome.refused
            if student.account in gradebook.graded:
                _withdraw(assignment, student.account, log, gradebook)
    return len(due), refused


def _is_current(
    assignment: Assignment, source: Source, student: Student, gradebook: Gradebook
) -> bool:
    graded = gradebook.graded.get(student.account)
    if not graded or graded.retry or not assignment.file("autograded", student.account).exists():
        return False
    return (graded.basis, graded.master) == (student.basis, source.digest)


def _outcomes(
    students: list[Student], marker: Marker, sandbox: Sandbox
) -> Generator[tuple[Student, Outcome], None, None]:
    pool = ThreadPoolExecutor(kernels_at_once())
    try:
        pending = {pool.submit(marker.mark, student): student for student in students}
        for future in as_completed(pending):
            yield pending.pop(future), future.result()
    finally:
        sandbox.stop()
        pool.shutdown(cancel_futures=True)


def _enter(
    assignment: Assignment, student: Student, outcome: Outcome, log: Log, gradebook: Gradebook
) -> None:
    """The notebook goes last: until it is there, a later run takes the student as not graded."""
    assert outcome.graded
    notebook = assignment.file("autograded", student.account)
    shutil.rmtree(notebook.parent, ignore_errors=True)
    gradebook.enter(student.account, outcome.graded)
    for name, upload in outcome.files.items():
        write(notebook.parent / name, log.content(upload.content) or b"")
    if _is_our_copy(assignment, student.account, log):  # Formgrader lists only those who have one
        write(
            assignment.file("submitted", student.account),
            log.content(outcome.graded.counted[0].content) or b"",
        )
    write(notebook, json.dumps(outcome.notebook, ensure_ascii=False))


def _withdraw(assignment: Assignment, account: str, log: Log, gradebook: Gradebook) -> None:
    notebook, copy = assignment.file("autograded", account), assignment.file("submitted", account)
    shutil.rmtree(notebook.parent, ignore_errors=True)
    if _is_our_copy(assignment, account, log):
        copy.unlink(missing_ok=True)
    for folder in (notebook.parents[1], copy.parent, copy.parents[1]):
        with suppress(OSError):  # it is gone, or has other work
            folder.rmdir()
    gradebook.withdraw(account)


def _is_our_copy(assignment: Assignment, account: str, log: Log) -> bool:
    """Whether the notebook under `submitted` is not a hub's, and may be replaced without loss."""
    if any(
        u.collected and u.account == account
        for _, b in log.of(Batch, assignment.name)
        for u in b.uploads
    ):
        return False
    path = assignment.file("submitted", account)
    return not path.exists() or log.content(digest(path.read_bytes())) is not None
