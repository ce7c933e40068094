"""The notebooks made from a master: for the site, for a self-learner and for an instructor."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from coursekit.exercises import markers
from coursekit.exercises.definitions import bound
from coursekit.exercises.masters import Cell, Exercise, parse

if TYPE_CHECKING:  # The package imports with NumPy alone, so nbformat waits until it is used.
    from nbformat import NotebookNode

__all__ = ["blank", "for_instructor", "for_site"]

_CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
_LINK_INTO_BOOK = re.compile(r"\[([^\[\]]+)\]\((?!https?:)[^()\s]*\.(?:ipynb|md)[^()\s]*\)")
_LINK_TO_CHAPTER = re.compile(r"\]\(\.\./(\w+)\.ipynb")
_INSTALL_ADVICE = """\
try:
    import coursekit.exercises
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{error}. Download the course from the front page of its site, and in its folder run: "
        'pip install -e ".[lab]". Then open this notebook in that JupyterLab.'
    ) from None

"""
_RESERVE = """

# The checks keep their own copy of these names, so you may reuse them.
coursekit.exercises.reserve({})"""


def for_site(master: NotebookNode) -> NotebookNode:
    """The page to read: tasks, stubs and visible checks, with hints and solutions folded."""
    parsed = parse(master)
    cells = _given(parsed.preamble, "intro")
    for number, exercise in enumerate(parsed.exercises, 1):
        cells += _question(exercise, number)
        solution = _solution(exercise)
        if exercise.check:
            cells += _stub_and_check(exercise, "...  # your answer")
            solution += f"\n\n```python\n{markers.unmarked(exercise.answer)}\n```"
        if exercise.printed:
            solution += f"\n\nThis prints:\n\n```text\n{exercise.printed}\n```"
        cells.append(_cell("markdown", folded("Solution", solution), f"{exercise.id}--solution"))
    return notebook_of(cells)


def blank(master: NotebookNode, site: str = "") -> NotebookNode:
    """The notebook to work in: tasks, hints, stubs, visible checks and a summary, and no solutions.

    It links to its chapter and solutions at the address `site`, or else in the course's folder.
    """
    parsed = parse(master)
    opening, cells = _opening(parsed.preamble), []
    for number, exercise in enumerate(parsed.exercises, 1):
        cells += _question(exercise, number)
        if exercise.written:
            cells.append(_cell("markdown", "YOUR ANSWER HERE", f"{exercise.id}--written"))
        if exercise.check:
            stub, check = _stub_and_check(exercise, _CODE_STUB)
            body = textwrap.indent(check.source, "    ")
            check.source = f'with check.recorded("{exercise.id}"):\n{body}'
            cells += [stub, check]
    cells = _away_from_book([*opening, *_run_past_errors(cells), _summary(parsed.exercises)])
    if chapter := _LINK_TO_CHAPTER.search(parsed.preamble[0].source):
        cells[0].source += f"\n\n{_links(chapter[1], site)}"
    return notebook_of(cells)


def beside_chapter(master: NotebookNode, chapter: str) -> dict[str, NotebookNode]:
    """What a reader's folder has for a master, by file name: the blank copy and the solutions."""
    cells = [_cell("markdown", f"# Solutions to `{chapter}-exercises.ipynb`", "intro-1")]
    cells += [cell for cell in for_site(master).cells if cell.id.endswith(("--task", "--solution"))]
    return {
        f"{chapter}-exercises.ipynb": blank(master),
        f"{chapter}-solutions.ipynb": notebook_of(_away_from_book(cells)),
    }


def for_instructor(master: NotebookNode) -> NotebookNode:
    """A standard nbgrader source notebook.

    Every cell's grade ID is its exercise's ID, or that with `--` and the cell's part.
    """
    parsed = parse(master)
    opening, cells = [_graded(cell, locked=True) for cell in _opening(parsed.preamble)], []
    for number, exercise in enumerate(parsed.exercises, 1):
        cells += graded_cells(exercise, number)
    return notebook_of(_away_from_book(opening) + cells)


def graded_cells(exercise: Exercise, number: int) -> list[NotebookNode]:
    """One exercise as the cells of an nbgrader source notebook."""
    cells = [_graded(cell, locked=True) for cell in _question(exercise, number)]
    if exercise.written:
        model = f"### BEGIN SOLUTION\n\n{_solution(exercise)}\n\n### END SOLUTION"
        written = _cell("markdown", model, f"{exercise.id}--written")
        cells.append(_graded(written, solution=True, grade=True, points=exercise.written_points))
    if exercise.check:
        answer = _cell("code", _explained(exercise), f"{exercise.id}--answer")
        check = _cell("code", exercise.check, exercise.id)
        cells.append(_graded(answer, solution=True))
        cells.append(_graded(check, locked=True, grade=True, points=exercise.checked_points))
    return _away_from_book(_run_past_errors(cells))


