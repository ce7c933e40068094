"""The view for a projector, as a lecturer works it."""

import json
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from coursekit import course
from tools import browser, playing

pytestmark = pytest.mark.slow

# Steps to the end, and reports each screen that is clipped, small or mixed with another.
WALK = """(least) => {
  const [article, faults, seen] = [document.querySelector("article"), [], new Set()];
  const press = (key) => article.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  const items = [...article.querySelectorAll("blockquote:not(.aside), figure, form")];
  const floor = document.querySelector(".lecture-bar").getBoundingClientRect().top;
  const outside = (element) => {
    const {left, top, right, bottom} = element.getBoundingClientRect();
    return left < 0 || top < 0 || right > innerWidth || bottom > floor + 1;
  };
  const scrolls = (box) => box.scrollWidth > box.clientWidth + 1;
  const boxes = "div.math, .explorer-panel, .playground-panel, input, select, button";
  press("Home");
  for (let last; last !== location.hash; press("PageDown")) {
    last = location.hash;
    const shown = items.filter((item) => item.checkVisibility());
    const parts = [...article.querySelectorAll("[data-lecture=first], [data-lecture=more]")];
    const inside = parts.flatMap((part) => [...part.querySelectorAll(boxes)]);
    const size = parseFloat(getComputedStyle(article).fontSize);
    shown.forEach((item) => seen.add(item));
    if (shown.some((item) => !parts.includes(item)) || !parts[0].checkVisibility())
      faults.push(`${last} is mixed with another`);
    if ([...parts, ...inside].some((e) => outside(e) || e.matches(".math") && scrolls(e)))
      faults.push(`${last} is clipped`);
    if (size < least) faults.push(`${last} is set in ${size} px`);
  }
  const missed = items.filter((item) => !seen.has(item) && !item.closest("details"));
  return [...faults, ...missed.map((item) => `never shown: ${item.textContent.slice(0, 50)}`)];
}"""

# Explains each question, and reports those that then do not fit or are small.
EXPLAIN = """async (least) => {
  const [article, faults] = [document.querySelector("article"), []];
  const frame = () => new Promise(requestAnimationFrame);
  for (const form of article.querySelectorAll("form.question:not(details *)")) {
    location.hash = `lecture=question-${form.dataset.question}&v=1`;
    await frame();
    form.querySelector("[aria-expanded]").click();
    while (!form.querySelector("[aria-expanded=true]")) await frame();
    for (let i = 0; i < 3; i++) await frame();
    const size = parseFloat(getComputedStyle(article).fontSize);
    if (size < least || article.scrollHeight > article.clientHeight)
      faults.push(`${form.dataset.question}, explained in ${size} px`);
  }
  return faults;
}"""

# Follows each link, and reports those that give a notice or whose screen lacks the words.
FOLLOW = """(links) => Object.entries(links).filter(([name, words]) => {
  location.hash = `lecture=${name}&v=1`;
  const parts = document.querySelectorAll("[data-lecture=first], [data-lecture=more]");
  const notice = document.querySelector(".lecture-notice").textContent;
  return notice || ![...parts].some((part) => part.textContent.includes(words));
})"""

# Axe walks hidden elements too. Most are prose, code, and shapes that it does not judge.
THIN = """document.querySelectorAll(`section > :is(p, table, .equation), article details,
  .cell_input, mjx-math, .explorer-panel svg > *, .bd-sidebar-primary *`)
  .forEach((part) => part.remove())"""
AXE = {"preload": False, "resultTypes": ["violations"]}


def screen(name):
    return f"#lecture={name}&v=1"


def at(page):
    return page.evaluate("location.hash")


def go(page, name):
    page.evaluate("hash => { location.hash = hash }", screen(name))


@pytest.fixture
def lda(chromium, built):
    """A chapter opened from a file."""
    address = (built / "chapters" / "lda.html").as_uri()
    with browser.visit(chromium, address, 1280) as (page, problems):
        yield page
        assert problems == []


@pytest.mark.parametrize("chapter", [*course.CHAPTERS, "capstone"])
def test_every_screen_fits_a_projector(chromium, url, chapter):
    with browser.visit(chromium, f"{url}/chapters/{chapter}.html#lecture") as (page, problems):
        for width, height in (1280, 720), (1024, 768):  # 1920 x 1080 is the first, enlarged
            page.set_viewport_size({"width": width, "height": height})
            problems += page.evaluate(WALK, 16)
        assert problems + page.evaluate(EXPLAIN, 16) == []


@pytest.mark.parametrize("chapter", [*course.CHAPTERS, "capstone"])
def test_a_link_to_a_released_screen_shows_the_same_result(chromium, url, chapter):
    links = json.loads(Path(__file__).with_name("released-screens.json").read_bytes())[chapter]
    with browser.visit(chromium, f"{url}/chapters/{chapter}.html#lecture") as (page, problems):
        assert problems + page.evaluate(FOLLOW, links) == []


