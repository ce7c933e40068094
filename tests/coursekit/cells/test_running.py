"""A cell in the page gives what it would in a notebook run from the top, and runs no more."""

import warnings
from random import Random
from unittest import mock

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from coursekit.cells import _memory, chapter, page
from coursekit.interactive import running

START = """\
import random
import numpy as np
X, Y, log, n = np.arange(4.0), np.ones(4), [], 1
rng, table = np.random.default_rng(0), {"a": [0]}
np.random.seed(0)
random.seed(0)
def f(): return n
turns = iter(range(99))"""
# Any of these may follow any other.
LINES = [
    "n = n + 1",
    "n = 7",
    "n += 2",
    "if n > 2: n = 0",
    "for n in range(3): pass",
    "X = X * 2",
    "X *= 3",
    "X[0] = n",
    "X.sort()",
    "Y = X",
    "Y = X[::-1]",
    "Y = X.reshape(2, 2).ravel()",
    "Y = X if n else Y",
    "Y = X.copy()",
    "X, Y = Y, X",
    "Y[1] -= 5",
    "np.add(X, 1, out=Y);",
    "np.add.at(X, [0], 1)",
    "np.fill_diagonal(X.reshape(2, 2), n)",
    "for row in X.reshape(2, 2): row += 1",
    "log.append(n)",
    "log.append(X)",
    "log.append(f())",
    "log and log.pop();",
    "table['b'] = log",
    "table.setdefault('a', []).append(n)",
    "[each.append(1) for each in table.values()];",
    "log = [n * i for i in range(2)]",
    "n = int(rng.integers(9))",
    "rng.shuffle(X)",
    "rng = np.random.default_rng(n % 5)",
    "other = rng\nother.random();",
    "n = np.random.randint(9)",
    "n = random.randrange(9)",
    "n = next(turns)",
    "turns = (2 * i for i in range(99))",
    "def f(): return n + len(log)",
    "def f(): return int(rng.integers(9))",
    "f = lambda: int(X[0])",
    "f = lambda k=n: k",
    "def f():\n    global n\n    n += 1\n    return n",
    "def f():\n    X[2] += 1\n    return 0",
    "f();",
    "def bump(v): v[0] += 5\nfor g in [bump]: g(X)",
    "exec('n = n * 2')",
    "add = log.append\nadd(3)",
    "def make(): return np.random.default_rng(1)\nrng = make()",
    "def double(v): v *= 2\ndouble(Y)",
    "class Box:\n k = 0\n def up(self):\n  self.k += n\n  return self.k\nf = Box().up",
    "def make(k):\n def up():\n  nonlocal k\n  k += 1\n  return k\n return up\nf = make(n)",
    "def f(seen=[]):\n    seen.append(0)\n    return len(seen)",
    "np.set_printoptions(sign='+')",
]
LOOKS = [f"print({what})" for what in ("n", "X", "Y", "log", "table", "f()", "rng.random()")]


@pytest.fixture(autouse=True)
def forgotten():
    _memory._kept.clear()


def run(*codes, edits=None, cell=-1):
    cells = [{"id": str(i), "code": code} for i, code in enumerate(codes)]
    for i, text in (edits or {}).items():
        cells[i]["edit"] = text
    return page.answer(
        {"cells": cells, "run": cells[cell]["id"], "new": [str(i) for i in edits or ()]}
    )


def from_the_top(codes):
    names, printed = {}, []
    with np.printoptions():
        for code in codes:
            with running.printing() as text:
                exec(code, names)
            printed.append(text.getvalue())
    return printed


