"""Offers "Edit and run" under each cell that would print in the page what the book shows."""

import json

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx

from coursekit import web
from coursekit.book import _assets, _lessons
from coursekit.cells import chapter, rehearsal
from coursekit.cells.page import Answer
from coursekit.content import notebooks
from coursekit.content.files import CHAPTERS

_PAGES = {f"chapters/{name}" for name in CHAPTERS}


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _offer, priority=700)  # after lessons and printed text
    app.connect("doctree-resolved", _write_code)


def _offer(app: Sphinx, doctree: nodes.document) -> None:
    page = app.env.docname
    path = str(app.env.doc2path(page))
    if not (path.endswith(".ipynb") and (page in _PAGES or _lessons.lessons(app, page))):
        return
    sources = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    boxes = [
        box for box in doctree.findall(nodes.container) if box.get("nb_element") == "cell_code"
    ]
    found = {source.id: (source, box) for source, box in zip(sources, boxes, strict=True)}
    cells = [cell for source in sources if (cell := _for_the_page(source))]
    wanted = [cell["id"] for cell in cells if not notebooks.shows_figure(found[cell["id"]][0])]
    answers, needs = rehearsal.rehearse(cells, wanted), rehearsal.needs(cells)
    obstacles = {name: _obstacle(answers[name], *found[name]) for name in wanted}
    editable = [name for name in wanted if not obstacles[name]]
    for name in (cell["id"] for cell in cells):
        used = answers[name]["needs"] if name in answers else needs[name] - {name}
        view = {"name": name, "needs": [other for other in editable if other in used]}
        html = web.render("cells/offer.html", obstacle=obstacles.get(name), **view)
        found[name][1][0] += nodes.raw("", str(html), format="html")  # with the code, in any fold
    app.env.metadata[page]["cells"] = json.dumps(cells, ensure_ascii=False)
    _assets.declare(app, page, "python")
    _assets.declare(app, page, "cells", chapter=page.rpartition("/")[2])


def _for_the_page(source: NotebookNode) -> chapter.Cell | None:
    if notebooks.shows_figure(source):
        return chapter.round_figures(source.id, source.source)
    if notebooks.shows_source(source):
        return chapter.shown_functions(source.id, source.source)
    return chapter.Cell(id=source.id, code=source.source)


def _obstacle(answer: Answer, source: NotebookNode, box: nodes.container) -> str:
    """What the cell needs and the page lacks, or nothing if it runs there."""
    shown = "".join(part.astext() for part in box[1:]) if not notebooks.shows_source(source) else ""
    differs = answer["error"] or answer["printed"].split() != shown.split()
    return answer["lacks"] or ("Jupyter" if differs else "")


def _write_code(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if cells := app.env.metadata[page].get("cells"):
        address = _assets.publish_data(app, page, f"_static/cells/{page}.js", cells)
        _assets.declare(app, page, "cells", code=address)