def test_it_opens_steps_and_leaves_at_the_readers_place(lda):
    heading, count = lda.locator("#fisher-s-criterion > h2"), lda.locator(".lecture-count")
    heading.evaluate("heading => inspect.reveal(heading)")
    button = lda.get_by_role("button", name="Lecture").bounding_box()
    lda.mouse.click(button["x"] + 5, button["y"] + 5)  # a locator's click would scroll the page
    assert at(lda) == screen("fisher-s-criterion")
    number, total = map(int, count.inner_text().split("/"))
    for key, step in ("ArrowRight", 1), ("PageDown", 1), ("ArrowLeft", -1), ("PageUp", -1):
        lda.keyboard.press(key)
        expect(count).to_have_text(f"{(number := number + step)} / {total}")
    for button in "Previous screen", *["Next screen"] * 6:
        playing.press(lda, button)
    statement = lda.locator("article blockquote:visible")
    expect(statement).to_contain_text("Definition (Fisher’s criterion)")
    lda.reload()
    expect(count).to_have_text(f"{number + 5} / {total}")
    shown = statement.element_handle()
    lda.keyboard.press("Escape")
    expect(count).to_be_hidden()
    assert shown.evaluate("box => box === document.activeElement")
    assert 0 <= shown.bounding_box()["y"] < 200
    expect(lda.locator("#fisher-s-criterion > p").first).to_be_visible()


def test_a_slider_keeps_its_keys_and_reload_keeps_its_screen(lda):
    go(lda, "figure-turn")
    figure = lda.locator("#figure-turn[data-ready]")
    readout = figure.locator(".explorer-readout")
    before = readout.text_content()
    figure.get_by_role("slider").press("ArrowRight")
    expect(readout).not_to_have_text(before)
    expect(lda.get_by_text("Page Down goes on")).to_be_visible()
    lda.wait_for_url("**#figure=turn*")
    moved = readout.text_content()
    lda.reload()
    expect(readout).to_have_text(moved)
    figure.get_by_role("slider").press("PageDown")
    assert at(lda) == screen("screen-three-directions")
    expect(readout).to_have_text(moved)


def test_a_question_is_marked_and_its_explanation_fits(lda):
    go(lda, "question-shuffled-labels")
    question = lda.locator("form.question:visible")
    size = question.evaluate("form => getComputedStyle(form).fontSize")
    playing.press(question, "Explain all")
    expect(question).not_to_have_css("font-size", size)
    playing.press(question, "Explain all")
    expect(question).to_have_css("font-size", size)
    options = question.get_by_role("radio").all()
    right = [option.get_attribute("value") for option in options].index("1")
    options[right - 1].press("ArrowDown")
    playing.press(question, "Check")
    expect(question.get_by_role("status")).to_contain_text("Right.")
    playing.press(question, "Explain all")
    expect(question).to_be_in_viewport(ratio=1)
    assert question.evaluate("form => parseFloat(getComputedStyle(form).fontSize)") > 18


def test_a_key_opens_it_in_any_lesson_and_it_reopens_where_it_was_left(lda):
    lessons, count = lda.locator(".lesson"), lda.locator(".lecture-count")
    third = lessons.nth(2)
    third.evaluate("lesson => inspect.reveal(lesson)")
    lda.keyboard.press("l")
    assert at(lda) == screen(third.locator("section").first.get_attribute("id"))
    expect(lda.locator(".lessons:visible, .lesson > :is(header, footer):visible")).to_have_count(0)
    for key, lesson in ("PageUp", 1), ("PageUp", 1), ("End", -1), ("PageUp", -1), ("Home", 0):
        lda.keyboard.press(key)
        left = at(lda)
        lda.keyboard.press("Escape")
        expect(lessons.nth(lesson)).to_be_visible()
        expect(lda.locator(".lesson:visible")).to_have_count(1)
        lda.keyboard.press("l")
        assert at(lda) == left
    lda.go_back()
    expect(count).to_be_hidden()

    lda.locator(".search-button__button:visible").click()
    lda.keyboard.type("loss")
    expect(lda.get_by_role("searchbox")).to_have_value("loss")
    expect(count).to_be_hidden()


def test_links_lead_to_their_screens_or_say_why_not(lda):
    notice = lda.locator(".lecture-notice")
    go(lda, "summary")
    lda.locator("#summary").get_by_role("link", name="(4.5)").click()
    expect(lda.locator("blockquote:visible")).to_contain_text("Result (Fisher’s direction)")
    lda.go_back()
    expect(lda.locator("#summary > ul")).to_be_visible()
    lda.get_by_label("Go to a section").select_option("shrinkage")
    assert at(lda) == screen("shrinkage")
    go(lda, "shrinkage.99")
    expect(notice).to_contain_text("no longer in the chapter")
    expect(lda.locator("#shrinkage > h3")).to_be_in_viewport()
    lda.evaluate("location.hash = 'lecture=shrinkage&v=2'")
    expect(notice).to_contain_text("another version")


def test_a_playground_is_live_and_each_kind_of_screen_passes_axe(chromium, url):
    address = f"{url}/chapters/lda.html{screen('playground-own_direction')}"
    with browser.visit(chromium, address, 1280, "dark") as (page, problems):
        figure = playing.start(page)
        expect(figure.get_by_text("arrows move it")).to_be_in_viewport(ratio=1)
        before, point = playing.readout(figure), figure.locator(".point").first
        point.press("ArrowRight")
        assert playing.readout(figure) != before
        x, y = playing.centre(point)
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 40, y - 30)
        page.mouse.up()
        playing.readout(figure)
        assert playing.centre(point) == pytest.approx((x + 40, y - 30), abs=3)
        expect(figure).to_be_in_viewport(ratio=1)
        page.evaluate(THIN)
        kinds = "playground-own_direction figure-turn shrinkage shrinkage--1 question-far-away"
        for name in *kinds.split(), "screen-three-directions":
            go(page, name)
            found = Axe().run(page, options=AXE).response["violations"]
            problems += [(name, fault["id"], fault["nodes"][0]["html"]) for fault in found]
        assert problems == []