@settings(max_examples=100)
@example(["Y = X[::-1]", "X *= 3", "Y[1] -= 5"], True, Random(0))
@example(["table['b'] = log", "log.append(X)", "X[0] = n"], False, Random(0))
@given(st.lists(st.sampled_from(LINES + LOOKS), max_size=12), st.booleans(), st.randoms())
def test_in_any_order_and_however_often_cells_print_what_the_notebook_does(lines, edited, chance):
    _memory._kept.clear()
    codes = [START, *lines, *LOOKS]
    book = [START, *(["pass"] * len(lines) if edited else lines), *LOOKS]
    edits = dict(enumerate(lines, 1)) if edited else {}
    expected = from_the_top(codes)
    for cell in chance.sample(range(len(codes)), len(codes)) * 2:
        with mock.patch.object(_memory, "_SLOW", chance.choice([0, 1])):  # keep all, or nothing
            answer = run(*book, edits=edits, cell=cell)
        assert (answer["printed"], answer["error"]) == (expected[cell], ""), codes[cell]


@pytest.mark.parametrize(
    "edit",
    [
        "def first(v): return v[:1]\nY = first(X)\nY += 5",
        "def first(): return X[:1]\nfirst()[0] = 5",
        "def rows(): yield X\nfor row in rows(): row[0] = 5",
        "class Data:\n def __init__(self, v): self.v = v\ndata = Data(X)\ndata.v[0] += 5",
    ],
)
def test_what_the_readers_own_function_returns_may_be_a_part_of_the_data(edit):
    assert run(START, "pass", "print(X)", edits={1: edit})["printed"] == "[5. 1. 2. 3.]\n"


def test_a_change_to_a_copy_reaches_no_other_cell():
    edits = {1: "Z = X.copy()\nZ[0] = 5\nZ.sort()\nX.mean()"}
    assert run(START, "pass", "print(X)", edits=edits, cell=1)["reaches"] == {"1": []}


def test_only_a_change_to_a_package_asks_for_a_new_python(monkeypatch):
    monkeypatch.setattr("math.tau", 0)
    book = "import math", "math.tau = 7", "__import__('math').tau"
    assert (run(*book)["printed"], run(*book)["restart"]) == ("7\n", True)
    assert not run(f"{START}\nimport textwrap\ntextwrap.fill('a')\nrandom.shuffle(log)")["restart"]


def test_only_the_statements_that_are_needed_run():
    answer = run("a = 1\n1 / 0", "b = 1 / 0", "for a2 in [a]: c = a2\nprint(b)", "print(c)")
    assert (answer["printed"], answer["error"], answer["needs"]) == ("1\n", "", ["0", "2"])


@pytest.mark.parametrize(
    "code",
    ["for x in [1]: print(x)", "x = 1\nprint(x)", "print(*[x for x in [1]])", "(lambda x: x)(1)"],
)
def test_a_name_that_a_cell_sets_itself_needs_no_earlier_one(code):
    answer = run("x = 1 / 0", code)
    assert (answer["printed"], answer["needs"]) == ("1\n", [])


def test_a_chapters_imports_run_one_by_one_and_a_missing_package_is_named():
    imports = "try:\n    import absent\n    from math import pi\nexcept ImportError:\n    raise"
    assert run(imports, "round(pi)")["printed"] == "3\n"
    assert run(imports, "absent.x")["lacks"] == "absent"
    assert run("import numpy.absent")["lacks"] == ""


def test_a_figures_cell_gives_its_variables_and_draws_nothing():
    code = "k = 2\n\n@explore('A', c=Slider('c', [1]))\ndef figure(ax, c):\n    ax.plot(k)\nm = k"
    assert run(chapter.round_figures("0", code)["code"], "m")["printed"] == "2\n"


@pytest.mark.parametrize("draw", ["np.random.default_rng().random()", "np.random.rand()"])
def test_a_later_cell_sees_the_unseeded_numbers_that_the_reader_saw(draw):
    book = "import numpy as np, time", "x = 0", "y = time.sleep(0.06) or x", "print(y)"
    edits, seen = {1: f"x = {draw}\nprint(x)"}, set()
    for _ in range(3):
        answer = run(*book, edits=edits, cell=1)
        assert answer["redrawn"] == bool(seen)
        seen.add(answer["printed"])
        assert run(*book, edits=edits)["printed"] == answer["printed"]
    assert len(seen) == 3


