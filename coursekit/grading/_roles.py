"""Tells a grading kernel whose each cell is. It is imported there, so it stays light."""

import json
from typing import Any

from coursekit.exercises import ipython
from coursekit.exercises.namespaces import Names


def label(role: str, asked: set[str] | None = None, copies: bool = False) -> str:
    """What to send as the ID of a cell whose `role` is answer, given, check or hidden."""
    return json.dumps([role, sorted(asked or ()), copies])


def apply(shell: Any) -> None:
    """Run each labelled cell as its label says, and any other as the student's."""
    ipython.watch(shell, _scope)


def _scope(names: Names, label: str, code: str) -> ipython.Scope:
    role, asked, copies = json.loads(label) if label else ("answer", [], False)
    if role == "answer":
        names.ask(asked)
        return None
    return names.giving(code, copies) if role == "given" else names.checking(code, role == "hidden")
