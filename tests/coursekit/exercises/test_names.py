"""Whose names are whose: in the page, in a student's notebook, and for a plain nbgrader test."""

import json

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from coursekit.exercises import copies, markers
from coursekit.exercises.masters import parse
from coursekit.exercises.namespaces import Names
from coursekit.runtime.worker import respond

GIVEN = """\
import numpy as np
from coursekit.exercises import check
data, table = np.array([1.0, 2, 6]), {"scale": 2}
def scaled(x): return table["scale"] * np.asarray(x)
"""
CHECK = """\
check.answered("middle", "value")
for k in range(len(data)):
    check.close(check.own(middle)(scaled(data + k)), 6 + 2 * k, "the mean")
check.close(value, sum(data) / 3, "`value`")
"""
RIGHT = "def middle(x): return x.mean()\nvalue = middle(data)\n"


def in_page(code):
    return json.loads(respond(json.dumps({"given": GIVEN, "code": code, "checks": CHECK})))


@pytest.mark.parametrize(
    "more",
    [
        "import math as np",
        "check = True",
        "sum = len = range = 0",
        "data = scaled = table = None",
        "data -= 3; table['scale'] = 5",
        "del data, np",
        "k = 3\ndef middle(x): return x.sum() / k",
        "data, sum = 3, np.sum\ndef middle(x): return sum(x) / data",
    ],
)
def test_a_right_answer_passes_whatever_else_it_names(more):
    result = in_page(RIGHT + more)
    assert result["passed"], result


@pytest.mark.parametrize("more", ["sum = lambda x: 0", "data *= 0", "data = np.zeros(3)"])
def test_a_wrong_answer_fails_whatever_else_it_names(more):
    assert "Not yet" in in_page(f"{RIGHT}value = 0\n{more}")["verdict"]


def test_a_plain_nbgrader_test_shares_data_and_may_take_an_answer_away():
    names = Names({})
    given = "log, n = [], 1\ndef twice(): return 2 * total()"
    with names.giving(given, copies=False):
        exec(given, names)
    names.ask({"n", "max", "total"})
    exec("n = 4\ndef max(): return n\ndef total(): return max()\nlog.append(twice())", names.theirs)
    first = "assert log == [8] and n == max() == 4 and 'total' in dir()\nkept = max\ndel max"
    second = "class Case:\n    run = total\nassert Case.run() == 5"
    for test in (first, "assert 'max' not in globals()\nmax, n = kept, 5", second):
        with names.checking(test):
            exec(test, names)
        assert ("max" in names.theirs) == (test != first)


@pytest.fixture
def shell(tmp_path):
    settings = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell(config=settings, ipython_dir=str(tmp_path))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("IPython.get_ipython", lambda: shell)
        yield shell
    shell.cleanup()


@pytest.mark.oldest
@pytest.mark.parametrize("make", [copies.blank, copies.for_instructor])
def test_in_a_notebook_the_checks_and_the_student_each_keep_their_names(shell, example, make):
    cells = {cell.id: cell.source for cell in make(example).cells}
    answer = markers.unmarked(parse(example).exercises[1].answer)

    def run(step):
        return shell.run_cell(cells.get(step, step), cell_id=step).success

    assert run("intro-2") and run("seeded = SEED = None") and run("widest--given-1")
    assert not run("widest")
    assert run(answer) and run("%%capture\nimport numpy\ncloud *= 2") and run("")
    assert run("def top_variance(X): return numpy.linalg.eigvalsh(numpy.cov(X.T))[np]")
    assert run("np, check, yours = -1, 'mine', 'mine'") and run("widest")
    assert run("assert (np, check, yours) == (-1, 'mine', 'mine')")
    assert run("widest += 1") and not run("widest")
    assert run("widest -= 1") and run("widest")
