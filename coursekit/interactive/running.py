"""Runs a reader's code, and reports what it printed and where in their own lines it failed."""

import io
import linecache
import traceback
from collections.abc import Iterator, Mapping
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


def quotable(source: str, name: str) -> None:
    """Let a traceback quote the lines of `source`, which is compiled under this `name`."""
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)


def run(source: str, namespace: dict[str, Any], name: str = OWN) -> None:
    """Execute `source`, so that a traceback can quote its lines."""
    quotable(source, name)
    exec(compile(source, name, "exec"), namespace)


def own_traceback(error: BaseException, openings: Mapping[str, str] = {OWN: "Line"}) -> str:
    """The error, after only those steps of its traceback that are in the reader's lines.

    `openings` has the names of their files, each with the words that come before a line's number.
    """
    every = traceback.extract_tb(error.__traceback__)
    steps = [(*step,) for step in every if step.filename in openings]  # with no ^^^, which wraps
    text = "".join([*traceback.format_list(steps), *traceback.format_exception_only(error)])
    for name, opening in openings.items():
        text = text.replace(f'  File "{name}", line', opening)
    return text.replace(", in <module>\n", "\n").rstrip()
