"""How many of a chapter's cells run in the page, and the time from Run to the output.

python -m benchmarks.cells [CHAPTER ...]
"""

import statistics
import sys

from playwright.sync_api import Page

from coursekit.course import CHAPTERS, ROOT
from tools import browser, cells

FIRSTS = 4
PLAIN = ".cell:not(.tag_source) [data-cell]:not(:empty)"


def first(page: Page, name: str) -> float:
    """The seconds for this cell on a page just loaded, with Python in the browser's cache."""
    page.reload(wait_until="networkidle")
    return cells.run(cells.opened(page, name))


def edited(page: Page, name: str) -> float:
    """The seconds for this cell after the reader has added a line to it."""
    cell = cells.opened(page, name)
    cell.locator(".cm-content").press("Control+End")
    page.keyboard.insert_text("\nprint(1)")
    return cells.run(cell)


def row(page: Page) -> list[str]:
    """The cells run from the last to the first, so that few find what they need ready."""
    names = cells.runnable(page)
    cells.run(cells.opened(page, names[0]))
    later = {name: cells.run(cells.opened(page, name)) for name in reversed(names)}
    slowest, spread = max(later, key=later.__getitem__), names[1 :: len(names) // FIRSTS]
    firsts, worst = [first(page, name) for name in spread], first(page, slowest)
    edits = [edited(page, name) for name in names[1::3]]
    times = *map(statistics.median, (firsts, later.values(), edits)), later[slowest], worst
    return [f"{len(names)} of {page.locator(PLAIN).count()}", *(f"{t:.2f} s" for t in times)]


def main() -> None:
    print("| Chapter | Run | First | Afterwards | Edited | Slowest | Slowest as the first |")
    print("|---" * 7 + "|")
    with browser.served(ROOT / "_build" / "html") as url, browser.chromium() as chromium:
        for chapter in sys.argv[1:] or CHAPTERS:
            with browser.visit(chromium, f"{url}/chapters/{chapter}.html") as (page, _):
                print("|", " | ".join([chapter, *row(page)]), "|", flush=True)


if __name__ == "__main__":
    main()
