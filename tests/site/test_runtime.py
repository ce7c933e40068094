"""Loading Python in the page, and doing without it."""

import gzip
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tools import browser, playing
from tools.playing import press, readout

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def address(url):
    return f"{url}/chapters/playground.html"


def test_python_is_fetched_on_start_and_again_only_where_the_cache_is_damaged(chromium, address):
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
        page.evaluate(
            """async () => {
              const cache = await caches.open((await caches.keys())[0]);
              const wasm = (await cache.keys()).find(({url}) => url.includes(".wasm"));
              const {size} = await (await cache.match(wasm)).blob();
              await cache.put(wasm, new Response(new Uint8Array(size)));
            }"""
        )
        for fetched_again in (1, 0):
            asked.clear()
            page.reload()
            playing.start(page)
            assert [".wasm" in each for each in asked] == [True] * fetched_again
        assert problems == []


def test_a_failed_start_names_its_cause_leaves_the_first_scene_and_can_be_tried_again(
    chromium, address, built
):
    zeros = bytes((built / "_static/runtime/course.zip").stat().st_size)
    refusing = (built / "_static/bundles/worker.js").read_text("utf-8")
    refusing = f"WebAssembly.instantiateStreaming = () => Promise.reject('no memory');{refusing}"
    script = {"content_type": "text/javascript"}
    faults = [
        ("*.wasm", lambda route: route.abort(), "Check your connection"),
        ("*.wasm", lambda route: route.fulfill(status=404), "answered 404"),
        ("*.wasm", lambda route: route.fulfill(body="cut short"), "not the file"),
        ("course.zip", lambda route: route.fulfill(body=zeros), "not the file"),
        ("worker.js", lambda route: route.fulfill(status=404), "script did not load"),
        ("worker.js", lambda route: route.fulfill(body=refusing, **script), "(no memory)"),
    ]
    with browser.visit(chromium, address) as (page, _):
        figure = page.locator("figure.playground")
        for name, fault, cause in faults:
            page.evaluate("async () => { for (const c of await caches.keys()) caches.delete(c) }")
            page.context.route(f"**/{name}?*", fault)
            press(figure, "Start")
            expect(figure).to_have_attribute("data-state", "still", timeout=60_000)
            said = figure.inner_text()
            assert "could not be loaded" in said and cause in said
            assert ("connection" in said) == ("connection" in cause)
            expect(figure.locator(".point")).to_have_count(40)
            page.context.unroute(f"**/{name}?*")
        assert "training errors" in readout(playing.start(page))


def test_a_silent_download_is_given_up_and_start_works_again_even_on_plain_http(chromium, address):
    with browser.visit(chromium, address) as (page, _):
        page.clock.install()
        page.evaluate("delete Crypto.prototype.subtle; delete window.caches")
        figure = page.locator("figure.playground")
        page.route("**/*.wasm?*", lambda route: None, times=1)
        press(figure, "Start")
        expect(figure).to_contain_text("%")
        page.clock.fast_forward(21_000)
        expect(figure).to_contain_text("nothing has arrived for 20 s")
        expect(figure).to_have_attribute("data-state", "still")
        assert "training errors" in readout(playing.start(page))


def test_what_is_served_is_small_and_has_no_tests_or_stubs(built):
    files = list((built / "_static/runtime").iterdir())
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) <= 11e6
    (numpy,) = (path for path in files if path.name.startswith("numpy-"))
    assert re.match(r"numpy-[\d.]+-", numpy.name), "a final release"
    with zipfile.ZipFile(numpy) as wheel:
        names = wheel.namelist()
    assert "numpy/testing/__init__.py" in names  # a reader may use this
    assert [name for name in names if re.search(r"tests[/.]|/test_|conftest|\.pyi$", name)] == []


def test_from_a_file_the_first_scene_shows_with_advice(chromium, built):
    with browser.visit(chromium, (built / "chapters/playground.html").as_uri()) as (page, problems):
        figure = page.locator("figure.playground")
        press(figure, "Start")
        expect(figure).to_contain_text("make serve")
        expect(figure).to_have_attribute("data-state", "still")
        expect(figure.locator(".point").first).to_be_visible()
        assert problems == []
