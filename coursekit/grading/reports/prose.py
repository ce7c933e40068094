"""Cells as HTML, with their formulas typeset. A student's text never becomes markup."""

import mimetypes
import re
from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from nbgrader import utils

from coursekit.drills.prose import mathml
from coursekit.grading.intake.notebooks import PICTURE_TAG
from coursekit.grading.running.rebuild import PICTURES

_LONGEST_FORMULA = 1000
_AS_DOLLARS = re.compile(r"[￥＄]([^￥＄\n]{1,999})[￥＄]|(?<!\\)\\\((.{1,999}?)\\\)")


def is_answered(cell: NotebookNode) -> bool:
    return cell.metadata.nbgrader.get("checksum") != utils.compute_checksum(cell)


def answer(cell: NotebookNode, folder: Path) -> Markup:
    """A student's cell of a graded notebook. A drill's is HTML of ours already."""
    return Markup(cell.source) if cell.metadata.get("drill") else html(cell, folder)


def html(cell: NotebookNode, folder: Path, trusted: bool = False) -> Markup:
    """With the pictures that it names in `folder`. Only the course's own text is `trusted`."""
    if cell.cell_type == "code":
        return Markup("<pre>{}</pre>").format(cell.source)
    markdown, text = OWN if trusted else TYPED, PICTURE_TAG.sub(r"![](<\1>)", cell.source)
    if "typed" in cell.metadata:  # a Chinese keyboard has ￥ where $ would be
        markdown, text = _PLAIN, _AS_DOLLARS.sub(r"$\1\2$", cell.metadata["typed"])
    pictures = {
        f"attachment:{name}": f"data:{kind};base64,{data}"
        for name, forms in cell.get("attachments", {}).items()
        for kind, data in forms.items()
    }
    for path in folder.rglob("*") if "![" in text else ():
        kind, name = mimetypes.guess_type(path.name)[0], path.relative_to(folder).as_posix()
        if kind in PICTURES and name in unquote(text):
            pictures[name] = f"data:{kind};base64,{b64encode(path.read_bytes()).decode()}"
    return Markup(markdown.render(text, {"pictures": pictures}))


def _formula(tex: str, how: dict[str, Any]) -> str:
    """The converter can be crashed by deep nesting, which length or a macro allows."""
    with suppress(ValueError):
        if len(tex) <= _LONGEST_FORMULA and not re.search(r"\\(\w*command|[gex]?def|let)\b", tex):
            return mathml(tex, how["display_mode"])
    return str(Markup("<code>{}</code>").format(tex))


def _picture(renderer: Any, tokens: Any, i: int, options: Any, env: dict[str, Any]) -> str:
    """One that was pasted in or handed in. Any other address stays text."""
    name = unquote(tokens[i].attrs["src"])
    address = env.get("pictures", {}).get(name)
    picture = Markup('<img src="{}" alt="A picture">').format(address)
    return str(picture if address else escape(name))


TYPED = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
TYPED.disable(["link", "autolink", "reference"])
OWN = MarkdownIt("commonmark").enable("table")
_PLAIN = MarkdownIt("zero", {"breaks": True}).enable(["newline", "image"])
for _markdown in (TYPED, OWN, _PLAIN):
    _markdown.add_render_rule("image", _picture)
    _options: Any = {"allow_labels": False, "allow_digits": False, "double_inline": True}
    _markdown.use(dollarmath_plugin, **_options, renderer=_formula)
