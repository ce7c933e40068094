"""Has IPython run a master's cells among the master's `Names`."""

import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

from coursekit.exercises.namespaces import Names

_CHECK = re.compile(r"(with check\.recorded\(.*\n +)?check\.answered\(")
_GIVEN = re.compile(r".+--given-\d+")


def reserve(*names: str) -> None:
    """In a notebook, the checks keep the present values of these `names`, and Python's own names.

    They keep those of the given cells too, if the editor tells the kernel which cell it runs.
    """
    shell = sys.modules["IPython"].get_ipython() if sys.modules.get("IPython") else None
    if shell is None or isinstance(shell.user_ns, Names):
        return
    if not hasattr(shell, "coursekit_names"):
        _watch(shell)
    ours = shell.coursekit_names
    with ours.giving(" ".join(names)):
        ours.update({name: ours.theirs[name] for name in names if name in ours.theirs})


def _watch(shell: Any) -> None:
    """From now on, run each given cell and each check among the master's names."""
    names = shell.coursekit_names = Names(shell.user_ns)
    stack = ExitStack()
    running: list[Any] = []

    def before(cell: Any) -> None:
        if running:  # a magic such as %%capture runs one cell inside another
            return
        if scope := _scope(names, getattr(cell, "cell_id", None) or "", cell.raw_cell):
            running.append(cell)
            stack.enter_context(scope)
            stack.enter_context(_among(shell, names))
        else:
            names.disown(cell.raw_cell)

    def after(result: Any) -> None:
        if running and (result is None or result.info is running[0]):
            running.clear()
            stack.close()

    shell.events.register("pre_run_cell", before)
    shell.events.register("post_run_cell", after)


def _scope(names: Names, cell_id: str, code: str) -> AbstractContextManager[None] | None:
    """What a cell runs in, or None for a student's own."""
    if _CHECK.match(code):
        return names.checking(code)
    return names.giving(code) if _GIVEN.fullmatch(cell_id) else None


class _Module:
    """Unlike a real module, it can be given its `__dict__`."""


@contextmanager
def _among(shell: Any, names: Names) -> Iterator[None]:
    theirs, module = (shell.user_module, shell.user_ns), _Module()
    module.__dict__ = names
    shell.user_module, shell.user_ns = module, names
    try:
        yield
    finally:
        shell.user_module, shell.user_ns = theirs
