"""Turn one student's files into the checks' scores, and the reasons to doubt any of them."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from nbformat import NotebookNode
from nbgrader import utils

from coursekit.drills.marker import Node
from coursekit.exercises.definitions import bound
from coursekit.exercises.namespaces import answered
from coursekit.grading.intake import together
from coursekit.grading.intake.handout import Handout
from coursekit.grading.intake.notebooks import Refused
from coursekit.grading.intake.students import Student
from coursekit.grading.intake.together import Submission
from coursekit.grading.running import drills
from coursekit.grading.running.execute import HIDDEN, Runner
from coursekit.grading.running.rebuild import explain, file_names, rebuild
from coursekit.grading.running.sandbox import Died, Sandbox
from coursekit.grading.running.shapes import shape
from coursekit.grading.setting.master import Source
from coursekit.grading.setting.roles import answers_by_mark, grade_id, is_check, is_marked
from coursekit.grading.store.folder import digest
from coursekit.grading.store.gradebook import Graded
from coursekit.grading.store.log import Log, Upload

# What the student's computer had or allowed, and this one does not.
_ABSENT = re.compile(r"(ModuleNotFound|Import|Permission|FileNotFound|OS|URL|Connection)Error\b")


@dataclass
class Outcome:
    """`graded` is None if nothing could be. `files` go beside the notebook, for the marker."""

    refused: dict[Upload, str]
    graded: Graded | None = None
    notebook: NotebookNode | None = None
    files: dict[str, Upload] = field(default_factory=dict)


class Marker:
    def __init__(self, source: Source, sandbox: Sandbox, log: Log, node: Node | None) -> None:
        self._source, self._log, self._node = source, log, node
        self._handout, self._runner = Handout(source), Runner(source, sandbox)
        self._broken = self._runner.failures() if source.has_notebook else {}
        self._all_checked = all(map(self._is_checked, filter(is_marked, source.master.cells)))

    def mark(self, student: Student) -> Outcome:
        """Whatever one student's files do, the rest of the class is graded."""
        try:
            return self._mark(student)
        except Died:
            raise
        except Exception as error:
            reason = f"the grader failed on it ({type(error).__name__}: {error})"
            return Outcome({arrival.upload: reason for arrival in student.arrivals})

    def _mark(self, student: Student) -> Outcome:
        submission = together.read(student, self._source, self._handout, self._log)
        counted = [*submission.notebooks, *submission.others]
        if all(upload.place.suffix == ".py" for upload in counted):
            return Outcome(submission.refused | dict.fromkeys(counted, "it is not a notebook"))
        names = file_names(list(submission.others.values()))
        notebook = rebuild(submission.work, self._source, names)
        try:
            marked, messages = self._drills(notebook, submission), {}
            if self._source.has_notebook:
                messages = self._runner.run(notebook.cells, self._scratch(submission))
        except Refused as error:
            return Outcome(submission.refused | dict.fromkeys(counted, str(error)))
        graded = Graded(student.basis, self._source.digest, counted, self._source.points)
        graded.messages = messages
        graded.checked = {name: drill.score for name, drill in marked.items()}
        graded.doubts = {name: drill.doubt for name, drill in marked.items() if drill.doubt}
        if submission.work.other_seed:
            graded.notes = ["written with another seed, graded with this one"]
        graded.dropped = [upload.key for upload in submission.dropped]
        graded.refused = {upload.key: why for upload, why in submission.refused.items()}
        graded.unread = [upload.key for upload in submission.unread]
        answers = answers_by_mark(notebook)
        errors = _errors([cell for cell in notebook.cells if not grade_id(cell)])
        for cell in filter(is_marked, notebook.cells):
            self._score(graded, cell, answers[grade_id(cell)], errors, submission)
        explain(notebook, graded.doubts)
        files = dict(zip(names, submission.others, strict=True))
        return Outcome(submission.refused, graded, notebook, files)

    def _drills(self, notebook: NotebookNode, given: Submission) -> dict[str, drills.Marked]:
        """Each drill's cell becomes the HTML of the student's own question, marked."""
        marked = {}
        for cell in (cell for cell in notebook.cells if grade_id(cell) in self._source.drills):
            name, slot = grade_id(cell), self._handout.places[grade_id(cell)]
            if self._node and (upload := given.holders.get(slot)):
                typed = "".join(answer.text for answer in given.work.answers[slot])
                bank, points = self._source.drills[name], self._source.points[name]
                marked[name] = drills.mark(self._node, bank, upload.made_for, typed, points)
                cell.source, seen = marked[name].html, f"{upload.made_for} {typed}"
                cell.metadata = NotebookNode(cell.metadata, drill=True, typed=seen)
        return marked

    def _is_checked(self, cell: NotebookNode) -> bool:
        return is_check(cell) or grade_id(cell) in self._source.drills

    def _score(
        self,
        graded: Graded,
        cell: NotebookNode,
        answers: list[NotebookNode],
        added_errors: list[str],
        given: Submission,
    ) -> None:
        name, ids = grade_id(cell), list(map(grade_id, answers))
        slots = [self._handout.places[id] for id in ids]
        for slot in given.holders.keys() & slots:
            graded.holders |= dict.fromkeys([name, *ids], graded.counted.index(given.holders[slot]))
        doubts = [given.doubts[i] for i in slots if i in given.doubts and given.notebooks]
        elsewhere = self._elsewhere(cell, slots, given)
        seen = [[c.metadata.get("typed", c.source), c.get("attachments")] for c in answers]
        if utils.is_task(cell):  # which has no answer cell, so its work may be in any added one
            extras = given.work.extras
            seen += [[extra.text, None] for i in sorted(extras) for extra in extras[i]]
        graded.answers[name] = digest([*seen, *doubts, *elsewhere.values()])
        if answers and is_check(cell):
            stub = "\n".join(self._handout.cells[i].source for i in slots)
            graded.shapes[name] = shape("\n".join(each.source for each in answers), stub)
        score = graded.checked.setdefault(name, _checked(cell) if given.notebooks else None)
        if score is not None and score < graded.points[name]:
            errors = _errors([*answers, cell])
            if any(error.startswith("NameError") for error in errors):  # as after a failed import
                errors += added_errors
            curable = list(filter(_ABSENT.match, errors))
            if name in self._broken:
                curable.insert(0, f"the master's own solution fails here: {self._broken[name]}")
            graded.retry |= bool(curable)
            if name in given.work.passed and not graded.messages.get(name, "").startswith(HIDDEN):
                doubts.append("its check passed in the student's copy, but fails here")
            doubts = [*curable, *doubts, *elsewhere]
        if doubts:
            graded.doubts[name] = doubts[0]

    def _elsewhere(self, cell: NotebookNode, slots: list[int], given: Submission) -> dict[str, str]:
        """Each sign that its answer is somewhere else, with what is there."""
        found, asked = {}, answered(cell.source)
        if words := "".join(given.work.words.get(slot, "") for slot in slots):
            found["its cell is blank, but there is text elsewhere"] = words
        extras, check = given.work.extras, max(slots, default=len(self._handout.cells)) + 1
        later = (extra for i in extras if i > check for extra in extras[i])
        if again := [c.text for c in later if c.kind == "code" and bound(c.text) & asked]:
            found["it is answered again below its check"] = "".join(again)
        blank, papers = not any(given.work.answers[i] for i in slots), dict[str, str]()
        for upload in given.others:
            if upload.place.suffix != ".py":  # which is for the written answers, if there are any
                may_answer = not self._is_checked(cell) or self._all_checked
            else:
                code = (self._log.content(upload.content) or b"").decode(errors="replace")
                may_answer = blank and is_check(cell) and (not asked or bool(bound(code) & asked))
            papers |= {upload.content: upload.place.name} if may_answer else {}
        if papers:
            found[f"it may be answered in {', '.join(papers.values())}"] = "".join(papers)
        return found

    def _scratch(self, submission: Submission) -> dict[str, bytes]:
        """A module is there too without the ID or the name that was put before its own."""
        files, aliases = dict[str, bytes](), dict[str, bytes]()
        for upload, name in reversed(submission.others.items()):
            files[name] = self._log.content(upload.content) or b""
            if name.endswith(".py"):
                own = PurePosixPath(name).name
                aliases |= {own[m.end() :]: files[name] for m in re.finditer(r"^|[-_ ]", own)}
        return aliases | files


def _errors(cells: list[NotebookNode]) -> list[str]:
    """In full, hidden tests' too, so they are for the instructor alone."""
    outputs = (output for cell in cells for output in cell.get("outputs", ()))
    return [output.traceback[0] for output in outputs if output.output_type == "error"]


def _checked(cell: NotebookNode) -> float | None:
    if not utils.is_grade(cell):
        return None
    if is_check(cell) and utils.has_failed(cell):
        return 0.0
    try:
        return utils.determine_grade(cell)[0]
    except (ValueError, KeyError):  # the cell's value is no partial credit: leave it to a person
        return None
