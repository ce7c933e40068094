"""What may be handed out: cells in a known role, and files that the master names."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader import utils

from coursekit.content.files import ROOT
from coursekit.exercises import masters
from coursekit.grading.setting import roles
from coursekit.grading.store.folder import Assignment


def require_roles(master: NotebookNode) -> None:
    """Refuse a master with a cell that might be a solution, as nothing says what it is for."""
    cells = [cell for cell in master.cells if cell.source.strip()]
    if any(map(roles.is_marked, cells)):
        unknown, advice = _without_nbgraders_role(cells), "make it Read-only in nbgrader's toolbar"
    else:
        unknown, advice = masters.unlabelled(cells[1:]), f"start it with the line {masters.GIVEN!r}"
    if starts := ", ".join(repr(cell.source[:40]) for cell in unknown):
        raise ValueError(
            f"each of these cells has no role: {starts}. If students are to see it, "
            f"{advice}. If not, {ROOT / 'docs' / 'writing-exercises.md'} says where it goes"
        )


def files_beside(assignment: Assignment) -> list[str]:
    folder = assignment.source.parent
    paths = utils.find_all_files(str(folder), [*assignment.course.ignore, "*.ipynb"])
    return sorted(Path(path).relative_to(folder).as_posix() for path in paths)


def named(files: Iterable[str], master: NotebookNode, *shown: NotebookNode) -> list[str]:
    """The files that the first of `shown`, or the code of an answer, names or imports.

    A folder named as `data/` stands for its files, but for those that only the others name.
    """
    answers = [c for c in master.cells if utils.is_solution(c) and c.cell_type == "code"]
    code = [re.sub(r"(?m)(^|\s)#.*", "", cell.source) for cell in answers]
    text, *others = (unquote("\n".join([*code, *(c.source for c in nb.cells)])) for nb in shown)
    found = []
    for file in map(PurePosixPath, files):
        folders = "|".join(re.escape(str(folder)) for folder in file.parents[:-1])
        whole = folders and re.search(rf"""["'`](\./)?({folders})/(["'`]|[^"'`]*[*{{])""", text)
        if _names(text, file) or (whole and not any(_names(other, file) for other in others)):
            found.append(str(file))
    return found


def _names(text: str, file: PurePosixPath) -> bool:
    """As a path, as the parts of one, or as a module."""
    module = re.escape(PurePosixPath(file.parts[0]).stem)
    if file.suffix == ".py" and re.search(rf"(?m)^\s*(from|import( [\w., ]+,)?) +{module}\b", text):
        return True
    forms = map(re.escape, (str(file), *file.parts))
    whole, *parts = (re.search(rf"(?a)(?<![\w.-])(?<!\w/){f}(?![\w-]|\.\w)", text) for f in forms)
    return bool(whole or all(parts))


def _without_nbgraders_role(cells: list[NotebookNode]) -> list[NotebookNode]:
    """By their places, the first cell and the opening code have roles too."""
    unknown, opening, documented, tasks = [], True, False, _plain_tasks(cells)
    for i, cell in enumerate(cells):
        if roles.grade_id(cell) or masters.is_title(cell):
            documented = roles.is_bare_task(cell)  # an added exercise, in the format of the book's
        opening &= not utils.is_solution(cell)
        if documented:
            unknown += masters.unlabelled([cell])
        elif i and i not in tasks and not roles.grade_id(cell):
            unknown += [cell] * (cell.cell_type != "code" or not opening)
    return unknown


def _plain_tasks(cells: list[NotebookNode]) -> set[int]:
    """If all other text is a title, and each answer has one cell of it above, those are tasks."""
    above = {i for i, cell in enumerate(cells[1:]) if utils.is_solution(cell)}
    above = {i for i in above if not utils.is_solution(cells[i])}
    prose = {i for i, c in enumerate(cells) if c.cell_type != "code" and not utils.is_solution(c)}
    titled = cells[0].source.startswith("# ") and (len(above) > 1 or "\n" not in cells[0].source)
    return above if above == prose - ({0} - above if titled else set()) else set()
