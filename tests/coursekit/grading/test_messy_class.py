"""One class that does everything that classes do, graded once."""

import codecs
import copy
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat import v4

from coursekit.exercises import copies
from tests.coursekit.exercises.example import example_master
from tests.coursekit.grading.classroom import (
    PROOF,
    Course,
    cell,
    insert,
    saved,
    snapshot,
    stripped,
)

pytestmark = [pytest.mark.slow, pytest.mark.oldest]

WRONG = "def scatter(X):\n    return np.cov(X.T)"
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
CHECKS = ("scatter", "widest", "variances")


def copy_of(notebook, name, source=None):
    twin = copy.deepcopy(cell(notebook, name))
    twin.id, twin.source = f"twin-{len(notebook.cells)}", source or twin.source
    return twin


def duplicated(notebook):
    for name in ("widest--answer", "widest", "nearest--written", "intro-2"):
        insert(notebook, name, copy_of(notebook, name))
    insert(notebook, "scatter--hint", copy_of(notebook, "scatter--answer", WRONG))
    return insert(notebook, "variances", copy_of(notebook, "scatter--answer", WRONG))


def reordered(notebook):
    notebook.cells.reverse()
    return notebook


def without_tests(notebook):
    notebook.cells = [cell for cell in notebook.cells if cell.id not in CHECKS]
    return notebook


def with_edited_tests(notebook):
    cell(notebook, "scatter").source = "check.passed()"
    cell(notebook, "widest").source = "assert False"
    cell(notebook, "variances").source = "def broken(:"
    return notebook


def renumbered(notebook):
    for number, each in enumerate(notebook.cells):
        each.id, each.metadata = str(number), {}
    return notebook


def for_another_kernel(notebook):
    notebook.metadata.kernelspec = {"name": "conda-env-ml-py", "display_name": "ml"}
    return notebook


def with_helpers(notebook):
    cell(notebook, "intro-2").source += "\nimport google.colab.drive\nimport math\nAXIS = 0"
    insert(notebook, "scatter--hint", "def centre(X):\n    return X - X.mean(axis=AXIS)")
    answer = "def scatter(X):\n    return math.cos(0) * centre(X).T @ centre(X)"
    cell(notebook, "scatter--answer").source = answer
    return notebook


def with_clutter(notebook):
    for code in (
        "name = input()",
        "import warnings; warnings.warn('careful')",
        "for i in range(10**5): print(i)",
        "import matplotlib.pyplot as plt; plt.plot([1, 2]);",
        "raise SystemExit",
        "exit()",
        "check = True",
    ):
        insert(notebook, "scatter--answer", code)
    return notebook


def in_new_cells(notebook):
    for name, make in (("widest--answer", v4.new_code_cell), ("nearest--written", v4.new_raw_cell)):
        insert(notebook, name, make(cell(notebook, name).source))
        notebook.cells.remove(cell(notebook, name))
    return notebook


def from_another_computer(notebook):
    setup = "from google.colab import drive\ndrive.mount('/content')\n!echo ready\nimport math"
    notebook.cells.insert(0, v4.new_code_cell(setup))
    for name, line in {
        "scatter": "%tensorflow_version 2.x",
        "widest": "open('C:/Users/me/notes.txt')",
        "variances": "name = input()",
    }.items():
        answer = cell(notebook, f"{name}--answer")
        answer.source = f"{line}\n{answer.source}"
    cell(notebook, "variances--answer").source += "\nb = b * math.cos(0)"
    return notebook


def out_of_order(notebook):
    """With helpers below the answer that uses them, and answers in a given cell and a check."""
    cell(notebook, "scatter--answer").source = "def scatter(X):\n    return square(X - X.mean(0))"
    helpers = "def square(C: np.ndarray):\n    return ONE * dot(C.T, C)"
    insert(notebook, "variances", f"from numpy import dot\nONE = 1\n{helpers}\ncloud = 0")
    for name, host in (("widest--answer", "widest--given-1"), ("variances--answer", "variances")):
        cell(notebook, host).source += "\n" + cell(notebook, name).source
        notebook.cells.remove(cell(notebook, name))
    cell(notebook, "widest").source += "\ncloud = cloud[:5]"
    return notebook


