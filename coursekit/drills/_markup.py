"""The HTML of a drill or a question, and the data with which `web/drills` marks it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from coursekit import web
from coursekit.drills._parts import Part

FEATURES = "drills", "formulas", "proofs", "sketches", "scoring"
"""The folders of `web` that have a drill's styles."""
STYLES = [f"{f}/{path.name}" for f in FEATURES for path in sorted((web.FOLDER / f).glob("*.css"))]


class Variant(TypedDict):
    """`task` and `steps` are HTML, and `answers` are the keys of its parts."""

    task: str
    answers: list[dict[str, Any]]
    steps: str


@dataclass(frozen=True)
class Task:
    """A drill or a question in one set of numbers. Its texts are HTML."""

    question: str
    parts: Sequence[Part]
    steps: str

    def variant(self) -> Variant:
        """As a page sets it."""
        task = web.render("drills/task.html", question=self.question, parts=self.parts, paper=False)
        steps = "".join(str(part.shown) for part in self.parts) + self.steps
        return Variant(task=str(task), answers=[part.key for part in self.parts], steps=steps)


def box(kind: str, name: str, first: Variant, varies: bool) -> str:
    """A "question" or any kind of drill, with its `first` variant."""
    values = {"kind": kind, "name": name, "task": first["task"], "varies": varies}
    return str(web.render("drills/box.html", **values))
