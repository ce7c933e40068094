"""Every playground in the page, by mouse, finger and keyboard, against this Python's numbers."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from coursekit.playgrounds import _scene
from tests.site.accessibility import serious_violations
from tools import browser, playing, site
from tools.playing import centre, press, readout, reveal

pytestmark = pytest.mark.slow

NUMBER = r"−?\d[\d,]*(?:\.\d+)?(?:e−?\d+)?"
PORTRAIT, LANDSCAPE = {"width": 360, "height": 640}, {"width": 740, "height": 360}
# What cannot be seen when each panel in turn is scrolled to the top of the screen.
OUT_OF_VIEW = """(figure, more) => {
  const all = (selector) => [...figure.querySelectorAll(selector)];
  const box = (selector) => document.querySelector(selector).getBoundingClientRect();
  const parts = all(`[data-setting], [data-part=preset], [data-do=undo], ${more}`);
  return all(".playground-panel > svg").flatMap((svg, i) => {
    inspect.reveal(svg);
    // A reader stops short of a panel's top where going on would carry the dock off the screen.
    const last = box(".playground-tools").top - box(".playground-dock").height - 1;
    const top = Math.min(svg.getBoundingClientRect().top, last);
    scrollBy({ top: top - Math.max(0, box(".bd-header-article").bottom), behavior: "instant" });
    const hidden = [svg, ...parts].filter((part) => !inspect.uncovered(part));
    return hidden.map((part) => `panel ${i}: ${part.outerHTML.slice(0, 70)}`);
  });
}"""


def split(text):
    numbers = [float(n.replace("−", "-").replace(",", "")) for n in re.findall(NUMBER, text)]
    return " ".join(re.sub(NUMBER, "#", text).split()), numbers


def agreed(figure, native):
    """The page's state, after checking that its readout and its points are what they should be."""
    state = playing.state(figure)
    scene = _scene.answer(native.rules, native.draw, {"state": state})
    words, numbers = split(BeautifulSoup(scene["readout"], "html.parser").get_text())
    assert split(readout(figure)) == (words, pytest.approx(numbers, rel=0.011, abs=1e-5))
    assert figure.locator(".point").count() == len(state["y"])
    assert not re.search(r"\bnan\b|code failed", readout(figure))
    reveal(figure)
    return state


def vacant(figure):
    """The place in the first panel that is furthest from every point and handle."""
    box = figure.locator(".playground-panel > svg").first.bounding_box()
    marks = figure.locator(".point, .handle").evaluate_all(
        "all => all.map(m => [m.getScreenCTM().e, m.getScreenCTM().f])"
    )
    shares = (0.2, 0.35, 0.5, 0.65, 0.8)
    places = [
        (box["x"] + u * box["width"], box["y"] + v * box["height"]) for u in shares for v in shares
    ]
    return max(places, key=lambda p: min(abs(complex(p[0] - x, p[1] - y)) for x, y in marks))


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=8)
    page.mouse.up()


@pytest.mark.parametrize("name", site.pages_with_playgrounds())
def test_by_mouse_and_keyboard(chromium, url, name):
    native = site.playground(name)
    classes = native.rules.classes
    with browser.visit(chromium, f"{url}/chapters/{name}.html") as (page, problems):
        still = readout(page.locator("figure.playground"))
        figure = playing.start(page)
        points = figure.locator(".point")
        first = agreed(figure, native)
        assert first == next(iter(native.presets.values()))
        assert split(readout(figure))[0] == split(still)[0]

        target = vacant(figure)
        drag(page, centre(points.first), target)
        moved = agreed(figure, native)
        assert moved["X"][0] != first["X"][0] and moved["X"][1:] == first["X"][1:]
        assert centre(points.first)[0] == pytest.approx(target[0], abs=2)
        press(figure, "Undo")
        assert agreed(figure, native) == first

        for i, key in enumerate(first["handles"]):
            drag(page, centre(figure.locator(".handle").nth(i)), vacant(figure))
            assert agreed(figure, native)["handles"][key] != first["handles"][key]
        press(figure, "Reset")
        assert agreed(figure, native) == first

        points.first.focus()
        page.keyboard.press("ArrowRight")
        assert agreed(figure, native)["X"][0][0] > first["X"][0][0]
        page.keyboard.press("c")
        assert agreed(figure, native)["y"][0] == (first["y"][0] + 1) % classes
        page.keyboard.press("a")
        assert len(agreed(figure, native)["y"]) == len(first["y"]) + 1
        page.keyboard.press("n")
        for _ in first["handles"]:
            page.keyboard.press("n")
        page.keyboard.press("Delete")
        assert agreed(figure, native)["X"][:-1] == first["X"][1:]
        assert page.url.startswith(f"{url}/chapters/{name}.html")  # no key has turned the page

        page.mouse.click(*vacant(figure))
        assert len(agreed(figure, native)["y"]) == len(first["y"]) + 1
        figure.locator("[data-axis]").first.fill("−1/8")
        page.keyboard.press("Enter")
        assert agreed(figure, native)["X"][-1][0] == -0.125

        for setting in playing.extremes(figure):
            agreed(figure, native)
            assert figure.evaluate("f => inspect.textFaults(f)") == [], setting
        assert problems == []