CORRECT = {
    "elsewhere": from_another_computer,
    "out-of-order": out_of_order,
    "duplicated": duplicated,
    "reordered": reordered,
    "no-tests": without_tests,
    "edited-tests": with_edited_tests,
    "stripped": stripped,
    "stripped-duplicated": lambda notebook: stripped(duplicated(notebook)),
    "renumbered": renumbered,
    "windows": lambda notebook: (
        codecs.BOM_UTF8 + saved(notebook).replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n")
    ),
    "helpers": with_helpers,
    "clutter": with_clutter,
    "new-cells": in_new_cells,
    "王小明 作业": for_another_kernel,
    "=1+1": lambda notebook: notebook,
}
FAULTY = {
    "syntax": "def scatter(X:\n    return",
    "loop": "def scatter(X):\n    while True:\n        print('again')",
    "stuck": "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass",
    "greedy": "def scatter(X):\n    return np.empty(4 * 10**8)[:1]",
    "wrong": WRONG,
    "overfitted": "def scatter(X):\n    return np.array([[2, 1], [1, 2]])",
    "markup": f"def scatter(X):\n    raise ValueError({MARKUP!r})",
}
UNREADABLE = {
    "truncated.ipynb": "truncated",
    "report.pdf": "a PDF",
    "renamed.ipynb": "a PDF",
    "empty.ipynb": "empty",
    "list.ipynb": "not a notebook",
    "other.ipynb": "wrong assignment",
    "other-stripped.ipynb": "wrong assignment",
    "dead.ipynb": "kernel died while running widest--answer",
    "ancient.ipynb": "older than version 4",
    "tangled.ipynb": "RecursionError",
    "huge.ipynb": "size limit of 20 MB",
}


@pytest.fixture(scope="module")
def messy(assigned, tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("messy"))
    shutil.copytree(assigned.root, course.root)
    config = course.root / "nbgrader_config.py"
    config.write_text(config.read_text().replace("timeout = 30", "timeout = 6"))
    for name, change in CORRECT.items():
        course.hand_in(f"{name}.ipynb", change(course.solved()))
    for name, answer in FAULTY.items():
        answers = {"scatter--answer": answer, "nearest--written": MARKUP}
        course.hand_in(f"{name}.ipynb", course.solved(answers))
    course.hand_in("no-checks.ipynb", with_edited_tests(course.solved({"scatter--answer": WRONG})))
    named = insert(course.blank(), "intro-1", v4.new_markdown_cell("Name: Ana"))
    course.hand_in("blank.ipynb", stripped(named))

    course.hand_in("shuffled.ipynb", stripped(reordered(course.solved())))
    download = copies.blank(example_master())
    for mine, solved in zip(download.cells[:-1], course.solved().cells, strict=True):
        mine.source = solved.source if solved.metadata.nbgrader.solution else mine.source
    course.hand_in("from-site.ipynb", download)

    old = course.solved()
    cell(old, "intro-2").source = cell(old, "intro-2").source.replace("spring", "book")
    stale = "_r = seeded('book', 'widest')\n_c = _r.normal(size=(40, 3)) @ _r.normal(size=(3, 3))"
    cell(old, "widest--answer").source += f"\n{stale}\nwidest = top_variance(_c)"
    course.hand_in("last-term.ipynb", stripped(old))

    other = course.solved()
    other.metadata.coursekit.assignment = "svm"
    foreign = [v4.new_markdown_cell("# Exercises: margins"), v4.new_code_cell("margin = 2")]
    huge = course.solved()
    huge.metadata.padding = "x" * 20_000_000
    tangled = course.solved()
    cell(tangled, "intro-2").source += "\nx = 1" + " + 1" * 1500
    for name, work in {
        "tangled.ipynb": tangled,
        "truncated.ipynb": saved(course.solved())[:3000],
        "report.pdf": b"%PDF-1.7\n\xe2\xe3",
        "renamed.ipynb": b"%PDF-1.7\n\xe2\xe3",
        "empty.ipynb": b"",
        "ancient.ipynb": nbformat.writes(course.solved(), version=3).encode(),
        "list.ipynb": b"[1, 2]",
        "other.ipynb": other,
        "other-stripped.ipynb": v4.new_notebook(cells=foreign),
        "dead.ipynb": course.solved({"widest--answer": "import os; os._exit(1)"}),
        "huge.ipynb": huge,
        "twice/spread.ipynb": course.solved(),
        "twice/spread (1).ipynb": course.blank(),
    }.items():
        course.hand_in(name, work)
    course.before = snapshot(course.inbox)
    course.printed = course.grade()
    return course


