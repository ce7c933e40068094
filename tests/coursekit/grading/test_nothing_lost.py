import asyncio
import os
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.coursekit.grading.classroom import PROOF, Course, snapshot

pytestmark = pytest.mark.slow


@pytest.mark.oldest
def test_marks_survive_every_kind_of_regrading(course):
    course.hand_in("ana.ipynb", course.solved())
    course.grade()
    course.mark("ana", "nearest--written", 1.5, "Say <i>why</i> it vanishes.")
    course.mark("ana", "variances--written", 2)
    course.mark("ana", "scatter", 1)

    def marks():
        row = course.row("ana.ipynb")
        return [row[key] for key in ("score", "scatter", "widest", "nearest", "variances")]

    assert "ana: unchanged" in course.grade()
    assert marks() == ["8.5", "1", "3", "1.5", "3"]
    assert "Say &lt;i&gt;why" in course.feedback("ana").read_text("utf-8")

    course.edit_master("** 2 / 39", "** 2 / 40")
    printed = course.grade()
    assert "ana: run" in printed and "the master's solution fails widest" in printed
    assert marks() == ["5.5", "1", "0", "1.5", "3"]
    assert course.row("ana.ipynb")["status"] == "graded"

    first = course.hand_in("ana.ipynb", course.solved()).read_bytes()
    course.hand_in("ana.ipynb", b"")
    course.grade()
    assert marks() == [""] * 5

    course.hand_in("ana.ipynb", course.solved({"nearest--written": PROOF + " So c = m."}))
    course.grade()
    assert marks() == ["5.5", "1", "0", "1.5", "3"]
    assert course.row("ana.ipynb")["status"].endswith("changed since you marked it: nearest")
    assert first in [content for content, _ in snapshot(course.root / "submitted").values()]

    course.mark("ana", "nearest--written", 2)
    course.grade()
    assert (course.row("ana.ipynb")["status"], marks()[0]) == ("graded", "6")


def test_a_graded_assignment_keeps_its_seed_and_its_cells(course):
    course.hand_in("ana.ipynb", course.solved())
    course.grade()
    assert "Use a new --course folder" in course.assign("--seed", "autumn", status=1)
    course.edit_master("with no loop", "briefly")
    course.edit_master("`nearest`", "`other`")
    assert "gained or lost a cell" in course.grade(status=1)
    assert course.row("ana.ipynb")["score"] == "6"


def test_a_later_batch_adds_to_the_table_and_edits_to_it_are_kept(course):
    course.hand_in("ana.ipynb", course.solved())
    course.hand_in("notes.txt", b"a stray file")
    course.grade()
    (course.inbox / "notes.txt").unlink()
    assert "Your edits" not in course.grade()
    edited = course.table.read_bytes().replace(b",6,", b",9,")
    course.table.write_bytes(edited)
    course.inbox = course.home / "late"
    course.hand_in("bo.ipynb", course.blank())
    assert "Your edits" in course.grade()
    assert [(row["student"], row["score"]) for row in course.rows()] == [("ana", "6"), ("bo", "0")]
    assert [path.read_bytes() for path in course.table.parent.glob("*edited*")] == [edited]


