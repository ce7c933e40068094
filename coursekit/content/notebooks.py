"""The committed form of a notebook: printed text kept for nbval, drawings cleared."""

import os
import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_SESSION_METADATA = {"collapsed", "execution", "scrolled", "trusted"}


def shows_figure(cell: NotebookNode) -> bool:
    """Whether the cell defines a figure or a playground."""
    return _has_line(cell, r"@(explore|playground)\(")


def shows_source(cell: NotebookNode) -> bool:
    """Whether the cell displays a function's source."""
    return _has_line(cell, r"show_source\(")


def _is_cleared(cell: NotebookNode) -> bool:
    return shows_figure(cell) or shows_source(cell) or _has_line(cell, "@drill$")


def refresh(path: Path) -> None:
    """Run the notebook and save it in its committed form. On any fault the file is untouched."""
    notebook = nbformat.read(path, as_version=4)
    metadata = {k: v for k, v in notebook.metadata.items() if k != "widgets"} | METADATA
    client = NotebookClient(notebook, kernel_name="python3", coalesce_streams=True)
    try:
        client.execute(
            cwd=path.parent, env=os.environ | {"PYTHONWARNINGS": "error::RuntimeWarning"}
        )
    except CellExecutionError as error:
        raise ValueError(f"{path} does not run: {error}") from None
    notebook.metadata = nbformat.from_dict(metadata)
    for cell in notebook.cells:
        for key in _SESSION_METADATA:
            cell.metadata.pop(key, None)
        if _is_cleared(cell):
            cell.outputs = [out for out in cell.outputs if out.output_type != "display_data"]
            cell.execution_count = None
    if found := faults(notebook):
        raise ValueError(f"{path}: " + "; ".join(found))
    nbformat.write(notebook, path)


def faults(notebook: NotebookNode) -> list[str]:
    """Every way in which a notebook departs from the committed form."""
    found = []
    if "widgets" in notebook.metadata or any(
        notebook.metadata.get(k) != METADATA[k] for k in METADATA
    ):
        found.append("the notebook's metadata comes from an editing session")
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type == "code" and (fault := _fault(cell)):
            found.append(f"cell {number} {fault}")
    return found


def _fault(cell: NotebookNode) -> str | None:
    if _SESSION_METADATA & set(cell.metadata):
        return "has metadata from an editing session"
    if _is_cleared(cell):
        cleared = not cell.outputs and cell.execution_count is None
        return None if cleared else "draws, so it must print nothing and be saved cleared"
    if cell.execution_count is None and cell.source.strip():
        return "has no execution count, so nbval would compare nothing in it"
    for output in cell.outputs:
        if output.get("name") != "stdout" and set(output.get("data", ())) != {"text/plain"}:
            return "shows something other than printed text; draw with @explore, and mend warnings"
    return None


def _has_line(cell: NotebookNode, start: str) -> bool:
    return cell.cell_type == "code" and re.search(f"^{start}", cell.source, re.M) is not None
