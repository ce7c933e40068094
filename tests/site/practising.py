"""Answers drills and questions in a page, with the answers that Python has for them."""

import copy
from graphlib import TopologicalSorter

import numpy as np

from coursekit import course
from coursekit.drills.items import items
from tests.chapters.practice import drills, on_the_grid


def variants(name):
    """`name` is as a browser stores it: CHAPTER:drill-NAME or CHAPTER:question-NAME."""
    chapter, _, cell = name.partition(":")
    folder = "chapters/practice" if cell.startswith("drill-") else "chapters"
    return items(course.ROOT / folder / f"{chapter}.ipynb")[name]["variants"]


def solved(name, number=0):
    """A variant whose answers also have what a reader enters: a line's `tex`, and a `drawing`."""
    variant, (chapter, _, own) = copy.deepcopy(variants(name)[number]), name.partition(":drill-")
    if own:
        drill = drills(chapter)[own]
        answers = drill.answers(drill.stored()[number]).values()
        for key, asked, answer in zip(
            variant["answers"], drill.asked.values(), answers, strict=True
        ):
            key["tex"] = asked.model
            if "frame" in key:
                key["drawing"] = on_the_grid(answer, answer.value)
    return variant


def fill(box, variant, right=True):
    """Every answer right, or every answer wrong."""
    box.wait_for()
    for field, answer in zip(box.locator(".drill-answer").all(), variant["answers"], strict=True):
        fill_one(field, answer, right)


def fill_one(field, answer, right=True):
    """Only a pick or a number can be filled in wrongly."""
    if answer["kind"] == "pick":
        index = int(answer["values"][0])
        field.locator(f"[value='{index if right else int(not index)}']").check()
    elif answer["kind"] == "formula":
        field.get_by_role("textbox").fill(answer["tex"])
        field.locator(f"[value='{answer['because']}']").check()
    elif answer["kind"] == "order":
        for line in order(answer):
            field.locator(f"[data-line='{line}'] [data-move=across]").click()
    elif answer["kind"] == "written":
        field.get_by_role("textbox").fill("In my own <words>.")
    elif "frame" in answer:
        for i, curve in enumerate(answer["drawing"]):
            if len(answer["drawing"]) > 1:
                field.locator(f"[data-series='{i}']").click()
            for point in curve:
                field.locator("svg").click(position=place(field, answer, point))
    else:
        for i, value in enumerate(answer["values"]):
            field.locator("input").nth(i).fill(str(value) if right else f"{-1234.5 * 7**i}")


def order(answer):
    true = {line: needs for line, needs in enumerate(answer["needs"]) if not answer["flaws"][line]}
    return list(TopologicalSorter(true).static_order())


def place(field, answer, point):
    """Where a point is in its plot, in the screen's pixels."""
    frame, svg = answer["frame"], field.locator("svg")
    scale = svg.bounding_box()["width"] / svg.evaluate("svg => svg.viewBox.baseVal.width")
    across, up = (np.array(point) - frame["low"]) / frame["step"] / frame["squares"]
    left, top, width, height = frame["box"]
    return {"x": (left + across * width) * scale, "y": (top + (1 - up) * height) * scale}


def press(box, name):
    box.get_by_role("button", name=name, exact=True).click()


def solve(box, variant, right=True):
    fill(box, variant, right)
    press(box, "Check")
