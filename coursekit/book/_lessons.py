"""Cuts a chapter's page into lessons, of which `web/lessons` shows one at a time."""

from dataclasses import dataclass
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from coursekit import web
from coursekit.book import _assets, _catalogue
from coursekit.book._catalogue import Entry
from coursekit.content.lessons import Mark, mark

_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class Lesson:
    """`first` is the ID of its first section."""

    first: str
    mark: Mark

    @property
    def id(self) -> str:
        return f"lesson-{self.first}"


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _read_marks)
    app.connect("doctree-resolved", _cut)
    app.connect("html-page-context", _hide_early)


def lessons(app: Sphinx, page: str) -> list[Lesson]:
    """A page's lessons, in order. Most pages have none."""
    return app.env.metadata.get(page, {}).get("lessons", [])


def _read_marks(app: Sphinx, doctree: nodes.document) -> None:
    page, sections, found = app.env.docname, _sections(doctree), []
    for comment in list(doctree.findall(nodes.raw)):
        try:
            if marked := mark(comment.astext()):
                if comment.parent not in sections or comment.parent.index(comment) != 1:
                    raise ValueError(
                        f"the lesson {marked.title!r} must be right under a ## heading"
                    )
                found.append(Lesson(comment.parent["ids"][0], marked))
                comment.parent.remove(comment)
        except ValueError as error:
            _LOG.warning(str(error), location=page)
    if found:
        app.env.metadata[page]["lessons"] = found
        _assets.declare(app, page, "lessons")
        _catalogue.depend(app, page.rpartition("/")[2])


def _sections(doctree: nodes.document) -> list[nodes.section]:
    """Those with a ## heading."""
    chapter = doctree.next_node(nodes.section)
    return [part for part in getattr(chapter, "children", ()) if isinstance(part, nodes.section)]


def _cut(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """The wrappers are plain HTML between the sections, which so keep their numbers."""
    if not (found := lessons(app, page)):
        return
    groups: list[list[nodes.section]] = [[] for _ in found]
    starts, number = {lesson.first: i for i, lesson in enumerate(found)}, 0
    for section in _sections(doctree):  # any before the first mark are in the first lesson
        number = starts.get(section["ids"][0], number)
        groups[number].append(section)
    chapter = groups[0][0].parent
    views = _views(app, page, groups)

    def insert(place: int, template: str, **values: object) -> None:
        html = web.render(template, lessons=views, **values)
        chapter.insert(place, nodes.raw("", str(html), format="html"))

    chapter["classes"].append("by-lesson")
    insert(1, "place/continue.html", reminds=False)
    insert(chapter.index(groups[0][0]), "lessons/list.html")
    for view, group in zip(views, groups, strict=True):
        insert(chapter.index(group[0]), "lessons/opening.html", lesson=view)
        insert(chapter.index(group[-1]) + 1, "lessons/close.html", lesson=view)


def _views(app: Sphinx, page: str, groups: list[list[nodes.section]]) -> list[dict[str, Any]]:
    """What the templates say of each lesson, whose sections are in `groups`."""
    chapter, found = page.rpartition("/")[2], lessons(app, page)
    entries = _catalogue.entries(app, chapter)
    if "exercise" in _catalogue.pages(app, chapter):
        places = {entry["place"] for entry in entries}
        for name in (name for lesson in found for name in lesson.mark.exercises):
            if f"answer-{name}" not in places:
                _LOG.warning(f"a lesson lists {name!r}, which is no exercise", location=page)

    def link(to: str, place: str = "") -> str:
        return app.builder.get_relative_uri(page, to) + (place and f"#{place}")

    ahead = [{"title": lesson.mark.title, "link": f"#{lesson.id}"} for lesson in found[1:]]
    if following := app.env.collect_relations().get(page, [None] * 3)[2]:
        ahead.append({"title": app.env.titles[following].astext(), "link": link(following)})
    return [
        {
            "id": lesson.id,
            "name": f"{chapter}:{lesson.id}",
            "number": i + 1,
            "title": lesson.mark.title,
            "minutes": lesson.mark.minutes,
            "work": [
                e | {"link": link(e["page"], e["place"])} for e in _own(entries, lesson, group)
            ],
            "next": ahead[i] if i < len(ahead) else None,
        }
        for i, (lesson, group) in enumerate(zip(found, groups, strict=True))
    ]


def _own(entries: list[Entry], lesson: Lesson, group: list[nodes.section]) -> list[dict[str, Any]]:
    """The questions and drills that its sections teach, and the exercises that its mark lists."""
    taught = {name for top in group for part in top.findall(nodes.section) for name in part["ids"]}
    listed = {f"answer-{name}" for name in lesson.mark.exercises}
    return [dict(e) for e in entries if e["taught"] in taught or e["place"] in listed]


def _hide_early(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    context["by_lesson"] = bool(lessons(app, page))
