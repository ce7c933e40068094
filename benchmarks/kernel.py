"""Each notebook in a real kernel, and a fast drag in JupyterLab: `python -m benchmarks.kernel`."""

import ast
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from coursekit.course import ROOT
from tools import browser, lab, site

WATCH = """(figure) => {
  window.redraws = [];
  const picture = figure.querySelector(".explorer-panels").parentElement;
  new MutationObserver(() => redraws.push(performance.now())).observe(picture, {childList: true});
  addEventListener("mouseup", () => (window.released = performance.now()), true);
}"""


def run(name: str) -> tuple[float, dict[str, list[float]]]:
    """Seconds to start a kernel and run all cells, and the cost of a move of each figure."""
    notebook = nbformat.read(ROOT / "chapters" / f"{name}.ipynb", as_version=4)
    start = time.perf_counter()
    NotebookClient(notebook).execute()
    whole = time.perf_counter() - start
    return whole, compared(notebook.cells, "compare")


def compared(cells: list[NotebookNode], function: str) -> Any:
    """What a function of `benchmarks.moves` returns, in a kernel that has run the cells."""
    last = [f"from benchmarks import moves; times = moves.{function}(globals())", "print(times)"]
    notebook = nbformat.v4.new_notebook(cells=[*cells, *map(nbformat.v4.new_code_cell, last)])
    client = NotebookClient(notebook)
    client.comm_open_handlers.clear()  # while it imitates an Output widget, it may miss a reply
    client.execute(env=os.environ | {"PYTHONPATH": str(ROOT)})
    return ast.literal_eval(notebook.cells[-1].outputs[0].text)


def drag() -> str:
    """What is still drawn after the reader lets go of the SVM chapter's λ."""
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        notebook = Path(shutil.copy(ROOT / "chapters" / "svm.ipynb", folder))
        with lab.running(chromium, notebook) as page:
            page.wait_for_timeout(15_000)  # the cells after the last figure
            figure = page.locator(".explorer", has_text="Slide λ").first
            figure.evaluate(WATCH)
            lab.drag(page, figure.locator(".slider-container .slider").first, steps=25)
            page.wait_for_timeout(5_000)
            times = page.evaluate("redraws.map(time => time - released)")
    late = sum(t > 0 for t in times)
    return f"{len(times)} redraws, {late} after release, the last at {max(times):+.0f} ms"


def main() -> None:
    print("| Notebook | Run all | Median move | Slowest move | Over stock: median | worst |")
    print("|---" * 6 + "|")
    for name in site.pages_with_figures():
        whole, timings = run(name)
        moves = [1e3 * ours for ours, _ in timings.values()]
        ratios = [ours / stock for ours, stock in timings.values()]
        print(
            f"| {name} | {whole:.1f} s | {statistics.median(moves):.0f} ms | {max(moves):.0f} ms "
            f"| {statistics.median(ratios):.2f} | {max(ratios):.2f} |",
            flush=True,
        )
    print(f"\nA fast drag across the whole slider: {drag()}.")


if __name__ == "__main__":
    main()
