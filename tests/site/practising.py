"""Answers drills and questions in a page, with the answers that Python has for them."""

from coursekit import course
from coursekit.drills.items import items


def variants(name):
    """`name` is as a browser stores it: CHAPTER:drill-NAME or CHAPTER:question-NAME."""
    chapter, _, cell = name.partition(":")
    folder = "chapters/practice" if cell.startswith("drill-") else "chapters"
    return items(course.ROOT / folder / f"{chapter}.ipynb")[name]["variants"]


def fill(box, variant, right=True):
    """Every answer right, or every answer wrong."""
    box.wait_for()
    for field, answer in zip(box.locator(".drill-answer").all(), variant["answers"], strict=True):
        inputs = field.locator("input")
        if answer["kind"] == "pick":
            index = int(answer["values"][0])
            inputs.nth(index if right else int(not index)).check()
        else:
            for i, value in enumerate(answer["values"]):
                inputs.nth(i).fill(str(value) if right else f"{-1234.5 * 7**i}")


def press(box, name):
    box.get_by_role("button", name=name, exact=True).click()


def solve(box, variant, right=True):
    fill(box, variant, right)
    press(box, "Check")
