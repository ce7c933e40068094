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
    app.connect("source-read", _remember, priority=900)  # as the other hooks have left it
    app.connect("doctree-read", _offer, priority=700)  # after lessons and printed text
    app.connect("doctree-resolved", _write_code)


def _remember(app: Sphinx, page: str, source: list[str]) -> None:
    if str(app.env.doc2path(page)).endswith(".ipynb"):
        app.env.metadata[page]["notebook"] = source[0]


def _offer(app: Sphinx, doctree: nodes.document) -> None:
    page = app.env.docname
    text = app.env.metadata[page].pop("notebook", None)
    if not (text and (page in _PAGES or _lessons.lessons(app, page))):
        return
    sources = nbformat.reads(text, as_version=4).cells
    if not all("id" in source for source in sources):  # edits are kept by ID
        return
    cells = [cell for source in sources if (cell := _for_the_page(source))]
    shown = {
        sources[box["cell_index"]].id: (sources[box["cell_index"]], box)
        for box in doctree.findall(nodes.container)
        if box.get("nb_element") == "cell_code" and box.children
    }
    names = [cell["id"] for cell in cells if cell["id"] in shown]
    answers = rehearsal.rehearse(cells, [name for name in names if _is_offered(shown[name][0])])
    obstacles = {name: _obstacle(answer, *shown[name]) for name, answer in answers.items()}
    editable, needs = (
        [name for name in answers if not obstacles[name]],
        rehearsal.needs(cells, answers),
    )
    for name in names:
        used = answers[name]["needs"] if name in editable else needs[name]
        view = {"name": name, "needs": [other for other in editable if other in used]}
        html = web.render("cells/offer.html", obstacle=obstacles.get(name), **view)
        shown[name][1]["ids"] += [f"{name}--cell"] if name in editable else []
        shown[name][1][0] += nodes.raw("", str(html), format="html")  # with the code, in any fold
    app.env.metadata[page]["cells"] = json.dumps(cells, ensure_ascii=False)
    _assets.declare(app, page, "python")
    _assets.declare(app, page, "cells", chapter=page.rpartition("/")[2])


def _for_the_page(source: NotebookNode) -> chapter.Cell | None:
    if notebooks.shows_figure(source):
        return chapter.round_figures(source.id, source.source)
    if notebooks.shows_source(source):
        return chapter.shown_functions(source.id, source.source)
    return chapter.Cell(id=source.id, code=source.source) if source.cell_type == "code" else None


def _is_offered(source: NotebookNode) -> bool:
    """Whether the page shows code there, other than a figure's."""
    is_removed = {"remove-input", "remove_input"} & {*source.metadata.get("tags", ())}
    return notebooks.shows_source(source) or not (is_removed or notebooks.shows_figure(source))


def _obstacle(answer: Answer, source: NotebookNode, box: nodes.container) -> str:
    """What the cell needs and the page lacks, or nothing if it runs there."""
    shown = "" if notebooks.shows_source(source) else "".join(part.astext() for part in box[1:])
    differs = answer["error"] or answer["printed"].split() != shown.split()
    return answer["lacks"] or ("Jupyter" if differs else "")


def _write_code(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if cells := app.env.metadata[page].get("cells"):
        address = _assets.publish_data(app, page, f"_static/cells/{page}.js", cells)
        _assets.declare(app, page, "cells", code=address)
