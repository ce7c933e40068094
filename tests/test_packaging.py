"""What pyproject.toml, requirements.txt, the Makefile and the workflow promise."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from coursekit.course import ROOT
from tests.test_architecture import imported

pytestmark = pytest.mark.any_version

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PINS = re.findall(r"^\w.*", (ROOT / "requirements.txt").read_text("utf-8"), re.M)
OLDEST, NEWEST = map(
    int, re.findall(r"Python 3\.(\d+) to 3\.(\d+)", (ROOT / "README.md").read_text("utf-8"))[0]
)
OURS = {"mlcore", "coursekit", "tools", "benchmarks", "tests"}
# The extra that each part may count on. The rest of both packages has the base install alone.
EXTRAS = {
    "coursekit/book/": "book",
    "coursekit/runtime/fetching.py": "book",
    "coursekit/grading/": "grading",
    "coursekit/content/notebooks.py": "lab",
    "coursekit/content/copies.py": "lab",
    "coursekit/exercises/copies.py": "lab",
    "tools/": "dev",
    "benchmarks/": "dev",
    "tests/": "dev",
}


def declared(extra):
    """The requirements that an install with this extra names itself."""
    found = {}
    for text in PROJECT["dependencies"] + PROJECT["optional-dependencies"].get(extra, []):
        requirement = Requirement(text)
        if requirement.name == PROJECT["name"]:
            for other in requirement.extras:
                found |= declared(other)
        else:
            found[canonicalize_name(requirement.name)] = requirement
    return found


def test_every_import_is_declared_in_the_extra_that_needs_it():
    providers, missing = packages_distributions(), []
    for path in (path for folder in OURS for path in (ROOT / folder).rglob("*.py")):
        name = path.relative_to(ROOT).as_posix()
        extra = next((extra for part, extra in EXTRAS.items() if name.startswith(part)), "")
        for module in imported(path.read_text("utf-8")) - OURS:
            if not declared(extra).keys() & map(canonicalize_name, providers.get(module, [])):
                missing.append(f"{name} imports {module}, which {extra or 'the base'} lacks")
    assert missing == []


@pytest.mark.parametrize("minor", range(OLDEST, NEWEST + 1))
def test_all_that_is_declared_has_one_pin_within_its_bounds(minor):
    python = {"python_version": f"3.{minor}", "python_full_version": f"3.{minor}.0"}
    pins = [pin for pin in map(Requirement, PINS) if not pin.marker or pin.marker.evaluate(python)]
    for name, requirement in declared("dev").items():
        if requirement.marker and not requirement.marker.evaluate(python):
            continue
        (pin,) = (pin for pin in pins if canonicalize_name(pin.name) == name)
        assert str(pin.specifier).removeprefix("==") in requirement.specifier, name


@pytest.mark.parametrize("theme", ["pydata-sphinx-theme", "sphinx-book-theme"])
def test_a_theme_is_bounded_on_both_sides(theme):
    assert {bound.operator for bound in declared("book")[theme].specifier} == {">=", "<"}


def test_every_page_names_the_same_oldest_python():
    assert PROJECT["requires-python"] == f">=3.{OLDEST}"
    for name in "chapters/index.ipynb", "chapters/appendix/instructors.md", "coursekit/book":
        paths = [path for path in (ROOT / name, *(ROOT / name).glob("*.py")) if path.is_file()]
        text = "".join(path.read_text("utf-8") for path in paths)
        assert set(re.findall(r"Python 3\.(\d+) or later", text)) == {str(OLDEST)}, name


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("CI"), reason="asks the registry; set CI=true to run it")
@pytest.mark.parametrize("minor", range(OLDEST, NEWEST + 1))
def test_every_pin_has_a_wheel_for_each_python_that_is_promised(minor):
    options = "--only-binary", ":all:", "--python-version", f"3.{minor}.0"
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", *options]
    result = subprocess.run(command, input="\n".join(PINS), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize("minor", [OLDEST - 1, OLDEST, NEWEST, NEWEST + 1])
def test_make_refuses_a_python_that_the_pins_do_not_serve(tmp_path, minor):
    for name in "Makefile", "requirements.txt", "pyproject.toml":
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "sitecustomize.py").write_text(f"import sys\nsys.version_info = (3, {minor}, 0)")
    pip = tmp_path / ".venv/bin/pip"
    pip.parent.mkdir(parents=True)
    pip.symlink_to(shutil.which("true"))
    pip.with_name("python").symlink_to(sys.executable)
    result = subprocess.run(
        ["make", ".venv/.ready"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    served = OLDEST <= minor <= NEWEST
    assert (tmp_path / ".venv/.ready").exists() == served, result.stderr
    assert (f"3.{OLDEST} to 3.{NEWEST}, and this is 3.{minor}." in result.stderr) != served


@pytest.mark.skipif(os.name != "posix", reason="runs a step of the workflow in a shell")
def test_only_the_newest_push_is_deployed(tmp_path):
    workflow = yaml.safe_load((ROOT / ".github/workflows/book.yml").read_text("utf-8"))
    assert "github.ref" in workflow["concurrency"]["group"]
    ask, deploy = workflow["jobs"]["publish"]["steps"]
    assert deploy["if"] == f"steps.{ask['id']}.outputs.newest == github.sha"
    gh = 'gh() { test "$2" = repos/owner/name/git/ref/heads/main && echo abc123; }\n'
    given = {"REPOSITORY": "owner/name", "REF_NAME": "main", "OUTPUT": str(tmp_path / "output")}
    variables = {f"GITHUB_{name}": value for name, value in given.items()}
    subprocess.run(["sh", "-ec", gh + ask["run"]], env=os.environ | variables, check=True)
    assert (tmp_path / "output").read_text() == "newest=abc123\n"
