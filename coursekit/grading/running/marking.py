"""Turn one student's files into the notebook that Formgrader shows, and the checks' scores."""

import mimetypes
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from nbformat import NotebookNode, from_dict, v4
from nbgrader import utils

from coursekit.grading.intake import together
from coursekit.grading.intake.answers import Handout
from coursekit.grading.intake.files import Refused
from coursekit.grading.intake.notebooks import Cell
from coursekit.grading.intake.students import Student
from coursekit.grading.intake.together import Submission
from coursekit.grading.running.execute import HIDDEN, Runner
from coursekit.grading.running.sandbox import Sandbox
from coursekit.grading.setting.master import Source
from coursekit.grading.setting.roles import answers_by_mark, grade_id, is_check
from coursekit.grading.store.folder import digest
from coursekit.grading.store.gradebook import Graded
from coursekit.grading.store.log import Log, Upload

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
# What the student's computer had or allowed, and this one does not.
_ABSENT = re.compile(r"(ModuleNotFound|Import|Permission|FileNotFound|OS|URL|Connection)Error\b")
_LINK = re.compile(r"\]\((<[^<>\n]*>|[^()\n]*)\)|\][(:]")


@dataclass
class Outcome:
    """`graded` is None if nothing could be. `files` go beside the notebook, for the marker."""

    refused: dict[Upload, str]
    graded: Graded | None = None
    notebook: NotebookNode | None = None
    files: dict[str, Upload] = field(default_factory=dict)


class Marker:
    def __init__(self, source: Source, sandbox: Sandbox, log: Log) -> None:
        self._source, self._log = source, log
        self._handout, self._runner = Handout(source), Runner(source, sandbox)
        self._broken = self._runner.failures()

    def mark(self, student: Student) -> Outcome:
        submission = together.read(student.ranked, self._source, self._handout, self._log)
        counted = [*submission.notebooks, *submission.others.values()]
        if not submission.notebooks and all(u.place.suffix == ".py" for u in counted):
            return Outcome(submission.refused | dict.fromkeys(counted, "it is not a notebook"))
        files = {_harmless(name): upload for name, upload in submission.others.items()}
        notebook = self._rebuild(submission, list(files))
        try:
            messages = self._runner.run(notebook.cells, self._scratch(submission))
        except Refused as error:
            return Outcome(submission.refused | dict.fromkeys(counted, str(error)))
        graded = Graded(student.basis, self._source.digest, counted, self._source.points)
        graded.messages, graded.notes = messages, submission.notes
        graded.refused = {upload.key: why for upload, why in submission.refused.items()}
        graded.unread = [upload.key for upload in submission.unread]
        self._score(graded, notebook, submission)
        return Outcome(submission.refused, graded, notebook, files)

    def _score(self, graded: Graded, notebook: NotebookNode, submission: Submission) -> None:
        cells = {grade_id(cell): cell for cell in notebook.cells}
        slots = {grade_id(self._handout.cells[i]): i for i in self._handout.slots}
        written = any(
            cell.cell_type != "code" for cell in filter(utils.is_solution, notebook.cells)
        )
        modules = [name for name in submission.others if name.endswith(".py")]
        papers = {n: u.content for n, u in submission.others.items() if n not in modules}
        for name, answers in answers_by_mark(notebook).items():
            ids, cell = [grade_id(answer) for answer in answers], cells[name]
            words = "".join(submission.work.words.get(slots[i], "") for i in ids)
            seen = [[answer.source, answer.get("attachments")] for answer in answers]
            evidence = [] if is_check(cell) and written else filter(None, [papers, words])
            graded.answers[name] = digest([*seen, *evidence])
            graded.checked[name] = score = _checked(cell)
            blank = not any(submission.work.answers[slots[i]] for i in ids)
            doubts = [submission.doubts.get(slots[i]) for i in ids]
            if not submission.notebooks:
                graded.checked[name], doubts = None, []
            elif score is not None and score < graded.points[name]:
                errors = [graded.messages.get(i, "") for i in (*ids, name)]
                doubts += (absent := [error for error in errors if _ABSENT.match(error)])
                graded.retry |= bool(absent) or name in self._broken
                if name in self._broken:
                    doubts.append(f"the master's own solution fails here: {self._broken[name]}")
                if name in submission.work.passed and not errors[-1].startswith(HIDDEN):
                    doubts.append("its check passed in the student's copy, but fails here")
                if words:
                    doubts.append("its cell is blank, but there is text elsewhere")
                if papers and not (is_check(cell) and written):
                    doubts.append(f"it may be answered in {', '.join(papers)}")
                if modules and ids and blank and is_check(cell):
                    doubts.append(f"it may be answered in {', '.join(modules)}")
            if doubt := next(filter(None, doubts), None):
                graded.doubts[name] = doubt

    def _rebuild(self, submission: Submission, files: list[str]) -> NotebookNode:
        """The assignment with its hidden tests, holding the student's answers and added cells."""
        work, cells, listed = submission.work, [], False
        for i, ours in enumerate(self._source.unsolved.cells):
            cells += [_new(extra.kind, [extra], files) for extra in work.extras[i]]
            cell = from_dict(dict(ours))
            if answers := list({answer.text: answer for answer in work.answers[i]}.values()):
                if cell.cell_type == "code":  # copies run in turn, as they would for the student
                    cells += [_new("code", [earlier], files) for earlier in answers[:-1]]
                    answers = answers[-1:]
                cell = _new(cell.cell_type, answers, files)
                cell.metadata = ours.metadata
            cells.append(cell)
            if files and utils.is_solution(cell) and cell.cell_type != "code":
                cells, listed = [*cells, _listing(files)], True
        cells += [
            _new(extra.kind, [extra], files) for extra in work.extras[len(self._handout.cells)]
        ]
        cells += [_listing(files)] if files and not listed else []
        for number, cell in enumerate(cells):
            cell.id = f"cell-{number}"
        return NotebookNode(self._source.unsolved, cells=cells, nbformat_minor=v4.nbformat_minor)

    def _scratch(self, submission: Submission) -> dict[str, bytes]:
        """A module is there too without the ID or the name that was put before its own."""
        files: dict[str, bytes] = {}
        for name, upload in submission.others.items():
            content, stem = self._log.content(upload.content) or b"", PurePosixPath(name).name
            starts = [gap.end() for gap in re.finditer(r"^|[\W_]", stem[:-3])] * name.endswith(
                ".py"
            )
            files = {stem[start:]: content for start in starts} | files | {name: content}
        return files


