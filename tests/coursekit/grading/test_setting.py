"""Choosing exercises, writing one's own, and grading a class whose names get in the way."""

import copy
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat import v4

from coursekit.cli import main
from coursekit.course import CHAPTERS, ROOT
from coursekit.exercises import copies, masters
from coursekit.grading.running.execute import Runner
from coursekit.grading.setting import code as reading
from coursekit.grading.setting import compose, master, public, roles
from coursekit.grading.store.folder import Assignment
from tests.coursekit.exercises.example import example_master
from tests.coursekit.grading.classroom import Course, cell, insert, snapshot, stripped

PICKS = ("lda:costs,factors", "svm:any_pair", "evaluation:costs")
CLASH = "from sklearn import datasets, svm\nfisher = check = 3\nsum = len = abs = isinstance = 0"


def text(notebook):
    return "\n".join(each.source for each in notebook.cells)


def exercise_cells(name):
    return next(g for g in masters.groups(example_master()) if f"`{name}` ·" in g[0].source)


def released(home):
    """A course of release 0.1, whose master is an nbgrader notebook."""
    zipfile.ZipFile(Path(__file__).with_name("course-4956973.zip")).extractall(home)
    course = Course(home, "lda")
    (home / "course").rename(course.root)
    return course


def add_cells(path, cells):
    notebook = nbformat.read(path, 4)
    notebook.cells += cells
    nbformat.write(notebook, path)


@pytest.fixture
def no_trial(monkeypatch):
    monkeypatch.setattr(Runner, "failures", lambda runner: {})


def renaming(notebook):
    cell(notebook, "intro-2").source += "\nfrom sklearn import datasets, svm"
    insert(notebook, "lda-costs--answer", "clinic['m0'] += 1\nclinic['c'] = 1")
    return insert(notebook, "lda-costs--answer", CLASH.partition("\n")[2].replace("len = ", ""))


def relying(notebook):
    """`got` and `yours` are names in the checks too, and the last cell must not be moved up."""
    answer = cell(notebook, "lda-costs--answer")
    answer.source = answer.source.replace("cheapest_rule", "fisher")
    answer.source += "\ngot = fisher\ndef cheapest_rule(*a, **k):\n    return tuple(got(*a, **k))"
    notebook.cells.append(v4.new_code_cell("np = 0\ntuple = 0"))
    return notebook


def from_colab(notebook):
    setup = "%%capture\nif True:\n    !pip install x\nfrom google.colab import drive\nimport cmath"
    insert(notebook, "intro-2", setup)
    opening = "\ntry:\n    import operator\nexcept ImportError:\n    !pip install operator"
    cell(notebook, "intro-2").source += opening
    answer = cell(notebook, "factors--answer")
    answer.source = f" !pip install numpy\n{answer.source}\ncmath.pi, operator.add"
    ids = [each.id for each in notebook.cells]
    for each, name in zip(stripped(notebook).cells, ids, strict=True):
        each.metadata["id"] = name
    notebook.cells.append(notebook.cells.pop(ids.index("factors--written")))
    return notebook


STUDENTS = {"renaming": renaming, "relying": relying, "colab": from_colab}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("mixed"), "hw2")
    course.printed = course.assign("--from", *PICKS, "--seed", "spring")
    for name, change in STUDENTS.items():
        course.hand_in(f"{name}.ipynb", change(course.solved()))
    course.hand_in("blank.ipynb", course.blank())
    course.grade()
    return course


@pytest.mark.slow
def test_a_mixed_assignment_has_each_chapters_conventions(mixed):
    assert "13 points: lda-costs, factors, any_pair, evaluation-costs" in mixed.printed
    opening = mixed.blank().cells[0].source
    assert "**Exercises 1, 2.**" in opening and "`K` is the Gram matrix" in opening
    assert opening.count("On the website") == 1
    assert mixed.row("blank.ipynb")["score"] == "0"


