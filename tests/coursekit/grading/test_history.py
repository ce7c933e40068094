"""Which of a student's notebooks counts, when several folders are graded."""

from datetime import datetime
from itertools import permutations
from unittest import mock

import pytest

from coursekit.grading.intake.arrivals import arrivals, newest_first
from coursekit.grading.store.log import Batch, Log, Upload
from tests.coursekit.grading.classroom import PROOF, Course, zipped

pytestmark = pytest.mark.usefixtures("each_notebook_runs_once")


@pytest.mark.parametrize(
    "oldest_first",
    [
        [f"li_1041_{number}_a.ipynb" for number in (9999, 90001, 90002)],
        [f"HW_li_attempt_2027-{day}-10-00-00_a.ipynb" for day in ("02-28", "03-01", "03-02")],
        [f"作业_li_尝试_2027-{day}-10-00-00_a.ipynb" for day in ("02-28", "03-01")],
        [f"1-2 - Li - {t}/a.ipynb" for t in ("9 mars 2027 0900", "1 avril 2027 1100")],
        [f"1-2 - Li - {t}/a.ipynb" for t in ("Mar 9, 2027 900 AM", "Apr 1, 2027 1100 AM")],
    ],
)
def test_the_newest_upload_counts_in_every_order(oldest_first, tmp_path):
    for paths in permutations(oldest_first):
        for batches in ("abc", "aaa"):
            log = Log(tmp_path)
            for path, place in zip(paths * 2, batches * 2, strict=False):
                log.entries.append(
                    Batch("hw", place, (Upload(path, content=path),), datetime.now())
                )
            assert [group[0].path for group in newest_first(arrivals(log, "hw"))] == oldest_first[
                ::-1
            ]


@pytest.mark.slow
def test_last_weeks_download_displaces_nothing_even_under_an_old_name(course):
    right = course.batch("right", {"wang_1041_90002_spread.ipynb": course.solved()})
    wrong = course.batch("wrong", {"li_1041_90001_spread.ipynb": course.poor()})
    course.grade(right)
    course.mark("wang_1041", "nearest--written", 2)
    assert "also handed in wang_1041_90002_spread.ipynb" in course.grade(wrong)
    assert course.scores() == [("wang", "8"), ("wang", "")]
    course.grade(right, "--undo")
    assert course.scores() == [("li", "6")]
    assert "replaces a file" in course.grade(right)
    assert course.scores() == [("li", "8")]


@pytest.mark.slow
def test_a_run_is_undone_and_marks_given_by_hand_survive_it(course):
    right = course.batch("right", {"ana.ipynb": course.solved(), "bo.ipynb": course.poor()})
    other = course.solved({"scatter--answer": "pass", "nearest--written": PROOF + " So."})
    files = {"ana.ipynb": other, "bo.ipynb": course.poor(), "cy.ipynb": other, "di.pdf": b"%PDF"}
    wrong = course.batch("wrong", files)
    course.grade(right)
    course.mark("ana", "nearest--written", 2, "Good.")
    assert "came from" in course.grade(wrong, "--undo", status=1)
    assert "replaces a file" in course.grade(wrong)
    assert "Passed over, for a later folder or zip (1): ana.ipynb" in course.grade(right)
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
def test_a_roster_joins_the_rows_of_one_student(course):
    course.grade(course.batch("first", {"Ana Lee.ipynb": course.poor()}))
    course.mark(course.feedback("Ana*").parts[-3], "nearest--written", 2)
    second = course.batch("second", {"0071.ipynb": course.solved(), "Zoe.ipynb": course.poor()})
    course.grade(second)
    assert len(course.scores()) == 3
    printed = course.grade(second, *course.roster("ID,Name\n0071,Ana Lee\n"))
    assert course.scores() == [("Ana Lee", "8"), ("Zoe", "4")]
    assert "In no section, so in no upload (1): Zoe" in printed
    course.mark("Ana_Lee_0071", "variances--written", 0)
    course.grade(second)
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
    notebook = course.hand_in("Ana.ipynb", course.coded())
    printed = course.grade(notebook, *course.roster("ID,Name,spread\n7,Ana,EX\n"))
    assert "Ana (7), from EX to 6" in printed
    course.mark("Ana_7", "nearest--written", 20)
    assert "you gave 20 of 2" in course.grade(notebook) and course.uploaded() == {"7": ""}


@pytest.mark.slow
def test_a_file_that_is_renamed_takes_its_marks_to_its_right_owner(course):
    wrong = course.hand_in("7.ipynb", course.coded({"nearest--written": PROOF}))
    course.grade(None, *course.roster("ID,Name\n7,Ana\n8,Bo\n"), "--late-penalty", "1")
    course.mark("Ana_7", "nearest--written", 2, "Good.")
    wrong.rename(wrong.with_stem("8"))
    course.grade(None, "--late")
    assert course.uploaded() == {"7": "", "8": "8"}
    assert "Good." in course.feedback("*").read_text("utf-8")


@pytest.mark.slow
def test_the_term_has_the_scores_of_work_graded_before_there_was_a_roster(course):
    course.grade(course.batch("first", {"Ana.ipynb": course.coded(), "Bo.ipynb": course.coded()}))
    second = Course(course.home, "hw2")
    second.assign("--from", "lda:merge")
    second.hand_in("Ana.ipynb", second.blank())
    second.grade(None, *second.roster("ID,Name\n7,Ana\n"))
    course.term()
    _, *rows = (course.root / "term.csv").read_text("utf-8").splitlines()
    assert [row.split(",")[:4] for row in rows] == [["Ana", "7", "0", "6"], ["Bo", "", "", "6"]]


@pytest.mark.slow
def test_a_file_that_is_put_back_counts_again(course):
    course.grade(course.batch("all", {"7.ipynb": course.coded()}), *course.roster("ID,Name\n7,A\n"))
    second = course.hand_in("7 A v2.ipynb", course.half_coded())
    course.grade()
    assert course.uploaded() == {"7": "4"}
    second.unlink()
    course.grade()
    assert course.uploaded() == {"7": "6"}


@pytest.mark.slow
def test_an_interrupted_undo_is_finished_by_repeating_it(course):
    for name in ("ana", "bo"):
        course.hand_in(f"{name}.ipynb", course.coded())
        course.grade()
    stop = mock.patch("coursekit.grading.reports.table.write", side_effect=KeyboardInterrupt)
    with stop, pytest.raises(SystemExit):
        course.grade(None, "--undo")
    course.grade(None, "--undo")
    assert course.scores() == [("ana", "6")]
    course.grade(None, "--undo")
    assert course.scores() == []


@pytest.mark.slow
def test_a_mark_goes_with_the_notebook_that_has_its_answer(course):
    proof, code = course.coded({"nearest--written": PROOF}), course.coded()
    code.cells = [cell for cell in code.cells if not cell.id.startswith("nearest")]
    course.grade(course.batch("a", {"1001.ipynb": proof}), *course.roster("ID,Name\n1001,Li\n"))
    course.grade(course.batch("b", {"Li.ipynb": code}))
    course.mark("Li_1001", "nearest--written", 2)
    course.adjust("2001,spread,owns Li.ipynb")
    course.grade(None, *course.roster("ID,Name\n2001,Li\n", name="B"))
    assert course.scores() == [("Li (1001)", "8"), ("Li (2001)", "6")]
