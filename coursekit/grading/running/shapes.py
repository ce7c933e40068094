"""What is left of code without its names, comments and layout. Copies have the same shape."""

import ast
import json
from functools import cache

from coursekit.grading.setting.code import statements
from coursekit.grading.setting.compose import MASTERS
from coursekit.grading.store.folder import digest

_FEWEST_NODES = 35  # beyond the stub's. Independent answers that are shorter often agree


def shape(code: str, stub: str = "") -> str:
    """A digest, or "" for an answer that is too short to tell."""
    own = _nodes(code)
    return digest(own) if len(own) - len(_nodes(stub)) >= _FEWEST_NODES else ""


@cache
def in_the_book() -> set[str]:
    """The shapes of the book's solutions."""
    cells = (c for path in MASTERS.glob("*.ipynb") for c in json.loads(path.read_bytes())["cells"])
    return {shape(code) for c in cells if "BEGIN SOLUTION" in (code := "".join(c["source"]))}


def _nodes(code: str) -> list[str]:
    """The syntax tree in order, with each name that the code binds replaced by a number."""
    tree, numbers = ast.Module(statements(code) or [], []), dict[object, int]()
    own = {_name(n) for n in ast.walk(tree) if not isinstance(getattr(n, "ctx", None), ast.Load)}

    def walk(node: ast.AST) -> list[str]:
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_docstring or isinstance(node, ast.Import):
            return []
        name = _name(node)
        word = name if name not in own or not name else numbers.setdefault(name, len(numbers))
        detail = repr(node.value) if isinstance(node, ast.Constant) else getattr(node, "attr", word)
        hints = [getattr(node, field, None) for field in ("annotation", "returns", "ctx")]
        children = [walk(child) for child in ast.iter_child_nodes(node) if child not in hints]
        children = [child for child in children if child]
        return [f"{type(node).__name__} {detail} {len(children)}", *sum(children, [])]

    return walk(tree)


def _name(node: ast.AST) -> str | None:
    named = ast.Name | ast.arg | ast.FunctionDef | ast.ClassDef
    fields = (getattr(node, field, None) for field in ("id", "arg", "name"))
    return next(filter(None, fields)) if isinstance(node, named) else None
