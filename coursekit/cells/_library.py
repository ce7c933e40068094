"""The functions of `mlcore` that a chapter shows, as the reader has edited them, for one run.

A function gets other code and stays the same object, so every caller in `mlcore` sees the edit.
"""

import ast
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from coursekit.cells import _functions
from coursekit.cells._uses import uses
from coursekit.cells.chapter import Cell
from coursekit.interactive import running

_SWAPPED = "__code__", "__defaults__", "__kwdefaults__"


class Library:
    """While it is `in_force`, it notes the IDs of the cells whose functions are `called`."""

    def __init__(self, cells: list[Cell]):
        self.cells = {cell["id"]: cell for cell in cells if "shows" in cell}
        self.key = tuple(cell.get("edit") for cell in self.cells.values())
        self.called: set[str] = set()
        self.alters = False
        """Whether what the reader has added round a function may have changed a package."""
        self._opened: set[str] = set()
        self._faults: dict[str, Exception] = {}

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Afterwards `mlcore` has its own functions again, and none of the reader's helpers."""
        names = (name for cell in self.cells.values() for name in cell["shows"])
        functions = {name: _functions.original(name).function for name in names}
        with ExitStack() as undo:
            for module in [m for name, m in sys.modules.items() if name.startswith("mlcore.")]:
                undo.callback(_restore, vars(module), vars(module).copy())
            for name, function in functions.items():
                function.__globals__[_functions.ANNOUNCE] = self._announce
                replacement = self._version(name)
                for part in _SWAPPED:
                    undo.callback(setattr, function, part, getattr(function, part))
                    setattr(function, part, getattr(replacement, part))
            yield

    def run(self, cell: Cell) -> None:
        """Run a cell of functions, and fail now if they import what the page lacks."""
        self._open(cell)
        nodes = ast.walk(ast.parse(cell.get("edit", cell["code"])))
        imports: list[ast.stmt] = [n for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
        exec(compile(ast.Module(imports, []), cell["id"], "exec"), {})

    def _open(self, cell: Cell) -> None:
        """Run what the reader has added round the functions, such as an import or a helper."""
        if cell["id"] in self._faults:
            raise self._faults[cell["id"]]
        self._opened.add(cell["id"])
        shown = [_functions.original(name).function for name in cell["shows"]]
        names = {function.__name__ for function in shown}
        body = ast.parse(cell.get("edit", ""), cell["id"]).body
        rest = [s for s in body if not (isinstance(s, ast.FunctionDef) and s.name in names)]
        self.alters |= any(uses(statement).alters for statement in rest)
        exec(compile(ast.Module(rest, []), cell["id"], "exec"), shown[0].__globals__)

    def _announce(self, *ids: str) -> None:
        """A cell is opened only here, so one that is half typed fails only those that use it."""
        self.called.update(ids)
        for name in (name for name in ids if name not in self._opened):
            with running.printing():
                self._open(self.cells[name])

    def _version(self, name: str) -> object:
        """The reader's version of a function, or else the book's. Several cells may show it."""
        cells = [cell for cell in self.cells.values() if name in cell["shows"]]
        ids = tuple(cell["id"] for cell in cells)
        changed: list[object] = []
        for cell in (cell for cell in cells if "edit" in cell):
            try:
                new = _functions.definition(name, cell["edit"], cell["id"])
                if ast.dump(new) == ast.dump(_functions.definition(name, cell["code"], cell["id"])):
                    continue
                if changed:
                    raise ValueError(f"`{new.name}` is changed in two cells: put one of them back")
                changed.append(_functions.compiled(name, cell["edit"], cell["id"], ids))
            except Exception as error:
                self._faults[cell["id"]] = error.with_traceback(None)
        return changed[0] if changed else _functions.compiled(name, cells[0]["code"], name, ids)


def _restore(names: dict[str, Any], before: dict[str, Any]) -> None:
    names.clear()
    names.update(before)
