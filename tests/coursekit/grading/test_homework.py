"""Drills as homework: what goes out, whose a saved file is, and what it earns."""

import copy
import gzip
import json
import shutil
from base64 import b64decode, b64encode
from collections import Counter
from itertools import combinations

import nbformat
import pytest
from bs4 import BeautifulSoup

from coursekit.cli import main
from coursekit.drills.marker import Node
from coursekit.grading.running import guard
from tests.coursekit.grading.classroom import saved, zip_of
from tests.coursekit.grading.homework import ANA, BO, ROSTER, WEI, Homework, photo, right
from tests.site.practising import variants as on_the_site

pytestmark = pytest.mark.slow

PICKS = "lda:scatter,best_direction,ky_fan,draw_direction,pca_or_lda,cauchy", "svm:question-hinge"
BLANK = {"draw_direction": [[""], [""]]}


def _copy(made, tmp_path):
    course = Homework(tmp_path)
    shutil.copytree(made.root, course.root)
    return course


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    course = Homework(tmp_path_factory.mktemp("made"))
    course.assign("--from", *PICKS, "--seed", "spring")
    return course


@pytest.fixture(scope="module")
def made_with_code(tmp_path_factory):
    course = Homework(tmp_path_factory.mktemp("coded"))
    course.assign("--from", "lda:project,merge,cauchy")
    return course


@pytest.fixture
def course(made, tmp_path):
    return _copy(made, tmp_path)


@pytest.fixture
def coded(made_with_code, tmp_path, each_notebook_runs_once):
    return _copy(made_with_code, tmp_path)


def full(course):
    return f"{sum(course.set.points[name] for name in course.set.drills):g}"


def name(student):
    return f"hw3-{student}-answers.json"


def packed(course):
    page = BeautifulSoup(course.page.read_text("utf-8"), "html.parser")
    forms = page("form", {"data-variants": True})
    return {f["data-drill"]: gzip.decompress(b64decode(f["data-variants"])).decode() for f in forms}


def test_without_code_the_page_is_all_that_goes_out_and_it_holds_no_answer(made):
    assert list(made.page.parent.iterdir()) == [made.page]
    tasks, page = packed(made), made.page.read_text("utf-8")
    for bank in made.set.drills.values():
        for variant, public in zip(bank.variants, json.loads(tasks[bank.id]), strict=True):
            assert set(public) == {"task", "answers"}
            assert variant.steps[-150:] not in public["task"]
            for part, shown in zip(variant.parts, public["answers"], strict=True):
                key = json.loads(part.key)
                assert (shown.pop("values"), any(shown.pop("needs"))) == ([1], False)
                assert set(shown) <= {"kind", "frame", "symbols", "uses", "without", "bound"}
                words = [*(slip[1] for slip in key.get("slips", ())), *key.get("flaws", ())]
                assert not [each for each in words if each and each in public["task"] + page]
    for written in ("cauchy--written", "pca_or_lda--written"):
        model, scoring = made.set.model(written)
        plain = [text for line in [model.source, *scoring] for text in line.split("$")[::2]]
        assert scoring and not [text for text in plain if len(text) > 40 and text.strip() in page]
    assert "spring" not in page


def test_the_numbers_are_not_the_sites_nor_another_courses_with_that_seed(made, tmp_path):
    ours = {variant["task"] for variant in json.loads(packed(made)["scatter"])}
    assert len(ours) == 300
    assert ours.isdisjoint(variant["task"] for variant in on_the_site("lda:drill-scatter"))
    other = Homework(tmp_path)
    other.assign("--from", "lda:scatter", "--seed", "spring")
    assert other.variants(ANA)[0]["scatter"] != made.variants(ANA)[0]["scatter"]


def test_assigning_again_or_adding_a_task_keeps_the_numbers(course):
    before = packed(course)
    course.assign()
    assert packed(course) == before
    course.assign("--from", *PICKS, "lda:drill-pca")
    assert packed(course).items() > before.items()
    course.assign("--seed", "autumn")
    assert packed(course)["scatter"] != before["scatter"]


