"""A score is final only if all that the student handed in was read."""

import base64
import html
import re
import shutil

import nbformat
import pytest
from nbformat import v4

from coursekit.course import ROOT
from coursekit.exercises import copies, markers, masters
from tests.coursekit.grading.classroom import PNG, PROOF, Course, cell, insert, stripped, zip_of

pytestmark = pytest.mark.slow

WORDS = "The cross term is zero"
HELPER = b"def square(C):\n    return C.T @ C"
USES_HELPER = "import helper\ndef scatter(X):\n    return helper.square(X - X.mean(0))"


def edited(name, change):
    def apply(notebook):
        cell(notebook, name).source = change(cell(notebook, name).source)
        return notebook

    return apply


ELSEWHERE = {
    "comment": edited("variances--answer", lambda code: f"{code}\n# {WORDS}"),
    "string": edited("variances--answer", lambda code: f'"""\n{WORDS}\n"""\n{code}'),
    "print": lambda notebook: insert(notebook, "variances", f"print('{WORDS}')"),
    "bare": lambda notebook: insert(notebook, "variances--written", WORDS),
    "far": lambda notebook: insert(notebook, "scatter", f"# {WORDS}"),
    "over-the-task": edited("variances--task", lambda text: WORDS),
    "under-the-task": edited("variances--task", lambda text: f"{text}\n\n{WORDS}"),
    "in-the-check": edited("variances", lambda code: f"# {WORDS}\n{code}"),
    "last": lambda notebook: insert(notebook, "variances", v4.new_markdown_cell(WORDS)),
}


@pytest.fixture(scope="module")
def graded(assigned, tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("read"))
    shutil.copytree(assigned.root, course.root)
    for name, change in ELSEWHERE.items():
        course.hand_in(f"{name}.ipynb", change(course.coded()))
    plain = edited("scatter--answer", lambda code: f"{code}  # my own comment")(course.coded())
    insert(plain, "intro-1", v4.new_markdown_cell("Name: Ana"))
    pictured = course.coded({"nearest--written": "See ![](photos/my%20proof.png)"})
    embedded = f"![](data:image/png;base64,{base64.b64encode(PNG).decode()})"
    links = "[x](javascript:alert(1)) <javascript:alert(2)> [y][1]\n\n[1]: javascript:alert(3)"
    formula = r"$\href{javascript:alert(4)}{x}$ $\text{<img src=x>}$ ![](//example.org/a.png)"
    needing = course.coded({"scatter--answer": USES_HELPER})
    inner = zip_of({"hw/a.ipynb": needing, "hw/helper.py": HELPER})
    wrong = course.coded({"scatter--answer": "scatter = np.cov"})
    stub = cell(course.blank(), "widest--answer").source
    unfinished = course.coded({"scatter--answer": USES_HELPER, "widest--answer": stub})
    rival = course.coded({"scatter--answer": "scatter = np.cov"})
    for name, work in {
        "plain.ipynb": insert(plain, "scatter", "scatter(np.eye(2))"),
        "pdf.zip": zip_of({"a.ipynb": course.coded(), "proofs.pdf": b"%PDF", "x.html": b"<b>"}),
        "pictured.zip": zip_of({"a.ipynb": pictured, "photos/my proof.png": PNG}),
        "embedded.ipynb": course.coded({"nearest--written": embedded}),
        "links.ipynb": course.coded({"nearest--written": f"{links}\n\n{formula}"}),
        "nested.zip": zip_of({"outer.zip": inner}),
        "canvas_1_10_spread.ipynb": needing,
        "canvas_1_11_helper-1.py": HELPER,
        "phone_2_20_spread.ipynb": course.coded(),
        "phone_2_21_image.png": PNG,
        "phone_2_22_image.png": PNG + b"2",
        "typed_3_assignsubmission_file/a.ipynb": course.coded(),
        "typed_3_assignsubmission_onlinetext/onlinetext.html": f"<p>{WORDS}</p>".encode(),
        "rivals.zip": zip_of({"a.ipynb": course.coded(), "b.ipynb": rival}),
        "half.zip": zip_of({"a.ipynb": course.coded(), "b.ipynb": b'{"cells": ['}),
        "deep.ipynb": course.coded({"nearest--written": f"${'{' * 50_000}x{'}' * 50_000}$"}),
        "below.ipynb": insert(wrong, "scatter", cell(plain, "scatter--answer").source),
        "module.zip": zip_of({"a.ipynb": unfinished, "helper.py": HELPER}),
        "all-module.zip": zip_of({"a.ipynb": unfinished, "helper.py": HELPER + b"\nwidest = 1"}),
        "stripped.ipynb": stripped(insert(course.coded(), "widest", "print('done')  # a try")),
        "photos.zip": zip_of({"1.png": PNG}),
    }.items():
        course.hand_in(name, work)
    course.grade()
    course.first = {row["student"]: row for row in course.rows()[::-1]}
    return course


def shown(course, student):
    return "\n".join(each.source for each in course.graded(student).cells)


def beside(course, student):
    files = (course.root / "autograded" / student / "spread").iterdir()
    return {path.name: path.read_bytes() for path in files if path.suffix != ".ipynb"}


@pytest.mark.parametrize("student", ELSEWHERE)
def test_an_explanation_in_the_wrong_place_is_no_final_zero(graded, student):
    assert "look at variances: its cell is blank" in graded.first[student]["status"]
    assert WORDS in shown(graded, student)


