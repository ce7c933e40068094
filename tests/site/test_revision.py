"""The revision page: progress, second tries, the mock exam and the reader's record."""

import json
import re
from datetime import datetime

import pytest
from playwright.sync_api import expect

from coursekit import course
from coursekit.drills import _questions
from tests.site.practising import fill, press, solve, solved, variants
from tools import browser

pytestmark = pytest.mark.slow

DRILL = "svm:drill-margin"
# As version 1 wrote it. It must open in every later release.
RELEASED = {
    "format": "coursekit-progress",
    "version": 1,
    "items": {
        DRILL: {
            "variant": 3,
            "typed": ["5"],
            "helped": False,
            "passed": False,
            "at": 1798500000000,
        },
        "lda:drill-direction": {"solved": True, "passed": True, "at": 1798500000000},
        "lda:costs--answer": {"text": "# 我的 <b>", "passed": None, "at": 1798500000000},
    },
}


@pytest.fixture
def page(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/revision.html", browser.PHONE) as (
        page,
        problems,
    ):
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
        assert problems == []


def progress(page, chapter, kind):
    return page.locator(f"[data-revision=progress] td:has([href$='chapters/{kind}{chapter}.html'])")


def import_file(page, content):
    file = {"name": "mine.json", "mimeType": "application/json", "buffer": content}
    with page.expect_file_chooser() as chooser:
        press(page, "Import")
    chooser.value.set_files(file)
    return page.locator("[data-revision=record] [role=status]")


def exported(page):
    with page.expect_download() as download:
        press(page, "Export")
    return json.loads(download.value.path().read_bytes())


def tasks_of(page):
    return exported(page)["items"]["exam"]["drafts"][0]["value"]["tasks"]


def start_exam(page, chapter, drills):
    form = page.locator("[data-revision=exam] > form")
    for label in form.locator("fieldset label").all():
        label.locator("input").set_checked(chapter in label.inner_text())
    form.locator("select").select_option(str(drills))
    press(form, "Start a mock exam")
    return form.get_by_role("alert")


def test_a_missed_drill_is_offered_again_in_new_numbers(page, url):
    page.goto(f"{url}/chapters/practice/svm.html")
    solve(page.locator("[data-drill=margin][data-ready]"), variants(DRILL)[0], right=False)
    page.go_back()
    expect(progress(page, "svm", "practice/")).to_have_text(re.compile(r"0 of \d+1 missed"))
    page.locator(".offered summary").click()
    box = page.locator(".offered .drill[data-ready]")
    box.wait_for()
    solve(box, variants(DRILL)[1])
    expect(progress(page, "svm", "practice/")).to_have_text(re.compile(r"1 of \d+$"))
    page.reload()
    expect(page.locator(".offered")).to_have_count(0)


def test_a_mock_exam_outlasts_a_reload_and_is_marked_only_at_the_end(page):
    form, status = page.locator("[data-revision=exam] > form"), page.locator("p[tabindex='-1']")
    for tick in form.get_by_role("checkbox").all():
        tick.uncheck()
    press(form, "Start a mock exam")
    expect(form.get_by_role("alert")).to_have_text("Choose at least one chapter.")
    expect(form.get_by_role("alert")).to_be_in_viewport()
    form.get_by_label("Linear discriminant").check()
    form.get_by_label("Support vector").check()
    form.locator("select").select_option("2")
    press(form, "Start a mock exam")
    boxes = page.locator("[data-revision=exam] form.practice")
    expect(boxes).to_have_count(7)

    tasks = tasks_of(page)
    assert sum(task["name"].startswith("lda") for task in tasks) in (3, 4)
    kinds = [box.get_attribute("data-kind") for box in boxes.all()]
    assert kinds == [None] * 3 + ["derivation", "proof", "sketch", "explain"]
    papers = [solved(task["name"], task["variant"]) for task in tasks]
    for i, variant in enumerate(papers):
        fill(boxes.nth(i), variant, right=i > 0)
    last = boxes.nth(2).locator("[type=text]").last
    last.press("Enter")
    expect(
        page.locator("[data-result], .examined .drill-buttons:visible, .scoring:visible")
    ).to_have_count(0)
    typed = last.input_value()
    last.fill("1/")
    page.evaluate("() => { window.confirm = (text) => !(window.asked = text) }")
    press(page, "Finish and mark")
    assert "Number 3: “1/” is unreadable" in page.evaluate("asked")
    expect(boxes.nth(2)).to_be_in_viewport()
    last.fill(typed)

    page.reload()
    expect(form.locator("fieldset input:checked")).to_have_count(2)
    press(page, "Finish and mark")
    *marked, own = (sum(answer["points"] for answer in paper["answers"]) for paper in papers)
    expect(status).to_have_text(
        f"You scored {sum(marked) - 1} of {sum(marked)}. By your own marking, the short answers "
        f"add 0 of {own}. You have yet to mark number 7."
    )
    boxes.last.get_by_role("checkbox").first.check()
    press(boxes.last, "Check")
    page.reload()
    expect(status).to_have_text(re.compile(rf"{sum(marked)}\. By .* add 1 of {own}\.$"))
    assert exported(page)["items"][tasks[-1]["name"]]["result"]["self"] is True
    expect(boxes.first).to_have_attribute("data-result", "wrong")
    expect(page.locator(".offered")).to_have_count(2)
    page.evaluate("() => { window.confirm = (text) => !(window.asked = text) }")
    press(form, "Start a mock exam")
    assert "Replace your finished exam" in page.evaluate("asked")
    page.locator("[data-revision=exam]").get_by_role("link").last.click()
    expect(page.locator("section:target")).to_be_in_viewport()


