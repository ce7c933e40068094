"""Course folders as earlier releases left them. Never write a zip again: add another.

`term-format-2.zip` has three courses that release 0.2 graded, each beside the folders, zips and
rosters that it was given. Every assignment is the authors' example, and each marked student has a
comment that starts "Note for". The fixtures below say what was done.
"""

import csv
import json
import zipfile
from pathlib import Path

import pytest

from coursekit.grading.store.folder import digest
from coursekit.grading.store.gradebook import Gradebook
from coursekit.grading.store.log import Log
from tests.coursekit.grading.classroom import Course, snapshot

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("each_notebook_runs_once")]

SECTIONS = [
    ("Ana Lee", "2002", "7.5", "9.5"),
    ("Bo Chen", "2012", "9.5", ""),
    ("Cy Dow", "2003", "10", ""),
    ("Di Wu", "2004", "8.5", ""),
    ("Ed Fox", "2005", "9.5", ""),
    ("Flo Gray", "2006", "", ""),
    ("Gus Hay", "2013", "", ""),
    ("Li Wei", "2001", "9", ""),
    ("Li Wei", "2011", "7", ""),
    ("nick", "", "", "7.5"),
    ("stranger", "", "", ""),
]
HUB = [("ana", "", "9.5"), ("bo", "", "8.5"), ("cy", "", "9.5"), ("di", "", "9.5")]


def unpacked(archive, home, name, part=""):
    with zipfile.ZipFile(Path(__file__).with_name(archive)) as stored:
        stored.extractall(home)
    course = Course(home / part, name)
    (course.home / "course").rename(course.root)
    return course


def term(course):
    """Each student's name, ID and scores; and the notes, by ID or else by name."""
    course.term()
    header, *rows = csv.reader((course.root / "term.csv").read_text("utf-8-sig").splitlines())
    scores = sorted(tuple(row[: header.index("total")]) for row in rows)
    return scores, {row[1] or row[0]: row[header.index("notes")] for row in rows}


