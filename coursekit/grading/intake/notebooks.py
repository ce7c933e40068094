"""Read a submitted notebook, whose text alone can earn marks."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from nbformat import from_dict
from nbgrader import utils

from coursekit.exercises.check import PASSED
from coursekit.grading.store.folder import digest

_FORMATS = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip or Office file", b"<!DOCTYPE": "a web page"}
_MOST_CELLS = 2000
_IMAGES = ("image/png", "image/jpeg", "image/gif")
BASE64 = r"[A-Za-z0-9+/=\s]+"
_EMBEDDED = re.compile(rf"data:({'|'.join(_IMAGES)});base64,({BASE64})")  # as Colab pastes one
PICTURE_TAG = re.compile(r"""<img\b[^<>]*?\bsrc=["']([^"'<>]+)["'][^<>]*>""")


class Refused(Exception):
    """A file cannot be graded. The message is the reason."""


@dataclass(frozen=True, eq=False)
class Cell:
    """A submitted cell. `labels` are the IDs that nbgrader, Jupyter and Colab gave it."""

    kind: str
    text: str
    labels: tuple[str, ...] = ()
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    passed: bool = False  # its saved output is that of a check that passed
    untouched: bool = False  # it is as it was handed out, by its checksum
    plain: bool = False  # it was typed on a page, where * and _ are no Markdown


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
    if len(notebook["cells"]) > _MOST_CELLS:
        raise Refused(f"it has more cells than the limit of {_MOST_CELLS}")
    made_for = _get(notebook, "metadata", "coursekit", "assignment")
    if made_for not in (None, assignment):
        raise Refused(f"wrong assignment: this is {str(made_for)[:50]}, not {assignment}")
    return [cell for cell in map(_cell, notebook["cells"]) if cell.text.strip()]


def _cell(cell: Any) -> Cell:
    places = (("metadata", "nbgrader", "grade_id"), ("id",), ("metadata", "id"))
    labels = [_get(cell, *keys) for keys in places]
    attached = _get(cell, "attachments")
    images = {
        _text(name): {kind: data}
        for name in (attached if isinstance(attached, dict) else ())
        for kind in _IMAGES
        if re.fullmatch(BASE64, data := _text(_get(attached, name, kind)))
    }
    kind = "code" if _get(cell, "cell_type") == "code" else "markdown"
    text = re.sub(r"\r\n?", "\n", _text(_get(cell, "source")))
    names = tuple(label for label in labels if isinstance(label, str))
    passed, untouched = PASSED in str(_get(cell, "outputs")), _is_untouched(cell, text)

    def attach(picture: re.Match[str]) -> str:
        images[name := digest(picture[2])] = {picture[1]: picture[2]}
        return f"attachment:{name}"

    if kind == "markdown":
        text = PICTURE_TAG.sub(r"![](\1)", _EMBEDDED.sub(attach, text))
    return Cell(kind, text, names, images, passed, untouched)


def _is_untouched(cell: Any, text: str) -> bool:
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        role = cell["metadata"]["nbgrader"]
        plain = {"cell_type": cell["cell_type"], "source": text, "metadata": {"nbgrader": role}}
        return utils.compute_checksum(from_dict(plain)) == role["checksum"]
    return False


def _text(value: Any) -> str:
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode(errors="replace").decode()


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
