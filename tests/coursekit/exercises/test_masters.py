"""The rules that every master obeys. Select one with `-k lda`."""

import ast
import contextlib
import json
import re
import subprocess
import sys
from collections import Counter

import matplotlib
import nbformat
import pytest

from coursekit.course import ROOT
from coursekit.exercises import copies, markers
from coursekit.exercises.check import CheckFailed
from coursekit.exercises.masters import SEED_LINE, parse

matplotlib.use("Agg")

FOLDER = ROOT / "chapters" / "exercises"
NAMES = sorted(path.stem for path in FOLDER.glob("*.ipynb"))
SEEDS = ["book", "spring 2031", "秋季", "7", "resit", "section B"]

NUMPY_ALONE = """
import contextlib, io, json, sys

import tools.numpy_alone
from coursekit.exercises.check import CheckFailed

for name, cells in json.load(sys.stdin):
    namespace, verdict = {"__name__": "__main__"}, "passed"
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            for cell in cells:
                exec(compile(cell, f"<{name}>", "exec"), namespace)
    except CheckFailed:
        verdict = "rejected"
    print(name, verdict)
"""


@pytest.fixture(params=["example", *NAMES])
def notebook(request, example):
    if request.param == "example":
        return example
    return nbformat.read(FOLDER / f"{request.param}.ipynb", 4)


@pytest.fixture
def master(notebook):
    return parse(notebook)


def checked(master):
    return [exercise for exercise in master.exercises if exercise.check]


def run(source, namespace, exercise):
    exec(compile(source, f"<{exercise.id}>", "exec"), namespace)
    return namespace


def given(master, exercise, seed="book"):
    """The names that a student has on reaching this exercise, had it been set alone."""
    namespace = {"__name__": "__main__"}
    for cell in (*master.preamble, *exercise.given):
        if cell.kind == "code":
            run(SEED_LINE.sub(f"SEED = {seed!r}", cell.source), namespace, exercise)
    return namespace


def failure(exercise, namespace, check=None):
    """What the check tells the student, or None if it passes."""
    try:
        run(check or exercise.check, namespace, exercise)
    except CheckFailed as error:
        return str(error)
    return None


def functions(exercise):
    return [n.name for n in ast.parse(exercise.answer).body if isinstance(n, ast.FunctionDef)]


def text(notebook):
    return "\n".join(cell.source for cell in notebook.cells)


@pytest.mark.parametrize("name", NAMES)
def test_there_are_enough_exercises_of_each_kind(name):
    exercises = parse(nbformat.read(FOLDER / f"{name}.ipynb", 4)).exercises
    kinds = Counter(exercise.kind for exercise in exercises)
    assert kinds["code"] >= 5 and kinds["derivation"] >= 3 and kinds["find the mistake"] >= 2
    assert sum(exercise.seeded and bool(exercise.check) for exercise in exercises) >= 2
    assert all(e.written_points for e in exercises if e.kind == "derivation")


@pytest.mark.parametrize("seed", SEEDS)
def test_each_solution_passes_when_set_alone(master, seed, capsys):
    for exercise in checked(master):
        namespace = run(exercise.answer, given(master, exercise, seed), exercise)
        assert failure(exercise, namespace) is None, exercise.id
        assert capsys.readouterr().out.endswith("All checks passed.\n"), exercise.id


def test_the_blank_copy_filled_in_passes_its_checks_twice(notebook, master):
    answers = {f"{exercise.id}--answer": exercise.answer for exercise in checked(master)}
    checks = {exercise.id: exercise for exercise in checked(master)}
    namespace = {"__name__": "__main__"}
    for cell in copies.blank(notebook).cells:
        if cell.cell_type == "code":
            exec(compile(answers.get(cell.id, cell.source), f"<{cell.id}>", "exec"), namespace)
        if cell.id in checks:
            assert failure(checks[cell.id], namespace, cell.source) is None, cell.id


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_the_blank_copy_is_told_that_nothing_is_answered(notebook, master, seed):
    checks = {exercise.id: exercise for exercise in checked(master)}
    namespace = {"__name__": "__main__"}
    for cell in copies.blank(notebook).cells:
        if cell.id in checks:
            message = failure(checks[cell.id], namespace, cell.source)
            assert "not answered yet" in str(message), cell.id
        elif cell.cell_type == "code":
            with contextlib.suppress(NotImplementedError):
                exec(SEED_LINE.sub(f"SEED = {seed!r}", cell.source), namespace)


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_the_visible_checks_alone_reject_each_wrong_answer_with_a_reason(master, seed):
    for exercise in checked(master):
        visible = markers.replace(exercise.check, markers.HIDDEN)
        for number, wrong in enumerate(exercise.wrong_answers, 1):
            namespace = run(wrong, given(master, exercise, seed), exercise)
            message = failure(exercise, namespace, visible)
            assert message, f"{exercise.id} accepts wrong answer {number}"
            assert "not answered yet" not in message, f"{exercise.id}: wrong answer {number}"


