"""From a state to a scene. The build, the kernel and the page's worker all come through here."""

import warnings
from collections.abc import Callable, Mapping
from html import escape
from typing import Any, TypedDict

import numpy as np

from coursekit.interactive import running
from coursekit.interactive.text import as_text, told_apart
from coursekit.playgrounds import _svg as svg
from coursekit.playgrounds._panel import Panel
from coursekit.playgrounds._paste import pasted
from coursekit.playgrounds._state import Rules, State, checked
from mlcore import ConvergenceWarning

Draw = Callable[..., Mapping[str, Any] | None]

# A warning is written for a programmer. By its kind and its opening, this is what a reader is told.
_WARNINGS = (
    (ConvergenceWarning, "", "a fit stopped short of its best answer, so it is only rough"),
    (RuntimeWarning, "divide by zero", "divide by zero, as here, and the result means nothing"),
    (RuntimeWarning, "", "some numbers are too large or too small, so this may be wrong"),
    (UserWarning, "", "these points are a hard case for the calculation, so this may be wrong"),
)


class Scene(TypedDict):
    """Each panel and the readout as HTML. `traceback` is empty unless the function failed."""

    state: State
    panels: list[str]
    readout: str
    printed: str
    traceback: str


def answer(rules: Rules, draw: Draw, request: Mapping[str, Any]) -> Mapping[str, Any]:
    """The scene of the request's `state`, with its `paste` if any; or else why it is `refused`.

    A request to `check` gets only the state, and runs none of the function.
    """
    try:
        state = checked(rules, request["state"])
        if "paste" in request:
            state = pasted(rules, state, request["paste"])
    except ValueError as error:
        return {"refused": str(error)}
    return {"state": state} if request.get("check") else scene(rules, draw, state)


def scene(rules: Rules, draw: Draw, state: State) -> Scene:
    """Call the function on fresh panels. If it fails, the points and a sentence still show."""
    panels, failure = [Panel() for _ in rules.panels], ""
    for plane in panels[: rules.planes]:
        _set_axes(plane, state)
    with running.printing() as printed, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            readout = _readout(_call(rules, draw, state, panels) or {})
            readout = _caution(caught) + readout
        except (Exception, SystemExit) as error:
            failure = running.own_traceback(error)
            plain = isinstance(error, ValueError)
            readout = _sentence(
                str(error) if plain else f"the code failed: {failure.splitlines()[-1]}"
            )
        for words in dict.fromkeys(f"{w.category.__name__}: {w.message}" for w in caught):
            print(words)
    marks = [_marks(rules, state, plane, i == 0) for i, plane in enumerate(panels[: rules.planes])]
    marks += [""] * (len(panels) - rules.planes)
    return Scene(
        state=state,
        panels=[panel._html(on_top) for panel, on_top in zip(panels, marks, strict=True)],
        readout=readout,
        printed=printed.getvalue(),
        traceback=failure,
    )


def _call(rules: Rules, draw: Draw, state: State, panels: list[Panel]) -> Mapping[str, Any] | None:
    if not state["y"]:
        raise ValueError("there are no points yet: add some")
    if rules.two_classes and len(set(state["y"])) < 2:
        raise ValueError("all the points are of one class: add a point of another")
    on_a_line = rules.dimensions == 1
    arguments: dict[str, Any] = dict(zip(rules.panels, panels, strict=True))
    arguments["X"] = np.ravel(state["X"]) if on_a_line else np.array(state["X"])
    arguments["y"] = np.array(state["y"])
    arguments |= {k: at[0] if on_a_line else np.array(at) for k, at in state["handles"].items()}
    arguments |= {k: rules.controls[k][text] for k, text in state["settings"].items()}
    return draw(**arguments, **({"names": list(state["names"])} if rules.takes_names else {}))


def _set_axes(plane: Panel, state: State) -> None:
    """Points with one coordinate lie in a lane for each class, from height k to k + 1."""
    xlim, *ylim = [(low, high) for low, high in state["limits"]]
    if ylim:
        plane.axes(xlim, ylim[0], *state["axes"])
    else:
        lanes = {k + 0.5: name for k, name in enumerate(told_apart(state["names"], 14))}
        plane.axes(xlim, (0, len(lanes)), *state["axes"], yticks=lanes)


def _marks(rules: Rules, state: State, plane: Panel, first: bool) -> str:
    """What the reader moves. Further planes repeat the points, but not for the keyboard."""
    X, y = np.reshape(state["X"], (-1, rules.dimensions)), np.array(state["y"], dtype=int)
    if rules.dimensions == 1:  # spread up each lane, so that equal scores can be told apart
        X = np.column_stack([X, y + 0.2 + 0.6 * (np.arange(len(y)) * 0.618 % 1)])
    pixels = plane._pixels(X)
    if not first:
        return "".join(svg.markers(pixels[y == k], k) for k in sorted(set(state["y"])))
    points = [
        svg.point(i, k, state["names"][k], *at)
        for i, (at, k) in enumerate(zip(pixels.tolist(), state["y"], strict=True), 1)
    ]
    handles = [
        svg.handle(rules.handles[name], *plane._pixel([*at, rules.classes / 2][:2]))
        for name, at in state["handles"].items()
    ]
    return f"<g>{''.join(points)}</g><g>{''.join(handles)}</g>"


def _readout(values: Mapping[str, Any]) -> str:
    """Names over their values. A value that is itself a dict makes a group under its name."""
    if not isinstance(values, Mapping):
        raise ValueError("the function must return a dict from name to value, or None")
    return "".join(
        f'<span class="group"><b>{escape(str(name))}</b> {_readout(value)}</span>'
        if isinstance(value, Mapping)
        else f'<span class="value"><small>{escape(str(name))}</small> '
        f"<b>{escape(_shown(value))}</b></span> "
        for name, value in values.items()
    )


def _shown(value: Any) -> str:
    if isinstance(value, np.ndarray | list | tuple):
        return (
            f"({', '.join(map(_shown, value))})" if np.ndim(value) else as_text(np.ravel(value)[0])
        )
    return as_text(value)


def _caution(caught: list[warnings.WarningMessage]) -> str:
    for kind, opening, meaning in _WARNINGS:
        if any(issubclass(w.category, kind) and str(w.message).startswith(opening) for w in caught):
            return _sentence(meaning)
    return ""


def _sentence(message: str) -> str:
    opening = message[:1].upper() if message[:1].isascii() else message[:1]  # a Greek name stays
    return f'<span class="sentence">{escape(opening + message[1:].rstrip("."))}.</span> '
