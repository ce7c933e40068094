"""Every stored variant of every sketch, against `pencil/`, through the page's own marking."""

from itertools import combinations, product

import numpy as np
import pytest

from coursekit.drills import Curve, Heights, Line, Marks
from tests.chapters.practice import by_pencil, draws, drills, each
from tests.coursekit.drills.marker import drawn, marks

each_sketch = each("sketches")


def crossings(plot):
    return plot.low + plot.step * np.array(list(product(*map(range, plot.squares + 1))))


def on_the_grid(answer, value):
    """What a reader who means `value` could enter."""
    if isinstance(answer, Line):
        (start, end), points = np.asarray(value, dtype=float), crossings(answer.plot)
        along = (end - start) / np.linalg.norm(end - start)
        off = (points - start) @ [-along[1], along[0]]
        pairs = np.array(list(combinations(np.argsort(abs(off))[:12], 2)))
        tilts = (
            abs(np.diff(off[pairs])[:, 0])
            / np.linalg.norm(np.diff(points[pairs], axis=1), axis=2)[:, 0]
        )
        return drawn(points[pairs[np.argmin(2 * tilts + abs(off[pairs]).max(axis=1))]])
    if isinstance(answer, Marks):
        return drawn(answer.plot.points[np.atleast_2d(value)[-1]])
    if isinstance(answer, Heights):
        plot = answer.plot
        heights = (
            plot.low[1]
            + np.round((np.atleast_2d(value) - plot.low[1]) / plot.step[1]) * plot.step[1]
        )
        assert plot.low[1] - 1e-9 <= heights.min() <= heights.max() <= plot.high[1] + 1e-9
        return drawn(*(zip(np.unique(crossings(plot)[:, 0]), row, strict=True) for row in heights))
    return drawn(value) if isinstance(answer, Curve) else [str(float(v)) for v in np.ravel(value)]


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
            cases += [(stored, on_the_grid(answer, value)) for value in values]
            expected += ["right"] * 2 + ["wrong"] * len(slips)
            invited |= {(key, slip) for slip in answer.slips}
            if isinstance(answer, Marks):
                assert {*map(tuple, np.atleast_2d(solved[key]))} == {*map(tuple, answer.value)}
                assert len(np.unique(answer.plot.points, axis=0)) == len(answer.plot.points)
            if isinstance(answer, Heights):
                cases.append((stored, on_the_grid(answer, 0 * answer.value + answer.value.mean())))
                expected.append("wrong")
    found = zip(cases, marks(cases), expected, strict=True)
    assert [(texts, mark) for (_, texts), mark, result in found if mark["result"] != result] == []
    assert invited == {(key, slip) for key, asked in drill.asked.items() for slip in asked.slips}


@each_sketch
def test_the_drawing_changes_with_the_numbers(chapter, name):
    drill = drills(chapter)[name]
    answers = [[a.value.tolist() for a in drill.answers(n).values()] for n in drill.stored()]
    assert len(set(map(str, answers))) >= 8
