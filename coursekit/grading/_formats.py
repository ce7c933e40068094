"""Turn a master into the nbgrader notebook that is graded, and keep its secrets from students."""

import copy
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.preprocessors import NbGraderPreprocessor

from coursekit.content.files import ROOT
from coursekit.exercises import copies, masters

_TASK = re.compile(r"## .+\n\s*`[^`\n]+` ·")
_SECRET = r"[ \t*]*(?:(?:worked|model) )?(?:solutions?|wrong answers?)[ \t\d:.*]*"
_IN_PROSE = re.compile(rf"^ *(?:(?:#+|\*\*){_SECRET}$|\*\*{_SECRET}\*\*[:.]?)", re.M | re.I)
_IN_CODE = re.compile(rf"^ *###+{_SECRET}$", re.M | re.I)
_IN_FILE = re.compile(rb"BEGIN (?:SOLUTION|HIDDEN TESTS)|### (?:Solution|Wrong answer)")
_STUB = re.compile(r"\s*(?:# )?YOUR (?:CODE|ANSWER) HERE")


class Convert(NbGraderPreprocessor):
    """Lets nbgrader's own Generate read a master. Courses name it in `nbgrader_config.py`."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        return for_nbgrader(nb), resources


def for_nbgrader(master: NotebookNode) -> NotebookNode:
    """`master` with nbgrader's roles. Cells that have them already stay as they are."""
    master = copy.deepcopy(master)
    if not has_roles(master):
        pictures = _take_pictures(master.cells)
        notebook = copies.for_instructor(master)
        _put_pictures(notebook.cells, pictures)
        return notebook
    number = sum(_role_id(cell).endswith("--task") for cell in master.cells)
    cells = []
    for group in _groups(master.cells):
        if not _role_id(group[0]) and _TASK.match(group[0].source):
            number += 1
            pictures = _take_pictures(group)
            exercise = masters.exercise([cell for cell in group if cell.source.strip()])
            group = copies.graded_cells(exercise, number)
            _put_pictures(group, pictures)
            for cell in group if master.nbformat_minor < 5 else ():
                del cell["id"]
        cells += group
    master.cells = cells
    return master


def has_roles(master: NotebookNode) -> bool:
    """Whether it is an nbgrader notebook, in which some cell has points."""
    return any(utils.is_grade(cell) or utils.is_task(cell) for cell in master.cells)


def secret_heading(handout: NotebookNode) -> str | None:
    """The first heading such as `### Solution` that is over anything but a blank to fill in."""
    for cell, below in zip(handout.cells, [*handout.cells[1:], None], strict=True):
        for heading in (_IN_CODE if cell.cell_type == "code" else _IN_PROSE).finditer(cell.source):
            rest = cell.source[heading.end() :].strip()
            if not (_STUB.match(rest) if rest else below is None or utils.is_solution(below)):
                return f"{heading[0].strip()}\n{rest}".strip()[:60]
    return None


def require_no_secret(handout: NotebookNode, files: dict[Path, Path]) -> None:
    """Refuse a hand-out that would show a solution, or go out with a copy of the master."""
    if heading := secret_heading(handout):
        raise ValueError(
            f"students would see {heading!r}. Write that exercise as "
            f"{ROOT / 'docs' / 'writing-exercises.md'} describes; "
            "if this is no secret, give it another heading"
        )
    for name, path in files.items():
        if secret := _IN_FILE.search(path.read_bytes()):
            raise ValueError(
                f"{name} would be handed out too, and it holds {secret[0].decode()!r}: "
                "move it out of the master's folder"
            )


def _role_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def _groups(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    """The cells, cut at each `## Title` and round each cell that has a role."""
    groups: list[list[NotebookNode]] = []
    for cell in cells:
        if not groups or masters.is_title(cell) or _role_id(cell) or _role_id(groups[-1][0]):
            groups.append([])
        groups[-1].append(cell)
    return groups


def _take_pictures(cells: list[NotebookNode]) -> dict[str, Any]:
    """The pasted pictures under new names, since a task and its solution may use the same one."""
    pictures = {}
    for number, cell in enumerate(cells):
        for name, picture in cell.get("attachments", {}).items():
            pictures[f"{number}-{name}"] = picture
        if cell.get("attachments"):
            cell.source = re.sub(r"(?<=[(<\"'])attachment:", f"attachment:{number}-", cell.source)
    return pictures


def _put_pictures(cells: list[NotebookNode], pictures: dict[str, Any]) -> None:
    for cell in cells:
        text = unquote(cell.source) if cell.cell_type == "markdown" else ""
        if shown := {name: p for name, p in pictures.items() if f"attachment:{name}" in text}:
            cell.attachments = shown
