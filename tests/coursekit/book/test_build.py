"""The extension, on a book of two small pages with its own copy of mlcore."""

import importlib
import inspect
import os
import re
import shutil

import nbformat
import pytest
from bs4 import BeautifulSoup
from jupyter_cache import get_cache
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from coursekit import course
from coursekit.book import _execute
from coursekit.content import notebooks
from tools import browser, playing, site

pytestmark = pytest.mark.slow

FIGURE = """\
import mlcore
from coursekit.figures import Slider, explore

@explore("Ratio", k=Slider("k", {values}))
def {name}(ax, k):
    return {{"ratio": mlcore.TOP / k}}
"""
ADDED = '''\
"""Each *column* has |βᵀx + b| ≤ `sigma`², f* and *args, where w_ is:
    lda    fisher, lda
    svm    |kernels|

It takes:
- `X`, over
  two lines
- y
"""
__all__ = ["Record"]
from dataclasses import dataclass

@dataclass
class Record:
    "A record."
    size: int = 3
    _secret: int = 0
'''


def write_page(book, name, values):
    cells = [
        new_markdown_cell(f"# {name}\n\n> **Theorem (name).** For all $x$, true."),
        new_code_cell(FIGURE.format(name=name, values=values)),
        new_markdown_cell("**Try.** This.\n\n**Notice.** That.\n\nAfterwards."),
        new_code_cell("for piece in 'ab', 'c', '\\nd':\n    print(piece, end='', flush=True)"),
    ]
    nbformat.write(new_notebook(cells=cells, metadata=notebooks.METADATA), book / f"{name}.ipynb")


def set_top(book, value):
    with open(book / "mlcore" / "__init__.py", "a", encoding="utf-8") as source:
        source.write(f"TOP = {value}\n")


def build(book):
    result = site.build(book)
    assert result.returncode == 0, result.stdout
    return result.stdout, (book / "_build" / "html" / "one.html").read_text(encoding="utf-8")


