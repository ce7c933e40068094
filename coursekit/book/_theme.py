"""Our additions to the theme, and the parts of it that we switch off."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from coursekit import web

# Jupyter Book always loads these. The site uses none, and Thebe's script throws.
_UNUSED = ("thebe", "togglebutton", "toggleHint", "toggleOpen", "design-tabs", "sphinx-design")
_UNUSED += ("sphinx_highlight",)  # it wipes the history's state, which says where Back returns to


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _configure)
    app.connect("html-page-context", _drop_unused_assets, priority=900)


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
