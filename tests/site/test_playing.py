"""What every playground shares: links, bad input, gestures and edited code."""

import base64
import json

import pytest
from playwright.sync_api import expect

from tools import browser, playing
from tools.playing import centre, press, readout

pytestmark = pytest.mark.slow

# A link of version 1. It must open in every later release.
RELEASED_STATE = {
    "X": [[3, 3], [4, 3], [1, 1]],
    "y": [1, 1, 0],
    "limits": [[0, 5], [-0.12, 4.12]],
    "names": ["坏瓜", "<b>好瓜</b>", "C", "D"],
    "axes": ["x₁", "x₂"],
    "handles": {},
    "settings": {
        "scale": "no",
        "shrinkage": "0.1",
        "l2": "0.1",
        "kernel": "linear",
        "C": "1,000",
        "gamma": "1",
        "degree": "3",
    },
}


def fragment(state, version=1):
    data = base64.urlsafe_b64encode(json.dumps(state).encode()).decode().rstrip("=")
    return f"#playground=three_classifiers&v={version}&data={data}"


def kept(page):
    """The reader's work in the browser's storage."""
    return {k: v for k, v in page.evaluate("({...localStorage})").items() if ":work:" in k}


@pytest.fixture(scope="module")
def address(url):
    return f"{url}/chapters/playground.html"


@pytest.fixture(scope="module")
def live(chromium, address):
    with browser.visit(chromium, address) as (page, problems):
        yield playing.start(page)
        assert problems == []


@pytest.fixture
def figure(live):
    live.locator("[data-part=preset]").select_option(index=1)
    live.locator("[data-part=preset]").select_option(index=0)
    readout(live)
    playing.reveal(live)
    return live


def test_a_released_link_opens_whole_and_its_words_stay_text(chromium, address):
    with_code = RELEASED_STATE | {"code": "raise SystemExit"}
    with browser.visit(chromium, address + fragment(with_code)) as (page, problems):
        expect(page.locator("figure.playground")).to_contain_text("points of your link")
        expect(page.locator("figure.playground output")).to_be_hidden()  # it is the example's
        figure = playing.start(page)
        assert "SVM training errors 0 of 3 w (0.5, 0.5) b −2 support vectors 2" in readout(figure)
        expect(figure.get_by_role("button", name="<b>好瓜</b>", exact=True)).to_be_visible()
        assert kept(page) == {}
        assert playing.state(figure) == RELEASED_STATE
        assert problems == []


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (fragment(RELEASED_STATE)[:-9], "cut short"),
        (fragment(RELEASED_STATE, version=2), "another version"),
        (fragment(RELEASED_STATE | {"y": [0, 9, 1]}), "needs a class"),
        (fragment(None), "no points"),
    ],
    ids=["cut", "newer", "wrong", "empty"],
)
def test_a_bad_link_says_why_and_changes_nothing(figure, link, cause):
    before = playing.state(figure)
    figure.page.evaluate("hash => { location.hash = hash }", link)
    expect(figure.locator("[data-part=notice]")).to_contain_text(cause)
    assert playing.state(figure) == before


def test_before_start_nothing_is_promised_that_is_not_so(chromium, address):
    with browser.visit(chromium, address + fragment(RELEASED_STATE)[:-9]) as (page, _):
        figure = page.locator("figure.playground")
        expect(figure.locator("[data-part=status]")).to_contain_text("cut short or damaged")
        expect(figure.locator("output")).to_be_hidden()

        page.route("**/bundles/site.js*", lambda route: route.abort())  # as if still on its way
        page.reload()
        assert "JavaScript" not in figure.inner_text()
        expect(figure.get_by_role("button", name="Start")).to_be_disabled()
    with chromium.new_context(java_script_enabled=False) as tab:
        page = tab.new_page()
        page.goto(address)
        assert "turn on JavaScript" in page.locator("figure.playground").inner_text()


def test_a_bad_paste_says_why_and_changes_nothing(figure):
    before = playing.state(figure)
    press(figure, "Paste data")
    figure.locator("[data-part=table] textarea").fill("1,2,a\n3,<i>,b")
    press(figure, "Use these points")
    expect(figure.locator("[data-part=notice]")).to_contain_text('"<i>" in line 2 is not a number')
    assert playing.state(figure) == before


