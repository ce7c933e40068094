"""nbgrader's gradebook, as Formgrader's view of the log. What is changed there is logged in turn.

A table of our own in the same database says what each student's entry shows, so that one
transaction changes both.
"""

import os
import sysconfig
import warnings
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import msgspec
import sqlalchemy as sql
from nbgrader import api

from coursekit.grading.store.folder import Assignment
from coursekit.grading.store.log import ByHand, Comment, Log, Mark, Upload

_SHOWN = sql.Table(
    "coursekit_shown",
    sql.MetaData(),
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("account", sql.String(128), primary_key=True),
    sql.Column("graded", sql.Text),
)
# nbgrader's own classes add up the whole class's scores whenever one is loaded.
_STUDENT, _SUBMISSION = api.Student.__table__, api.SubmittedAssignment.__table__
_NOTEBOOK, _CELL = api.SubmittedNotebook.__table__, api.BaseCell.__table__
_GRADE, _COMMENT = api.Grade.__table__, api.Comment.__table__
_NOTEBOOKS = (
    sql.select(_NOTEBOOK, _SUBMISSION.c.student_id, _SUBMISSION.c.extension)
    .join_from(_NOTEBOOK, _SUBMISSION)
    .where(_SUBMISSION.c.assignment_id == sql.bindparam("assignment"))
)
_ACCOUNTS = _NOTEBOOKS.where(_SUBMISSION.c.student_id == sql.bindparam("account"))
_CELLS = {
    table: sql.select(table, _CELL.c.name)
    .join_from(table, _CELL)
    .where(table.c.notebook_id.in_(_ACCOUNTS.with_only_columns(_NOTEBOOK.c.id)))
    for table in (_GRADE, _COMMENT)
}


class Graded(msgspec.Struct, omit_defaults=True):
    """What became of one student's files. Each dictionary but `refused` is by grade ID."""

    basis: str  # a digest of the files, with their order
    master: str  # a digest of all else that the checks depend on
    counted: list[Upload]  # the fullest notebook first
    points: dict[str, float]
    checked: dict[str, float | None] = {}  # None is for the instructor to mark
    answers: dict[str, str] = {}  # digests
    shapes: dict[str, str] = {}  # of code, which a copy shares
    holders: dict[str, int] = {}  # which of `counted` has the answer, and so takes its mark
    messages: dict[str, str] = {}  # fit for the student
    doubts: dict[str, str] = {}  # why a score may be unfair
    refused: dict[str, str] = {}  # why a file does not count, by its key
    unread: list[str] = []  # the keys of those that might have changed the score
    dropped: list[str] = []  # the keys of those whose answers may still be meant
    notes: list[str] = []
    retry: bool = False  # something that it needs was absent
    marks: dict[str, Mark] = {}  # these four are as Formgrader last had them
    comments: dict[str, Comment] = {}
    waiting: list[str] = []
    repriced: dict[str, float] = {}


