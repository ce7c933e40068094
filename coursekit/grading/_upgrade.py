"""Carry a course folder of format 1 or 2 into the log. Its own records are left as they are."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct

from coursekit.grading.intake import adjustments
from coursekit.grading.intake.rosters import Register
from coursekit.grading.intake.students import Student, sort_out
from coursekit.grading.intake.together import is_unread
from coursekit.grading.store.folder import Assignment, digest, read
from coursekit.grading.store.gradebook import Gradebook, Graded
from coursekit.grading.store.log import Batch, Export, Log, Options, Upload

_ADVICE = "Restore it from a backup: it says who handed in what, and what was late"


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
    now = datetime.now()
    olds, penalties = [_Old(Assignment(root, folder.parent.name)) for folder in folders], []
    for old in olds:
        log.entries += old.entries(log, now)
    paths = sorted(root.glob(".coursekit/*/roster.json"), key=lambda path: path.stat().st_mtime)
    exports = [
        read(path, _Export, _ADVICE) for path in (*paths, *root.glob(".coursekit/roster.json"))
    ]
    for each in sorted(exports, key=lambda export: export.day):
        log.entries.append(
            Export(each.assignment, each.text, each.encoding, "roster", now, carried=True)
        )
    for old in olds:
        with Gradebook(old.assignment) as gradebook:
            penalties += old.show(log, gradebook)
    adjustments.add(root, penalties)
    log.save()


class _Old:
    """One assignment's records, by account."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, path = assignment, assignment.records / "settings.json"
        self.settings = read(path, _Settings, _ADVICE) if path.exists() else _Settings()
        paths = sorted(assignment.records.glob("students/*.json"))
        self.records = {path.stem: read(path, _Record, _ADVICE) for path in paths}

    def entries(self, log: Log, now: datetime) -> list[Batch | Options]:
        versions: dict[str, list[Upload]] = {version: [] for version in self.settings.versions}
        for account, record in self.records.items():
            for path in self.assignment.file("submitted", account).parent.glob("*.*"):
                log.keep(path.read_bytes() if path.is_file() else b"")
            for upload, among in self._uploads(account, record):
                for version in among:
                    versions.setdefault(version, []).append(upload)
        name = self.assignment.name
        batches = [Batch(name, v.partition(":")[0], tuple(us), now) for v, us in versions.items()]
        return [*batches, Options(name, self.settings.column, self.settings.penalty)]

    def show(self, log: Log, gradebook: Gradebook) -> list[list[str]]:
        """Say what the gradebook shows. Returns, as adjustments, the penalties of a late plugin."""
        name, penalties = self.assignment.name, []
        notebook = gradebook.find_notebook(name, name)
        points = {
            cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)
        }
        students = {s.account: s for s in sort_out(log, Register(log), [], name) if s.arrivals}
        for account, row in gradebook.submissions().items():
            record = self.records.get(account)
            if not record or not (path := record.graded or record.known_by):
                continue
            upload = self._upload(account, record, path, content=record.content)
            grades = gradebook.cells(account)
            answers = {cell: record.answers.get(cell, "") for cell in points}
            graded = Graded(
                "",
                record.master,
                [upload],
                {cell: points[cell] for cell in [*record.answers, *points]},
            )
            graded.checked = {grade.name: grade.auto_score for grade in grades}
            graded.messages, graded.doubts = record.messages, record.doubts
            graded.notes = [note for note in record.notes if "seed" in note]
            if record.graded and account in students:
                _settle(graded, students[account])
            unconfirmed = (
                g.name for g in grades if g.needs_manual_grade and g.name in record.changed
            )
            graded.answers = answers | {
                cell: record.marked.get(cell, "earlier") for cell in unconfirmed
            }
            gradebook.graded[account] = graded
            gradebook.changes(account)
            graded.answers = answers
            gradebook.remember(account, graded)
            if row.late_submission_penalty and not self.settings.penalty and account in students:
                student = students[account]
                penalties.append(
                    [
                        student.id or account,
                        name,
                        f"penalty {row.late_submission_penalty:g}",
                        "by nbgrader's late plugin",
                    ]
                )
        gradebook.db.commit()
        return penalties

    def _uploads(self, account: str, record: _Record) -> Iterator[tuple[Upload, list[str]]]:
        uploads = record.uploads
        if record.graded and not uploads:
            uploads = [_Upload(record.graded, content, [""]) for content in record.replaced]
            uploads.append(_Upload(record.graded, record.content, [record.batch]))
        for rank, old in enumerate(uploads, 2):
            first = {version.partition(":")[0]: version for version in old.versions[::-1]}
            late = set(first.values()) <= set(self.settings.late)
            yield (
                self._upload(
                    account, record, old.path, content=old.content, late=late, carried=rank
                ),
                old.versions,
            )
        for path, reason, *rest in record.refused:
            place = rest[0] if rest else record.batch
            version = next((v for v in self.settings.versions[::-1] if v.startswith(place)), place)
            rank = len(uploads) + 1 if place == record.batch else 1
            late = version in self.settings.late
            yield (
                self._upload(account, record, path, problem=reason, late=late, carried=rank),
                [version],
            )

    def _upload(self, account: str, record: _Record, path: str, **facts: Any) -> Upload:
        folder = self.assignment.file("submitted", account).parent
        stamp = self.assignment.course.get_existing_timestamp(str(folder))
        collected = bool(stamp) or record.batch == digest(str(self.assignment.submitted))
        shared = any(
            other.name == record.name and other.tag != record.tag for other in self.records.values()
        )
        return Upload(
            path,
            notebook="content" in facts or path.endswith(".ipynb"),
            name=f"{record.tag}/{record.name}" if shared and not record.id else record.name,
            collected=collected,
            stamp=stamp,
            account=account,
            id=record.id,
            **facts,
        )


def _settle(graded: Graded, student: Student) -> None:
    """The scores stand, if the notebook that they are for is still the one that counts."""
    ages = {upload: age for age, group in enumerate(student.ranked) for upload in group}
    newest = next((upload for upload in ages if upload.content), None)
    if newest and newest.key == graded.counted[0].key:
        graded.basis, graded.counted = student.basis, [newest]
        graded.refused = {u.key: u.problem or "an older upload" for u in ages if u != newest}
        graded.unread = [u.key for u in ages if u.problem and is_unread(u, ages[u] > ages[newest])]
