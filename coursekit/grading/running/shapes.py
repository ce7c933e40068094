"""What is left of code without its names, comments and layout. Copies have the same shape."""

import ast
import json
from functools import cache

from coursekit.content.files import ROOT
from coursekit.grading.setting.code import statements
from coursekit.grading.store.folder import digest

_FEWEST_NODES = 35  # beyond the stub's. Independent answers that are shorter often agree


def shape(code: str, stub: str = "") -> str:
    """A digest, or "" for an answer that is too short to tell."""
    own = _nodes(code)
    return digest(own) if len(own) - len(_nodes(stub)) >= _FEWEST_NODES else ""


@cache
def in_the_book() -> set[str]:
    """The shapes of the book's solutions."""
    masters = ROOT.glob("chapters/exercises/*.ipynb")
    cells = (c for path in masters for c in json.loads(path.read_bytes())["cells"])
    return {shape(code) for c in cells if "BEGIN SOLUTION" in (code := "".join(c["source"]))}


def _nodes(code: str) -> list[str]:
    """The syntax tree in order, with a number for each name that the code binds."""
    tree: ast.AST = ast.Module(statements(code) or [], [])
    found, numbers, pending = [], dict[object, int](), [(tree, _bound(tree))]
    while pending:
        node, scopes = pending.pop()
        word: object = _name(node) or getattr(node, "attr", "")
        if name := scopes.get(_name(node)):
            word = numbers.setdefault(name, len(numbers))
        if isinstance(node, ast.FunctionDef):
            scopes = scopes | {n: own for n, own in _bound(node).items() if n != node.name}
        children = [child for child in ast.iter_child_nodes(node) if _counts(child, node)]
        value = node.value if isinstance(node, ast.Constant) else word
        found.append(f"{type(node).__name__} {value!a} {len(children)}")
        pending += [(child, scopes) for child in children]
    return found


def _bound(scope: ast.AST) -> dict[str, object]:
    nodes = (n for n in ast.walk(scope) if not isinstance(getattr(n, "ctx", None), ast.Load))
    return {name: (scope, name) for name in map(_name, nodes) if name}


def _counts(child: ast.AST, parent: ast.AST) -> bool:
    """A docstring, a plain import and a type hint do not."""
    is_docstring = isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)
    hints = [getattr(parent, field, None) for field in ("annotation", "returns", "ctx")]
    return not (is_docstring or isinstance(child, ast.Import) or child in hints)


def _name(node: ast.AST) -> str:
    fields = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name", ast.ClassDef: "name"}
    return getattr(node, fields.get(type(node), ""), "")
