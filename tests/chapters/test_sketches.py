"""Every stored variant of every sketch, against `pencil/`, through the page's own marking."""

import numpy as np
import pytest

from coursekit.drills import Heights, Marks
from tests.chapters.practice import by_pencil, draws, drills, each, on_the_grid
from tests.coursekit.drills.marker import drawn, marks

each_sketch = each("sketches")


def entered(answer, value):
    if hasattr(answer, "plot"):
        return drawn(*on_the_grid(answer, value))
    return [str(float(entry)) for entry in np.ravel(value)]


@each_sketch
@pytest.mark.any_version
def test_a_second_route_can_be_drawn_and_is_right_and_each_slip_is_named(chapter, name):
    drill, cases, expected, invited = drills(chapter)[name], [], [], set()
    for numbers in draws(chapter, name):
        solved = by_pencil(chapter, name, numbers, lambda value: value)
        keys = drill.variant(numbers)["answers"]
        for (key, answer), stored in zip(drill.answers(numbers).items(), keys, strict=True):
            slips = {} if isinstance(answer, Heights) else answer.slips
            values = [answer.value, solved[key], *slips.values()]
            cases += [(stored, entered(answer, value)) for value in values]
            expected += ["right"] * 2 + ["wrong"] * len(slips)
            invited |= {(key, slip) for slip in answer.slips}
            if isinstance(answer, Marks):
                assert {*map(tuple, np.atleast_2d(solved[key]))} == {*map(tuple, answer.value)}
                assert len(np.unique(answer.plot.points, axis=0)) == len(answer.plot.points)
            if isinstance(answer, Heights):
                cases.append((stored, entered(answer, 0 * answer.value + answer.value.mean())))
                expected.append("wrong")
    found = zip(cases, marks(cases), expected, strict=True)
    assert [(texts, mark) for (_, texts), mark, result in found if mark["result"] != result] == []
    assert invited == {(key, slip) for key, asked in drill.asked.items() for slip in asked.slips}


@each_sketch
def test_the_drawing_changes_with_the_numbers(chapter, name):
    drill = drills(chapter)[name]
    answers = [[a.value.tolist() for a in drill.answers(n).values()] for n in drill.stored()]
    assert len(set(map(str, answers))) >= 8
