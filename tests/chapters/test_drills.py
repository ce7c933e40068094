"""Every stored variant of every calculation, against `pencil/`, which uses no `mlcore`."""

import importlib
import inspect
import re

import numpy as np
import pytest

from coursekit import course
from coursekit.drills import Direction, Pick, _notebook
from tests.chapters.practice import FOLDER, by_pencil, draws, drills, each, rounding
from tests.coursekit.drills.marker import marks

each_chapter = pytest.mark.parametrize("chapter", course.CHAPTERS)
each_drill = each("calculations")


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
    differing = [(case, a) for case, a, b in zip(cases, found, expected, strict=True) if a != b]
    assert [case for case, (result, _) in differing if result != "close"] == []
    assert all(np.any(np.mod(stored["values"], 1) == 0) for (stored, _), _ in differing)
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
def test_a_chapter_has_six_calculations_each_linked_from_the_section_that_teaches_it(chapter):
    calculations = [drill for drill in drills(chapter).values() if drill.kind == "calculation"]
    assert len(calculations) >= 6
    cells = _notebook.cells(FOLDER / f"{chapter}.ipynb")
    prose = "\n\n".join(source for _, kind, source in cells if kind == "markdown")
    parts = re.split(r"^#+ (.+)", prose, flags=re.M)
    sections = dict(zip((h.replace(" ", "-") for h in parts[1::2]), parts[2::2], strict=True))
    assert {drill.section for drill in drills(chapter).values()} <= sections.keys()
    for drill in calculations:
        link = f"(practice/{chapter}.ipynb#{drill.title.replace(' ', '-')})"
        assert link in sections[drill.section]
    solvers = inspect.getsource(importlib.import_module(f"tests.chapters.pencil.{chapter}"))
    assert not re.search(r"import.*mlcore|from mlcore", solvers)
