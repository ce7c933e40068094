"""The HTML of a drill or a question, and the data with which `web/drills` marks it."""

from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from coursekit import web
from coursekit.drills._answers import Number


class Variant(TypedDict):
    """`task` and `steps` are HTML, and `answers` come from `key`."""

    task: str
    answers: list[dict[str, Any]]
    steps: str


def key(answer: Number, reasons: dict[str, str]) -> dict[str, Any]:
    """The right entries, and those of each slip with its reason."""

    def entries(value: NDArray) -> list[float]:
        return np.round(value.astype(float), 12).ravel().tolist()

    return {
        "kind": answer.kind,
        "values": entries(answer.value),
        "within": answer.within,
        "slips": [[entries(slip), reasons[name]] for name, slip in answer.slips.items()],
    }


def task(question: str, fields: list[tuple[Number, str, list[str]]]) -> str:
    """The question, and for each answer its label and its inputs or options. All are HTML."""
    return str(web.render("drills/task.html", question=question, fields=fields))


def box(kind: str, name: str, first: Variant) -> str:
    """A "drill" or a "question", with its `first` variant."""
    return str(web.render("drills/box.html", kind=kind, name=name, task=first["task"]))
