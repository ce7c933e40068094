"""What every command needs of a course: its log, and the class as the log now has it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout
from natsort import natsorted

from coursekit.grading import _upgrade
from coursekit.grading.intake import adjustments
from coursekit.grading.intake.rosters import Register
from coursekit.grading.intake.students import Student, sort_out
from coursekit.grading.reports import scores, table, term
from coursekit.grading.reports.late import Policy
from coursekit.grading.setting import master
from coursekit.grading.store.folder import Assignment, write_table
from coursekit.grading.store.gradebook import Gradebook
from coursekit.grading.store.log import Batch, Log, Upload


@contextmanager
def opened(root: Path) -> Iterator[Log]:
    """The log, for one command at a time."""
    try:
        with FileLock(root / ".coursekit" / ".lock", timeout=0):
            log = Log(root)
            _upgrade.carry_over(root, log)
            yield log
    except Timeout:
        raise ValueError(f"another coursekit command is at work in {root}: let it end") from None


@dataclass
class Class:
    """One assignment, with all that says how its students stand."""

    assignment: Assignment
    source: master.Source
    log: Log
    register: Register
    gradebook: Gradebook

    @cached_property
    def _adjustments(self) -> list[adjustments.Adjustment]:
        return adjustments.read(self.assignment.root)

    def students(self) -> list[Student]:
        return sort_out(self.log, self.register, self._adjustments, self.assignment.name)

    def results(self, refused: dict[str, dict[Upload, str]]) -> list[scores.Result]:
        """With the marks that Formgrader has at this moment."""
        book, options = self.gradebook, self.log.options(self.assignment.name)
        book.log_changes(self.log)
        due = book.due or options.due
        policy = Policy(self.assignment, self.register, options.penalty, due, book.extensions())
        return scores.results(self.students(), book.graded, refused, self.source, policy)


def write_term(root: Path) -> None:
    """`coursekit term`: write `term.csv`, and print each assignment's summary."""
    nothing = ValueError(f"nothing has been graded in {root}: run `coursekit grade` first")
    if not (root / ".coursekit").is_dir():
        raise nothing
    found, full = {}, {}
    with opened(root) as log:
        register = Register(log)
        names = {batch.assignment for _, batch in log.of(Batch)}
        for name in natsorted(filter(log.batches, names)):
            assignment = Assignment(root, name)
            source = master.load(assignment)
            with Gradebook(assignment) as gradebook:
                found[name] = Class(assignment, source, log, register, gradebook).results({})
            full[name] = sum(source.points.values())
            print(*map(table.printable, term.summary(name, found[name], full[name])), "", sep="\n")
        if not found:
            raise nothing
        rows = term.rows(found, full, register, root)
        write_table(root / "term.csv", table.for_excel(rows), root / ".coursekit" / "term.csv")
    if rows[0][-1] == "final" and (blank := sum(not row[-1] for row in rows)):
        print(f"Final marks left blank, for unfinished work or a file that is nobody's: {blank}")
    print(f"The table: {root.resolve() / 'term.csv'}")
