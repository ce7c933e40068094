"""Which of a student's notebooks counts, when several folders are graded."""

from itertools import permutations

import pytest

from coursekit.grading import _history
from tests.coursekit.grading.classroom import PROOF, zipped


@pytest.mark.parametrize(
    "oldest_first",
    [
        [f"li_1041_{number}_a.ipynb" for number in (9999, 90001, 90002)],
        [f"HW_li_attempt_2027-{day}-10-00-00_a.ipynb" for day in ("02-28", "03-01", "03-02")],
        [f"1-2 - Li - {t}/a.ipynb" for t in ("Mar 9, 2027 900 AM", "Apr 1, 2027 1100 AM")],
    ],
)
def test_the_newest_upload_counts_in_every_order(oldest_first):
    for paths in permutations(oldest_first):
        for batches in ("abc", "aaa"):
            uploads = []
            for path, batch in zip(paths * 2, batches * 2, strict=False):
                uploads = _history.added(uploads, path, f"digest of {path}", batch)
            assert _history.counting(uploads).path == oldest_first[-1]


@pytest.mark.slow
def test_last_weeks_download_displaces_nothing_even_under_an_old_name(course):
    right = course.batch("right", {"wang_1041_90002_spread.ipynb": course.solved()})
    wrong = course.batch("wrong", {"li_1041_90001_spread.ipynb": course.poor()})
    course.grade(right)
    course.mark("wang_1041", "nearest--written", 2)
    assert "wang_1041_90002_spread.ipynb is newer" in course.grade(wrong)
    assert course.scores() == [("wang", "8")]
    course.grade(right, "--undo")
    assert course.scores() == [("li", "6")]
    assert "Replaced the work of wang" in course.grade(right)
    assert course.scores() == [("wang", "8")]


@pytest.mark.slow
def test_a_run_is_undone_and_marks_given_by_hand_survive_it(course):
    right = course.batch("right", {"ana.ipynb": course.solved(), "bo.ipynb": course.poor()})
    other = course.solved({"scatter--answer": "pass", "nearest--written": PROOF + " So."})
    files = {"ana.ipynb": other, "bo.ipynb": course.poor(), "cy.ipynb": other, "di.pdf": b"%PDF"}
    wrong = course.batch("wrong", files)
    course.grade(right)
    course.mark("ana", "nearest--written", 2, "Good.")
    assert "came from" in course.grade(wrong, "--undo", status=1)
    assert "Replaced the work of ana" in course.grade(wrong)
    assert "give that one with --undo" in course.grade(right)
    right.rename(course.home / "moved")
    course.grade(wrong, "--undo")
    assert course.scores() == [("ana", "8"), ("bo", "4")]
    assert course.row("ana.ipynb")["status"] == "needs marking: variances"
    assert "Good." in course.feedback("ana").read_text("utf-8")
    assert len(list(course.root.glob("feedback/*/spread/*.html"))) == 2
    with course.gradebook() as book:
        assert {entry.student_id for entry in book.assignment_submissions("spread")} == {
            "ana",
            "bo",
        }

    course.grade(right, "--undo")
    assert course.scores() == []
    course.grade(course.home / "moved")
    assert course.scores() == [("ana", "8"), ("bo", "4")]


@pytest.mark.slow
def test_a_roster_joins_the_rows_that_guessing_split(course):
    course.grade(course.batch("first", {"Ana Lee.ipynb": course.poor()}))
    course.mark("Ana_Lee-" + _history.digest("Ana Lee")[:6], "nearest--written", 2)
    second = course.batch("second", {"0071.ipynb": course.solved(), "Zoe.ipynb": course.poor()})
    course.grade(second)
    assert len(course.scores()) == 3
    printed = course.grade(second, *course.roster("ID,Name\n0071,Ana Lee\n"))
    assert course.scores() == [("Ana Lee", "8"), ("Zoe", "4")]
    assert "Left out, with no row of their own (1): Zoe" in printed
    assert course.upload.read_bytes() == b"ID,Name,spread\n0071,Ana Lee,8\n"


@pytest.mark.slow
def test_downloads_saved_under_one_name_are_told_apart(course):
    def download(files, *options):
        return course.grade(zipped(course.home / "submissions.zip", files), *options)

    on_time = {"ana.ipynb": course.solved(), "bo.ipynb": course.poor()}
    later = on_time | {"cy.ipynb": course.solved()}
    download(on_time, "--late-penalty", "1")
    download(later, "--late")
    right = [("ana", "6"), ("bo", "4"), ("cy", "5")]
    assert course.scores() == right
    wrong = {"ana.ipynb": course.poor(), "di.ipynb": course.poor()}
    download(wrong)
    assert "Repeat --undo" in download(wrong, "--undo")
    assert course.scores() == right
    download(wrong)
    download(later)
    assert course.scores() == [*right, ("di", "4")]


@pytest.mark.slow
def test_one_notebook_is_graded_and_odd_marks_are_pointed_out(course):
    notebook = course.hand_in("Ana.ipynb", course.solved())
    printed = course.grade(notebook, *course.roster("ID,Name,spread\n7,Ana,EX\n"))
    assert "Ana, from EX to 6" in printed
    course.mark("Ana_7", "nearest--written", 20)
    assert "nearest has over full marks" in course.grade(notebook)
