"""A playground's function as a program of its own, which the page runs and the reader edits."""

import ast
import functools
import inspect
import symtable
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

from coursekit.interactive import running
from coursekit.playgrounds._scene import Draw


def program(draw: Draw) -> str:
    """The function, after its imports and before the functions of its notebook that it calls."""
    imports, sources, waiting = set(), {}, [draw]
    while waiting:
        function = waiting.pop(0)
        source = textwrap.dedent(inspect.getsource(function))
        start = ast.parse(source).body[0].lineno - 1  # past any decorator
        sources[function.__name__] = source = "".join(source.splitlines(keepends=True)[start:])
        for name in _globals(symtable.symtable(source, "", "exec")):
            if name in sources or name not in draw.__globals__:
                continue
            value = draw.__globals__[name]
            if inspect.isfunction(value) and value.__globals__ is draw.__globals__:
                waiting.append(value)
            else:
                imports.add(_import(name, value, draw))
    heading = "".join(f"{line}\n" for line in sorted(imports, key=lambda s: (s[0] == "f", s)))
    return "\n\n".join(filter(None, [heading, *sources.values()]))


def compiled(code: str, name: str) -> Draw:
    """The function `name` of a program. A fault in the program shows when it is called."""
    return lambda **arguments: _function(code, name)(**arguments)


@functools.lru_cache(maxsize=1)
def _function(code: str, name: str) -> Callable[..., Any]:
    namespace: dict[str, Any] = {"__name__": "__main__"}
    running.run(code, namespace)
    if name not in namespace:
        raise ValueError(f"the code must define a function named {name}")
    return namespace[name]


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _globals(child)


def _import(name: str, value: Any, draw: Draw) -> str:
    if inspect.ismodule(value):
        package, _, own = value.__name__.rpartition(".")
    elif callable(value) and getattr(value, "__module__", "__main__") != "__main__":
        package, own = value.__module__, value.__name__
    else:
        raise ValueError(
            f"playground {draw.__name__} uses the notebook's variable {name}, which the page "
            "does not have; put it in a preset, a control or the function"
        )
    line = f"from {package} import {own}" if package else f"import {own}"
    return line if own == name else f"{line} as {name}"