def test_every_item_links_to_a_place_that_exists(page, built):
    features = json.loads(page.locator("script[data-features]").get_attribute("data-features"))
    entries = [entry for chapter in features["revision"]["chapters"] for entry in chapter["items"]]
    links = [entry["taught" if entry["script"] else "link"].split("#") for entry in entries]
    pages = {name: (built / name).read_text(encoding="utf-8") for name in dict(links)}
    assert len(links) > 140
    assert [(name, place) for name, place in links if f'id="{place}"' not in pages[name]] == []


def test_a_released_record_goes_in_comes_out_whole_and_is_cleared(page, url):
    status = import_file(page, json.dumps(RELEASED).encode("utf-8-sig"))
    expect(status).to_contain_text("Imported 3 items.")
    expect(progress(page, "lda", "practice/")).to_contain_text("1 of")
    expect(progress(page, "lda", "exercises/")).to_contain_text("1 missed")
    expect(page.locator("[data-revision=missed] .offered")).to_have_count(2)
    expect(status).to_be_in_viewport()
    record = exported(page)
    assert record["items"].keys() == RELEASED["items"].keys()
    for name, old in RELEASED["items"].items():
        (draft,), result = record["items"][name]["drafts"], record["items"][name]["result"]
        assert draft["value"] | result == old | {"passed": bool(old["passed"])}

    older = RELEASED | {"items": {DRILL: {"passed": True, "at": 1}}}
    expect(import_file(page, json.dumps(older).encode())).to_contain_text("Kept 1")
    assert exported(page) == record

    page.evaluate("localStorage.setItem('another site', 'its own')")
    press(page, "Clear")
    expect(page.locator(".offered")).to_have_count(0)
    assert exported(page)["items"] == {}
    assert page.evaluate("localStorage.getItem('another site')") == "its own"


def test_a_bad_file_changes_nothing_and_says_why(page):
    for content, why in [
        (json.dumps(RELEASED)[:-9], "not a whole file"),
        ("[]", "not a whole file"),
        (json.dumps(RELEASED | {"version": 3}), "newer version"),
        (json.dumps(RELEASED | {"version": 2}), "is damaged"),
        (json.dumps(RELEASED | {"items": {DRILL: {"typed": 5}}}), "is damaged at svm:drill-margin"),
        (" " * 5_100_000, "larger than any record"),
        (json.dumps(RELEASED | {"items": RELEASED["items"] | {"svm:x": 3}}), "is damaged"),
    ]:
        expect(import_file(page, content.encode())).to_contain_text(why)
    assert exported(page)["items"] == {}


def test_a_marked_exam_crosses_each_blank(page):
    start_exam(page, "Support vector", 2)
    press(page, "Finish and mark")
    page.reload()
    expect(page.locator(".marked[data-result=wrong]")).to_have_count(7)
    expect(page.locator("[data-revision=exam]")).not_to_contain_text(
        re.compile("Fill this|Choose an")
    )
    signs = "all => all.map(field => getComputedStyle(field, '::after').content)"
    assert set(page.locator(".marked .drill-answer:not(.explain)").evaluate_all(signs)) == {'"✗"'}


def test_an_exam_that_is_shorter_than_was_asked_says_so(page):
    # Only a course whose author has cut a chapter is too small for the lengths on offer.
    def cut(route):
        html = route.fetch().text().replace("&#34;kind&#34;: &#34;proof", "&#34;kind&#34;: &#34;")
        route.fulfill(
            content_type="text/html",
            body=html.replace("&quot;kind&quot;: &quot;proof", "&quot;kind&quot;: &quot;"),
        )

    page.route("**/revision.html", cut)
    page.reload()
    notice = start_exam(page, "Model evaluation", 2)
    expect(notice).to_contain_text("has 6 tasks: its chapters have no more")
    expect(notice).to_be_in_viewport()


