"""All that a reader can work on in a chapter, for its lessons and for the revision page."""

from pathlib import Path
from typing import TypedDict

import nbformat
from docutils import nodes
from sphinx.application import Sphinx

from coursekit.content.files import EXERCISES, PRACTICE
from coursekit.drills import prose
from coursekit.drills.items import items
from coursekit.drills.mixes import NAMES
from coursekit.exercises.masters import parse


class Entry(TypedDict):
    """`name` is the store's and `title` is HTML. It is set at the ID `place` of the `page`.

    Its `group` is "question", "drill" or "exercise", and `label` names its `kind` to a reader.
    `taught` is the ID of the chapter's section that teaches it; an exercise names none.
    """

    name: str
    group: str
    kind: str
    label: str
    title: str
    page: str
    place: str
    taught: str
    apart: list[str]


def pages(app: Sphinx, chapter: str) -> dict[str, str]:
    """Where each kind is set, of the pages that this book has."""
    folders = {"question": "chapters/", "drill": PRACTICE, "exercise": EXERCISES}
    return {
        kind: at + chapter for kind, at in folders.items() if at + chapter in app.env.found_docs
    }


def entries(app: Sphinx, chapter: str) -> list[Entry]:
    """The questions, drills and exercises. One that has no check is of the kind "written"."""
    found = []
    for kind, page in pages(app, chapter).items():
        path = Path(app.env.doc2path(page))
        found += _exercises(path, page) if kind == "exercise" else _practice(path, page)
    return found


def depend(app: Sphinx, chapter: str) -> None:
    """Have the page that is being read made again when the chapter's entries change."""
    for page in pages(app, chapter).values():
        app.env.note_dependency(str(app.env.doc2path(page)))


def _practice(path: Path, page: str) -> list[Entry]:
    return [
        Entry(
            name=name,
            group="question" if item["kind"] == "question" else "drill",
            kind=item["kind"],
            label=NAMES[item["kind"]].lower(),
            title=item["title"],
            page=page,
            place=nodes.make_id(name),
            taught=nodes.make_id(item["section"]),
            apart=item["apart"],
        )
        for name, item in items(path).items()
    ]


def _exercises(master: Path, page: str) -> list[Entry]:
    return [
        Entry(
            name=f"{master.stem}:{exercise.id}--{'answer' if exercise.check else 'written'}",
            group="exercise",
            kind="exercise" if exercise.check else "written",
            label="exercise" if exercise.check else "written",
            title=prose.html(exercise.title, inline=True),
            page=page,
            place=f"answer-{exercise.id}",
            taught="",
            apart=[],
        )
        for exercise in parse(nbformat.read(master, as_version=4)).exercises
    ]
