"""Whose file is whose, in a folder and in a zip."""

import os
from datetime import datetime

import pytest

from coursekit.grading.intake import files
from coursekit.grading.intake.rosters import Register
from coursekit.grading.intake.students import sort_out
from coursekit.grading.store.folder import Assignment, write
from coursekit.grading.store.log import Batch, Log
from tests.coursekit.grading.classroom import saved, snapshot, zip_of, zipped

LAYOUTS = {
    "canvas": {
        "liwei_1041_90001_lda.ipynb": "liwei",
        "oneilmary_LATE_1042_90002_lda-1.ipynb": "oneilmary",
        "王小明_1043_90003_作业 2_3_final.ipynb": "王小明",
        "kimjo_1044_text.html": "kimjo",
    },
    "canvas, anonymous": {
        "anon_aB3xQ_90001_lda.ipynb": "anon_aB3xQ",
        "LATE_anon_77k2Z_90002_lda.ipynb": "anon_77k2Z",
    },
    "moodle": {
        "Li Wei_501_assignsubmission_file/lda.ipynb": "Li Wei",
        "Mary O'Neil_502_assignsubmission_file_/work/lda (1).ipynb": "Mary O'Neil",
        "王 小明_503_assignsubmission_file/a.pdf": "王 小明",
        "Default group_assignsubmission_file/lda.ipynb": "Default group",
    },
    "moodle, without folders": {
        "Li Wei_501_assignsubmission_file_lda.ipynb": "Li Wei",
        "Participant_502_assignsubmission_file_lda_1_2_x.ipynb": "Participant",
    },
    "blackboard": {
        "HW_1_ana_attempt_2027-03-01-10-00-00_lda.ipynb": "ana",
        "HW_1_20230002_attempt_2027-03-01-10-00-00_notes.txt": "20230002",
    },
    "brightspace": {
        "11-70 - Ana Lee - Mar 4, 2027 105 PM/lda.ipynb": "Ana Lee",
        "12-70 - Bo Smith-Li - 4 March 2027 1305 - lda - final.ipynb": "Bo Smith-Li",
    },
    "a week and a student's number": {
        "hw_1_20230001_张三.ipynb": "hw_1_20230001_张三",
        "hw_1_20230002_李四.ipynb": "hw_1_20230002_李四",
    },
    "two classes' numbers": {
        "hw1_2301_20230001_张三.ipynb": "hw1_2301_20230001_张三",
        "hw1_2301_20230002_李四.ipynb": "hw1_2301_20230002_李四",
        "hw1_2302_20230003_王五.ipynb": "hw1_2302_20230003_王五",
    },
    "names are taken literally": {"li.ipynb": "li", "li (1).ipynb": "li (1)"},
    "a folder of late work": {"all/Ana.ipynb": "Ana", "all/late/Tom.ipynb": "Tom"},
    "a zip each": {"mon/ana.zip": "ana", "mon/bo.zip": "bo", "cy/lda.zip": "cy"},
    "a file each": {"ana.ipynb": "ana", "bo_2031_03_04_x.ipynb": "bo_2031_03_04_x"},
    "a file each, in a folder": {
        "week 3/ana.ipynb": "ana",
        "week 3/bo.ipynb": "bo",
        "week 3/cy.pdf": "cy",
    },
    "a folder each": {
        "all/ana/lda.ipynb": "ana",
        "all/bo/lda-exercises (1).ipynb": "bo",
        "all/cy/lda/lda.ipynb": "cy",
        "all/report.pdf": "report",
    },
    "one student's folder": {"ana/lda.ipynb": "ana"},
}
LITTER = ["__MACOSX/._ana.ipynb", ".ipynb_checkpoints/ana-checkpoint.ipynb", "x/.DS_Store"]


def taken_in(place, root):
    log = Log(root)
    uploads = files.take_in(place, Assignment(root, "lda"), log, "utf-8")
    log.entries.append(Batch("lda", "", tuple(uploads), datetime.now()))
    return sort_out(log, Register(log), [], "lda")