@pytest.mark.parametrize("name", site.pages_with_playgrounds())
def test_by_finger_on_a_phone(chromium, url, name):
    native = site.playground(name)
    address = f"{url}/chapters/{name}.html"
    with browser.visit(chromium, address, browser.PHONE, "dark") as (page, problems):
        figure = playing.start(page)
        expect(figure.locator("[data-part=notice]")).to_contain_text("hold it")
        first, point = agreed(figure, native), figure.locator(".point").first
        window = page.viewport_size
        for screen in PORTRAIT, LANDSCAPE:
            page.set_viewport_size(screen)
            playing.settle(page)
            assert figure.evaluate(OUT_OF_VIEW, "output, [data-part=notice]") == [], screen
        page.set_viewport_size(window)
        playing.settle(page)

        reveal(figure)
        (x, y), top = centre(point), page.evaluate("scrollY")
        playing.touch(page, *[(x, y - 5 * i) for i in range(8)], rest=0.4)
        assert page.evaluate("scrollY") == top
        if native.rules.dimensions == 2:  # after a rest, even a move straight up is a drag
            assert agreed(figure, native)["X"][0][1] > first["X"][0][1]
        press(figure, "Undo")
        assert agreed(figure, native) == first

        (x, y), top = centre(point), page.evaluate("scrollY")
        playing.touch(page, *[(x + 3 * i, y - 4 * i) for i in range(8)])
        assert page.evaluate("scrollY") == top
        moved = agreed(figure, native)
        assert moved["X"][0] != first["X"][0] and moved["X"][1:] == first["X"][1:]

        page.touchscreen.tap(*vacant(figure))
        added = agreed(figure, native)
        assert len(added["y"]) == len(first["y"]) + 1
        x, y = centre(figure.locator(".point").last)
        playing.touch(page, (x, y), taps=2)
        assert agreed(figure, native)["y"][-1] == (added["y"][-1] + 1) % native.rules.classes
        figure.get_by_role("button", name="Delete").tap()
        assert agreed(figure, native) == moved

        for start in vacant, lambda _: centre(point):  # a swipe scrolls, even from a point
            (x, y), top = start(figure), page.evaluate("scrollY")
            playing.touch(page, *[(x + 2 * i, y - 12 * i) for i in range(8)])
            page.wait_for_function("top => scrollY > top", arg=top)
            playing.settle(page)
            assert agreed(figure, native) == moved

        # Coincident points of both classes; then none at all; then the next move recovers.
        press(figure, "Paste data")
        row = "1 " * native.rules.dimensions
        figure.locator("[data-part=table] textarea").fill(
            f"{row}a\n{row}{'ab'[native.rules.classes > 1]}"
        )
        press(figure, "Use these points")
        expect(figure).to_contain_text("Read 2 points.")
        page.set_viewport_size(PORTRAIT)
        assert figure.evaluate(OUT_OF_VIEW, ".playground-reading, [data-part=notice]") == []
        agreed(figure, native)
        for _ in range(2):
            press(figure, "Delete")
        assert "no points" in readout(figure)
        press(figure, "Reset")
        assert agreed(figure, native) == first

        assert problems + page.evaluate("inspect.pageFaults()") == []
        assert serious_violations(page, "figure.playground") == []
