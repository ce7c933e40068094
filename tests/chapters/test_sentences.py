"""The proofs, the short answers and the written exercises; and how many there are of each kind."""

import re
from random import Random

import nbformat
import pytest

from coursekit import course
from coursekit.drills import prose
from coursekit.exercises.masters import parse
from tests.chapters.practice import FOLDER, GROUPS, drills, each, under
from tests.coursekit.drills.marker import marks

pytestmark = pytest.mark.any_version
each_chapter = pytest.mark.parametrize("chapter", course.CHAPTERS)


@each_chapter
def test_a_chapter_has_every_kind_each_under_its_heading(chapter):
    for (group, kind), least in zip(GROUPS.items(), (6, 5, 2, 2, 8), strict=True):
        names = [name for own, name in under(group) if own == chapter]
        assert len(names) >= least, group
        for drill in map(drills(chapter).get, names):
            assert drill.kind == kind
            variant = drill.variant(drill.stored()[0])
            text = re.sub("<math.*?</math>|<[^>]*>", "", variant["task"] + variant["steps"])
            assert re.findall(r".{0,20}[\\$].{0,20}", text) == []
    titles = [drill.title for drill in drills(chapter).values()]
    assert len(set(titles)) == len(titles)


@each("proofs")
def test_just_the_orders_that_keep_every_need_are_right(chapter, name):
    drill, rng = drills(chapter)[name], Random(0)
    (answer,) = drill.variant(drill.stored()[0])["answers"]
    true = [line for line, flaw in enumerate(answer["flaws"]) if not flaw]
    false = [line for line, flaw in enumerate(answer["flaws"]) if flaw]
    assert len(true) >= 4
    assert len(false) >= 2
    assert len(set(true) - {line for needs in answer["needs"] for line in needs}) == 1  # one end
    cases, expected = [], []
    for _ in range(30):
        order = []
        while ready := [n for n in true if n not in order and set(answer["needs"][n]) <= {*order}]:
            order.append(rng.choice(ready))
        place = rng.randrange(len(order))
        with_false = [*order[:place], rng.choice(false), *order[place:]]
        for lines in order, with_false, order[-1:] + order[:-1], order[:place] + order[place + 1 :]:
            cases.append((answer, [" ".join(str(line + 1) for line in lines)]))
        expected += [True, False, False, False]
    assert [mark["result"] == "right" for mark in marks(cases)] == expected


@each("short-answers")
def test_a_short_answer_has_a_model_and_a_few_scoring_points(chapter, name):
    drill = drills(chapter)[name]
    (asked,) = drill.asked.values()
    assert 2 <= len(set(asked.claims)) <= 4
    assert 25 <= len(drill.steps.split()) <= 170


@each_chapter
def test_each_written_exercise_has_a_scoring_point_for_each_point_or_half(chapter):
    master = parse(nbformat.read(FOLDER / f"exercises/{chapter}.ipynb", as_version=4))
    for exercise in (exercise for exercise in master.exercises if exercise.written_points):
        assert len(exercise.scoring) / exercise.written_points in (1, 2), exercise.id
        assert not re.search(r"<a |\\|\$", prose.html("\n\n".join(exercise.scoring)))
