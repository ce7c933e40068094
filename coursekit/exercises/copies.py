"""The notebooks made from a master: for the site, for a self-learner and for an instructor."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from coursekit.exercises import _markers as markers
from coursekit.exercises._master import SEED_LINE, Cell, Exercise, parse

if TYPE_CHECKING:  # The package imports with NumPy alone, so nbformat waits until it is used.
    from nbformat import NotebookNode

__all__ = ["blank", "for_instructor", "for_site"]

_CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
_LINK_INTO_BOOK = re.compile(r"\[([^\[\]]+)\]\((?!https?:)[^()\s]*\.(?:ipynb|md)[^()\s]*\)")


def for_site(master: NotebookNode) -> NotebookNode:
    """The page to read: tasks, stubs and visible checks, with hints and solutions folded."""
    parsed = parse(master)
    cells = _given(parsed.preamble, "intro")
    for number, exercise in enumerate(parsed.exercises, 1):
        cells += _question(exercise, number)
        solution = exercise.solution
        if exercise.check:
            cells += _stub_and_check(exercise, "...  # your answer")
            solution += f"\n\n```python\n{markers.unmarked(exercise.answer)}\n```"
        if exercise.printed:
            solution += f"\n\nThis prints:\n\n```text\n{exercise.printed}\n```"
        cells.append(_cell("markdown", _folded("Solution", solution), f"{exercise.id}--solution"))
    return _notebook(cells)


def blank(master: NotebookNode) -> NotebookNode:
    """The notebook to work in: tasks, hints, stubs and visible checks, and no solutions."""
    parsed = parse(master)
    cells = _given(parsed.preamble, "intro")
    for number, exercise in enumerate(parsed.exercises, 1):
        cells += _question(exercise, number)
        if exercise.written_points:
            cells.append(_cell("markdown", "YOUR ANSWER HERE", f"{exercise.id}--written"))
        if exercise.check:
            cells += _stub_and_check(exercise, _CODE_STUB)
    return _notebook(_away_from_book(cells))


def for_instructor(
    master: NotebookNode, only: Collection[str] = (), seed: str | None = None
) -> NotebookNode:
    """A standard nbgrader source notebook, of `only` these exercises and with this `seed`.

    Every cell's grade ID is its exercise's ID, or that with `--` and the cell's part.
    """
    parsed = parse(master)
    ids = [exercise.id for exercise in parsed.exercises]
    if unknown := [name for name in only if name not in ids]:
        raise ValueError(f"no exercise has the ID {unknown[0]!r}; choose from {', '.join(ids)}")
    cells = [_graded(cell, locked=True) for cell in _given(parsed.preamble, "intro")]
    if seed is not None:
        line = f"SEED = {json.dumps(seed, ensure_ascii=False)}"
        for cell in cells:
            cell.source = SEED_LINE.sub(lambda _: line, cell.source)
    chosen = [exercise for exercise in parsed.exercises if not only or exercise.id in only]
    for number, exercise in enumerate(chosen, 1):
        cells += [_graded(cell, locked=True) for cell in _question(exercise, number)]
        if points := exercise.written_points:
            model = f"### BEGIN SOLUTION\n\n{exercise.solution}\n\n### END SOLUTION"
            written = _cell("markdown", model, f"{exercise.id}--written")
            cells.append(_graded(written, solution=True, grade=True, points=points))
        if points := exercise.checked_points:
            answer = _cell("code", _explained(exercise), f"{exercise.id}--answer")
            check = _cell("code", exercise.check, exercise.id)
            cells.append(_graded(answer, solution=True))
            cells.append(_graded(check, locked=True, grade=True, points=points))
    return _notebook(_away_from_book(cells))


def _question(exercise: Exercise, number: int) -> list[NotebookNode]:
    written, checked = exercise.written_points, exercise.checked_points
    points = f"{written + checked} point{'s' * (written + checked > 1)}"
    if written and checked:
        points += f" ({written} written, {checked} checked)"
    facts = f"{exercise.kind.capitalize()} · {exercise.difficulty} · {points} · `{exercise.id}`"
    task = f"## {number}. {exercise.title}\n\n{facts}\n\n{exercise.task}"
    return [
        _cell("markdown", task, f"{exercise.id}--task"),
        *_given(exercise.given, f"{exercise.id}--given"),
        _cell("markdown", _folded("Hint", exercise.hint), f"{exercise.id}--hint"),
    ]


def _stub_and_check(exercise: Exercise, stub: str) -> list[NotebookNode]:
    answer = markers.replace(exercise.answer, markers.SOLUTION, stub)
    return [
        _cell("code", answer, f"{exercise.id}--answer"),
        _cell("code", markers.replace(exercise.check, markers.HIDDEN), exercise.id),
    ]


def _explained(exercise: Exercise) -> str:
    """The answer cell, with the worked solution as a comment where nbgrader will remove it."""
    if exercise.written_points:
        return exercise.answer

    def commented(marker: re.Match[str]) -> str:
        lines = [part for line in exercise.solution.splitlines() for part in textwrap.wrap(line)]
        return marker[0] + "".join(f"\n{marker[1]}# {line}" for line in lines)

    return re.sub(r"^([ \t]*).*BEGIN SOLUTION.*", commented, exercise.answer, count=1, flags=re.M)


def _folded(summary: str, body: str) -> str:
    opening = f'<details class="{summary.lower()}"><summary>{summary}</summary>'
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


def _notebook(cells: list[NotebookNode]) -> NotebookNode:
    from nbformat import v4

    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return v4.new_notebook(cells=cells, metadata=metadata)
