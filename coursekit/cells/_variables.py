"""What is known of a notebook's variables, from one statement to the next, without running any."""

from collections.abc import Set
from dataclasses import dataclass, field
from itertools import product

from coursekit.cells._uses import Functions, Uses


@dataclass(frozen=True)
class Effect:
    """What a statement reads and changes, also through functions and shared memory."""

    reads: frozenset[str]
    changes: frozenset[str]
    shared: frozenset[str]
    """Afterwards, these share memory with another name that it set."""
    changes_a_package: bool


@dataclass
class _Value:
    """Values that may share memory have one of their `parts` in common."""

    functions: Functions | None = None
    is_import: bool = False
    is_def: bool = False
    is_stream: bool = False
    parts: set[object] = field(default_factory=lambda: {object()})


class Variables:
    def __init__(self) -> None:
        self._values: dict[str, _Value] = {}

    def follow(self, does: Uses, is_readers: bool) -> Effect:
        """Take in the next statement.

        The build checks the book's statements by running them. Nothing checks the reader's, so
        what a function of the notebook returns to one may be a part of any data that it reads.
        """
        before, reads = self._values, self._with_what_is_called(does.reads)
        used = {name: before[name] for name in reads & before.keys()}
        called = [value.functions for value in used.values() if value.functions]
        data = {name for name, value in used.items() if not (value.is_import or value.is_def)}
        is_unsure = is_readers and bool(called)

        changes = set(does.changes).union(*(functions.change for functions in called))
        changes |= {name for name, value in used.items() if value.is_stream}
        stateful = {name for name, v in used.items() if v.functions and v.functions.change_more}
        if stateful or (is_unsure and does.alters):
            changes |= stateful | data
        assigned = does.assigns_into.union(*(functions.assign_into for functions in called))
        imports = {name for name, value in used.items() if value.is_import}
        changes -= imports - assigned
        changes |= self._sharing(changes)

        self._values = before | self._bound(does)
        for name, other in sorted({*does.shares, *product(does.binds, data if is_unsure else ())}):
            self._share(name, before.get(other) if other in reads else None)
            self._share(name, self._values[other] if other in does.binds else None)
        groups = (self._sharing({name}) for name in does.binds | changes)
        return Effect(
            reads=frozenset(reads),
            changes=frozenset(changes),
            shared=frozenset(name for group in groups if len(group) > 1 for name in group),
            changes_a_package=bool(imports & assigned),
        )

    def _with_what_is_called(self, names: Set[str]) -> set[str]:
        """A function looks its globals up when it is called."""
        found = list(names)
        for name in found:
            if name in self._values and (functions := self._values[name].functions):
                found += functions.read.difference(found)
        return set(found)

    def _sharing(self, names: Set[str]) -> set[str]:
        """The variables that may share memory with these, which are among them."""
        parts = {part for name in names & self._values.keys() for part in self._values[name].parts}
        return {name for name, value in self._values.items() if value.parts & parts}

    def _bound(self, does: Uses) -> dict[str, _Value]:
        """What it binds may hold its own functions, those that it keeps, and its objects'."""
        functions, streams = does.functions, does.streams
        for name in does.reads & self._values.keys():
            if theirs := self._values[name].functions:
                if name in does.keeps or theirs.return_functions:
                    functions = theirs | (functions or theirs)
                if theirs.return_streams:
                    streams = does.binds
        return {
            name: _Value(functions, does.imports, does.defines, name in streams)
            for name in does.binds
        }

    def _share(self, name: str, source: _Value | None) -> None:
        """What holds a container also holds what is put into it."""
        own = self._values.get(name)
        if source and own and not (source.is_import or own.is_import):
            for holder in self._sharing({name}):
                self._values[holder].parts |= source.parts
                self._values[holder].is_stream |= source.is_stream
