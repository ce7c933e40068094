"""Every stored variant of every drill, against `pencil/`, which solves it without `mlcore`."""

import functools
import importlib
import inspect
import re
from itertools import islice

import numpy as np
import pytest

from coursekit import course
from coursekit.drills import Direction, Pick, _notebook, prose
from tests.coursekit.drills.marker import marks

FOLDER = course.ROOT / "chapters"
each_chapter = pytest.mark.parametrize("chapter", course.CHAPTERS)
each_drill = pytest.mark.parametrize(
    ("chapter", "name"),
    [
        (path.stem, cell.removeprefix("drill-"))
        for path in sorted(FOLDER.glob("practice/*.ipynb"))
        for cell, _, _ in _notebook.cells(path)
        if cell.startswith("drill-")
    ],
)


@functools.cache
def drills(chapter):
    return {drill.name: drill for drill in _notebook.load(FOLDER / f"practice/{chapter}.ipynb")}


@functools.cache
def draws(chapter, name):
    """The site's, and enough others for the papers of an exam."""
    drill = drills(chapter)[name]
    stored = drill.stored()
    return stored + list(islice(drill.numbers("an exam", but=stored), 50))


def rounding(digits):
    return lambda value: np.vectorize(lambda v: float(f"{v:.{digits}g}"))(value)[()]


def by_pencil(chapter, name, drawn, r):
    """The solver is given only what the question shows, to the digits that it shows."""
    drill = drills(chapter)[name]
    solve = getattr(importlib.import_module(f"tests.chapters.pencil.{chapter}"), name)
    needed = list(inspect.signature(solve).parameters)[1:]
    shown = "".join([drill.question, *(asked.label for asked in drill.asked.values())])
    assert set(needed) <= prose.gaps(shown)
    given = {key: np.asarray(drawn[key])[()] for key in needed}
    for key, value in given.items():
        if value.dtype.kind == "f" and f"[[{key}:/]]" not in shown:
            assert rounding(4)(value) == pytest.approx(value, rel=1e-9), f"{key} shows rounded"
    return solve(r, **given)


def typed(value):
    return [repr(float(entry)) for entry in np.ravel(value)]


@each_drill
def test_the_answers_agree_with_an_independent_route(chapter, name):
    for drawn in draws(chapter, name):
        answers = drills(chapter)[name].answers(drawn)
        solved = by_pencil(chapter, name, drawn, lambda value: value)
        assert solved.keys() == answers.keys()
        for key, answer in answers.items():
            value = np.asarray(solved[key], dtype=float)
            if isinstance(answer, Direction):
                value *= (answer.value @ value) / (value @ value)
            assert value == pytest.approx(answer.value.astype(float), rel=1e-6, abs=1e-10), drawn


@each_drill
@pytest.mark.any_version
def test_rounded_steps_pass_and_each_slip_is_named(chapter, name):
    drill, cases, expected, invited = drills(chapter)[name], [], [], set()
    for drawn in draws(chapter, name):
        carried = by_pencil(chapter, name, drawn, rounding(3))
        keys = drill.variant(drawn)["answers"]
        for (key, answer), stored in zip(drill.answers(drawn).items(), keys, strict=True):
            final = rounding(3)(answer.value) if answer.within else answer.value
            cases += [(stored, typed(value)) for value in (answer.value, final, carried[key])]
            cases += [(stored, typed(slip)) for slip in answer.slips.values()]
            expected += [("right", False)] * 3 + [("wrong", True)] * len(answer.slips)
            invited |= {(key, slip) for slip in answer.slips}
    found = [(mark["result"], "reason" in mark) for mark in marks(cases)]
    assert [case for case, a, b in zip(cases, found, expected, strict=True) if a != b] == []
    assert invited == {(key, slip) for key, asked in drill.asked.items() for slip in asked.slips}
    assert invited


@each_drill
def test_no_answer_is_always_the_same_and_the_steps_follow_the_numbers(chapter, name):
    drill, stored = drills(chapter)[name], draws(chapter, name)[:30]
    for key, asked in drill.asked.items():
        values = {str(drawn[key].value) for drawn in stored}
        assert len(values) > 1, key
        if isinstance(stored[0][key], Pick):
            assert values <= set(map(str, range(len(asked.options))))
    steps = {drill.variant(drawn)["steps"] for drawn in stored}
    assert len(steps) > 20
    prose = re.sub("<math.*?</math>", "", "".join([*steps, drill.variant(stored[0])["task"]]))
    assert re.findall(r".{0,20}[\\$].{0,20}", prose) == []


@each_chapter
def test_a_chapter_has_six_drills_each_linked_from_the_section_that_teaches_it(chapter):
    assert len(drills(chapter)) >= 6
    cells = _notebook.cells(FOLDER / f"{chapter}.ipynb")
    prose = "\n\n".join(source for _, kind, source in cells if kind == "markdown")
    parts = re.split(r"^#+ (.+)", prose, flags=re.M)
    sections = dict(zip((h.replace(" ", "-") for h in parts[1::2]), parts[2::2], strict=True))
    for drill in drills(chapter).values():
        link = f"(practice/{chapter}.ipynb#{drill.title.replace(' ', '-')})"
        assert link in sections[drill.section]
    solvers = inspect.getsource(importlib.import_module(f"tests.chapters.pencil.{chapter}"))
    assert not re.search(r"import.*mlcore|from mlcore", solvers)
