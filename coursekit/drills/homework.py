"""A drill as homework: its variants in full for the course, and without answers for the page."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from coursekit.content.files import CHAPTERS
from coursekit.drills import _choosing, _markup, prose
from coursekit.drills._drill import Drill, Exhausted
from coursekit.drills._parts import Part
from coursekit.drills._proofreading import proofread
from coursekit.drills.exam import tasks_of

Item = _choosing.Item
STYLES = _markup.STYLES
_VARIANTS, _ORDERS = 300, 12  # of a drill whose numbers vary; and of the options of any other
_READING = "kind", "frame", "symbols", "uses", "without", "bound"  # all that a field needs of a key
_SHOWN = "options", "lines", "reasons", "plot"


@dataclass
class Asked:
    """One part of a variant. `key` is JSON for the marker, and `view` has what can be chosen."""

    label: str
    view: dict[str, Any]
    key: str
    points: int
    exact: str
    entries: int  # how many texts the marker takes


@dataclass
class Variant:
    """Its texts are HTML. Only `public` may go into a student's page."""

    question: str
    parts: list[Asked]
    steps: str
    public: dict[str, Any]


def offered(source: str) -> dict[str, Item]:
    """A chapter's or a notebook's drills and questions, by the IDs of their cells."""
    _, items = _choosing.items(source)
    for item in items:
        if source not in CHAPTERS and isinstance(item, Drill):
            proofread(item)
    return {f"{'drill' if isinstance(i, Drill) else 'question'}-{i.name}": i for i in items}


def as_written(drill: Drill) -> tuple[str, str, list[str]]:
    """A short answer's question, model answer and scoring points, in Markdown."""
    drawn = next(drill.numbers("homework"))
    question = "\n\n".join([drill.question, *(asked.label for asked in drill.asked.values())])
    claims = (claim[2:] for asked in drill.asked.values() for claim in asked.claims)
    question, model, *scoring = (prose.filled(t, drawn) for t in (question, drill.steps, *claims))
    return question, model, scoring


def variants(item: Item, seed: str) -> Iterator[Variant]:
    """None has the site's numbers. A drill with few possible numbers has fewer variants."""
    count = _VARIANTS if isinstance(item, Drill) and item.varies else _ORDERS
    with suppress(Exhausted):
        for task in islice(tasks_of(item, seed), count):
            whole = task.variant()
            public = {"task": whole["task"], "answers": list(map(_public, whole["answers"]))}
            yield Variant(task.question, list(map(_asked, task.parts)), whole["steps"], public)


def _public(key: dict[str, Any]) -> dict[str, Any]:
    """A field also counts a proof's lines by their `needs`, and asks if a line's value is 0."""
    stand_ins = {"needs": [[] for _ in key.get("needs", ())], "values": [1]}
    return {name: key[name] for name in _READING if name in key} | stand_ins


def _asked(part: Part) -> Asked:
    key, view = part.key, {name: part.view[name] for name in _SHOWN if name in part.view}
    exact, entries = part.exact, 1
    if "options" in view:
        exact = dict(view["options"])[key["values"][0]]
    elif "lines" in view:
        exact = ""  # the steps begin with it
    elif view.get("reasons"):
        exact, entries = f"{exact}<br>{part.notes[0]}", 2
    elif not view:
        entries = len(key["values"])
    return Asked(str(part.label), view, json.dumps(key), key["points"], str(exact), entries)
