"""A learner with only the visible checks is never told that a slip is right."""

from dataclasses import replace

import nbformat
import numpy as np
import pytest

from coursekit.exercises import markers
from coursekit.exercises.masters import parse
from tests.coursekit.exercises.example import example_master
from tests.coursekit.exercises.slips import Meter, Runaway, slips
from tests.coursekit.exercises.test_masters import FOLDER, NAMES, checked, given

# A warning does not stop a learner's check, so it must not count as a rejection here.
pytestmark = pytest.mark.filterwarnings("ignore")

MASTERS = {"example": parse(example_master())} | {
    name: parse(nbformat.read(FOLDER / f"{name}.ipynb", 4)) for name in NAMES
}
EXERCISES = [
    pytest.param(master, exercise, id=f"{name}-{exercise.id}")
    for name, master in MASTERS.items()
    for exercise in checked(master)
]


def attempt(master, exercise, answer, check, meter):
    namespace = given(master, exercise)
    meter.run(answer, namespace)
    exec(check, namespace)


def missed(master, exercise):
    """The slips that pass the visible checks and fail the hidden ones."""
    whole = compile(exercise.check, "<check>", "exec")
    visible = compile(markers.replace(exercise.check, markers.HIDDEN), "<check>", "exec")
    solution = Meter()
    attempt(master, exercise, exercise.answer, whole, solution)

    def passes(slip, check):
        try:
            attempt(master, exercise, slip.source, check, Meter(5 * solution.steps + 100))
        except Exception:
            return False
        return True

    tried = list(slips(exercise.answer))
    unnoticed = [slip for slip in tried if passes(slip, visible)]
    assert len(unnoticed) < len(tried), "the visible checks reject no slip at all"
    return [slip.description for slip in unnoticed if not passes(slip, whole)]


@pytest.mark.parametrize(("master", "exercise"), EXERCISES)
@pytest.mark.any_version
def test_the_visible_checks_reject_whatever_the_hidden_ones_do(master, exercise):
    found = missed(master, exercise)
    assert not found, "add a visible check that rejects:\n" + "\n".join(found)


def test_special_data_in_a_visible_check_is_found_out():
    master = MASTERS["example"]
    exercise = replace(
        master.exercises[0],
        answer="def f(x):\n    ### BEGIN SOLUTION\n    return x**2\n    ### END SOLUTION",
        check='check.close(f(2), 4, "f")\n'
        '### BEGIN HIDDEN TESTS\ncheck.close(f(3), 9, "f")\n### END HIDDEN TESTS',
    )
    assert missed(master, exercise) == ["line 3: `x ** 2` as `x * 2`"]


def test_each_slip_is_one_change_inside_the_markers():
    answer = "a = 1 + 2\n### BEGIN SOLUTION\nb = abs(A.T).min() < c - d\n### END SOLUTION"
    first, second = zip(*(slip.source.split("\n") for slip in slips(answer)), strict=True)
    assert set(first) == {"a = 1 + 2"}
    assert "b = abs(A.T).min() < c - d" not in second
    assert set(second) >= {
        "b = A.T.min() < c - d",
        "b = abs(A).min() < c - d",
        "b = abs(A.T).max() < c - d",
        "b = abs(A.T).min() > c - d",
        "b = abs(A.T).min() < c + d",
        "b = abs(A.T).min() < c",
    }


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("while True: pass", "steps"),
        ("sum(1 for _ in iter(int, 1))", "steps"),
        ("x = np.ones(1)\nwhile True: x = np.append(x, x)", "memory"),
    ],
)
def test_a_loop_without_end_is_stopped(source, reason):
    with pytest.raises(Runaway, match=reason):
        Meter(24).run(source, {"np": np})
