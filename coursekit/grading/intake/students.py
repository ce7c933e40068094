"""Who handed in what: a pure function of the log, its rosters and the adjustments."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from coursekit.grading.intake import adjustments, platforms
from coursekit.grading.intake.adjustments import Adjustment
from coursekit.grading.intake.arrivals import Arrival, arrivals, newest_first
from coursekit.grading.intake.files import is_ours
from coursekit.grading.intake.names import plain_id
from coursekit.grading.intake.platforms import brightspace, canvas
from coursekit.grading.intake.rosters import Register
from coursekit.grading.store.folder import digest, slug
from coursekit.grading.store.log import Batch, ByHand, Log, Upload


@dataclass
class Student:
    """`account` names them in the gradebook and in the course's folders."""

    key: str
    name: str
    id: str
    account: str
    enrolled: bool = False  # on some roster, now or earlier
    objection: str = ""  # why these files are nobody's, and are not graded
    ids: tuple[str, ...] = ()  # all that a roster or a platform knows them by
    title: str = ""  # the name, with the ID if another student has it too
    arrivals: list[Arrival] = field(default_factory=list)
    by_hand: list[ByHand] = field(default_factory=list)
    adjustments: dict[str, str] = field(default_factory=dict)  # by kind

    @cached_property
    def ranked(self) -> list[list[Upload]]:
        return newest_first(self.arrivals)

    @property
    def basis(self) -> str:
        """Changes whenever other files might count."""
        return digest([[upload.key for upload in group] for group in self.ranked])

    @property
    def handle(self) -> str:
        """What a row of the adjustments may call them."""
        return self.id or self.name


def sort_out(
    log: Log, register: Register, table: list[Adjustment], assignment: str
) -> list[Student]:
    """Everyone who is in a section or has handed something in, in order of name."""
    found, rows = arrivals(log, assignment), [a for a in table if a.assignment == assignment]
    roll = _Roll(log, register, rows, assignment, found)
    for key in register.section_of:
        roll.enrolled(key)
    owners: dict[str, list[Student]] = {}
    for arrival in found:
        students = roll.owners(arrival.upload, arrival.position)
        owners |= dict.fromkeys([arrival.upload.key, *arrival.former], students)
        for student in students:
            student.arrivals.append(arrival)
    for position, entry in log.of(ByHand, assignment):
        for student in owners.get(entry.upload.key) or roll.owners(entry.upload, position):
            student.by_hand.append(entry)
    for row in rows:
        if row.kind not in ("owns", "ignore"):
            roll.called(row).adjustments[row.kind] = row.value
        elif not any(row.names(u) for _, batch in log.of(Batch, assignment) for u in batch.uploads):
            raise ValueError(
                f"{row.where}: nothing handed in for {assignment} is called {row.value!r}"
            )
    for student in roll.students.values():
        student.arrivals = _heeded(student, [row for row in rows if row.kind == "ignore"])
    return _told_apart(
        [
            s
            for s in roll.students.values()
            if s.arrivals or s.adjustments or s.key in register.section_of
        ]
    )