def _checked(cell: NotebookNode) -> float | None:
    if not utils.is_grade(cell):
        return None
    if is_check(cell) and utils.has_failed(cell):
        return 0.0
    try:
        return utils.determine_grade(cell)[0]
    except (ValueError, KeyError):  # the cell's value is no partial credit: leave it to a person
        return None


def _harmless(name: str) -> str:
    """A name that suits any system, and that neither a browser nor nbgrader would run."""
    name = "/".join(
        re.sub(r'[\x00-\x1f<>:"|?*()\\]', "_", part)[-60:] for part in name.split("/")[-3:]
    )
    kind = mimetypes.guess_type(name)[0] or ""
    inert = kind in (*PICTURES, "application/pdf") or re.search(
        r"\.(docx?|odt|heic|txt)$", name, re.I
    )
    return (
        name if inert and name not in ("timestamp.txt", "submission_secret.txt") else f"{name}.txt"
    )


def _listing(files: list[str]) -> NotebookNode:
    lines = ["**Also handed in**"]
    for name in files:
        text, is_picture = re.sub(r"[^\w .]", " ", name), mimetypes.guess_type(name)[0] in PICTURES
        lines.append(f"[{text}]({quote(name)})" + f"\n![]({quote(name)})" * is_picture)
    return from_dict(dict(cell_type="markdown", source="\n\n".join(lines), metadata={}))


def _new(kind: str, cells: list[Cell], files: list[str]) -> NotebookNode:
    text = "\n\n".join(cell.text for cell in cells)
    if kind == "code":
        return from_dict(
            dict(cell_type=kind, source=text, metadata={}, outputs=[], execution_count=None)
        )

    def link(match: re.Match[str]) -> str:
        target = unquote((match[1] or "").strip("<> "))
        if (
            target.startswith("attachment:")
            or (target := _harmless(target.removeprefix("./"))) in files
        ):
            return f"]({quote(target, safe='/:')})"
        return f"] {_LINK.sub(link, match[0][1:])}"

    # Formgrader shows Markdown as it is. A space keeps a tag or a link as text, and a formula whole.
    text = re.sub(r"<(?=[A-Za-z/!?])", "< ", _LINK.sub(link, text)).replace("\\href", "href")
    images = {name: image for cell in cells for name, image in cell.attachments.items()}
    return from_dict(
        dict(cell_type=kind, source=text, metadata={}) | ({"attachments": images} if images else {})
    )
