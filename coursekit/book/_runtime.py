"""Publishes the runtime, if it has been fetched, and tells the pages that need it where it is."""

import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from coursekit.book import _assets
from coursekit.content.files import package_files
from coursekit.runtime import fetching

_IN_THE_WORKER = (
    "mlcore/",
    "coursekit/__init__.py",
    "coursekit/cells/",
    "coursekit/interactive/",
    "coursekit/exercises/",
    "coursekit/playgrounds/",
    "coursekit/runtime/worker.py",
)
_ARCHIVE = "course.zip"


def setup(app: Sphinx) -> None:
    app.add_config_value("coursekit_runtime", {}, "html")  # when it changes, so does every page
    app.connect("config-inited", _publish)
    app.connect("html-page-context", _locate)


def _publish(app: Sphinx, config: Config) -> None:
    static, fetched = Path(app.outdir, "_static"), Path(app.srcdir) / fetching.FOLDER
    for folder in ("runtime", "editor"):
        shutil.rmtree(static / folder, ignore_errors=True)
    if files := fetching.fetched(Path(app.srcdir)):
        shutil.copytree(fetched / "python", static / "runtime")
        shutil.copytree(fetched / "editor", static / "editor")
        sources = {
            name: path.read_bytes()
            for name, path in package_files().items()
            if name.startswith(_IN_THE_WORKER)
        }
        fetching.write_archive(static / "runtime" / _ARCHIVE, sources)
        files[_ARCHIVE] = fetching.describe((static / "runtime" / _ARCHIVE).read_bytes())
    config.coursekit_runtime = files or {}


def _locate(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    def address(name: str) -> str:
        return _assets.address(app, page, name, Path(app.outdir, name).read_bytes())

    if "python" in _assets.declared(app, page):
        files = app.config.coursekit_runtime or None
        editor = files and address("_static/editor/editor.js")
        worker = address("_static/bundles/worker.js")
        _assets.declare(app, page, "python", runtime=files, editor=editor, worker=worker)
