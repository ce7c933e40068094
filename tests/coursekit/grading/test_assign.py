import subprocess
import sys

import nbformat
import pytest
from nbformat import v4

from coursekit.exercises import masters
from tests.coursekit.exercises.example import example_master
from tests.coursekit.grading.classroom import Course, cell, insert, snapshot

pytestmark = pytest.mark.slow


def test_the_hand_out_has_the_seed_and_no_secret(course):
    handout = course.release.read_text("utf-8")
    nbformat.validate(course.blank())
    assert 'SEED = "spring"' in cell(course.blank(), "intro-2").source
    for secret in ("centred.T @", "8 * np.cov", "cross term", "top eigenvalue", "BEGIN"):
        assert secret in course.source.read_text("utf-8") and secret not in handout


def test_an_option_left_out_keeps_its_value(course):
    assert "5 points: widest, nearest" in course.assign("--only", "nearest", "widest")
    assert 'SEED = "spring"' in cell(course.blank(), "intro-2").source
    assert "scatter" not in course.release.read_text("utf-8")


def test_an_unknown_name_is_refused_with_the_choices(tmp_path):
    course = Course(tmp_path)
    assert "choose from scatter, widest" in course.assign("--only", "scater", status=1)
    assert "there is no chapter 'ldaa'" in Course(tmp_path, "ldaa").assign(status=1)
    assert "letters, digits" in Course(tmp_path, "../lda").assign(status=1)
    assert "run `coursekit assign` first" in course.grade(status=1)
    assert not course.root.exists()


def test_an_edited_master_is_kept_and_handed_out(course):
    course.edit_master("with no loop", "in two lines")
    before = snapshot(course.source.parent)
    assert "has your edits" in course.assign("--seed", "autumn", status=1)
    assert "has your edits" in course.assign("--only", "scatter", status=1)
    course.assign("--seed", "spring")
    assert snapshot(course.source.parent) == before
    assert "in two lines" in course.release.read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("BEGIN HIDDEN TESTS", "BEGIN HIDEN TESTS", "misspelt marker"),
        ("### END SOLUTION", "", "has no ### END SOLUTION"),
        ("rng = seeded", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION\nrng = seeded", "cells must"),
    ],
)
def test_a_master_that_would_leak_is_refused(course, old, new, reason):
    course.edit_master(old, new)
    before = snapshot(course.release.parent)
    assert reason in course.assign(status=1)
    assert snapshot(course.release.parent) == before


def test_a_solutions_picture_and_output_are_not_handed_out(course):
    master = nbformat.read(course.source, 4)
    written, task, answer = (
        next(cell for cell in master.cells if text in cell.source)
        for text in ("cross term", "`nearest`", "eigvalsh")
    )
    for each, picture in ((written, "c2VjcmV0"), (task, "cHVibGlj")):
        each.source += " ![](attachment:my%20sketch.png)"
        each.attachments = {"my sketch.png": {"image/png": picture}}
    answer.outputs = [v4.new_output("stream", text="12.3456")]
    nbformat.write(master, course.source)
    course.assign()
    handout = course.release.read_text("utf-8")
    assert "cHVibGlj" in handout and "c2VjcmV0" not in handout and "12.3456" not in handout


def test_a_master_whose_solution_fails_is_not_handed_out(course):
    course.edit_master("centred.T @ centred", "-centred.T @ centred")
    before = snapshot(course.release.parent)
    printed = course.assign(status=1)
    assert "solution fails scatter: the scatter matrix has the wrong sign" in printed
    assert snapshot(course.release.parent) == before


def seed_of(course):
    return masters.SEED_LINE.search(cell(course.blank(), "intro-2").source)[1]


def test_the_default_seed_is_a_secret_that_the_course_keeps(tmp_path):
    course, other = Course(tmp_path), Course(tmp_path / "other")
    other.home.mkdir()
    course.assign()
    seed = seed_of(course)
    course.source.unlink()
    course.assign("--only", "widest")
    other.assign()
    assert len(seed) > 16 and seed_of(course) == seed != seed_of(other)
    course.assign("--seed", "book")
    assert seed_of(course) == '"book"'


def test_a_master_of_ones_own_has_a_secret_seed_and_is_not_rewritten(tmp_path):
    course = Course(tmp_path, "quiz")
    course.source.parent.mkdir(parents=True)
    nbformat.write(example_master(), course.source)
    before = snapshot(course.source.parent)
    course.assign()
    seed = seed_of(course)
    course.assign()
    assert seed_of(course) == seed != '"book"' and snapshot(course.source.parent) == before
    course.hand_in("ana.ipynb", course.coded())
    course.grade()
    assert (course.scores(), course.statuses()) == ([("ana", "6")], ["graded"])


