"""Drills and questions, as a reader meets them."""

import nbformat
import pytest
from playwright.sync_api import expect

from coursekit import course
from tests.site.practising import fill, press, solve, variants
from tools import browser, lab

pytestmark = pytest.mark.slow

PAGE, BOX, NAME = "chapters/practice/svm.html", ".drill[data-drill=margin]", "svm:drill-margin"

# Types the stored answers of every variant, and lists those that fail or widen the page.
EVERY_VARIANT = """(box, keys) => keys.flatMap((_, turn) => {
    const n = (31 * turn) % keys.length, answers = keys[n];
    box.querySelectorAll(".drill-answer").forEach((field, i) => {
      const [{ kind, values }, inputs] = [answers[i], field.querySelectorAll("input")];
      if (kind === "pick") inputs[values[0]].checked = true;
      else inputs.forEach((input, j) => (input.value = values[j]));
    });
    box.requestSubmit();
    box.querySelector("[data-part=show]").click();
    const sound = box.dataset.result === "right" && box.scrollWidth <= box.clientWidth;
    box.querySelector("[data-part=new]").click();
    return sound ? [] : [`${box.dataset.drill} ${n}`];
  })"""


@pytest.mark.parametrize("chapter", course.CHAPTERS)
def test_every_variant_can_be_solved_on_a_phone_from_a_file(chromium, built, chapter):
    address = f"{built.as_uri()}/chapters/practice/{chapter}.html"
    with browser.visit(chromium, address, browser.PHONE) as (page, problems):
        boxes = page.locator(".drill[data-ready]:not([data-kind])")
        boxes.nth(5).wait_for()
        for box in boxes.all():
            stored = variants(f"{chapter}:drill-{box.get_attribute('data-drill')}")
            assert box.evaluate(EVERY_VARIANT, [variant["answers"] for variant in stored]) == []
        assert (page.workers, problems) == ([], [])


def test_a_drill_by_keyboard_alone(chromium, url):
    with browser.visit(chromium, f"{url}/{PAGE}") as (page, problems):
        box = page.locator(f"{BOX}[data-ready]")
        box.locator("input").first.focus()
        for answer in variants(NAME)[0]["answers"]:
            for value in answer["values"]:
                if answer["kind"] == "pick":
                    for key in ["Space", *["ArrowDown"] * int(value)]:
                        page.keyboard.press(key)
                else:
                    page.keyboard.type(f"{value:.3g}".replace("-", "−").replace(".", ","))
                page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(box).to_have_attribute("data-result", "right")
        for key in "Tab", "Enter":
            page.keyboard.press(key)
        expect(box.locator("[data-part=steps] math").first).to_be_visible()
        before = box.locator("[data-part=task]").text_content()
        for key in "Tab", "Enter":
            page.keyboard.press(key)
        assert box.locator("[data-part=task]").text_content() != before
        expect(box.locator("[data-part=steps]")).to_be_hidden()
        assert box.get_attribute("data-result") is None
        assert problems == []


def test_a_slip_is_named_and_what_is_unreadable_is_not_wrong_and_stays_text(chromium, url):
    variant = variants(NAME)[0]
    place, answer = next(pair for pair in enumerate(variant["answers"]) if pair[1]["slips"])
    with browser.visit(chromium, f"{url}/{PAGE}", browser.PHONE) as (page, _):
        box = page.locator(f"{BOX}[data-ready]")
        typed = box.locator(".drill-answer").nth(place).locator("input")
        fill(box, variant)
        typed.fill("<u>3</u>")
        press(box, "Check")
        expect(box.get_by_role("status")).to_contain_text("“<u>3</u>” is unreadable")
        assert box.get_attribute("data-result") is None

        (slip,), reason = answer["slips"][0]
        typed.fill(str(slip))
        typed.press("Enter")
        expect(box).to_have_attribute("data-result", "wrong")
        assert reason.partition("<")[0] in box.get_by_role("status").inner_html()


