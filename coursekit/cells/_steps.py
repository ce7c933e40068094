"""A chapter as a row of statements, each of which knows the earlier ones that it needs."""

import ast
import functools
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from coursekit.cells._uses import Uses, uses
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
    needs: frozenset["Step"]
    sets: frozenset[str]
    key: int


@dataclass(eq=False)
class _Value:
    """What is known of a variable's value. Values that may share memory have a `part` in common."""

    later: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()
    changes_arguments: bool = False
    is_class: bool = False
    is_stream: bool = False
    parts: set[object] = field(default_factory=lambda: {object()})


def steps(cells: Iterable[Cell]) -> list[Step]:
    """Every statement in order, by the reader's text where there is one."""
    found: list[Step] = []
    settings: list[Step] = []
    set_by: dict[str, Step] = {}
    values: dict[str, _Value] = {}
    for cell in (cell for cell in cells if "shows" not in cell):
        for statement in _statements(cell.get("edit", cell["code"]), cell["code"]):
            reads, changes = _reach(statement.uses, values)
            needs = [
                *settings,
                *(set_by[name] for name in sorted(reads | changes) if name in set_by),
            ]
            key = hash((statement.text, *(step.key for step in needs)))
            sets = statement.uses.binds | changes
            found.append(step := Step(cell, statement, frozenset(needs), sets, key))
            set_by |= dict.fromkeys(sets, step)
            values |= _bound(statement, values)
            if statement.uses.is_setting:
                settings.append(step)
    return found


def leading_to(wanted: Iterable[Step], every: list[Step]) -> list[Step]:
    """The `wanted` steps with all that they need, in order."""
    needed = set(wanted)
    for step in reversed(every):
        if step in needed:
            needed |= step.needs
    return [step for step in every if step in needed]


def _reach(does: Uses, values: dict[str, _Value]) -> tuple[set[str], set[str]]:
    """What a statement reads and changes, with what the functions that it uses do."""
    reads = set(does.reads)
    while more := {name for each in reads & values.keys() for name in values[each].later} - reads:
        reads |= more
    used = {name: values[name] for name in reads & values.keys()}
    changes = set() if does.defines else set(does.changes)
    changes |= {name for value in used.values() for name in value.changes}
    changes |= {name for name, value in used.items() if value.is_stream}
    changes |= {name for f, name in does.hands if f in used and used[f].changes_arguments}
    if parts := {part for name in changes & values.keys() for part in values[name].parts}:
        changes |= {name for name, value in values.items() if value.parts & parts}
    return reads, changes


def _bound(statement: Statement, values: dict[str, _Value]) -> dict[str, _Value]:
    does = statement.uses
    read = {name: values[name] for name in does.reads & values.keys()}
    kept = [value for name, value in read.items() if name in does.keeps or value.is_class]
    inside = [values[name] for name in does.later & values.keys()]
    new = {
        name: _Value(
            later=does.later.union(*(value.later for value in kept)),
            changes=frozenset(does.changes if does.defines else ()).union(
                *(v.changes for v in kept)
            ),
            changes_arguments=does.changes_arguments
            or any(v.changes_arguments for v in kept + inside),
            is_class=isinstance(statement.node, ast.ClassDef),
            is_stream=name in does.streams,
        )
        for name in does.binds
    }
    for name, other in does.shares:
        for source in filter(None, (read.get(other), new.get(other))):
            new[name].parts |= source.parts
            new[name].is_stream |= source.is_stream
    return new


@functools.lru_cache(maxsize=256)
def _statements(text: str, original: str) -> list[Statement]:
    """If `text` does not parse, it is the source of whatever the `original` sets."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = [part for node in ast.parse(text).body for part in _parts(node)]
            return [Statement(node, ast.dump(node), uses(node)) for node in nodes]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        before = _statements(original, "") if original else []
        return [
            Statement(None, text, Uses(binds=frozenset().union(*(s.uses.binds for s in before))))
        ]


def _parts(node: ast.stmt) -> Iterator[ast.stmt]:
    """Each imported name is a statement of its own, also in the `try` that opens a chapter."""
    match node:
        case ast.Try(handlers=[ast.ExceptHandler(body=[ast.Raise()])], orelse=[], finalbody=[]) if (
            all(isinstance(line, ast.Import | ast.ImportFrom) for line in node.body)
        ):
            yield from (part for line in node.body for part in _parts(line))
        case ast.ImportFrom():
            for name in node.names:
                yield ast.copy_location(ast.ImportFrom(node.module, [name], node.level), node)
        case _:
            yield node
