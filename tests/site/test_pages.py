"""Each page in a browser: on a phone, to a screen reader, in print and in search."""

import re

import pytest
from playwright.sync_api import expect

from coursekit import course
from tests.site.accessibility import serious_violations
from tools import browser, site

pytestmark = pytest.mark.slow

# The chapters' exercises, drills and sheets share their styles; the phone's test reads them all.
ONE_OF_EACH_KIND = [
    name for name in site.pages() if not re.match(r"(exercises|practice|sheets)/(?!svm)", name)
]


@pytest.mark.parametrize("name", site.pages())
def test_is_sound_on_a_phone_in_the_dark(chromium, url, name):
    address = f"{url}/chapters/{name}.html?all"
    with browser.visit(chromium, address, browser.PHONE, "dark") as (page, problems):
        assert page.locator("html").get_attribute("data-theme") == "dark"
        for figure in browser.figures(page):
            problems += figure.evaluate("f => inspect.figureFaults(f)")
        assert problems + page.evaluate("inspect.pageFaults()") == []
        assert serious_violations(page) == []


@pytest.mark.parametrize("name", ONE_OF_EACH_KIND)
def test_is_sound_on_a_desktop_in_the_light(chromium, url, name):
    with browser.visit(chromium, f"{url}/chapters/{name}.html?all") as (page, problems):
        assert problems + page.evaluate("inspect.pageFaults()") == []
        assert serious_violations(page) == []


def test_print_keeps_figures_and_proofs(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/svm.html", theme="dark") as (page, _):
        kept = page.locator(".explorer-panel svg, details:has(> summary:text('Proof')) > p")
        assert not all(part.is_visible() for part in kept.all())
        page.emulate_media(media="print")
        assert kept.evaluate_all("all => all.every(part => part.checkVisibility())")
        expect(kept.locator("text").first).not_to_have_css("fill", "rgb(154, 165, 177)")
        colours = page.locator("article pre, article pre span").evaluate_all(
            "all => [...new Set(all.map(code => getComputedStyle(code).color))]"
        )
        assert colours == ["rgb(0, 0, 0)"]


@pytest.mark.parametrize("chapter", course.CHAPTERS)
def test_a_formula_sheet_prints_on_two_sides(chromium, url, chapter):
    with browser.visit(chromium, f"{url}/chapters/sheets/{chapter}.html") as (page, _):
        statements = page.locator("article blockquote")
        derivations = statements.locator(f"strong:first-child > a[href^='../{chapter}.html#']")
        assert derivations.count() == statements.count() > 5
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) in (1, 2)
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 700, "height": 1000})  # A4 within its margins
        assert page.evaluate("inspect.wideFormulas()") == []


def test_a_figures_code_is_one_click_away(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/svm.html") as (page, _):
        cell = page.locator(".cell:has(figure.explorer)").first
        expect(cell.locator("pre")).to_be_hidden()
        cell.locator("summary").click()
        expect(cell.locator("pre")).to_contain_text("@explore")
        expect(cell.locator("pre")).to_be_visible()


def test_the_menu_opens_on_a_phone(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/index.html", browser.PHONE) as (page, problems):
        page.locator(".primary-toggle:visible").click()
        page.locator(".bd-sidenav a[href='lda.html']").click()
        page.wait_for_url("**/lda.html")
        assert problems == []


def test_the_contents_close_when_a_link_is_tapped(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/lda.html", browser.PHONE) as (page, _):
        page.locator(".secondary-toggle:visible").tap()
        link = page.locator("dialog a[href='#summary']:visible")
        link.tap()
        expect(link).to_have_count(0)
        expect(page.locator("#summary > h2")).to_be_in_viewport()


def test_the_headers_buttons_show_their_focus(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/index.html") as (page, _):
        buttons = page.locator(".bd-header-article button:visible").all()
        assert len(buttons) >= 3
        page.keyboard.press("Tab")
        for button in buttons:
            button.focus()
            expect(button).to_have_css("outline-style", "solid")
            expect(button).to_have_css("outline-width", "3px")


@pytest.mark.parametrize("width", [browser.PHONE, browser.DESKTOP])
def test_the_notation_keeps_its_header_in_view(chromium, url, width):
    with browser.visit(chromium, f"{url}/chapters/appendix/notation.html", width) as (page, _):
        page.locator("article tr").nth(70).evaluate("row => inspect.reveal(row, 'center')")
        header = page.locator("article th").first
        assert header.evaluate("inspect.uncovered")


def test_the_front_page_leads_to_the_instructors_guide(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/index.html") as (page, _):
        page.locator("article").get_by_role("link", name="guide").click()
        page.wait_for_url("**/appendix/instructors.html")
        expect(page.locator("article")).to_contain_text("coursekit grade")
