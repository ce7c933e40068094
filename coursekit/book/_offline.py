"""Makes the site an app that a phone can install, and lists its files for the offline copy."""

import hashlib
import json
import re
from base64 import b64encode
from pathlib import Path
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx

from coursekit import web
from coursekit.book import _assets

_PLACE = "<!-- keep offline -->"
_WORKER = "service-worker.js"
_SIZE = re.compile(r"(?<=<span data-megabytes>)\d+")
_NEVER_ASKED_FOR = re.compile(
    rf"(.*/)?\..*|{_WORKER}|objects\.inv|.*\.map|_static/(locales|vendor)/.*"
)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _offer)
    app.connect("build-finished", _write, priority=999)  # every other file is final by then


def _offer(app: Sphinx, doctree: nodes.document) -> None:
    for mark in list(doctree.findall(nodes.raw)):
        if mark.astext().strip() == _PLACE:
            mark.replace_self(nodes.raw("", str(web.render("offline/panel.html")), format="html"))


def _write(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    site, start = Path(app.outdir), app.builder.get_target_uri(app.config.root_doc)
    _assets.publish(app, "manifest.webmanifest", json.dumps(_manifest(app, start)).encode())
    write_worker(site, start)


def write_worker(site: Path, start: str) -> None:
    """List the site's files for the service worker, and tell its `start` page their size."""
    every = {path.relative_to(site).as_posix(): path for path in sorted(site.rglob("*"))}
    files = {
        n: path for n, path in every.items() if path.is_file() and not _NEVER_ASKED_FOR.fullmatch(n)
    }
    if front := files.get(start):
        megabytes = round(sum(path.stat().st_size for path in files.values()) / 1e6)
        front.write_bytes(_SIZE.sub(str(megabytes), front.read_bytes().decode()).encode())
    listed = [_entry(name, path.read_bytes()) for name, path in files.items()]
    edition = {"id": hashlib.sha256(json.dumps(listed).encode()).hexdigest()[:16], "files": listed}
    script = f"self.EDITION = {json.dumps(edition)};\n{web.standalone('bundles/offline.js')}"
    (site / _WORKER).write_bytes(script.encode())


def _manifest(app: Sphinx, start: str) -> dict[str, object]:
    icons = [
        {"src": f"_static/offline/icon-{side}.png", "sizes": f"{side}x{side}", "purpose": purpose}
        for side in (192, 512)
        for purpose in ("any", "maskable")
    ]
    return {
        "name": app.config.html_title,
        "short_name": "Classical ML",
        "start_url": start,
        "scope": "./",
        "display": "standalone",
        "background_color": "#ffffff",
        "icons": icons,
    }


def _entry(name: str, data: bytes) -> dict[str, object]:
    """The browser refuses a file without this hash, so a copy cannot mix two editions."""
    digest = hashlib.sha256(data).digest()
    integrity = f"sha256-{b64encode(digest).decode()}"
    return {
        "url": quote(name),
        "revision": digest.hex()[:16],
        "integrity": integrity,
        "size": len(data),
    }
