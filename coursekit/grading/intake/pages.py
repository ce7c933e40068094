"""Read the file that a homework page saves. Its answers fill the same places as a notebook's."""

import json
import re
from contextlib import suppress
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from coursekit.grading.intake.notebooks import Cell, Refused
from coursekit.grading.setting.master import Source
from coursekit.grading.store.folder import digest

LONGEST_TEXT = 50_000
_Photo = Annotated[str, Meta(pattern=r"^/9j/[A-Za-z0-9+/]*={0,2}$")]  # a JPEG in base64


class _Answer(Struct):
    texts: list[list[Annotated[str, Meta(max_length=LONGEST_TEXT)]]]
    photos: Annotated[list[_Photo], Meta(max_length=200)]


class _Saved(Struct):
    format: Literal["coursekit-answers"]
    version: Literal[1]
    assignment: str
    student: Annotated[str, Meta(pattern=r"^[^\s\ud800-\udfff]{1,200}$")]
    answers: dict[str, _Answer]


def is_saved(name: str, content: bytes) -> bool:
    """By its name too, so that a damaged one is refused and not taken for a helper file."""
    named = re.search(r"-answers\b.*\.json$", name)
    return bool(named) or (b"{" in content[:5] and b'"coursekit-answers"' in content)


def made_for(content: bytes) -> str:
    """The student ID that was typed into the page, unless the file is damaged."""
    with suppress(Refused):
        return _saved(content).student
    return ""


def answers(content: bytes, source: Source) -> dict[str, list[Cell]]:
    """By grade ID. A drill's answer is the JSON of its texts, and a blank one has no cell."""
    saved, found = _saved(content), dict[str, list[Cell]]()
    if saved.assignment != source.name:
        raise Refused(f"wrong assignment: this is {saved.assignment[:50]!r}, not {source.name}")
    for name, key in source.on_page.items():
        if answer := saved.answers.get(key):
            text = "".join(text for part in answer.texts for text in part)
            text = text.encode(errors="replace").decode()
            photos = {digest(photo): {"image/jpeg": photo} for photo in answer.photos}
            if name in source.drills:
                text = json.dumps(answer.texts) if text.strip() else ""
            else:
                text += "".join(f"\n\n![](attachment:{photo})" for photo in photos)
            cell = Cell("markdown", text, attachments=photos, plain=True)
            found[name] = [cell] * bool(text.strip())
    if not found:
        raise Refused(f"it was made on another hand-out of {source.name}, with other numbers")
    return found


def _saved(content: bytes) -> _Saved:
    try:
        return msgspec.convert(json.loads(content), _Saved)
    except msgspec.ValidationError as error:
        raise Refused(f"it is not as a homework page saves it ({ascii(error)[17:150]})") from None
    except (ValueError, RecursionError):
        raise Refused("the saved answers are truncated or damaged") from None
