"""An instructor does things in any order, and the course must agree with a model of the guide.

An interrupted command may or may not have taken effect. So the machine keeps every history that is
still possible, and whatever the course shows must fit at least one of them.
"""

import csv
import os
import re
import shutil
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)
from nbgrader.nbgraderformat import MetadataValidator
from sqlalchemy.orm import Session

from coursekit.grading.running.execute import Runner
from tests.coursekit.grading.classroom import Course, saved, zipped

ANA, BO, CY, DI, LI, OTHER_LI = (f"2023000{n}" for n in range(1, 7))
NAMESAKE = "Li Wei"
NAMES = {ANA: "Ana Lee", BO: "Bo Chen", CY: "Cy Ode", DI: "Di Rao"}
NAMES |= dict.fromkeys([LI, OTHER_LI], NAMESAKE)
SECTIONS = {ANA: "A", BO: "A", CY: "A", LI: "A", DI: "B", OTHER_LI: "B"}

CODE, PROOF = "scatter", "nearest--written"  # the two cells that earn points
ANSWER_CELL = {CODE: "scatter--answer", PROOF: PROOF}
RIGHT = "def scatter(X):\n    return (len(X) - 1) * np.cov(X.T)"
ROUGH = "def scatter(X):\n    return 2 * np.cov(X.T)"  # fails only the hidden test
WRONG = "def scatter(X):\n    return X"
BLANK = "YOUR ANSWER HERE"
# The answers in a file that has a name and no ID say so, since a mark on one goes with the file.
NAMED_CODE, NAMED_PROOF = f"{RIGHT}  # {NAMESAKE}", f"{NAMESAKE} expands the square."
HIDDEN_TEST = {True: "yours(X), 8 * np.cov(X.T)", False: "yours(X[:3]), 2 * np.cov(X[:3].T)"}
PENALTY = 1


# The model


class File(NamedTuple):
    """A notebook lacks the exercise whose answer is None. With neither, it is damaged."""

    name: str
    code: str | None = None
    proof: str | None = None
    photo: bytes | None = None

    @property
    def label(self):
        """The ID or the name that it carries."""
        return re.match(rf"\d+|{NAMESAKE}", self.name)[0]

    @property
    def content(self):
        return self.code, self.proof, self.photo


class Batch(NamedTuple):
    place: str
    files: frozenset[File]
    late: bool


class Mark(NamedTuple):
    label: str
    cell: str
    answer: tuple  # this and the points are as Formgrader showed them
    points: float
    score: float


@dataclass
class Desk:
    """The master and the marking, which no interruption puts in doubt."""

    points: dict = field(default_factory=lambda: {CODE: 2, PROOF: 2})
    strict: bool = True
    marks: list = field(default_factory=list)
    comments: list = field(default_factory=list)


class Standing(NamedTuple):
    score: float | None
    final: bool
    marks: dict
    comment: str | None