def test_a_drill_with_few_numbers_has_them_all_and_a_lost_bank_is_named(tmp_path):
    course = Homework(tmp_path)
    course.assign("--from", "evaluation:binomial_test,drill-binomial_test")
    assert course.set.exercises == ["binomial_test", "drill-binomial_test"]
    assert 90 < len(course.set.drills["drill-binomial_test--written"].variants) < 120
    shutil.rmtree(course.assignment.records / "drills")
    assert "the drill drill-binomial_test has no" in course.assign(status=1)


def test_drills_are_listed_and_an_unknown_name_lists_them(tmp_path, capsys):
    assert main(["exercises", "lda", "--drills"]) == 0
    listed = {line.split()[0] for line in capsys.readouterr().out.splitlines()}
    assert {"lda:scatter", "lda:drill-pca", "lda:ky_fan"} <= listed
    assert "scatter, criterion" in Homework(tmp_path).assign("--from", "lda:scater", status=1)
    assert "--from lda:scatter" in Homework(tmp_path, "lda").assign("--only", "scatter", status=1)


def test_ids_are_spread_over_the_variants_and_their_spelling_does_not_matter():
    ids = [f"2023{group:02}{seat:02}" for group in range(1, 7) for seat in range(50)]
    with Node() as node:
        first, second = (node.call("variantOf", [[i, key, 300] for i in ids]) for key in "ab")
        alike = ["123", "00123", "１２３", "123.0"], ["S12ab", "s12AB"]
        for group in alike:
            assert len(set(node.call("variantOf", [[id, "a", 300] for id in group]))) == 1
    assert all(len(set(first[i : i + 50])) == 50 for i in range(0, 300, 50))
    assert max(Counter(first).values()) <= 4
    assert not any(a == b for a, b in combinations(zip(first, second, strict=True), 2))


def test_right_answers_earn_all_with_no_code_run_and_anothers_do_not(course, monkeypatch):
    monkeypatch.setattr(guard, "require_confinement", lambda sandbox: pytest.fail("no code runs"))
    ana = course.answers(ANA)
    course.batch("week", {name(ANA): ana, name(BO): ana | {"student": BO}})
    course.grade(None, *course.roster(ROSTER))
    assert course.statuses() == ["graded", "graded"]
    assert course.uploaded()[ANA] == full(course)
    assert float(course.row(name(BO))["scatter"]) < float(course.row(name(ANA))["scatter"])
    assert "Students run: 0" in course.grade()


def test_feedback_has_the_question_the_answer_the_slip_and_the_steps(course):
    (own,) = course.variants(ANA)
    scatter, texts = own["scatter"], right("scatter", own["scatter"])
    place, key = next(
        (i, k) for i, p in enumerate(scatter.parts) if (k := json.loads(p.key))["slips"]
    )
    values, slip = key["slips"][0]
    texts[place] = list(map(str, values))
    lines = right("best_direction", own["best_direction"])
    lines[0][1] = str(int(not int(lines[0][1])))
    blank = [[""] * part.entries for part in own["draw_direction"].parts]
    changes = {"scatter": texts, "best_direction": lines, "draw_direction": blank}
    course.hand_in(name(ANA), course.answers(ANA, **changes))
    course.grade()
    page, row = course.feedback(ANA).read_text("utf-8"), course.row(name(ANA))
    for html in (scatter.question, slip, scatter.steps, own["draw_direction"].steps):
        assert html in page
    assert f"<code>{values[0]}</code>" in page and "<script" not in page
    assert "not the reason" in page and '<math displaystyle="true">' in page
    lost = {id: course.set.points[f"{id}--written"] - float(row[id]) for id in changes}
    assert lost == {"scatter": 1, "best_direction": 1, "draw_direction": 2 * len(blank)}


