"""Gives each chapter its view for the projector, which `web/lecture` makes in the page."""

from typing import Any

from sphinx.application import Sphinx

from coursekit.book import _assets
from coursekit.content.files import CHAPTERS

_PAGES = {f"chapters/{name}" for name in (*CHAPTERS, "capstone")}


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _add_view)


def _add_view(
    app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if pagename in _PAGES:
        _assets.declare(app, pagename, "lecture")
        context["lecture"] = True  # for layout.html
