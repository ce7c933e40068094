"""Builds a book and lists its pages, for the tests and the benchmarks."""

import subprocess
import sysconfig
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from coursekit import course
from coursekit.content.files import files_under
from coursekit.interactive import running
from coursekit.playgrounds._playground import Playground

JUPYTER_BOOK = str(Path(sysconfig.get_path("scripts"), "jupyter-book"))


def build(book: Path) -> subprocess.CompletedProcess[str]:
    """Build into `book`/_build/html with warnings as errors. All output is in `stdout`."""
    command = [JUPYTER_BOOK, "build", str(book), "--warningiserror", "--keep-going"]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def pages() -> list[str]:
    """Each page of the course, as its path under chapters/ without the ending."""
    files = files_under(course.ROOT / "chapters")
    return [Path(name).with_suffix("").as_posix().removeprefix("chapters/") for name in files]


def pages_with_figures() -> list[str]:
    """The pages that are drawn in a kernel."""
    return ["index", *course.CHAPTERS, "capstone"]


def pages_with_playgrounds() -> list[str]:
    """The pages that have a playground; each has one."""
    return [*course.CHAPTERS, "playground"]


def playground_cells(page: str) -> list[NotebookNode]:
    """A page's imports and its playground, which need none of its other cells."""
    notebook = nbformat.read(course.ROOT / "chapters" / f"{page}.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [cells[0], *(cell for cell in cells if "@playground(" in cell.source)]


def playground(page: str) -> Playground:
    """A page's playground, declared in this Python."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    with running.printing():
        for cell in playground_cells(page):
            running.run(cell.source, namespace, f"{page}: {cell.id}")
    return next(value for value in namespace.values() if isinstance(value, Playground))