def test_what_is_typed_stays_text_and_what_cannot_be_read_needs_a_look(course):
    text = "</code><img src=x onerror=alert(1)> [a](javascript:b) {{ 7*7 }} \ud83d"
    (own,) = course.variants("=1+1")
    typed = {id: [[text] * part.entries for part in v.parts] for id, v in own.items()}
    answers = course.answers("=1+1", cauchy=[[text]], **typed)
    course.hand_in(name("=1+1"), json.dumps(answers).encode())
    course.grade()
    (row,) = course.rows()
    assert row["student"] == "'=1+1" and "look at scatter: an entry could not be" in row["status"]
    with course.marking() as desk:
        pages = [desk.fetch(cell).decode() for cell in course.set.points]
    for page in [*pages, course.feedback("*").read_text("utf-8")]:
        assert not BeautifulSoup(page, "html.parser").select("main img, main a[href^=java]")
    assert "onerror=alert(1)" in course.feedback_text("*")


def test_a_typed_proof_keeps_every_sign_and_has_its_formulas_typeset(course):
    lines = ["a*b + c*d <e, so _x_ &lt; \\|y\\|", "> 0", "- 1. [a](b)", "====", "# z"]
    course.grade(
        course.hand_in(
            "a.json", course.answers(ANA, cauchy=[["\n".join([*lines, "$q$ ￥p￥ \\(r\\)"])]])
        )
    )
    assert "\n".join(lines) in course.feedback_text("a")
    assert all(f"<mi>{x}</mi>" in course.feedback("a").read_text("utf-8") for x in "qpr")


def test_changed_points_scale_a_drill(course):
    course.hand_in(name(ANA), course.answers(ANA))
    course.grade()
    points = course.row(name(ANA))["scatter"]
    course.edit_master(f"`scatter` · drill · {points} points", "`scatter` · drill · 10 points")
    course.grade()
    assert course.row(name(ANA))["scatter"] == "10"


def test_a_drill_of_ones_own_can_be_corrected_after_grading_but_not_its_questions(tmp_path):
    course, path = Homework(tmp_path), tmp_path / "mine.ipynb"

    def assign(answer, words, *options, status=0):
        code = "from coursekit.drills import Number, worded_in\n@worded_in('mine.ipynb')\n"
        code += "def twice(rng):\n    n = rng.integers(1, 500)\n"
        code += f"    return dict(n=n, x=Number({answer}))"
        text = f"## Twice\n<details><summary>S</summary>\n\n{words} [[n]].\n\n---\n\n- `x` It is"
        cell = nbformat.v4.new_markdown_cell(f"{text}\n\n---\n\nAdd.</details>", id="drill-twice")
        nbformat.write(
            nbformat.v4.new_notebook(cells=[cell, nbformat.v4.new_code_cell(code)]), path
        )
        return course.assign("--from", path, *options, status=status)

    assign("3 * n", "Dubble")
    page = course.page.read_bytes()
    assert "the questions of twice have changed" in assign("3 * n", "Double", status=1)
    assert course.page.read_bytes() == page
    assert "replaces the earlier hand-out" in assign("3 * n", "Double", "--seed", "again")
    ((wrong,),) = right("twice", course.variants(ANA)[0]["twice"])
    course.grade(course.hand_in("a.json", course.answers(ANA, twice=[[f"{wrong} * 2 / 3"]])))
    assert course.scores() == [("a", "0")]
    assign("2 * n", "Double")
    course.grade(course.inbox / "a.json")
    assert course.scores() == [("a", "1")]
    assert "the questions of twice have changed" in assign("2 * n", "Twice", status=1)
    assert "has been graded" in assign("2 * n", "Twice", "--seed", "third", status=1)


def _with(answers, change):
    answers = copy.deepcopy(answers)
    change(next(iter(answers["answers"].values())))
    return answers


