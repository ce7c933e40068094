"""A practice notebook, run by a kernel to show its drills, or here to collect them."""

import json
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

from coursekit.drills._drill import Draw, Drill, naming, parse
from coursekit.interactive import running

_loading: ContextVar[tuple[Path, list[Drill]]] = ContextVar("loading")


def worded_in(notebook: str | Path) -> Callable[[Draw], Drill]:
    """A decorator that shows a function as a drill, with the words that `notebook` has for it.

    The function takes a random generator. It returns a dict of the question's numbers, its answers
    and the values of its steps, or None to ask for another draw. Its words are in the Markdown cell
    whose ID is `drill-` and its name. They are read from the file, so save an edit before you run.
    """

    def drill(draw: Draw) -> Drill:
        path, collected = _loading.get((Path(notebook), None))
        words = {name: source for name, _, source in cells(path)}
        if (name := f"drill-{draw.__name__}") not in words:
            raise ValueError(f"{path.resolve()} has no cell with the ID {name}")
        made = parse(draw, words[name])
        if collected is None:
            from coursekit.drills._live import show  # the build and the exam need no widgets

            show(made)
        else:
            collected.append(made)
        return made

    return drill


def cells(path: Path) -> list[tuple[str, str, str]]:
    """Each cell's ID, type and source. nbformat is no part of the base install."""
    try:
        found = json.loads(path.read_bytes())["cells"]
    except (ValueError, LookupError, TypeError):
        raise ValueError(f"{path} is not a notebook") from None
    return [(cell.get("id", ""), cell["cell_type"], "".join(cell["source"])) for cell in found]


def load(path: Path) -> list[Drill]:
    """Run a practice notebook's code in this process, and return its drills."""
    worded = {name for name, _, _ in cells(path) if name.startswith("drill-")}
    collected: list[Drill] = []
    namespace, token = {"__name__": "__main__"}, _loading.set((path, collected))
    try:
        for name, kind, source in cells(path) if worded else ():
            if kind == "code":
                with naming(f"{path}, in the cell {name}"):
                    running.run(source, namespace, f"{path}: {name}")
    finally:
        _loading.reset(token)
    if lost := sorted(worded - {f"drill-{drill.name}" for drill in collected}):
        raise ValueError(f"{path} has the cell {lost[0]}, but no @drill function of that name")
    return collected
