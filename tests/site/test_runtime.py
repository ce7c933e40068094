"""Loading Python in the page, and doing without it."""

import pytest
from playwright.sync_api import expect

from tools import browser, playing
from tools.playing import press, readout

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def address(url):
    return f"{url}/chapters/playground.html"


def test_python_is_fetched_on_start_and_only_once(chromium, address):
    with browser.visit(chromium, address) as (page, problems):
        loaded = page.evaluate("performance.getEntriesByType('resource').map(e => e.name)")
        assert [name for name in loaded if "/runtime/" in name] == []
        expect(page.locator("figure.playground[data-state=still]")).to_contain_text(" MB")
        asked = []
        page.context.on("request", lambda r: "/runtime/" in r.url and asked.append(r.url))
        page.evaluate(
            """() => {
              const status = document.querySelector("[data-part=status]");
              window.said = [];
              new MutationObserver(() => said.push(status.textContent))
                .observe(status, {childList: true});
            }"""
        )
        playing.start(page)
        assert any("%" in sentence for sentence in page.evaluate("said"))
        assert len(asked) == len(set(asked)) > 5
        asked.clear()
        page.reload()
        playing.start(page)
        assert asked + problems == []


@pytest.mark.parametrize("fault", [{"status": 404}, {"body": "cut short"}])
def test_a_failed_download_leaves_the_first_scene_and_can_be_tried_again(chromium, address, fault):
    with browser.visit(chromium, address) as (page, _):
        figure = page.locator("figure.playground")
        page.route("**/*.wasm?*", lambda route: route.fulfill(**fault))
        press(figure, "Start")
        expect(figure).to_contain_text("could not be loaded", timeout=60_000)
        expect(figure).to_have_attribute("data-state", "still")
        expect(figure.locator(".point")).to_have_count(40)
        page.unroute("**/*.wasm?*")
        assert "training errors" in readout(playing.start(page))


def test_from_a_file_the_first_scene_shows_with_advice(chromium, built):
    with browser.visit(chromium, (built / "chapters/playground.html").as_uri()) as (page, problems):
        figure = page.locator("figure.playground")
        press(figure, "Start")
        expect(figure).to_contain_text("make serve")
        expect(figure).to_have_attribute("data-state", "still")
        expect(figure.locator(".point").first).to_be_visible()
        assert problems == []
