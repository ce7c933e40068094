"""Runs the notebooks side by side into Jupyter's cache, where myst-nb, which is serial, finds them.

A notebook that fails is left out. myst-nb then runs it again, and reports the error as usual.
"""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from jupyter_cache.executors.utils import single_nb_execution
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from coursekit.content.cores import kernels_at_once


def setup(app: Sphinx) -> None:
    app.connect("env-before-read-docs", _fill_cache)


def _fill_cache(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    config = app.config
    if config.nb_execution_mode != "cache" or config.nb_execution_in_temp:
        return
    cache, waiting = get_cache(config.nb_execution_cache_path), {}
    for docname in docnames:
        path = Path(env.doc2path(docname))
        if path.suffix != ".ipynb" or any(map(path.match, config.nb_execution_excludepatterns)):
            continue
        source = [path.read_text(encoding=config.source_encoding)]
        app.emit("source-read", docname, source)  # the cache knows a notebook as the page has it
        notebook = nbformat.reads(source[0], as_version=4)
        try:
            cache.match_cache_notebook(notebook)
        except KeyError:
            if not notebook.metadata.keys() & {"mystnb", "execution"}:  # no rules of its own
                waiting[path] = notebook
    kernels = min(len(waiting), kernels_at_once())
    if kernels < 2:
        return
    with ProcessPoolExecutor(kernels) as pool:
        paths = sorted(waiting, key=lambda path: -path.stat().st_size)  # so that all end together
        runs = [pool.submit(_run, waiting[p], p, config.nb_execution_timeout) for p in paths]
        try:
            for run in runs:
                if not run.exception():
                    cache.cache_notebook_bundle(run.result(), check_validity=False, overwrite=True)
        finally:
            pool.shutdown(cancel_futures=True)


def _run(notebook: NotebookNode, path: Path, timeout: int) -> CacheBundleIn:
    result = single_nb_execution(notebook, str(path.parent), timeout, allow_errors=False)
    if result.err:
        raise result.err
    return CacheBundleIn(notebook, str(path), data={"execution_seconds": result.time})
