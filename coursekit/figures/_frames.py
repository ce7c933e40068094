"""The rendering for the book: every frame drawn ahead, and native inputs that swap them."""

import json
import math
import warnings
from typing import TypedDict

import numpy as np

from coursekit.figures.explorer import Explorer, Frame
from coursekit.interactive.controls import Slider
from coursekit.interactive.markup import control_html

MOST_FRAMES = 150

Setting = tuple[int, ...]


class Drawn(TypedDict):
    """What the kernel hands to the book: HTML for the first frame, and JSON for all of them."""

    name: str
    caption: str
    html: str
    frames: str | None


def count(explorer: Explorer) -> int:
    """How many settings the controls have."""
    return math.prod(len(control.values) for control in explorer.controls.values())


def draw_all(explorer: Explorer) -> Drawn:
    """Draw every setting. An error or a numerical warning in any of them is raised."""
    if count(explorer) > MOST_FRAMES:
        raise ValueError(
            f"figure {explorer.name} has {count(explorer)} frames and the book draws at most "
            f"{MOST_FRAMES}; give its controls fewer values"
        )
    frames = {setting: _frame(explorer, setting) for setting in explorer.settings()}
    if not explorer.zooms:
        _check_axes_hold_still(explorer, frames)
    controls = [
        control_html(explorer.name, name, control, control.start, drawn=True)
        for name, control in explorer.controls.items()
    ]
    return Drawn(
        name=explorer.name,
        caption=explorer.caption,
        html=explorer.view(frames[explorer.start], controls),
        frames=_pack(frames) if controls else None,
    )


def _frame(explorer: Explorer, setting: Setting) -> Frame:
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            return explorer.frame(setting, explorer.name)
    except Exception as error:
        raise RuntimeError(f"{explorer.describe(setting)} failed: {error!r}") from error


def _check_axes_hold_still(explorer: Explorer, frames: dict[Setting, Frame]) -> None:
    """Limits may follow a list or a checkbox, which can switch the data, but not a slider."""
    slides = [isinstance(control, Slider) for control in explorer.controls.values()]
    for setting, frame in frames.items():
        home = tuple(0 if slide else i for i, slide in zip(setting, slides, strict=True))
        limits = frames[home].limits
        if len(limits) != len(frame.limits) or not np.allclose(limits, frame.limits, atol=0):
            raise ValueError(
                f"the axes of {explorer.describe(setting)} have moved with a slider; "
                "set xlim and ylim, or pass zooms=True if that is the point"
            )


def _pack(frames: dict[Setting, Frame]) -> str:
    """Each distinct piece once, and each frame as lists of piece numbers: panels, then readout."""
    numbers: dict[str, int] = {}
    packed = {
        ",".join(map(str, setting)): [
            [numbers.setdefault(piece, len(numbers)) for piece in part]
            for part in (*frame.panels, [frame.readout])
        ]
        for setting, frame in frames.items()
    }
    return json.dumps({"pieces": list(numbers), "frames": packed}, separators=(",", ":"))