@pytest.fixture
def book(tmp_path, monkeypatch):
    shutil.copytree(course.ROOT / "mlcore", tmp_path / "mlcore")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    set_top(tmp_path, 12)
    shutil.copy(course.ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: one\nchapters:\n- file: two\n")
    write_page(tmp_path, "one", [1, 2])
    write_page(tmp_path, "two", [1, 2])
    return tmp_path


@pytest.mark.oldest
def test_a_rebuild_draws_what_changed_and_nothing_else(book):
    log, html = build(book)
    assert log.count("drawing one: 2 frames") == 1
    assert "<dd>12</dd>" in html
    assert 'blockquote class="theorem"' in html
    assert re.search(r'<span class="tied"><span class="math.*?</span>,</span> true', html)
    assert "abc\nd" in html
    assert html.index("Notice.") < html.index("</figure>") < html.index("Afterwards.")

    assert "drawing" not in build(book)[0]

    write_page(book, "two", [1, 2, 3])
    log, _ = build(book)
    assert "drawing two: 3 frames" in log
    assert "drawing one" not in log

    set_top(book, 34)
    assert "<dd>34</dd>" in build(book)[1]


def test_without_the_runtime_a_playground_shows_its_first_scene_and_says_why(book, chromium):
    cells = [new_markdown_cell("# Two"), *site.playground_cells("playground")]
    nbformat.write(new_notebook(cells=cells, metadata=notebooks.METADATA), book / "two.ipynb")
    build(book)
    with (
        browser.served(book / "_build" / "html") as url,
        browser.visit(chromium, f"{url}/two.html") as (page, problems),
    ):
        figure = page.locator("figure.playground[data-state=still]")
        playing.press(figure, "Start")
        expect(figure).to_contain_text("built without Python. To add it, run: make serve")
        expect(figure.locator(".point")).to_have_count(40)
        assert "training errors" in playing.readout(figure)
        assert problems == []


def test_a_cell_that_the_page_could_not_repeat_has_no_button(book):
    codes = ["x = 2", "x + 1", "", "y = 5", "print(globals()['x'])", "import pandas", "print(y)"]
    cells = [new_code_cell(code) for code in codes]
    cells[0].metadata.tags, cells[3].metadata.tags = ["remove-input"], ["remove-cell"]
    opening = new_markdown_cell("# One\n\n## A\n\n<!-- lesson: A; 5 minutes -->")
    notebook = new_notebook(cells=[opening, *cells], metadata=notebooks.METADATA)
    nbformat.write(notebook, book / "one.ipynb")
    offers = BeautifulSoup(build(book)[1], "html.parser").select("[data-cell]")
    said = {offer["data-cell"]: offer.text for offer in offers}
    assert said[cells[1].id] == said[cells[6].id] == "Edit and run"
    assert "needs Jupyter" in said[cells[4].id] and "needs pandas" in said[cells[5].id]


def test_a_screens_marks_are_read_and_a_faulty_one_is_named(book):
    opening, end = "<!-- screen: a -->", "<!-- end of screen -->"
    faulty = {
        "should have the form": f"<!-- Screen a -->\n\n{end}",
        "needs <!-- end of screen --> in its own section": f"{opening}\n\n## Next\n\n{end}",
        "screen b needs": "<!-- screen: b -->\n\nWords.",
        "outside any quotation": f"> {opening}\n>\n> Words.\n>\n> {end}",
        "cannot hold": f"{opening}\n\n<details>\n\nWords.\n\n</details>\n\n{end}",
        "two screens are called a": f"{opening}\n\nWords.\n\n{end}\n\n" * 2,
    }
    (book / "faulty").mkdir()
    for number, text in enumerate(faulty.values()):
        (book / "faulty" / f"page{number}.md").write_text(f"# Page\n\n{text}")
    pages = "".join(f"- file: faulty/page{number}\n" for number in range(len(faulty)))
    (book / "_toc.yml").write_text(f"format: jb-book\nroot: one\nchapters:\n{pages}")
    cells = [
        new_markdown_cell(f"# One\n\nBefore.\n\n{opening}\n\nOn it.\n\n$$x$$"),
        new_code_cell("print(6 * 7)", metadata={"jupyter": {"source_hidden": True}}),
        new_markdown_cell(f"{end}\n\nAfter."),
    ]
    nbformat.write(new_notebook(cells=cells, metadata=notebooks.METADATA), book / "one.ipynb")
    log = site.build(book).stdout
    for number, fault in enumerate(faulty):
        assert re.search(rf"page{number}\S*: WARNING: .*{fault}", log)
    page = BeautifulSoup((book / "_build/html/one.html").read_bytes(), "html.parser")
    words, formula, cell = page.select(".screen-a")
    assert (words.text, formula.math.text) == ("On it.", "x")
    assert "print" in cell.details.text
    assert cell.select_one(".cell_output").text.strip() == "42"


def test_an_error_in_one_frame_fails_every_build_and_names_the_frame(book):
    write_page(book, "one", [1, 0])
    for _ in range(2):
        result = site.build(book)
        assert result.returncode != 0
        assert "figure one ('Ratio') at k = 0 failed" in result.stdout


def test_the_repository_url_turns_on_the_buttons(book):
    html = build(book)[1]
    assert "mybinder" not in html
    assert "github.com" not in html
    config = book / "_config.yml"
    config.write_text(config.read_text().replace('url: ""', "url: https://github.com/OWNER/NAME"))
    html = build(book)[1]
    assert "https://mybinder.org/v2/gh/OWNER/NAME/main?urlpath=lab/tree/one.ipynb" in html
    assert "https://github.com/OWNER/NAME/blob/main/one.ipynb" in html


@pytest.mark.oldest
def test_a_notebook_run_on_the_side_reaches_the_cache(book):
    """A build hides a failure here, since myst-nb then runs the notebook itself."""
    path, cache = book / "one.ipynb", get_cache(book / "cache")
    bundle = _execute._run(nbformat.read(path, as_version=4), path, 600)
    cache.cache_notebook_bundle(bundle, check_validity=False)
    _, merged = cache.merge_match_into_notebook(nbformat.read(path, as_version=4))
    assert "".join(output.text for output in merged.cells[-1].outputs) == "abc\nd"


def public_names():
    for path in (course.ROOT / "mlcore").glob("[!_]*.py"):
        module = importlib.import_module(f"mlcore.{path.stem}")
        for name in module.__all__:
            yield f"{module.__name__}.{name}"
            if inspect.isclass(thing := getattr(module, name)):
                for member, value in inspect.getmembers(thing):
                    if member[0] != "_" and (
                        inspect.isfunction(value) or isinstance(value, property)
                    ):
                        yield f"{module.__name__}.{name}.{member}"


@pytest.mark.oldest
def test_the_reference_has_every_public_name_and_reads_as_the_docstrings_do(book):
    (book / "_toc.yml").write_text("format: jb-book\nroot: chapters/one\n")
    (book / "chapters").mkdir()
    (book / "chapters/one.md").write_text("# Reference\n\n<!-- mlcore reference -->\n")
    (book / "mlcore" / "added.py").write_text(ADDED, encoding="utf-8")
    result = site.build(book)
    assert result.returncode == 0, result.stdout
    html = (book / "_build/html/chapters/one.html").read_text(encoding="utf-8")
    page = BeautifulSoup(html, "html.parser").article
    shown = {entry.get("id"): entry.text.strip("\n#") for entry in page.select("dt.sig")}
    assert {"mlcore.ConvergenceWarning", *public_names()} - set(shown) == set()
    assert [text for text in shown.values() if re.search(r"[:<→]|[( ]_|=_", text)] == []
    assert "alias of" not in page.text
    assert shown["mlcore.added.Record"] == "class mlcore.added.Record(size=3)"

    added = page.find(id="module-mlcore.added")
    assert added.p.text == "Each column has |βᵀx + b| ≤ sigma², f* and *args, where w_ is:"
    assert (added.em.text, added.code.text) == ("column", "sigma")
    assert added.pre.text == "lda    fisher, lda\nsvm    |kernels|\n"
    assert [item.text for item in added.select("li")] == ["X, over\ntwo lines", "y"]