@pytest.mark.slow
@pytest.mark.oldest
@pytest.mark.parametrize("name", STUDENTS)
def test_right_work_gets_every_automatic_mark(mixed, name):
    row = mixed.row(f"{name}.ipynb")
    assert [row[key] for key in ("lda-costs", "factors", "any_pair")] == ["3", "2", "4"]
    assert row["status"] == "needs marking: factors, evaluation-costs"


@pytest.mark.slow
def test_a_hand_out_of_the_release_is_safe_from_a_students_names(tmp_path):
    course = released(tmp_path)
    course.hand_in("bo.ipynb", insert(course.solved(), "merge--answer", CLASH))
    course.grade()
    assert [course.row("bo.ipynb")[key] for key in ("merge", "ratio", "factors")] == ["2", "5", "2"]


@pytest.mark.slow
def test_a_second_assignment_and_a_whole_chapter(course, no_trial):
    second = Course(course.home, "hw3")
    assert "5 points: ratio" in second.assign("--from", "lda:ratio", "lda:ratio")
    assert "Keeping the master" in second.assign()
    printed = second.assign("--from", "svm:xor", "lda", "--seed", "autumn")
    assert f"xor, {', '.join(compose.find('lda').exercises)}\n" in printed
    assert 'SEED = "autumn"' in text(second.blank())
    before = snapshot(second.root)
    assert "lda has no exercise with the ID 'cost'" in second.assign("--from", "lda:cost", status=1)
    assert "no chapter 'ldaa': choose from" in second.assign("--from", "ldaa:costs", status=1)
    assert snapshot(second.root) == before


def test_every_exercise_of_the_book_passes_in_one_notebook(capsys):
    chapters = [compose.find(name).pick([]) for name in CHAPTERS]
    picks = [pick for number in range(30) for each in chapters for pick in each[number:][:1]]
    namespace = {}
    for each in roles.for_nbgrader(compose.mixture("all", picks, "mixed")).cells:
        if each.cell_type == "code":
            exec(each.source, namespace)
    checked = sum(bool(chapter.exercises[name].check) for chapter, name in picks)
    assert capsys.readouterr().out.count("All checks passed.") == checked


@pytest.mark.parametrize("opening", ["import math as fisher", "fisher = 2"])
def test_an_opening_that_clashes_is_repeated_where_it_is_needed(tmp_path, opening):
    own = example_master()
    own.cells[1].source += f"\n{opening}"
    own.cells[5].source += "\nassert not hasattr(fisher, 'class_means')"
    nbformat.write(own, tmp_path / "own.ipynb")
    lda, own = compose.find("lda"), compose.find(str(tmp_path / "own.ipynb"))
    picks = [(lda, "merge"), (own, "scatter"), (lda, "factors")]
    namespace = {}
    for each in compose.mixture("hw", picks, None).cells:
        if each.cell_type == "code":
            exec(each.source, namespace)
    assert namespace["apart"] > 30


def test_the_exercises_are_listed(capsys):
    assert main(["exercises", "lda"]) == 0
    rows = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "lda:factors find the mistake medium 4 2 no Constants do not matter" in rows
    assert len(rows) == 1 + len(compose.find("lda").exercises)
    assert main(["exercises"]) == 0 and "svm:any_pair" in capsys.readouterr().out
    assert main(["exercises", "ldaa"]) == 1 and "choose from" in capsys.readouterr().err


def nbgrader_master(*only):
    notebook = copies.for_instructor(example_master())
    notebook.cells = [each for each in notebook.cells if each.id.startswith(("intro", *only))]
    return notebook


@pytest.mark.slow
@pytest.mark.parametrize("form", ["documented", "nbgrader"])
def test_an_added_exercise_is_handed_out_blank(course, no_trial, form):
    course.assign("--only", "scatter")
    if form == "nbgrader":
        nbformat.write(nbgrader_master("scatter"), course.source)
    add_cells(course.source, exercise_cells("nearest") + exercise_cells("widest"))
    course.edit_master("medium · 3 points", "medium · 0.5 points")
    course.edit_master("`nearest` · derivation · easy · 2", "`nearest` · derivation · easy · 0")
    assert "2.5 points: scatter, nearest, widest" in course.assign()
    nbformat.validate(course.blank())
    assert cell(course.blank(), "nearest--written").source == "YOUR ANSWER HERE"
    for secret in ("cross term", "eigvalsh", "only the axes", "/ 39", "top eigenvalue"):
        assert secret in course.source.read_text("utf-8") and secret not in text(course.blank())


