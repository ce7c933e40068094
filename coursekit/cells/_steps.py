"""A chapter as a row of statements, each of which knows the earlier ones that it needs."""

import ast
import functools
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import product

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
    shares_memory: bool
    key: int


@dataclass(eq=False)
class _Value:
    """What is known of a variable's value. Values that may share memory have a `part` in common."""

    later: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()
    changes_arguments: bool = False
    makes_objects: bool = False
    is_stream: bool = False
    parts: set[object] = field(default_factory=set)


def steps(cells: Iterable[Cell]) -> list[Step]:
    """Every statement in order, by the reader's text where there is one."""
    found: list[Step] = []
    settings: list[Step] = []
    set_by: dict[str, Step] = {}
    values: dict[str, _Value] = {}
    for cell in (cell for cell in cells if "shows" not in cell):
        for statement in _statements(cell.get("edit", cell["code"]), cell["code"]):
            reads, changes = _reach(statement.uses, values)
            needs = settings + [set_by[name] for name in sorted((reads | changes) & set_by.keys())]
            key = hash((statement.text, *(step.key for step in needs)))
            sets = statement.uses.binds | changes
            before, values = values, values | _bound(statement.uses, values)
            _share(statement.uses, before, values)
            shares = any(len(_sharing({name}, values)) > 1 for name in sets)
            found.append(step := Step(cell, statement, frozenset(needs), sets, shares, key))
            set_by |= dict.fromkeys(sets, step)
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
    return reads, changes | _sharing(changes, values)


def _sharing(names: set[str], values: dict[str, _Value]) -> set[str]:
    """The variables that may share memory with these, which are among them."""
    parts = {part for name in names & values.keys() for part in values[name].parts}
    return {name for name, value in values.items() if value.parts & parts} if parts else set()


def _bound(does: Uses, values: dict[str, _Value]) -> dict[str, _Value]:
    """What it binds may hold its own functions, those that it keeps, and its classes' methods."""
    read = {name: values[name] for name in does.reads & values.keys()}
    kept = [value for name, value in read.items() if name in does.keeps or value.makes_objects]
    inside = [values[name] for name in does.later & values.keys()]
    own = does.changes if does.defines or does.later else frozenset[str]()
    common = _Value(
        later=does.later.union(*(value.later for value in kept)),
        changes=own.union(*(value.changes for value in kept)),
        changes_arguments=any(each.changes_arguments for each in (does, *kept, *inside)),
        makes_objects=does.makes_objects,
    )
    return {n: replace(common, is_stream=n in does.streams, parts={object()}) for n in does.binds}


def _share(does: Uses, before: dict[str, _Value], values: dict[str, _Value]) -> None:
    """What holds a container also holds what is put into it."""
    for name, other in sorted(does.shares):
        sources = [before[other]] if other in does.reads & before.keys() else []
        sources += [values[other]] if other in does.binds else []
        for holder, source in product(_sharing({name}, values), sources):
            values[holder].parts |= source.parts
            values[holder].is_stream |= source.is_stream


@functools.lru_cache(maxsize=256)
def _statements(text: str, original: str) -> list[Statement]:
    """If `text` does not parse, it is the source of whatever the `original` sets."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = [part for node in ast.parse(text).body for part in _parts(node)]
            return [Statement(node, ast.dump(node), uses(node)) for node in nodes]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        before = _statements(original, "") if original else []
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
