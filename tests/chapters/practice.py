"""The course's drills, for the tests of each kind."""

import functools
import importlib
import inspect
from itertools import combinations, islice, product

import numpy as np
import pytest

from coursekit import course
from coursekit.drills import Heights, Line, Marks, _notebook, prose

FOLDER = course.ROOT / "chapters"
GROUPS = {
    "calculations": "calculation",
    "derivations": "derivation",
    "proofs": "proof",
    "sketches": "sketch",
    "short-answers": "explain",
}


def under(group):
    """The chapter and the name of each drill under the heading that has this ID."""
    found = []
    for path in sorted(FOLDER.glob("practice/*.ipynb")):
        heading = None
        for cell, _, _ in _notebook.cells(path):
            heading = cell if cell in GROUPS else heading
            if heading == group and cell.startswith("drill-"):
                found.append((path.stem, cell.removeprefix("drill-")))
    return found


def each(group):
    return pytest.mark.parametrize(("chapter", "name"), under(group))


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
    assert set(needed) <= prose.gaps(shown) | {"plot"}
    given = {key: np.asarray(drawn[key])[()] for key in needed if key != "plot"}
    for key, value in given.items():
        if value.dtype.kind == "f" and f"[[{key}:/]]" not in shown:
            assert rounding(4)(value) == pytest.approx(value, rel=1e-9), f"{key} shows rounded"
    plots = [answer.plot for answer in drill.answers(drawn).values() if hasattr(answer, "plot")]
    return solve(r, **given, **({"plot": plots[0]} if "plot" in needed else {}))


def on_the_grid(answer, value):
    """The points of each curve that a reader who means `value` would place."""
    plot = answer.plot
    points = plot.low + plot.step * np.array(list(product(*map(range, plot.squares + 1))))
    if isinstance(answer, Line):
        start, end = np.asarray(value, dtype=float)
        along = (end - start) / np.linalg.norm(end - start)
        off = (points - start) @ [-along[1], along[0]]
        first, second = np.array(list(combinations(np.argsort(abs(off))[:12], 2))).T
        tilts = abs(off[first] - off[second]) / np.hypot(*(points[first] - points[second]).T)
        best = np.argmin(2 * tilts + np.maximum(abs(off[first]), abs(off[second])))
        return [points[[first[best], second[best]]]]
    if isinstance(answer, Marks):
        return [plot.points[np.atleast_2d(value)[-1]]]
    if isinstance(answer, Heights):
        steps = np.round((np.atleast_2d(value) - plot.low[1]) / plot.step[1])
        assert 0 <= steps.min() <= steps.max() <= plot.squares[1]
        heights = plot.low[1] + steps * plot.step[1]
        return [np.column_stack([np.unique(points[:, 0]), row]) for row in heights]
    return [value]
