import subprocess
import sys

import numpy as np
import pytest

from coursekit.exercises import check, seeded
from mlcore import datasets, svm_solvers

WIDE = np.arange(15.0).reshape(3, 5) ** 2
SQUARE = np.array([[1.0, 2.0], [3.0, 5.0]])


@pytest.mark.parametrize(
    ("actual", "expected", "message"),
    [
        (WIDE.T, WIDE, r"^expected shape \(3, 5\), got \(5, 3\): is the Jacobian transposed\?$"),
        (SQUARE.T, SQUARE, "transposed"),
        (np.ones((3, 1)), np.ones(3), "spare axis"),
        (np.ones(3), np.ones((3, 1)), "lost an axis"),
        (np.ones((3, 2, 4)), np.ones((2, 3, 4)), "another order"),
        ([1, 2], 3, "single number"),
        (-WIDE, WIDE, "wrong sign"),
        (WIDE / 4, WIDE, "0.25 times"),
        (WIDE + 2, WIDE, "off by 2"),
        ([4, 1, 2], [1, 2, 4], "wrong order"),
        ([1, 2, 5], [1, 2, 4], r"1 of 3 entries: at \[2\] expected 4, got 5"),
        ([0, 0, 0], [1, 2, 4], "3 of 3 entries"),
        (2.5, 2, "expected 2, got 2.5"),
        ([1, np.nan], [1, 2], "NaN"),
        ([1, np.inf], [1, 2], "infinite"),
        ([1, 2j], [1, 2], "complex"),
        (None, 1, "not answered yet"),
        (..., 1, "not answered yet"),
        ("1", 1, "got str"),
        ([[1], [1, 2]], [1, 2], "got list"),
        (len, 1, "should be a number"),
    ],
)
def test_close_names_the_fault(actual, expected, message):
    with pytest.raises(check.CheckFailed, match=message):
        check.close(actual, expected, "the Jacobian")


@pytest.mark.parametrize(
    ("up_to", "right", "wrong"),
    [("sign", [1, -1], [2, -1]), ("scale", [1e-6, -3], [0, 1]), (None, [1, 1 + 1e-9], [1, -1])],
)
def test_close_forgives_only_what_it_is_told_to(up_to, right, wrong):
    check.close(SQUARE * right, SQUARE, "W", up_to=up_to)
    with pytest.raises(check.CheckFailed):
        check.close(SQUARE * wrong, SQUARE, "W", up_to=up_to)


@pytest.mark.parametrize(
    ("right", "wrong", "expected"),
    [
        (np.int64(3), [3], 3),
        ({2, 1}, {1}, {1, 2}),
        (np.array(["a", "b"]), ["a"], ["a", "b"]),
        (np.True_, None, True),
        ([(1,), (1, 2)], [(1,), (2, 1)], [(1,), (1, 2)]),
    ],
)
def test_equal(right, wrong, expected):
    check.equal(right, expected, "it")
    with pytest.raises(check.CheckFailed):
        check.equal(wrong, expected, "it")


def swallowing():
    try:
        return datasets.iris()
    except Exception:
        return 0


@pytest.mark.parametrize("borrower", [datasets.iris, lambda: datasets.iris(), swallowing])
def test_own_catches_the_library_under_any_name(borrower):
    with pytest.raises(check.CheckFailed, match="calls mlcore.datasets.iris"):
        check.own(borrower)()
    assert sys.getprofile() is None
    assert check.own(borrower, allow=["mlcore.datasets"])() is not None
    assert check.own(borrower, allow=["mlcore.datasets.iris"])() is not None
    with pytest.raises(check.CheckFailed):
        check.own(borrower, allow=["mlcore.data"])()


def test_own_keeps_the_data_from_being_changed():
    x = np.ones(2)
    assert check.own(lambda x: np.negative(x, out=x))(x).tolist() == [-1, -1]
    assert x.tolist() == [1, 1]


def test_own_spots_a_missing_return():
    with pytest.raises(check.CheckFailed, match="`return` missing"):
        check.own(lambda: None)()


def test_a_seed_gives_the_same_numbers_in_every_release():
    assert seeded("book", "a").integers(10**6, size=2).tolist() == [826546, 933510]
    assert len({seeded(*key).random() for key in [("x", "ab"), ("xa", "b"), ("y", "ab")]}) == 3


def test_students_need_no_grading_tool():
    code = "import sys, coursekit.exercises; print({'nbgrader', 'nbformat'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("allowed", ["mlcore.svm_solvers", "mlcore.svm_solvers.smo_step"])
def test_a_function_is_allowed_by_its_public_name_wherever_it_is_defined(allowed):
    def step():
        return svm_solvers.smo_step(np.eye(2), np.array([-1.0, 1.0]), np.zeros(2), 1.0)[0]

    assert svm_solvers.smo_step.__module__ != "mlcore.svm_solvers"
    assert check.own(step, allow=[allowed])().tolist() == [1, 1]
    with pytest.raises(check.CheckFailed, match="smo_step: write this step yourself"):
        check.own(step, allow=["mlcore.svm_solvers.smo"])()
