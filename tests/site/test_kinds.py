"""Derivations, proofs, sketches and short answers, as a reader meets them."""

import itertools
import re
import shutil

import pytest
from playwright.sync_api import expect

from coursekit import course
from coursekit.cli import main
from tests.chapters.practice import under
from tests.site.practising import fill, fill_one, order, place, press, solved
from tools import browser, lab

pytestmark = pytest.mark.slow

RIDGE, BAND = "matrix_calculus:drill-least_squares_and_ridge", "svm:drill-widest_band"
PROOF, EXPLAIN = "svm:drill-weak_duality", "svm:drill-role_of_c"
FIRST_PAGE = ".answers { break-after: auto !important } .answers ~ * { display: none }"


@pytest.fixture
def opened(chromium, built):
    """Opens a drill's page from a file, on a phone, and gives its box."""
    with browser.visit(chromium, f"{built.as_uri()}/search.html", browser.PHONE) as (
        page,
        problems,
    ):

        def box(name):
            chapter, _, own = name.partition(":drill-")
            page.goto(f"{built.as_uri()}/chapters/practice/{chapter}.html")
            return page.locator(f"[data-drill={own}][data-ready]")

        yield box
        assert (page.workers, problems) == ([], [])


def work_through(box, variant):
    kind = box.get_attribute("data-kind")
    if kind != "derivation":
        fill(box, variant)
        press(box, "Check")
    for i, answer in enumerate(variant["answers"] if kind == "derivation" else ()):
        expect(box.locator(".drill-answer:visible")).to_have_count(i + 1)
        fill_one(box.locator(".drill-answer").nth(i), answer)
        press(box, "Check")
    if kind == "explain":
        for tick in box.get_by_role("checkbox").all():
            tick.check()
        press(box, "Check")


@pytest.mark.parametrize("chapter", course.CHAPTERS)
def test_every_task_can_be_passed_and_fits_a_phone(opened, chapter):
    groups = [under("derivations"), under("proofs"), under("sketches"), under("short-answers")]
    names = [name for own, name in itertools.chain(*groups) if own == chapter]
    page = opened(f"{chapter}:drill-{names[0]}").page
    for name in names:
        box = page.locator(f"[data-drill={name}][data-ready]")
        work_through(box, solved(f"{chapter}:drill-{name}"))
        expect(box, name).to_have_attribute("data-passed", "")
        assert box.evaluate("box => box.scrollWidth <= box.clientWidth"), name
    page.reload()
    expect(page.locator("[data-kind][data-result=right]")).to_have_count(len(names))


def test_a_line_is_typeset_as_it_is_typed_by_its_buttons_and_stays_text(opened):
    line = opened(RIDGE).locator(".formula").first
    text, shown = line.get_by_role("textbox"), line.locator(".formula-read")
    text.tap()
    symbol = line.locator("[data-symbol=A]")
    for button in (
        symbol,
        line.get_by_label("transpose", exact=True),
        line.get_by_label("brackets", exact=True),
        symbol,
    ):
        button.tap()
    expect(text).to_have_value("A^T (A )")
    expect(text).to_be_focused()
    expect(shown.locator("math")).to_have_text("A⊤(A)")
    text.fill("A (b +")
    expect(shown.locator("math")).to_have_text("A(b)")
    text.fill("<b>q</b>")
    expect(shown.locator("small")).not_to_be_empty()
    text.press("Enter")
    expect(line).to_have_attribute("data-result", "unreadable")
    expect(shown.locator("b")).to_have_count(0)


def test_the_buttons_alone_can_type_an_entry_of_a_vector(opened):
    box = opened("logistic_regression:drill-loss_gradient")
    press(box, "Show this step")
    line = box.locator(".formula").nth(1)
    for label in "p", "_i", "minus", "y", "_i":
        line.get_by_label(label, exact=True).tap()
    press(box, "Check")
    expect(box.get_by_role("status")).to_contain_text("(b) The line is right")


def test_a_finger_traces_heights(opened):
    name = "evaluation:drill-complexity"
    field, answer = opened(name).locator(".drawing").first, solved(name)["answers"][0]
    field.locator("svg").scroll_into_view_if_needed()
    corner, touch = (
        field.locator("svg").bounding_box(),
        field.page.context.new_cdp_session(field.page),
    )
    ends = [place(field, answer, answer["drawing"][0][i])["x"] for i in (0, -1)]
    for i, x in enumerate(range(round(ends[0]), round(ends[1]), 5)):
        point = {"x": corner["x"] + x, "y": corner["y"] + 100}
        touch.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if i else "touchStart", "touchPoints": [point]},
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(field.locator(".sketch-dot")).to_have_count(len(answer["drawing"][0]))


def test_a_step_that_was_given_lets_the_reader_go_on_but_not_pass(opened):
    box, (_, *rest) = opened(RIDGE), solved(RIDGE)["answers"]
    press(box, "Show this step")
    box.page.reload()
    expect(box.locator(".formula-given math").first).to_be_visible()
    for i, answer in enumerate(rest, 1):
        fill_one(box.locator(".formula").nth(i), answer)
        press(box, "Check")
    expect(box.get_by_role("status")).to_contain_text("Right. It is not passed")
    assert box.get_attribute("data-passed") is None


def test_the_result_alone_passes_and_a_slip_in_it_is_named(opened):
    box, result = opened(RIDGE), solved(RIDGE)["answers"][-1]["tex"]
    box.get_by_label("Only the final result").check()
    expect(box.get_by_role("radio")).to_have_count(0)
    box.get_by_role("textbox").fill(f"-({result})")
    press(box, "Check")
    expect(box.get_by_role("status")).to_contain_text("The sign is wrong")
    box.get_by_role("textbox").fill(result)
    press(box, "Check")
    expect(box).to_have_attribute("data-passed", "")


