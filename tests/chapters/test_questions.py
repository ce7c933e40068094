"""The quick questions after the chapters' sections."""

import re
from collections import Counter
from itertools import pairwise

import pytest

from coursekit import course
from coursekit.drills import _notebook, _questions, prose

FOLDER = course.ROOT / "chapters"
CLOSE = "Summary", "Beside the textbooks", "Further reading", "Second reading: "
each_chapter = pytest.mark.parametrize("chapter", course.CHAPTERS)


@each_chapter
def test_each_section_has_a_question(chapter):
    asked, section = {}, None
    for name, kind, source in _notebook.cells(FOLDER / f"{chapter}.ipynb"):
        for section in re.findall(r"^## (.+)", source, re.M) if kind == "markdown" else ():
            asked[section] = False
        if name.startswith("question-"):
            asked[section] = True
    assert [title for title in asked if not asked[title] and not title.startswith(CLOSE)] == []


@each_chapter
def test_every_option_is_explained_and_the_right_one_does_not_stand_out(chapter):
    questions = _questions.load(FOLDER / f"{chapter}.ipynb")
    assert len(questions) >= 9
    for question in questions:
        assert len(set(question.options)) == len(set(question.reasons)) >= 3
        assert all(len(reason.split()) > 4 for reason in question.reasons)
        assert "$" not in str(question.task().variant())
    assert max(Counter(question.right for question in questions).values()) <= len(questions) / 2
    longest = [all(len(o) <= len(q.options[q.right]) for o in q.options) for q in questions]
    assert sum(longest) <= len(questions) / 2


@each_chapter
def test_each_question_names_the_section_that_teaches_it(chapter):
    cells = _notebook.cells(FOLDER / f"{chapter}.ipynb")
    headings = [
        title for _, kind, text in cells if kind == "markdown" for title in prose.headings(text)
    ]
    for question in _questions.load(FOLDER / f"{chapter}.ipynb"):
        (source,) = (source for name, _, source in cells if name == f"question-{question.name}")
        assert question.section in headings
        assert f"See [{question.section}](#" in source, question.name


@each_chapter
def test_no_right_option_can_be_told_from_those_before_it(chapter):
    rights = [question.right for question in _questions.load(FOLDER / f"{chapter}.ipynb")]
    for step in range(3):  # the same place, or the next in either direction
        guessed = sum((a + step) % 3 == b for a, b in pairwise(rights))
        assert guessed <= 0.6 * len(rights)
