"""Works a playground or an exercise in a browser, as a reader would."""

import base64
import json
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import Locator, Page

Place = tuple[float, float]


def start(page: Page) -> Locator:
    """The page's playground, live and scrolled to."""
    figure = page.locator("figure.playground")
    figure.evaluate("f => inspect.reveal(f)")
    press(figure, "Start")
    page.locator("figure.playground[data-state=live]").wait_for(timeout=120_000)
    reveal(figure)
    return figure


def reveal(figure: Locator) -> None:
    """Scroll the first panel to the middle of the window."""
    panel = figure.locator(".playground-panel").first
    panel.evaluate("p => p.scrollIntoView({block: 'center', behavior: 'instant'})")


def settle(page: Page) -> None:
    """Wait until the page has stopped scrolling, as after a swipe or a turn of the phone."""
    page.evaluate(
        """async () => {
          for (let [still, top] = [0, scrollY]; still < 4; top = scrollY) {
            await new Promise(requestAnimationFrame);
            still = scrollY === top ? still + 1 : 0;
          }
        }"""
    )


def press(part: Locator, button: str) -> None:
    """Press a button by its name."""
    part.get_by_role("button", name=button, exact=True).click()


def readout(figure: Locator) -> str:
    """The readout's words, once Python has answered every move."""
    return " ".join((figure.locator("output:not([aria-busy=true])").text_content() or "").split())


def centre(mark: Locator) -> Place:
    """Where a point or a handle is in the window."""
    x, y = mark.evaluate("m => [m.getScreenCTM().e, m.getScreenCTM().f]")
    return x, y


def touch(page: Page, *places: Place, taps: int = 1, rest: float = 0) -> None:
    """Put a finger down at the first place, `rest` so many seconds, move it on, and lift it."""
    session, now = page.context.new_cdp_session(page), time.time() - rest
    points = [[{"x": x, "y": y}] for x, y in places]
    kinds = ["touchStart", *["touchMove"] * (len(places) - 1), "touchEnd"]
    for i, (kind, at) in enumerate([*zip(kinds, [*points, []], strict=True)] * taps):
        # Stamped, so that a slow machine does not turn a double tap into two.
        event = {"type": kind, "touchPoints": at, "timestamp": now + i / 50 + rest * (i > 0)}
        session.send("Input.dispatchTouchEvent", event)


def state(figure: Locator) -> Any:
    """The points and settings, as "Copy link" gives them."""
    readout(figure)
    figure.get_by_role("button", name="Copy link").dispatch_event("click")
    (data,) = parse_qs(urlsplit(figure.page.evaluate("location.href")).fragment)["data"]
    return json.loads(base64.urlsafe_b64decode(data + "=="))


def extremes(figure: Locator) -> Iterator[str]:
    """Show each preset, then the first at both ends of each slider and at every other choice."""
    presets = figure.locator("[data-part=preset]")
    for title in presets.locator("> option:not([hidden])").all_inner_texts():
        presets.select_option(label=title)
        readout(figure)
        yield title
    for control in figure.locator("[data-setting]").all():
        texts = json.loads(control.get_attribute("data-texts") or "")
        kind = control.get_attribute("type")
        for i in (0, len(texts) - 1) if kind == "range" else range(len(texts)):
            presets.select_option(index=0)
            if kind == "range":
                control.fill(str(i))
            elif kind == "checkbox":
                control.set_checked(bool(i))
            else:
                control.select_option(index=i)
            readout(figure)
            yield f"{control.get_attribute('data-setting')} = {texts[i]}"


def write(part: Locator, code: str) -> None:
    """Replace all that is in an editor."""
    part.locator("[role=textbox]").press("ControlOrMeta+a")
    part.page.keyboard.insert_text(code)


def check(box: Locator, code: str) -> str:
    """Put `code` in an exercise's editor, run it, and return the verdict."""
    write(box, code)
    press(box, "Run and check")
    box.locator("[role=status]:not([aria-busy=true])").wait_for(timeout=120_000)
    return box.get_by_role("status").inner_text()
