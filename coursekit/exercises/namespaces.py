"""A master's cells and a student's run in two namespaces, so that neither disturbs the other.

A function keeps the namespace that it was defined in, whoever calls it.
"""

import builtins
import copy
import re
import warnings
from collections.abc import Collection, Iterator, MutableMapping
from contextlib import contextmanager, suppress
from typing import Any

from coursekit.exercises.definitions import bound


def answered(check: str) -> set[str]:
    """The names that a check asks of the student with `check.answered`."""
    return set(re.findall(r"\w+", " ".join(re.findall(r"check\.answered\(([^)]*)", check))))


class Names(dict[str, Any]):
    """The globals of a master's cells, beside `theirs`, the student's.

    A name is the student's if it is asked of them, or if neither the master nor Python has it.
    """

    update = MutableMapping.update

    def __init__(self, theirs: dict[str, Any]) -> None:
        super().__init__(__name__="__main__")
        self.theirs = theirs
        self._asked: set[str] = set()
        self._borrowed: set[str] = set()  # theirs, but listed here for `globals()` and `dir()`
        self._lent: dict[str, Any] = {}  # what the master's cells have put among theirs
        self._before: dict[str, Any] = {}  # what to go back to after a check
        self._giving = False

    def ask(self, names: Collection[str]) -> None:
        """From here on these names are the student's answers."""
        self._forget_check()
        self._asked |= set(names)
        for name in names:
            self.pop(name, None)

    def disown(self, code: str) -> None:
        """A student's `code` is about to run: no check may overwrite what it sets."""
        self._forget_check()
        with warnings.catch_warnings(action="ignore"):  # running it will give them
            for name in bound(code):
                self._lent.pop(name, None)

    @contextmanager
    def giving(self, code: str, copies: bool = True) -> Iterator[None]:
        """Run a given cell in here. The student gets its names, with `copies` of their values."""
        self._forget_check()
        with self._running(giving=True):
            yield
        used = set(re.findall(r"\w+", code)) if copies else set()
        memo: dict[int, Any] = {}
        for name in filter(self._is_lent, used & self.keys()):
            with suppress(Exception):  # a module or an open file has no copy
                self._lend(name, copy.deepcopy(self[name], memo))

    @contextmanager
    def checking(self, code: str, resumed: bool = False) -> Iterator[None]:
        """Run a check in here, or the rest of one.

        One with `check.answered` stands alone. A plain nbgrader test may build on another.
        """
        if not resumed:
            self.ask(asked := answered(code))
            if asked:
                self._asked, self._before = asked, dict(self.items())
        with self._running(giving=False):
            yield

    def __getitem__(self, name: str) -> Any:
        return self.theirs[name] if name in self._borrowed else super().__getitem__(name)

    def __missing__(self, name: str) -> Any:
        if self._is_pythons(name):
            raise KeyError(name)
        return self.theirs[name]

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        if self._giving:
            self._asked.discard(name)
        if name in self._asked:
            self.theirs[name] = value
            self._borrowed.add(name)
            return
        self._borrowed.discard(name)
        free = name not in self._before and (name not in self.theirs or self._is_lent(name))
        if self._giving or free:
            self._lend(name, value)

    def __delitem__(self, name: str) -> None:
        """A test may take away one answer, to see that another depends on it."""
        super().__delitem__(name)
        if name in self._borrowed or self._is_lent(name):
            self.theirs.pop(name, None)

    @contextmanager
    def _running(self, giving: bool) -> Iterator[None]:
        self._borrowed = {n for n in self.theirs.keys() - self.keys() if not self._is_pythons(n)}
        self._giving = giving
        super().update({name: self.theirs[name] for name in self._borrowed})
        try:
            yield
        finally:
            for name in self._borrowed:
                self.pop(name, None)
            self._borrowed = set()

    def _forget_check(self) -> None:
        if self._before:
            self.clear()
            super().update(self._before)
            self._before = {}

    def _is_pythons(self, name: str) -> bool:
        return name in vars(builtins) and name not in self._asked

    def _is_lent(self, name: str) -> bool:
        return name in self._lent and self.theirs.get(name, self) is self._lent[name]

    def _lend(self, name: str, value: Any) -> None:
        self.theirs[name] = self._lent[name] = value
