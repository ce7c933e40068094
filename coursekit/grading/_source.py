"""The instructor's master: vet it, enter it in the gradebook, and derive the hand-out."""

import copy
import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader import utils
from nbgrader.nbgraderformat import MetadataValidator, ValidationError

from coursekit.exercises import markers
from coursekit.grading import _formats
from coursekit.grading._folder import FORMAT, Assignment, digest

_LOG = logging.Logger(__name__, logging.CRITICAL)  # nbgrader raises whatever it would log
_PREPARE = (steps.LockCells, steps.ClearSolutions, steps.ClearOutput, steps.ComputeChecksums)
_CONCEAL = (steps.ClearHiddenTests, steps.ClearMarkScheme, steps.ComputeChecksums)


@dataclass(frozen=True)
class Source:
    """Three versions of one notebook, cell for cell, and what running it needs."""

    master: NotebookNode  # with nbgrader's roles
    unsolved: NotebookNode  # stubs and hidden tests: what answers are put into
    release: NotebookNode
    files: dict[Path, Path]  # the data beside the master, by relative path
    time_limit: float

    @property
    def points(self) -> dict[str, float]:
        """What each marked cell is worth, by grade ID."""
        marked = (cell.metadata.nbgrader for cell in self.master.cells if is_marked(cell))
        return {role.grade_id: float(role.points) for role in marked}

    def digest(self) -> str:
        """Changes whenever the same answers might earn other marks."""
        files = {name.as_posix(): digest(path.read_bytes()) for name, path in self.files.items()}
        return digest([fingerprint(self.master), files, self.time_limit])


def is_marked(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) or utils.is_task(cell)


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def exercise_of(grade_id: str) -> str:
    """Cells called `name` and `name--part` are one exercise."""
    return grade_id.partition("--")[0]


def fingerprint(notebook: NotebookNode) -> str:
    """Changes when a notebook is edited, but not when it is merely run and saved."""
    cells = notebook.cells
    return digest([[c.cell_type, c.source, c.metadata.get("nbgrader")] for c in cells])


def read(path: Path) -> NotebookNode:
    """A master as an editor saved it."""
    try:
        notebook = nbformat.reads(path.read_text("utf-8-sig"), 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a readable notebook: {error}") from None
    for cell in notebook.cells:
        cell.source = cell.source.replace("\r\n", "\n")
    return notebook


def load(assignment: Assignment, handing_out: bool = False) -> Source:
    """The master as it now stands, entered in the gradebook. A faulty one changes nothing."""
    master = read(assignment.source)
    folder = assignment.source.parent
    data = utils.find_all_files(str(folder), [*assignment.course.ignore, "*.ipynb"])
    files = {Path(path).relative_to(folder): Path(path) for path in data}
    try:
        if handing_out or not _went_out_unconverted(master, assignment):
            master = _formats.for_nbgrader(master)
        _vet(master)
        unsolved = _apply(_PREPARE, master, assignment)
        release = _apply(_CONCEAL, unsolved, assignment)
        if handing_out:
            _formats.require_no_secret(release, files)
    except (ValueError, RuntimeError, ValidationError) as error:
        raise ValueError(f"{assignment.source}: {getattr(error, 'message', error)}") from None
    release.metadata.pop("widgets", None)
    for cell in (*release.cells, *unsolved.cells):  # a picture of a solution goes with its text
        for name in list(cell.get("attachments", ())):
            if f"attachment:{name}" not in unquote(cell.source):
                del cell.attachments[name]
    release.metadata["coursekit"] = {"format": FORMAT, "assignment": assignment.name}
    with assignment.gradebook() as gradebook:
        gradebook.update_or_create_assignment(assignment.name)
    try:
        _apply([steps.SaveCells], unsolved, assignment)
    except RuntimeError:
        raise ValueError(
            f"{assignment.source} has gained or lost a cell or an ID since work was "
            "graded. Undo that; to drop an exercise, set its points to 0"
        ) from None
    time_limit = steps.Execute(config=assignment.config).timeout
    return Source(master, unsolved, release, files, time_limit or float("inf"))


def _went_out_unconverted(master: NotebookNode, assignment: Assignment) -> bool:
    """Release 0.1 handed out a `### Solution` as plain text. Work on that is graded as it was."""
    if not (_formats.has_roles(master) and _formats.secret_heading(master)):
        return False
    return assignment.release.exists() and bool(_formats.secret_heading(read(assignment.release)))


def _vet(master: NotebookNode) -> None:
    for number, cell in enumerate(master.cells, 1):
        try:
            markers.regions(cell.source)
        except ValueError as error:
            raise ValueError(f"cell {number}: {error}") from None
        if re.search(r"^\s*### (HASHED )?AUTOTEST", cell.source, flags=re.M):
            raise ValueError(f"cell {number}: AUTOTEST is not supported; write the test out")
    MetadataValidator().validate_nb(master)
    if not any(map(is_marked, master.cells)):
        raise ValueError("it has no exercise: each starts with a Markdown cell '## Title'")


def _apply(stages: Iterable[type], notebook: NotebookNode, assignment: Assignment) -> NotebookNode:
    name = assignment.name
    place = {"assignment": name, "notebook": name, "db_url": assignment.course.db_url}
    notebook = copy.deepcopy(notebook)
    for stage in stages:
        step = stage(config=assignment.config, log=_LOG)
        notebook, _ = step.preprocess(notebook, {"nbgrader": place})
    return notebook
