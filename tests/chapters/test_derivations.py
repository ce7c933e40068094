"""Every line of every derivation, through the page's own marking."""

import re
from pathlib import Path

import numpy as np
import pytest

from coursekit.drills import _questions
from tests.chapters.practice import FOLDER, drills, each
from tests.coursekit.drills.marker import marks, variations

pytestmark = pytest.mark.any_version
each_derivation = each("derivations")


def lines(chapter, name):
    """Each line's words, and its stored answer."""
    drill = drills(chapter)[name]
    answers = drill.variant(drill.stored()[0])["answers"]
    return list(zip(drill.asked.values(), answers, strict=True))


def sides(markdown):
    """Each side of each formula."""
    formulas = re.findall(r"\$+([^$]+)\$+", re.sub(r"\\(begin|end)\{aligned\}|&", "", markdown))
    return {side for tex in formulas for side in re.split(r"(?<!_\{\w)=|\\[lg]e\b|\\\\", tex)}


@each_derivation
def test_each_printed_line_has_the_value_that_python_found(chapter, name):
    cases = [(answer, [asked.model]) for asked, answer in lines(chapter, name)]
    assert len(cases) >= 2
    assert marks(cases) == [{"result": "right"}] * len(cases)


@each_derivation
def test_copying_the_question_or_an_earlier_line_is_no_answer(chapter, name):
    seen, cases = drills(chapter)[name].question, []
    for asked, answer in lines(chapter, name):
        seen += f" {asked.label}"
        if np.any(np.abs(np.concatenate([np.ravel(v) for v in answer["values"]])) > 1e-9):
            cases += [(answer, [side]) for side in sides(seen)]
        seen += f" {asked.model}"
    found = zip(cases, marks(cases), strict=True)
    assert [texts for (_, texts), mark in found if mark["result"] == "right"] == []


@each_derivation
def test_each_slip_has_a_value_of_its_own_and_each_line_a_reason(chapter, name):
    for asked, answer in lines(chapter, name):
        every = [answer["values"], *(values for values, _ in answer["slips"])]
        flat = [np.concatenate([np.ravel(value) for value in values]) for values in every]
        assert len({str(values.round(6) + 0) for values in flat}) == len(every)
        assert len(every) == 1 + len(asked.slips)
        assert len(set(asked.claims)) >= 3
        sizes = [np.abs(value).max() for value in answer["values"]]
        assert max(sizes) < 1e-9 or 1e-4 < np.median(sizes) <= max(sizes) < 1e7


@each_derivation
def test_each_rewritten_line_is_right_and_each_with_one_slip_is_wrong_by_name(chapter, name):
    models = [(answer | {"without": {}}, asked.model) for asked, answer in lines(chapter, name)]
    equal, slips, names = [], [], []
    for (answer, _), made in zip(models, variations(models, 30), strict=True):
        equal += [(answer, [text]) for text in made["equal"]]
        slips += [(answer, [text]) for text, _ in made["slips"]]
        names += [words for _, words in made["slips"]]
    assert len({text for _, (text,) in equal}) > 10
    assert slips
    found = zip(equal, marks(equal), strict=True)
    assert [(text, mark) for (_, text), mark in found if mark["result"] != "right"] == []
    assert [
        (text, mark)
        for (_, text), words, mark in zip(slips, names, marks(slips), strict=True)
        if mark["result"] != "wrong" or words not in mark.get("note", words)
    ] == []


@each_derivation
def test_lines_that_were_typed_from_the_question_alone(chapter, name):
    """`typed.tsv` is model-written, in the notations of several kinds of student."""
    keys = dict(
        zip(drills(chapter)[name].asked, (key for _, key in lines(chapter, name)), strict=True)
    )
    table = Path(__file__).with_name("typed.tsv").read_text(encoding="utf-8").splitlines()
    rows = [row.split("\t")[2:] for row in table if row.startswith(f"{chapter}\t{name}\t")]
    assert rows
    found = marks([(keys[line], [text]) for line, _, text in rows])
    assert [
        (row, mark) for row, mark in zip(rows, found, strict=True) if mark["result"] != row[1]
    ] == []


def printed(item):
    """All that a paper shows of it."""
    if item.kind == "question":
        return " ".join([item.stem, *item.options])
    lines = [text.split(" ✗ ")[0] for asked in item.asked.values() for text in asked.slips.values()]
    labels = [text for asked in item.asked.values() for text in (asked.label, *asked.options)]
    return " ".join([item.question, *labels, *lines * (item.kind == "proof")])


@each_derivation
def test_it_is_kept_apart_from_each_task_that_prints_one_of_its_lines(chapter, name):
    items = [*drills(chapter).values(), *_questions.load(FOLDER / f"{chapter}.ipynb")]
    assert {other for item in items for other in item.apart} <= {item.name for item in items}
    kept = {
        name,
        *drills(chapter)[name].apart,
        *(item.name for item in items if name in item.apart),
    }
    shown = [
        (item.name, side)
        for item in items
        if item.name not in kept
        for side in sides(printed(item))
    ]
    long = [key | {"without": {}} for asked, key in lines(chapter, name) if len(asked.model) > 9]
    pairs = [(key, other, side) for key in long for other, side in shown if len(side.strip()) > 7]
    found = marks([(key, [side]) for key, _, side in pairs])
    assert [
        pair[1:] for pair, mark in zip(pairs, found, strict=True) if mark["result"] == "right"
    ] == []
