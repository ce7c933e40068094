"""Who handed in what: a pure function of the log, its rosters and the adjustments."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from coursekit.grading.intake import adjustments, matching, platforms
from coursekit.grading.intake.adjustments import Adjustment
from coursekit.grading.intake.arrivals import Arrival, arrivals, newest_first
from coursekit.grading.intake.files import is_ours
from coursekit.grading.intake.names import plain_id
from coursekit.grading.intake.platforms import brightspace, canvas
from coursekit.grading.intake.rosters import Register
from coursekit.grading.store.folder import digest, slug
from coursekit.grading.store.log import ByHand, Log, Upload


@dataclass
class Student:
    """`account` names them in the gradebook and in the course's folders."""

    key: str
    name: str
    id: str
    account: str
    enrolled: bool = False  # on some roster, now or earlier
    objection: str = ""  # why these files are nobody's, and are not graded
    candidates: set[str] = field(default_factory=set)  # the keys of those whose they may be
    number: str = ""  # in their platform's names for files
    title: str = ""  # the name, with the ID if another student has it too
    arrivals: list[Arrival] = field(default_factory=list)
    by_hand: list[ByHand] = field(default_factory=list)
    may_own: list[Arrival] = field(default_factory=list)  # nobody's files that could be theirs
    adjustments: dict[str, str] = field(default_factory=dict)  # by kind
    foreign: set[str] = field(default_factory=set)  # the keys of files made under another's ID

    @cached_property
    def ranked(self) -> list[list[Upload]]:
        return newest_first(self.arrivals)

    @property
    def basis(self) -> str:
        """Changes whenever other files might count."""
        keys = [[upload.key for upload in group] for group in self.ranked]
        return digest([keys, "together" in self.adjustments])

    def advice(self, assignment: str, adjustment: str) -> str:
        return adjustments.advice(self.id or self.name, assignment, adjustment)


def sort_out(
    log: Log, register: Register, table: list[Adjustment], assignment: str
) -> list[Student]:
    """Everyone who is in a section or has handed something in, in order of name."""
    rows = [row for row in table if row.assignment == assignment]
    roll, owners = _Roll(log, register, rows, assignment), dict[str, list[Student]]()
    for arrival in roll.arrivals:
        students = roll.owners(arrival.upload, arrival.position)
        owners |= dict.fromkeys([arrival.upload.key, *arrival.former], students)
        for student in students:
            student.arrivals.append(arrival)
            for key in student.candidates:
                roll.enrolled(key).may_own += roll.heeded(student)[-1:]
    for position, entry in log.of(ByHand, assignment):
        for student in owners.get(entry.upload.key) or roll.owners(entry.upload, position):
            student.by_hand.append(entry)
    for row in sorted(rows, key=lambda row: row.student not in register.sections):
        if row.kind not in ("owns", "ignore"):
            members = [key for key, name in register.section_of.items() if name == row.student]
            if members and register.called(row.student):
                raise ValueError(f"{row.where}: {row.student!r} is both a section and a student")
            for student in list(map(roll.enrolled, members)) or [roll.called(row)]:
                student.adjustments[row.kind] = row.value
        elif not any(map(row.names, log.uploads(assignment))):
            raise ValueError(f"{row.where}: no file for {assignment} is called {row.value!r}")
    found = []
    for key, student in roll.students.items():
        student.arrivals = roll.heeded(student)
        if student.arrivals or student.adjustments or key in register.section_of:
            found.append(student)
    _tell_apart(found)
    _find_foreign(found, register, [row for row in rows if row.kind == "owns"])
    return sorted(found, key=lambda student: (student.name.casefold(), student.id, student.key))