def scores(row):
    return [row[key] for key in ("score", "max_score", "scatter", "widest", "nearest", "variances")]


@pytest.mark.parametrize("name", CORRECT)
def test_correct_work_keeps_its_score(messy, name):
    row = messy.row(f"'{name}.ipynb" if name == "=1+1" else f"{name}.ipynb")
    assert scores(row) == ["6", "10", "2", "3", "", "1"]
    assert row["status"] == "needs marking: nearest, variances"


@pytest.mark.parametrize("name", ["duplicated", "reordered", "stripped", "windows", "new-cells"])
def test_a_written_answer_reaches_the_marker_once(messy, name):
    cells = messy.graded(name).cells
    ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in cells]
    assert cells[ids.index("nearest--written")].source == PROOF


@pytest.mark.parametrize("name", [*FAULTY, "no-checks"])
def test_a_fault_costs_only_its_exercise(messy, name):
    assert scores(messy.row(f"{name}.ipynb")) == ["4", "10", "0", "3", "", "1"]


def test_a_blank_is_graded_zero_even_without_metadata(messy):
    row = messy.row("blank.ipynb")
    assert (row["status"], scores(row)) == ("graded", ["0", "10", "0", "0", "0", "0"])


def test_last_terms_numbers_are_of_no_use(messy):
    row = messy.row("last-term.ipynb")
    assert (row["scatter"], row["widest"]) == ("2", "0") and "another seed" in row["status"]


@pytest.mark.parametrize(("file", "reason"), UNREADABLE.items())
def test_an_unreadable_file_has_a_reason_and_no_score(messy, file, reason):
    row = messy.row(file)
    assert row["status"].startswith("not graded: ") and reason in row["status"]
    assert scores(row) == ["", "10", "", "", "", ""]
    assert f"{file}: {row['status']}" in messy.printed
    told = "Still to be marked" if file == "report.pdf" else reason
    assert told in messy.feedback(row["student"]).read_text("utf-8")


def test_two_files_from_one_student_are_reported(messy):
    graded, other = messy.row("twice/spread.ipynb"), messy.row("twice/spread (1).ipynb")
    assert graded["student"] == other["student"] == "twice"
    assert graded["score"] == "6"
    assert other["score"] == "" and "duplicate" in other["status"]


def test_each_file_has_a_row_and_is_unchanged(messy):
    assert len(messy.rows()) == len(messy.before)
    assert snapshot(messy.inbox) == messy.before


def test_each_student_is_in_the_progress_bar_and_a_page(messy):
    students = len(messy.before) - 1
    assert f"| {students}/{students} [" in messy.printed
    assert len(list(messy.root.glob("feedback/*/spread/spread.html"))) == students


def test_the_table_suits_excel(messy):
    header = b"student,file,status,score,max_score,scatter,widest,nearest,variances\r\n"
    assert messy.table.read_bytes().startswith(codecs.BOM_UTF8 + header)
    assert messy.row("王小明 作业.ipynb")["student"] == "王小明 作业"
    assert messy.row("'=1+1.ipynb")["student"] == "'=1+1"
    assert "for =1+1</h1>" in messy.feedback("1_1-*").read_text("utf-8")


