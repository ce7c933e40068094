"""From each platform's download and export to what its importer would take from our files.

The importers below follow Canvas's `gradebook_importer.rb` and `assignment.rb`, Moodle's
`importgradeslib.php` and `importziplib.php`, and Blackboard's and Brightspace's help pages.
"""

import csv
import io
import re
import shutil
import zipfile

import pytest

from tests.coursekit.grading.classroom import PROOF, Course, cell, zipped

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("each_notebook_runs_once")]

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (70),Week 2: Spread (71),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,100.00,(read only)
"Li, Wei",1041,00123,wli,A,4.50,,90.00
"Li, Wei",1042,00124,wli2,A,EX,,
"Chen, Bo",1043,00125,bchen,B,,,
"Diaz, Eva",1044,00126,ediaz,B,3.00,EX,60.00
"Student, Test",1099,,abc,A,,,
"""
MOODLE = """\
\ufeffID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,\
"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)",Feedback
Teilnehmer/in501,"Li Wei",wli@example.org,Abgegeben,,"10,00",Ja,"Mo, 1. März 2027, 23:59",-,Gut
Teilnehmer/in502,"Li Wei",wli2@example.org,Abgegeben,,"10,00",Ja,"Di, 2. März 2027, 00:10",-,
Teilnehmer/in503,"Bo Chen",bo@example.org,Abgegeben,,"10,00",Ja,"Di, 2. März 2027, 00:10",-,
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"Availability"\t\
"Total [Total Pts: up to 20 Score] |880"\t"HW_2 [Total Pts: 20 Score] |881"\r
"Li"\t"Wei"\t"li_wei"\t"00123"\t"2027-03-01 10:00:00"\t"Yes"\t""\t""\r
"王"\t"伟"\t"wei"\t"00124"\t""\t"Yes"\t""\t""\r
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,\
Spread Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\r
#00123,#alee,Lee,Ana,,#\r
#00124,#wli,Li,Wei,,#\r
#00125,#wli2,Li,Wei,,#\r
"""


def uploaded(course, encoding="utf-8-sig", delimiter=","):
    text = course.upload.read_bytes().decode(encoding)
    return list(csv.DictReader(io.StringIO(text), delimiter=delimiter))


def canvas_import(course):
    """The grades by user. A blank one would erase the grade that Canvas has."""
    possible, *rows = uploaded(course)
    *identity, column = possible
    assert identity == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert (possible["Student"], column[-4:], possible[column]) == (
        "Points Possible",
        "(71)",
        "100.00",
    )
    return {row["ID"]: row[column] for row in rows}


def moodle_import(course):
    """The grades by participant. The importer needs three columns, and overwrites comments."""
    rows = uploaded(course)
    assert {"ID", "Bewertung", "Zuletzt geändert (Bewertung)"} <= set(rows[0])
    assert "Feedback" not in rows[0] and {row["Zuletzt geändert (Bewertung)"] for row in rows} == {
        "-"
    }
    return {row["ID"].removeprefix("Teilnehmer/in"): row["Bewertung"] for row in rows}


def pages(course):
    with zipfile.ZipFile(course.root / "feedback" / f"{course.name}.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def total(page):
    return "".join(re.findall(r"(\S+) of 10 points", page.replace(">", " ")))


def test_canvas(course):
    files = {
        "liwei_1041_90001_spread.ipynb": course.coded(),
        "wangwei_LATE_1042_90002_spread-1.ipynb": course.poor(),
        "chenbo_1043_90003_spread.ipynb": b"",
        "diazeva_2000_90004_spread.ipynb": course.solved(),
    }
    download = zipped(course.home / "submissions.zip", files)
    options = "--late-penalty", "15%", "--due", "2020-01-01 00:00"
    printed = course.grade(download, *course.roster(CANVAS), *options)
    assert canvas_import(course) == {"1041": "60", "1042": "", "1043": ""}
    assert "90004_spread.ipynb: not graded: it fits nobody on the roster" in printed
    assert "Handed in nothing (1): Diaz, Eva (00126)\n" in printed
    assert "It leaves the grades of: Diaz, Eva (00126)" in printed
    comments = {
        tuple(part for part in name.split("_") if part.isdigit())[:2]: total(page)
        for name, page in pages(course).items()
    }
    assert comments == {("1041", "90001"): "6", ("1042", "90002"): "2.5", ("1043", "90003"): ""}
    late = pages(course)["wangwei_LATE_1042_90002_spread-1.ipynb.html"]
    assert "Late penalty: 1.5 taken off the 4 that you earned." in late

    course.mark("Li_Wei_00124", "nearest--written", 2)
    course.mark("Li_Wei_00124", "variances--written", 2)
    course.adjust("00125,spread,excused")
    course.grade(download)  # with the roster and the penalty remembered
    assert canvas_import(course) == {"1041": "60", "1042": "65", "1043": "EX"}

    for faulty in (CANVAS.replace("Spread", "Other"), CANVAS.replace("100.00", "0")):
        assert "There is no file to upload" in course.grade(download, *course.roster(faulty))
        assert not course.upload.exists()
    assert '"Essay (70)"' in course.grade(download, "--column", "Quiz", status=1)


def test_moodle_in_another_language_and_through_a_term(course):
    files = {
        "Li Wei_501_assignsubmission_file/spread.ipynb": course.coded(),
        "Li Wei_502_assignsubmission_file_/work/spread.ipynb": course.half_coded(),
        "Bo Chen_503_assignsubmission_onlinetext/onlinetext.html": b"Sorry",
    }
    first = zipped(course.home / "first.zip", files)
    options = "--due", "2027-03-01 23:59", "--late-penalty", "1"
    printed = course.grade(first, *course.roster(MOODLE), *options)
    assert moodle_import(course) == {"501": "6", "502": "3", "503": ""}
    assert "Handed in nothing (1): Bo Chen" in printed
    returned = {tuple(n.split("/")[0].split("_")[1:4]): total(p) for n, p in pages(course).items()}
    assert returned == {
        ("501", "assignsubmission", "file"): "6",
        ("502", "assignsubmission", "file"): "3",
    }

    second = Course(course.home, "hw2")  # for which Moodle numbers its participants afresh
    second.source.parent.mkdir()
    shutil.copy(course.source, second.source)
    work = course.poor()
    del work.metadata["coursekit"]
    second.hand_in("Li Wei_602_assignsubmission_file/a.ipynb", work)
    printed = second.grade()
    assert "fits several" in printed and "worksheet serves one assignment" in printed
    assert not second.upload.exists()
    second.grade(None, *second.roster(MOODLE.replace("in50", "in60")))
    assert moodle_import(second) == {"601": "", "602": "", "603": ""}
    course.grade(first)
    assert moodle_import(course) == {"501": "6", "502": "3", "503": ""}

    second.mark("Li_Wei_wli2@example.org", "nearest--written", 1.5)
    printed = course.term()
    assert (course.root / "term.csv").read_text("utf-8-sig").splitlines() == [
        "student,id,hw2 (10),spread (10),total,max_total,notes",
        "Bo Chen,bo@example.org,,,0,20,hw2: nothing handed in; spread: nothing handed in",
        "Li Wei,wli2@example.org,5.5,3,8.5,20,hw2: needs marking; spread: late: 1 taken off",
        "Li Wei,wli@example.org,,6,6,20,hw2: nothing handed in",
    ]
    assert printed.split("\n\n")[0].splitlines() == [
        "hw2: 1 graded, mean 5.5 of 10. Hardest first:",
        "    0%  scatter    1 failed with: `scatter` is not answered yet: "
        "fill in its cell and run it",
        "   75%  nearest",
        "  100%  widest",
        "     –  variances  1 still to be marked",
    ]


def test_an_old_worksheet_does_not_overrule_late(course):
    course.hand_in("Li Wei_501_assignsubmission_file/a.ipynb", course.coded())
    course.grade(None, *course.roster(MOODLE), "--due", "2027-03-01 23:59", "--late")
    assert "nothing says for sure when" in course.statuses()[0]


def test_worksheets_that_disagree_on_a_time_need_a_look(course):
    course.hand_in("Li Wei_501_assignsubmission_file/a.ipynb", course.coded())
    course.grade(None, *course.roster(MOODLE), "--due", "2027-03-01 23:59")
    assert course.statuses() == ["graded"]
    course.grade(None, *course.roster(MOODLE.replace("Mo, 1. März", "Fr, 5. März")))
    assert "nothing says for sure when" in course.statuses()[0]


def test_moodles_group_work_goes_to_the_groups_members_and_to_no_participant(course):
    header = (
        "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Last modified (grade)"
    )
    rows = [(501, "Cy", "Team B"), (502, "Ana", "Team A"), (503, "Bo", "Team A")]
    lines = [f"Participant {n},{name},{name}@example.org,,{team},,10,-" for n, name, team in rows]
    work = course.coded({"nearest--written": PROOF})
    course.hand_in("Team A_501_assignsubmission_file/a.ipynb", work)
    without = "\n".join([header, *lines]).replace("Team", "Set")
    assert "fits nobody" in course.grade(None, *course.roster(without))
    course.grade(None, *course.roster("\n".join([header, *lines])))
    course.mark("Ana_Ana@example.org", "nearest--written", 2)
    course.grade()
    assert [row["Grade"] for row in uploaded(course)] == ["", "8", "8"]
    course.mark("Bo_Bo@example.org", "nearest--written", 1)
    course.grade()
    assert [row["Grade"] for row in uploaded(course)] == ["", "8", "7"]


@pytest.mark.parametrize("word", ["attempt", "尝试"])
def test_blackboard(course, word):
    files, stub = {}, cell(course.blank(), "scatter--answer").source
    receipt = b"Submission Field:\nThere is no student submission text data for this assignment."
    for attempt, work in {
        f"li_wei_{word}_2027-03-01-09-00-00": course.coded(),
        f"li_wei_{word}_2027-03-01-23-59-30": course.coded({"scatter--answer": stub}),
        f"wei_{word}_2027-03-02-00-00-01": course.coded(),
    }.items():
        files |= {f"HW_2_{attempt}.txt": receipt, f"HW_2_{attempt}_spread.ipynb": work}
    roster = [*course.roster(BLACKBOARD, "utf-16"), "--roster-encoding", "utf-16"]
    options = ["--column", "HW_2", "--due", "2027-03-01 23:59", "--late-penalty", "1"]
    printed = course.grade(zipped(course.home / "gradebook.zip", files), *roster, *options)
    rows = uploaded(course, "utf-16", "\t")
    (column,) = (title for title in rows[0] if "|" in title)
    assert column.endswith("|881")
    assert {row["Username"]: row[column] for row in rows} == {"li_wei": "8", "wei": "10"}
    assert len(course.rows()) == 3 and "an older upload with more answers" in printed


def test_brightspace(course):
    files = {
        "index.html": b"<html>",
        "11-70 - Ana Lee - Mar 4, 2027 1130 AM/spread.ipynb": course.half_coded(),
        "11-70 - Ana Lee - Mar 4, 2027 130 PM/spread.ipynb": course.coded(),
        "12-70 - Wei Li - Mar 4, 2027 900 AM - spread 00124.ipynb": course.half_coded(),
        "13-70 - Wei Li - Mar 4, 2027 900 AM - spread.ipynb": course.coded(),
    }
    download = zipped(course.home / "Download.zip", files)
    options = "--due", "2027-03-04 12:00:00", "--late-penalty", "1.5"
    printed = course.grade(download, *course.roster(BRIGHTSPACE), *options)
    rows = uploaded(course)
    (column,) = (title for title in rows[0] if title.startswith("Spread Points Grade"))
    imported = {r["OrgDefinedId"]: r[column] for r in rows if r["End-of-Line Indicator"] == "#"}
    assert imported == {"#00123": "4.5", "#00124": "4", "#00125": ""}
    assert "fits several on the roster: Wei Li (00124) or Wei Li (00125)" in printed
    with course.gradebook() as book:
        assert book.find_submission("spread", "Ana_Lee_00123").late_submission_penalty == 1.5


def test_a_plain_table_from_excel_gains_a_column(course):
    course.hand_in("hw_1_20230001_张三.ipynb", course.coded({"nearest--written": PROOF}))
    stray = course.hand_in("作业.ipynb", course.half_coded())
    roster = course.roster(
        "学号;姓名;备注\r\n20230001;张三;好\r\n00002;=李四;\r\n3;王五;\r\n", "gbk"
    )
    course.grade(None, *roster, "--roster-encoding", "gbk")
    assert course.scores() == [("作业", ""), ("张三", "6")]
    stray.rename(stray.with_stem("00002"))
    course.mark("张三_20230001", "nearest--written", 1.5)
    course.grade()
    assert course.scores() == [("'=李四", "4"), ("张三", "7.5")]
    filled = "学号;姓名;spread\r\n20230001;张三;7,5\r\n00002;'=李四;4\r\n3;王五;\r\n"
    assert course.upload.read_bytes() == filled.encode("gbk")
    course.term()
    assert "\n'=李四,00002,4," in (course.root / "term.csv").read_text("utf-8")


def test_two_sections_with_a_namesake_keep_their_own_marks_uploads_and_absentees(course):
    a = course.batch("a", {"1001_Li Wei.ipynb": course.coded()})
    b = course.batch("b", {"2001_Li Wei.ipynb": course.half_coded()})
    roster_a = course.roster("ID,Name\n1001,Li Wei\n1002,Ana\n", name="A")
    roster_b = course.roster("ID,Name,Week 1 (50 points)\n2001,Li Wei,\n2002,Bo,\n", name="B")
    course.grade(a, *roster_a)
    course.grade(b, *roster_b, "--column", "Week 1 (50 points)")
    printed = course.grade(a, *roster_a)
    assert course.scores() == [("Li Wei (1001)", "6"), ("Li Wei (2001)", "4")]
    assert course.uploaded("A") == {"1001": "6", "1002": ""} and not course.upload.exists()
    assert course.uploaded("B") == {"2001": "20", "2002": ""}
    assert "Handed in nothing in B (1): Bo (2002)" in printed
    course.term()
    with (course.root / "term.csv").open(encoding="utf-8-sig") as table:
        found = [(row["id"], row["total"], row["section"]) for row in csv.DictReader(table)]
    assert found == [("1002", "0", "A"), ("2002", "0", "B"), ("1001", "6", "A"), ("2001", "4", "B")]
