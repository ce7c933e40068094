"""Playgrounds and exercises, in the page and in a kernel: `python -m benchmarks.playgrounds`."""

import gzip
import statistics

import nbformat
from playwright.sync_api import Browser, Locator

from benchmarks.kernel import compared
from coursekit import course
from coursekit.cli import main as coursekit
from coursekit.exercises.masters import parse
from tools import browser, playing, site

HTML = course.ROOT / "_build" / "html"
# From each move of a held point until Python's scene for it is laid out, and until it is painted.
# A move is made just after a frame, and painting waits for the next: that alone is 16.7 ms.
DRAG = """async (figure, [x, y]) => {
  const [panel, output] = [".playground-panel", "output"].map((s) => figure.querySelector(s));
  const times = [];
  for (let i = 1; i <= 61; i++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    const to = { clientX: x + 30 * Math.sin(i / 5), clientY: y + 30 * Math.cos(i / 5) };
    panel.dispatchEvent(new PointerEvent("pointermove", { ...to, isPrimary: true }));
    await new Promise((done) => {
      const watch = new MutationObserver(() => {
        if (output.ariaBusy === "false") done(watch.disconnect());
      });
      watch.observe(output, { attributeFilter: ["aria-busy"] });
    });
    figure.getBoundingClientRect();
    const laidOut = performance.now() - start;
    await new Promise(requestAnimationFrame);
    const { port1, port2 } = new MessageChannel();
    await new Promise((done) => { port1.onmessage = done; port2.postMessage(0); });
    times.push([laidOut, performance.now() - start]);
  }
  return times;
}"""
CLOCK = """(part, [button, finished]) => new Promise((done) => {
  const start = performance.now();
  new MutationObserver(() => part.matches(finished) && done((performance.now() - start) / 1e3))
    .observe(part, { attributes: true, subtree: true });
  part.querySelector(button).click();
})"""


def drag(figure: Locator) -> str:
    """The median time of a move of the first point: until painted, and until laid out."""
    playing.readout(figure)
    playing.reveal(figure)
    place, mouse = playing.centre(figure.locator(".point").first), figure.page.mouse
    mouse.move(*place)
    mouse.down()
    times = figure.evaluate(DRAG, list(place))
    laid_out, painted = map(statistics.median, zip(*times, strict=True))
    mouse.up()
    return f"{painted:.0f} ({laid_out:.0f}) ms on {figure.locator('.point').count()}"


def playground(chromium: Browser, url: str, name: str) -> str:
    """Seconds from Start to live, cached; and a drag on a preset of 40 points, or the nearest."""
    with browser.visit(chromium, f"{url}/chapters/{name}.html") as (page, _):
        playing.start(page)
        page.reload()
        figure = page.locator("figure.playground")
        figure.evaluate("f => inspect.reveal(f)")
        seconds = figure.evaluate(CLOCK, ["[data-part=start]", "[data-state=live]"])
        declared, presets = site.playground(name), figure.locator("[data-part=preset]")
        sizes = {len(state["y"]): title for title, state in reversed(declared.presets.items())}
        presets.select_option(label=sizes[min((n for n in sizes if n >= 40), default=max(sizes))])
        drags = [drag(figure)]
        if name == "playground":
            presets.select_option(label="Two crescents, 200 points")
            drags.append(drag(figure))
    return f"{seconds:.1f} s | {'; '.join(drags)}"


def in_kernel(name: str) -> str:
    """A move in a kernel, and its share of the time that stock `interact` takes."""
    ours, stock = compared(site.playground_cells(name), "compare_playground")
    return f"{1e3 * ours:.1f} ms | {ours / stock:.3f}"


def checks(chromium: Browser, url: str, chapter: str) -> list[float]:
    """Seconds from "Run and check" to the verdict, for each solution, once Python is live."""
    master = nbformat.read(course.ROOT / "chapters/exercises" / f"{chapter}.ipynb", as_version=4)
    with browser.visit(chromium, f"{url}/chapters/exercises/{chapter}.html") as (page, _):
        playing.check(page.locator(".runnable").first, "pass")
        times = []
        for exercise in parse(master).exercises:
            if exercise.check:
                box = page.locator(f".runnable[data-exercise={exercise.id}]")
                playing.write(box, exercise.answer)
                times.append(box.evaluate(CLOCK, ["[data-part=run]", "[data-passed]"]))
    return times


def main() -> None:
    coursekit(["runtime", str(course.ROOT)])
    site.build(course.ROOT).check_returncode()
    size = sum(len(gzip.compress(path.read_bytes())) for path in HTML.glob("_static/runtime/*"))
    print(f"The runtime, gzipped: {size / 1e6:.1f} MB.\n")
    kernel = {name: in_kernel(name) for name in site.pages_with_playgrounds()}
    print("| Playground | Live | Drag to paint (to layout), on points | In a kernel | Over stock |")
    print("|---" * 5 + "|")
    with browser.served(HTML) as url, browser.chromium() as chromium:
        for name, move in kernel.items():
            print(f"| {name} | {playground(chromium, url, name)} | {move} |", flush=True)
        times = [time for chapter in course.CHAPTERS for time in checks(chromium, url, chapter)]
    print(
        f"\n{len(times)} checks: median {statistics.median(times):.2f} s, most {max(times):.2f} s."
    )


if __name__ == "__main__":
    main()
