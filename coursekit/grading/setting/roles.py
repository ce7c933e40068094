"""nbgrader's roles for cells: what a cell is, and how a master's cells get theirs."""

import copy
import re
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader import utils

from coursekit.exercises import copies, masters

_TASK = re.compile(r"## .+\n\s*`[^`\n]+` ·")


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def exercise_of(grade_id: str) -> str:
    """Cells called `name` and `name--part` are one exercise."""
    return grade_id.partition("--")[0]


def is_marked(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) or utils.is_task(cell)


def is_check(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) and not utils.is_solution(cell)


def is_bare_task(cell: NotebookNode) -> bool:
    """Whether it starts an exercise in the documented format, which has no roles yet."""
    return not grade_id(cell) and bool(_TASK.match(cell.source))


def answers_by_mark(notebook: NotebookNode) -> dict[str, list[NotebookNode]]:
    """For each marked cell's grade ID, the answer cells since the previous marked cell."""
    answers, waiting = {}, []
    for cell in notebook.cells:
        if utils.is_solution(cell):
            waiting.append(cell)
        if is_marked(cell):
            answers[grade_id(cell)], waiting = waiting, []
    return answers


def for_nbgrader(master: NotebookNode) -> NotebookNode:
    """`master` with nbgrader's roles. Cells that have them already stay as they are."""
    master = copy.deepcopy(master)
    if not any(map(is_marked, master.cells)):
        pictures = _take_pictures(master.cells)
        notebook = copies.for_instructor(master)
        _put_pictures(notebook.cells, pictures)
        return notebook
    number = sum(grade_id(cell).endswith("--task") for cell in master.cells)
    cells = []
    for group in _groups(master.cells):
        if is_bare_task(group[0]):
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


def _groups(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    """The cells, cut at each `## Title` and round each cell that has a role."""
    groups: list[list[NotebookNode]] = []
    for cell in cells:
        if not groups or masters.is_title(cell) or grade_id(cell) or grade_id(groups[-1][0]):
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