@pytest.mark.parametrize("typed", ["", "two", "1/0", "1,200", "1e99"])
def test_a_bad_coordinate_says_so_and_changes_nothing(figure, typed):
    before = playing.state(figure)
    figure.locator("[data-axis]").first.fill(typed)
    figure.page.keyboard.press("Enter")
    expect(figure.locator("[data-part=notice]")).not_to_be_empty()
    assert playing.state(figure) == before


def test_a_stroke_draws_points_of_the_chosen_class_and_is_one_undo(figure):
    figure.locator("[data-part=preset]").select_option(label="An empty page")
    press(figure, "C")
    playing.reveal(figure)
    box, mouse = figure.locator(".playground-panel").last.bounding_box(), figure.page.mouse
    mouse.move(box["x"] + 80, box["y"] + 100)
    mouse.down()
    mouse.move(box["x"] + 220, box["y"] + 150, steps=30)
    mouse.up()
    drawn = playing.state(figure)["y"]
    assert len(drawn) > 5 and set(drawn) == {2}
    assert "one class" in readout(figure)
    press(figure, "Undo")
    assert playing.state(figure)["y"] == []


def test_what_is_typed_goes_to_its_own_point_and_keys_follow_the_mouse(figure):
    page, before = figure.page, playing.state(figure)["X"]
    figure.locator(".point").first.focus()
    figure.locator("[data-axis]").first.fill("4")
    playing.reveal(figure)
    page.mouse.click(*centre(figure.locator(".point").nth(5)))
    assert playing.state(figure)["X"] == [[4, before[0][1]], *before[1:]]

    figure.locator("[data-part=preset]").focus()
    playing.reveal(figure)
    box = figure.locator(".playground-panel").first.bounding_box()
    page.mouse.dblclick(box["x"] + 70, box["y"] + 45)
    added = playing.state(figure)
    assert len(added["y"]) == 41
    page.keyboard.press("ArrowRight")
    assert playing.state(figure)["X"][40][0] > added["X"][40][0]


def test_a_fast_drag_builds_no_queue(figure):
    x, y = centre(figure.locator(".point").first)
    figure.page.mouse.move(x, y)
    figure.page.mouse.down()
    figure.evaluate(
        """(figure, [clientX, clientY]) => {
          const panel = figure.querySelector(".playground-panel");
          const post = Worker.prototype.postMessage;
          window.asked = 0;
          Worker.prototype.postMessage = function (message) {
            asked++;
            post.call(this, message);
          };
          for (let i = 1; i <= 60; i++) {
            const move = {clientX: clientX - i, clientY, isPrimary: true};
            panel.dispatchEvent(new PointerEvent("pointermove", move));
          }
        }""",
        [x, y],
    )
    figure.page.mouse.up()
    readout(figure)
    assert figure.page.evaluate("asked") == 2
    assert centre(figure.locator(".point").first)[0] == pytest.approx(x - 60, abs=1)


def test_a_drag_is_saved_as_it_ends_and_not_at_every_move(figure):
    page, (x, y) = figure.page, centre(figure.locator(".point").first)
    page.evaluate(
        """() => {
          const put = Storage.prototype.setItem;
          window.writes = 0;
          Storage.prototype.setItem = function (key, value) {
            writes += key.includes(":work:");
            put.call(this, key, value);
          };
        }"""
    )
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 60, y, steps=12)
    page.mouse.up()
    assert page.evaluate("writes") <= 2
    (draft,) = json.loads(next(v for k, v in kept(page).items() if "--code" not in k))["drafts"]
    assert draft["value"]["state"] == playing.state(figure)


def test_edited_code_takes_effect_and_a_fault_in_it_loses_nothing(figure):
    original, points = readout(figure), playing.state(figure)
    press(figure, "Edit the code")
    editor, printed = figure.locator(".cm-content"), figure.locator("[data-part=printed]")
    expect(editor).to_contain_text("import numpy as np")

    def run(body):
        playing.write(figure, f"def three_classifiers(X, **_):\n    {body}")
        press(figure, "Run the code")
        return readout(figure)

    assert run("print('hello'); return {'mine': len(X)}") == "mine 40"
    expect(printed).to_have_text("hello")
    assert "NameError" in run("return oops")
    expect(printed).to_contain_text("Line 2, in three_classifiers")
    assert "endless loop" in run("while True: pass")
    expect(editor).to_contain_text("while True")
    figure.locator(".point").first.press("ArrowLeft")
    assert "training errors" in readout(figure)
    press(figure, "Undo")
    press(figure, "Restore the original")
    assert (readout(figure), playing.state(figure)) == (original, points)