def test_a_proof_by_drag_and_by_keys(opened):
    box, (answer,) = opened(PROOF), solved(PROOF)["answers"]
    first, *middle, last = order(answer)
    false = next(line for line, flaw in enumerate(answer["flaws"]) if flaw)

    def row(line):
        return box.locator(f"[data-line='{line}']")

    for line in last, *middle, false:
        row(line).locator("[data-move=across]").press("Enter")
    press(box, "Check")
    expect(box.get_by_role("status")).to_contain_text("Line 1 does not follow yet")
    row(last).get_by_label("Move down").focus()
    for _ in middle:
        box.page.keyboard.press("Space")
    box.page.set_viewport_size({"width": browser.PHONE, "height": 2000})
    row(first).locator(".proof-grip").drag_to(row(middle[0]), target_position={"x": 9, "y": 2})
    press(box, "Check")
    expect(box.get_by_role("status")).to_contain_text(f"Line {answer['points'] + 1} is false.")
    row(false).locator("[data-move=across]").tap()
    press(box, "Check")
    expect(box).to_have_attribute("data-result", "right")


def test_a_line_by_keys_and_by_drag_and_new_numbers_clear_it(opened):
    box, answer = opened(BAND), solved(BAND)["answers"][0]
    field, ((start, end),) = box.locator(".drawing").first, answer["drawing"]
    field.locator("svg").focus()
    for key in ["ArrowLeft", "ArrowDown"] * 20 + ["Space"]:
        box.page.keyboard.press(key)
    field.locator("svg").tap(position=place(field, answer, end))
    corner = place(field, answer, answer["frame"]["low"])
    press(box, "Check")
    expect(field).to_have_attribute("data-result", "wrong")
    field.locator("svg").drag_to(
        field.locator("svg"), source_position=corner, target_position=place(field, answer, start)
    )
    press(box, "Check")
    expect(field).to_have_attribute("data-result", "right")
    expect(box.locator(".sketch-echo")).to_have_count(1)
    press(box, "New numbers")
    expect(box.locator(".sketch-stroke")).to_have_count(0)


def test_a_short_answer_is_written_before_it_is_marked_and_the_record_says_by_whom(opened):
    box = opened(EXPLAIN)
    press(box, "Check")
    expect(box.get_by_role("status")).to_have_text("Write your answer first.")
    expect(box.get_by_role("checkbox")).to_have_count(0)
    box.get_by_role("textbox").fill("It <b>trades")
    press(box, "Check")
    assert box.get_attribute("data-result") is None
    box.get_by_role("checkbox").first.check()
    press(box, "Check")
    box.page.reload()
    expect(box.get_by_role("status")).to_contain_text("Marked by you.You made 1 of the")
    expect(box.get_by_role("textbox")).to_have_value("It <b>trades")
    work_through(box, solved(EXPLAIN))
    box.page.goto(box.page.url.replace("practice/svm", "revision"))
    expect(box.page.locator("[data-revision=progress]")).to_contain_text("1 self-marked")


def test_a_written_exercise_is_marked_by_its_scoring_points(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/exercises/lda.html") as (page, problems):
        box = page.locator(".written:has([data-written=cauchy--written])")
        press(box, "Mark my answer")
        expect(box).to_contain_text("Write your answer first")
        box.get_by_role("textbox").fill("By Cauchy.")
        press(box, "Mark my answer")
        for tick in box.get_by_role("checkbox").all():
            tick.check()
        page.reload()
        expect(box.locator("form")).to_have_attribute("data-passed", "")
        expect(box.get_by_role("checkbox").last).to_be_checked()
        expect(box.get_by_role("textbox")).to_have_value("By Cauchy.")
        assert problems == []


def test_every_kind_in_jupyterlab(chromium, tmp_path):
    shutil.copy(course.ROOT / "chapters/practice/svm.ipynb", tmp_path)
    with lab.opened(chromium, tmp_path / "svm.ipynb") as page:
        lab.command(page, "notebook:run-all-cells")
        for name in "distance", "weak_duality", "role_of_c":
            box = page.locator(f"[data-drill={name}]")
            work_through(box, solved(f"svm:drill-{name}"))
            expect(box).to_have_attribute("data-result", "right")
        essay = page.locator("[data-drill=role_of_c] textarea")
        essay.fill("")
        essay.press_sequentially("one\ntwo")
        expect(essay).to_have_value("one\ntwo")
        field = page.locator("[data-drill=widest_band] .drawing").first
        for x in 60, 120:
            field.locator("svg").click(position={"x": x, "y": 100})
        expect(field.locator("path.sketch-stroke")).to_have_count(1)


def test_two_chapters_fit_on_four_sides_and_their_answers_on_one(chromium, tmp_path):
    with browser.visit(chromium, "about:blank") as (page, _):
        for n, pair in enumerate(itertools.combinations(course.CHAPTERS, 2)):
            assert main(["exam", *pair, "--seed", str(n), "--out", str(tmp_path / str(n))]) == 0
            for name, most in ("paper", 4), ("key", 1):
                page.goto((tmp_path / str(n) / f"{name}-1.html").as_uri())
                page.evaluate("async () => { await document.fonts.ready }")
                page.add_style_tag(content=FIRST_PAGE)
                sides = re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))
                assert 1 <= len(sides) <= most, (pair, name)