@pytest.fixture(params=["folder", "zip"])
def students(request, tmp_path):
    def find(names):
        place = tmp_path / "inbox"
        contents = {n: zip_of({"a.ipynb": b"{}"}) if n.endswith(".zip") else b"{}" for n in names}
        if request.param == "zip":
            zipped(place, contents)
        for name in names if request.param == "folder" else ():
            write(place / name, contents[name])
        return taken_in(place, tmp_path / "course")

    return find


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_file_finds_its_student(students, layout):
    found = students([*LAYOUTS[layout], *LITTER])
    assert {a.upload.path: s.name for s in found for a in s.arrivals} == LAYOUTS[layout]
    assert len(found) == len(LAYOUTS[layout])


def test_what_a_platform_adds_is_no_submission(students):
    work = ["11-70 - Ana - Mar 4, 2027 105 PM/lda.ipynb"]
    added = [
        "index.html",
        "HW_ana_attempt_2027-03-01-10-00-00.txt",
        "Li_7_assignsubmission_onlinetext_/onlinetext.html",
    ]
    assert [a.upload.path for s in students(work + added) for a in s.arrivals] == work


@pytest.mark.parametrize(
    "names",
    [
        ["li_7_100_lda-1.ipynb", "li_LATE_7_99_lda.ipynb"],
        ["li_7_100_lda.ipynb", "wang_7_101_lda.ipynb"],
        ["Li_7_assignsubmission_file/a.ipynb", "Wang_7_assignsubmission_file_/a.ipynb"],
        ["li_7_100_lda-exercises.ipynb", "li_7_101_svm-exercises.ipynb", "li_7_102_a.jpg"],
        ["li.ipynb", "Li.pdf"],
        ["li/lda.ipynb", "li/svm-exercises.ipynb", "li/helper.py", "li/photos/1.jpg"],
        ["li/homework.ipynb", "li/proof.jpg"],
    ],
)
def test_one_students_files_stay_together(students, names):
    assert [len(student.arrivals) for student in students(names)] == [len(names)]


@pytest.mark.parametrize(
    "names",
    [
        ["li_7_100_lda.ipynb", "li_8_101_lda.ipynb"],
        [f"HW_{user}_attempt_2027-03-01-10-00-00_lda.ipynb" for user in ("li_wei", "bo_wei")],
        ["monday/li/lda.ipynb", "friday/li/lda.ipynb"],
        ["ana/homework.ipynb", "bo/homework.ipynb"],
        ["hw_1_07_Ana.ipynb", "hw_1_08_Bo.ipynb"],
        ["a b.ipynb", "a_b.ipynb", "a+b.ipynb"],
    ],
)
def test_namesakes_stay_apart(students, names):
    assert len({student.account.casefold() for student in students(names)}) == len(names)


def test_accounts_on_a_hub_may_differ_only_in_case(tmp_path):
    assignment = Assignment(tmp_path, "lda")
    for name in ("Li", "li"):
        write(assignment.file("submitted", name), "{}")
    found = taken_in(assignment.submitted, tmp_path)
    assert [student.account for student in found] == sorted(os.listdir(assignment.submitted))


def test_a_link_to_the_master_is_not_followed(tmp_path):
    assignment = Assignment(tmp_path, "lda")
    write(assignment.source, "{}")
    assignment.file("submitted", "li").parent.mkdir(parents=True)
    assignment.file("submitted", "li").symlink_to(assignment.source)
    (student,) = taken_in(assignment.submitted, tmp_path)
    assert "a link that leads out" in student.arrivals[0].upload.problem


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("li.zip", lambda: zip_of({f"{i}.txt": b"" for i in range(201)}), "limit of 200 files"),
        ("li.zip", lambda: zip_of({f"{i}.txt": bytes(10**7) for i in range(11)}), "100 MB"),
        ("li.zip", lambda: nested(4), "3 zips deep"),
        ("li.zip", lambda: nested(1)[:-30], "not a whole zip"),
        ("li.zip", lambda: zip_of({}), "empty zip"),
        ("li.rar", lambda: b"Rar!", "only a zip is opened"),
    ],
)
def test_an_archive_that_cannot_be_read_says_why(tmp_path, name, content, cause):
    write(tmp_path / "inbox" / name, content())
    (student,) = taken_in(tmp_path / "inbox", tmp_path / "course")
    assert [cause in arrival.upload.problem for arrival in student.arrivals] == [True]


