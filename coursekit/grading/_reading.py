"""Read a submitted notebook, whose text alone can earn marks."""

import ast
import json
import re
import threading
from dataclasses import dataclass, field
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from coursekit.exercises.check import PASSED
from coursekit.grading._submissions import Refused

_FORMATS = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip or Office file", b"<!DOCTYPE": "a web page"}
_IMAGES = ("image/png", "image/jpeg", "image/gif")
_WRAPPER = re.compile(r"\A((?:\s*#.*\n)*)\s*%%(?:capture|time)(?: +--[\w-]+)* *(?:#.*)?$", re.M)
_INSTALL = re.compile(r"^([ \t]*)[!%] *(?:pip3?|conda|apt|apt-get) (?:.*\\\n)*.*", re.M)
_PARSING = threading.Lock()  # in Python 3.11, two threads in `ast.parse` can raise SystemError


@dataclass(frozen=True, eq=False)
class Cell:
    """A submitted cell. `labels` are the IDs that nbgrader, Jupyter and Colab gave it."""

    kind: str
    text: str
    labels: tuple[str, ...] = ()
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    passed: bool = False  # its saved output is that of a check that passed


def cells(content: bytes, assignment: str) -> list[Cell]:
    """The cells that have text, or `Refused` with the reason why this is no notebook of ours."""
    if not content.strip():
        raise Refused("the file is empty")
    for start, kind in _FORMATS.items():
        if content.startswith(start):
            raise Refused(f"it is {kind}, not a notebook")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError) as error:
        if isinstance(error, UnicodeDecodeError) and error.end < len(content):
            raise Refused("it is not a notebook, or was not saved as UTF-8") from None
        if b'"cells"' in content[:1000]:
            raise Refused("the notebook is truncated or damaged") from None
        raise Refused("it is not a notebook") from None
    if _get(notebook, "worksheets"):
        raise Refused("its notebook format is older than version 4: open it in Jupyter and save it")
    if not isinstance(_get(notebook, "cells"), list):
        raise Refused("it is not a notebook")
    made_for = _get(notebook, "metadata", "coursekit", "assignment")
    if made_for not in (None, assignment):
        raise Refused(f"wrong assignment: this is {str(made_for)[:50]}, not {assignment}")
    return [cell for cell in map(_cell, notebook["cells"]) if cell.text.strip()]


def portable(code: str) -> str:
    """A student's cell, less what installs packages and a magic that only hides or times it."""
    code = _WRAPPER.sub(r"\1", code)
    if not _INSTALL.search(code):
        return code
    in_block = _INSTALL.sub(r"\1pass", code)
    return in_block if _parse(in_block) is not None else _INSTALL.sub("", code)


def statements(code: str) -> list[ast.stmt] | None:
    """A cell's statements, with its magics as calls, or None if it does not parse."""
    return _parse(portable(re.sub(r"\A\s*%%capture.*", "", code)))


def _parse(code: str) -> list[ast.stmt] | None:
    try:
        with _PARSING:
            magic = "%" in code or "!" in code
            return ast.parse(TransformerManager().transform_cell(code) if magic else code).body
    except (SyntaxError, ValueError, RuntimeError, MemoryError):
        return None


def _cell(cell: Any) -> Cell:
    places = (("metadata", "nbgrader", "grade_id"), ("id",), ("metadata", "id"))
    labels = [_get(cell, *keys) for keys in places]
    attached = _get(cell, "attachments")
    images = {
        _text(name): {kind: data}
        for name in (attached if isinstance(attached, dict) else ())
        for kind in _IMAGES
        if re.fullmatch(r"[A-Za-z0-9+/=\s]+", data := _text(_get(attached, name, kind)))
    }
    kind = "code" if _get(cell, "cell_type") == "code" else "markdown"
    text = re.sub(r"\r\n?", "\n", _text(_get(cell, "source")))
    names = tuple(label for label in labels if isinstance(label, str))
    return Cell(kind, text, names, images, PASSED in str(_get(cell, "outputs")))


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode(errors="replace").decode()


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
