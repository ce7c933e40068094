"""Grade the students whose work has changed, several at once, and enter each as it ends."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property

from tqdm import tqdm

from coursekit.content.cores import kernels_at_once
from coursekit.drills.marker import Node
from coursekit.grading.intake.students import Student
from coursekit.grading.running.marking import Marker, Outcome
from coursekit.grading.running.sandbox import Sandbox
from coursekit.grading.setting.master import Source
from coursekit.grading.store.folder import Assignment, digest, write
from coursekit.grading.store.gradebook import Gradebook, Graded
from coursekit.grading.store.log import Log, Upload

_Refused = dict[str, dict[Upload, str]]


@dataclass
class Grader:
    assignment: Assignment
    log: Log
    gradebook: Gradebook

    def grade(self, students: list[Student], source: Source, sandbox: Sandbox) -> _Refused:
        """Returns, by key, the refused files of those of whom nothing could be graded."""
        nobodys = [student for student in students if student.objection]
        refused = {s.key: {a.upload: s.objection for a in s.arrivals} for s in nobodys}
        working = {s.account: s for s in students if s.arrivals and not s.objection}
        for account in self.gradebook.graded.keys() - working.keys():
            self._withdraw(account)
        due = [student for student in working.values() if not self._is_current(student, source)]
        if due:
            with Node() if source.drills else nullcontext() as node:
                refused |= self._run(due, Marker(source, sandbox, self.log, node), sandbox)
        print(f"Students run: {len(due)}")
        return refused

    def _run(self, due: list[Student], marker: Marker, sandbox: Sandbox) -> _Refused:
        pool, refused = ThreadPoolExecutor(kernels_at_once()), _Refused()
        try:
            pending = {pool.submit(marker.mark, student): student for student in due}
            done = as_completed(pending)
            for future in tqdm(done, "Grading", len(due), unit=" students"):
                student, outcome = pending.pop(future), future.result()
                if outcome.graded:
                    self._enter(student.account, outcome.graded, outcome)
                else:
                    refused[student.key] = outcome.refused
                    self._withdraw(student.account)
        finally:
            sandbox.stop()
            pool.shutdown(cancel_futures=True)
        return refused

    def _is_current(self, student: Student, source: Source) -> bool:
        graded = self.gradebook.graded.get(student.account)
        if not graded or not self.assignment.file("autograded", student.account).exists():
            return False
        return (graded.basis, graded.master, graded.retry) == (student.basis, source.digest, False)

    def _enter(self, account: str, graded: Graded, outcome: Outcome) -> None:
        """The notebook goes last: until it is there, the student counts as not graded."""
        notebook = self.assignment.file("autograded", account)
        shutil.rmtree(notebook.parent, ignore_errors=True)
        self.gradebook.enter(account, graded, self.log)
        for name, upload in outcome.files.items():
            write(notebook.parent / name, self.log.content(upload.content) or b"")
        if self._is_our_copy(account):  # Formgrader lists only those who have one
            content = self.log.content(graded.counted[0].content) or b""
            write(self.assignment.file("submitted", account), content)
        write(notebook, json.dumps(outcome.notebook, ensure_ascii=False))

    def _withdraw(self, account: str) -> None:
        if account not in self.gradebook.graded:
            return
        notebook, copy = (
            self.assignment.file(step, account) for step in ("autograded", "submitted")
        )
        shutil.rmtree(notebook.parent, ignore_errors=True)
        if self._is_our_copy(account):
            copy.unlink(missing_ok=True)
        for folder in (notebook.parents[1], copy.parent, copy.parents[1]):
            with suppress(OSError):  # it is gone, or has other work
                folder.rmdir()
        self.gradebook.withdraw(account, self.log)

    @cached_property
    def _hub_accounts(self) -> set[str]:
        return {u.account for u in self.log.uploads(self.assignment.name) if u.collected}

    def _is_our_copy(self, account: str) -> bool:
        """Whether the notebook under `submitted` is not a hub's, and is kept elsewhere too."""
        if account in self._hub_accounts:
            return False
        path = self.assignment.file("submitted", account)
        return not path.exists() or self.log.content(digest(path.read_bytes())) is not None
