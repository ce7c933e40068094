"""Runs one cell as if the notebook had been run from the top, with the reader's edits.

Each run starts with no variables, so the order in which the reader runs cells does not matter.
"""

import ast
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypedDict

import numpy as np

from coursekit.cells import _memory
from coursekit.cells._library import Library
from coursekit.cells._steps import Step, leading_to, reached, steps
from coursekit.cells.chapter import Cell
from coursekit.interactive import running

_PACKAGES = {"scipy": "SciPy", "IPython": "Jupyter", "ipywidgets": "Jupyter"}
_FIGURES = "the course's figures"
_DRAWING = "coursekit.plot", "coursekit.figures"


class Answer(TypedDict):
    """What `web/cells` shows, and what it needs to tell which outputs are out of date."""

    printed: str
    error: str
    lacks: str
    """The package whose absence stopped it."""
    needs: list[str]
    """The cells that ran for it, and those whose functions it called."""
    yours: list[str]
    """Those of them in which the reader's own code ran."""
    reaches: dict[str, list[str]]
    """For each edit of a plain cell that is `new`: the cells whose statements it affects."""
    redrawn: bool
    """Whether it drew other random numbers than at its last run."""
    restart: bool
    """Whether it has changed a package, which only a new Python can undo."""


def answer(request: dict[str, Any], listener: running.Listener | None = None) -> Answer:
    """The request has the chapter's `cells`, the ID of one to `run`, and those that are `new`."""
    cells: list[Cell] = request["cells"]
    (target,) = (cell for cell in cells if cell["id"] == request["run"])
    for cell in cells:
        running.quotable(cell.get("edit", cell["code"]), cell["id"])
    every = steps(cells[: cells.index(target) + 1])
    plan = leading_to((s for s in every if s.cell is target and not _is_for_figures(s)), every)
    run, error, lacks = _Run(Library(cells), target), "", ""
    with running.printing(listener) as printed, _settings_undone(), run.library.in_force():
        try:
            run.take(plan)
        except BaseException as fault:
            lacks = _lacking(fault)
            files = {c["id"]: "Another cell, line" for c in cells if "edit" in c or c is run.at}
            if lacks != _FIGURES:
                error = running.own_traceback(fault, files | {target["id"]: "Line"})
    called, others = run.called | run.library.called, [c for c in cells if c is not target]
    needs = called.union(step.cell["id"] for step in plan)
    yours = called.union(step.cell["id"] for step in plan if step.is_readers)
    new = [cell for cell in cells if cell["id"] in request.get("new", ()) and "shows" not in cell]
    return Answer(
        printed=printed.getvalue(),
        error=error,
        lacks=lacks,
        needs=[cell["id"] for cell in others if cell["id"] in needs],
        yours=[cell["id"] for cell in others if cell["id"] in yours and "edit" in cell],
        reaches={cell["id"]: reached(cell, cells) for cell in new},
        redrawn=run.redrawn,
        restart=run.library.alters or any(step.effect.changes_a_package for step in plan),
    )


class _Run:
    """Takes the steps that lead to the `target`. Only that cell prints."""

    def __init__(self, library: Library, target: Cell):
        self.library, self.target, self.at = library, target, target
        self.names: dict[str, Any] = {"__name__": "__main__"}
        self.called: set[str] = set()
        self.redrawn = False

    def take(self, plan: list[Step]) -> None:
        if "shows" in self.target:
            self.library.run(self.target)
        for i, step in enumerate(plan):
            self.at, self.library.called = step.cell, set()
            if step.cell is self.target:
                self.redrawn |= self._execute(step)
            elif not self._recall(step, plan[i + 1 :]):
                with running.printing():
                    self._execute(step)
            self.called |= self.library.called

    def _recall(self, step: Step, later: list[Step]) -> bool:
        """Copies share no memory, so they do not serve if that is yet to be changed."""
        if any(step.effect.shared & other.effect.changes for other in later):
            return False
        called = _memory.recall(step, self.library.key, self.names)
        self.library.called = set(called or ())
        return called is not None

    def _execute(self, step: Step) -> bool:
        start = time.perf_counter()
        _execute(step, self.names)
        seconds = time.perf_counter() - start
        return _memory.note(step, self.library.key, self.names, self.library.called, seconds)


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
    if not isinstance(error, ImportError) or not error.name:
        return ""
    if error.name.startswith("coursekit"):
        return _FIGURES
    package = error.name.partition(".")[0]
    return "" if sys.modules.get(package) else _PACKAGES.get(package, package)


@contextmanager
def _settings_undone() -> Iterator[None]:
    with np.printoptions(), np.errstate(**np.geterr()), warnings.catch_warnings(action="default"):
        warnings.showwarning = lambda message, kind, *_, **__: print(f"{kind.__name__}: {message}")
        yield
