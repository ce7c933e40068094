"""A control's HTML, for figures and playgrounds alike. `web/controls/control.js` works it."""

from markupsafe import Markup

from coursekit import web
from coursekit.interactive.controls import Control, Slider, Toggle


def control_html(owner: str, name: str, control: Control, at: int, *, drawn: bool) -> Markup:
    """The control `name` of the figure or playground `owner`, standing at the index `at`.

    Only frames that are `drawn` ahead can be played. A playground's one `output` is its readout.
    """
    slider = isinstance(control, Slider)
    return web.render(
        "controls/control.html",
        id=f"{owner}-{name}",
        name=name,
        control=control,
        at=at,
        kind="slider" if slider else "toggle" if isinstance(control, Toggle) else "choice",
        play=drawn and isinstance(control, Slider) and control.play,
        shown_in="output" if drawn else "b",
    )