FAULTS = {
    "truncated or damaged": lambda a: saved(a)[:200],
    "saved answers are truncated": lambda a: b"",
    "wrong assignment: this is 'hw2'": lambda a: a | {"assignment": "hw2"},
    "`$.version`": lambda a: a | {"version": 2},
    "`$.student`": lambda a: a | {"student": ""},
    "another hand-out": lambda a: a | {"answers": {"scatter@0": {"texts": [], "photos": []}}},
    "do not fit the question": lambda a: _with(a, lambda w: w["texts"].pop()),
    "length <= 50000": lambda a: _with(a, lambda w: w.update(texts=[["x" * 50_001]])),
    "photos[0]": lambda a: _with(a, lambda w: w.update(photos=['"><svg onload=x>'])),
    "size limit of 20 MB": lambda a: saved(a) + b" " * 20_000_000,
}


def test_a_faulty_file_is_refused_with_its_cause_and_the_rest_are_graded(course):
    files = {name(i): fault(course.answers(str(i))) for i, fault in enumerate(FAULTS.values())}
    sound = b"\xef\xbb\xbf" + saved(course.answers(ANA)).replace(b"\n", b"\r\n")
    course.batch("week", files | {"Ana.txt": sound, "Bo.html": course.page.read_bytes()})
    course.grade()
    for file, cause in zip([*files, "Bo.html"], [*FAULTS, "it is the page itself"], strict=True):
        row = course.row(file)
        assert row["status"].startswith("not graded") and cause in row["status"]
        assert row["score"] == ""
    assert course.row("Ana.txt")["score"] == full(course)


@pytest.mark.parametrize("made_for", [ANA, "20239999"])
def test_a_file_under_another_id_needs_a_look_until_it_is_said_to_count(course, made_for):
    files = {
        "leeana_1_71_x.json": course.answers(ANA),
        "chenbo_2_72_x.json": course.answers(made_for),
    }
    roster = "Student,ID,SIS User ID,SIS Login ID,Section,hw3 (7)\nPoints Possible,,,,,10\n"
    roster += f'"Lee, Ana",1,{ANA},al,A,\n"Chen, Bo",2,{BO},bc,A,\n'
    course.batch("week", files)
    course.grade(None, *course.roster(roster))
    status = course.row("chenbo_2_72_x.json")["status"]
    assert status.startswith("needs a look") and f"made under the ID {made_for}" in status
    assert course.uploaded()["Chen, Bo"] == "" != course.uploaded()["Lee, Ana"]
    course.adjust(status.split("`")[1])
    course.grade()
    assert course.statuses() == ["graded", "graded"]


def test_a_teammates_id_is_no_strangers(course):
    people = [(1, "Ana Lee", ANA, "Red"), (2, "Bo Chen", BO, "Red"), (3, "Cy Wu", WEI, "Blue")]
    sheet = "Identifier,Full name,ID number,Status,Group,Grade,Maximum Grade\n"
    sheet += "".join(
        f"Participant {n},{who},{id},Submitted,{team},,10\n" for n, who, id, team in people
    )
    folders = [f"{team}-{who}_{n}_assignsubmission_file" for n, who, _, team in people]
    course.batch("week", {f"{folder}/a.json": course.answers(ANA) for folder in folders})
    course.grade(None, *course.roster(sheet))
    assert [status == "graded" for status in course.statuses()] == [True, True, False]


def test_the_pictures_of_ones_own_exercise_reach_the_page_but_not_those_of_its_solution(tmp_path):
    course, pictures = Homework(tmp_path), {"a b.jpg": photo(), "key.jpg": photo((9, 9))}
    for file, content in pictures.items():
        (tmp_path / file).write_bytes(content)
    task = "## Tree\n\n`tree` · derivation · easy · 2 points\n\nSee ![it](a%20b.jpg)."
    texts = "# Mine", task, "### Hint\n\nLook.", "### Solution\n\n![key](key.jpg)"
    cells = list(map(nbformat.v4.new_markdown_cell, texts))
    cells.insert(1, nbformat.v4.new_code_cell('SEED = "book"'))
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "mine.ipynb")
    course.assign("--from", tmp_path / "mine.ipynb")
    for out in (course.page, course.release):
        assert [b64encode(p) in out.read_bytes() for p in pictures.values()] == [True, False]