@dataclass(frozen=True)
class History:
    """The batches that stand, and every roster: a section with its pairs of ID and name."""

    batches: tuple = ()
    rosters: tuple = ()
    undoing: str | None = None  # the place of an undo that has not yet run to its end

    def graded(self, batch):
        earlier = [each.files for each in self.batches if each.place == batch.place]
        if earlier[-1:] == [batch.files]:
            return self
        return replace(self, batches=(*self.batches, batch), undoing=None)

    def undone(self, place):
        """None if nothing came from there."""
        if self.undoing == place:
            return self
        for i in reversed(range(len(self.batches))):
            if self.batches[i].place == place:
                rest = self.batches[:i] + self.batches[i + 1 :]
                return replace(self, batches=rest, undoing=place)
        return None

    @property
    def names(self):
        """Of everyone who is or was on a roster, by ID."""
        return {id: name for _, people in self.rosters for id, name in people}

    @property
    def sections(self):
        """Of two sections that list a student, the one with the newer roster has them."""
        found = {}
        for section, people in self.rosters:
            found = {id: theirs for id, theirs in found.items() if theirs != section}
            found |= {id: section for id, _ in people}
        return found

    def given(self, rosters):
        return replace(self, rosters=(*self.rosters, *rosters))

    def can_place(self, rosters):
        """Whether each has most of its own section's students, if any, and not of the other's."""
        for i, (section, people) in enumerate(rosters):
            now = self.given(rosters[:i])
            for each in dict(now.rosters):
                members = {id for id, theirs in now.sections.items() if theirs == each}
                most = 2 * len(members & dict(people).keys()) > len(members)
                if most != (each == section):
                    return False
        return True

    def owner(self, label):
        if not self.rosters:
            return label
        fits = [id for id, name in self.names.items() if label in (id, name)]
        return fits[0] if len(fits) == 1 else None

    def arrivals(self):
        """For each file, its rank, and whether it is late; None if that is unsure."""
        time, late, held, first = {}, {}, {}, {}
        for now, batch in enumerate(self.batches):
            for file in batch.files:
                if file not in time or held.get((batch.place, file.name), file) != file:
                    time[file] = now
                late.setdefault(file, batch.late)
                first.setdefault(file, batch.place)
                held[batch.place, file.name] = file
        present = set().union(*{batch.place: batch.files for batch in self.batches}.values())

        def rank(file):
            """One that is still in its place comes after its student's that were taken out."""
            own = (f for f in time if self.owner(f.label) == self.owner(file.label))
            gone = [time[f] for f in own if f not in present and first[f] == first[file]]
            return (max([time[file], *gone]), True) if file in present else (time[file], False)

        after_late = set()
        for file in sorted(time, key=time.get):
            if late[file]:
                after_late.add(self.owner(file.label))
            elif self.owner(file.label) in after_late:
                late[file] = None
        return {file: rank(file) for file in time}, late

    def may_own_more(self, student):
        """Whether a file that fits both namesakes came after all of this one's."""
        came = {}
        for now, batch in enumerate(self.batches):
            came = dict.fromkeys(batch.files, now) | came
        newest = max(now for file, now in came.items() if self.owner(file.label) == student)
        later = [file for file, now in came.items() if now > newest and not self.owner(file.label)]
        return any(file.label == self.names.get(student) for file in later)

    def standings(self, desk):
        """Of those who handed something in."""
        owners = {self.owner(file.label) for batch in self.batches for file in batch.files}
        return {student: self.standing(student, desk) for student in owners - {None}}

    def standing(self, student, desk):
        time, late = self.arrivals()
        files = sorted((f for f in time if self.owner(f.label) == student), key=time.get)
        code, proof, photo = (
            next((file for file in reversed(files) if getattr(file, part)), None)
            for part in ("code", "proof", "photo")
        )
        counted = {code, proof, photo} - {None}
        if not counted:
            return Standing(None, False, {}, None)

        passes = code and (RIGHT in code.code or (code.code == ROUGH and not desk.strict))
        text = proof.proof if proof else BLANK
        answers = {CODE: (code and code.code,), PROOF: (text, photo and photo.photo)}
        scores = {CODE: desk.points[CODE] if passes else 0, PROOF: 0}
        settled = {CODE: bool(code), PROOF: bool(proof) and text == BLANK and not photo}
        marks = {}
        for cell, answer in answers.items():
            given = [m for m in desk.marks if m.cell == cell and self.owner(m.label) == student]
            if given:
                mark = ([m for m in given if m.answer == answer] or given)[-1]
                scores[cell] = marks[cell] = mark.score
                same_scale = mark.points == desk.points[cell] or mark.score == 0
                settled[cell] = mark.answer == answer and same_scale

        newest = max((time[file] for file in (code, proof) if file), default=())
        unread = any(not any(file.content) and time[file] >= newest for file in files)
        verdicts = [{late[f] for f in files if f.content == file.content} for file in counted]
        penalty = PENALTY * ({True} in verdicts)
        unsure = not penalty and any(False not in each for each in verdicts)
        proofs = [file for file in files if file.proof not in (None, BLANK)]
        sequel = text == BLANK and any(not (code and file.code) for file in proofs)
        doubt = unread or unsure or sequel or self.may_own_more(student)
        score = round(max(0, sum(scores.values()) - penalty), 2)
        comments = [None, *(text for label, text in desk.comments if self.owner(label) == student)]
        return Standing(score, all(settled.values()) and not doubt, marks, comments[-1])

    def uploads(self, desk):
        final = {id: each.score for id, each in self.standings(desk).items() if each.final}
        newest, found = dict(self.rosters), {}
        for section, people in newest.items():
            file = f"spread.{section}.upload.csv" if len(newest) > 1 else "spread.upload.csv"
            found[file] = tuple(
                (id, name, final.get(id) if self.sections.get(id) == section else None)
                for id, name in people
            )
        return found


