"""Which work is late, and what that costs."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from coursekit.grading.intake import adjustments, platforms
from coursekit.grading.intake.arrivals import Arrival
from coursekit.grading.intake.names import spellings, words
from coursekit.grading.intake.platforms import moodle
from coursekit.grading.intake.platforms.base import Label, moment
from coursekit.grading.intake.rosters import Register
from coursekit.grading.intake.students import Student
from coursekit.grading.store.folder import Assignment
from coursekit.grading.store.gradebook import Graded

_ON_TIME, _UNSURE, _LATE = range(3)


@dataclass(frozen=True)
class Policy:
    """An assignment's rule. `extensions` are those given in nbgrader, by account."""

    assignment: Assignment
    register: Register
    penalty: str
    due: datetime | None
    extensions: dict[str, timedelta]

    def judge(self, student: Student, graded: Graded) -> tuple[float | None, str]:
        """The points to take off, or None if the work is on time; and any doubt about that."""
        given = student.adjustments
        if "waived" in given:
            return None, ""
        if "penalty" in given:
            return _points(given["penalty"].replace(",", "."), graded), ""
        verdicts = defaultdict(list)  # a file that was on time stays so if it is handed in again
        after_late = False
        for arrival in sorted(student.arrivals, key=lambda arrival: arrival.seen):
            verdict = self._verdict(student, arrival, after_late)
            verdicts[arrival.upload.content].append(verdict)
            after_late |= verdict == _LATE
        verdict = max(min(verdicts[upload.content]) for upload in graded.counted)
        if verdict == _ON_TIME and "late" not in given:
            return None, ""
        if verdict == _UNSURE and "late" not in given:
            settle = student.advice(self.assignment.name, "waived")
            return None, f"nothing says for sure when it was handed in, so {settle}, or else `late`"
        if not self.penalty and self._has_plugin():
            return 0.0, "nbgrader's late plugins are not used, so give --late-penalty"
        return _points(self.penalty or "0", graded), ""

    def _verdict(self, student: Student, arrival: Arrival, after_late: bool) -> int:
        """`after_late` is whether late work of theirs came before it, as before a mended copy."""
        label, extended = platforms.label(arrival.upload.path), self._extension(student)
        due = extended or self.due
        if due and (times := self._times(student, arrival, label)):
            verdicts = {time > due for time in times}
            if arrival.late and not extended and label and label.platform == moodle.NAME:
                verdicts.add(True)  # its worksheet may be an old one
            return _UNSURE if len(verdicts) > 1 else _LATE if True in verdicts else _ON_TIME
        if extended and arrival.time <= extended:
            return _ON_TIME
        if arrival.late or (label and label.late):
            return _UNSURE if extended else _LATE
        needs_date = after_late or (self.due and "undated" not in student.adjustments)
        return _UNSURE if needs_date and not _is_from_canvas(student, label) else _ON_TIME

    def _extension(self, student: Student) -> datetime | None:
        if "extension" in student.adjustments:
            return adjustments.deadline(student.adjustments["extension"])
        more = self.extensions.get(student.account)
        return self.due + more if self.due and more else None

    def _times(self, student: Student, arrival: Arrival, label: Label | None) -> list[datetime]:
        """Moodle's are in the worksheets given with the file or after it, until the next file."""
        if not label or label.platform != moodle.NAME:
            return list(filter(None, [label.date if label else arrival.upload.stamp]))
        later = (other.time for other in student.arrivals if other.time > arrival.time)
        until, rosters = min(later, default=datetime.max), self.register.rosters
        given = (r for r in rosters if arrival.time <= r.export.time < until)
        rows = (r.people.get(student.key) for r in given if r.serves(self.assignment.name))
        return list(filter(None, map(moment, {row.submitted for row in rows if row})))

    def _has_plugin(self) -> bool:
        config = self.assignment.config
        method = config.get("LateSubmissionPlugin", {}).get("penalty_method", "none")
        return method != "none" or "plugin_class" in config.get("AssignLatePenalties", {})


def _points(penalty: str, graded: Graded) -> float:
    unit = sum(graded.points.values()) / 100 if penalty.endswith("%") else 1
    return float(penalty.removesuffix("%")) * unit


def _is_from_canvas(student: Student, label: Label | None) -> bool:
    """Whether Canvas named the file, and so would have said if it were late."""
    if not label or not label.upload:
        return False
    return label.key == student.number or "".join(words(label.name)) in spellings(student.name)
