"""Runs a notebook in a real JupyterLab, for the tests and the benchmarks."""

import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Locator, Page

from coursekit.content import notebooks


@contextmanager
def running(browser: Browser, notebook: Path) -> Iterator[Page]:
    """JupyterLab after "Run All" has shown every figure. It writes beside the notebook."""
    figures = sum(map(notebooks.shows_figure, nbformat.read(notebook, as_version=4).cells))
    with opened(browser, notebook) as page:
        command(page, "notebook:run-all-cells")
        if figures:
            page.locator(".explorer-panels, .playground-panels").nth(figures - 1).wait_for()
        yield page


@contextmanager
def opened(browser: Browser, notebook: Path) -> Iterator[Page]:
    """A new JupyterLab with the notebook open, and a kernel that has run nothing."""
    home, token = notebook.parent / ".jupyter", secrets.token_hex()
    settings = home / "lab" / "user-settings" / "@jupyterlab" / "notebook-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    environment = dict.fromkeys(folders, str(home))
    with open(home / "log", "w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=notebook.parent,
            env=os.environ | environment | {"JUPYTER_TOKEN": token},
            stdout=log,
            stderr=log,
        )
    try:
        with browser.new_context(viewport={"width": 1300, "height": 1000}) as tab:
            page = tab.new_page()
            page.set_default_timeout(180_000)
            page.goto(f"{_address(home)}lab/tree/{notebook.name}?token={token}")
            page.wait_for_function(
                "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
                " === 'idle'"
            )
            yield page
    finally:
        server.terminate()
        server.wait()


def command(page: Page, name: str) -> None:
    """Run one of JupyterLab's commands, such as "docmanager:save", to its end."""
    page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)


def drag(page: Page, slider: Locator, steps: int = 60) -> None:
    """Pull an ipywidgets slider to its left end, then quickly to its right end."""
    slider.scroll_into_view_if_needed()
    track = slider.bounding_box()
    assert track
    y = track["y"] + track["height"] / 2
    slider.locator(".noUi-handle").hover()
    page.mouse.down()
    page.mouse.move(track["x"] - 5, y)
    page.mouse.move(track["x"] + track["width"] + 5, y, steps=steps)
    page.mouse.up()


def _address(home: Path) -> str:
    for _ in range(600):
        time.sleep(0.2)
        # The server writes its description first, then the page that opens it.
        if any(home.glob("jpserver-*-open.html")):
            return json.loads(next(home.glob("jpserver-*.json")).read_text())["url"]
    raise TimeoutError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
