"""An author's function with its controls, and the frame that it draws at one setting of them."""

import inspect
import io
import itertools
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib.style
from markupsafe import Markup

from coursekit import web
from coursekit.figures import _panel, _svg
from coursekit.figures.style import RC
from coursekit.interactive.controls import Control
from coursekit.interactive.text import as_text

Draw = Callable[..., Mapping[str, object] | None]

# Matplotlib's settings are global, and a kernel may serve widgets from a second thread.
_DRAWING = threading.Lock()


@dataclass(frozen=True)
class Frame:
    """Each panel as pieces of SVG, the readout as HTML, and each panel's axis limits."""

    panels: tuple[tuple[str, ...], ...]
    readout: Markup
    limits: tuple[tuple[float, ...], ...]


class Explorer:
    """A figure, ready to be drawn at any setting: one index into the values of each control."""

    def __init__(
        self, draw: Draw, caption: str, controls: Mapping[str, Control], height: float, zooms: bool
    ):
        self.draw, self.caption, self.controls = draw, caption, controls
        self.height, self.zooms = height, zooms
        self.name = draw.__name__
        self.alt = " ".join((draw.__doc__ or caption).split())
        parameters = inspect.signature(draw).parameters
        for name, control in controls.items():
            if not isinstance(control, Control):
                raise ValueError(f"figure {self.name}: {name} must be a Slider, Choice or Toggle")
            if name not in parameters:
                raise ValueError(f"figure {self.name} has no parameter for its control {name}")
        self.panels = [
            name for name, p in parameters.items() if name not in controls and p.default is p.empty
        ]
        if not self.panels:
            raise ValueError(f"figure {self.name} needs a parameter for each panel, such as ax")
        self.start = tuple(control.start for control in controls.values())

    def settings(self) -> Iterator[tuple[int, ...]]:
        """Every setting, in order."""
        return itertools.product(*(range(len(c.values)) for c in self.controls.values()))

    def values(self, setting: Sequence[int]) -> dict[str, Any]:
        """The arguments that the controls give the function."""
        return {k: c.values[i] for (k, c), i in zip(self.controls.items(), setting, strict=True)}

    def describe(self, setting: Sequence[int]) -> str:
        """The figure's name and the setting, for messages."""
        pairs = zip(self.controls.items(), setting, strict=True)
        where = ", ".join(f"{name} = {control.texts[i]}" for (name, control), i in pairs)
        return f"figure {self.name} ({self.caption!r})" + (f" at {where}" if where else "")

    def frame(self, setting: Sequence[int], prefix: str) -> Frame:
        """Call the function on fresh panels, so that no frame depends on the one before."""
        with _DRAWING, matplotlib.style.context(RC, after_reset=True):
            axes = {name: _panel.new_panel(self.height) for name in self.panels}
            readout = self.draw(**axes, **self.values(setting))
            panels = tuple(
                _svg.pieces(_panel.finish(ax, self.height), f"{prefix}{i}")
                for i, ax in enumerate(axes.values())
            )
        if not isinstance(readout, Mapping | None):
            raise ValueError("a figure returns its readout as a dict from name to value, or None")
        values = [(name, as_text(value)) for name, value in (readout or {}).items()]
        items = web.render("figures/readout.html", values=values)
        limits = tuple((*ax.get_xlim(), *ax.get_ylim()) for ax in axes.values() if ax.axison)
        return Frame(panels, items, limits)

    def pictures(self, setting: Sequence[int]) -> dict[str, bytes]:
        """Each panel as a PNG file, fine enough to print."""
        with _DRAWING, matplotlib.style.context(RC, after_reset=True):
            axes = {name: _panel.new_panel(self.height) for name in self.panels}
            self.draw(**axes, **self.values(setting))
            files = {name: io.BytesIO() for name in axes}
            for name, ax in axes.items():
                figure = _panel.finish(ax, self.height)
                figure.set_frameon(True)
                figure.savefig(files[name], format="png", dpi=216)
        return {name: file.getvalue() for name, file in files.items()}

    def view(self, frame: Frame, controls: Sequence[Markup] = ()) -> str:
        """The frame as HTML, with the `controls` that a page gives it."""
        parts = {"panels": frame.panels, "readout": frame.readout, "controls": controls}
        return str(web.render("figures/view.html", alt=self.alt, **parts))
