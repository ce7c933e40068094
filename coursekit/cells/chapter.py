"""A chapter's code, as the page gets it."""

import ast
import pkgutil
import re
from typing import NotRequired, TypedDict

from coursekit.cells._uses import uses
from coursekit.interactive import listing


class Cell(TypedDict):
    """The book's `code`, and the reader's `edit` of it. It may show functions of `mlcore`."""

    id: str
    code: str
    edit: NotRequired[str]
    shows: NotRequired[list[str]]


def round_figures(name: str, code: str) -> Cell:
    """A figure's cell, whose other variables later cells may use. The figure only reads its own."""
    lines = code.split("\n")
    for statement in ast.parse(re.sub(r"(?m)^[%!].*", "", code)).body[::-1]:
        for decorator in getattr(statement, "decorator_list", [])[:1]:
            if ast.unparse(decorator).startswith(("explore(", "playground(")):
                lines[decorator.lineno - 1 : statement.end_lineno] = [_reading(statement)]
    return Cell(id=name, code="\n".join(lines).rstrip())


def _reading(figure: ast.stmt) -> str:
    """An expression with the variables that the figure reads, and what it takes from modules."""
    does = uses(figure)
    names = does.reads | (does.functions.read if does.functions else set())
    dotted = re.findall(r"\b(\w+)(\.[A-Za-z]\w*)", ast.unparse(figure))
    return ", ".join(sorted(names | {name + part for name, part in dotted if name in names}))


def shown_functions(name: str, code: str) -> Cell | None:
    """The listing of a cell that is one `show_source(module.function, …)` of `mlcore`."""
    try:
        arguments = code.strip().removeprefix("show_source(").removesuffix(")").split(",")
        functions = tuple(
            pkgutil.resolve_name(f"mlcore.{a.strip()}") for a in arguments if a.strip()
        )
    except (ValueError, ImportError, AttributeError):
        return None
    every = listing.with_helpers(functions)
    if not (every and all(map(listing.is_ours, every))):
        return None
    shows = [f"{function.__module__}:{function.__qualname__}" for function in every]
    return Cell(id=name, code=listing.listing(functions).rstrip(), shows=shows)