def nested(depth):
    return zip_of({"a.zip": nested(depth - 1)} if depth > 1 else {"a.ipynb": b"{}"})


@pytest.mark.slow
def test_a_platforms_zip_is_graded_in_place(course):
    solved, poor = saved(course.solved()), saved(course.solved({"scatter--answer": "pass"}))
    archive = zipped(
        course.home / "submissions.zip",
        {
            "王小明_LATE_7_100_spread-1.ipynb": solved,
            "王小明_LATE_7_99_spread.ipynb": poor,
            "王小明_8_101_spread.ipynb": poor,
            "__MACOSX/._王小明_8_101_spread.ipynb": b"\0",
            "../escaped.ipynb": solved,
            f"{course.home}/rooted.ipynb": solved,
            "inflated.ipynb": b" " * 30_000_000,
        },
    )
    before = snapshot(course.home)
    course.grade(archive)
    rows = [(row["student"], row["score"], row["status"]) for row in course.rows()]
    assert [row[:2] for row in rows[3:]] == [
        ("王小明 (7)", "6"),
        ("王小明 (7)", ""),
        ("王小明 (8)", "4"),
    ]
    assert "; late" in rows[3][2]
    assert [row[1] for row in rows[:3]] == ["", "", ""]
    assert sum("out of the zip" in row[2] for row in rows) == 2
    assert "size limit" in course.row("inflated.ipynb")["status"]
    outside = [path for path, now in snapshot(course.home).items() if before.get(path) != now]
    assert all(path.is_relative_to(course.root) for path in outside)


@pytest.mark.slow
def test_what_is_no_set_of_submissions_is_refused(course):
    assert "there is no folder or zip" in course.grade(status=1)
    course.inbox.mkdir()
    assert "no files" in course.grade(status=1)
    assert "is the course folder" in course.grade(course.root, status=1)
    whole = zipped(course.home / "all.zip", {"abcd.ipynb": b"{}"}).read_bytes()
    assert "nor a whole zip" in course.grade(course.hand_in("cut.zip", whole[:50]), status=1)
    legacy = course.hand_in("gbk.zip", whole.replace(b"abcd", "王明".encode("gbk")))
    assert "--zip-encoding gbk" in course.grade(legacy, status=1)
    assert not course.table.exists()


@pytest.mark.slow
def test_chinese_names_survive_a_zip_that_does_not_declare_utf8(course):
    whole = zipped(course.home / "all.zip", {"abcdef.pdf": b"%PDF"}).read_bytes()
    course.grade(course.hand_in("mac.zip", whole.replace(b"abcdef", "王明".encode())))
    assert course.row("王明.pdf")["student"] == "王明"


@pytest.mark.slow
def test_students_own_zips_are_graded_from_a_zip_made_on_chinese_windows(course):
    inner = {"work/a.ipynb": course.solved(), "work/b.ipynb": course.blank(), "data.csv": b"1"}
    files = {
        "wxyz.zip": zipped(course.home / "own.zip", inner).read_bytes(),
        "bo.zip": zipped(course.home / "own.zip", {"a.pdf": b"%PDF"}).read_bytes(),
    }
    whole = zipped(course.home / "all.zip", files).read_bytes()
    legacy = course.hand_in("gbk.zip", whole.replace(b"wxyz", "王明".encode("gbk")))
    printed = course.grade(legacy, "--zip-encoding", "gbk")
    assert course.scores() == [("bo", ""), ("王明", "6"), ("王明", "")]
    assert "bo.zip: not graded: it is a PDF" in printed
    assert "王明.zip/work/b.ipynb: not graded: duplicate" in printed


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1"])
@pytest.mark.slow
def test_no_name_becomes_a_formula(course, name):
    course.grade(zipped(course.home / "all.zip", {f"{name}.pdf": b"%PDF"}))
    assert course.row(f"'{name}.pdf")["student"] == f"'{name}"


@pytest.mark.slow
def test_a_name_stays_text_in_feedback(course):
    course.grade(zipped(course.home / "all.zip", {"<img src=x>.pdf": b"%PDF"}))
    page = course.feedback("*").read_text("utf-8")
    assert "&lt;img src=x&gt;" in page and "<img" not in page
