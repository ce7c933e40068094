"""Puts drills and questions into their pages, and their answers into scripts beside them."""

import json
from pathlib import Path
from typing import Any

from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx

from coursekit.book import _assets
from coursekit.content.files import PRACTICE
from coursekit.drills.items import FEATURES, items


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _add_answers)


def set_boxes(app: Sphinx, docname: str, notebook: NotebookNode) -> None:
    """Put a box in place of each question and each drill's template. A drill's page has no code."""
    path = Path(app.env.doc2path(docname))
    found = items(path)
    for cell in notebook.cells:
        if item := found.get(name := f"{path.stem}:{cell.get('id')}"):
            label = f"({nodes.make_id(name)})=\n"  # where a lesson links to
            opening = (label + cell.source.partition("<details>")[0]) * (item["kind"] != "question")
            cell.source = opening + str(item["box"])
            _assets.declare(app, docname, "drills", chapter=path.stem)
    if docname.startswith(PRACTICE):
        declare_kinds(app, docname)
        notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
        notebook.metadata["mystnb"] = {"execution_mode": "off"}


def declare_kinds(app: Sphinx, page: str) -> None:
    """Give `page` the script and the styles of every kind of drill."""
    for feature in FEATURES:
        _assets.declare(app, page, feature)


def publish_items(app: Sphinx, docname: str, reader: str) -> str:
    """Write the items of `docname`, and return their address from the page `reader`."""
    data = json.dumps(items(Path(app.env.doc2path(docname))), ensure_ascii=False)
    return _assets.publish_data(app, reader, f"_static/practice/{docname}.js", data)


def _add_answers(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if "chapter" in _assets.declared(app, page).get("drills", ()):
        _assets.declare(app, page, "drills", items=publish_items(app, page, page))
