"""The revision page: its forms, and the list of all that a reader can pass."""

from typing import Any

from sphinx.application import Sphinx

from coursekit import web
from coursekit.book import _assets, _catalogue, _practice
from coursekit.content.files import CHAPTERS
from coursekit.drills import mixes

_PAGE = "chapters/revision"
_MIXES = {size: {"counts": mix, "minutes": mixes.minutes(mix)} for size, mix in mixes.MIXES.items()}


def setup(app: Sphinx) -> None:
    app.connect("source-read", _add_parts)
    app.connect("html-page-context", _declare)


def _add_parts(app: Sphinx, docname: str, source: list[str]) -> None:
    if docname != _PAGE:
        return
    for part in ("progress", "due", "missed", "exam", "record"):
        html = web.render("revision/part.html", part=part, mixes=_MIXES, standard=mixes.STANDARD)
        source[0] = source[0].replace(f"<!-- {part} -->", html)
    for chapter in CHAPTERS:
        _catalogue.depend(app, chapter)


def _declare(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if page == _PAGE:
        chapters = [_chapter(app, c) for c in CHAPTERS if f"chapters/{c}" in app.env.titles]
        _practice.declare_kinds(app, page)
        _assets.declare(app, page, "revision", chapters=chapters, mixes=_MIXES)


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
            "group": entry["group"],
            "kind": entry["kind"],
            "label": entry["label"],
            "title": entry["title"],
            "apart": entry["apart"],
            "script": scripts.get(entry["group"]),
            "link": f"{entry['page']}.html#{entry['place']}",
            "taught": f"chapters/{chapter}.html#{entry['taught']}",
        }
        for entry in _catalogue.entries(app, chapter)
    ]
    title = app.env.titles[f"chapters/{chapter}"].astext()
    return {"name": chapter, "title": title, "pages": pages, "items": items}