class _Roll:
    """The students met so far, by key."""

    def __init__(self, log: Log, register: Register, rows: list[Adjustment], name: str) -> None:
        self._log, self._register, self._rows, self._assignment = log, register, rows, name
        self.arrivals = arrivals(log, name)
        self._own_names = _not_canvas([arrival.upload for arrival in self.arrivals], name)
        self.students: dict[str, Student] = {}
        for key in register.section_of:
            self.enrolled(key)

    def owners(self, upload: Upload, position: int) -> list[Student]:
        if claims := [row for row in self._rows if row.kind == "owns" and row.names(upload)]:
            return list({student.key: student for student in map(self.called, claims)}.values())
        register, name, label = self._register, self._assignment, platforms.label(upload.path)
        path = f"{upload.account}.hub" if upload.collected else upload.path
        keys, objection = matching.owners(register, path, name, position, upload.id)
        if not keys and not label:  # a zip may be a section's, and a photo beside its notebook
            path = str(upload.place) if upload.notebook else f"{upload.name}/{upload.inner}."
            keys, objection = matching.owners(register, path, name, position, upload.id)
        if not keys and not label and upload.made_for:
            keys, objection = matching.owners(register, path, name, position, upload.made_for)
        if not objection:
            return list(map(self.enrolled, sorted(keys)))
        student = self._unenrolled(upload)
        student.candidates = keys
        anonymous = label and label.platform == canvas.NAME and not label.key
        had_roster = register.rosters and register.rosters[0].position < position
        if had_roster and not anonymous and not upload.account:
            student.key = adjustments.code(upload, whole=True)
            settle = adjustments.advice("ID", name, f"owns {student.key}")
            student.objection = f"{objection}, so give a newer roster, or {settle}"
        return [self.students.setdefault(student.key, student)]

    def called(self, row: Adjustment) -> Student:
        """The student of an adjustment, who may have handed in only other assignments."""
        found = {key: self.enrolled(key) for key in self._register.called(row.student)}
        for assignment in (self._assignment, None):
            for each in map(self._unenrolled, () if found else self._log.uploads(assignment)):
                if plain_id(row.student) in map(plain_id, (each.name, each.id, each.account)):
                    found[each.key] = each
        if not found or not row.student:
            raise ValueError(f"{row.where}: {row.student!r} is no student's ID or name")
        if len(found) > 1:
            raise ValueError(f"{row.where}: {row.student!r} fits several students: give their ID")
        return self.students.setdefault(*found.popitem())

    def heeded(self, student: Student) -> list[Arrival]:
        """Less what is ignored, and a stray or faulty file that was replaced or taken away."""
        ignored = [row for row in self._rows if row.kind == "ignore"]
        kept = [a for a in student.arrivals if not any(row.names(a.upload) for row in ignored)]
        newest = {a.upload.place: a for a in sorted(kept, key=lambda arrival: arrival.seen)}
        kept = [a for a in kept if not a.upload.problem or newest[a.upload.place] is a]
        if any(arrival.present for arrival in kept):
            kept = [arrival for arrival in kept if arrival.present or not arrival.upload.problem]
        elif not (student.enrolled or student.by_hand or any(a.upload.notebook for a in kept)):
            return []
        labels = [platforms.label(arrival.upload.path) for arrival in kept]
        return [] if all(label and label.typed for label in labels) else kept

    def enrolled(self, key: str) -> Student:
        person = self._register.people[key]
        account = f"{slug(person.name)}_{slug(person.id or digest(key)[:6])}"
        student = Student(key, person.name, person.id, account, True, number=person.number)
        return self.students.setdefault(key, student)

    def _unenrolled(self, upload: Upload) -> Student:
        """By the hub's account, the platform's ID or the file's own name."""
        label = platforms.label(upload.path)
        if upload.collected:
            return Student(f"hub {upload.account}", upload.account, "", upload.account)
        if upload.id:
            return Student(plain_id(upload.id), upload.name, upload.id, upload.account)
        if not label or label.name.casefold() in self._own_names:
            return Student(f"file {upload.name.casefold()}", upload.name, "", _account(upload.name))
        name, number = label.name, label.key
        id = number if label.platform in (canvas.NAME, brightspace.NAME) else ""  # for the term
        account = f"{slug(name)}_{number}" if number.isdigit() else _account(name)
        return Student(f"{label.platform} {number or name}", name, id, account, number=number)


def _account(name: str) -> str:
    return name if name == slug(name) else f"{slug(name)}-{digest(name)[:6]}"


def _not_canvas(uploads: list[Upload], assignment: str) -> set[str]:
    """`hw1_2301_20230001_Ana` has Canvas's form, but there most files do not start alike."""
    notebooks, endings = [upload for upload in uploads if upload.notebook], defaultdict(list)
    for label in filter(None, (platforms.label(upload.path) for upload in notebooks)):
        if label.upload and not is_ours(label.own_name, assignment):
            endings[label.name.casefold()].append(label.own_name)
    common = {name for name, own in endings.items() if 2 * len(own) >= len(notebooks)}
    return {name for name in common if len(set(endings[name])) > 1}


def _find_foreign(students: list[Student], register: Register, claims: list[Adjustment]) -> None:
    """A file's ID is another's unless it is known to be its owner's, or nothing says otherwise."""
    owners, files = defaultdict(list), defaultdict(set)
    for student in students:
        for upload in (arrival.upload for arrival in student.arrivals if arrival.upload.made_for):
            owners[upload].append(student)
            files[plain_id(upload.made_for)].add(student.key)
    by_roster = any(register.by_id.get(id) for id in files)
    for upload, group in owners.items():
        id, keys = plain_id(upload.made_for), {student.key for student in group}
        own = [plain_id(student.id or student.name) for student in group]
        team = keys | matching.teammates(register, upload.path)
        is_known = id in own or team & register.by_id.get(id, set())
        if is_known or any(claim.names(upload) for claim in claims):
            continue
        if by_roster or files[id] - keys or any(matching.like_an_id(id, each) for each in own):
            for student in group:
                student.foreign.add(upload.key)


def _tell_apart(students: list[Student]) -> None:
    """Give each a title and an account of their own. One that their files came with is kept."""
    claims = Counter(each for s in students for each in {a.upload.account for a in s.arrivals})
    kept = {}
    for student in students:
        for arrival in sorted(student.arrivals, key=lambda arrival: arrival.upload.collected):
            if arrival.upload.account and claims[arrival.upload.account] == 1:
                student.account = kept[student.key] = arrival.upload.account
    names = Counter(student.name for student in students)
    taken = Counter(student.account.casefold() for student in students if not student.objection)
    for student in students:
        tag = (student.id or student.number) * (names[student.name] > 1)
        student.title = f"{student.name} ({tag})" if tag else student.name
        if student.objection or (taken[student.account.casefold()] > 1 and student.key not in kept):
            student.account += f"-{digest(student.key)[:6]}"
