"""Writes a playground into its page, with the parts that a notebook has no need of."""

import json
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from coursekit import web
from coursekit.book import _assets
from coursekit.book._figures import playground


def setup(app: Sphinx) -> None:
    app.add_node(playground, html=(_open, _close))
    app.connect("doctree-read", _declare)


def _declare(app: Sphinx, doctree: nodes.document) -> None:
    page = app.env.docname
    for figure in doctree.findall(playground):
        _assets.declare(app, page, "python")
        _assets.declare(app, page, "playgrounds", page=page.rpartition("/")[2])
        if len(json.loads(figure["drawn"]["rules"])["panels"]) >= 3:
            _assets.declare(app, page, "wide")


def _open(writer: Any, figure: playground) -> None:
    writer.body.append(str(web.render("playgrounds/opening.html", still=figure["drawn"])))


def _close(writer: Any, figure: playground) -> None:
    writer.body.append("</div></figure>")
