"""What a page shows of a function: the lines of its mathematics, as they run."""

import ast
import inspect
import re
import textwrap
from typing import Any

_UNSHOWN = re.compile(r"  # (check|record)$")  # on a statement's first line
_LAST = "    # What is left is to store the result."


def listing(functions: tuple[Any, ...]) -> str:
    """`mlcore`'s functions come with the private ones that they call. Any other is shown whole."""
    modules = ", ".join(dict.fromkeys(function.__module__ for function in functions))
    remark = ", without types and input checks" if any(map(is_ours, functions)) else ""
    return f"# From {modules}{remark}\n" + "\n\n".join(map(_shown, with_helpers(functions)))


def is_ours(function: Any) -> bool:
    """Whether it is a function of `mlcore`."""
    return inspect.isfunction(function) and function.__module__.startswith("mlcore.")


def with_helpers(functions: tuple[Any, ...]) -> list[Any]:
    """All that their listing has."""
    found = list(functions)
    for function in filter(is_ours, found):
        known, called = inspect.unwrap(function).__globals__, r"\b_\w+(?=\()"
        helpers = dict.fromkeys(known.get(name) for name in re.findall(called, _shown(function)))
        found += [helper for helper in helpers if helper and helper not in found]
    return found


def parsed(function: Any) -> tuple[list[str], ast.FunctionDef, list[ast.stmt]]:
    """A function's lines, its definition, and the statements of it that are not shown."""
    source = textwrap.dedent(inspect.getsource(function))
    lines, (definition,) = source.splitlines(), ast.parse(source).body
    assert isinstance(definition, ast.FunctionDef)
    return lines, definition, [s for s in definition.body if _UNSHOWN.search(lines[s.lineno - 1])]


def _shown(function: Any) -> str:
    if is_ours(function):
        return _mathematics(*parsed(function))
    return textwrap.dedent(inspect.getsource(function))


def _mathematics(lines: list[str], function: ast.FunctionDef, hidden: list[ast.stmt]) -> str:
    unshown = {
        n for statement in hidden for n in range(statement.lineno - 1, statement.end_lineno or 0)
    }
    for parameter in ast.walk(function.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    body = [lines[n] for n in range(function.body[0].lineno - 1, len(lines)) if n not in unshown]
    close = [_LAST] if len(lines) - 1 in unshown else []
    return "\n".join([f"def {function.name}({ast.unparse(function.args)}):", *body, *close, ""])
