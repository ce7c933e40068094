"""A shown function of `mlcore`, as the reader edits it."""

import ast

import pytest

from coursekit.cells import _functions, chapter, page
from mlcore import svm
from tests.chapters.test_shown_code import CALLS, STORED

IMPORTS = "import numpy as np\nfrom mlcore import datasets, kernels, lda, losses, svm"


def run(code, *changes, cell="after"):
    """Each change is a function's name, a piece of its listing, and what replaces that piece."""
    cells = [{"id": "before", "code": f"{IMPORTS}\nearly = svm.hinge(1, 0)"}]
    for i, (name, old, new) in enumerate(changes):
        shown = chapter.shown_functions(str(i), f"show_source({name})")
        assert old in shown["code"]
        cells.append(shown | {"edit": shown["code"].replace(old, new)})
    return page.answer({"cells": [*cells, {"id": "after", "code": code}], "run": cell})


@pytest.mark.parametrize("name", [*CALLS, *STORED])
def test_unedited_its_hidden_lines_go_back_where_they_were(name):
    cell = chapter.shown_functions("id", f"show_source({name})")
    for shown in cell["shows"]:
        book = _functions.original(shown)
        whole = _functions._whole(book, _functions.definition(shown, cell["code"], "id"))
        lines = [[ast.unparse(s) for s in body] for body in (whole, book.definition.body)]
        told = [
            [line for line in each if not line.startswith(("'", '"', "from"))] for each in lines
        ]
        assert sorted(lines[0]) == sorted(lines[1]) and told[0] == told[1]


def test_every_caller_sees_the_edit_and_only_for_that_run():
    code = "print(early, svm.primal_objective([[0]], [1], [0], 0, C=1))"
    answer = run(code, ("svm.hinge", "1 - y", "5 - y"))
    assert (answer["printed"], answer["needs"]) == ("5.0 5.0\n", ["before", "0"])
    assert svm.hinge(1, 0) == 1
    assert run(code)["printed"] == "1.0 1.0\n"


def test_the_readers_helpers_do_not_stay_in_mlcore():
    answer = run("early", ("svm.hinge", "def hinge", "distance = extra = 1\ndef hinge"))
    assert (answer["error"], answer["restart"]) == ("", False)
    assert callable(svm.distance) and not hasattr(svm, "extra")


def test_the_checks_still_convert_and_refuse():
    change = "svm.hinge", "1 - y", "2 - y"
    assert run("print(svm.hinge([1, -1], [0, 1]))", change)["printed"] == "[2. 3.]\n"
    assert "ValueError" in run("svm.hinge(7, 0)", change)["error"]


def test_a_parameter_can_have_another_name():
    assert run("print(svm.hinge([1], [-2]))", ("svm.hinge", "scores", "f"))["printed"] == "[3.]\n"


def test_a_fit_still_stores_its_result():
    code = "iris = datasets.iris()\nprint(lda.textbook_fit(iris.X, iris.y).directions.shape)"
    ending = "    # What is left"
    change = "lda.textbook_fit", ending, f"    W = W[:, :1]\n{ending}"
    assert run(code, change)["printed"] == "(4, 1)\n"


def test_a_method_and_the_readers_own_helper_work():
    new = "import math\ndef four(): return math.floor(4.5)\n"
    new += "def _orderings(_): return four()\ndef unused("
    change = "kernels.Polynomial.features", "def _orderings(", new
    answer = run("print(kernels.Polynomial(1, 1).features([[3]]))", change)
    assert answer["printed"] == "[[2. 6.]]\n"


def test_what_the_reader_adds_prints_only_under_its_own_cell():
    change = "svm.hinge", "y * scores)", "y * scores)\nprint(hinge(1, -1))"
    assert run("print(early)", change, cell="0")["printed"] == "2.0\n"
    assert run("print(early)", change)["printed"] == "1.0\n"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1 - y", "1 - * y", "SyntaxError"),
        ("def hinge", "def other", "must still define"),
        ("(y, scores)", "(y)", "keep the name `scores`"),
        ("def hinge", "@staticmethod\ndef hinge", "decorator"),
    ],
)
def test_a_broken_function_names_its_fault_in_the_cells_that_use_it_and_no_other(old, new, cause):
    change = "svm.hinge", old, new
    assert cause in run("early", change)["error"]
    assert cause in run("early", change, cell="0")["error"]
    assert run("print(svm.distance([0], [1], 2))", change)["printed"] == "2.0\n"


def test_a_helper_that_two_cells_show_is_changed_in_either_but_not_in_both():
    code = "print(losses.logistic_gradient([0, 1], [[0]], [1], l2=1)[1])"
    first, second = "losses.logistic_loss", "losses.logistic_gradient"
    change, comment = ("l2, 0.0)", "3 * l2, 0.0)"), ("# From", "# from")
    assert run(code, (first, *change), (second, *comment))["printed"] == "3.0\n"
    assert run(code, (first, *comment), (second, *change))["printed"] == "3.0\n"
    assert "two cells" in run(code, (first, *change), (second, *change))["error"]


@pytest.mark.parametrize("code", ["show_source(own)", "show_source(kernels.RBF)", "show_source()"])
def test_only_functions_of_mlcore_can_be_edited(code):
    assert chapter.shown_functions("id", code) is None
