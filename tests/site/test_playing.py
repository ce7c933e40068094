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
        figure = playing.start(page)
        assert "SVM training errors 0 of 3 w (0.5, 0.5) b −2 support vectors 2" in readout(figure)
        expect(figure.get_by_role("button", name="<b>好瓜</b>", exact=True)).to_be_visible()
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
          const [ask, panel] = [python.ask, figure.querySelector(".playground-panel")];
          window.asked = 0;
          python.ask = (...request) => (asked++, ask(...request));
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
