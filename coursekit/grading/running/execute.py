"""Run a notebook so that a bad cell costs only itself, and hidden tests stay hidden."""

import re
import time
from collections.abc import Mapping

from nbformat import NotebookNode, from_dict
from nbgrader import utils

from coursekit.exercises.definitions import bound
from coursekit.exercises.namespaces import answered
from coursekit.grading.intake.notebooks import BASE64, Refused
from coursekit.grading.running.messages import Reply, Request
from coursekit.grading.running.sandbox import Died, Kernel, Sandbox
from coursekit.grading.setting.code import portable, statements
from coursekit.grading.setting.master import Source
from coursekit.grading.setting.roles import grade_id, is_check

HIDDEN = "A hidden test"  # how the message of such a failure starts
_PATIENCE = 20  # a whole notebook may take this many times a cell's limit
# These are slow to import, so once one student has used them the rest find them ready.
_POPULAR = {
    *("matplotlib.pyplot", "matplotlib_inline.backend_inline", "pandas", "sklearn"),
    *("scipy.linalg", "scipy.optimize", "scipy.special", "scipy.stats"),
}


class Runner:
    """Runs notebooks that have the cells of `source`."""

    def __init__(self, source: Source, sandbox: Sandbox) -> None:
        self._source, self._sandbox = source, sandbox
        self._requests: dict[str, list[Request]] = {}  # by grade ID, or else by text
        copies, cells = False, zip(source.unsolved.cells, source.release.cells, strict=True)
        for cell, shown in reversed(list(cells)):
            name = grade_id(cell) or cell.source
            if is_check(cell):
                self._requests[name] = _parts(cell.source, shown.source)
                # A plain nbgrader test does not say if the answer is a change to given data.
                copies = bool(answered(cell.source))
            elif cell.cell_type == "code" and not utils.is_solution(cell):
                self._requests[name] = [Request(cell.source, "given", copies=copies)]
        solutions = filter(utils.is_solution, source.master.cells)
        self._asks = {grade_id(c): sorted(bound(c.source, imports=False)) for c in solutions}

    def failures(self) -> dict[str, str]:
        """The checks that the master's own solutions fail, each with its error."""
        notebook = from_dict(self._source.master)
        checks = [grade_id(cell) for cell in notebook.cells if is_check(cell)]
        try:
            messages = self.run(notebook.cells, {}, trusted=True)
        except Refused as error:
            return dict.fromkeys(checks, str(error))
        found, cause = {}, ""
        for cell in notebook.cells:  # an error in an answer says more than that of its check
            if grade_id(cell) in messages:
                cause = cause or cell.outputs[-1].traceback[0]
                found[grade_id(cell)] = cause
            cause = "" if is_check(cell) else cause
        return {name: found[name] for name in checks if name in found}

    def run(
        self, cells: list[NotebookNode], files: Mapping[str, bytes], trusted: bool = False
    ) -> dict[str, str]:
        """Fill in the outputs. Returns what a student may be told of each failure, by grade ID.

        When a cell leaves the kernel stuck, the notebook starts again without that cell.
        """
        cells = [cell for cell in cells if cell.cell_type == "code"]
        allowed = _PATIENCE * self._source.time_limit
        deadline, messages = time.monotonic() + allowed, dict[str, str]()
        while True:
            with self._sandbox.kernel({**files, **self._source.files}) as kernel:
                for cell in cells:
                    if time.monotonic() > deadline:
                        raise Refused(f"it was still running after {allowed:g} seconds")
                    messages[grade_id(cell)] = self._run_cell(kernel, cell, trusted)
                    if kernel.spoilt:
                        cells = [other for other in cells if other is not cell]
                        break
                else:
                    return {name: message for name, message in messages.items() if name and message}

    def _run_cell(self, kernel: Kernel, cell: NotebookNode, trusted: bool) -> str:
        name = grade_id(cell)
        own = [Request(portable(cell.source), asks=self._asks.get(name, []))]
        cell.outputs, cell.execution_count = [], None
        for request in self._requests.get(name or cell.source, own):
            try:
                reply = kernel.run(request, self._source.time_limit)
            except Died as error:
                where = name or f"the cell {cell.source.strip()[:40]!r}"
                raise Refused(f"{error} while running {where}") from None
            self._sandbox.preload([m for m in reply.imported if trusted or m in _POPULAR])
            # nbgrader reads a cell's value as partial credit, and only its last line has one.
            cell.outputs = [o for o in cell.outputs if o.output_type != "execute_result"]
            cell.outputs += map(from_dict, _outputs(reply))
            if reply.error and not request.hidden:
                return cell.outputs[-1].traceback[0]
            if reply.error and reply.error[0] == "TimeoutError":
                return f"{HIDDEN} ran out of time."
            if reply.error:
                return f"{HIDDEN} failed. Does the answer hold beyond the cases that you saw?"
        return ""


def _parts(code: str, shown: str) -> list[Request]:
    """A check as the part that students have seen, and the part that they have not."""
    if code == shown:
        return [Request(code, "check")]
    start = re.search(r"^.*BEGIN HIDDEN TESTS", code, flags=re.M)
    visible, hidden = (code[: start.start()], code[start.start() :]) if start else (shown, code)
    if None in (statements(visible), statements(f"pass\n{hidden}")):  # they are inside a block
        visible, hidden = shown, code
    return [
        Request(visible, "check"),
        Request(hidden, "check", hidden=True, resumed=bool(visible.strip())),
    ]


def _outputs(reply: Reply) -> list[dict[str, object]]:
    """Text and PNG pictures only, so that no markup of a student's reaches Formgrader."""
    outputs: list[dict[str, object]] = []
    if reply.text:  # never stderr: nbgrader would give 0 to a check that showed a warning
        outputs.append(dict(output_type="stream", name="stdout", text=reply.text))
    for picture in filter(re.compile(BASE64).fullmatch, reply.pictures):
        outputs.append(dict(output_type="display_data", data={"image/png": picture}, metadata={}))
    if reply.value:
        data = {"text/plain": reply.value}
        outputs.append(
            dict(output_type="execute_result", data=data, metadata={}, execution_count=None)
        )
    if reply.error:
        name, text = reply.error
        line = text if name == "CheckFailed" else f"{name}: {text}".removesuffix(": ")
        outputs.append(dict(output_type="error", ename=name, evalue=text, traceback=[line]))
    return outputs