def test_only_the_files_that_the_master_names_go_out(course):
    folder = course.source.parent
    (folder / "data").mkdir()
    (folder / "more").mkdir()
    for name in ("more/train.csv", "more/key.txt", "data/hidden.csv"):
        (folder / name).write_text("")
    course.edit_master("cloud = rng", "path = 'more', 'train.csv'\ncloud = rng")
    course.edit_master("** 2 / 39", "** 2 / 39 + len(open('data/hidden.csv').read())")
    names = ["solutions.txt", "spread.bak", "cloud.csv", "tools.py", "data/a.csv", "expected.txt"]
    for name in names:
        (folder / name).write_text("8")
    (course.release.parent / "solutions.txt").write_text("from an earlier hand-out")
    course.edit_master("with no loop", "as for `cloud.csv` and all of `data/`")
    course.edit_master("rng = seeded", "import tools\nrng = seeded")
    course.edit_master("8 * np.cov", "int(open('expected.txt').read()) * np.cov")
    course.edit_master("as required.", "as solutions.txt shows.")
    assert "stay behind: more/key.txt, solutions.txt, spread.bak" in course.assign()
    out = {p.relative_to(course.release.parent).as_posix() for p in snapshot(course.release.parent)}
    assert out - {"spread.html"} == {
        "spread.ipynb",
        "cloud.csv",
        "tools.py",
        "data/a.csv",
        "more/train.csv",
    }
    course.hand_in("ana.ipynb", course.coded())
    course.grade()
    assert course.scores() == [("ana", "6")]


def test_a_named_file_with_a_marked_solution_does_not_go_out(course):
    (course.source.parent / "tools.py").write_text("### BEGIN SOLUTION\nx = 1\n### END SOLUTION")
    course.edit_master("rng = seeded", "import tools\nrng = seeded")
    assert "tools.py would go out whole" in course.assign(status=1)
    assert set(course.release.parent.iterdir()) == {course.release, course.page}


def test_a_private_master_with_data_is_assigned_and_graded(tmp_path):
    def graded(source, name, **role):
        plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        return v4.new_code_cell(source, metadata={"nbgrader": plain | role | {"grade_id": name}})

    course = Course(tmp_path, "quiz")
    course.source.parent.mkdir(parents=True)
    (course.source.parent / "n.txt").write_text("21")
    answer = "### BEGIN SOLUTION\nx = 2 * int(open('n.txt').read())\n### END SOLUTION"
    hidden = ["### BEGIN HIDDEN TESTS", "assert x == 42, 'not 42'", "### END HIDDEN TESTS"]
    tests = "\n    ".join(["for _ in range(2):", "assert x > 0, 'not positive'", *hidden])
    cells = [graded(answer, "x", solution=True), graded(tests, "double", grade=True, points=1.5)]
    nbformat.write(v4.new_notebook(cells=cells), course.source)
    assert "with n.txt" in course.assign()
    assert (course.release.parent / "n.txt").read_text() == "21"
    course.hand_in("ana.ipynb", course.solved())
    course.hand_in("bo.ipynb", course.solved({cells[0].id: "x = 1"}))
    course.hand_in("cy.ipynb", course.solved({cells[0].id: "x = -1"}))
    course.grade()
    assert [row["double"] for row in course.rows()] == ["1.5", "0", "0"]
    assert "not positive" in course.feedback("cy").read_text("utf-8")
    assert "42" not in course.feedback("bo").read_text("utf-8").partition("<body>")[2]


def test_an_absent_package_under_a_hidden_test_and_a_changed_task_need_a_look(tmp_path):
    def graded(cell, name, **role):
        plain = dict(grade=False, solution=False, locked=False, task=False, schema_version=3)
        cell.metadata["nbgrader"] = plain | role | {"grade_id": name}
        return cell

    course = Course(tmp_path, "quiz")
    course.source.parent.mkdir(parents=True)
    answer = v4.new_code_cell("### BEGIN SOLUTION\nf = abs\n### END SOLUTION")
    test = v4.new_code_cell("### BEGIN HIDDEN TESTS\nassert f(-1) == 1\n### END HIDDEN TESTS")
    task = graded(v4.new_markdown_cell("Plot it."), "plot", task=True, locked=True, points=1)
    cells = [graded(answer, "f", solution=True), graded(test, "test", grade=True, points=1), task]
    nbformat.write(v4.new_notebook(cells=cells), course.source)
    course.assign()
    course.hand_in("ana.ipynb", course.solved({answer.id: "def f(x):\n    import absent"}))
    needing = course.solved({answer.id: "f = lambda x: absent.f(x)"})
    course.hand_in("bo.ipynb", insert(needing, answer.id, "import absent"))
    course.hand_in("cy.ipynb", course.solved())
    assert course.grade().count("look at test: ModuleNotFoundError") == 2
    course.mark("cy", "plot", 0)
    course.hand_in("cy.ipynb", insert(course.solved(), task.id, "print('a plot')"))
    assert "look at plot: the answer has changed" in course.grade()


def test_without_nbgrader_the_command_says_what_to_install(tmp_path):
    program = "import sys; sys.modules['nbgrader'] = None; from coursekit.cli import main; "
    command = [sys.executable, "-c", program + "sys.exit(main())", "assign", "lda", "--course", "c"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1 and 'pip install ".[grading]"' in result.stderr


def test_the_sites_download_is_refused_as_a_source_of_masters(tmp_path, monkeypatch):
    (tmp_path / "lda-exercises.ipynb").touch()
    monkeypatch.setattr("coursekit.grading.setting.compose.MASTERS", tmp_path)
    assert "download has no masters" in Course(tmp_path, "lda").assign(status=1)