# What happens to the course


class Killed(BaseException):
    """The process is gone, so nothing more is written."""


@contextmanager
def interrupted(root, how, step):
    """Raise `how` at this step, counting changes to files under `root` and to the database."""
    steps = 0

    def is_time():
        nonlocal steps
        steps += 1
        return steps == step or (steps > step and how is Killed)

    def guarded(change):
        def attempt(path, *arguments, **options):
            if Path(path).is_relative_to(root) and is_time():
                if change.__name__ == "write_bytes" and steps == step:
                    change(path, arguments[0][: len(arguments[0]) // 2])
                raise how
            return change(path, *arguments, **options)

        return attempt

    def commit(session, commit=Session.commit):
        session.flush()
        if session.connection().connection.driver_connection.in_transaction and is_time():
            session.rollback()
            raise how
        commit(session)

    changes = (Path, "write_bytes"), (Path, "unlink"), (os, "replace"), (shutil, "rmtree")
    with ExitStack() as stack:
        for owner, name in changes:
            stack.enter_context(mock.patch.object(owner, name, guarded(getattr(owner, name))))
        stack.enter_context(mock.patch.object(Session, "commit", commit))
        yield


@st.composite
def hand_ins(draw, student, enrolled):
    """One student's files. Without a roster, several would be several students."""
    code = draw(st.sampled_from([RIGHT, ROUGH, WRONG]))
    proof = draw(st.sampled_from(["Expand the square.", "The cross term vanishes."]))
    name = f"{student}.ipynb"
    ways = [[File(name, code, proof)]] * 3 + [[File(name)]]
    if student == LI:
        ways += [[File(f"{NAMESAKE}.ipynb", NAMED_CODE, text)] for text in (NAMED_PROOF, None)] * 2
    elif student in enrolled:
        halves = [File(name, code=code), File(f"{student} proof.ipynb", proof=proof)]
        photo = File(f"{student}.png", photo=draw(st.sampled_from([b"first", b"second"])))
        ways += [halves, halves[:1], halves[1:], [photo]]
        ways += [[File(name, code, BLANK)], [File(name, code, BLANK), photo]]
    return draw(st.sampled_from(ways))


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def number(text):
    return float(text) if text else None


def label_of(account):
    return re.search(r"\d{8}$|$", account)[0] or NAMESAKE


PLACES = st.sampled_from(["inbox", "second", "download.zip", "again.zip"])
STOPS = st.sampled_from([None, None, None, KeyboardInterrupt, Killed]).flatmap(
    lambda how: st.tuples(st.just(how), st.sampled_from(range(1, 36))) if how else st.none()
)


class Instructor(RuleBasedStateMachine):
    def __init__(self, assigned, home):
        super().__init__()
        self.course = Course(Path(tempfile.mkdtemp(dir=home)).resolve())
        shutil.copytree(assigned.root, self.course.root)
        self.handout = assigned.blank()
        self.histories, self.desk = [History()], Desk()
        self.names, self.sections = dict(NAMES), dict(SECTIONS)  # as the registry has them
        self.places = {}  # what each folder or zip holds now, by student
        self.up_to_date = False  # the last run ended, and the master is as it was then
        self.repriced = set()  # cells whose points Formgrader may have ahead of the grades
        self.graded_points = dict(self.desk.points)  # as of the last run that ended

    def teardown(self):
        shutil.rmtree(self.course.home)

    @initialize(data=st.data(), with_roster=st.sampled_from([True, True, False]))
    def begin(self, data, with_roster):
        self.hand_in(data, "inbox", [ANA, BO, LI])
        self.grade("inbox", sections=["A"] * with_roster)
        for account in self.accounts():
            self.mark_cell(account, PROOF, "new")

    @rule(
        data=st.data(),
        place=PLACES,
        students=st.lists(st.sampled_from(list(NAMES)), min_size=1, max_size=4, unique=True),
        afresh=st.booleans(),
        late=st.booleans(),
        stop=STOPS,
    )
    def grade_new_work(self, data, place, students, afresh, late, stop):
        if afresh:
            self.places.pop(place, None)
        self.hand_in(data, place, students)
        self.grade(place, late=late, stop=stop)

    @rule(data=st.data(), late=st.booleans(), stop=STOPS)
    def grade_again(self, data, late, stop):
        self.grade(self.some_place(data), late=late, stop=stop)

    @rule(data=st.data(), stop=STOPS)
    def undo(self, data, stop):
        place = self.some_place(data)
        self.run(place, ["--undo"], lambda history: history.undone(place), stop)

    @rule(
        data=st.data(),
        student=st.sampled_from([ANA, BO, LI]),
        change=st.sampled_from(["none", "rename", "move", "drop"]),
        sections=st.sampled_from(["A", "B", "AB", "BA"]),
        named=st.booleans(),
        stop=STOPS,
    )
    def give_rosters(self, data, student, change, sections, named, stop):
        """The namesakes keep their name and stay in the course, and no section is left empty."""
        if change == "move":
            self.sections[student] = "B" if self.sections[student] == "A" else "A"
        elif change == "drop" and student != LI:
            self.sections[student] = None
        elif change == "rename" and student != LI:
            self.names[student] += "-Roy"
        if not all(LI in history.names for history in self.histories):
            self.sections[LI], sections = "A", "A"
        elif any(history.sections[LI] != self.sections[LI] for history in self.histories):
            sections = self.sections[LI]
        self.grade(self.some_place(data), sections=sections, named=named, stop=stop)

    @rule(cell=st.sampled_from([CODE, PROOF, None]), then_assign=st.booleans())
    def edit_master(self, cell, then_assign):
        """A cell's points, or else the hidden test."""
        desk, self.up_to_date = self.desk, False
        if cell:
            old, desk.points[cell] = desk.points[cell], 5 - desk.points[cell]
            line = "code · easy · {} points" if cell == CODE else "derivation · easy · {} points"
            self.course.edit_master(line.format(old), line.format(desk.points[cell]))
        else:
            self.course.edit_master(HIDDEN_TEST[desk.strict], HIDDEN_TEST[not desk.strict])
            desk.strict = not desk.strict
        if then_assign:
            self.assign()

    @rule()
    def assign(self):
        before = self.uploads()
        self.course.run("assign")
        self.show_points()
        assert self.uploads().items() <= before.items()

    @precondition(lambda self: self.accounts())
    @rule(data=st.data(), then_grade=st.booleans(), stop=STOPS)
    def mark(self, data, then_grade, stop):
        for account in self.accounts():
            for cell in data.draw(st.sampled_from([[PROOF], [PROOF, CODE], []]), label=account):
                self.mark_cell(account, cell, data.draw(st.sampled_from(["new", "same", "nought"])))
        if then_grade:
            self.grade(self.some_place(data), stop=stop)

    @precondition(lambda self: all(history.batches for history in self.histories))
    @rule()
    def term(self):
        self.course.term()
        self.keep(self.check_term)

    # The instructor's hands

    def some_place(self, data):
        return data.draw(st.sampled_from(list(self.places)), label="place")

    def hand_in(self, data, place, students):
        """Their files take the place of any that they had there."""
        held, path = self.places.setdefault(place, {}), self.course.home / place
        enrolled = set.intersection(*(set(history.names) for history in self.histories))
        for student in students:
            held[student] = data.draw(hand_ins(student, enrolled), label=place)
        files = {file.name: self.written(file) for own in held.values() for file in own}
        if path.suffix == ".zip":
            zipped(path, files)
        else:
            shutil.rmtree(path, ignore_errors=True)
            self.course.batch(place, files)

    def written(self, file):
        if not (file.code or file.proof):
            return file.photo or saved(self.handout)[:200]
        answers = {ANSWER_CELL[CODE]: file.code, PROOF: file.proof}
        lacks = ("scatter",) * (not file.code) + ("nearest",) * (not file.proof)
        cells = [cell for cell in self.handout.cells if not cell.id.startswith(lacks)]
        cells = [{**cell, "source": answers.get(cell.id, cell.source)} for cell in cells]
        return saved({**self.handout, "cells": cells})

    def grade(self, place, late=False, sections=(), named=False, stop=None):
        files = frozenset(file for own in self.places[place].values() for file in own)
        options, rosters = [], []
        for section in sections:
            people = [(id, self.names[id]) for id in NAMES if self.sections[id] == section]
            rosters.append((section, tuple(people)))
            path = self.course.home / f"{section}.csv"
            path.write_text("".join(f"{id},{name}\n" for id, name in [("ID", "Name"), *people]))
            options += ["--roster", path]
        if named or not all(history.can_place(rosters) for history in self.histories):
            rosters = rosters[:1]
            options = [*options[:2], "--section", sections[0]]
        options += ["--late"] * late
        batch = Batch(place, files, late)
        self.run(place, options, lambda history: history.graded(batch).given(rosters), stop)

    def run(self, place, options, effect, stop):
        """`effect` gives the history after this command, or None if it should be refused."""
        effects = [effect(history) for history in self.histories]
        if any(effects) and not all(effects):  # find out first whether there is anything to undo
            return self.grade(place)
        before, ended = self.uploads(), False
        arguments = self.course.home / place, "--late-penalty", PENALTY, *options
        with ExitStack() as stack:
            if stop:
                stack.enter_context(suppress(Killed, SystemExit))
                stack.enter_context(interrupted(self.course.root, *stop))
            self.course.grade(*arguments, status=0 if all(effects) else 1)
            ended = True
        after = self.uploads()
        self.show_points()
        if not any(effects):
            assert after == before
        elif ended:
            self.histories = [replace(history, undoing=None) for history in effects]
            self.up_to_date = True
            self.repriced, self.graded_points = set(), dict(self.desk.points)
            self.keep(self.check_reports)
        else:  # an upload that is out of date may stay only if the command came to nothing
            untouched = self.histories if after.items() <= before.items() else []
            done = [h for h in effects if after.items() <= h.uploads(self.desk).items()]
            self.histories, self.up_to_date = list(dict.fromkeys(untouched + done)), False
            assert self.histories, f"an interruption left the wrong uploads: {after}"

    def show_points(self):
        self.repriced |= {cell for cell, _ in self.desk.points.items() - self.graded_points.items()}

    def accounts(self):
        """Those whose work Formgrader can open."""
        return sorted(p.parts[-3] for p in self.course.root.glob("autograded/*/*/spread.ipynb"))

    def mark_cell(self, account, cell, how):
        """Each new mark and comment is unlike any other, so that it can be traced."""
        if cell in self.repriced:  # the guide does not say what such a mark is out of
            return
        shown = {
            each.metadata.get("nbgrader", {}).get("grade_id"): each.source
            for each in self.course.graded(account).cells
        }
        if cell == CODE:
            code = shown[ANSWER_CELL[CODE]]
            answer = (code if code in (RIGHT, ROUGH, WRONG, NAMED_CODE) else None,)
        else:
            photos = (self.course.root / "autograded" / account).rglob("*.png")
            answer = shown[PROOF], next(map(Path.read_bytes, photos), None)
        with self.course.gradebook() as book:
            grade = book.find_grade(cell, "spread", "spread", account)
            old, points, flagged = grade.manual_score, grade.max_score, grade.needs_manual_grade
        serial = len(self.desk.marks)
        score = {"same": old, "nought": 0}.get(how)
        score = round(0.5 + serial % 150 / 100, 2) if score is None else score
        if score == old and not flagged:  # there is nothing to resolve
            return
        holder = ANSWER_CELL[CODE if shown[PROOF] == BLANK else cell]
        label = NAMESAKE if NAMESAKE in shown[holder] else label_of(account)
        comment = f"Remark {serial}." if cell == PROOF and how == "new" else None
        self.course.mark(account, cell, score, comment)
        self.desk.marks.append(Mark(label, cell, answer, points, score))
        self.desk.comments += [(label, comment)] * bool(comment)

    # The instructor's eyes

    def keep(self, check):
        """Rule out the histories that fail this check, of which one must be left."""
        failures = {}
        for history in self.histories:
            try:
                check(history)
            except AssertionError as failure:
                failures[history] = failure
        self.histories = [h for h in dict.fromkeys(self.histories) if h not in failures]
        if not self.histories:
            raise ExceptionGroup("no possible history fits", list(failures.values()))

    def uploads(self):
        return {
            path.name: tuple((r["ID"], r["Name"], number(r["spread"])) for r in table(path))
            for path in self.course.table.parent.glob("*upload.csv")
        }

    def check_reports(self, history):
        assert self.uploads() == history.uploads(self.desk)
        standings = history.standings(self.desk)
        graded = {student: each for student, each in standings.items() if each.score is not None}
        self.check_table(history, graded)
        self.check_marks(history, graded)

    def check_table(self, history, graded):
        rows = [row for row in self.course.rows() if row["score"]]
        final = [row for row in rows if row["status"].startswith("graded")]
        found = [(history.owner(File(row["file"]).label), number(row["score"])) for row in final]
        expected = [(student, each.score) for student, each in graded.items() if each.final]
        assert sorted(pair for pair in found if pair[0]) == sorted(expected)
        for row in rows:
            if student := history.owner(File(row["file"]).label):
                assert row["student"].startswith(history.names.get(student, student))
                assert student in graded and number(row["score"]) == graded[student].score

    def check_marks(self, history, graded):
        """In Formgrader and in the feedback. Work from before any roster may still be nobody's."""
        accounts = [a for a in self.accounts() if history.owner(label_of(a))]
        assert sorted(history.owner(label_of(account)) for account in accounts) == sorted(graded)
        with self.course.gradebook() as book:
            for account in accounts:
                standing, where = graded[history.owner(label_of(account))], ("spread", "spread")
                marks = {c: book.find_grade(c, *where, account).manual_score for c in (CODE, PROOF)}
                assert marks == dict.fromkeys(marks) | standing.marks
                assert book.find_comment(PROOF, *where, account).manual_comment == standing.comment
        for path in self.course.root.glob("feedback/*/spread/spread.html"):
            if student := history.owner(label_of(path.parts[-3])):
                page, standing = path.read_text("utf-8"), history.standing(student, self.desk)
                assert re.findall(r"Remark \d+\.", page) == list(filter(None, [standing.comment]))
                assert not standing.final or f"<strong>{standing.score:g} of " in page

    def check_term(self, history):
        """A row that has no warning is right, even while a run is unfinished."""
        standings, final = history.standings(self.desk), {}
        for row in table(self.course.root / "term.csv"):
            if student := history.owner(row["id"] or row["student"]):
                assert ("nothing handed in" in row["notes"]) == (student not in standings)
                if not re.search("needs|not graded|nothing", row["notes"]):
                    final[student] = number(row["total"])
        expected = {student: each.score for student, each in standings.items() if each.final}
        assert final == expected if self.up_to_date else final.items() <= expected.items()


@pytest.fixture
def quickly(each_notebook_runs_once, monkeypatch):
    """Notebooks with the same code share a run, and the master's metadata is taken on trust."""
    run = Runner.run

    def code_only(runner, cells, files, trusted=False):
        return run(runner, [cell for cell in cells if cell.cell_type == "code"], {}, trusted)

    monkeypatch.setattr(Runner, "run", code_only)
    monkeypatch.setattr(MetadataValidator, "validate_nb", lambda validator, notebook: None)


@pytest.fixture
def in_turn(monkeypatch):
    """Students are entered in one order, so that an interruption can be replayed."""
    monkeypatch.setattr("coursekit.grading.running.grader.as_completed", list)


@pytest.mark.slow
@pytest.mark.usefixtures("quickly", "in_turn")
def test_marks_are_kept_and_only_final_scores_are_uploaded(tmp_path):
    assigned = Course(tmp_path)
    assigned.assign("--seed", "spring", "--only", "scatter", "nearest")
    run_state_machine_as_test(
        lambda: Instructor(assigned, tmp_path),
        settings=settings(
            max_examples=7,
            stateful_step_count=25,
            derandomize=True,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
