"""Our additions to the theme, and the parts of it that we switch off."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from coursekit import web
from coursekit.book import _assets, _css

# Jupyter Book always loads these. The site uses none, and Thebe's script throws.
_UNUSED = ["thebe", "togglebutton", "toggleHint", "toggleOpen", "design-tabs", "sphinx-design"]
_UNUSED += ["sphinx_highlight"]  # it wipes the history's state, which says where Back returns to
# Half of the theme's style sheet: the names of 2,000 icons, where `icons.css` draws the few that
# it shows, and the parts of Bootstrap and of other extensions that neither it nor Sphinx writes.
_UNUSED_STYLES = re.compile(
    r"\.fa-[\w-]+:before|\.(sd|ablog|bs-popover|list-group|input-group|btn-outline|was-validated"
    r"|form-(check|floating|range|select|switch)|accordion|alert|card|carousel|modal|offcanvas"
    r"|offset|pagination|placeholder|popover|spinner|toast)\b"
    r"|\.(?!d-|navbar-)[a-z-]+-(sm|md|lg|xl|xxl)-"
)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _configure)
    app.connect("html-page-context", _drop_unused_assets, priority=900)
    app.connect("html-page-context", _drop_empty_source, priority=900)
    app.connect("build-finished", _drop_unused_styles)


def _configure(app: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(web.FOLDER / "theme" / "overrides")]
    templates = sorted(map(str, web.FOLDER.glob("*/templates")))
    config.templates_path = [*config.templates_path, *templates]
    config.html_favicon = config.html_favicon or str(web.FOLDER / "theme" / "favicon.svg")
    options = config.html_theme_options
    if options.get("repository_url"):
        options.update(use_repository_button=True, use_source_button=True)
    else:
        options["launch_buttons"] = {}


def _drop_unused_assets(
    app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if not any(word in f"{asset.filename} {asset.attributes}" for word in _UNUSED)
        ]


def _drop_empty_source(
    app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Revision is made of the reader's own record, so its source has nothing to offer."""
    if "revision" in _assets.declared(app, pagename):
        for group in context["header_buttons"]:
            if group["label"] == "download-buttons":
                group["buttons"] = [b for b in group["buttons"] if b["type"] != "link"]


def _drop_unused_styles(app: Sphinx, error: Exception | None) -> None:
    sheet = Path(app.outdir, "_static", "styles", "pydata-sphinx-theme.css")
    if sheet.exists():
        css = _css.without(sheet.read_text(encoding="utf-8"), _UNUSED_STYLES.search)
        sheet.write_text(css, encoding="utf-8")
