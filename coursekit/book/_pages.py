"""How a plain notebook becomes a designed page: folded code, set-off statements, exercises."""

import re

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx

from coursekit import notebooks
from coursekit.book import _downloads, _exercises

# A quotation that opens with one of these words in bold is set off in that style.
_STYLES = {
    "Theorem": "theorem",
    "Lemma": "theorem",
    "Corollary": "theorem",
    "Result": "theorem",
    "Definition": "definition",
    "Mistake": "mistake",
}


def setup(app: Sphinx) -> None:
    app.connect("source-read", _prepare_notebook)
    app.connect("doctree-read", _set_off_statements)
    app.connect("doctree-read", _tie_punctuation_to_maths)
    app.connect("doctree-read", _join_printed_text)


def _prepare_notebook(app: Sphinx, docname: str, source: list[str]) -> None:
    if not str(app.env.doc2path(docname)).endswith(".ipynb"):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    if docname.startswith(_downloads.EXERCISES):
        notebook = _exercises.page(app, docname, notebook)
    for cell in notebook.cells:
        if notebooks.shows_figure(cell):
            _fold(cell, "the code of this figure")
        elif notebooks.shows_source(cell):
            cell.metadata["tags"] = ["remove-input", "source"]
        elif cell.cell_type == "code" and "except ModuleNotFoundError" in cell.source:
            _fold(cell, "the imports")
    _downloads.add_links(app, docname, notebook)
    source[0] = nbformat.writes(notebook)


def _fold(cell: NotebookNode, what: str) -> None:
    cell.metadata["tags"] = ["hide-input"]
    cell.metadata["mystnb"] = {
        "code_prompt_show": f"Show {what}",
        "code_prompt_hide": f"Hide {what}",
    }


def _set_off_statements(app: Sphinx, doctree: nodes.document) -> None:
    for quotation in doctree.findall(nodes.block_quote):
        opening = quotation.astext().partition(" ")[0].rstrip(".")
        quotation["classes"].append(_STYLES.get(opening, "aside"))


def _tie_punctuation_to_maths(app: Sphinx, doctree: nodes.document) -> None:
    """A browser may break a line after a formula, and leave its comma to start the next."""
    for formula in list(doctree.findall(nodes.math)):
        parent, place = formula.parent, formula.parent.index(formula)
        after = parent[place + 1] if place + 1 < len(parent) else None
        if isinstance(after, nodes.Text) and (tail := re.match(r"[.,;:?!)]+|-|th\b", after)):
            tied = nodes.inline("", "", formula, nodes.Text(tail[0]), classes=["tied"])
            parent[place : place + 2] = [tied, nodes.Text(after[tail.end() :])]


def _join_printed_text(app: Sphinx, doctree: nodes.document) -> None:
    """A kernel sends text in arbitrary pieces, and myst-nb's merging adds line breaks to them."""
    for block in list(doctree.findall(nodes.literal_block)):
        place = block.parent.index(block)  # docutils 0.19's `previous_sibling` wraps round
        before = block.parent[place - 1] if place else None
        if isinstance(before, nodes.literal_block) and all(
            "stream" in node["classes"] for node in (before, block)
        ):
            before.rawsource += block.rawsource
            before[:] = [nodes.Text(before.rawsource)]
            block.parent.remove(block)
