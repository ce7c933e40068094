"""Every checked exercise in the page; and what the page keeps, stops and gives back."""

import json

import nbformat
import pytest
from playwright.sync_api import expect

from coursekit import course
from coursekit.exercises import copies, markers, masters
from tools import browser
from tools.playing import check, press, write

pytestmark = pytest.mark.slow

PASSED = "All checks passed."


def master(chapter):
    return nbformat.read(course.ROOT / "chapters/exercises" / f"{chapter}.ipynb", as_version=4)


def checked(chapter):
    return {e.id: e for e in masters.parse(master(chapter)).exercises if e.check}


def box(page, name):
    return page.locator(f".runnable[data-exercise={name}]")


@pytest.fixture
def page(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/exercises/lda.html") as (page, problems):
        yield page
        assert problems == []


@pytest.mark.parametrize("chapter", course.CHAPTERS)
def test_solutions_pass_and_blanks_and_wrong_answers_do_not(chromium, url, chapter):
    exercises = checked(chapter)
    with browser.visit(chromium, f"{url}/chapters/exercises/{chapter}.html") as (page, problems):
        loaded = page.evaluate("performance.getEntriesByType('resource').map(e => e.name)")
        assert [name for name in loaded if "/runtime/" in name] == []
        for name, exercise in exercises.items():
            blank = markers.replace(exercise.answer, markers.SOLUTION, "...")
            for wrong in (blank, *exercise.wrong_answers):
                assert check(box(page, name), wrong).startswith("Not yet"), (name, wrong)
            assert check(box(page, name), markers.unmarked(exercise.answer)) == PASSED, name
        total = len(exercises)
        expect(page.locator(".exercise-progress")).to_contain_text(f"{total} of {total} passed")
        assert problems == []


def test_the_hidden_tests_run_too(page, built):
    checks = json.loads((built / "_static/exercises/lda.json").read_text("utf-8"))
    hidden = markers.replace(checked("lda")["shadow"].check, markers.HIDDEN)
    assert len(checks["shadow"]["checks"]) > len(hidden)
    spy = "\nreal = shadow\ndef shadow(X, W):\n    print('called')\n    return real(X, W)"
    check(box(page, "shadow"), checked("lda")["shadow"].answer + spy)
    calls = box(page, "shadow").locator("pre").inner_text().count("called")
    assert calls > hidden.count("yours(")


def test_printing_and_a_traceback_show_as_text(page):
    shadow = box(page, "shadow")
    assert "ZeroDivisionError" in check(shadow, "def shadow(X, W):\n    print('<b>')\n    1 / 0")
    shown = shadow.locator("pre").inner_text()
    assert shown.startswith("<b>\n\nLine 3, in shadow\n    1 / 0")
    assert "File" not in shown
    assert "download your answers" in check(shadow, "import scipy")
    assert "Not yet" in check(shadow, "input()")
    assert "Not yet" in check(shadow, "def shadow(X, W): return shadow(X, W)")


def test_an_endless_loop_is_stopped_by_the_clock_or_the_button(page):
    shadow, solution = box(page, "shadow"), checked("lda")["shadow"].answer
    assert "endless loop" in check(shadow, "while True: print(1)")
    expect(shadow.get_by_role("textbox")).to_have_text("while True: print(1)")
    press(shadow, "Run and check")
    press(shadow, "Stop")
    expect(shadow.get_by_role("status")).to_contain_text("you pressed Stop")
    assert check(shadow, solution) == PASSED


def test_a_crash_of_python_itself_is_survived(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/exercises/lda.html") as (page, _):
        assert "crashed" in check(box(page, "shadow"), "import os; os.abort()")
        assert check(box(page, "shadow"), checked("lda")["shadow"].answer) == PASSED


def test_answers_and_passes_survive_a_reload_and_download_as_the_notebook(page):
    solution, begun = markers.unmarked(checked("lda")["shadow"].answer), "# 还没完 </textarea>"
    assert check(box(page, "shadow"), solution) == PASSED
    write(box(page, "merge"), begun)
    page.locator("[data-written=cauchy--written]").fill("By $|a·b| ≤ |a||b|$.")
    page.reload()
    expect(box(page, "shadow").get_by_role("status")).to_have_text(PASSED)
    expect(box(page, "merge").locator(".cm-content")).to_have_text(begun)
    expect(page.locator(".exercise-progress")).to_contain_text("1 of")

    with page.expect_download() as download:
        press(page.locator(".exercise-progress"), "Download my answers")
    assert download.value.suggested_filename == "lda-exercises.ipynb"
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    mine = {"shadow--answer": solution, "merge--answer": begun}
    mine["cauchy--written"] = "By $|a·b| ≤ |a||b|$."
    blank = {cell.id: cell.source for cell in copies.blank(master("lda")).cells}
    assert {cell.id: cell.source for cell in notebook.cells} == blank | mine

    write(box(page, "shadow"), "pass")
    expect(box(page, "shadow").get_by_role("status")).to_have_text("Changed since it passed.")
    check(box(page, "shadow"), "pass")
    page.reload()
    expect(page.locator(".exercise-progress")).to_contain_text("0 of")


def test_progress_stored_by_a_release_still_shows(page):
    """Version 1 of the browser's storage. It must open in every later release."""
    page.evaluate(
        """() => {
          const page = "coursekit:1:/html/:lda";
          localStorage[`${page}:merge--answer`] = '{"text":"a = 1","passed":"a = 1"}';
          localStorage[`${page}:cauchy--written`] = '{"text":"A proof."}';
          localStorage[`${page}:shadow--answer`] = '{"text":';
        }"""
    )
    page.reload()
    expect(box(page, "merge").locator(".cm-content")).to_have_text("a = 1")
    expect(box(page, "merge").get_by_role("status")).to_have_text(PASSED)
    expect(page.locator("[data-written=cauchy--written]")).to_have_value("A proof.")
    expect(box(page, "shadow").locator(".cm-content")).to_contain_text("def shadow")


def test_from_a_file_an_exercise_says_how_to_run_it(chromium, built):
    address = (built / "chapters/exercises/lda.html").as_uri()
    with browser.visit(chromium, address) as (page, problems):
        assert "make serve" in check(box(page, "shadow"), "pass")
        assert problems == []