def test_each_exercise_runs_alone_with_no_package_but_numpy(master):
    runs, expected = [], []
    for exercise in checked(master):
        opening = [c.source for c in (*master.preamble, *exercise.given) if c.kind == "code"]
        for number, answer in enumerate((exercise.answer, *exercise.wrong_answers)):
            runs.append([exercise.id, [*opening, answer, exercise.check]])
            expected.append(f"{exercise.id} {'rejected' if number else 'passed'}")
    done = subprocess.run(
        [sys.executable, "-c", NUMPY_ALONE],
        input=json.dumps(runs),
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.stdout.splitlines() == expected, done.stderr


def test_answers_and_their_stubs_fit_a_narrow_editor(notebook, master):
    stubs = {cell.id: cell.source for cell in copies.blank(notebook).cells}
    for exercise in checked(master):
        lines = f"{exercise.answer}\n{stubs[f'{exercise.id}--answer']}".splitlines()
        assert [line for line in lines if len(line) > 79] == [], exercise.id


def test_the_numbers_of_another_seed_are_of_no_use(master):
    for exercise in filter(lambda exercise: exercise.seeded, checked(master)):
        asked = re.findall(r'"(\w+)"', re.search(r"check\.answered\([^)]*", exercise.check)[0])
        old = run(exercise.answer, given(master, exercise), exercise)
        stale = {name: old[name] for name in asked if not callable(old[name])}
        assert stale, f"{exercise.id}: check.answered names no variable"
        rejected = [
            failure(exercise, run(exercise.answer, given(master, exercise, seed), exercise) | stale)
            for seed in SEEDS[1:]
        ]
        assert rejected.count(None) <= 1, f"{exercise.id}: the book's answer suits other seeds"


def test_a_right_function_taken_from_the_library_earns_nothing(master):
    asked = [(e, name) for e in checked(master) for name in functions(e) if f'"{name}"' in e.check]
    assert asked
    for exercise, name in asked:
        library = given(master, exercise) | {"__name__": "mlcore.answers"}
        theirs = run(exercise.answer, library, exercise)[name]
        namespace = run(exercise.answer, given(master, exercise), exercise) | {name: theirs}
        assert f"calls mlcore.answers.{name}" in str(failure(exercise, namespace)), exercise.id


def test_no_copy_shows_what_it_should_not(notebook, master):
    blank, site = text(copies.blank(notebook)), text(copies.for_site(notebook))
    assert not re.search("(BEGIN|END) (SOLUTION|HIDDEN)|Wrong answer", blank + site)
    for exercise in master.exercises:
        assert exercise.solution in site and exercise.hint in site
        assert exercise.solution not in blank
        for secret in re.findall(r"BEGIN SOLUTION\n(.*?)### END", exercise.answer, flags=re.S):
            assert len(secret.strip()) < 30 or secret.strip() not in blank, exercise.id
        for secret in re.findall(r"BEGIN HIDDEN TESTS\n(.*?)### END", exercise.check, flags=re.S):
            assert secret.strip() not in blank + site, exercise.id
        assert not any(wrong in blank for wrong in exercise.wrong_answers), exercise.id


def test_each_copy_is_a_valid_notebook(notebook):
    for make in (copies.blank, copies.for_site, copies.for_instructor):
        copy = make(notebook)
        nbformat.validate(copy)
        assert len({cell.id for cell in copy.cells}) == len(copy.cells)
        for cell in copy.cells:
            markers.regions(cell.source)
            assert not cell.get("outputs")
