import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from filelock import FileLock

from tests.coursekit.grading.classroom import PROOF, insert, snapshot

pytestmark = pytest.mark.slow


def command(course):
    program = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
    program += "from coursekit.cli import main; sys.exit(main())"
    return [sys.executable, "-c", program, "grade", "spread", course.inbox, "--course", course.root]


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

    assert "Students run: 0" in course.grade()
    assert marks() == ["8.5", "1", "3", "1.5", "3"]
    assert "Say &lt;i&gt;why" in course.feedback("ana").read_text("utf-8")

    course.edit_master("** 2 / 39", "** 2 / 40")
    printed = course.grade()
    assert "look at widest: the master's own solution fails here" in printed
    assert marks() == ["5.5", "1", "0", "1.5", "3"]
    course.edit_master("** 2 / 40", "** 2 / 39")

    course.hand_in("ana.ipynb", b"")
    course.grade()
    assert course.scores() == [("ana", "8.5"), ("ana", "")]
    assert course.statuses()[0].startswith(
        "needs a look; look at this work: ana.ipynb was not read"
    )

    course.hand_in("ana.ipynb", course.solved({"nearest--written": PROOF + " So c = m."}))
    course.grade()
    assert marks() == ["8.5", "1", "3", "1.5", "3"]
    assert "nearest: the answer has changed since you marked it" in course.statuses()[0]

    course.mark("ana", "nearest--written", 2)
    course.grade()
    assert course.statuses()[0].startswith("graded") and marks()[0] == "9"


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
        assert found == [("ana", "6"), ("bo", "6")]
    assert "replaces a file from an earlier" in course.row("ana.ipynb")["status"]


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_is_resumed(course, how):
    course.hand_in("ana.ipynb", course.solved())
    course.hand_in("bo.ipynb", insert(course.solved(), "scatter", "while True: pass"))
    with subprocess.Popen(command(course), stdout=subprocess.PIPE, text=True) as run:
        while not list(course.root.glob("autograded/ana/spread/spread.ipynb")):
            assert run.poll() is None
            time.sleep(0.05)
        started = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(getattr(signal, how))
        printed, _ = run.communicate()
    assert how == "SIGKILL" or "Run the same command again" in printed
    _, alive = psutil.wait_procs(started, timeout=20)
    assert started and all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    course.hand_in("bo.ipynb", course.solved())
    assert "Students run: 1" in course.grade()
    assert [row["score"] for row in course.rows()] == ["6", "6"]


def test_a_mark_given_out_of_other_points_needs_a_look_at_once(course):
    course.hand_in("7.ipynb", course.coded({"nearest--written": PROOF}))
    course.grade(None, *course.roster("ID,Name\n7,Ana\n"))
    course.mark("Ana_7", "nearest--written", 2)
    course.grade()
    assert course.uploaded() == {"7": "8"}
    course.edit_master("derivation · easy · 2", "derivation · easy · 4")
    course.term()
    assert "the master has changed" in (course.root / "term.csv").read_text("utf-8")
    course.assign()
    assert not course.upload.exists()
    course.grade()
    assert course.uploaded() == {"7": ""}
    assert course.statuses() == [
        "needs a look; look at nearest: you gave 2 of 2, and it is now worth 4"
    ]
    course.mark("Ana_7", "nearest--written", 2)
    course.grade()
    assert course.uploaded() == {"7": "8"}
    course.edit_master("derivation · easy · 4", "derivation · easy · 3")
    course.assign()
    course.mark("Ana_7", "nearest--written", 3)
    course.grade()
    assert course.uploaded() == {"7": "9"}
    course.edit_master("derivation · easy · 3", "derivation · easy · 0")
    course.grade()
    assert course.uploaded() == {"7": "6"}


@pytest.fixture
def marked(course, each_notebook_runs_once):
    """Late work with a mark and a comment, worth 5."""
    course.hand_in("ana.ipynb", course.coded({"nearest--written": PROOF}))
    course.grade(None, "--late", "--late-penalty", "2")
    course.mark("ana", "nearest--written", 1, "Nearly.")
    course.grade()
    course.log = course.root / ".coursekit" / ".log"
    return course


def test_the_advice_on_a_damaged_log_is_true(marked):
    (marked.log / "000001.json").write_text("{")
    printed = marked.grade(status=1)
    assert "000001.json is damaged" in printed and "--late among them" in printed
    marked.log.rename(marked.home / "aside")
    marked.grade(None, "--late", "--late-penalty", "2")
    assert marked.scores() == [("ana", "5")]
    assert "Nearly." in marked.feedback("ana").read_text("utf-8")


def test_a_lost_gradebook_is_made_again_from_the_log(marked):
    late = marked.batch("bo", {"HW_bo_attempt_2027-03-02-10-00-00_a.ipynb": marked.coded()})
    marked.grade(late, "--due", "2027-03-01 23:59")
    (marked.root / "gradebook.db").unlink()
    marked.grade()
    assert marked.scores() == [("ana", "5"), ("bo", "4")]
    with marked.gradebook() as book:
        assert book.find_submission("spread", "ana").score == 7


def test_a_later_format_is_refused_untouched(marked):
    page = marked.log / "000001.json"
    page.write_text(page.read_text("utf-8").replace('"format":3', '"format":999'), "utf-8")
    before = snapshot(marked.log) | snapshot(marked.table.parent)
    assert "later release" in marked.grade(status=1)
    assert snapshot(marked.log) | snapshot(marked.table.parent) == before


def test_a_second_command_waits_its_turn(marked):
    with FileLock(marked.root / ".coursekit" / ".lock"):
        assert "another coursekit command" in marked.grade(status=1)


def test_a_table_that_excel_has_open_does_not_hold_up_the_rest(marked, monkeypatch):
    replace = Path.replace

    def on_windows(path, target):
        if target == marked.table:
            raise PermissionError(13, "Access is denied", str(path), 5, str(target))
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", on_windows)
    marked.mark("ana", "nearest--written", 2, "Right after all.")
    printed = marked.grade(None, *marked.roster("ID,Name\n7,Ana\n"), status=1)
    assert f"{marked.table} could not be replaced" in printed
    assert "Right after all." in marked.feedback("Ana_7").read_text("utf-8")
    assert marked.uploaded() == {"7": "6"}


def test_a_name_need_not_fit_the_terminals_encoding(course):
    course.hand_in("王小明.ipynb", b"")
    run = subprocess.run(command(course), env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert run.returncode == 0 and course.scores() == [("王小明", "")]


def test_only_new_notes_are_printed(marked):
    printed = marked.grade(marked.batch("more", {"bo.ipynb": b""}))
    assert "bo.ipynb: not graded" in printed and "ana.ipynb" not in printed
    assert "Earlier notes that still stand: 1" in printed
