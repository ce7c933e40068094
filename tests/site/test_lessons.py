"""A chapter, one lesson at a time."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from coursekit import course
from coursekit.drills.items import items
from coursekit.exercises.masters import parse
from tests.site.practising import solve, variants
from tools import browser

pytestmark = pytest.mark.slow

SHOWN = ".lesson:visible"
# Goes to every address in turn, as a link would, and lists those that do not come into view.
EVERY_ADDRESS = """async () => {
  const kinds = "section, section > span, .equation, figure";
  const targets = document.querySelectorAll(`article :is(${kinds})[id]`);
  const lost = [];
  for (const target of targets) {
    await new Promise((arrived) => {
      addEventListener("hashchange", arrived, { once: true });
      location.replace(`#${target.id}`);
    });
    const { top } = target.getBoundingClientRect();
    if (!target.checkVisibility() || top < 0 || top > innerHeight) lost.push(target.id);
  }
  return [targets.length, lost];
}"""


def set_in(chapter):
    """The ID of each drill and exercise on its own page."""
    master = nbformat.read(course.ROOT / f"chapters/exercises/{chapter}.ipynb", as_version=4)
    drills = items(course.ROOT / f"chapters/practice/{chapter}.ipynb")
    return [f"practice/{chapter}.html#{re.sub('[:_]', '-', name)}" for name in drills] + [
        f"exercises/{chapter}.html#answer-{exercise.id}" for exercise in parse(master).exercises
    ]


@pytest.mark.parametrize("chapter", course.CHAPTERS)
def test_next_leads_through_short_lessons_that_have_all_the_work(chromium, built, url, chapter):
    with browser.visit(chromium, f"{url}/chapters/{chapter}.html", browser.PHONE) as (
        page,
        problems,
    ):
        count, lost = page.evaluate(EVERY_ADDRESS)
        assert count > 40 and lost == []

        page.goto(f"{url}/chapters/{chapter}.html")
        titles, links = page.locator(".lessons li > a").all_inner_texts(), []
        assert len(titles) >= 5
        for number, title in enumerate(titles, 1):
            lesson = page.locator(SHOWN)
            expect(lesson.locator("> header")).to_have_text(
                re.compile(rf"Lesson {number} of {len(titles)} · \d+ minutes.*{re.escape(title)}")
            )
            assert number == 1 or lesson.locator("> header").evaluate("inspect.uncovered")
            assert lesson.locator("> section").count() <= 4, title
            assert lesson.locator("section").count() >= 2, title
            assert page.evaluate("document.documentElement.scrollHeight") <= 14_000, title
            work = lesson.locator("> footer li a")
            links += work.evaluate_all("all => all.map(a => a.getAttribute('href'))")
            lesson.get_by_role("link", name="Next:").click()
        page.wait_for_url(lambda address: f"/{chapter}.html" not in address)
        assert sorted(links) == sorted(set_in(chapter))
        for link in links:
            name, place = link.split("#")
            assert f'id="{place}"' in (built / "chapters" / name).read_text(encoding="utf-8")
        assert problems == []


def test_the_top_shows_what_was_read_and_passed(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/svm.html", browser.PHONE) as (page, problems):
        rows = page.locator(".lessons li")
        expect(page.locator(".lessons")).not_to_contain_text(re.compile("Read|passed"))
        question = page.locator(f"{SHOWN} .question[data-ready]").first
        solve(question, variants(f"svm:question-{question.get_attribute('data-question')}")[0])
        drill = page.locator(f"{SHOWN} > footer li").first
        drill.get_by_role("link").click()
        expect(page.locator("section:has(> [data-drill=margin]) > h3")).to_be_in_viewport()
        solve(page.locator("[data-drill=margin][data-ready]"), variants("svm:drill-margin")[0])
        page.go_back()
        expect(drill).to_contain_text("✓ passed")
        expect(drill).to_be_in_viewport()

        page.locator(SHOWN).get_by_role("link", name="Next").click()
        expect(page.locator(".lessons")).to_be_hidden()
        page.locator(SHOWN).get_by_role("link", name="All lessons").first.click()
        expect(rows.first).to_be_in_viewport()
        expect(rows.first).to_have_text(re.compile(r"Read.*passed 1 of \d questions.*passed 1 of"))
        expect(rows.nth(1)).not_to_contain_text(re.compile("Read|passed"))
        assert problems == []


def test_all_print_and_a_browser_without_the_script_give_the_whole_chapter(chromium, url):
    address = f"{url}/chapters/lda.html"
    with browser.visit(chromium, f"{address}#shrinkage") as (page, _):
        total = page.locator(".lesson").count()
        expect(page.locator(SHOWN)).to_have_count(1)
        page.emulate_media(media="print")
        expect(page.locator(SHOWN)).to_have_count(total)
        expect(page.get_by_text("Goals.")).to_be_visible()
        page.emulate_media(media="screen")

        page.goto(address)
        page.get_by_role("link", name="Show the whole chapter").click()
        page.wait_for_url("**?all")
        page.locator(".lessons li > a").last.click()
        expect(page.locator(SHOWN)).to_have_count(total)
        page.get_by_role("link", name="Show one lesson at a time").click()
        expect(page.locator(SHOWN)).to_have_count(1)

        page.route("**/site.js*", lambda route: route.abort())
        page.goto(f"{address}#summary")
        expect(page.locator(SHOWN)).to_have_count(total)
    with chromium.new_context(java_script_enabled=False) as tab:
        page = tab.new_page()
        page.goto(address)
        expect(page.locator(SHOWN)).to_have_count(total)


def test_the_menu_names_each_chapter_once_with_its_pages_beneath(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/practice/lda.html") as (page, _):
        menu = page.get_by_role("navigation", name="Main")
        names = " | ".join(menu.locator("a").all_text_contents())
        for chapter in "Model evaluation", "Matrix calculus", "Logistic regression":
            assert len(re.findall(rf"(?:\| |\d\. ){chapter} \|", names)) == 1
        entry = menu.locator(".toctree-l1:has(> details[open])")
        expect(entry.locator("> a")).to_have_text("4. Linear discriminant analysis")
        beneath = entry.locator("li a").all_inner_texts()
        assert beneath[-3:] == ["Practice", "Exercises", "Formula sheet"]
        expect(entry.locator("[aria-current]")).to_have_text("Practice")
        for title in beneath[2], beneath[1]:
            entry.get_by_role("link", name=title).click()
            expect(page.locator(f"{SHOWN} .lesson-title")).to_have_text(title)
            expect(entry.locator("li [aria-current]")).to_have_text(title)
