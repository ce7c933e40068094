"""A rule for import-linter, whose own contracts cannot speak of names that start with "_"."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output


class PrivateNames(Contract):
    """A private module, or a module's private name, is for the package that has it."""

    def check(self, graph: ImportGraph, verbose: bool, **kwargs: Any) -> ContractCheck:
        found = []
        modules = graph.modules
        for module in sorted(modules):
            found += [
                f"{module} uses {name}" for name in trespasses(module, _source(module), modules)
            ]
        return ContractCheck(kept=not found, metadata={"found": found})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for line in check.metadata["found"]:
            output.print_error(line)


def trespasses(module: str, source: str, modules: set[str]) -> Iterator[str]:
    """Each private name of another package that `source` uses. `modules` lists all of ours."""
    for name in _used(ast.parse(source)):
        parts = name.split(".")
        for i, part in enumerate(parts):
            if parts[0] in modules and part.startswith("_") and not part.startswith("__"):
                owner = max(
                    (m for m in _packages(modules) if _within(".".join(parts[:i]), m)), key=len
                )
                if not _within(module, owner):
                    yield name
                    break


def _source(module: str) -> str:
    """Its text, found without importing the packages above it."""
    top, *rest = module.split(".")
    spec = find_spec(top)
    assert spec and spec.origin
    path = Path(spec.origin).parent.joinpath(*rest)
    package = path / "__init__.py"
    return (package if package.exists() else path.with_suffix(".py")).read_text("utf-8")


def _used(tree: ast.Module) -> Iterator[str]:
    """The full names of what is imported, and of the attributes that are taken from it."""
    nodes = list(ast.walk(tree))
    meanings = defaultdict(set)  # two functions may import two things under one name
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                yield prefix + alias.name
                first = alias.name.partition(".")[0]
                meanings[alias.asname or first].add(
                    prefix + (alias.name if alias.asname else first)
                )
    for node in nodes:
        if isinstance(node, ast.Attribute) and node.attr.startswith("_"):
            first, _, rest = ast.unparse(node).partition(".")
            yield from (f"{meaning}.{rest}" for meaning in meanings[first])


def _packages(modules: set[str]) -> set[str]:
    return {module.rpartition(".")[0] or module for module in modules}


def _within(module: str, package: str) -> bool:
    return f"{module}.".startswith(f"{package}.")
