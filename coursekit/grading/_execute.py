"""Run a notebook so that a bad cell costs only itself, and hidden tests stay hidden."""

import copy
import re
import threading
import time

from nbformat import NotebookNode, v4
from nbgrader import utils

from coursekit.exercises.definitions import bound
from coursekit.exercises.namespaces import answered
from coursekit.grading import _kernel, _roles
from coursekit.grading._reading import portable, statements
from coursekit.grading._source import Source, grade_id
from coursekit.grading._submissions import Refused

HIDDEN = "A hidden test"  # how the message of such a failure starts
_PATIENCE = 20  # a whole notebook may take this many times a cell's limit


def execute(
    notebook: NotebookNode, source: Source, stop: threading.Event | None = None
) -> tuple[NotebookNode, dict[str, str]]:
    """The notebook with outputs, and what a student may be told of each failure, by grade ID.

    When a cell leaves the kernel stuck, the notebook starts again without that cell.
    """
    notebook = copy.deepcopy(notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    shown = {grade_id(cell): cell.source for cell in source.release.cells}
    labels = _labels(source)
    allowed = _PATIENCE * source.time_limit
    deadline = time.monotonic() + allowed
    messages: dict[str, str] = {}
    while True:
        with _kernel.started(source.files, stop or threading.Event()) as kernel:
            for cell in cells:
                if time.monotonic() > deadline:
                    raise Refused(f"it was still running after {allowed:g} seconds")
                name = grade_id(cell)
                label = labels.get(name or cell.source, "")
                if _is_check(cell):
                    parts = _parts(cell.source, shown[name])
                else:
                    theirs = utils.is_solution(cell) or not label
                    parts = [(portable(cell.source) if theirs else cell.source, False)]
                message, spoilt = _run(kernel, cell, label, parts, source.time_limit)
                messages.pop(name, None)
                if message and name:
                    messages[name] = message
                if spoilt:
                    cells = [other for other in cells if other is not cell]
                    break
            else:
                return notebook, messages


def _is_check(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) and not utils.is_solution(cell)


def _labels(source: Source) -> dict[str, str]:
    """The role of each of the master's code cells, by its grade ID or else its text."""
    labels, copies = {}, False
    for cell in reversed([cell for cell in source.master.cells if cell.cell_type == "code"]):
        if utils.is_solution(cell):
            label = _roles.label("answer", asked=bound(cell.source, imports=False))
        elif _is_check(cell):
            # A plain nbgrader test does not say if the answer is a change to given data.
            label, copies = _roles.label("check"), bool(answered(cell.source))
        else:
            label = _roles.label("given", copies=copies)
        labels[grade_id(cell) or cell.source] = label
    return labels


def _run(
    kernel: _kernel.Kernel,
    cell: NotebookNode,
    label: str,
    parts: list[tuple[str, bool]],
    seconds: float,
) -> tuple[str, bool]:
    """Fill in the cell's outputs; return the student's message, and if the kernel is spoilt."""
    cell.outputs, cell.execution_count = [], None
    own = utils.is_solution(cell) or not grade_id(cell)
    for code, hidden in parts:
        resumed = hidden and parts[0][0].strip()
        try:
            role = _roles.label("hidden") if resumed else label
            result = kernel.run(code, seconds, own and not hidden, role)
        except Refused as error:
            where = grade_id(cell) or f"the cell {parts[0][0].strip()[:40]!r}"
            raise Refused(f"{error} while running {where}") from None
        # nbgrader reads a cell's value as partial credit, and only its last line has one.
        cell.outputs = [o for o in cell.outputs if o.output_type != "execute_result"]
        cell.outputs += result.outputs
        if result.error:
            name, text = result.error
            line = text if name == "CheckFailed" else f"{name}: {text}".removesuffix(": ")
            cell.outputs.append(v4.new_output("error", ename=name, evalue=text, traceback=[line]))
            if hidden and name != "TimeoutError":
                line = f"{HIDDEN} failed. Does the answer hold beyond the cases that you saw?"
            elif hidden:
                line = f"{HIDDEN} ran out of time."
            return line, result.spoilt
    return "", False


def _parts(code: str, shown: str) -> list[tuple[str, bool]]:
    """A cell's code in pieces, each with whether students have not seen it."""
    if code == shown:
        return [(code, False)]
    start = re.search(r"^.*BEGIN HIDDEN TESTS", code, flags=re.M)
    visible, hidden = (code[: start.start()], code[start.start() :]) if start else (shown, code)
    if None in (statements(visible), statements(f"pass\n{hidden}")):  # they are inside a block
        return [(shown, False), (code, True)]
    return [(visible, False), (hidden, True)]
