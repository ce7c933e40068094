"""Runs a reader's code, and reports what it printed and where in their own lines it failed."""

import io
import linecache
import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

OWN = "your code"
"""The file name of the reader's lines."""

Listener = Callable[[str], object]

_MOST_PRINTED = 20_000
_FROM_A_CHINESE_KEYBOARD = re.compile(r"character .*U\+(30[01]|FF[0-5]|201[89CD])")


class Printed(io.StringIO):
    """The start of what was printed, so that a loop which prints cannot fill the memory."""

    listener: Listener | None = None

    def write(self, text: str) -> int:
        if (room := _MOST_PRINTED - self.tell()) >= 0:
            kept = text if len(text) <= room else text[:room] + "\n… (the rest is cut)"
            super().write(kept)
            if self.listener:
                self.listener(kept)
        return len(text)


@contextmanager
def printing(listener: Listener | None = None) -> Iterator[Printed]:
    """Collect both output streams. The `listener` hears each piece at once."""
    printed = Printed()
    printed.listener = listener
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
    if isinstance(error, SyntaxError) and _FROM_A_CHINESE_KEYBOARD.search(str(error)):
        text += "Python needs English punctuation and spaces: switch your keyboard, and retype it."
    return text.replace(", in <module>\n", "\n").rstrip()
