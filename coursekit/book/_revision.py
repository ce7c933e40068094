"""The revision page: its forms, and the list of all that a reader can pass."""

from typing import Any

from sphinx.application import Sphinx

from coursekit import web
from coursekit.book import _assets, _catalogue, _practice
from coursekit.content.files import CHAPTERS

_PAGE = "chapters/revision"


def setup(app: Sphinx) -> None:
    app.connect("source-read", _add_parts)
    app.connect("html-page-context", _declare)


def _add_parts(app: Sphinx, docname: str, source: list[str]) -> None:
    if docname != _PAGE:
        return
    for part in ("progress", "missed", "exam", "record"):
        source[0] = source[0].replace(
            f"<!-- {part} -->", web.render("revision/part.html", part=part)
        )
    for chapter in CHAPTERS:
        _catalogue.depend(app, chapter)


def _declare(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if page == _PAGE:
        chapters = [_chapter(app, c) for c in CHAPTERS if f"chapters/{c}" in app.env.titles]
        _assets.declare(app, page, "drills")
        _assets.declare(app, page, "revision", chapters=chapters)


def _chapter(app: Sphinx, chapter: str) -> dict[str, Any]:
    """Links are from the site's root. An item has its `script` if it can be set again here."""
    pages = _catalogue.pages(app, chapter)
    scripts = {
        kind: _practice.publish_items(app, page, _PAGE)
        for kind, page in pages.items()
        if kind != "exercise"
    }
    items = [
        {
            "name": entry["name"],
            "kind": entry["kind"],
            "title": entry["title"],
            "script": scripts.get(entry["kind"]),
            "link": f"{entry['page']}.html#{entry['place']}",
            "taught": f"chapters/{chapter}.html#{entry['taught']}",
        }
        for entry in _catalogue.entries(app, chapter)
    ]
    title = app.env.titles[f"chapters/{chapter}"].astext()
    return {"name": chapter, "title": title, "pages": pages, "items": items}
