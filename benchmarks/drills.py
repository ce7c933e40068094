"""How long a drill takes to answer the reader, and a paper to be made.

python -m benchmarks.drills
"""

import json
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict

from playwright.sync_api import Page

from benchmarks.pages import NEW_WINDOW
from coursekit.course import CHAPTERS, ROOT
from tools import browser, site

# Each act is timed once, as a reader meets it, until the page is laid out again.
TIMES = """(box, lines) => {
  const times = [], all = (selector) => [...box.querySelectorAll(selector)];
  const timed = (name, act) => {
    const start = performance.now();
    act();
    box.getBoundingClientRect();
    times.push([name, performance.now() - start]);
  };
  const type = (input, value) => {
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const check = (name) => timed(`Check: ${name}`, () => box.requestSubmit());
  const inputs = all("[type=text], textarea"), kind = box.dataset.kind;
  box.scrollIntoView({ behavior: "instant" });
  if (kind === "derivation") {
    for (const open of all("[data-state=open]")) open.checked = true;
    inputs.forEach((input, i) => timed("A key in a formula", () => type(input, lines[i])));
    check("a whole derivation, right");
    inputs.forEach((input, i) => type(input, `7 (${lines[i]})/3`));
    check("a whole derivation, with no slip to name in any line");
    return times;
  }
  for (const input of inputs) type(input, "5/√13");
  for (const line of all("[data-move=across]")) timed("A tap", () => line.click());
  for (const plot of all("svg[tabindex]")) {
    for (const share of [0.3, 0.7]) {
      const { x, y, width } = plot.getBoundingClientRect();
      const at = { clientX: x + share * width, clientY: y + 90, bubbles: true };
      timed("A tap", () => plot.dispatchEvent(new MouseEvent("click", at)));
    }
  }
  check("any other kind");
  return times;
}"""


def times_on(page: Page, chapter: str) -> list[tuple[str, float]]:
    """Each act's name and milliseconds, for every drill of the page."""
    notebook = json.loads((ROOT / f"chapters/practice/{chapter}.ipynb").read_bytes())
    page.wait_for_timeout(NEW_WINDOW)
    found = []
    for cell in notebook["cells"]:
        if cell["id"].startswith("drill-"):
            lines = [line[6:] for line in cell["source"] if line.startswith("  - = ")]
            box = page.locator(f"[data-drill={cell['id'].removeprefix('drill-')}][data-ready]")
            found += box.evaluate(TIMES, lines)
    return found


def paper_seconds(*chapters: str, versions: int) -> float:
    """The wall time of the command."""
    with tempfile.TemporaryDirectory() as folder:
        options = "--versions", str(versions), "--seed", "spring", "--out", folder
        start = time.perf_counter()
        subprocess.run(["coursekit", "exam", *chapters, *options], check=True, capture_output=True)
        return time.perf_counter() - start


def main() -> None:
    site.build(ROOT).check_returncode()
    times = defaultdict(list)
    with browser.served(ROOT / "_build" / "html") as url, browser.chromium() as chromium:
        for chapter in CHAPTERS:
            address = f"{url}/chapters/practice/{chapter}.html"
            with browser.visit(chromium, address, browser.PHONE) as (page, _):
                for name, taken in times_on(page, chapter):
                    times[name].append(taken)
    print("| Act | Timed | Median | Slowest |\n|---|---|---|---|")
    for name, every in sorted(times.items()):
        print(
            f"| {name} | {len(every)} | {statistics.median(every):.1f} ms | {max(every):.0f} ms |"
        )
    for chapters, versions in (("lda", "svm"), 3), (CHAPTERS, 50):
        seconds = paper_seconds(*chapters, versions=versions)
        print(f"{versions} papers and keys on {len(chapters)} chapters: {seconds:.1f} s")


if __name__ == "__main__":
    main()
