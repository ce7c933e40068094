"""From each platform's download and export to what its importer would take from our files.

The importers below follow Canvas's `gradebook_importer.rb` and `assignment.rb`, Moodle's
`importgradeslib.php` and `importziplib.php`, and Blackboard's and Brightspace's help pages.
In each export, `{}` is a cell that is empty, and that grading must fill.
"""

import csv
import io
import re
import shutil
import zipfile

import pytest

from tests.coursekit.grading.classroom import Course, cell, zipped

pytestmark = [pytest.mark.slow]

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (70),Week 2: Spread (71),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,10.00,(read only)
"Li, Wei",1041,00123,wli,A,4.50,{},90.00
"Li, Wei",1042,00124,wli2,A,EX,{},
"Chen, Bo",1043,00125,bchen,B,,,
"Diaz, Eva",1044,00126,ediaz,B,3.00,EX,60.00
"Student, Test",1099,,abc,A,,,
"""
MOODLE = """\
\ufeffID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,\
"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)"
Teilnehmer/in501,"Li Wei",wli@example.org,"Zur Bewertung abgegeben",{},"10,00",Ja,"1. März",-
Teilnehmer/in502,"Li Wei",wli2@example.org,"Zur Bewertung abgegeben",{},"10,00",Ja,"2. März",-
Teilnehmer/in503,"Bo Chen",bo@example.org,"Zur Bewertung abgegeben",,"10,00",Ja,"2. März",-
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"Availability"\t\
"Total [Total Pts: up to 20 Score] |880"\t"HW_2 [Total Pts: 20 Score] |881"\r
"Li"\t"Wei"\t"li_wei"\t"00123"\t"2027-03-01 10:00:00"\t"Yes"\t""\t"{}"\r
"王"\t"伟"\t"wei"\t"00124"\t""\t"Yes"\t""\t"{}"\r
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,\
Spread Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\r
#00123,#alee,Lee,Ana,{},#\r
#00124,#wli,Li,Wei,{},#\r
#00125,#wli2,Li,Wei,,#\r
"""


def uploaded(course, export, *scores, encoding="utf-8", delimiter=","):
    """The rows of the upload, which must be the export with these scores and no other change."""
    text = course.upload.read_bytes().decode(encoding)
    assert text == export.format(*scores)
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff")), delimiter=delimiter))


def pages(course):
    with zipfile.ZipFile(course.root / "feedback" / f"{course.name}.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def total(page):
    return "".join(re.findall(r"(\S+) of 10 points", page.replace(">", " ")))


def test_canvas(course):
    files = {
        "liwei_1041_90001_spread.ipynb": course.solved(),
        "liwei_1041_90005_notes_2_3.pdf": b"%PDF",
        "wangwei_LATE_1042_90002_spread-1.ipynb": course.poor(),
        "chenbo_1043_90003_spread.ipynb": b"",
        "diazeva_2000_90004_spread.ipynb": course.solved(),
    }
    download = zipped(course.home / "submissions.zip", files)
    printed = course.grade(download, *course.roster(CANVAS.format("", "")), "--late-penalty", "15%")
    rows = uploaded(course, CANVAS, 6, 2.5)
    (column,) = (title for title in rows[0] if title.endswith("(71)"))
    imported = {row["ID"]: row[column] for row in rows if row["ID"]}
    assert imported == {"1041": "6", "1042": "2.5", "1043": "", "1044": "EX", "1099": ""}
    assert "90004_spread.ipynb: not graded: it fits nobody on the roster" in printed
    assert "Handed in nothing (1): Diaz, Eva (00126)\n" in printed
    assert "await marking (2): Li, Wei (00123); Li, Wei (00124)\n" in printed
    comments = {
        tuple(part for part in name.split("_") if part.isdigit())[:2]: total(page)
        for name, page in pages(course).items()
    }
    assert comments == {("1041", "90001"): "6", ("1042", "90002"): "2.5", ("1043", "90003"): ""}
    late = pages(course)["wangwei_LATE_1042_90002_spread-1.ipynb.html"]
    assert "Late penalty: 1.5 taken off the 4 that you earned." in late

    course.mark("Li_Wei_00124", "nearest--written", 2)
    course.mark("Li_Wei_00124", "variances--written", 2)
    assert "await marking (1)" in course.grade(download)  # with the roster and penalty remembered
    uploaded(course, CANVAS, 6, 6.5)

    without = CANVAS.replace("Spread", "Other").format("", "")
    assert "There is no file to upload" in course.grade(download, *course.roster(without))
    assert not course.upload.exists()
    assert '"Essay (70)"' in course.grade(download, "--column", "Quiz", status=1)


def test_moodle_in_another_language_and_through_a_term(course):
    files = {
        "Li Wei_501_assignsubmission_file/spread.ipynb": course.solved(),
        "Li Wei_502_assignsubmission_file_/work/spread.ipynb": course.poor(),
        "Bo Chen_503_assignsubmission_onlinetext/onlinetext.html": b"Sorry",
    }
    first = zipped(course.home / "first.zip", files)
    printed = course.grade(first, *course.roster(MOODLE.format("", "")))
    imported = {
        row["ID"].removeprefix("Teilnehmer/in"): row["Bewertung"]
        for row in uploaded(course, MOODLE, 6, 4)
        if row["Zuletzt geändert (Bewertung)"] == "-"
    }
    assert imported == {"501": "6", "502": "4", "503": ""}
    assert "Handed in nothing (1): Bo Chen" in printed
    returned = {tuple(n.split("/")[0].split("_")[1:4]): total(p) for n, p in pages(course).items()}
    assert returned == {
        ("501", "assignsubmission", "file"): "6",
        ("502", "assignsubmission", "file"): "4",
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
    worksheet = MOODLE.replace("in50", "in60")
    second.grade(None, *second.roster(worksheet.format("", "")), "--late", "--late-penalty", "1")
    uploaded(second, worksheet, "", 3)
    course.grade(first)
    uploaded(course, MOODLE, 6, 4)

    course.mark("Li_Wei_wli2@example.org", "nearest--written", 1.5)
    printed = course.term()
    table = (course.root / "term.csv").read_text("utf-8-sig").splitlines()
    assert table == [
        "student,id,hw2 (10),spread (10),total,max_total,notes",
        "Bo Chen,bo@example.org,,,0,20,hw2: nothing handed in; spread: nothing handed in",
        "Li Wei,wli@example.org,,6,6,20,hw2: nothing handed in; spread: needs marking",
        "Li Wei,wli2@example.org,3,5.5,8.5,20,"
        "hw2: needs marking; hw2: late: 1 taken off; spread: needs marking",
    ]
    assert printed.split("\n\n")[1].splitlines() == [
        "spread: 2 graded, mean 5.8 of 10. Hardest first:",
        "   50%  scatter    1 failed with: `scatter` is not answered yet: "
        "fill in its cell and run it",
        "   75%  nearest    1 still to be marked",
        "  100%  widest",
        "     –  variances  2 still to be marked",
    ]


def test_blackboard(course):
    files, stub = {}, cell(course.blank(), "scatter--answer").source
    for attempt, work in {
        "li_wei_attempt_2027-03-01-09-00-00": course.solved(),
        "li_wei_attempt_2027-03-01-23-59-30": course.solved({"scatter--answer": stub}),
        "wei_attempt_2027-03-02-00-00-01": course.solved(),
    }.items():
        files |= {f"HW_2_{attempt}.txt": b"Name: ...", f"HW_2_{attempt}_spread.ipynb": work}
    roster = [*course.roster(BLACKBOARD.format("", ""), "utf-16"), "--roster-encoding", "utf-16"]
    options = ["--column", "HW_2", "--due", "2027-03-01 23:59", "--late-penalty", "1"]
    printed = course.grade(zipped(course.home / "gradebook.zip", files), *roster, *options)
    rows = uploaded(course, BLACKBOARD, 4, 5, encoding="utf-16", delimiter="\t")
    (column,) = (title for title in rows[0] if title.endswith("|881"))
    assert {row["Username"]: row[column] for row in rows} == {"li_wei": "4", "wei": "5"}
    assert len(course.rows()) == 3 and "an older upload with more answers" in printed
    assert "out of 10, but the column is out of 20" in printed


def test_brightspace_with_an_nbgrader_plugin_for_late_work(course):
    (course.root / "by_the_hour.py").write_text(
        "from nbgrader.plugins import BasePlugin\n"
        "class Hourly(BasePlugin):\n"
        "    def late_submission_penalty(self, student_id, score, total_seconds_late):\n"
        "        return total_seconds_late / 3600\n"
    )
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.AssignLatePenalties.plugin_class = 'by_the_hour.Hourly'\n")
    files = {
        "index.html": b"<html>",
        "11-70 - Ana Lee - Mar 4, 2027 1130 AM/spread.ipynb": course.poor(),
        "11-70 - Ana Lee - Mar 4, 2027 130 PM/spread.ipynb": course.solved(),
        "12-70 - Wei Li - Mar 4, 2027 900 AM - spread 00124.ipynb": course.poor(),
        "13-70 - Wei Li - Mar 4, 2027 900 AM - spread.ipynb": course.solved(),
    }
    download = zipped(course.home / "Download.zip", files)
    roster = course.roster(BRIGHTSPACE.format("", ""))
    assert "late penalty too" in course.grade(download, "--late-penalty", "1", status=1)
    printed = course.grade(download, *roster, "--due", "2027-03-04 12:00:00")
    rows = uploaded(course, BRIGHTSPACE, 4.5, 4)
    (column,) = (title for title in rows[0] if title.startswith("Spread Points Grade"))
    imported = {r["OrgDefinedId"]: r[column] for r in rows if r["End-of-Line Indicator"] == "#"}
    assert imported == {"#00123": "4.5", "#00124": "4", "#00125": ""}
    assert "fits several on the roster: Wei Li (00124) or Wei Li (00125)" in printed
    with course.gradebook() as book:
        assert book.find_submission("spread", "Ana_Lee_00123").late_submission_penalty == 1.5


def test_a_plain_table_from_excel_gains_a_column(course):
    course.hand_in("hw_1_20230001_张三.ipynb", course.solved())
    stray = course.hand_in("作业.ipynb", course.poor())
    roster = course.roster("学号;姓名\r\n20230001;张三\r\n00002;=李四\r\n3;王五\r\n", "gbk")
    course.grade(None, *roster, "--roster-encoding", "gbk")
    assert course.scores() == [("作业", ""), ("张三", "6")]
    stray.rename(stray.with_stem("00002"))
    course.mark("张三_20230001", "nearest--written", 1.5)
    course.grade()
    assert course.scores() == [("'=李四", "4"), ("张三", "7.5")]
    filled = "学号;姓名;spread\r\n20230001;张三;7,5\r\n00002;=李四;4\r\n3;王五;\r\n"
    assert course.upload.read_bytes() == filled.encode("gbk")
    course.term()
    assert "\n'=李四,00002,4," in (course.root / "term.csv").read_text("utf-8")
