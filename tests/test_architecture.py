"""Imports run one way: chapters, coursekit, mlcore, then NumPy and SciPy."""

import ast
import importlib
import inspect
import re
import sys

import nbformat
import pytest

import mlcore
from coursekit.course import ROOT

pytestmark = pytest.mark.any_version

MLCORE = sorted((ROOT / "mlcore").rglob("*.py"))
PUBLIC = [path.stem for path in (ROOT / "mlcore").glob("[!_]*.py")]


def imported(source):
    nodes = list(ast.walk(ast.parse(source)))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names


@pytest.mark.parametrize("path", MLCORE, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_mlcore_only_computes(path):
    source = path.read_text(encoding="utf-8")
    assert imported(source) <= {"mlcore", "numpy", "scipy"}
    calls = {ast.unparse(n.func) for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Call)}
    assert "print" not in calls
    assert all("random.default_rng" in call for call in calls if "random." in call)


@pytest.mark.parametrize("name", sorted(PUBLIC))
def test_public_names_are_listed_and_explained(name):
    module = importlib.import_module(f"mlcore.{name}")
    own = {
        key: value
        for key, value in inspect.getmembers(module, callable)
        if key[0] != "_" and getattr(value, "__module__", None) == module.__name__
    }
    assert set(own) <= set(module.__all__)
    assert [key for key, value in own.items() if not value.__doc__] == []


def test_the_package_maps_the_chapters_to_every_module():
    table = "\n".join(re.findall(r"^    .*", inspect.getdoc(mlcore), re.M))
    assert set(re.findall(r"(?<=[ ,] )[a-z_]+(?=,|$)", table, re.M)) == set(PUBLIC)


def test_coursekit_uses_no_oracle_and_no_developer_tool():
    for path in (ROOT / "coursekit").rglob("*.py"):
        assert not imported(path.read_text(encoding="utf-8")) & {"sklearn", "tools", "benchmarks"}


def test_notebooks_need_only_the_base_install():
    for path in [*ROOT.glob("chapters/*.ipynb"), *ROOT.glob("chapters/*/*.ipynb")]:
        cells = nbformat.read(path, as_version=4).cells
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        twin = {"sklearn"} if path.stem == "scikit_learn" else set()
        assert imported(code) - twin <= {"coursekit", "mlcore", "numpy", "scipy", "matplotlib"}, (
            path
        )