def test_points_and_code_outlast_a_reload_and_follow_another_tab(chromium, address):
    with browser.visit(chromium, address) as (page, problems):
        figure = playing.start(page)
        assert kept(page) == {}
        press(figure, "Paste data")
        figure.locator("[data-part=table] textarea").fill("y,x1,x2\n0,1,2\n1,3,4\n0,2,1")
        press(figure, "Use these points")
        expect(figure).to_contain_text("Read 3 points.")
        figure.get_by_label("SVM's kernel").select_option(label="linear")
        press(figure, "Edit the code")
        code = "def three_classifiers(X, kernel, **_): return {kernel: X.sum()}"
        playing.write(figure, code)
        press(figure, "Run the code")
        assert readout(figure) == "linear 13"

        before, other = kept(page), page.context.new_page()
        other.goto(address)
        second = other.locator("figure.playground")
        expect(second).to_contain_text("the points that you left here")
        expect(second.locator("output")).to_be_hidden()
        expect(second.get_by_role("textbox", name="The playground's code")).to_be_visible()
        expect(second).to_contain_text("uses your edited code")
        assert readout(playing.start(other)) == "linear 13"
        assert kept(page) == before

        press(second, "Add a point")
        expect(figure.locator(".point")).to_have_count(4)
        other.close()

        # As an imported file could have it: an endless loop that is marked as in use.
        key = next(key for key in before if key.endswith("--code"))
        endless = before[key].replace(code, "while True: pass")
        page.evaluate("([key, item]) => localStorage.setItem(key, item)", [key, endless])
        page.reload()
        playing.start(page)
        expect(figure.locator(".point")).to_have_count(4)
        press(figure, "Restore the original")
        assert "training errors" in readout(figure)
        assert problems == []


def test_a_link_never_replaces_newer_points_or_the_readers_own(chromium, address):
    with browser.visit(chromium, address) as (page, problems):
        figure = playing.start(page)
        points = figure.locator(".point")
        press(figure, "Add a point")
        press(figure, "Copy link")
        copied = page.evaluate("location.hash")
        press(figure, "Add a point")
        page.locator("#your-own-data .headerlink").dispatch_event("click")
        page.go_back()
        page.wait_for_function("link => location.hash === link", arg=copied)
        press(figure, "Add a point")
        expect(points).to_have_count(43)
        page.reload()
        playing.start(page)
        expect(points).to_have_count(43)

        own = kept(page)
        page.evaluate("hash => { location.hash = hash }", fragment(RELEASED_STATE))
        expect(points).to_have_count(3)
        page.reload()
        expect(figure).to_contain_text("points of your link")
        playing.start(page)
        expect(points).to_have_count(3)
        press(figure, "Show my own")
        expect(points).to_have_count(43)
        assert kept(page) == own

        page.evaluate("hash => { location.hash = hash }", copied)  # opened anew, it is as it was
        expect(points).to_have_count(41)
        press(figure, "Delete")
        expect(points).to_have_count(40)
        press(figure, "Switch to the other")
        expect(points).to_have_count(43)
        assert problems == []


def test_own_points_outlast_a_look_at_a_preset_and_so_do_rows_not_yet_used(chromium, address):
    with browser.visit(chromium, address, browser.PHONE) as (page, problems):
        figure = playing.start(page)
        rows = figure.locator("[data-part=table] textarea")
        presets = figure.locator("[data-part=preset]")
        press(figure, "Paste data")
        rows.fill("1,2,cat\n3,1,dog\n2,5,cat")
        press(figure, "Use these points")
        expect(figure).to_contain_text("Read 3 points.")
        mine = playing.state(figure)
        press(figure, "Edit the code")
        expect(figure.locator("[data-part=code]")).to_be_in_viewport(ratio=0.9)
        rows.fill("4,4,")
        for preset in "Iris petals", "Exclusive or":
            presets.select_option(label=preset)
        page.reload()
        playing.start(page)
        assert len(playing.state(figure)["y"]) == 80
        presets.select_option(label="Your 3 points")
        expect(figure.locator(".point")).to_have_count(3)
        assert playing.state(figure) == mine
        expect(rows).to_have_value("4,4,")
        assert problems == []
