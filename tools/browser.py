"""Opens the built site in Chromium and inspects it, for the tests, benchmarks and previews."""

import functools
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Literal

from playwright.sync_api import Browser, ConsoleMessage, Locator, Page, Route, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# The same engine without a browser's windows round it, which take almost half of a test's time.
SHELL = shutil.which("chromium-headless-shell") or CHROMIUM
DESKTOP, PHONE = 1440, 360
INSPECT = (Path(__file__).parent / "inspect.js").read_text(encoding="utf-8")


@contextmanager
def chromium(program: str | None = CHROMIUM) -> Iterator[Browser]:
    """The Chromium on PATH."""
    if not program:
        raise RuntimeError("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def served(site: Path) -> Iterator[str]:
    """The URL of `site` on a local server, under a sub-path as on GitHub Pages."""
    handler = functools.partial(_QuietHandler, directory=str(site.parent))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        finally:
            server.shutdown()


@contextmanager
def visit(
    browser: Browser, url: str, width: int = DESKTOP, theme: Literal["light", "dark"] = "light"
) -> Iterator[tuple[Page, list[str]]]:
    """A page with its fonts loaded, and a growing list of its errors and outside requests."""
    with browser.new_context(
        viewport={"width": width, "height": 800}, color_scheme=theme, has_touch=width == PHONE
    ) as tab:
        page, problems = tab.new_page(), []

        def refuse(route: Route) -> None:
            problems.append(f"outside request: {route.request.url}")
            route.abort()

        def note(message: ConsoleMessage) -> None:
            if message.type == "error":
                problems.append(f"{message.text} at {message.location['url']}")

        tab.route(lambda to: not to.startswith(("file:", "blob:", "http://127.0.0.1:")), refuse)
        page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
        page.on("console", note)
        tab.add_init_script(INSPECT)
        page.goto(url, timeout=120_000)
        page.evaluate("async () => { await document.fonts.ready }")
        yield page, problems


def throttle(page: Page) -> None:
    """From now on, give the page a slow network."""
    slow = {"latency": 300, "downloadThroughput": 1e6, "uploadThroughput": 1e6, "offline": False}
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", slow)


def figures(page: Page) -> Iterator[Locator]:
    """Each figure in turn, unfolded, scrolled to and with its frames loaded."""
    for figure in page.locator("figure.explorer").all():
        figure.evaluate("f => inspect.reveal(f, 'center')")
        if figure.get_attribute("data-frames"):
            figure.and_(page.locator("[data-ready]")).wait_for()
        yield figure