def test_a_reload_keeps_the_work_and_only_unaided_work_passes(chromium, url):
    with browser.visit(chromium, f"{url}/{PAGE}") as (page, _):
        box = page.locator(f"{BOX}[data-ready]")
        press(box, "New numbers")
        press(box, "Show the steps")
        fill(box, variants(NAME)[1])
        page.reload()
        press(box, "Check")
        expect(box.get_by_role("status")).to_contain_text("Right. To pass it, solve new numbers")
        assert box.get_attribute("data-passed") is None
        page.reload()
        expect(box).to_have_attribute("data-result", "right")
        press(box, "New numbers")
        solve(box, variants(NAME)[2])
        expect(box).to_have_attribute("data-passed", "")


def test_a_press_says_why_the_answers_are_missing_and_the_next_one_fetches_them(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/index.html") as (page, _):
        page.route("**/_static/practice/**", lambda route: route.abort())
        page.goto(f"{url}/{PAGE}")
        box = page.locator(BOX)
        solve(box, variants(NAME)[0])
        expect(box.get_by_role("status")).to_contain_text("could not be loaded")
        page.unroute("**/_static/practice/**")
        press(box, "Check")
        expect(box).to_have_attribute("data-result", "right")


def test_a_question_explains_each_choice(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/lda.html", browser.PHONE) as (page, problems):
        box = page.locator(".question[data-ready]").first
        (variant,) = variants(f"lda:question-{box.get_attribute('data-question')}")
        said = set()
        for i in range(box.get_by_role("radio").count()):
            box.locator(f"[value='{i}']").check()
            press(box, "Check")
            right = variant["answers"][0]["values"] == [i]
            expect(box).to_have_attribute("data-result", "right" if right else "wrong")
            said.add(box.locator("[role=status] p").text_content())
        assert len(said) == i + 1 >= 3
        assert problems == []


def test_trying_the_other_options_afterwards_undoes_no_pass(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/lda.html") as (page, _):
        box = page.locator(".question[data-ready]").first
        (variant,) = variants(f"lda:question-{box.get_attribute('data-question')}")
        for right in True, False:
            solve(box, variant, right)
        expect(box).to_have_attribute("data-result", "wrong")
        expect(box).to_have_attribute("data-passed", "")


def test_what_is_typed_before_the_script_comes_is_kept(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/index.html") as (page, _):
        held = []
        page.route("**/bundles/practice.js*", lambda route: held.append(route))
        page.goto(f"{url}/{PAGE}", wait_until="commit")
        page.locator(f"{BOX} [type=text]").first.fill("41")
        held[0].continue_()
        page.locator(f"{BOX}[data-ready]").wait_for()
        page.unroute("**/bundles/practice.js*")
        page.reload()
        expect(page.locator(f"{BOX}[data-ready] [type=text]").first).to_have_value("41")


def test_a_full_storage_is_named_beside_the_work(chromium, url):
    with browser.visit(chromium, f"{url}/{PAGE}") as (page, _):
        page.evaluate(
            """() => {
              for (let size = 2 ** 23; size >= 1; size /= 2) {
                try { localStorage[size] = "x".repeat(size) } catch {}
              }
            }"""
        )
        box = page.locator(f"{BOX}[data-ready]")
        solve(box, variants(NAME)[0])
        expect(box).to_contain_text("not saving anything")
        expect(box).to_have_attribute("data-passed", "")


def test_a_drill_in_jupyterlab(chromium, tmp_path):
    notebook = nbformat.read(course.ROOT / "chapters/practice/svm.ipynb", as_version=4)
    del notebook.cells[[cell.id for cell in notebook.cells].index("numbers-margin") + 1 :]
    nbformat.write(notebook, tmp_path / "svm.ipynb")
    with lab.opened(chromium, tmp_path / "svm.ipynb") as page:
        lab.command(page, "notebook:run-all-cells")
        box = page.locator(BOX)
        box.locator("[type=text]").first.press_sequentially("a")  # JupyterLab would insert a cell
        expect(page.locator(".jp-Cell")).to_have_count(len(notebook.cells))
        box.locator("[type=text]").first.fill("-1234")
        press(box, "Check")
        expect(box).to_have_attribute("data-result", "wrong")
        before = box.locator("[data-part=task]").text_content()
        press(box, "New numbers")
        expect(box.locator("[data-part=task]")).not_to_have_text(before)
        press(box, "Show the steps")
        expect(box.locator("[data-part=steps] math").first).to_be_visible()
