"""Publishes the runtime, if it has been fetched, and gives each page the scripts that it needs."""

import json
import shutil
import zlib
from importlib import resources
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from coursekit import course
from coursekit.runtime import _fetch

_IN_THE_WORKER = (
    "mlcore/",
    "coursekit/_",
    "coursekit/exercises/",
    "coursekit/playgrounds/",
    "coursekit/runtime/_worker.py",
)
_ARCHIVE = "course.zip"
_SCRIPTS = {
    '<figure class="playground"': ("gestures.js", "view.js", "live/playgrounds.js"),
    '<div class="exercise-progress"': ("live/exercises.js",),
}


def setup(app: Sphinx) -> None:
    app.add_config_value("coursekit_runtime", "", "html")  # when it changes, so does every page
    app.connect("config-inited", _publish)
    app.connect("html-page-context", _add_scripts)


def _publish(app: Sphinx, config: Config) -> None:
    static, fetched = Path(app.outdir, "_static"), Path(app.srcdir) / _fetch.FOLDER
    for folder in ("runtime", "editor"):
        shutil.rmtree(static / folder, ignore_errors=True)
    worker = resources.files("coursekit.book") / "static" / "live" / "worker.js"
    settings: dict[str, Any] = {"worker": versioned("worker.js", worker.read_bytes())}
    if files := _fetch.fetched(Path(app.srcdir)):
        shutil.copytree(fetched / "python", static / "runtime")
        shutil.copytree(fetched / "editor", static / "editor")
        sources = {
            name: path.read_bytes()
            for name, path in course.package_files().items()
            if name.startswith(_IN_THE_WORKER) and not name.endswith((".js", ".css"))
        }
        _fetch.write_archive(static / "runtime" / _ARCHIVE, sources)
        files[_ARCHIVE] = _fetch.describe((static / "runtime" / _ARCHIVE).read_bytes())
        editor = (static / "editor" / "editor.js").read_bytes()
        settings |= {"runtime": files, "editor": versioned("../editor/editor.js", editor)}
    config.coursekit_runtime = json.dumps(settings)


def versioned(url: str, data: bytes) -> str:
    """An address that changes with the file's `data`, so that no cache serves an old one."""
    return f"{url}?v={zlib.crc32(data):08x}"


def _add_scripts(
    app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    body = context.get("body", "")
    if 'class="playground-panels" data-count="3"' in body:
        app.add_css_file("live/wide.css", priority=900)
    if scripts := [name for mark, names in _SCRIPTS.items() if mark in body for name in names]:
        settings: dict[str, Any] = {"data-settings": app.config.coursekit_runtime}
        app.add_js_file("live/python.js", loading_method="defer", **settings)
        for name in ("live/code.js", *scripts):
            app.add_js_file(name, loading_method="defer")
