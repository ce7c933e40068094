"""Tries every cell of a chapter as the page would run it, in a Python that has only NumPy.

That is this module, run as a program, with JSON for its input and output.
"""

import json
import re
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


def needs(cells: list[Cell], answers: dict[str, page.Answer]) -> dict[str, set[str]]:
    """The cells on which each depends, for figures and others that the page does not run.

    A shown function counts if such a cell names it, or needs a cell that was seen to call it.
    """
    every, found = steps(cells), {}
    shown = {cell["id"]: cell["shows"][0].rpartition(":")[2] for cell in cells if "shows" in cell}
    for cell in cells:
        own = (step for step in every if step.cell is cell)
        plain = {step.cell["id"] for step in leading_to(own, every)}
        called = {other for name in plain & answers.keys() for other in answers[name]["needs"]}
        named = {name for name in shown if re.search(rf"\.{shown[name]}\b", cell["code"])}
        found[cell["id"]] = plain | named | called & shown.keys()
    return found


if __name__ == "__main__":
    hide_other_packages()
    cells, wanted = json.load(sys.stdin)
    print(
        "",
        json.dumps({name: page.answer({"cells": cells, "run": name}) for name in wanted}),
        sep="\n",
    )
