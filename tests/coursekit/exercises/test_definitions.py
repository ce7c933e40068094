import ast

import pytest

from coursekit.exercises.definitions import bound, offered, subjects


@pytest.mark.parametrize(
    ("code", "by_running", "as_an_answer", "as_a_statement"),
    [
        ("a, b = 1, 2", "a b", "a b", "a b"),
        ("def f(x):\n    y = x", "f", "f", "f"),
        ("class Model: pass", "Model", "Model", "Model"),
        ("import numpy as np, os.path", "np os", "", "np os"),
        ("for i in rows:\n    total = i", "i total", "", ""),
        ("try:\n    import sympy\nexcept ImportError:\n    x = 1", "sympy x", "", "sympy"),
        ("cache[key] = 1", "", "", "cache key"),
        ("a == b", "", "", ""),
    ],
)
def test_the_names_of_each_kind_of_statement(code, by_running, as_an_answer, as_a_statement):
    assert bound(code) == set(by_running.split())
    assert offered(code) == set(as_an_answer.split())
    assert subjects(ast.parse(code).body[0]) == set(as_a_statement.split())


def test_a_broken_cell_sets_nothing_but_is_still_someones_answer():
    code = "def scatter(X)\n    return (\nwidest: float = 3"
    assert (bound(code), offered(code)) == (set(), {"scatter", "widest"})


def test_magics_are_passed_over_and_imports_can_be():
    assert bound("%matplotlib inline\nimport os\nx = 1", imports=False) == {"x"}
