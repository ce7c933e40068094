"""Which coding answers are noted as copies."""

import ast

import pytest

from coursekit.exercises import markers
from coursekit.grading.running import shapes
from coursekit.grading.setting import compose
from tests.coursekit.grading.classroom import Course

OWN = """
def merge(n1, m1, S1, n2, m2, S2):
    total = n1 + n2
    mean = np.average([m1, m2], axis=0, weights=[n1, n2])
    parts = [S + n * np.outer(m - mean, m - mean) for n, m, S in [(n1, m1, S1), (n2, m2, S2)]]
    return mean, parts[0] + parts[1]
"""


def disguised(code):
    """With other local names, comments and layout."""
    tree = ast.parse(code)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        given = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        local = {node.id for node in names if isinstance(node.ctx, ast.Store)} - given
        for node in (node for node in names if node.id in local):
            node.id = f"my_{node.id}"
        function.body.insert(0, ast.Expr(ast.Constant("All my own work.")))
    return f"import numpy as np\n# Mine\n\n{ast.unparse(tree)}  # too\n"


@pytest.mark.any_version
def test_each_of_the_books_solutions_is_known_in_disguise_and_no_two_are_alike():
    chapters = map(compose.find, compose.CHAPTERS)
    answers = [markers.unmarked(e.answer) for c in chapters for e in c.exercises.values()]
    long = [code for code in answers if shapes.shape(code)]
    assert len(long) > 60 and len(set(map(shapes.shape, long))) == len(long)
    assert all(shapes.shape(disguised(code)) in shapes.in_the_book() for code in long)


@pytest.mark.parametrize(
    ("old", "new"),
    [("+ n2", "- n2"), ("np.outer", "np.inner"), ("[1]", "[0]"), ("return mean", "return total")],
)
def test_other_code_has_another_shape(old, new):
    assert "" != shapes.shape(OWN) != shapes.shape(OWN.replace(old, new))


def test_code_that_does_not_parse_has_no_shape_and_deep_code_has_one():
    assert shapes.shape("def f(:") == "" != shapes.shape("x = " + "+".join("a" * 900))


@pytest.mark.slow
def test_copies_are_noted_and_cost_nothing(tmp_path):
    course = Course(tmp_path, "hw")
    course.assign("--from", "lda:merge,shadow")
    book = markers.unmarked(compose.find("lda").exercises["merge"].answer)
    answers = {"Ana": disguised(book), "Bo": OWN, "Cy": disguised(OWN), "Di": OWN + "print(1)"}
    course.batch(
        "week", {f"{n}.ipynb": course.solved({"merge--answer": a}) for n, a in answers.items()}
    )
    course.grade()
    assert [(row["status"], row["score"], row["copies"]) for row in course.rows(copies=True)] == [
        ("graded", "4", ["merge matches the book's solution"]),
        ("graded", "4", ["merge matches the answer of Cy"]),
        ("graded", "4", ["merge matches the answer of Bo"]),
        ("graded", "4", []),
    ]
    assert "matches" not in course.feedback("Bo").read_text("utf-8")