def test_the_clock_outlasts_a_reload_and_the_score_states_the_extra_time(page):
    page.clock.install()
    page.reload()
    page.get_by_label("Show a clock").check()
    start_exam(page, "Support vector", 2)
    clock = page.locator("[data-part=clock]")
    expect(clock).to_have_text(re.compile(r"3[45]:\d\d left"))
    page.clock.fast_forward("36:10")
    page.reload()
    expect(clock).to_have_text(re.compile(r"Time is up: 1:\d\d over"))
    page.locator(".examined textarea").fill("Still mine")
    expect(clock).to_be_in_viewport()
    press(page, "Finish and mark")
    expect(page.locator("[data-part=score]")).to_contain_text("37 minutes, more than the 35")
    expect(clock).to_be_hidden()


def test_what_was_passed_comes_back_after_a_day_and_then_after_three(page, url):
    due = page.locator("[data-revision=due]")
    page.clock.set_fixed_time(datetime(2027, 3, 1, 12))
    page.goto(f"{url}/chapters/practice/svm.html")
    solve(page.locator("[data-drill=margin][data-ready]"), variants(DRILL)[0])
    page.goto(f"{url}/chapters/revision.html")
    expect(due).to_have_text("Nothing is due today. Next: 1 item on Tuesday 2 March.")
    for number, (day, following) in enumerate([(2, "Friday 5"), (6, "Saturday 13")], 1):
        page.clock.set_fixed_time(datetime(2027, 3, day, 9))
        page.goto(f"{url}/chapters/revision.html?{day}")
        expect(due).to_contain_text("Due today: 1 item.")
        due.locator("summary").click()
        solve(due.locator("[data-ready]"), variants(DRILL)[number])
        expect(due).to_contain_text(f"Nothing is due today. Next: 1 item on {following} March.")
        expect(due.locator(".offered.passed")).to_be_visible()


def test_a_stored_choice_keeps_its_option_wherever_that_is_shown(page, url):
    question = next(q for q in _questions.load(course.ROOT / "chapters/lda.ipynb") if q.numbers[0])
    name = f"lda:question-{question.name}"
    missed = {"typed": [True, False, False], "passed": False, "at": 1}
    expect(
        import_file(page, json.dumps(RELEASED | {"items": {name: missed}}).encode())
    ).to_contain_text("1 item")
    orders = set()
    for visit in range(12):
        page.goto(f"{url}/chapters/revision.html?{visit}#retry-{name}")
        page.locator(".offered").evaluate("fold => fold.open = true")
        page.locator("[data-ready]").wait_for()
        orders.add(page.locator("[data-ready] fieldset").text_content())
    assert len(orders) > 1
    page.goto(f"{url}/chapters/lda.html?all")
    options = page.locator(f"[data-question='{question.name}'][data-ready] input")
    expect(options.nth(question.numbers.index(0))).to_be_checked()


def test_offline_the_paper_on_the_screen_stays_the_exam(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/revision.html") as (page, _):
        page.on("dialog", lambda dialog: dialog.accept())
        start_exam(page, "Support vector", 2)
        boxes = page.locator(".examined")
        expect(boxes).to_have_count(7)
        for box, task in zip(boxes.all(), tasks_of(page), strict=True):
            fill(box, solved(task["name"], task["variant"]))
        page.context.set_offline(True)
        notice = start_exam(page, "Linear discriminant", 2)
        expect(notice).to_contain_text("still the one that you had")
        press(page, "Finish and mark")
        expect(progress(page, "svm", "practice/")).to_have_text(re.compile(r"4 of \d+$"))
        expect(progress(page, "lda", "practice/")).to_have_text(re.compile(r"0 of \d+$"))


def test_work_that_was_never_exported_asks_to_be_kept(page, url):
    reminder = page.locator(".store-note:not(.offline)")
    expect(reminder).to_be_hidden()
    page.add_init_script("navigator.storage.persist = async () => (window.asked = true)")
    page.goto(f"{url}/chapters/practice/svm.html")
    page.locator("[data-drill=margin] [type=text]").first.fill("41")
    page.wait_for_function("window.asked")
    page.goto(f"{url}/chapters/index.html")
    expect(reminder).to_contain_text("Safari does after seven days")
    expect(reminder).to_be_in_viewport()
    with page.expect_download() as download:
        press(reminder, "Save a copy")
    assert '"41"' in download.value.path().read_text(encoding="utf-8")
    expect(reminder).to_be_hidden()
