"""What a first visit downloads, and the icons and formulas that need no large font."""

import re
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
from playwright.sync_api import expect
from sphinx_book_theme import header_buttons

from benchmarks.pages import kilobytes
from coursekit import course
from coursekit.book import _css
from tools import browser

pytestmark = pytest.mark.slow

LIMIT = 500  # kB, gzipped
# A whole chapter needs all the fonts that any of its lessons does.
HEAVIEST = [
    *(f"chapters/{name}.html?all" for name in course.CHAPTERS),
    *(f"chapters/{name}.html" for name in ("index", "capstone", "playground", "revision")),
    *(f"chapters/{kind}/svm.html" for kind in ("exercises", "sheets")),
    *(f"chapters/practice/{name}.html" for name in course.CHAPTERS),
    "chapters/appendix/reference.html",
    "search.html?q=gamma",
]


@pytest.mark.parametrize("name", HEAVIEST)
def test_a_first_load_is_within_the_limit(chromium, built, url, name):
    with browser.visit(chromium, f"{url}/{name}") as (page, _):
        sizes = kilobytes(page, built)
        assert sum(sizes.values()) <= LIMIT, sizes
        assert [path for path in sizes if "/webfonts/" in path] == []


def test_every_icon_of_the_themes_buttons_is_drawn(chromium, built, url):
    folder = Path(header_buttons.__file__).parent  # these show once the repository is named
    sources = [*folder.glob("*.py"), built / "chapters" / "svm.html", built / "search.html"]
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    icons = {*re.findall(r"\b(?:fas|fa-solid) fa-[a-z-]+", text), "fab fa-github", "fab fa-gitlab"}
    with browser.visit(chromium, f"{url}/search.html") as (page, _):
        undrawn = page.evaluate(
            """async (icons) => {
              const undrawn = [];
              for (const className of icons) {
                const icon = Object.assign(document.createElement("i"), { className });
                const { maskImage } = getComputedStyle(document.body.appendChild(icon), "::before");
                const image = Object.assign(new Image(), { src: maskImage.slice(5, -2) });
                if (maskImage === "none") undrawn.push(className);
                else await image.decode();
              }
              return undrawn;
            }""",
            sorted(icons),
        )
    assert "fas fa-rocket" in icons
    assert undrawn == []


def test_every_glyph_of_every_formula_has_its_style_and_is_in_its_font(built):
    css = (built / "_static" / "maths" / "maths.css").read_text(encoding="utf-8")
    pages = "".join(path.read_text(encoding="utf-8") for path in built.glob("chapters/**/*.html"))
    used = set(re.findall(r'class="(mjx-c[0-9A-F]+)(?: TEX-(\w+))?"', pages))
    assert len(used) > 100
    rules = re.findall(r'\nmjx-c\.(mjx-c\w+)(?:\.TEX-(\w+))?::before {[^}]*content: "(.*)"', css)
    stretched = {(code, "") for code in re.findall(r"mjx-stretchy-[hv]\.(mjx-c\w+)", css)}
    assert used - stretched <= {(code, font) for code, font, _ in rules} <= used
    files = dict(re.findall(r'MJXTEX-?(\w*);\s*src: url\("([^?]+)', css))
    for _, font, content in rules:
        text = re.sub(r"\\([0-9A-F]+)", lambda code: chr(int(code[1], 16)), content)
        has = TTFont(built / "_static" / "maths" / files[font]).getBestCmap()
        assert set(map(ord, text)) <= set(has), (font, content)


def test_a_rule_stays_if_any_of_its_selectors_is_used():
    css = "a{b:c}.x{b:c}.x,p{b:c}p:not(.x){b:c}.x:is(a,p){b:c}@media print{.x{b:c}p{b:c}}"
    kept = _css.without(css, lambda selector: ".x" in selector)
    assert kept == "a{b:c}.x,p{b:c}p:not(.x){b:c}@media print{p{b:c}}"


@pytest.mark.parametrize("content", ['"}"', '"{"', r'"\""'])
def test_a_brace_in_a_string_does_not_end_its_rule(content):
    css = f"a{{b:c}}.x{{content:{content};}}p{{content:{content};}}.x{{b:c}}"
    assert _css.without(css, lambda rule: ".x" in rule) == f"a{{b:c}}p{{content:{content};}}"


def test_the_headers_menu_works_without_bootstrap(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/index.html", browser.PHONE) as (page, problems):
        button, item = page.get_by_label("Download this page"), page.get_by_text(".pdf", exact=True)
        button.press("Enter")
        expect(item).to_be_in_viewport(ratio=1)
        button.press("Escape")
        expect(item).to_be_hidden()
        button.tap()
        expect(item).to_be_in_viewport(ratio=1)
        page.locator("article h1").tap(position={"x": 1, "y": 1})
        expect(item).to_be_hidden()
        assert problems == []
