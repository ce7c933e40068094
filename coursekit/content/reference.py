"""The reference as plain Markdown, for a folder of notebooks, where no Sphinx runs."""

import ast
import importlib
import inspect
import pkgutil
import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import mlcore

_COURSEKIT = (
    "tables", "plot", "report", "figures", "playgrounds", "drills", "exercises",
    "exercises.check", "exercises.copies", "course", "cli",
)  # fmt: skip
_START, _END = "<!-- mlcore reference -->", "<!-- end of mlcore reference -->"
PLACE = re.compile(f"{_START}(?:.*{_END})?", re.S)
"""Where a page asks for the reference, with the plain one if it is there already."""


def modules() -> list[str]:
    """The public modules of `mlcore`, and those of `coursekit` that a user calls."""
    found = pkgutil.iter_modules(mlcore.__path__)
    mathematics = [f"mlcore.{module.name}" for module in found if module.name[0] != "_"]
    return ["mlcore", *mathematics, *(f"coursekit.{name}" for name in _COURSEKIT)]


def filled(page: str) -> str:
    """The text of a page, with the reference where it asks for it."""
    return PLACE.sub(lambda _: "\n\n".join([_START, *map(_section, modules()), _END]), page)


def _section(name: str) -> str:
    """Docstrings are plain text, so a fence keeps them readable both rendered and in an editor."""
    module = importlib.import_module(name)
    notes = {  # the string under a constant is its docstring, which only the source keeps
        ast.unparse(above.target if isinstance(above, ast.AnnAssign) else above.targets[0]): text
        for above, below in pairwise(ast.parse(inspect.getsource(module)).body)
        if isinstance(above, ast.Assign | ast.AnnAssign) and isinstance(below, ast.Expr)
        if isinstance(below.value, ast.Constant) and isinstance(text := below.value.value, str)
    }
    parts = [inspect.getdoc(module) or ""]
    for member in sorted(getattr(module, "__all__", ())):
        parts += _entries(member, getattr(module, member), notes.get(member, ""))
    body = "\n\n".join(parts)
    return f"## {name.removeprefix('mlcore.')}\n\n```text\n{body}\n```"


def _entries(name: str, thing: Any, note: str = "") -> Iterator[str]:
    """A name with its arguments and docstring, and likewise each public method of a class."""
    if inspect.isfunction(thing) or inspect.isclass(thing) or isinstance(thing, property):
        head, note = name + _arguments(thing), thing.__doc__ or ""
    else:
        head = f"{name} = {thing}" if isinstance(thing, int | float) else name
    yield f"{head}\n{textwrap.indent(inspect.cleandoc(note), '    ')}".rstrip()
    for member, value in inspect.getmembers(thing) if inspect.isclass(thing) else ():
        if member[0] != "_" and (inspect.isfunction(value) or isinstance(value, property)):
            yield from _entries(f"{name}.{member}", value)


def _arguments(thing: Any) -> str:
    """The signature without types, since the docstrings give the shapes."""
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):  # a property, or an exception
        return ""
    public = [p for p in parameters if p.name != "self" and p.name[0] != "_"]
    text = str(inspect.Signature([p.replace(annotation=p.empty) for p in public]))
    return re.sub(r"<function (\w+)[^>]*>|^\(\*args, \*\*kwargs\)$", r"\1", text)