def test_with_no_roster_two_students_files_under_one_id_need_a_look(course):
    ana = course.answers(ANA)
    course.batch("week", {"Ana.json": ana, "Bo.json": ana, "Wei.json": course.answers(WEI)})
    course.grade()
    assert [status.split(";")[0] for status in course.statuses()] == [
        *["needs a look"] * 2,
        "graded",
    ]


def test_a_renamed_file_belongs_to_the_id_in_it(course):
    course.batch(
        "week", {"作业.json": course.answers(WEI), "new/hw3.zip": zip_of({"a": course.answers(BO)})}
    )
    course.grade(None, *course.roster(ROSTER))
    assert course.uploaded() == {ANA: "", BO: full(course), WEI: full(course)}


def test_the_newer_file_counts_and_rivals_need_a_look(course):
    (own,) = course.variants(ANA)
    wrong = course.answers(ANA, scatter=[["777"] * part.entries for part in own["scatter"].parts])
    course.grade(course.batch("first", {name(ANA): wrong}))
    course.grade(course.batch("second", {name(ANA): course.answers(ANA)}))
    assert course.scores() == [(ANA, full(course))]
    both = {f"hw3-{ANA}-answers ({n}).json": a for n, a in enumerate([wrong, course.answers(ANA)])}
    course.grade(course.batch("third", both))
    assert "answer it differently" in course.statuses()[0] and len(course.rows()) == 1


@pytest.mark.parametrize(
    "names", [("Ana/hw3.ipynb", f"Ana/{name(ANA)}"), (f"{ANA}.ipynb", name(ANA))]
)
def test_a_notebook_and_a_page_are_one_students_work(coded, names):
    assert "project--written" not in [cell.id for cell in coded.blank().cells]
    notebook = nbformat.from_dict(coded.blank())
    solution = coded.set.model("merge")[0].source
    next(cell for cell in notebook.cells if cell.id == "merge--answer").source = solution
    page = coded.answers(ANA, photos=[photo()], cauchy=[["By $a \\le b$."]])
    coded.grade(coded.batch("first", {names[0]: coded.blank(), names[1]: page}))
    coded.grade(coded.batch("second", {names[0]: notebook}))  # whose written answer is blank
    row, older = coded.rows()
    assert (row["status"], row["merge"]) == ("needs marking: cauchy", "2")
    assert older["status"].startswith("not graded: an older upload")
    assert row["project"] == full(coded)
    assert "data:image/jpeg" in coded.feedback("*").read_text("utf-8")


def test_a_newer_notebook_does_not_hide_a_proof_on_the_page(coded):
    notebook = coded.blank()
    next(cell for cell in notebook.cells if cell.id == "cauchy--written").source = "See the page."
    coded.grade(coded.batch("first", {name(ANA): coded.answers(ANA, cauchy=[["The proof."]])}))
    coded.grade(coded.batch("second", {f"{ANA}.ipynb": notebook}))
    with coded.marking() as desk:
        card = desk.card("cauchy--written", "The proof.").text
    assert "the page and the notebook answer it differently" in card and "See the page." in card


def test_a_page_without_its_notebook_needs_a_look(coded):
    coded.grade(coded.hand_in(name(ANA), coded.answers(ANA)))
    assert "look at merge: it is in no notebook" in coded.statuses()[0]


def test_a_drill_counts_only_from_the_page_and_a_damaged_page_is_not_forgotten(coded):
    coded.grade(coded.batch("first", {name(ANA): b"{"}), *coded.roster(ROSTER))
    coded.grade(coded.batch("second", {f"{ANA}.ipynb": coded.blank()}))
    status = coded.row(f"{ANA}.ipynb")["status"]
    assert "look at project: it is in no file from its page" in status and "was not read" in status
    assert coded.uploaded()[ANA] == ""
