"""Makes a function of `mlcore` from its listing, which leaves out the checks and the record."""

import ast
import copy
import functools
import pkgutil
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from coursekit.cells._uses import uses
from coursekit.interactive import listing

ANNOUNCE = "_shown_function_is_called"
"""A `compiled` function first calls this global, with the IDs of the cells that show it."""


@dataclass(frozen=True)
class Original:
    function: Any
    definition: ast.FunctionDef
    hidden: list[ast.stmt]


@functools.cache
def original(name: str) -> Original:
    """By a name such as "mlcore.svm:hinge"."""
    function = pkgutil.resolve_name(name)
    return Original(function, *listing.parsed(function)[1:])


def definition(name: str, text: str, file: str) -> ast.FunctionDef:
    """That function's `def` in the `text` of a cell."""
    own_name = original(name).definition.name
    for statement in reversed(ast.parse(text, file).body):
        if isinstance(statement, ast.FunctionDef) and statement.name == own_name:
            return statement
    raise ValueError(f"the cell that shows `{own_name}` must still define it")


@functools.lru_cache(maxsize=64)
def compiled(name: str, text: str, file: str, ids: tuple[str, ...]) -> FunctionType:
    """The function as `text` defines it."""
    node = definition(name, text, file)
    if node.decorator_list:
        raise ValueError(f"the page cannot give `{node.name}` a decorator")
    announcement = _at(ast.parse(f"{ANNOUNCE}{ids}").body[0], node.lineno, {})
    node.body = [announcement, *_whole(original(name), node)]
    made: dict[str, FunctionType] = {}
    exec(compile(ast.Module([node], []), file, "exec"), original(name).function.__globals__, made)
    return made[node.name]


def _whole(book: Original, edited: ast.FunctionDef) -> list[ast.stmt]:
    """Its body with the hidden statements. Each check comes as soon as what it checks is set."""
    statements, body, place = book.definition.body, list(edited.body), 0
    *_, last_shown = (statement for statement in statements if statement not in book.hidden)
    pairs = zip(_parameters(book.definition), _parameters(edited), strict=False)
    renamed = {old: new for old, new in pairs if old not in _parameters(edited)}
    for hidden in book.hidden:
        above = (s for s in statements[: statements.index(hidden)] if s not in book.hidden)
        set_above = {name for statement in above for name in uses(statement).binds}
        reads = uses(hidden).reads & set_above.union(_parameters(book.definition))
        binds = [uses(statement).binds for statement in body]
        if hidden.lineno < last_shown.lineno:
            for name in reads & set_above:
                place = max(
                    place,
                    next((i + 1 for i, b in enumerate(binds) if renamed.get(name, name) in b), 0),
                )
        elif isinstance(edited.body[-1], ast.Return):
            break
        else:
            place = len(body)
        if lost := reads.difference(renamed, _parameters(edited), *binds[:place]):
            raise ValueError(
                f"keep the name `{min(lost)}` in `{edited.name}`: a line that is not shown uses it"
            )
        body.insert(place, _at(copy.deepcopy(hidden), edited.lineno, renamed))
        place += 1
    return body


def _parameters(function: ast.FunctionDef) -> list[str]:
    return [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]


def _at(statement: ast.stmt, line: int, renamed: dict[str, str]) -> ast.stmt:
    """The statement with the reader's names. An error in it will point to this line."""
    place = ast.Pass(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    for node in ast.walk(statement):
        ast.copy_location(node, place)
        if isinstance(node, ast.Name):
            node.id = renamed.get(node.id, node.id)
    return statement
