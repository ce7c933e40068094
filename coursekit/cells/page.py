"""Runs one cell as if the notebook had been run from the top, with the reader's edits.

Each run starts with no variables, so the order in which the reader runs cells does not matter.
"""

import ast
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypedDict

import numpy as np

from coursekit.cells import _memory
from coursekit.cells._library import Library
from coursekit.cells._steps import Step, leading_to, steps
from coursekit.cells.chapter import Cell
from coursekit.interactive import running

_PACKAGES = {"scipy": "SciPy", "IPython": "Jupyter", "ipywidgets": "Jupyter"}
_DRAWING = "coursekit.plot", "coursekit.figures"


class Answer(TypedDict):
    """A cell `needs` those that ran for it. An edit `reaches` those whose statements it affects."""

    printed: str
    error: str
    lacks: str
    needs: list[str]
    reaches: list[str] | None


def answer(request: dict[str, Any]) -> Answer:
    """The request has all the chapter's `cells`, and the ID of the one to `run`."""
    cells: list[Cell] = request["cells"]
    (target,) = (cell for cell in cells if cell["id"] == request["run"])
    for cell in cells:
        running.quotable(cell.get("edit", cell["code"]), cell["id"])
    every = steps(cells if "edit" in target else cells[: cells.index(target) + 1])
    plan = leading_to((s for s in every if s.cell is target and not _is_for_figures(s)), every)
    library, names = Library(cells), {"__name__": "__main__"}
    needs = {step.cell["id"] for step in plan}
    at, error, lacks = target, "", ""
    with running.printing() as printed, _settings_undone(), library.in_force():
        try:
            if "shows" in target:
                library.run(target)
            for step in plan:
                at = step.cell
                needs |= _take(step, names, library, is_wanted=at is target)
        except BaseException as fault:
            lacks = _lacking(fault)
            edited = {c["id"]: "Another cell, line" for c in cells if "edit" in c or c is at}
            error = running.own_traceback(fault, edited | {target["id"]: "Line"})
            needs |= library.called
    return Answer(
        printed=printed.getvalue(),
        error=error,
        lacks=lacks,
        needs=[cell["id"] for cell in cells if cell["id"] in needs and cell is not target],
        reaches=_reached(target, cells, every),
    )


def _take(step: Step, names: dict[str, Any], library: Library, is_wanted: bool) -> set[str]:
    """Run a step, or recall what it set. Returns the cells whose functions it called."""
    if not is_wanted and (called := _memory.recall(step, library.key, names)) is not None:
        return called
    start, library.called = time.perf_counter(), set()
    with nullcontext() if is_wanted else running.printing():
        _execute(step, names)
    _memory.note(step, library.key, names, library.called, time.perf_counter() - start)
    return library.called


def _execute(step: Step, names: dict[str, Any]) -> None:
    """As in Jupyter, the value of a cell's last line is shown, unless a semicolon ends it."""
    node, file = step.statement.node, step.cell["id"]
    text = step.cell.get("edit", step.cell["code"])
    if node is None:
        running.run(text, names, file)
    elif isinstance(node, ast.Expr):
        value = eval(compile(ast.Expression(node.value), file, "eval"), names)
        if value is not None and _ends(text, node):
            print(repr(value))
    else:
        exec(compile(ast.Module([node], []), file, "exec"), names)


def _ends(text: str, node: ast.stmt) -> bool:
    last, *below = text.split("\n")[(node.end_lineno or 1) - 1 :]
    rest = [last.encode()[node.end_col_offset :].decode(), *below]
    return all(line.strip()[:1] in ("", "#") for line in rest)


def _is_for_figures(step: Step) -> bool:
    """The page has its figures already, so a cell's imports for them wait until they are needed."""
    node = step.statement.node
    if not isinstance(node, ast.ImportFrom):
        return False
    return f"{node.module}.{node.names[0].name}".startswith(_DRAWING)


def _lacking(error: BaseException) -> str:
    """The package whose absence is the cause, if one is."""
    if not isinstance(error, ModuleNotFoundError) or not error.name:
        return ""
    if error.name.startswith(_DRAWING):
        return "matplotlib"
    package = error.name.partition(".")[0]
    return "" if sys.modules.get(package) else _PACKAGES.get(package, package)


def _reached(target: Cell, cells: list[Cell], every: list[Step]) -> list[str] | None:
    if "edit" not in target or "shows" in target:
        return None
    without = [Cell(id=c["id"], code=c["code"]) if c is target else c for c in cells]
    before = {(step.cell["id"], step.key) for step in steps(without)}
    moved = (step.cell["id"] for step in every if (step.cell["id"], step.key) not in before)
    return [name for name in dict.fromkeys(moved) if name != target["id"]]


@contextmanager
def _settings_undone() -> Iterator[None]:
    with np.printoptions(), np.errstate(**np.geterr()), warnings.catch_warnings(action="default"):
        warnings.showwarning = lambda message, kind, *_, **__: print(f"{kind.__name__}: {message}")
        yield
