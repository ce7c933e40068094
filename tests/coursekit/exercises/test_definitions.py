import pytest

from coursekit.exercises.definitions import bound


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("a, b = 1, 2", "a b"),
        ("def f(x):\n    y = x", "f"),
        ("class Model: pass", "Model"),
        ("import numpy as np, os.path", "np os"),
        ("for i in rows:\n    total = i", "i total"),
        ("try:\n    import sympy\nexcept ImportError:\n    x = 1", "sympy x"),
        ("cache[key] = 1", ""),
        ("a == b", ""),
        ("def scatter(X)\n    return (", ""),
    ],
)
def test_the_names_of_each_kind_of_statement(code, names):
    assert bound(code) == set(names.split())


def test_magics_are_passed_over_and_imports_can_be():
    assert bound("%matplotlib inline\nimport os\nx = 1", imports=False) == {"x"}
