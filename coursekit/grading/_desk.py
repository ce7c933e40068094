"""What `coursekit mark` shows of one question, with no names, and the marks that it logs."""

import json
import mimetypes
import re
from base64 import b64decode
from contextlib import suppress
from typing import Any

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace
from nbformat import v4

from coursekit import web
from coursekit.grading._course import Class, opened
from coursekit.grading.intake.rosters import Register
from coursekit.grading.intake.students import Student
from coursekit.grading.reports import homework, prose, upload
from coursekit.grading.reports.scores import Result, number
from coursekit.grading.running.rebuild import PICTURES
from coursekit.grading.setting import master
from coursekit.grading.setting.roles import answers_by_mark, exercise_of, grade_id
from coursekit.grading.store.folder import Assignment, digest
from coursekit.grading.store.gradebook import Gradebook
from coursekit.grading.store.log import Comment, Entry, Log, Mark, Worth


class Change(Struct):
    """To the answer `key`, whose mark no `score` takes back; or to a scoring point's `worth`."""

    key: str = ""
    ticks: list[int] | None = None
    score: float | None = None
    comment: str | None = None
    point: int | None = None
    worth: float = 0


class Desk:
    """It holds the course only while it reads or writes, so `grade` can run beside it."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._source = assignment, master.load(assignment)
        self._shown: dict[str, tuple[Mark, str]] = {}  # a blank mark, and the cell for a comment
        self.log = Log(assignment.root)

    def page(self, cell: str, nonce: str) -> str:
        """The question with this grade ID, or else the first that needs marks."""
        assignment, folder = self._assignment, self._assignment.source.parent
        self._source = source = master.load(assignment)
        with opened(assignment.root) as self.log, Gradebook(assignment) as gradebook:
            results = Class(assignment, source, self.log, Register(self.log), gradebook).results({})
        if not (results := [result for result in results if result.graded and not result.excused]):
            raise ValueError(f"{source.name} has no graded work: run `coursekit grade` first")
        if any(r.graded and r.graded.master != source.digest for r in results):
            raise ValueError("the master has changed, so run `coursekit grade` again")
        waiting = {name: sum(name in r.waiting for r in results) for name in source.points}
        cell = cell if cell in waiting else max(waiting, key=lambda name: bool(waiting[name]))
        task, worths = source.task(cell), self._worths(cell)
        cards = {card["key"]: card for card in (self._card(r, cell, worths) for r in results)}
        return web.render(
            "marking/desk.html",
            assignment=source.name,
            cell=cell,
            waiting=waiting,
            question=Markup().join(prose.html(each, folder, trusted=True) for each in task),
            model=prose.html(source.model(cell)[0], folder, trusted=True),
            scoring=[(Markup(prose.OWN.renderInline(p)), worth) for p, worth in worths.items()],
            points=source.points[cell],
            cards=sorted(cards.values(), key=lambda card: (not card["waiting"], card["key"])),
            number=number,
            nonce=nonce,
            style=homework.STYLE + Markup(web.standalone("marking/desk.css")),
            script=Markup(web.standalone("bundles/marking.js")),
        )

    def save(self, cell: str, change: Change) -> dict[str, float | None]:
        """Log it, and return the scores that it has set, by key."""
        with opened(self._assignment.root) as self.log:
            entries = self._repriced(cell, change) if not change.key else [self._entry(change)]
            upload.remove(self._assignment)
            self.log.save(entries)
        return {_key(entry): entry.score for entry in entries if isinstance(entry, Mark)}

    def _entry(self, change: Change) -> Entry:
        mark, commented = self._shown[change.key]
        if change.comment is not None:
            return Comment(mark.assignment, mark.account, mark.upload, commented, change.comment)
        if change.ticks is not None:
            worths = list(self._worths(mark.cell).items())
            return _ticked(mark, dict(worths[i] for i in change.ticks))
        return replace(mark, score=change.score and _within(change.score, mark.points))

    def _repriced(self, cell: str, change: Change) -> list[Entry]:
        """The new worth, and every mark of that question again, in the order of their giving."""
        name, point = self._source.name, list(self._worths(cell))[change.point or 0]
        worth = _within(change.worth, self._source.points[cell])
        marks = [mark for _, mark in self.log.of(Mark, name) if mark.cell == cell]
        last = {(mark.account, _key(mark)): i for i, mark in enumerate(marks)}
        entries: list[Entry] = [Worth(name, cell, point, worth)]
        for mark in (marks[i] for i in sorted(last.values())):
            ticks = dict(mark.ticks or ())
            entries.append(_ticked(mark, ticks | {point: worth}) if point in ticks else mark)
        return entries

    def _worths(self, cell: str) -> dict[str, float]:
        """By each scoring point's text. Until one is changed, they share the points equally."""
        scoring, changes = self._source.model(cell)[1], self.log.of(Worth, self._source.name)
        changed = {entry.point: entry.worth for _, entry in changes if entry.cell == cell}
        return {p: changed.get(p, self._source.points[cell] / len(scoring)) for p in scoring}

    def _card(self, result: Result, cell: str, worths: dict[str, float]) -> dict[str, Any]:
        graded, account, given = result.graded, result.student.account, result.marks.get(cell)
        assert graded
        path = self._assignment.file("autograded", account)
        notebook = v4.to_notebook_json(json.loads(path.read_bytes()))
        answers = answers_by_mark(notebook)[cell]
        ids, holder = [cell, *map(grade_id, answers)], graded.counted[graded.holders.get(cell, 0)]
        seen = graded.answers[cell], graded.points[cell], None, given.extra if given else None
        mark = Mark(self._source.name, account, holder, cell, *seen)
        self._shown[_key(mark)] = mark, ids[-1]
        doubt = result.exercises[exercise_of(cell)].doubt * (cell in result.waiting)
        own = [c for c in notebook.cells if c.metadata.get("added")] * bool(doubt or not answers)

        def shown(cells: list[Any]) -> Markup:
            html = "".join(prose.answer(each, path.parent) for each in cells)
            return Markup(re.sub(r'(?<=<img src=")data:([^;]+);base64,([^"]*)', self._kept, html))

        for each in own:
            each.source = _nameless(each.source, result.student)
        others = [(u.content, mimetypes.guess_type(u.place.name)[0]) for u in graded.counted]
        ticks = dict(given and given.ticks or ())
        if ticks and cell in result.waiting:  # show what Enter would give, in today's points
            given = _ticked(mark, {point: worths[point] for point in worths if point in ticks})
        return dict(
            key=_key(mark),
            waiting=cell in result.waiting,
            doubt=_nameless(doubt, result.student),
            answer=shown(list(filter(prose.is_answered, answers))),
            rest=shown(own),
            messages=[graded.messages[id] for id in dict.fromkeys(ids) if id in graded.messages],
            files=[
                (f"file/{content}/{kind}", kind in PICTURES)
                for (content, kind), each in zip(others, graded.counted, strict=True)
                if not each.notebook
            ],
            ticks=[i for i, point in enumerate(worths) if point in ticks],
            score=given.score if given and given.score is not None else graded.checked[cell],
            comment=result.comments[ids[-1]].text if ids[-1] in result.comments else "",
        )

    def _kept(self, picture: re.Match[str]) -> str:
        """By address, a class's photos load only as they come into sight."""
        with suppress(ValueError):
            return f'file/{self.log.keep(b64decode(picture[2]))}/{picture[1]}" loading="lazy'
        return picture[0]


def _nameless(text: str, student: Student) -> str:
    """Without the student's name and ID, and their files' names."""
    words = {student.name: "[name]", student.id: "[ID]"}
    for each in (arrival.upload for arrival in student.arrivals):
        sort = "the page" if each.page else "the notebook" if each.notebook else "a file"
        words[each.place.name] = sort
    telling = "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))
    return re.sub(rf"(?a)(?<!\w)({telling})(?!\w)", lambda found: words[found[0]], text)


def _key(mark: Mark) -> str:
    """The same for the members of a group, and in no order that tells who they are."""
    return digest([mark.upload.key, mark.cell, mark.answer])


def _ticked(mark: Mark, ticks: dict[str, float]) -> Mark:
    score = round(min(sum(ticks.values()), mark.points), 2)
    return replace(mark, score=score, ticks=tuple(ticks.items()))


def _within(value: float, points: float) -> float:
    if not 0 <= value <= points:
        raise ValueError(f"give a number from 0 to {points:g}")
    return value
