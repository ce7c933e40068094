"""A chapter as a row of statements, each of which knows the earlier ones that it needs."""

import ast
import functools
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from coursekit.cells._uses import Uses, uses
from coursekit.cells._variables import Effect, Variables
from coursekit.cells.chapter import Cell


@dataclass(frozen=True)
class Statement:
    """Without a `node`, it stands for a whole cell that does not parse."""

    node: ast.stmt | None
    text: str
    uses: Uses


@dataclass(frozen=True, eq=False)
class Step:
    """Equal keys mean that the same statements lead up to two steps."""

    cell: Cell
    statement: Statement
    is_readers: bool
    effect: Effect
    needs: frozenset["Step"]
    key: int

    @property
    def sets(self) -> frozenset[str]:
        return self.statement.uses.binds | self.effect.changes


def steps(cells: Iterable[Cell]) -> list[Step]:
    """Every statement in order, by the reader's text where there is one."""
    found: list[Step] = []
    settings: list[Step] = []
    set_by: dict[str, Step] = {}
    variables = Variables()
    for cell in (cell for cell in cells if "shows" not in cell):
        in_the_book = {statement.text for statement in _statements(cell["code"], cell["code"])}
        for statement in _statements(cell.get("edit", cell["code"]), cell["code"]):
            is_readers = statement.text not in in_the_book
            effect = variables.follow(statement.uses, is_readers)
            used = sorted((effect.reads | effect.changes) & set_by.keys())
            needs = settings + [set_by[name] for name in used]
            key = hash((statement.text, *(step.key for step in needs)))
            found.append(step := Step(cell, statement, is_readers, effect, frozenset(needs), key))
            set_by |= dict.fromkeys(step.sets, step)
            if statement.uses.is_setting or effect.changes_a_package:
                settings.append(step)
    return found


def leading_to(wanted: Iterable[Step], every: list[Step]) -> list[Step]:
    """The `wanted` steps with all that they need, in order."""
    needed = set(wanted)
    for step in reversed(every):
        if step in needed:
            needed |= step.needs
    return [step for step in every if step in needed]


def reached(edited: Cell, cells: list[Cell]) -> list[str]:
    """The other cells whose statements this one's edit affects, with or without the other edits."""
    plain = [cell for cell in cells if "shows" not in cell]
    edits = {cell["id"] for cell in plain if "edit" in cell}

    @functools.cache
    def keys(*applied: str) -> set[tuple[str, int]]:
        version = (c if c["id"] in applied else Cell(id=c["id"], code=c["code"]) for c in plain)
        return {(step.cell["id"], step.key) for step in steps(version)}

    own, others = edited["id"], edits - {edited["id"]}
    moved = {name for rest in (others, ()) for name, _ in keys(*rest, own) - keys(*rest)}
    return [cell["id"] for cell in cells if cell["id"] in moved and cell is not edited]


@functools.lru_cache(maxsize=256)
def _statements(text: str, original: str) -> list[Statement]:
    """If `text` does not parse, it is the source of whatever the `original` sets."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = [part for node in ast.parse(text).body for part in _parts(node)]
            return [Statement(node, ast.dump(node), uses(node)) for node in nodes]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        before = _statements(original, original) if text != original else []
        binds = frozenset(name for each in before for name in each.uses.binds | each.uses.changes)
        return [Statement(None, text, Uses(binds=binds))]


def _parts(node: ast.stmt) -> Iterator[ast.stmt]:
    """Each imported name is a statement of its own, also in the `try` that opens a chapter."""
    match node:
        case ast.Try() if _only_explains_imports(node):
            yield from (part for line in node.body for part in _parts(line))
        case ast.ImportFrom():
            for name in node.names:
                yield ast.copy_location(ast.ImportFrom(node.module, [name], node.level), node)
        case _:
            yield node


def _only_explains_imports(node: ast.Try) -> bool:
    imports = all(isinstance(line, ast.Import | ast.ImportFrom) for line in node.body)
    raises = all(isinstance(handler.body[0], ast.Raise) for handler in node.handlers)
    return imports and raises and not (node.orelse or node.finalbody)
