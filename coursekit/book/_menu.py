"""The site's menu. A chapter has one entry, with its lessons and its other pages beneath."""

from dataclasses import dataclass, field
from typing import Any

from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from coursekit import web
from coursekit.book._lessons import lessons
from coursekit.content.files import EXERCISES, PRACTICE, SHEETS

_BENEATH = {PRACTICE: "Practice", EXERCISES: "Exercises", SHEETS: "Formula sheet"}


@dataclass
class Entry:
    """`page` is a page of the book, or else an address. `place` is a lesson's ID."""

    title: str
    page: str
    place: str = ""
    children: list["Entry"] = field(default_factory=list)

    def holds(self, page: str) -> bool:
        return page == self.page or any(child.holds(page) for child in self.children)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _replace_the_themes)
    app.connect("env-get-updated", _outdated, priority=900)  # once the chapters are numbered
    app.connect("html-page-context", _render)


def _replace_the_themes(app: Sphinx, config: Config) -> None:
    parts = ["navbar-logo.html", "icon-links.html", "search-button-field.html", "menu.html"]
    config.html_sidebars = {"**": parts} | config.html_sidebars


def _outdated(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Every page has the menu, so all are written again when it changes."""
    root, menu = env.metadata[app.config.root_doc], _parts(app, app.config.root_doc)
    before, root["menu"] = root.get("menu"), menu
    return [] if menu == before else sorted(env.found_docs)


def _parts(app: Sphinx, page: str) -> list[tuple[str, list[Entry]]]:
    """Each caption of the contents under `page`, with its entries."""
    moved = {other for chapter in app.env.found_docs for other in _beneath(app, chapter)}
    parts = [
        (tree.get("caption"), [_entry(app, *e) for e in tree["entries"] if e[1] not in moved])
        for tree in app.env.tocs[page].findall(addnodes.toctree)
    ]
    return [part for part in parts if part[1]]


def _beneath(app: Sphinx, chapter: str) -> dict[str, str]:
    """The chapter's other pages, with their names in the menu."""
    pages = {folder + chapter.removeprefix("chapters/"): name for folder, name in _BENEATH.items()}
    return {page: name for page, name in pages.items() if page in app.env.found_docs}


def _entry(app: Sphinx, title: str | None, page: str) -> Entry:
    if page not in app.env.titles:
        return Entry(title or page, page)
    number = "".join(f"{n}." for n in app.env.toc_secnumbers.get(page, {}).get("") or ())
    children = [Entry(lesson.mark.title, page, lesson.id) for lesson in lessons(app, page)]
    children += [Entry(name, other) for other, name in _beneath(app, page).items()]
    children += [entry for _, entries in _parts(app, page) for entry in entries]
    return Entry(f"{number} {title or app.env.titles[page].astext()}".strip(), page, "", children)


def _render(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    def link(entry: Entry) -> str:
        if entry.page not in app.env.titles:
            return entry.page
        address = app.builder.get_relative_uri(page, entry.page)
        return f"{address}#{entry.place}" if entry.place or not address else address

    root = app.config.root_doc
    parts = [("", [Entry("Front page", root)]), *app.env.metadata[root]["menu"]]
    context["menu"] = web.render("menu/entries.html", parts=parts, page=page, link=link)
