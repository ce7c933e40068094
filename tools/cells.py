"""Edits and runs a chapter's cells in a browser, for the tests and the benchmark."""

from playwright.sync_api import Locator, Page

_PRESS_RUN = """async (cell) => {
  const status = cell.querySelector("[role=status]"), start = performance.now();
  cell.querySelector("[data-part=run]").click();
  await new Promise((done) => new MutationObserver(done).observe(status, {attributes: true}));
  return (performance.now() - start) / 1000;
}"""


def runnable(page: Page) -> list[str]:
    """The IDs of the plain cells that offer to run."""
    offers = page.locator(".cell:not(.tag_source) [data-cell]:has(button)")
    return offers.evaluate_all("offers => offers.map((offer) => offer.dataset.cell)")


def find(page: Page, name: str) -> Locator:
    """The cell with this ID."""
    return page.locator(f".cell:has([data-cell='{name}'])")


def opened(page: Page, name: str) -> Locator:
    """That cell, in view and with its editor."""
    cell = find(page, name)
    cell.evaluate(
        """(cell) => {
          inspect.reveal(cell.querySelector("[data-cell]").parentElement, "center");
          cell.querySelector("[data-cell] button").click();
        }"""
    )
    return cell


def run(cell: Locator) -> float:
    """Press Run, and return the seconds until the output is there."""
    return cell.evaluate(_PRESS_RUN)


def output(cell: Locator) -> str:
    """What the page shows under the code."""
    return "\n".join(cell.locator(".cell_output .output pre").all_text_contents()).rstrip()