def _opening(preamble: Iterable[Cell]) -> list[NotebookNode]:
    """The first cells of a notebook that may be opened where the course is not installed."""
    cells = _given(preamble, "intro")
    code = [cell for cell in cells if cell.cell_type == "code"]
    names = sorted(set().union(*(bound(cell.source) for cell in code)))
    code[0].source = _INSTALL_ADVICE + code[0].source
    code[-1].source += _RESERVE.format(", ".join(f'"{name}"' for name in names))
    return cells


def _run_past_errors(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Jupyter's "Run All" goes on after an error in a cell with this tag."""
    for cell in cells:
        if cell.cell_type == "code":
            cell.metadata["tags"] = ["raises-exception"]
    return cells


def _summary(exercises: Iterable[Exercise]) -> NotebookNode:
    """All code, since grading would take added prose for a student's."""
    numbered = list(enumerate(exercises, 1))
    checked = "".join(f'    {number}: "{e.id}",\n' for number, e in numbered if e.check)
    lines = ["# How far you are, as of each check's last run.", f"check.summary({{\n{checked}}})"]
    if written := ", ".join(str(number) for number, e in numbered if e.written):
        lines.append(f'print("Compare your written answers with the solutions: {written}.")')
    return _cell("code", "\n".join(lines), "intro--summary")


def _links(chapter: str, site: str) -> str:
    text = "Open [the chapter]({}) or [the solutions]({})."
    if site:
        pages = f"{site.rstrip('/')}/chapters"
        return text.format(f"{pages}/{chapter}.html", f"{pages}/exercises/{chapter}.html")
    where = " The links work when this file is in `chapters/exercises/` of the course's folder."
    return text.format(f"../{chapter}.ipynb", f"{chapter}-solutions.ipynb") + where


def _question(exercise: Exercise, number: int) -> list[NotebookNode]:
    written, checked = exercise.written_points, exercise.checked_points
    points = f"{written + checked:g} point{'s' * (written + checked != 1)}"
    if written and checked:
        points += f" ({written:g} written, {checked:g} checked)"
    facts = exercise.kind.capitalize(), exercise.difficulty, points, f"`{exercise.id}`"
    task = f"## {number}. {exercise.title}\n\n{' · '.join(filter(None, facts))}\n\n{exercise.task}"
    return [
        _cell("markdown", task, f"{exercise.id}--task"),
        *_given(exercise.given, f"{exercise.id}--given"),
        _cell("markdown", folded("Hint", exercise.hint), f"{exercise.id}--hint"),
    ]


def _solution(exercise: Exercise) -> str:
    """The worked solution, and then its scoring points."""
    if not exercise.scoring:
        return exercise.solution
    each = exercise.written_points / len(exercise.scoring)
    points = "".join(f"\n- {point}" for point in exercise.scoring)
    return f"{exercise.solution}\n\n**Scoring points**, worth {each:.2g} each:\n{points}"


def _stub_and_check(exercise: Exercise, stub: str) -> list[NotebookNode]:
    answer = markers.replace(exercise.answer, markers.SOLUTION, stub)
    return [
        _cell("code", answer, f"{exercise.id}--answer"),
        _cell("code", markers.replace(exercise.check, markers.HIDDEN), exercise.id),
    ]


def _explained(exercise: Exercise) -> str:
    """The answer cell, with the worked solution as a comment where nbgrader will remove it."""
    if exercise.written:
        return exercise.answer

    def commented(marker: re.Match[str]) -> str:
        lines = [part for line in exercise.solution.splitlines() for part in textwrap.wrap(line)]
        return marker[0] + "".join(f"\n{marker[1]}# {line}" for line in lines)

    return re.sub(r"^([ \t]*).*BEGIN SOLUTION.*", commented, exercise.answer, count=1, flags=re.M)


def folded(summary: str, body: str) -> str:
    opening = f'<details class="{summary.split()[-1].lower()}"><summary>{summary}</summary>'
    return f"{opening}\n\n{body}\n\n</details>"


def _given(cells: Iterable[Cell], prefix: str) -> list[NotebookNode]:
    return [_cell(cell.kind, cell.source, f"{prefix}-{i}") for i, cell in enumerate(cells, 1)]


def _cell(kind: str, source: str, name: str) -> NotebookNode:
    from nbformat import v4

    return (v4.new_code_cell if kind == "code" else v4.new_markdown_cell)(source, id=name)


def _graded(cell: NotebookNode, **role: Any) -> NotebookNode:
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    cell.metadata["nbgrader"] = dict(plain, schema_version=3, grade_id=cell.id, **role)
    return cell


def _away_from_book(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Links to other pages of the book would be dead in a downloaded file: keep their text."""
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = _LINK_INTO_BOOK.sub(r"\1", cell.source)
    return cells


def notebook_of(cells: list[NotebookNode]) -> NotebookNode:
    from nbformat import v4

    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return v4.new_notebook(cells=cells, metadata=metadata)
