"""Real PDFs, and what a page made by the build offers for download."""

import os
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tools import browser

pytestmark = pytest.mark.slow

# Writes a word that takes no room at both ends of whatever must be on one sheet of paper.
LABEL = """() => {
  const texts = [];
  const walker = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT);
  for (let text; (text = walker.nextNode()); ) {
    const unread = text.parentElement.closest("svg, math, .headerlink, select");
    if (text.data.trim() && !unread && text.parentElement.checkVisibility()) texts.push(text);
  }
  const wholes = [...document.querySelectorAll("article :is(h2, h3, summary, blockquote)")];
  return wholes.filter((whole) => whole.checkVisibility()).map((whole, i) => {
    const last = texts.findLastIndex((text) => whole.contains(text));
    const first = texts.find((text) => whole.contains(text));
    for (const text of [first, texts[last + !whole.matches("blockquote")]]) {
      const style = "position: absolute; font: 2px monospace; white-space: nowrap";
      const label = Object.assign(document.createElement("span"), { style, textContent: `@${i}@` });
      text.before(label);
    }
    return whole.textContent.trim().slice(0, 40);
  });
}"""


def sheets_of(page, paper="A4"):
    """The text on each sheet of paper."""
    if not shutil.which("pdftotext"):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("this needs pdftotext on PATH (on Debian: apt-get install poppler-utils)")
    pdf = page.pdf(format=paper)
    run = subprocess.run(
        ["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True, check=True
    )
    return run.stdout.decode().split("\f")[:-1]


def test_a_heading_stays_with_its_text_and_a_box_stays_whole(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/lda.html") as (page, _):
        page.emulate_media(media="print")
        names = page.evaluate(LABEL)
        sheets = sheets_of(page)
    assert len(names) > 50
    places = [[n for n, text in enumerate(sheets) if f"@{i}@" in text] for i in range(len(names))]
    assert [(name, on) for name, on in zip(names, places, strict=True) if len(on) != 1] == []


def test_a_printed_formula_sheet_opens_with_its_title(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/sheets/svm.html") as (page, _):
        assert sheets_of(page)[0].startswith("Formula sheet: SVM and kernels\n")


@pytest.mark.parametrize(
    ("name", "text"), [("sheets/svm", r"\boxed"), ("appendix/reference", "learning_curve(")]
)
def test_a_page_that_the_build_fills_in_downloads_whole(chromium, url, name, text):
    with browser.visit(chromium, f"{url}/chapters/{name}.html") as (page, _):
        link = page.locator(".btn-download-source-button").evaluate("link => link.href")
        assert text in page.request.get(link).text()


def test_revision_offers_no_empty_source(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/revision.html") as (page, _):
        expect(page.locator(".dropdown-download-buttons li")).to_have_text([re.compile("pdf")])