@pytest.mark.parametrize("student", ["plain", "nested", "canvas", "stripped"])
def test_work_that_was_all_read_is_final(graded, student):
    assert (graded.first[student]["status"], graded.first[student]["score"]) == ("graded", "6")


@pytest.mark.parametrize(
    ("student", "account", "files"),
    [
        ("pdf", "pdf", {"1-proofs.pdf": b"%PDF", "2-x.html.txt": b"<b>"}),
        ("phone", "phone_2", {"1-image.png": PNG + b"2", "2-image.png": PNG}),
        ("typed", "typed_3", {"1-onlinetext.html.txt": f"<p>{WORDS}</p>".encode()}),
    ],
)
def test_proofs_in_other_files_reach_the_marker(graded, student, account, files):
    assert "look at nearest: it may be answered in" in graded.first[student]["status"]
    assert beside(graded, account) == files
    assert all(f'href="{name}"' in shown(graded, account) for name in files)


def test_a_picture_in_an_answer_is_shown_to_the_marker_and_in_feedback(graded):
    assert "See ![](1-my_proof.png)" in shown(graded, "pictured")
    assert beside(graded, "pictured") == {"1-my_proof.png": PNG}
    for student in ("pictured", "embedded"):
        page = graded.feedback(student).read_text("utf-8")
        assert page.count("base64") == page.count('<img src="data:image/png;base64,iVBOR') == 1
        assert "&lt;" not in page.partition("3. The mean")[2]


def test_a_students_link_is_text(graded):
    assert not re.search(
        r"\]\(|\]:|<javascript|\\href", shown(graded, "links").split("[x]")[1][:200]
    )
    assert not re.search(r"<(a|img)\b|href=", graded.feedback("links").read_text("utf-8"))


def test_a_formula_too_deep_to_typeset_stays_as_it_was_typed(graded):
    assert "<code>{{{{" in graded.feedback("deep").read_text("utf-8")


def test_rival_answers_and_a_damaged_notebook_need_a_look(graded):
    assert "scatter: a.ipynb and b.ipynb answer it differently" in graded.first["rivals"]["status"]
    assert "scatter = np.cov" in shown(graded, "rivals")
    assert "half.zip/b.ipynb was not read" in graded.first["half"]["status"]
    assert not any(graded.first[name]["status"].startswith("graded") for name in ("rivals", "half"))


def test_code_that_may_be_the_answer_needs_a_look_with_its_reason_in_formgrader(graded):
    assert "scatter: it is answered again below its check" in graded.first["below"]["status"]
    assert "it is answered again below its check" in shown(graded, "below")
    assert "widest: it may be answered in helper.py" in graded.first["all-module"]["status"]
    assert (graded.first["module"]["status"], graded.first["module"]["score"]) == ("graded", "3")


def test_work_that_is_all_photos_can_be_marked(graded):
    assert graded.first["photos"]["score"] == ""
    for name in ("scatter", "widest", "nearest--written", "variances--written", "variances"):
        graded.mark("photos", name, 1, "Mind $\\sum_i x_i$ and <b>." * ("written" in name))
    graded.grade()
    assert [graded.row("photos.zip")[key] for key in ("status", "score")] == ["graded", "5"]
    page = graded.feedback("photos").read_text("utf-8")
    assert "<math" in page and "\\sum" not in page and "&lt;b&gt;" in page


def test_a_photo_that_comes_after_the_mark_reopens_it(course):
    course.hand_in("ana/spread.ipynb", course.coded({"nearest--written": PROOF}))
    course.grade()
    course.mark("ana", "nearest--written", 1)
    course.hand_in("ana/more.png", PNG)
    assert "nearest: the answer has changed since you marked it" in course.grade()


def download(chapter, answered):
    """The site's notebook of a whole chapter, with these exercises' code and no proof."""
    master = nbformat.read(ROOT / "chapters" / "exercises" / f"{chapter}.ipynb", 4)
    notebook = copies.blank(master)
    for exercise in masters.parse(master).exercises:
        if exercise.id in answered:
            cell(notebook, f"{exercise.id}--answer").source = markers.unmarked(exercise.answer)
    return notebook


def test_downloads_from_several_pages_of_the_site_are_read_together(tmp_path):
    course = Course(tmp_path, "hw2")
    course.assign("--from", "lda:costs,cauchy", "evaluation:costs,rank_auc")
    lda, evaluation = download("lda", ["costs", "merge"]), download("evaluation", ["rank_auc"])
    cell(lda, "fan--written").source = "A proof of an exercise that was not set."
    course.hand_in("ana_1_10_lda-exercises.ipynb", lda)
    course.hand_in("ana_1_11_evaluation-exercises.ipynb", evaluation)
    course.hand_in("bo_2_20_evaluation-exercises.ipynb", evaluation)
    course.grade()
    ana, bo = course.rows()
    assert ana["status"] == "graded; written with another seed, graded with this one"
    assert [bool(float(ana[e])) for e in ("lda-costs", "cauchy", "rank_auc")] == [True, False, True]
    assert len(course.graded("ana_1").cells) == len(course.blank().cells)
    assert "not set" not in html.unescape(course.feedback("ana_1").read_text("utf-8"))
    assert "look at lda-costs: it is in no notebook that was handed in" in bo["status"]