class Gradebook(api.Gradebook):
    """One assignment's part of it. `graded` is by account."""

    def __init__(self, assignment: Assignment) -> None:
        warnings.filterwarnings("ignore", "Object of type .* not in session", module="nbgrader")
        # To make a gradebook nbgrader runs `alembic`, which is on PATH only in an activated venv.
        scripts = sysconfig.get_path("scripts")
        os.environ["PATH"] = os.pathsep.join(dict.fromkeys([scripts, *os.get_exec_path()]))
        try:
            course = assignment.course
            super().__init__(course.db_url, course.course_id or "default_course")
            _SHOWN.create(self.engine, checkfirst=True)
            entry = self.update_or_create_assignment(assignment.name)
        except sql.exc.DatabaseError as error:
            raise ValueError(
                f"{assignment.root}'s gradebook cannot be used: {error.orig}"
            ) from None
        self._assignment, self._name = assignment, assignment.name
        self._id, self.due = entry.id, entry.duedate
        rows = self.db.execute(_SHOWN.select().where(_SHOWN.c.assignment == self._name))
        shown = {row.account: msgspec.json.decode(row.graded, type=Graded) for row in rows}
        self.graded = {key: shown[key] for key in self.submissions() if key in shown}

    def set_due(self, due: datetime | None) -> None:
        self.due = self.update_or_create_assignment(self._name, duedate=due).duedate

    def reprice(self, points: dict[str, float]) -> None:
        """Formgrader now shows these points, beside work that may be graded with others."""
        for account, graded in self.graded.items():
            if (graded.repriced or graded.points) != points:
                graded.repriced = points
                self.remember(account, graded)
        self.db.commit()

    def submissions(self) -> dict[str, Any]:
        """nbgrader's rows by account."""
        rows = self.db.execute(_NOTEBOOKS, {"assignment": self._id})
        return {row.student_id: row for row in rows}

    def extensions(self) -> dict[str, timedelta]:
        return {key: row.extension for key, row in self.submissions().items() if row.extension}

    def cells(self, account: str, table: sql.Table = _GRADE) -> Sequence[Any]:
        """The rows of an account's grades or comments, each with its cell's `name`."""
        return self.db.execute(_CELLS[table], {"assignment": self._id, "account": account}).all()

    def log_changes(self, log: Log, account: str | None = None) -> None:
        """Log what the instructor has done in Formgrader, and whatever of that the log has lost."""
        logged, new = {entry for _, entry in log.of(ByHand, self._name)}, {}
        for key in [account] if account else self.graded:
            given = (*self.graded[key].marks.values(), *self.graded[key].comments.values())
            if entries := [*(entry for entry in given if entry not in logged), *self.changes(key)]:
                new[key] = entries
        log.save([entry for entries in new.values() for entry in entries])
        for key in new:
            self.remember(key, self.graded[key])
        self.db.commit()

    def enter(self, account: str, graded: Graded, log: Log) -> None:
        """Give an account new work. Its marks stay as they are until `show`."""
        if not self._submission(account):
            self._add(account)
        elif earlier := self.graded.get(account):
            self.log_changes(log, account)
            graded.marks, graded.comments = earlier.marks, earlier.comments
            graded.waiting = earlier.waiting
        self.remember(account, graded)
        self.db.commit()

    def show(self, account: str, graded: Graded, penalty: float) -> None:
        """Have Formgrader show `graded` with its marks. The caller commits."""
        for row in self.cells(account):
            mark = graded.marks.get(row.name)
            values = dict(
                auto_score=graded.checked.get(row.name),
                manual_score=mark and mark.score,
                extra_credit=mark and mark.extra,
                needs_manual_grade=row.name in graded.waiting,
            )
            self._update(_GRADE, row, values)
        for row in self.cells(account, _COMMENT):
            comment = graded.comments.get(row.name)
            self._update(_COMMENT, row, {"manual_comment": comment and comment.text or None})
        row = self._submission(account)
        self._update(_NOTEBOOK, row, {"late_submission_penalty": penalty or None})
        folder = self._assignment.file("submitted", account).parent
        stamp = self._assignment.course.get_existing_timestamp(str(folder))
        stamped = _SUBMISSION.update().where(_SUBMISSION.c.id == row.assignment_id)
        self.db.execute(stamped.values(timestamp=stamp))  # Formgrader compares it with the hub's
        self.remember(account, graded)

    def withdraw(self, account: str, log: Log) -> None:
        """Take an account's work out of Formgrader. Its marks stay in the log."""
        self.log_changes(log, account)
        row = self._submission(account)  # nbgrader's own removal commits half way
        for table in (_GRADE, _COMMENT):
            self.db.execute(table.delete().filter_by(notebook_id=row.id))
        self.db.execute(_NOTEBOOK.delete().filter_by(id=row.id))
        self.db.execute(_SUBMISSION.delete().filter_by(id=row.assignment_id))
        self.db.execute(_SHOWN.delete().filter_by(assignment=self._name, account=account))
        self.db.commit()
        del self.graded[account]

    def remember(self, account: str, graded: Graded) -> None:
        key = {"assignment": self._name, "account": account}
        self.db.execute(_SHOWN.delete().filter_by(**key))
        self.db.execute(_SHOWN.insert(), key | {"graded": msgspec.json.encode(graded).decode()})
        self.graded[account] = graded

    def changes(self, account: str) -> list[ByHand]:
        """Bring an account's marks and comments up to date with Formgrader, and return the new."""
        graded, changes = self.graded[account], list[ByHand]()

        def whose(cell: str) -> tuple[str, str, Upload, str]:
            return self._name, account, graded.counted[graded.holders.get(cell, 0)], cell

        for row in self.cells(account):
            mark, now = graded.marks.get(row.name), (row.manual_score, row.extra_credit)
            confirmed = mark and row.name in graded.waiting and not row.needs_manual_grade
            if confirmed or now != ((mark.score, mark.extra) if mark else (None, None)):
                seen = (
                    graded.answers.get(row.name, ""),
                    (graded.repriced or graded.points)[row.name],
                )
                graded.marks[row.name] = Mark(*whose(row.name), *seen, *now)
                graded.waiting = [name for name in graded.waiting if name != row.name]
                changes.append(graded.marks[row.name])
        for row in self.cells(account, _COMMENT):
            comment, text = graded.comments.get(row.name), row.manual_comment or ""
            if text != (comment.text if comment else ""):
                graded.comments[row.name] = Comment(*whose(row.name), text)
                changes.append(graded.comments[row.name])
        return changes

    def _add(self, account: str) -> None:
        if not self.db.execute(_STUDENT.select().filter_by(id=account)).first():
            self.db.execute(_STUDENT.insert(), {"id": account})
        master = self.db.scalar(
            sql.select(api.Notebook.id).filter_by(assignment_id=self._id, name=self._name)
        )
        submission, notebook = api.new_uuid(), api.new_uuid()
        owner = {"id": submission, "assignment_id": self._id, "student_id": account}
        self.db.execute(_SUBMISSION.insert(), owner)
        copy = {"id": notebook, "assignment_id": submission, "notebook_id": master}
        self.db.execute(_NOTEBOOK.insert(), copy)
        cells = self.db.execute(_CELL.select().filter_by(notebook_id=master)).all()
        for table, other in ((_GRADE, "SolutionCell"), (_COMMENT, "GradeCell")):
            if rows := [
                {"notebook_id": notebook, "cell_id": c.id} for c in cells if c.type != other
            ]:
                self.db.execute(table.insert(), rows)

    def _submission(self, account: str) -> Any:
        return self.db.execute(_ACCOUNTS, {"assignment": self._id, "account": account}).first()

    def _update(self, table: sql.Table, row: Any, values: dict[str, Any]) -> None:
        if changed := {key: value for key, value in values.items() if getattr(row, key) != value}:
            self.db.execute(table.update().where(table.c.id == row.id), changed)
