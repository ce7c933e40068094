"""The instructor's master, and the hand-out that is derived from it."""

import copy
import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader import utils
from nbgrader.nbgraderformat import MetadataValidator, ValidationError

from coursekit.exercises import markers, masters
from coursekit.grading.setting import drills, public, roles
from coursekit.grading.store.folder import FORMAT, Assignment, digest
from coursekit.grading.store.gradebook import Gradebook

_LOG = logging.Logger(__name__, logging.CRITICAL)  # nbgrader raises whatever it would log
_PREPARE = (steps.LockCells, steps.ClearSolutions, steps.ClearOutput, steps.ComputeChecksums)
_CONCEAL = (steps.ClearHiddenTests, steps.ClearMarkScheme, steps.ComputeChecksums)


@dataclass(frozen=True)
class Source:
    """Three versions of one notebook, cell for cell, and what running it needs."""

    name: str
    master: NotebookNode  # with nbgrader's roles
    unsolved: NotebookNode  # stubs and hidden tests: what answers are put into
    release: NotebookNode
    files: dict[str, bytes]  # those beside the master that it names, by relative path
    time_limit: float
    drills: dict[str, drills.Bank]  # by grade ID

    @cached_property
    def points(self) -> dict[str, float]:
        """What each marked cell is worth, by grade ID."""
        marked = (cell.metadata.nbgrader for cell in self.master.cells if roles.is_marked(cell))
        return {role.grade_id: float(role.points) for role in marked}

    @cached_property
    def exercises(self) -> list[str]:
        return list(dict.fromkeys(map(roles.exercise_of, self.points)))

    @cached_property
    def on_page(self) -> dict[str, str]:
        """The exercises with no code, by grade ID, each with its key in a page's saved file."""
        kinds = {roles.grade_id(cell): cell.cell_type for cell in self.master.cells}
        coded = {roles.exercise_of(name) for name, kind in kinds.items() if kind == "code"}
        ids = [id for id in self.exercises if {f"{id}--task", f"{id}--written"} <= kinds.keys()]
        keys = {f"{id}--written": id for id in ids if id not in coded}
        return keys | {name: bank.key for name, bank in self.drills.items()}

    @property
    def has_notebook(self) -> bool:
        """Whether students get one. If they do not, no code is run."""
        return not self.drills or self.points.keys() != self.on_page.keys()

    def task(self, name: str) -> list[NotebookNode]:
        """The hand-out's cells that ask an exercise, as far as the one with this grade ID."""
        cells: list[NotebookNode] = []
        for cell in self.release.cells[1:]:
            own = roles.grade_id(cell)
            is_other = roles.is_marked(cell) and roles.exercise_of(own) != roles.exercise_of(name)
            if is_other or own.startswith("intro-"):
                cells = []
            elif not utils.is_solution(cell) and not utils.is_grade(cell):
                cells.append(cell)
            if own == name:
                break
        return cells

    def model(self, name: str) -> tuple[NotebookNode, list[str]]:
        """The master's answer to the marked cell with this grade ID, and its scoring points."""
        marked = [cell for cell in self.master.cells if roles.grade_id(cell) == name]
        cell = (roles.answers_by_mark(self.master)[name] or marked)[-1]  # a task has its scheme
        text, _, scoring = markers.unmarked(cell.source).partition("\n\n**Scoring points**")
        return NotebookNode(cell, source=text), re.findall(r"^- (.+)", scoring, flags=re.M)

    @cached_property
    def digest(self) -> str:
        """Changes whenever the same answers might earn other marks."""
        files = {name: digest(content) for name, content in self.files.items()}
        files |= {name: digest(bank.content) for name, bank in self.drills.items()}
        return digest([fingerprint(self.master), files, self.time_limit])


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


def seeded(master: NotebookNode, assignment: Assignment) -> NotebookNode:
    """With the assignment's seed in place of the book's, which a master of one's own may have."""
    if choice := assignment.choice():
        for cell in master.cells:
            if masters.SEED_LINE.findall(cell.source) == ['"book"']:
                cell.source = masters.with_seed(cell.source, choice.seed)
    return master


def load(assignment: Assignment, handing_out: bool = False) -> Source:
    """The master as it now stands."""
    if not assignment.source.exists():
        raise ValueError(f"there is no master {assignment.source}: run `coursekit assign` first")
    master = written = seeded(read(assignment.source), assignment)
    try:
        if handing_out or not _went_out_unconverted(master, assignment):
            master = roles.for_nbgrader(master)
        _vet(master)
        banks = drills.banks(master, assignment)
        if handing_out:
            public.require_roles(written)
        unsolved = _apply(_PREPARE, master, assignment)
        release = _apply(_CONCEAL, unsolved, assignment)
    except (ValueError, RuntimeError, ValidationError) as error:
        raise ValueError(f"{assignment.source}: {getattr(error, 'message', error)}") from None
    release.metadata.pop("widgets", None)
    for cell in (*release.cells, *unsolved.cells):  # a picture of a solution goes with its text
        for name in list(cell.get("attachments", ())):
            if f"attachment:{name}" not in unquote(cell.source):
                del cell.attachments[name]
    release.metadata["coursekit"] = {"format": FORMAT, "assignment": assignment.name}
    names = public.named(public.files_beside(assignment), master, unsolved)
    files = {name: (assignment.source.parent / name).read_bytes() for name in names}
    time_limit = steps.Execute(config=assignment.config).timeout or float("inf")
    return Source(assignment.name, master, unsolved, release, files, time_limit, banks)


def register(source: Source, assignment: Assignment, gradebook: Gradebook) -> None:
    """Enter the cells in the gradebook, once its marks so far are logged."""
    try:
        _apply([steps.SaveCells], source.unsolved, assignment)
    except RuntimeError:
        raise ValueError(
            f"{assignment.source} has gained or lost a cell or an ID since work was "
            "graded. Undo that; to drop an exercise, set its points to 0"
        ) from None
    gradebook.reprice(source.points)


def _went_out_unconverted(master: NotebookNode, assignment: Assignment) -> bool:
    """Release 0.1 handed out an added exercise as plain text. Work on that is graded as it was."""
    if not (any(map(roles.is_marked, master.cells)) and assignment.release.exists()):
        return False
    return any(map(roles.is_bare_task, read(assignment.release).cells))


def _vet(master: NotebookNode) -> None:
    for number, cell in enumerate(master.cells, 1):
        try:
            markers.regions(cell.source)
        except ValueError as error:
            raise ValueError(f"cell {number}: {error}") from None
        if re.search(r"^\s*### (HASHED )?AUTOTEST", cell.source, flags=re.M):
            raise ValueError(f"cell {number}: AUTOTEST is not supported; write the test out")
    MetadataValidator().validate_nb(master)
    if not any(map(roles.is_marked, master.cells)):
        raise ValueError("it has no exercise: each starts with a Markdown cell '## Title'")


def _apply(stages: Iterable[type], notebook: NotebookNode, assignment: Assignment) -> NotebookNode:
    name = assignment.name
    place = {"assignment": name, "notebook": name, "db_url": assignment.course.db_url}
    notebook = copy.deepcopy(notebook)
    for stage in stages:
        step = stage(config=assignment.config, log=_LOG)
        notebook, _ = step.preprocess(notebook, {"nbgrader": place})
    return notebook
