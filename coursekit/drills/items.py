"""A notebook's drills or its questions, as a page sets them."""

import functools
from pathlib import Path
from typing import TypedDict

from coursekit.drills import _markup, _notebook, _questions, prose
from coursekit.drills._drill import Drill
from coursekit.drills._markup import Variant

FEATURES = _markup.FEATURES


class Item(TypedDict):
    """A "question" or a drill of any `kind`, taught under the heading `section`.

    `title` and `box` are HTML.
    """

    kind: str
    title: str
    section: str
    apart: list[str]
    box: str
    variants: list[Variant]


def items(path: Path) -> dict[str, Item]:
    """Each under the name that a reader's browser stores: CHAPTER:CELL ID."""
    return _items(path, path.read_bytes())


@functools.cache
def _items(path: Path, _content: bytes) -> dict[str, Item]:
    found = {}

    def add(source: _questions.Question | Drill, variants: list[Variant]) -> None:
        kind, name, title = source.kind, source.name, prose.html(source.title, inline=True)
        box = _markup.box(kind, name, variants[0], len(variants) > 1)
        item = Item(
            kind=kind,
            title=title,
            section=source.section,
            apart=list(source.apart),
            box=box,
            variants=variants,
        )
        found[f"{path.stem}:{'question' if kind == 'question' else 'drill'}-{name}"] = item

    for question in _questions.load(path):
        variants = [question.task().variant()]
        add(question, variants)
    for drill in _notebook.load(path) if path.parent.name == "practice" else ():
        variants = [drill.variant(drawn) for drawn in drill.stored()]
        add(drill, variants)
    return found
