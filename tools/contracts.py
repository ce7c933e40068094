"""A rule for import-linter, whose own contracts cannot speak of names that start with "_"."""

import ast
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output


class PrivateNames(Contract):
    """A private module, or a module's private name, is for the package that has it."""

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        found = []
        for module in sorted(graph.modules):
            spec = find_spec(module)
            assert spec and spec.origin
            source = Path(spec.origin).read_text(encoding="utf-8")
            found += [f"{module} uses {name}" for name in trespasses(module, source, graph.modules)]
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


def _used(tree: ast.Module) -> Iterator[str]:
    """The full names of what is imported, and of the attributes that are taken from it."""
    imported = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
    yield from imported.values()
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and (owner := imported.get(ast.unparse(node.value))):
            yield f"{owner}.{node.attr}"


def _packages(modules: set[str]) -> set[str]:
    return {module.rpartition(".")[0] or module for module in modules}


def _within(module: str, package: str) -> bool:
    return f"{module}.".startswith(f"{package}.")
