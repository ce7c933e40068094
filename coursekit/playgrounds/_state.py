"""What the reader can change, and the rules that it must keep. A link holds one `State`."""

from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from coursekit.interactive.text import told_apart
from coursekit.playgrounds._panel import equal_scales

LARGEST = 1e12
LONGEST_NAME = 30


class State(TypedDict):
    """Points of one or two coordinates, their classes, and how they are shown."""

    X: list[list[float]]
    y: list[int]
    limits: list[list[float]]
    names: list[str]  # of the classes
    axes: list[str]
    handles: dict[str, list[float]]
    settings: dict[str, str]  # by their text, which outlives a change in a control's values


@dataclass(frozen=True)
class Rules:
    """What the author fixed. It is plain data, so that it can go to the page as JSON."""

    name: str
    panels: list[str]
    planes: int
    dimensions: int
    classes: int
    most: int
    two_classes: bool
    controls: dict[str, dict[str, Any]]  # each from text to value
    handles: dict[str, str]  # each one's label
    start: State
    takes_names: bool


def checked(rules: Rules, given: Any) -> State:
    """A whole state from what a link or the view has `given`, or a `ValueError` with the cause."""
    if not isinstance(given, dict):
        raise ValueError("it holds no points")
    start, d = rules.start, rules.dimensions
    state: Any = start | given
    if not isinstance(state["y"], list) or not all(
        type(k) is int and 0 <= k < rules.classes for k in state["y"]
    ):
        raise ValueError(f"each point needs a class, and there are {rules.classes} here")
    if (n := len(state["y"])) > rules.most:
        raise ValueError(f"there are {n} points, and this playground takes {rules.most}")
    X = _numbers(state["X"], (n, d), "the points")
    limits = _numbers(state["limits"], (d, 2), "the limits", 10 * LARGEST)
    if not all(isinstance(state[part], dict) for part in ("handles", "settings")):
        raise ValueError("its settings have no names")
    handles = {
        name: _numbers(state["handles"].get(name, at), (d,), rules.handles[name])
        for name, at in start["handles"].items()
    }
    settings = {name: state["settings"].get(name, text) for name, text in start["settings"].items()}
    for name, text in settings.items():
        if not isinstance(text, str) or text not in rules.controls[name]:
            raise ValueError(f"{name} has no setting {text!r}")
    shown = np.vstack([X, *handles.values()])
    low, high = limits.T
    if (shown < low).any() or (shown > high).any() or (high - low < _least_span(limits.T)).any():
        limits = np.array(limits_round(shown)) if len(shown) else np.array(start["limits"])
    return State(
        X=X.tolist(),
        y=state["y"],
        limits=limits.tolist(),
        names=_names(state["names"], rules.classes),
        axes=_names(state["axes"], d),
        handles={name: at.tolist() for name, at in handles.items()},
        settings=settings,
    )


def limits_round(X: Any) -> list[list[float]]:
    """Limits with a margin round `X` (n, d). Scales are equal, unless the spreads differ a lot."""
    low, high = np.min(X, axis=0), np.max(X, axis=0)
    span = np.where(high > low, high - low, (high - low).max() or 2)
    margin = np.maximum(np.where(high > low, 0.15, 0.65) * span, _least_span(X))
    limits = list(zip((low - margin).tolist(), (high + margin).tolist(), strict=True))
    if len(limits) == 2 and span.max() < 3 * span.min():
        limits = list(equal_scales(*limits))
    return [list(pair) for pair in limits]


def _least_span(X: Any) -> Any:
    """The narrowest axis on which ticks still read differently."""
    return np.maximum(1e-9 * np.abs(X).max(axis=0), 1e-12)


def _numbers(given: Any, shape: tuple[int, ...], what: str, largest: float = LARGEST) -> Any:
    try:
        numbers = np.array(given, dtype=float).reshape(shape)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{what} should be {' × '.join(map(str, shape))} numbers") from None
    if not (np.abs(numbers) <= largest).all():
        raise ValueError(f"{what} must lie between −10¹² and 10¹²")
    return numbers


def _names(given: Any, count: int) -> list[str]:
    if not (isinstance(given, list) and len(given) == count):
        raise ValueError(f"it should have {count} names")
    return told_apart([str(name) for name in given], LONGEST_NAME)
