"""The downloads of a small book, built from what `coursekit copy` writes."""

import re
import zipfile

import nbformat
import pytest
from nbformat import v4

from coursekit import course
from tools import site

pytestmark = pytest.mark.slow

TOC = """\
format: jb-book
root: chapters/lda
chapters:
- file: chapters/exercises/lda
- file: chapters/appendix/reference
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    book = tmp_path_factory.mktemp("book")
    course.copy(book)
    (book / "_toc.yml").write_text(TOC)
    with open(book / "_config.yml", "a") as config:
        config.write("html: {baseurl: 'https://example.org/ml/'}\n")
    text = v4.new_markdown_cell("# LDA\n\nDo the [exercises](exercises/lda.ipynb).")
    nbformat.write(v4.new_notebook(cells=[text]), book / "chapters" / "lda.ipynb")
    master = nbformat.read(book / "chapters/exercises/lda.ipynb", 4)
    for cell in master.cells[1:]:  # this book lacks the pages that they link to
        cell.source = re.sub(r"(?<=\])\(\.\./[^)]*\)|\(4\.\d+\)", "", cell.source)
    nbformat.write(master, book / "chapters/exercises/lda.ipynb")
    (book / "chapters/appendix/reference.md").write_text(
        "# Reference\n\n<!-- mlcore reference -->\n"
    )
    result = site.build(book)
    assert result.returncode == 0, result.stdout
    return book / "_build" / "html"


def test_the_archive_has_the_reference_and_every_link_in_it_leads_to_a_file(built, tmp_path):
    with zipfile.ZipFile(built / "classical-ml-course.zip") as archive:
        archive.extractall(tmp_path)
    chapters = tmp_path / "classical-ml-course" / "chapters"
    links = {}
    for path in chapters.rglob("*.ipynb"):
        text = path.read_text(encoding="utf-8")
        links[path.name] = re.findall(r"\]\(([^)]*\.ipynb)", text)
        assert all((path.parent / link).is_file() for link in links[path.name])
        assert "HIDDEN" not in text
    assert links == {
        "lda.ipynb": ["exercises/lda-exercises.ipynb"],
        "lda-exercises.ipynb": ["../lda.ipynb", "lda-solutions.ipynb"],
        "lda-solutions.ipynb": [],
    }
    assert (chapters.parent / "docs/writing-drills.md").is_file()
    assert (chapters / "appendix/reference.md").read_text("utf-8").count("\nLDA.predict(X)\n") == 1


def test_a_lone_download_links_to_the_site_whose_address_is_set(built):
    opening = nbformat.read(built / "_sources/chapters/exercises/lda.ipynb", 4).cells[0].source
    links = re.findall(r"\]\(https://example.org/ml/(.*?)\)", opening)
    assert links == ["chapters/lda.html", "chapters/exercises/lda.html"]
    assert all((built / link).is_file() for link in links)


def test_the_site_shows_its_own_reference_in_place_of_the_plain_one(built):
    html = (built / "chapters/appendix/reference.html").read_text(encoding="utf-8")
    assert 'id="mlcore.lda.LDA.predict"' in html and "LDA.predict(X)" not in html
