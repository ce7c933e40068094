"""The Sphinx extension that turns the notebooks into the site. `_config.yml` names it."""

import hashlib
import os
import re
import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from coursekit.book import (
    _assets,
    _cells,
    _downloads,
    _execute,
    _exercises,
    _figures,
    _lecture,
    _lessons,
    _maths,
    _menu,
    _offline,
    _pages,
    _playgrounds,
    _practice,
    _reference,
    _references,
    _revision,
    _runtime,
    _search,
    _theme,
)
from coursekit.content.files import package_files
from coursekit.interactive.host import IN_BOOK

__all__ = ["setup"]


def setup(app: Sphinx) -> dict[str, Any]:
    """Sphinx's entry point."""
    os.environ[IN_BOOK] = "1"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on a busy machine, more only stall
    app.add_config_value("coursekit_fingerprint", "", "env")
    app.add_config_value("coursekit_web", "", "html")
    app.connect("config-inited", _tie_cache_to_packages)
    for part in (
        _assets,
        _execute,
        _exercises,
        _figures,
        _playgrounds,
        _cells,
        _maths,
        _pages,
        _practice,
        _lessons,
        _menu,
        _lecture,
        _revision,
        _reference,
        _references,
        _search,
        _downloads,
        _runtime,
        _offline,
        _theme,
    ):
        part.setup(app)
    return {"parallel_read_safe": True}


def _tie_cache_to_packages(app: Sphinx, config: Config) -> None:
    """Jupyter's cache hashes a notebook alone, so keep one cache per state of the packages."""
    for_browser = r"coursekit/web/.*(?<!\.py)(?<!\.html)$"
    for_kernels = r"coursekit/web/(__init__|controls/|figures/|playgrounds/)"
    config.coursekit_web = _fingerprint(but="mlcore/")  # a change writes each page again
    config.coursekit_fingerprint = _fingerprint(but=f"coursekit/grading/|{for_browser}")  # rereads
    in_kernels = _fingerprint(
        but=f"{for_browser}|(?!{for_kernels})coursekit/(grading|book|cells|content|drills|runtime|web)/"
    )
    cache = Path(app.outdir).parent / ".jupyter_cache" / in_kernels
    if not cache.exists():
        shutil.rmtree(cache.parent, ignore_errors=True)
    config.nb_execution_cache_path = str(cache)


def _fingerprint(but: str) -> str:
    digest = hashlib.sha256()
    for name, path in package_files().items():
        if not re.match(but, name):
            digest.update(name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]
