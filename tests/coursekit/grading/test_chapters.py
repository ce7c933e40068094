"""Each chapter's assignment, from hand-out to grades."""

import html

import nbformat
import pytest

from coursekit.course import CHAPTERS, ROOT
from coursekit.exercises import markers
from coursekit.exercises.masters import parse
from tests.coursekit.grading.classroom import Course, stripped

pytestmark = pytest.mark.slow


def secrets(source, region, public):
    """The longer lines of `source` that are in such a region, and nowhere in `public`."""
    lines = set(markers.unmarked(source).splitlines())
    lines -= set(markers.replace(source, region).splitlines())
    return [line.strip() for line in lines if len(line.strip()) > 25 and line.strip() not in public]


@pytest.mark.parametrize("seed", ["book", "spring 2031", "秋季"])
@pytest.mark.parametrize("name", CHAPTERS)
def test_the_solution_gets_full_marks_and_the_blank_none(name, seed, tmp_path):
    master = parse(nbformat.read(ROOT / "chapters" / "exercises" / f"{name}.ipynb", 4))
    exercises = master.exercises
    course = Course(tmp_path, name)
    course.assign("--seed", seed)
    course.hand_in("blank.ipynb", course.blank())
    course.hand_in("solved.ipynb", course.solved())
    if seed == "book":
        course.hand_in("stripped.ipynb", stripped(course.solved()))
    course.grade()

    blank, solved, *others = course.rows()
    assert all(list(row.values())[2:] == list(solved.values())[2:] for row in others)
    total = str(sum(e.checked_points + e.written_points for e in exercises))
    ids = [exercise.id for exercise in exercises]
    assert list(blank) == ["student", "file", "status", "score", "max_score", *ids]
    assert list(blank.values()) == ["blank", "blank.ipynb", "graded", "0", total, *"0" * len(ids)]
    assert [solved[e.id] for e in exercises] == [str(e.checked_points or "") for e in exercises]
    if seed == "book":  # a mark given by hand owes nothing to the seed
        for exercise in filter(lambda exercise: exercise.written_points, exercises):
            course.mark("solved", f"{exercise.id}--written", exercise.written_points)
        course.grade()
        assert [course.rows()[1][key] for key in ("status", "score")] == ["graded", total]

    public = [cell.source for cell in master.preamble]
    for e in exercises:
        public += [e.task, e.hint, *(cell.source for cell in e.given)]
        public += [markers.replace(e.answer, markers.SOLUTION)]
        public += [markers.replace(e.check, markers.HIDDEN)]
    public = "\n".join(public)
    answers = "\n".join(exercise.answer for exercise in exercises)
    hidden = [line for e in exercises for line in secrets(e.check, markers.HIDDEN, public)]
    worked = [line for e in exercises for line in secrets(e.answer, markers.SOLUTION, public)]
    worked += [exercise.solution for exercise in exercises]
    assert hidden
    handout = "\n".join(cell.source for cell in course.blank().cells)
    assert f'SEED = "{seed}"' in handout and "BEGIN" not in handout
    page = {s: html.unescape(course.feedback(s).read_text("utf-8")) for s in ("blank", "solved")}
    assert [line for line in hidden + worked if line in handout + page["blank"]] == []
    assert [line for line in hidden if line in page["solved"] and line not in answers] == []
