"""Each page's scripts and styles. The hook that puts a feature on a page declares it here.

A feature is a folder of `web`. A page that declares it gets the folder's style sheets, and
`web/site.js` or `web/practice.js` starts its `page.js` with the settings that were declared.
"""

import json
import zlib
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from coursekit import web
from coursekit.interactive import palette

_EVERYWHERE = "theme", "menu", "store", "place", "offline"
_PUBLISHED = ".css", ".woff2", ".svg", ".png", ".txt"
_SCRIPTS = "bundles/site.js", "bundles/practice.js", "bundles/worker.js"


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", _publish_web)
    app.connect("html-page-context", _link, priority=800)  # the other hooks have declared by then


def declare(app: Sphinx, page: str, feature: str, /, **settings: object) -> None:
    """Say that `page` has this `feature`, while the page is being read or written."""
    app.env.metadata[page].setdefault("features", {}).setdefault(feature, {}).update(settings)


def declared(app: Sphinx, page: str) -> dict[str, Any]:
    """The page's features so far, with their settings."""
    return app.env.metadata.get(page, {}).get("features", {})


def address(app: Sphinx, page: str, name: str, data: bytes) -> str:
    """How `page` reaches the site's file `name`. It changes with `data`, so no cache is stale."""
    return f"{relative_uri(app.builder.get_target_uri(page), name)}?v={zlib.crc32(data):08x}"


def publish(app: Sphinx, name: str, data: bytes) -> None:
    """Write a file of the site."""
    path = Path(app.outdir, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def publish_data(app: Sphinx, page: str, name: str, as_json: str) -> str:
    """Write data for `loadData` in `web/shared/data.js`, and return its address from `page`.

    It is a script, since a page opened from a file may fetch nothing else.
    """
    script = f"document.currentScript.data = {as_json};".encode()
    publish(app, name, script)
    return address(app, page, name, script)


def _publish_web(app: Sphinx) -> None:
    names = (path.relative_to(web.FOLDER).as_posix() for path in web.FOLDER.rglob("*"))
    for name in [*_SCRIPTS, *(name for name in names if name.endswith(_PUBLISHED))]:
        publish(app, f"_static/{name}", (web.FOLDER / name).read_bytes())
    publish(app, "_static/figures/palette.css", palette.variables().encode())


def _link(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object) -> None:
    features: dict[str, Any] = {feature: {} for feature in _EVERYWHERE} | declared(app, page)
    sheets = [path for name in features for path in sorted((web.FOLDER / name).glob("*.css"))]
    names = [path.relative_to(web.FOLDER).as_posix() for path in sheets]
    for name in names + ["figures/palette.css"] * ("figures" in features):
        app.add_css_file(name, priority=900)
    settings: dict[str, Any] = {"data-features": json.dumps(features, ensure_ascii=False)}
    script = "bundles/practice.js" if "formulas" in features else "bundles/site.js"
    app.add_js_file(script, loading_method="defer", **settings)
