"""Runs a reader's code, and reports what it printed and where in their own lines it failed."""

import io
import linecache
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

OWN = "your code"
"""The file name of the reader's lines."""

_MOST_PRINTED = 20_000


class Printed(io.StringIO):
    """The start of what was printed, so that a loop which prints cannot fill the memory."""

    def write(self, text: str) -> int:
        if (room := _MOST_PRINTED - self.tell()) >= 0:
            super().write(text if len(text) <= room else text[:room] + "\n… (the rest is cut)")
        return len(text)


@contextmanager
def printing() -> Iterator[Printed]:
    """Collect both output streams."""
    printed = Printed()
    with redirect_stdout(printed), redirect_stderr(printed):
        yield printed


def run(source: str, namespace: dict[str, Any], name: str = OWN) -> None:
    """Execute `source`, so that a traceback can quote its lines."""
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), namespace)


def own_traceback(error: BaseException) -> str:
    """The error, after only those steps of its traceback that are in the reader's lines."""
    steps = [step for step in traceback.extract_tb(error.__traceback__) if step.filename == OWN]
    lines = [*traceback.format_list(steps), *traceback.format_exception_only(error)]
    return "".join(lines).replace(f'  File "{OWN}", line', "Line").rstrip()
