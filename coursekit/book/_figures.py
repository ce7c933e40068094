"""Puts drawn figures into pages, and their frames into scripts beside them."""

from collections.abc import Sequence
from typing import Any, ClassVar

from docutils import nodes
from myst_nb.core.render import MimeData, NbElementRenderer
from sphinx.application import Sphinx

from coursekit import web
from coursekit.book import _assets
from coursekit.interactive.host import FIGURE, PLAYGROUND


class explorer(nodes.General, nodes.Element):
    """A drawn figure. Its children are the notes on what to try and what to notice."""


class playground(nodes.General, nodes.Element):
    """A playground with its first scene, and the same notes. `_playgrounds` writes it."""


_NODES = {FIGURE: explorer, PLAYGROUND: playground}


class Renderer:
    """The `myst_nb.mime_renderers` entry point."""

    mime_priority_overrides: ClassVar[Sequence[tuple[str, str, int]]] = [
        ("*", m, 1) for m in _NODES
    ]

    @staticmethod
    def handle_mime(
        renderer: NbElementRenderer, data: MimeData, inline: bool
    ) -> list[nodes.Element] | None:
        drawn: Any = data.content
        return [_NODES[data.mime_type](drawn=dict(drawn))] if data.mime_type in _NODES else None


def setup(app: Sphinx) -> None:
    app.add_node(explorer, html=(_open, _close))
    app.connect("doctree-read", _gather_notes)
    app.connect("doctree-resolved", _write_frames)


def _gather_notes(app: Sphinx, doctree: nodes.document) -> None:
    """Number the figures, and move into each the "Try" and "Notice" paragraphs that follow it."""
    for number, numbered in enumerate(doctree.findall(explorer), 1):
        numbered["number"] = number
    for figure in [*doctree.findall(explorer), *doctree.findall(playground)]:
        kind = "figure" if isinstance(figure, explorer) else "playground"
        _assets.declare(app, app.env.docname, "figures")
        _assets.declare(app, app.env.docname, "controls")
        figure["ids"].append(f"{kind}-{figure['drawn']['name']}")
        cell: nodes.Element = figure
        while cell.parent is not None and "cell" not in cell["classes"]:
            cell = cell.parent
        for node in list(cell.findall(include_self=False, descend=False, siblings=True)):
            if not node.astext().startswith(("Try.", "Notice.")):
                break
            node.parent.remove(node)
            figure += node


def _write_frames(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for figure in doctree.findall(explorer):
        if frames := figure["drawn"]["frames"]:
            name = f"_static/frames/{docname}-{figure['number']}.js"
            figure["url"] = _assets.publish_data(app, docname, name, frames)


def _open(writer: Any, figure: explorer) -> None:
    parts = {name: figure.get(name) for name in ("drawn", "number", "url")}
    writer.body.append(str(web.render("figures/opening.html", **parts)))


def _close(writer: Any, figure: explorer) -> None:
    writer.body.append("</div></figure>")
