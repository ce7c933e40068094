"""Each page in a browser: on a phone, to a screen reader, in print and in search."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tools import browser, site

pytestmark = pytest.mark.slow


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    return [
        (violation["id"], [node["html"][:120] for node in violation["nodes"][:3]])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("name", site.pages())
def test_is_sound_on_a_phone_in_the_dark(chromium, url, name):
    address = f"{url}/chapters/{name}.html"
    with browser.visit(chromium, address, browser.PHONE, "dark") as (page, problems):
        assert page.locator("html").get_attribute("data-theme") == "dark"
        for figure in browser.figures(page):
            problems += figure.evaluate("f => inspect.figureFaults(f)")
        assert problems + page.evaluate("inspect.pageFaults()") == []
        assert serious_violations(page) == []


@pytest.mark.parametrize("name", site.pages())
def test_is_sound_on_a_desktop_in_the_light(chromium, url, name):
    with browser.visit(chromium, f"{url}/chapters/{name}.html") as (page, problems):
        assert problems + page.evaluate("inspect.pageFaults()") == []
        assert serious_violations(page) == []


def test_print_keeps_figures_and_proofs(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/svm.html", theme="dark") as (page, _):
        kept = page.locator(".explorer-panel svg, details:has(> summary:text('Proof')) > p")
        assert not all(part.is_visible() for part in kept.all())
        page.emulate_media(media="print")
        assert kept.evaluate_all("all => all.every(part => part.checkVisibility())")
        expect(kept.locator("text").first).not_to_have_css("fill", "rgb(154, 165, 177)")


def test_a_figures_code_is_one_click_away(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/svm.html") as (page, _):
        cell = page.locator(".cell:has(figure.explorer)").first
        expect(cell.locator("pre")).to_be_hidden()
        cell.locator("summary").click()
        expect(cell.locator("pre")).to_contain_text("@explore")
        expect(cell.locator("pre")).to_be_visible()


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_search_finds_a_chapter(chromium, built, url, scheme):
    root = url if scheme == "http" else built.as_uri()
    with browser.visit(chromium, f"{root}/chapters/index.html") as (page, problems):
        page.locator(".search-button__button:visible").click()  # fails if there are two
        page.keyboard.type("Nemenyi")
        page.keyboard.press("Enter")
        page.wait_for_url("**/search.html*")
        expect(page.locator("ul.search a[href*='chapters/evaluation.html']").first).to_be_visible()
        assert problems == []


def test_the_menu_opens_on_a_phone(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/index.html", browser.PHONE) as (page, problems):
        page.locator(".primary-toggle:visible").click()
        page.locator(".bd-sidenav a[href='lda.html']").click()
        page.wait_for_url("**/lda.html")
        assert problems == []
