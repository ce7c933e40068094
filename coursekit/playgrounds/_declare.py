"""What a notebook writes to declare a playground."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from coursekit.interactive.controls import Control
from coursekit.playgrounds._panel import equal_scales
from coursekit.playgrounds._playground import Playground
from coursekit.playgrounds._scene import Draw
from coursekit.playgrounds._state import Rules, State, checked, limits_round
from coursekit.playgrounds._svg import COLOURS

_DATA = ("X", "y", "names")


@dataclass(frozen=True)
class Handle:
    """A knob in the plane, with a `label` of a letter or two. The function gets its place."""

    label: str
    start: ArrayLike


class Preset:
    """Points to begin from: `X` (n, 2), or (n,) on a line, and classes `y` numbered from 0.

    `xlim` and `ylim` are widened to equal scales; without them the axes fit the points. `names` and
    `axes` rename the classes and the axes. Other keywords set a handle, or a control by its text.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        xlim: tuple[float, float] | None = None,
        ylim: tuple[float, float] | None = None,
        *,
        names: Sequence[str] = (),
        axes: Sequence[str] = (),
        **settings: Any,
    ):
        self.X, self.y = np.asarray(X, dtype=float), np.asarray(y).tolist()
        self.X = self.X[:, None] if self.X.ndim == 1 else self.X
        self.limits: Any = equal_scales(xlim, ylim) if xlim and ylim else xlim and [xlim]
        self.names, self.axes, self.settings = list(names), list(axes), settings


def playground(
    caption: str,
    /,
    *,
    presets: Mapping[str, Preset],
    names: Sequence[str] = ("y = 0", "y = 1"),
    most: int = 60,
    planes: int = 1,
    two_classes: bool = True,
    **controls: Control | Handle,
) -> Callable[[Draw], Playground]:
    """Show the decorated function as a playground, which opens on the first of its `presets`.

    The function takes the points as `X`, their classes as `y`, the classes' `names` if it wants
    them, and a parameter for each further keyword here: a `Handle`, `Slider`, `Choice` or `Toggle`.
    Every other parameter receives a `Panel`, and the first `planes` of those show the points.

    It draws, and returns a dict of values to show. A `ValueError` is shown as a sentence. It is not
    called without points; nor with one class alone, unless `two_classes` is False.
    """
    from coursekit.playgrounds import _show  # only a notebook has IPython

    def declare(draw: Draw) -> Playground:
        parameters = inspect.signature(draw).parameters
        panels = [name for name in parameters if name not in (*controls, *_DATA)]
        if missing := [name for name in ("X", "y", *controls) if name not in parameters]:
            raise ValueError(f"playground {draw.__name__} needs a parameter {missing[0]}")
        if not (presets and 1 <= planes <= len(panels) and 1 <= len(names) <= len(COLOURS)):
            raise ValueError(
                f"playground {draw.__name__} needs a preset, a parameter for each panel, "
                f"and 1 to {len(COLOURS)} names"
            )
        handles = {k: c for k, c in controls.items() if isinstance(c, Handle)}
        inputs = {k: c for k, c in controls.items() if not isinstance(c, Handle)}
        d = next(iter(presets.values())).X.shape[1]
        empty = State(
            X=[],
            y=[],
            limits=[[-1, 1]] * d,
            names=list(names),
            axes=["x₁", "x₂"] if d == 2 else ["score"],
            handles={k: np.ravel(handle.start).tolist() for k, handle in handles.items()},
            settings={k: control.texts[control.start] for k, control in inputs.items()},
        )
        rules = Rules(
            name=draw.__name__,
            panels=panels,
            planes=planes,
            dimensions=d,
            classes=len(names),
            most=most,
            two_classes=two_classes,
            controls={k: dict(zip(c.texts, c.values, strict=True)) for k, c in inputs.items()},
            handles={k: handle.label for k, handle in handles.items()},
            start=empty,
            takes_names="names" in parameters,
        )
        states = {title: _state(rules, title, preset) for title, preset in presets.items()}
        declared = Playground(draw, caption, rules, states, inputs)
        _show.show(declared)
        return declared

    return declare


def _state(rules: Rules, title: str, preset: Preset) -> State:
    start = rules.start
    try:
        if unknown := preset.settings.keys() - {*rules.handles, *rules.controls}:
            raise ValueError(f"there is no control {min(unknown)}")
        given = {
            "X": preset.X,
            "y": preset.y,
            "limits": preset.limits or (limits_round(preset.X) if preset.y else start["limits"]),
            "names": preset.names + start["names"][len(preset.names) :],
            "axes": preset.axes or start["axes"],
            "handles": preset.settings,
            "settings": preset.settings,
        }
        return checked(rules, given)
    except ValueError as error:
        raise ValueError(f"preset {title!r} of playground {rules.name}: {error}") from None
