"""Which work is late, and what that costs."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from coursekit.grading.intake import adjustments, platforms
from coursekit.grading.intake.arrivals import Arrival
from coursekit.grading.intake.names import spellings, words
from coursekit.grading.intake.platforms.base import moment
from coursekit.grading.intake.rosters import Register
from coursekit.grading.intake.students import Student
from coursekit.grading.store.folder import Assignment
from coursekit.grading.store.log import Upload


@dataclass(frozen=True)
class Policy:
    """An assignment's rule. `extensions` are those given in nbgrader, by account."""

    assignment: Assignment
    register: Register
    penalty: str
    due: datetime | None
    extensions: dict[str, timedelta]

    def judge(
        self, student: Student, counted: list[Upload], full: float
    ) -> tuple[float | None, str]:
        """The points to take off, or None if the work is on time; and any doubt about that."""
        given = student.adjustments
        if "waived" in given:
            return None, ""
        if "penalty" in given:
            return float(given["penalty"].replace(",", ".")), ""
        verdicts = []
        for upload in counted:  # a file that was on time stays so when it is handed in again
            copies = [
                self._is_late(student, a)
                for a in student.arrivals
                if a.upload.content == upload.content
            ]
            verdicts.append(False if False in copies else None if None in copies else True)
        rows = [
            adjustments.line(student.handle, self.assignment.name, k) for k in ("waived", "late")
        ]
        if "late" not in given and True not in verdicts:
            doubt = f"nothing says when it was handed in, so add {' or '.join(rows)} to {adjustments.FILE}"
            return None, doubt if None in verdicts else ""
        if not self.penalty and self._has_plugin():
            return 0.0, "nbgrader's late plugins are not used, so give --late-penalty"
        share = self.penalty.endswith("%")
        return float(self.penalty[:-1]) * full / 100 if share else float(self.penalty or 0), ""

    def _is_late(self, student: Student, arrival: Arrival) -> bool | None:
        extended = (
            self.due + self.extensions[student.account]
            if self.due and student.account in self.extensions
            else None
        )
        if "extension" in student.adjustments:
            extended = adjustments.deadline(student.adjustments["extension"])
        label = platforms.label(arrival.upload.path)
        if (due := extended or self.due) and (
            time := label and label.date or self._time(student, arrival)
        ):
            return time > due
        called_late = arrival.late or bool(label and label.late)
        if extended and (called_late or self.due):
            return (
                False
                if arrival.time <= extended or (not called_late and _is_canvas(student, arrival))
                else None
            )
        return called_late or (None if self.due and not _is_canvas(student, arrival) else False)

    def _time(self, student: Student, arrival: Arrival) -> datetime | None:
        """The hub's, or that in the first Moodle worksheet to be given with the file or after it."""
        rosters = (
            r
            for r in self.register.rosters
            if r.export.time >= arrival.time and r.serves(self.assignment.name)
        )
        times = (r.people[student.key].submitted for r in rosters if student.key in r.people)
        from_moodle = platforms.label(arrival.upload.path)
        return arrival.upload.stamp or (moment(next(times, "")) if from_moodle else None)

    def _has_plugin(self) -> bool:
        config = self.assignment.config
        method = config.get("LateSubmissionPlugin", {}).get("penalty_method", "none")
        return method != "none" or "plugin_class" in config.get("AssignLatePenalties", {})


def _is_canvas(student: Student, arrival: Arrival) -> bool:
    """Whether Canvas named the file, and so would have said if it were late."""
    label = platforms.label(arrival.upload.path)
    if not label or not label.upload:
        return False
    return label.key in student.ids or "".join(words(label.name)) in spellings(student.name)
