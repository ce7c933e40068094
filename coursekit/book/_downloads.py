"""What the site offers for download: blank exercises, and one archive with all a reader needs."""

import re
import shutil
import time
import zipfile
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from coursekit import web
from coursekit.content.copies import made_from, page
from coursekit.content.files import EXERCISES, PRACTICE, ROOT, manual, package_files
from coursekit.exercises import copies

_ARCHIVE = "classical-ml-course"
_ARCHIVE_PLACE = "<!-- course download -->"
_README = """\
# The Mathematics of Classical Machine Learning

With Python 3.11 or later, in this folder:

    python -m venv .venv
    source .venv/bin/activate      (on Windows: .venv\\Scripts\\activate)
    pip install -e ".[lab]"
    jupyter lab chapters/index.ipynb

`chapters/exercises/` holds blank exercises that check themselves, and their solutions.
`chapters/practice/` holds calculations for a pencil, with new numbers every time.
"""
_LINK_TO_MASTER = re.compile(rb"(\]\((?:\.\./)?exercises/\w+)\.ipynb")


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _rename_in_header, priority=600)  # the theme has made it
    app.connect("build-finished", _write)


def add_links(app: Sphinx, docname: str, notebook: NotebookNode) -> None:
    """Link the archive where a page marks a place for it, and each chapter's blank exercises."""

    def button(target: str, name: str, text: str) -> str:
        url = relative_uri(app.builder.get_target_uri(docname), target)
        return str(web.render("exercises/download.html", url=url, name=name, text=text))

    archive = button(f"{_ARCHIVE}.zip", f"{_ARCHIVE}.zip", "Download the course (zip)")
    for cell in notebook.cells:
        cell.source = cell.source.replace(_ARCHIVE_PLACE, archive)
    chapter = docname.rpartition("/")[2]
    if EXERCISES + chapter in app.env.found_docs and "/practice/" not in docname:
        target = f"_sources/{EXERCISES}{chapter}.ipynb"
        link = button(
            target, f"{chapter}-exercises.ipynb", "Download a blank copy of the exercises"
        )
        place = 1 if docname.startswith(EXERCISES) else len(notebook.cells)
        notebook.cells.insert(place, nbformat.v4.new_markdown_cell(link))


def _distinct(docname: str) -> str | None:
    """A name such as `lda-exercises.ipynb`, for a notebook that would be saved over its chapter."""
    if docname.startswith((EXERCISES, PRACTICE)):
        folder, chapter = docname.split("/")[-2:]
        return f"{chapter}-{folder}.ipynb"
    return None


def _rename_in_header(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """The theme's link cannot name its file, so it leads to a copy that has the name."""
    if name := _distinct(docname):
        for group in context.get("header_buttons", ()):
            for button in group.get("buttons", ()):
                if button.get("label") == "download-source-button":
                    button["url"] = f"{button['url'].rpartition('/')[0]}/{name}"


def _write(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    settings = ("pyproject.toml", "_config.yml", "_toc.yml")  # pip needs all three
    paths = package_files() | manual() | {name: ROOT / name for name in settings}
    files = {name: path.read_bytes() for name, path in paths.items()}
    for docname in sorted(app.env.found_docs):
        path = Path(app.env.doc2path(docname))
        name = docname + path.suffix
        published = Path(app.outdir, "_sources", name)
        if docname.startswith(EXERCISES):
            # Sphinx has just published the master whole, hidden tests and all. Replace it.
            blank = copies.blank(nbformat.read(path, as_version=4), app.config.html_baseurl)
            nbformat.write(blank, published)
            files |= made_from(path)
        else:
            files[name] = _LINK_TO_MASTER.sub(rb"\1-exercises.ipynb", page(path))
            if path.suffix == ".md":  # its source may be a place for what the build fills in
                published.write_bytes(page(path))
        if distinct := _distinct(docname):
            shutil.copy(published, published.with_name(distinct))
    with zipfile.ZipFile(Path(app.outdir, f"{_ARCHIVE}.zip"), "w") as archive:
        for name, content in ({"README.md": _README.encode()} | files).items():
            entry = zipfile.ZipInfo(f"{_ARCHIVE}/{name}", time.localtime()[:6])
            entry.external_attr = 0o644 << 16  # the default lets only the owner read it
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