def test_work_from_a_later_batch_survives_grading_the_first_again(course):
    first = course.inbox
    course.hand_in("ana.ipynb", course.solved({"scatter--answer": "pass"}))
    course.hand_in("bo.ipynb", b"")
    course.grade()
    course.inbox = course.home / "late"
    course.hand_in("ana.ipynb", course.solved())
    course.hand_in("bo.ipynb", course.solved())
    course.grade()
    for _ in range(2):
        course.grade(first)
        found = [(row["student"], row["score"]) for row in course.rows()]
        assert found == [("ana", "6"), ("bo", "6"), ("bo", "")]
    assert "replaces a file from an earlier" in course.row("ana.ipynb")["status"]


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_is_resumed(course, how):
    gate = course.home / "gate"
    slow = course.solved()
    slow.cells[-2].source += f"\nimport os, time\nwhile not os.path.exists({str(gate)!r}): "
    slow.cells[-2].source += "time.sleep(0.1)"
    course.hand_in("ana.ipynb", course.solved())
    course.hand_in("bo.ipynb", slow)
    program = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
    program += "from coursekit.cli import main; sys.exit(main())"
    arguments = ["grade", "spread", course.inbox, "--course", course.root]
    command = [sys.executable, "-c", program, *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        assert run.stdout.readline() == "[1/2] ana: run\n"
        run.send_signal(getattr(signal, how))
        printed, errors = run.communicate()
    assert errors == "" and (how == "SIGKILL" or "Run the same command again" in printed)
    gate.touch()
    printed = course.grade()
    assert "ana: unchanged" in printed and "bo: run" in printed
    assert [row["score"] for row in course.rows()] == ["6", "6"]


def unpacked(archive, home, name):
    """A course and its inbox as earlier code left them. Never write a zip again: add another."""
    zipfile.ZipFile(Path(__file__).with_name(archive)).extractall(home)
    course = Course(home, name)
    (home / "course").rename(course.root)
    return course


@pytest.fixture
def stored(tmp_path):
    return unpacked("course-format-1.zip", tmp_path, "spread")


@pytest.mark.oldest
def test_a_course_made_by_the_release_keeps_its_marks_and_grades_new_work(tmp_path):
    """Three exercises of the LDA chapter, whose given cells and checks call mlcore."""
    course = unpacked("course-4956973.zip", tmp_path, "lda")
    table = course.table.read_bytes()
    assert "ana: unchanged" in course.grade()
    assert course.table.read_bytes() == table

    course.hand_in("bo.ipynb", course.solved())
    assert "bo: run" in course.grade()
    course.mark("bo", "factors--written", 2)
    course.grade()
    assert [list(row.values())[2:] for row in course.rows()] == [
        ["graded", "5.5", "11", "2", "0", "3.5"],
        ["graded", "11", "11", "2", "5", "4"],
    ]
    assert "Say which sum." in course.feedback("ana").read_text("utf-8")

    course.grade(None, *course.roster("ID,Name\n007,Ana\n008,Bo\n"))
    assert course.upload.read_bytes() == b"ID,Name,lda\n007,Ana,5.5\n008,Bo,11\n"
    assert "lda: 2 graded, mean 8.2 of 11" in course.term()
    assert "Say which sum." in course.feedback("ana").read_text("utf-8")


def test_a_course_of_format_1_opens_with_its_marks(stored):
    table = stored.table.read_bytes()
    assert "Keeping the master" in stored.run("assign", "--seed", "spring")
    assert "王小明: unchanged" in stored.grade()
    assert stored.table.read_bytes() == table
    assert [(row["student"], row["score"]) for row in stored.rows()] == [
        ("bo", ""),
        ("王小明", "9.5"),
    ]
    assert "Nearly." in stored.feedback("王小明").read_text("utf-8")


@pytest.mark.oldest
def test_a_course_of_format_2_opens_with_its_roster_its_marks_and_its_penalty(tmp_path):
    """Release 0.2 graded two folders, the second as late, and three marks were given by hand."""
    course = unpacked("course-format-2.zip", tmp_path, "lda")
    tables = course.table, course.upload, course.root / "term.csv"
    before = [path.read_bytes() for path in tables]
    for path in tables:
        path.unlink()
    assert "Keeping the master" in course.assign()
    printed = course.grade()
    assert "Ana: unchanged" in printed and "Handed in nothing (1): Di (010)" in printed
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
    upload = "ID,Name,lda\n007,Ana,7.5\n008,王小明,5\n009,Cy,7.5\n010,Di,5.5\n"
    assert course.upload.read_bytes() == upload.encode()


def test_a_later_format_is_refused_untouched(stored):
    record = stored.root / ".coursekit" / "spread" / "students" / "bo.json"
    record.write_text(record.read_text().replace('"format": 1', '"format": 999'))
    before = snapshot(stored.root)
    assert "later release" in stored.grade(status=1)
    assert snapshot(stored.root) == before


@pytest.mark.oldest
def test_grading_leaves_no_event_loop_open(course, monkeypatch):
    loops, new = [], asyncio.new_event_loop
    monkeypatch.setattr(asyncio, "new_event_loop", lambda: loops.append(new()) or loops[-1])
    course.hand_in("ana.ipynb", course.solved())
    course.grade()
    assert loops and all(loop.is_closed() for loop in loops)