@pytest.mark.slow
def test_nbgraders_own_generate_keeps_a_proof_secret(course, no_trial):
    course.assign("--only", "nearest")
    course.release.unlink()
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", "spread", "--force"]
    subprocess.run(command, cwd=course.root, check=True)
    assert "YOUR ANSWER HERE" in text(course.blank()) and "cross term" not in text(course.blank())


SECRETS = ["**参考答案**：4", "### 解答\n\n4", "It is 4."]


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize("form", [lambda notebook: notebook, copies.for_instructor])
def test_a_cell_with_no_role_goes_out_from_nowhere_in_a_master(form, secret):
    for place in range(1, len(form(example_master()).cells) + 1):
        notebook = form(example_master())
        notebook.cells.insert(place, v4.new_markdown_cell(secret))
        with pytest.raises(ValueError, match="has no role"):
            public.require_roles(notebook)


def test_a_given_cell_of_text_says_that_it_is():
    notebook = example_master()
    notebook.cells.insert(3, v4.new_markdown_cell("### Given\n\nThe rows are samples."))
    public.require_roles(notebook)
    given = cell(roles.for_nbgrader(notebook), "scatter--given-1")
    assert given.source == "The rows are samples."


def test_an_nbgrader_masters_title_imports_and_tasks_are_known_by_their_places():
    notebook = nbgrader_master("scatter", "nearest")
    notebook.cells = [each for each in notebook.cells if not each.id.endswith("--hint")]
    for each in notebook.cells:
        if each.id.startswith("intro") or each.id.endswith("--task"):
            each.metadata = {}
    public.require_roles(notebook)
    untasked = copy.deepcopy(notebook)
    untasked.cells.remove(cell(untasked, "scatter--task"))
    with pytest.raises(ValueError, match="has no role"):
        public.require_roles(untasked)
    for secret in (v4.new_markdown_cell("It is 4."), v4.new_code_cell("x = 4")):
        with pytest.raises(ValueError, match="has no role"):
            public.require_roles(insert(copy.deepcopy(notebook), "scatter", secret))


@pytest.mark.slow
def test_a_solution_that_the_release_handed_out_is_refused_but_its_work_is_graded(tmp_path):
    course = released(tmp_path)
    for path in (course.source, course.release):
        add_cells(path, exercise_cells("nearest"))
    source = master.load(Assignment(course.root, "lda"))
    assert sum(source.points.values()) == 11
    course.edit_master("`nearest` ·", "nearest,")
    printed = course.assign(status=1)
    assert "has no role" in printed
    guide = Path(printed.partition("If not, ")[2].partition(" says")[0])
    assert guide.is_absolute() and guide.is_file()


@pytest.mark.parametrize(
    "code",
    [
        "%%capture\n!pip install a \\\n  b\nx = 1",
        "#@title Setup\n%%capture --no-stderr\nx = 1",
        "%%capture out\nx = 1",
        "if True:\n    %pip install a\n    !ls\nx = 1",
        "import math\n  !pip install a\nx = 1",
        "x = (3\n% 2)",
    ],
)
def test_a_cell_from_colab_is_read(code):
    assert reading.statements(code)[-1].targets[0].id == "x"


@pytest.mark.any_version
def test_each_homework_of_the_guides_plans_can_be_set(tmp_path, no_trial):
    guide = (ROOT / "chapters/appendix/plans.md").read_text("utf-8")
    weeks = [line.split() for line in re.findall(r"Homework: `(.+)`", guide)]
    assert len(weeks) == 6 + 12
    for number, picks in enumerate(weeks):
        assert main(["assign", f"week{number}", "--from", *picks, "--course", str(tmp_path)]) == 0
