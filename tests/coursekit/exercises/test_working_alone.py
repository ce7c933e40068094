"""A blank copy in a student's hands: running it all, its summary, and its first cell."""

import contextlib
import sys

import pytest

from coursekit.exercises import check, copies, markers
from coursekit.exercises.masters import parse


@pytest.fixture
def run(example, capsys, monkeypatch):
    """Runs cells of the blank copy by ID, or else code, and returns what the summary then says."""
    monkeypatch.setattr(check, "_outcomes", {})
    cells = {c.id: c.source for c in copies.blank(example).cells if c.cell_type == "code"}
    namespace = {}

    def run(*steps, answers=None):
        for step in steps or cells:
            with contextlib.suppress(Exception):
                exec((cells | (answers or {})).get(step, step), namespace)
        capsys.readouterr()
        exec(cells["intro--summary"], namespace)
        return capsys.readouterr().out.splitlines()

    return run


@pytest.fixture
def solved(example):
    return {f"{e.id}--answer": markers.unmarked(e.answer) for e in parse(example).exercises}


def test_the_summary_tells_what_passed_what_did_not_and_what_has_no_check(run, solved):
    assert run("intro-2")[:2] == ["Passed 0 of 3 checks.", "  1. scatter    not run"]
    del solved["scatter--answer"]
    assert run(answers=solved) == [
        "Passed 2 of 3 checks.",
        "  1. scatter    not yet: `scatter` is not answered yet: fill it in and run it",
        "  2. widest     passed",
        "  4. variances  passed",
        "Compare your written answers with the solutions: 3, 4.",
    ]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("scatter = lambda X: None", "`<lambda>` returned None"),
        ("scatter = lambda X: 1 / 0", "its check ended in an error"),
        ("del scatter", "`scatter` is not answered yet"),
    ],
)
def test_a_pass_does_not_outlive_a_failure(run, solved, change, reason):
    assert run(answers=solved)[0] == "Passed 3 of 3 checks."
    lines = run(change, "scatter", "widest")
    assert lines[0] == "Passed 2 of 3 checks."
    assert lines[1].startswith(f"  1. scatter    not yet: {reason}")


@pytest.mark.parametrize("make", [copies.blank, copies.for_instructor])
def test_only_the_opening_stops_run_all(example, make):
    code = [cell for cell in make(example).cells if cell.cell_type == "code"]
    stopping = {cell.id for cell in code if "raises-exception" not in cell.metadata.get("tags", ())}
    assert stopping - {"intro--summary"} == {"intro-2"}


@pytest.mark.parametrize("make", [copies.blank, copies.for_instructor])
def test_without_the_course_the_first_cell_says_what_to_install(example, make, monkeypatch):
    first = next(cell for cell in make(example).cells if cell.cell_type == "code")
    monkeypatch.setitem(sys.modules, "coursekit.exercises", None)
    with pytest.raises(ModuleNotFoundError, match="Download the course .* pip install"):
        exec(first.source, {})
