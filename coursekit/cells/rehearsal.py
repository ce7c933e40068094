"""Tries every cell of a chapter as the page would run it, in a Python that has only NumPy.

That is this module, run as a program, with JSON for its input and output.
"""

import json
import subprocess
import sys
import tempfile

from coursekit.cells import page
from coursekit.cells._steps import leading_to, steps
from coursekit.cells.chapter import Cell

_IN_THE_PAGE = {*sys.stdlib_module_names, "numpy", "contourpy", "mlcore", "coursekit"}


class _NothingElse:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        top = name.partition(".")[0]
        if top not in _IN_THE_PAGE and top[0] != "_":
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def hide_other_packages() -> None:
    """From now on, only what the page has can be imported."""
    sys.meta_path.insert(0, _NothingElse())


def rehearse(cells: list[Cell], wanted: list[str]) -> dict[str, page.Answer]:
    """The page's answer for each cell whose ID is `wanted`."""
    with tempfile.TemporaryDirectory() as folder:  # the page has none of the book's files either
        command, given = [sys.executable, "-m", __name__], json.dumps([cells, wanted])
        run = subprocess.run(
            command, input=given, cwd=folder, stdout=subprocess.PIPE, text=True, check=True
        )
    return json.loads(run.stdout.splitlines()[-1])


def needs(cells: list[Cell]) -> dict[str, set[str]]:
    """For each cell, those whose statements it needs. Nothing is run."""
    every = steps(cells)
    own = {cell["id"]: [step for step in every if step.cell is cell] for cell in cells}
    return {name: {step.cell["id"] for step in leading_to(own[name], every)} for name in own}


if __name__ == "__main__":
    hide_other_packages()
    cells, wanted = json.load(sys.stdin)
    print(
        "",
        json.dumps({name: page.answer({"cells": cells, "run": name}) for name in wanted}),
        sep="\n",
    )
