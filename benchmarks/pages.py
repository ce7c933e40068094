"""The weight of each page, the work of loading it, and the latency of its figures.

python -m benchmarks.pages [PAGE ...] [--site FOLDER]
"""

import argparse
import gzip
import statistics
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page

from coursekit.course import CHAPTERS, ROOT
from tools import browser, site

LOADS = 5
NEW_WINDOW = 1500  # ms for which Chromium is busy with a new window, whatever its page
# A message posted from an animation frame arrives once that frame is laid out and painted.
MOVES = """async (figure) => {
  const all = inspect.settings(figure), times = [];
  for (let i = 1; i <= 31; i++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    inspect.set(figure, all[i % all.length]);
    const { port1, port2 } = new MessageChannel();
    await new Promise((done) => { port1.onmessage = done; port2.postMessage(0); });
    times.push(performance.now() - start);
  }
  return times;
}"""
REQUESTS = "[location.href, ...performance.getEntriesByType('resource').map(e => e.name)]"


def kilobytes(page: Page, folder: Path) -> dict[str, float]:
    """The gzipped size of each file that `page` has asked for, from the site in `folder`."""
    page.wait_for_load_state("networkidle")
    paths = {urlsplit(url).path.lstrip("/") for url in page.evaluate(REQUESTS)}
    return {path: len(gzip.compress((folder.parent / path).read_bytes())) / 1e3 for path in paths}


def main_thread(chromium: Browser, url: str) -> float:
    """The seconds for which a first visit, at a phone's width, keeps the main thread busy."""
    with chromium.new_context(viewport={"width": browser.PHONE, "height": 800}) as tab:
        page = tab.new_page()
        page.wait_for_timeout(NEW_WINDOW)
        session = tab.new_cdp_session(page)
        session.send("Performance.enable")
        page.goto(url, timeout=120_000)
        page.wait_for_load_state("networkidle")
        page.evaluate("document.fonts.ready.then(() => new Promise(f => requestIdleCallback(f)))")
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def row(chromium: Browser, url: str, folder: Path) -> list[str]:
    """What loads before any scrolling, then the heaviest figure and the slowest."""
    busy = statistics.median(main_thread(chromium, url) for _ in range(LOADS))
    with browser.visit(chromium, url) as (page, _):
        loading = [f"{sum(kilobytes(page, folder).values()):,.0f} kB", f"{busy:.2f} s"]
        page.wait_for_timeout(NEW_WINDOW)
        moves = [
            statistics.median(figure.evaluate(MOVES))
            for figure in browser.figures(page)
            if figure.get_attribute("data-frames")
        ]
        if not moves:
            return [*loading, "", ""]
        frames = [size for path, size in kilobytes(page, folder).items() if "/frames/" in path]
        return [*loading, f"{max(frames):.0f} kB", f"{max(moves):.1f} ms"]


def main() -> None:
    work = [f"{kind}/{chapter}" for kind in ("exercises", "practice") for chapter in CHAPTERS]
    pages = [*site.pages_with_figures(), "playground", *work, "revision"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", default=pages, help="such as svm or practice/lda")
    parser.add_argument("--site", type=Path, help="a built site, instead of building this one")
    asked = parser.parse_args()
    folder = (asked.site or ROOT / "_build" / "html").resolve()
    if not asked.site:
        site.build(ROOT).check_returncode()
    for name in asked.pages:
        if not (folder / "chapters" / f"{name}.html").exists():
            parser.error(f"{folder} has no chapters/{name}.html")
    print("| Page | First load | Main thread | Heaviest figure | Slowest figure's median move |")
    print("|---" * 5 + "|")
    with browser.served(folder) as url, browser.chromium() as chromium:
        for name in asked.pages:
            cells = row(chromium, f"{url}/chapters/{name}.html", folder)
            print(f"| {' | '.join([name, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