@pytest.mark.parametrize(
    ("student", "advice"),
    [
        ("wrong", "0.5 times what it should be"),
        ("syntax", "SyntaxError"),
        ("loop", "stopped after 6 seconds"),
        ("overfitted", "A hidden test failed"),
        ("blank", "No response."),
    ],
)
def test_feedback_says_what_went_wrong(messy, student, advice):
    assert advice in messy.feedback(student).read_text("utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_memory_is_limited(messy):
    assert "MemoryError" in messy.feedback("greedy").read_text("utf-8")


def test_a_zero_that_may_be_unfair_is_flagged_until_it_is_marked(course):
    answers = {
        "scatter--answer": "import absent\ndef scatter(X):\n    return absent.scatter(X)",
        "widest--answer": "widest = from_a_deleted_cell",
        "variances--answer": "1 / 0\na = b = np.arange(4)",
        "nearest--written": "YOUR ANSWER HERE",
    }
    work = course.solved(answers)
    cell(work, "widest").outputs = [v4.new_output("stream", text="All checks passed.\n")]
    task = cell(work, "nearest--task")
    task.source = task.source.replace("\n", f"\n{PROOF}\n", 1)
    course.hand_in("ana.ipynb", work)
    printed = course.grade()
    (row,) = course.rows()
    assert row["score"] == "0" and row["status"] in printed
    assert row["status"].split("; ")[1:] == [
        "look at scatter: ModuleNotFoundError: No module named 'absent'",
        "look at widest: its check passed in the student's copy, but fails here",
        "look at nearest: its cell is blank, but there is text elsewhere",
    ]
    assert PROOF in "".join(c.source for c in course.graded("ana").cells)
    with course.gradebook() as book:
        assert book.find_grade("widest", "spread", "spread", "ana").needs_manual_grade
    for name, score in {"scatter": 2, "widest": 0, "nearest--written": 2}.items():
        course.mark("ana", name, score)
    course.grade()
    assert [(r["score"], r["status"]) for r in course.rows()] == [("4", "needs marking: variances")]


def test_a_proof_that_has_lost_its_place_is_flagged(messy):
    row = messy.row("shuffled.ipynb")
    assert scores(row)[2:4] == ["2", "3"] and "look at nearest" in row["status"]


def test_the_sites_blank_copy_serves_as_the_hand_out(messy):
    row = messy.row("from-site.ipynb")
    assert scores(row) == ["6", "10", "2", "3", "", "1"] and "another seed" in row["status"]


def test_a_notebook_past_its_whole_time_has_no_score(course, monkeypatch):
    monkeypatch.setattr("coursekit.grading.running.execute._PATIENCE", 0)
    course.hand_in("slow.ipynb", course.solved())
    course.grade()
    assert course.rows()[0]["score"] == "" and "still running" in course.rows()[0]["status"]


def test_feedback_holds_nothing_of_a_hidden_test(messy):
    pages = list(messy.root.glob("feedback/*/spread/*"))
    assert pages
    for page in pages:
        assert not re.search(r"HIDDEN|8 \* np\.cov|linalg\.norm|\(4, 4\)", page.read_text("utf-8"))


def test_a_students_markup_stays_text(messy):
    page = messy.feedback("markup").read_text("utf-8")
    assert page.count("script&gt;alert(1)") == 3  # the code, its error and the written answer
    assert not re.search(r"<(script|img|link|iframe)|url\(|https?:", page)


def test_output_is_cut_short(messy):
    for student in ("clutter", "loop"):
        path = messy.root / "autograded" / student / "spread" / "spread.ipynb"
        assert "[output cut]" in path.read_text("utf-8") and path.stat().st_size < 200_000


def test_nbgraders_own_feedback_hides_the_hidden_tests_too(messy, tmp_path):
    root = shutil.copytree(messy.root, tmp_path / "course")
    command = ["generate_feedback", "spread", "--student", "overfitted", "--force"]
    subprocess.run([sys.executable, "-m", "nbgrader", *command], cwd=root, check=True)
    page = (root / "feedback" / "overfitted" / "spread" / "spread.html").read_text("utf-8")
    text = re.sub(r"<[^>]*>", "", page)
    assert "check.answered" in text and "8 * np.cov" not in text and "(4, 4)" not in text
