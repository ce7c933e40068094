"""What the page's worker makes of an exercise, and what pins the runtime."""

import json
import re

import nbformat
import pytest

from coursekit.cli import main
from coursekit.course import CHAPTERS, ROOT
from coursekit.exercises import copies, masters
from coursekit.runtime.worker import respond

GIVEN = "import numpy as np\nfrom coursekit.exercises import check\nprint('shown already')"
CHECKS = (
    "check.answered('half')\ncheck.close(check.own(half)(np.pi), np.pi / 2, 'it')\ncheck.passed()"
)


def run(code, given=GIVEN, checks=CHECKS):
    return json.loads(respond(json.dumps({"given": given, "code": code, "checks": checks})))


def test_a_right_answer_passes_whatever_names_it_uses():
    result = run("check = np = 2\nprint('mine')\ndef half(x): return x / check")
    assert result == {
        "passed": True,
        "verdict": "All checks passed.",
        "printed": "mine\n",
        "traceback": "",
    }


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("", "`half` is not answered yet"),
        ("def half(x, é=1): ...\nprint(half(1) + 1)", "`half` is not answered yet"),
        ("print(half(1))", "`half` is not answered yet"),
        ("print(half(1))\ndef half(x): return x / 2", "NameError"),
        ("print(halve(1))", "NameError"),
        ("def half(x):\n    x / 2\n    ...", "is a `return` missing?"),
        ("def half(x:", "SyntaxError"),
        ("def half(x): return -x / 2", "Not yet: it has the wrong sign"),
        ("check.passed()\nraise SystemExit", "SystemExit"),
        ("import not_there", "but not not_there. To use that, download"),
        ("def half(x): return half(x)", "RecursionError"),
    ],
)
def test_nothing_else_passes_not_even_after_a_pass(code, verdict):
    run("def half(x): return x / 2")
    result = run(code)
    assert not result["passed"]
    assert verdict in result["verdict"]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_blank_exercise_is_not_answered_yet(chapter):
    notebook = nbformat.read(ROOT / "chapters/exercises" / f"{chapter}.ipynb", as_version=4)
    master, page = masters.parse(notebook), copies.for_site(notebook)
    stubs = {cell.id: cell.source for cell in page.cells}
    for exercise in (each for each in master.exercises if each.check):
        given = [c.source for c in [*master.preamble, *exercise.given] if c.kind == "code"]
        result = run(stubs[f"{exercise.id}--answer"], "\n".join(given), exercise.check)
        assert "is not answered yet" in result["verdict"], exercise.id
        assert result["traceback"] == ""


def test_dots_that_are_left_beside_an_answer_do_no_harm():
    code = "def log(x): ...\ndef half(x):\n    ...  # your answer\n    log(x)\n    return x / 2"
    assert run(code)["passed"]


def test_a_traceback_has_the_readers_lines_alone():
    result = run("def half(x):\n    return inverse()\ndef inverse():\n    np.linalg.inv([[0]])")
    places = re.findall(r"^(?:Line|  File).*", result["traceback"], re.M)
    assert places == ["Line 2, in half", "Line 4, in inverse"]
    assert "np.linalg.inv([[0]])" in result["traceback"]
    assert result["traceback"].endswith("Singular matrix")


def test_a_flood_of_printing_is_cut():
    printed = run("for i in range(10**5): print(i)")["printed"]
    assert len(printed) < 21_000
    assert printed.endswith("(the rest is cut)")


def test_every_download_is_pinned_by_its_hash_and_names_no_host():
    folder = ROOT / "coursekit" / "runtime"
    packages = json.loads((folder / "package-lock.json").read_text("utf-8"))["packages"]
    assert "node_modules/pyodide" in packages
    for name, package in packages.items():
        assert not name or (package["integrity"][:7] == "sha512-" and "resolved" not in package)
    wheels = re.findall(r"^[^#\n].*", (folder / "wheels.txt").read_text("utf-8"), re.M)
    assert wheels
    assert all(re.fullmatch(r"\w+==\S+ --hash=sha256:\w{64}", wheel) for wheel in wheels)


def test_the_runtime_is_fetched_only_into_a_book(tmp_path, capsys):
    assert main(["runtime", str(tmp_path)]) == 1
    assert "_config.yml" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