def rewrite(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def as_if_from(course, number, folder):
    """A record knows a folder by a digest of its path, which unpacking has changed."""
    records = course.root / ".coursekit" / course.name
    version = json.loads((records / "settings.json").read_bytes())["versions"][number]
    for path in records.rglob("*.json"):
        rewrite(path, version.partition(":")[0], digest(str((course.home / folder).resolve())))
    return course.home / folder


@pytest.fixture
def sections(tmp_path):
    """`quiz` was graded with no roster, then with A. `hw` had these folders, in order:

    - `first`, with roster A, which has a student's zip, a duplicate and two refused files;
    - `undone`, which was marked and then undone;
    - `late`, with a penalty of 10%, in which Ana changed an answer that was marked;
    - `other`, with roster B, whose Li Wei was taken for A's, and replaced that marked work.
    """
    return unpacked("term-format-2.zip", tmp_path, "hw", "sections")


@pytest.fixture
def platforms(tmp_path):
    """Each assignment is named after its platform, and has a penalty and one late student.

    Canvas's zip was downloaded twice under one name. Moodle's second zip was graded with --late,
    but with no new worksheet.
    """
    return unpacked("term-format-2.zip", tmp_path, "canvas", "platforms")


@pytest.fixture
def hub(tmp_path):
    """A plugin takes 0.5 a whole day. Bo is 2 days late and Di 3 hours; Cy has an extension."""
    course = unpacked("term-format-2.zip", tmp_path, "hw", "hub")
    course.inbox = course.root / "submitted"
    return course


@pytest.fixture
def stored(tmp_path):
    return unpacked("course-format-1.zip", tmp_path, "spread")


def test_the_term_has_both_sections_before_anything_is_graded_again(sections):
    scores, notes = term(sections)
    assert [row for row in scores if row[0] != "Li Wei"] == SECTIONS[:7] + SECTIONS[9:]
    assert notes["2002"] == (
        "hw: needs a look (the answer has changed since you marked it); hw: late: 1 taken off"
    )
    assert notes["2005"] == "quiz: nothing handed in"
    assert notes["2001"] == notes["2011"] == "hw: not graded; quiz: nothing handed in"


@pytest.mark.parametrize("order", [("first", "late", "other"), ("other", "late", "first")])
def test_grading_the_same_folders_again_changes_no_score(sections, order):
    assert "Keeping the master" in sections.assign()
    for folder in order:
        sections.grade(sections.home / folder)
    Course(sections.home, "quiz").grade(sections.home / "quiz")
    assert term(sections)[0] == SECTIONS
    assert sections.row("stranger.ipynb")["status"].startswith("not graded: it fits nobody")
    assert sections.row("2001 Li Wei.ipynb")["status"] == "graded"
    assert "changed since you marked it" in sections.row("2011 Li Wei.ipynb")["status"]
    for account in ("Ana_Lee_2002", "Cy_Dow_2003", "Di_Wu_2004", "Li_Wei_2001"):
        assert "Note for" in sections.feedback(account).read_text("utf-8")


def test_an_old_folder_is_undone_and_an_undone_one_comes_back_with_its_marks(sections):
    sections.grade(as_if_from(sections, 1, "late"), "--undo")
    assert [sections.row("Ana Lee.ipynb")[key] for key in ("status", "score")] == ["graded", "6.5"]
    assert sections.row("2004.ipynb")["score"] == ""
    sections.grade(sections.home / "undone", "--late")
    assert sections.row("2006.ipynb")["status"] == "graded; late: 1 taken off"
    assert sections.row("2006.ipynb")["score"] == "7.5"
    assert "Note for Flo." in sections.feedback("Flo_Gray_2006").read_text("utf-8")


def test_a_notebook_recorded_under_another_name_or_in_a_zip_is_known_again(sections):
    record = sections.root / ".coursekit" / "hw" / "students" / "Ana_Lee_2002.json"
    rewrite(record, "Ana Lee.ipynb", "2002 Ana.ipynb")
    sections.grade(sections.home / "first")
    assert sections.row("2002.ipynb")["score"] == "7.5"
    assert sections.row("2003.zip")["score"] == "10"


def test_a_mark_for_an_earlier_answer_can_be_confirmed_at_once(sections):
    sections.term()
    sections.mark("Ana_Lee_2002", "nearest--written", 0.5)
    assert term(sections)[1]["2002"] == "hw: late: 1 taken off"


def test_a_duplicate_needs_a_look_if_the_graded_notebook_may_lack_an_exercise(sections):
    with sections.gradebook() as book:
        book.find_grade("scatter", "hw", "hw", "Ed_Fox_2005").auto_score = 0
        book.db.commit()
    assert "2005.ipynb was not read" in term(sections)[1]["2005"]


def test_a_roster_that_is_now_refused_does_not_lock_the_course(sections):
    rewrite(sections.root / ".coursekit" / "quiz" / "roster.json", "2006", "02005")
    assert "Mend the roster of quiz" in sections.term()
    assert {("Cy Dow", "2003", "10", ""), ("Di Wu", "2004", "8.5", "")} <= {*term(sections)[0]}


def test_each_platforms_late_work_keeps_its_penalty(platforms):
    expected = [["7.5", "9.5", "8.5"], ["9.5", "8", ""]]
    scores, notes = term(platforms)
    assert [list(row[2:]) for row in scores] == expected
    assert "proof.pdf was not read" in notes["ana@example.org"]
    for name in ("moodle", "blackboard", "canvas"):
        Course(platforms.home, name).grade(platforms.home / f"{name}.zip")
    assert [list(row[2:]) for row in term(platforms)[0]] == expected


def test_a_hub_keeps_its_plugins_penalties_and_its_extension(hub):
    notes = {"ana": "", "bo": "hw: late: 1 taken off", "cy": "", "di": ""}
    assert term(hub) == (HUB, notes)
    assert "Students run: 0" in hub.grade()
    assert term(hub) == (HUB, notes)


def test_nbgraders_own_plugin_still_gives_zero(hub):
    own = 'c.AssignLatePenalties.plugin_class = "late.Days"'
    rewrite(hub.root / "nbgrader_config.py", own, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    assert [row[2] for row in term(hub)[0]] == ["9.5", "0", "9.5", "0"]


def test_work_collected_since_does_not_make_the_graded_work_late(hub):
    hub.hand_in("ana/hw/hw.ipynb", hub.poor())
    hub.hand_in("ana/hw/timestamp.txt", b"2027-03-09 10:00:00.000000 UTC")
    assert term(hub)[1]["ana"] == ""
    hub.grade(None, "--late-penalty", "2")
    assert hub.row("ana/hw/hw.ipynb")["score"] == "5.5"


@pytest.mark.parametrize("step", [(Log, "keep"), (Gradebook, "remember"), (Log, "save")])
def test_an_interrupted_upgrade_is_done_again(hub, monkeypatch, step):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(*step, interrupt)
        hub.term()
    hub.mark("ana", "nearest--written", 2)
    hub.grade()
    assert term(hub)[0] == [("ana", "", "10"), *HUB[1:]]
    assert "Note for bo." in hub.feedback("bo").read_text("utf-8")


@pytest.mark.oldest
def test_a_course_made_by_the_release_keeps_its_marks_and_grades_new_work(tmp_path):
    """Three exercises of the LDA chapter, whose given cells and checks call mlcore."""
    course = unpacked("course-4956973.zip", tmp_path, "lda")
    table = course.table.read_bytes()
    assert "Students run: 0" in course.grade()
    assert course.table.read_bytes() == table

    course.hand_in("bo.ipynb", course.solved())
    assert "Students run: 1" in course.grade()
    course.mark("bo", "factors--written", 2)
    course.grade()
    assert [list(row.values())[2:] for row in course.rows()] == [
        ["graded", "5.5", "11", "2", "0", "3.5"],
        ["graded", "11", "11", "2", "5", "4"],
    ]
    assert "Say which sum." in course.feedback("ana").read_text("utf-8")

    course.grade(None, *course.roster("ID,Name\n007,Ana\n008,Bo\n"))
    assert course.uploaded() == {"007": "5.5", "008": "11"}
    assert "lda: 2 graded, mean 8.2 of 11" in course.term()
    assert "Say which sum." in course.feedback("ana").read_text("utf-8")


def test_a_course_of_format_1_opens_with_its_marks(stored):
    row = stored.row("王小明.ipynb")
    assert "Keeping the master" in stored.run("assign", "--seed", "spring")
    stored.grade()
    assert stored.row("王小明.ipynb") == row
    assert stored.scores() == [("bo", ""), ("王小明", "9.5")]
    assert "Nearly." in stored.feedback("王小明").read_text("utf-8")


@pytest.mark.oldest
def test_a_course_of_format_2_opens_with_its_roster_its_marks_and_its_penalty(tmp_path):
    """Release 0.2 graded two folders, the second as late, and three marks were given by hand."""
    course = unpacked("course-format-2.zip", tmp_path, "lda")
    tables = course.table, course.root / "term.csv"
    before = [path.read_bytes() for path in tables]
    for path in tables:
        path.unlink()
    assert "Keeping the master" in course.assign()
    printed = course.grade()
    assert "Students run: 0" in printed and "Handed in nothing (1): Di (010)" in printed
    course.term()
    assert [path.read_bytes() for path in tables] == before
    assert [list(row.values()) for row in course.rows()] == [
        ["Ana", "007_ana.ipynb", "graded", "7.5", "9", "1", "3", "3.5"],
        ["Cy", "009_cy.ipynb", "graded; late: 1.5 taken off", "7.5", "9", "2", "3", "4"],
        ["王小明", "008_王小明.ipynb", "needs marking: factors", "4", "9", "2", "0", "2"],
    ]
    assert "Say which sum." in course.feedback("Ana_007").read_text("utf-8")

    course.mark("王小明_008", "factors--written", 1)
    course.grade(course.batch("later", {"010.ipynb": course.solved()}), "--late")
    assert course.uploaded() == {"007": "7.5", "008": "5", "009": "7.5", "010": ""}
    assert course.row("010.ipynb")["score"] == "5.5"


def test_a_record_of_a_later_format_is_refused_untouched(stored):
    record = stored.root / ".coursekit" / "spread" / "students" / "bo.json"
    rewrite(record, '"format": 1', '"format": 999')
    before = snapshot(stored.root)
    assert "later release" in stored.grade(status=1)
    after = snapshot(stored.root)
    after.pop(stored.root / ".coursekit" / ".lock", None)
    assert after == before
