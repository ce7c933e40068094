"""Late work, and the table in which the instructor makes exceptions."""

import re
from datetime import datetime, timedelta

import pytest

from tests.coursekit.grading.classroom import PNG, PROOF, cell, zip_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("each_notebook_runs_once")]

ROSTER = "ID,Name\n01,Ana\n02,Bo\n03,Cy\n"


def test_a_file_that_was_on_time_but_nobodys_stays_on_time(course):
    course.hand_in("04.ipynb", course.coded())
    assert "fits nobody" in course.grade(None, *course.roster(ROSTER), "--late-penalty", "1")
    course.hand_in("01.ipynb", course.coded())
    course.grade(None, *course.roster(ROSTER + "04,Di\n"), "--late")
    assert course.uploaded() == {"01": "5", "02": "", "03": "", "04": "6"}


def test_an_extension_a_waiver_and_an_excuse(course):
    attempt = "HW_{}_attempt_2027-03-0{}-10-00-00_a.ipynb".format
    files = {attempt(user, day): course.coded() for user, day in (("01", 2), ("02", 5), ("03", 5))}
    options = "--due", "2027-03-01 23:59", "--late-penalty", "2"
    course.grade(course.batch("all", files), *course.roster(ROSTER), *options)
    assert course.uploaded() == {"01": "4", "02": "4", "03": "4"}
    course.adjust("1,spread,extension 2027-03-04 23:59,ill", "Bo,spread,Extension 2027-03-04 23:59")
    course.adjust("03,SPREAD,waived")
    course.grade()
    assert course.uploaded() == {"01": "6", "02": "4", "03": "6"}
    course.adjust("02,spread,penalty 0.5", "01,spread,excused")
    course.grade()
    course.term()
    assert course.uploaded() == {"01": "", "02": "5.5", "03": "6"}
    assert "\nAna,01,,0,0,spread: excused\n" in (course.root / "term.csv").read_text("utf-8")


def test_an_extension_lifts_the_penalty_of_undated_work_that_came_before_it_ended(course):
    files = {"ana.ipynb": course.coded(), "bo.ipynb": course.coded()}
    course.grade(course.batch("late", files), "--late", "--late-penalty", "2")
    tomorrow = f"{datetime.now() + timedelta(1):%Y-%m-%d %H:%M}"
    course.adjust(f"ana,spread,extension {tomorrow}", "bo,spread,extension 2020-01-01 00:00")
    course.grade()
    assert course.statuses()[0] == "graded" and course.scores()[0] == ("ana", "6")
    assert "add `bo,spread,waived` to adjustments.csv" in course.statuses()[1]


def test_with_a_due_date_undated_work_needs_a_look(course):
    files = {"01.ipynb": course.coded(), "hw1_2301_90002_Cy.ipynb": course.coded()}
    options = "--due", "2027-03-01 23:59", "--late-penalty", "2"
    course.grade(course.batch("all", files), *course.roster(ROSTER), *options)
    assert course.uploaded() == {"01": "", "02": "", "03": ""}
    assert all(status.startswith("needs a look") for status in course.statuses())
    course.adjust("01,spread,late")
    course.grade(None, "--due", "none")
    assert course.uploaded() == {"01": "4", "02": "", "03": "6"}


def test_a_late_plugin_is_not_passed_over_in_silence(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    course.hand_in("ana.ipynb", course.coded())
    assert "needs a look; late; look at this work: nbgrader's late" in course.grade(None, "--late")
    course.grade(None, "--late-penalty", "100%")
    assert course.statuses() == ["graded; late: 6 taken off"]


def test_the_rows_that_a_status_gives_settle_it(course):
    files = {"homework.ipynb": course.coded(), "01.ipynb": course.coded(), "01.rar": b"Rar!"}
    printed = course.grade(course.batch("all", files), *course.roster(ROSTER))
    assert course.uploaded() == {"01": "", "02": "", "03": ""}
    course.adjust(*(row.replace("ID", "02") for row in re.findall("add `(.+?)`", printed)))
    course.grade()
    assert course.uploaded() == {"01": "6", "02": "6", "03": ""}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Zoe,spread,waived", "'Zoe' is no student's ID or name"),
        ("01,sprad,waived", "no assignment 'sprad'"),
        ("01,spread,forgive", "'forgive' is no adjustment"),
        ("01,spread,extension 3/4/2027", "give a day and a time"),
        ("01,spread,owns other.ipynb", "no file for spread is called 'other.ipynb'"),
    ],
)
def test_a_row_that_cannot_be_followed_is_refused(course, row, cause):
    course.hand_in("01.ipynb", course.coded())
    course.adjust(row)
    printed = course.grade(None, *course.roster(ROSTER), status=1)
    assert "adjustments.csv, row 2: " in printed and cause in printed
    assert not course.table.exists()


def test_a_photo_goes_with_the_notebook_beside_it_or_the_zip_that_is_claimed(course):
    own = zip_of({"a.ipynb": course.coded(), "IMG_9.png": PNG})
    files = {"x/01.ipynb": course.coded(), "x/IMG_8.png": PNG, "homework.zip": own}
    printed = course.grade(course.batch("all", files), *course.roster(ROSTER))
    (row,) = set(re.findall("add `(.+?)`", printed))
    course.adjust(row.replace("ID", "02"))
    course.grade()
    assert [status[-9:] for status in course.statuses()] == ["IMG_8.png", "IMG_9.png"]


@pytest.mark.parametrize(("choice", "score"), [(0, "8"), (1, "2")])
def test_a_sequel_with_one_forgotten_answer_wipes_nothing_unasked(course, choice, score):
    course.grade(course.batch("first", {"01.ipynb": course.coded()}), *course.roster(ROSTER))
    sequel = course.blank()
    cell(sequel, "nearest--written").source = PROOF
    printed = course.grade(course.batch("second", {"01.ipynb": sequel}))
    course.mark("Ana_01", "nearest--written", 2)
    course.grade()
    assert course.uploaded()["01"] == ""
    course.adjust(re.findall("add `(.+?)`", printed)[choice])
    course.grade()
    assert course.uploaded()["01"] == score


def test_a_mended_copy_of_late_work_is_not_taken_as_on_time(course):
    course.grade(course.batch("late", {"ana.ipynb": b"{"}), "--late", "--late-penalty", "1")
    course.grade(course.batch("mended", {"ana.ipynb": course.coded()}))
    assert "nothing says for sure when" in course.statuses()[0]


def test_a_later_file_that_may_be_theirs_holds_a_score_back(course):
    roster = course.roster(ROSTER + "04,Ana\n")
    course.grade(course.batch("first", {"01.ipynb": course.half_coded()}), *roster)
    course.grade(course.batch("second", {"Ana.ipynb": course.coded()}))
    assert course.uploaded()["01"] == "" and "Ana.ipynb may be theirs" in course.statuses()[1]
    course.adjust("04,spread,owns Ana.ipynb")
    course.grade()
    assert course.uploaded() == {"01": "4", "02": "", "03": "", "04": "6"}


def test_a_row_may_be_for_a_whole_section(course):
    files = {"01.ipynb": course.coded(), "02.ipynb": course.coded()}
    course.adjust("02，spread，penalty 10%", "roster,spread,undated")
    course.grade(course.batch("all", files), *course.roster(ROSTER), "--due", "2027-03-01 23:59")
    assert course.uploaded() == {"01": "6", "02": "5", "03": ""}