class _Roll:
    """The students met so far, by key."""

    def __init__(
        self,
        log: Log,
        register: Register,
        rows: list[Adjustment],
        assignment: str,
        found: list[Arrival],
    ) -> None:
        self.students: dict[str, Student] = {}
        self._log, self._register, self._assignment = log, register, assignment
        self._claims = [row for row in rows if row.kind == "owns"]
        self._own_names = _not_canvas([arrival.upload for arrival in found], assignment)
        self._uploads = [arrival.upload for arrival in found]

    def enrolled(self, key: str) -> Student:
        person = self._register.people[key]
        account = f"{slug(person.name)}_{slug(person.id or digest(key)[:6])}"
        student = Student(
            key, person.name, person.id, account, True, ids=(*person.ids, person.number)
        )
        return self.students.setdefault(key, student)

    def owners(self, upload: Upload, position: int) -> list[Student]:
        if claims := [row for row in self._claims if row.names(upload)]:
            return list({(student := self.called(row)).key: student for row in claims}.values())
        register, label = self._register, platforms.label(upload.path)
        keys, objection = set[str](), ""
        if register.rosters:
            path = upload.account + "/." if upload.collected else upload.path
            keys, objection = register.owners(path, self._assignment, position, upload.id)
            if not keys and upload.inner and not label:
                keys = register.owners(str(upload.place), self._assignment, position)[0]
        if keys:
            return list(map(self.enrolled, sorted(keys)))
        anonymous = label and label.platform == canvas.NAME and not label.key
        before_rosters = not register.rosters or position < register.rosters[0].position
        student = self._unenrolled(upload)
        if not (before_rosters or anonymous or upload.account):
            row = adjustments.line("ID", self._assignment, f"owns {adjustments.code(upload)}")
            student.key = f"nobody's {adjustments.code(upload)}"
            student.objection = (
                f"{objection}, so give a newer roster, or add {row} to {adjustments.FILE}"
            )
        return [self.students.setdefault(student.key, student)]

    def called(self, row: Adjustment) -> Student:
        """The student of an adjustment, who may have handed in only other assignments."""
        found = {key: self.enrolled(key) for key in self._register.called(row.student)}
        others = [u for _, batch in self._log.of(Batch) for u in batch.uploads] if not found else []
        for uploads in (self._uploads, others):
            for student in map(self._unenrolled, () if found else uploads):
                if plain_id(row.student) in map(
                    plain_id, (student.name, student.id, student.account)
                ):
                    found[student.key] = student
        if len(found) != 1 or not row.student:
            cause = (
                "fits several students: give their ID" if found else "is no student's ID or name"
            )
            raise ValueError(f"{row.where}: {row.student!r} {cause}")
        ((key, student),) = found.items()
        return self.students.setdefault(key, student)

    def _unenrolled(self, upload: Upload) -> Student:
        """By the hub's account, the platform's ID or the file's own name."""
        label, name = platforms.label(upload.path), upload.name
        if upload.collected:
            return Student(f"hub {upload.account}", upload.account, "", upload.account)
        if upload.id:
            return Student(plain_id(upload.id), name, upload.id, upload.account)
        if label and label.name.casefold() not in self._own_names:
            lasting = label.key if label.platform in (canvas.NAME, brightspace.NAME) else ""
            account = (
                f"{slug(label.name)}_{label.key}" if label.key.isdigit() else _account(label.name)
            )
            key = f"{label.platform} {label.key or label.name}"
            return Student(key, label.name, lasting, account, ids=(label.key,), title=label.key)
        return Student(f"file {name.casefold()}", name, "", _account(name))


def _account(name: str) -> str:
    return name if name == slug(name) else f"{slug(name)}-{digest(name)[:6]}"


def _not_canvas(uploads: list[Upload], assignment: str) -> set[str]:
    """`hw1_2301_20230001_Ana` has Canvas's form, but there most files do not start alike."""
    notebooks, endings = [upload for upload in uploads if upload.notebook], defaultdict(list)
    for label in filter(None, (platforms.label(upload.path) for upload in notebooks)):
        if label.upload and not is_ours(label.own_name, assignment):
            endings[label.name.casefold()].append(PurePosixPath(label.own_name).stem)
    return {
        name
        for name, own in endings.items()
        if len(set(own)) > 1 and 2 * len(own) >= len(notebooks)
    }


def _heeded(student: Student, ignored: list[Adjustment]) -> list[Arrival]:
    """Less what is ignored, and a stray or faulty file that has been replaced or taken away."""
    kept = [a for a in student.arrivals if not any(row.names(a.upload) for row in ignored)]
    if student.objection or not (
        student.enrolled or student.by_hand or any(a.upload.notebook for a in kept)
    ):
        kept = [arrival for arrival in kept if arrival.present]
    newest = {a.upload.place: a for a in sorted(kept, key=lambda arrival: arrival.seen)}
    kept = [
        a
        for a in kept
        if not a.upload.problem
        or (newest[a.upload.place] is a and (a.present or not any(b.present for b in kept)))
    ]
    labels = [platforms.label(arrival.upload.path) for arrival in kept]
    return [] if all(label and label.typed for label in labels) else kept


def _told_apart(students: list[Student]) -> list[Student]:
    """Give each a title and an account of their own. One that their files came with is kept."""
    given = {
        s.key: [
            a.upload.account
            for a in sorted(s.arrivals, key=lambda a: a.upload.collected)
            if a.upload.account
        ]
        for s in students
    }
    claims = Counter(account for accounts in given.values() for account in set(accounts))
    names = Counter(student.name for student in students if student.arrivals or student.enrolled)
    kept = {
        key: accounts[-1]
        for key, accounts in given.items()
        if accounts and claims[accounts[-1]] == 1
    }
    taken = Counter(kept.get(s.key, s.account).casefold() for s in students if not s.objection)
    for student in students:
        tag = student.id or student.title
        student.title = (
            f"{student.name} ({tag})" if tag and names[student.name] > 1 else student.name
        )
        if student.key in kept:
            student.account = kept[student.key]
        elif student.objection or taken[student.account.casefold()] > 1:
            student.account += f"-{digest(student.key)[:6]}"
    return sorted(students, key=lambda student: (student.name.casefold(), student.id, student.key))
