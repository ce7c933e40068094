"""Read a cell's code, magics and all."""

import ast
import re
import threading

from IPython.core.inputtransformer2 import TransformerManager

_WRAPPER = re.compile(r"\A((?:\s*#.*\n)*)\s*%%(?:capture|time)(?: +--[\w-]+)* *(?:#.*)?$", re.M)
_INSTALL = re.compile(r"^([ \t]*)[!%] *(?:pip3?|conda|apt|apt-get) (?:.*\\\n)*.*", re.M)
_MAGIC = re.compile(r"(?:^|=)\s*[%!]", re.M)
_PARSING = threading.Lock()  # in Python 3.11, two threads in `ast.parse` can raise SystemError


def portable(code: str) -> str:
    """A student's cell, less what installs packages and a magic that only hides or times it."""
    code = _WRAPPER.sub(r"\1", code)
    if not _INSTALL.search(code):
        return code
    in_block = _INSTALL.sub(r"\1pass", code)
    return in_block if _parse(in_block) is not None else _INSTALL.sub("", code)


def statements(code: str) -> list[ast.stmt] | None:
    """A cell's statements, with its magics as calls, or None if it does not parse."""
    return _parse(portable(re.sub(r"\A\s*%%capture.*", "", code)))


def _parse(code: str) -> list[ast.stmt] | None:
    try:
        with _PARSING:
            plain = TransformerManager().transform_cell(code) if _MAGIC.search(code) else code
            return ast.parse(plain).body
    except (SyntaxError, ValueError, RuntimeError, MemoryError):
        return None
