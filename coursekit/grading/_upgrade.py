"""Carry a course folder of format 1 or 2 into the log. Its own records are left as they are."""

import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from coursekit.grading.intake import adjustments, sheets
from coursekit.grading.intake.rosters import Register
from coursekit.grading.intake.students import Student, sort_out
from coursekit.grading.intake.together import is_unread
from coursekit.grading.store.folder import Assignment, digest, read
from coursekit.grading.store.gradebook import Gradebook, Graded
from coursekit.grading.store.log import Batch, Export, Log, Options, Upload

_ADVICE = "Restore it from a backup: it says who handed in what, and what was late"
_DUPLICATE = "this student also handed in"


class _Export(Struct):
    text: str
    encoding: str
    assignment: str
    day: str


class _Settings(Struct):
    column: str = ""
    penalty: str = ""
    versions: list[str] = []  # each is `PLACE:DIGEST` of a folder or zip, in the order last graded
    late: list[str] = []


class _Upload(Struct):
    path: str
    content: str
    versions: list[str]


class _Record(Struct):
    """A student. Format 1 has no `uploads`, but the digests of the work that was `replaced`."""

    name: str
    tag: str
    batch: str
    known_by: str = ""
    id: str = ""
    uploads: list[_Upload] = []
    replaced: list[str] = []
    graded: str | None = None
    refused: list[list[str]] = []  # a path, a reason, and in format 2 a place
    notes: list[str] = []
    content: str = ""
    master: str = ""
    messages: dict[str, str] = {}
    answers: dict[str, str] = {}
    changed: list[str] = []  # the cells whose marks are for an earlier answer
    marked: dict[str, str] = {}  # digests of those answers
    doubts: dict[str, str] = {}


def carry_over(root: Path, log: Log) -> None:
    """The log is written last, so that an interruption leaves the work to be done again."""
    folders = sorted(root.glob(".coursekit/*/students"))
    if log.entries or not folders:
        return
    olds = [_Old(Assignment(root, folder.parent.name)) for folder in folders]
    log.entries += _rosters(root)
    penalties = []
    for old in olds:
        with Gradebook(old.assignment) as gradebook:
            penalties += old.carry(log, gradebook)
    adjustments.add(root, penalties)
    log.save()


def _rosters(root: Path) -> Iterator[Export]:
    """Each is dated before the work, since a worksheet's times may be those of other files."""
    paths = sorted(root.glob(".coursekit/*/roster.json"), key=lambda path: path.stat().st_mtime)
    olds = [read(path, _Export, _ADVICE) for path in (*paths, *root.glob(".coursekit/roster.json"))]
    for old in sorted(olds, key=lambda old: old.day):
        export = Export(
            old.assignment, old.text, old.encoding, "roster", datetime.min, carried=True
        )
        try:
            sheets.read(export)
        except ValueError as error:
            print(f"Mend the roster of {old.assignment}, and give it again: {error}")
        else:
            yield export


