"""Every checked exercise in the page; and what the page keeps, stops and gives back."""

import json
import re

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


def editor(page, name):
    """The exercise's editor, once it has loaded."""
    box(page, name).scroll_into_view_if_needed()
    box(page, name).locator(".cm-content").wait_for()
    return box(page, name).get_by_role("textbox")


def code(page, name):
    return "\n".join(editor(page, name).locator(".cm-line").all_text_contents())


def status(page, name):
    return box(page, name).get_by_role("status")


def panel(page):
    return page.locator(".exercise-progress")


def written(page):
    return page.locator("[data-written=cauchy--written]")


def stored(page):
    """What the store has written, by name."""
    kept = page.evaluate("({...localStorage})")
    return {key.split(":work:")[1]: json.loads(kept[key]) for key in kept if ":work:" in key}


def downloaded(page):
    with page.expect_download() as download:
        press(panel(page), "Download my answers")
    assert download.value.suggested_filename == "lda-exercises.ipynb"
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    return {cell.id: cell.source for cell in notebook.cells}


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def held(page, pattern):
    """Requests of this pattern from now on, which wait until the test lets them go."""
    routes = []
    page.route(pattern, lambda route: routes.append(route))
    return routes


@pytest.fixture
def page(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/exercises/lda.html") as (page, problems):
        yield page
        assert problems == []


@pytest.fixture(scope="module")
def shared(chromium, url):
    """One page and one Python, for the tests that do not mind what others have left there."""
    with browser.visit(chromium, f"{url}/chapters/exercises/lda.html") as (page, problems):
        page.on("dialog", lambda dialog: dialog.accept())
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
            assert re.match("Not yet: .* is not answered yet", check(box(page, name), blank)), name
            for wrong in exercise.wrong_answers:
                assert check(box(page, name), wrong).startswith("Not yet"), (name, wrong)
            assert check(box(page, name), markers.unmarked(exercise.answer)) == PASSED, name
        total = len(exercises)
        expect(page.locator(".exercise-progress")).to_contain_text(f"{total} of {total} passed")
        assert problems == []


def test_the_hidden_tests_run_too(shared, built):
    page = shared
    checks = json.loads((built / "_static/exercises/lda.json").read_text("utf-8"))
    hidden = markers.replace(checked("lda")["shadow"].check, markers.HIDDEN)
    assert len(checks["shadow"]["checks"]) > len(hidden)
    spy = "\nreal = shadow\ndef shadow(X, W):\n    print('called')\n    return real(X, W)"
    check(box(page, "shadow"), checked("lda")["shadow"].answer + spy)
    calls = box(page, "shadow").locator("pre").inner_text().count("called")
    assert calls > hidden.count("yours(")


def test_printing_and_a_traceback_show_as_text(shared):
    shadow = box(shared, "shadow")
    assert "ZeroDivisionError" in check(shadow, "def shadow(X, W):\n    print('<b>')\n    1 / 0")
    shown = shadow.locator("pre").inner_text()
    assert shown.startswith("<b>\n\nLine 3, in shadow\n    1 / 0")
    assert "File" not in shown
    assert "download your answers" in check(shadow, "import scipy")
    assert "Not yet" in check(shadow, "input()")
    assert "Not yet" in check(shadow, "def shadow(X, W): return shadow(X, W)")


def test_an_endless_loop_is_stopped_by_the_clock_or_the_button(shared):
    shadow, solution = box(shared, "shadow"), checked("lda")["shadow"].answer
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

    mine = {"shadow--answer": solution, "merge--answer": begun}
    mine["cauchy--written"] = "By $|a·b| ≤ |a||b|$."
    blank = {cell.id: cell.source for cell in copies.blank(master("lda")).cells}
    assert downloaded(page) == blank | mine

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
          const cleared = document.querySelector("[data-exercise=costs] textarea").defaultValue;
          localStorage[`${page}:costs--answer`] = JSON.stringify({text: cleared, passed: "a = 1"});
          localStorage[`${page}:ratio--answer`] = '{"text":"","passed":"a = 1"}';
        }"""
    )
    page.reload()
    expect(box(page, "merge").locator(".cm-content")).to_have_text("a = 1")
    expect(box(page, "merge").get_by_role("status")).to_have_text(PASSED)
    expect(page.locator("[data-written=cauchy--written]")).to_have_value("A proof.")
    expect(box(page, "shadow").locator(".cm-content")).to_contain_text("def shadow")
    expect(panel(page)).to_contain_text("1 of")
    expect(status(page, "costs")).to_be_empty()
    assert stored(page) == {}


def test_from_a_file_an_exercise_says_how_to_run_it(chromium, built):
    address = (built / "chapters/exercises/lda.html").as_uri()
    with browser.visit(chromium, address) as (page, problems):
        assert "make serve" in check(box(page, "shadow"), "pass")
        assert problems == []


@pytest.mark.parametrize("how", ["button", "hand"])
def test_clearing_an_answer_clears_its_pass(shared, how):
    assert check(box(shared, "merge"), checked("lda")["merge"].answer) == PASSED
    link = panel(shared).locator("[data-for=merge]")
    expect(link).to_contain_text("✓")
    if how == "button":
        press(box(shared, "merge"), "Clear")
    else:
        editor(shared, "merge").press("ControlOrMeta+a")
        shared.keyboard.press("Backspace")
    expect(link).not_to_contain_text("✓")
    expect(status(shared, "merge")).to_be_empty()
    assert stored(shared)["lda:merge--answer"]["result"]["passed"] is None


@pytest.mark.parametrize(
    ("edit", "verdict", "passed"), [("oops(", "Changed since it passed.", True), (" ", "", None)]
)
def test_a_pass_is_not_claimed_for_code_that_changed_while_it_ran(shared, edit, verdict, passed):
    shadow, solution = box(shared, "shadow"), checked("lda")["shadow"].answer
    check(shadow, "pass")
    shared.evaluate(
        """() => {
          const post = Worker.prototype.postMessage;
          Worker.prototype.postMessage = function (message) {
            Worker.prototype.postMessage = post;
            window.goOn = () => post.call(this, message);
          };
        }"""
    )
    write(shadow, solution)
    press(shadow, "Run and check")
    expect(shadow.get_by_role("button", name="Stop")).to_be_visible()
    write(shadow, edit)
    shared.evaluate("goOn()")
    expect(status(shared, "shadow")).to_have_attribute("aria-busy", "false")
    expect(status(shared, "shadow")).to_have_text(verdict)
    assert stored(shared)["lda:shadow--answer"]["result"]["passed"] is passed


def test_lines_that_a_keyboard_inserts_at_once_keep_every_break(shared):
    editor(shared, "qda").fill("    ...  # your answer\n\ndef f(X):")
    shared.keyboard.press("Shift+Home")
    shared.keyboard.insert_text("\n    return X")
    assert code(shared, "qda") == "    ...  # your answer\n\n\n    return X"
    editor(shared, "qda").press("ControlOrMeta+a")
    shared.keyboard.insert_text("a = 1\r\nb = 2")
    assert code(shared, "qda") == "a = 1\nb = 2"
    for lines in 300, 2:  # the editor draws only a part of the first
        editor(shared, "qda").press("ControlOrMeta+a")
        shared.keyboard.insert_text("a = 1\n" * lines)
    assert code(shared, "qda") == "a = 1\n" * 2
    for text in "b\nc", "d\ne", "f\ng":
        editor(shared, "qda").blur()
        editor(shared, "qda").fill(text)
        assert code(shared, "qda") == text


def test_two_tabs_share_their_answers_and_keep_their_carets(page):
    other = second_tab(page)
    editor(page, "shadow").fill("a = 1")
    written(page).fill("A proof")
    expect(written(other)).to_have_value("A proof")
    drafts = {name: item["drafts"] for name, item in stored(other).items()}
    assert [len(each[0]["seen"]) for each in drafts.values()] == [1, 1]  # the other wrote nothing
    answers = downloaded(other)
    assert (answers["shadow--answer"], answers["cauchy--written"]) == ("a = 1", "A proof")

    for field in (lambda tab: editor(tab, "shadow"), written):
        field(other).press("ControlOrMeta+End")
        other.keyboard.press("ArrowLeft")
        field(page).press("ControlOrMeta+Home")
        page.keyboard.type("#")
        other.wait_for_function(
            "e => (e.value ?? e.textContent)[0] === '#'", arg=field(other).element_handle()
        )
        other.keyboard.type("x")
    expect(written(page)).to_have_value("#A prooxf")
    assert code(page, "shadow") == "#a = x1"
    expect(page.locator(".rival")).to_have_count(0)

    other.evaluate("localStorage.clear()")
    expect(written(page)).to_have_value("")
    assert code(page, "shadow").startswith("def shadow")
    assert stored(page) == {}


def test_of_two_versions_neither_is_downloaded_until_the_reader_chooses(page):
    editor(page, "shadow").fill("mine = 1")
    second_tab(page).evaluate(
        """() => localStorage["coursekit:1:/html/:lda:shadow--answer"] =
          '{"text":"theirs = 2","passed":"theirs = 2"}'"""
    )
    expect(box(page, "shadow").locator(".rival")).to_contain_text("theirs = 2")
    expect(status(page, "shadow")).to_have_text("Changed since it passed.")
    press(panel(page), "Download my answers")
    expect(panel(page)).to_contain_text("Nothing was downloaded")
    panel(page).get_by_role("link", name=checked("lda")["shadow"].title).click()
    press(box(page, "shadow"), "Switch to the other")
    expect(status(page, "shadow")).to_have_text(PASSED)
    press(box(page, "shadow"), "Delete the other")
    assert downloaded(page)["shadow--answer"] == "theirs = 2"
    expect(panel(page)).not_to_contain_text("Nothing was downloaded")


def test_before_the_script_arrives_typing_counts_and_nobody_is_told_to_turn_it_on(page):
    written(page).fill("Yesterday's proof")
    scripts = held(page, "**/site.js*")
    page.reload(wait_until="commit")
    written(page).fill("Today's proof")
    box(page, "shadow").get_by_role("textbox").fill("early = 1")
    assert "JavaScript" not in panel(page).inner_text()
    scripts[0].continue_()
    expect(page.locator(".rival")).to_contain_text("Yesterday's proof")
    expect(written(page)).to_have_value("Today's proof")
    assert stored(page)["lda:shadow--answer"]["drafts"][0]["value"] == {"text": "early = 1"}


def test_without_scripts_the_page_says_so(chromium, url):
    with chromium.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{url}/chapters/exercises/lda.html")
        assert "turn on JavaScript" in panel(page).inner_text()


@pytest.mark.parametrize("width", [browser.DESKTOP, browser.PHONE])
def test_the_editor_comes_late_and_neither_it_nor_the_reminder_moves_anything(chromium, url, width):
    with browser.visit(chromium, f"{url}/chapters/exercises/lda.html", width) as (page, problems):
        loaded = page.evaluate("performance.getEntriesByType('resource').map(e => e.name)")
        assert [name for name in loaded if "editor.js" in name] == []
        page.add_style_tag(content="* { overflow-anchor: none; scroll-behavior: auto !important }")
        scripts, height = held(page, "**/editor.js*"), panel(page).bounding_box()["height"]
        box(page, "qda").locator("[role=textbox]").fill("a = 123")
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("Shift+ArrowLeft")
        expect(panel(page).get_by_role("button", name="Save a copy")).to_be_visible()
        assert panel(page).bounding_box()["height"] == height
        before = box(page, "qda").bounding_box()
        scripts[0].continue_()
        expect(page.locator(".cm-editor")).to_have_count(len(checked("lda")))
        assert box(page, "qda").bounding_box() == pytest.approx(before, abs=1)
        page.keyboard.press("Shift+ArrowLeft")
        page.keyboard.type("9")
        assert code(page, "qda") == "a = 93"
        assert problems == []


def test_a_link_to_an_answer_arrives_at_its_title(shared):
    for exercise in masters.parse(master("lda")).exercises:
        expect(shared.locator(f"[id=answer-{exercise.id}]")).to_have_count(1)
        shared.evaluate("name => { location.hash = `answer-${name}` }", exercise.id)
        title = shared.locator(f"section:has(> [id=answer-{exercise.id}]) > h2")
        expect(title).to_contain_text(exercise.title.split()[-1])
        shared.wait_for_function(
            "h => inspect.uncovered(h) && h.getBoundingClientRect().top < 300",
            arg=title.element_handle(),
        )


@pytest.mark.parametrize("kind", ["exercises", "practice"])
def test_the_headers_download_is_not_named_as_the_chapter_is(chromium, url, built, kind):
    with browser.visit(chromium, f"{url}/chapters/{kind}/lda.html") as (page, _):
        page.get_by_role("button", name="Download this page").click()
        with page.expect_download() as download:
            page.locator(".btn-download-source-button").click()
        assert download.value.suggested_filename == f"lda-{kind}.ipynb"
        released = built / f"_sources/chapters/{kind}/lda.ipynb"
        assert download.value.path().read_bytes() == released.read_bytes()