def test_a_slow_statement_runs_once_until_what_it_needs_changes(tmp_path):
    count = tmp_path / "count"
    slow = f"y = [time.sleep(0.06), open({str(count)!r}, 'a').write('.'), x + 0]"
    book = "import time\nx = 1", slow, "y.pop()"
    assert [run(*book)["printed"] for _ in range(3)] == ["1\n"] * 3
    assert count.read_text() == "."
    assert run(*book, edits={0: "import time\nx = 2"})["printed"] == "2\n"


def test_an_edit_reaches_the_cells_whose_statements_it_affects():
    book = "a = 1", "b = 2\nc = 3\nprint(b)", "print(a)", "d = b", "print(c)", "print(d)"
    for edit, reached in {
        "b = 2  # the same\nc = 3\nprint(b, c)": [],
        "b = 5\nc = 3": ["3", "5"],
        "a = b = 2\nc = 3": ["2", "3", "5"],
        "b = 2": ["4"],
    }.items():
        assert run(*book, edits={1: edit}, cell=0)["reaches"] == {"1": reached}


def test_an_edit_reaches_a_cell_even_while_another_edit_hides_it():
    book, edits = ("a = 1", "pass", "print(a)", "pass"), {0: "a = 2", 1: "a = 3", 3: "a"}
    assert run(*book, edits=edits)["reaches"] == {"0": ["2"], "1": ["2", "3"], "3": []}


def test_a_run_says_whose_changes_it_has_used():
    edits = {0: "a = 1\nprint(1 / 0)", 1: "b = 3"}
    answer = run("a = 1", "b = 2", "a + b", edits=edits)
    assert (answer["printed"], answer["needs"], answer["yours"]) == ("4\n", ["0", "1"], ["1"])


def test_an_error_has_only_the_readers_lines():
    book = "import numpy as np\ndef f(x): return np.linalg.inv(x)", "g = f", "print(1)\ng([[0]])"
    answer = run(*book)
    assert answer["printed"] == "1\n"
    assert answer["error"] == "Line 2\n    g([[0]])\nnumpy.linalg.LinAlgError: Singular matrix"
    error = run(*book, edits={1: "def g(x):\n    return f(x)"})["error"]
    assert "Another cell, line 2, in g\n    return f(x)\nnumpy" in error


def test_a_half_typed_cell_fails_only_those_that_need_it():
    book, edits = ("a = 1", "b = 2", "print(a)", "print(b)"), {1: "b = （2"}
    assert run(*book, edits=edits, cell=2)["printed"] == "1\n"
    for cell, opening in (1, "Line 1"), (3, "Another cell, line 1"):
        error = run(*book, edits=edits, cell=cell)["error"]
        assert error.startswith(opening) and "SyntaxError: invalid character '（'" in error
        assert "switch your keyboard" in error


@pytest.mark.parametrize(
    ("code", "printed"),
    [("1\n'é'  # why", "'é'\n"), ("'é';", ""), ("1\nx = 2", ""), ("None", ""), ("", "")],
)
def test_the_value_of_the_last_line_is_shown(code, printed):
    assert run(code)["printed"] == printed


def test_settings_and_warnings_stay_within_a_run():
    before = np.get_printoptions(), np.geterr(), warnings.filters[:]
    code = "import numpy as np\nnp.set_printoptions(precision=1)\nnp.log(np.zeros(1));"
    assert run(f"{code}\nnp.seterr(all='raise');")["printed"].startswith("RuntimeWarning: divide")
    assert (np.get_printoptions(), np.geterr(), warnings.filters) == before


def test_exit_and_endless_recursion_are_errors_like_any_other():
    assert run("raise SystemExit(2)")["error"].endswith("SystemExit: 2")
    assert "SyntaxError" in run("raise SyntaxError")["error"]
    error = run("def f(): f()\nf()")["error"]
    assert "RecursionError" in error and len(error) < 400