class _Old:
    """One assignment's records, by account."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, path = assignment, assignment.records / "settings.json"
        self.settings = read(path, _Settings, _ADVICE) if path.exists() else _Settings()
        paths = sorted(assignment.records.glob("students/*.json"))
        self.records = {path.stem: read(path, _Record, _ADVICE) for path in paths}

    def carry(self, log: Log, gradebook: Gradebook) -> list[list[str]]:
        """Returns, as adjustments, what a late plugin of the instructor's own took off."""
        name, config = self.assignment.name, self.assignment.config
        entered = gradebook.assignment_submissions(name)
        stamps = {submission.student_id: submission.timestamp for submission in entered}
        owners = {account: self._owner(account, stamps.get(account)) for account in self.records}
        log.entries += self._batches(owners, log)
        own_plugin = "plugin_class" in config.get("AssignLatePenalties", {})
        gives_zero = config.get("LateSubmissionPlugin", {}).get("penalty_method") == "zero"
        penalty = "100%" if gives_zero and not own_plugin else self.settings.penalty
        log.entries.append(Options(name, self.settings.column, penalty))
        students, rows = sort_out(log, Register(log), [], name), []
        for submission in entered:
            record = self.records.get(account := submission.student_id)
            if not record or not (path := record.graded or record.known_by):
                continue
            upload = replace(owners[account], path=path, content=record.content, notebook=True)
            graded = _graded(record, upload, gradebook, name)
            for student in students:
                _settle(graded, student, log)
            gradebook.remember(account, graded)
            taken = submission.late_submission_penalty
            if own_plugin and record.graded and (taken or submission.total_seconds_late):
                reason = "by nbgrader's late plugin"
                rows.append([record.id or account, name, f"penalty {taken:g}", reason])
        gradebook.db.commit()
        return rows

    def _owner(self, account: str, stamp: datetime | None) -> Upload:
        """What all of a record's uploads have in common."""
        record = self.records[account]
        hubs = digest(str(self.assignment.submitted)), *self.settings.versions
        collected = bool(stamp) or record.batch in hubs  # the hub's version is its place alone
        shared = any(r.name == record.name and r.tag != record.tag for r in self.records.values())
        name = f"{record.tag}/{record.name}" if shared and not record.id else record.name
        return Upload(
            "", name=name, collected=collected, stamp=stamp, account=account, id=record.id
        )

    def _batches(self, owners: dict[str, Upload], log: Log) -> list[Batch]:
        versions: dict[str, list[Upload]] = {version: [] for version in self.settings.versions}
        for account, record in self.records.items():
            for path in self.assignment.file("submitted", account).parent.glob("*.*"):
                log.keep(path.read_bytes() if path.is_file() else b"")
            for version, upload in self._uploads(record, owners[account]):
                versions.setdefault(version, []).append(upload)
        name, now = self.assignment.name, datetime.now()
        return [Batch(name, v.partition(":")[0], tuple(us), now) for v, us in versions.items()]

    def _uploads(self, record: _Record, owner: Upload) -> Iterator[tuple[str, Upload]]:
        """Each file with each version that had it."""
        olds, ranks = record.uploads, dict[str, int]()
        if record.graded and not olds:
            olds = [_Upload(record.graded, content, [""]) for content in record.replaced]
            olds.append(_Upload(record.graded, record.content, [record.batch]))
        for rank, old in enumerate(olds, 2):
            first = {version.partition(":")[0]: version for version in old.versions[::-1]}
            ranks |= dict.fromkeys(first, rank)
            late = set(first.values()) <= set(self.settings.late)
            upload = replace(owner, path=old.path, content=old.content, notebook=True, late=late)
            # As if just saved, it stays ahead of a duplicate when its folder is graded again.
            upload = replace(upload, carried=rank, modified=time.time_ns())
            yield from ((version, upload) for version in old.versions)
        for path, reason, *rest in record.refused:
            place = rest[0] if rest else record.batch
            version = next((v for v in self.settings.versions[::-1] if v.startswith(place)), place)
            late = version in self.settings.late
            rank = ranks.get(place, len(olds) + 1 if place == record.batch else 1)
            upload = replace(owner, path=path, problem=reason, notebook=path.endswith(".ipynb"))
            account = "" if reason.startswith("it fits") else owner.account  # or it would be graded
            yield version, replace(upload, late=late, carried=rank, account=account)


def _graded(record: _Record, upload: Upload, gradebook: Gradebook, name: str) -> Graded:
    """What the gradebook shows, with each mark tied to the answer that it was given to."""
    notebook, grades = gradebook.find_notebook(name, name), gradebook.cells(upload.account)
    points = {cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)}
    in_order = {cell: points[cell] for cell in [*record.answers, *points]}
    graded = gradebook.graded[upload.account] = Graded("", record.master, [upload], in_order)
    graded.checked = {grade.name: grade.auto_score for grade in grades}
    graded.messages, graded.doubts = record.messages, record.doubts
    graded.notes = [note for note in record.notes if "seed" in note]
    waiting = [g.name for g in grades if g.needs_manual_grade and g.name in record.changed]
    graded.answers = record.answers | {cell: record.marked.get(cell, "earlier") for cell in waiting}
    gradebook.changes(upload.account)
    graded.answers, graded.waiting = record.answers, waiting
    return graded


def _settle(graded: Graded, student: Student, log: Log) -> None:
    """The scores stand, if the notebook that they are for is still this student's that counts."""
    ours = graded.counted[0]
    ages = {upload: age for age, group in enumerate(student.ranked) for upload in group}
    notebooks = [upload for upload in ages if upload.content]
    if notebooks and notebooks[0].key == ours.key and student.account == ours.account:
        newest, has_zero = notebooks[0], 0 in graded.checked.values()
        graded.basis, graded.counted = student.basis, [newest]
        graded.refused = {u.key: u.problem or "an older upload" for u in ages if u != newest}
        # A second notebook matters only if it may have an exercise that the first one lacks.
        refused = (u for u in ages if u.problem and (has_zero or _DUPLICATE not in u.problem))
        graded.unread = [u.key for u in refused if is_unread(u, ages[u] > ages[newest])]
    elif ours.key not in [upload.key for upload in notebooks]:
        # Format 2 took two namesakes for one student, so the marks may be this one's.
        for upload in [upload for upload in notebooks if upload.account == ours.account][:1]:
            given = (*graded.marks.values(), *graded.comments.values())
            log.entries += [replace(entry, upload=upload) for entry in given]
