"""Runs inside a kernel: a move of each live figure, beside stock `interact` with an inline PNG."""

import itertools
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt

from benchmarks.measure import seconds
from benchmarks.stock import StockPanel
from coursekit.figures._live import LiveFigure
from coursekit.figures._panel import WIDTH
from coursekit.figures.explorer import Explorer
from coursekit.figures.style import RC
from coursekit.playgrounds import _scene, _svg
from coursekit.playgrounds._playground import Playground
from coursekit.playgrounds._show import LivePlayground


def compare(namespace: Mapping[str, Any]) -> dict[str, list[float]]:
    """For each figure in a notebook's namespace, the median seconds of our move and of theirs."""
    figures = [v for v in namespace.values() if isinstance(v, Explorer) and v.controls]
    return {f.name: seconds(_ours(f), _stock(f), budget=3) for f in figures}


def compare_playground(namespace: Mapping[str, Any]) -> list[float]:
    """The same two times for a move of the first point of a notebook's playground."""
    (playground,) = (v for v in namespace.values() if isinstance(v, Playground))
    rules, first = playground.rules, next(iter(playground.presets.values()))
    widget = LivePlayground(playground, _scene.scene(rules, playground.draw, first))

    def moved(step: int) -> Any:
        return first | {"X": [[x + step % 9 / 100 for x in first["X"][0]], *first["X"][1:]]}

    def draw(step: int) -> None:
        n, state = len(rules.panels), moved(step)
        with plt.style.context(RC):
            size = (n * _svg.WIDTH / 72, _svg.HEIGHT / 72)
            axes = plt.subplots(1, n, figsize=size, squeeze=False)[1][0]
            panels: list[Any] = [StockPanel(ax) for ax in axes]
            for plane in panels[: rules.planes]:
                _scene._set_axes(plane, state)
                plane.points(
                    [[*at, k + 0.5][:2] for at, k in zip(state["X"], state["y"], strict=True)],
                    state["y"],
                )
            print(_scene._call(rules, playground.draw, state, panels))
            plt.show()

    slider, steps = widgets.IntSlider(max=10_000), itertools.count(1)
    widgets.interact(draw, step=slider)
    return seconds(
        lambda: widget.reply(None, {"id": 0, "request": {"state": moved(next(steps))}}, None),
        lambda: setattr(slider, "value", next(steps)),
        budget=3,
    )


def _ours(explorer: Explorer) -> Callable[[], None]:
    return _mover(LiveFigure(explorer).inputs[0], explorer)


def _stock(explorer: Explorer) -> Callable[[], None]:
    def draw(position: int) -> None:
        n = len(explorer.panels)
        with plt.style.context(RC):
            size = (n * WIDTH / 72, explorer.height / 72)
            axes = plt.subplots(1, n, figsize=size, squeeze=False)[1][0]
            panels = dict(zip(explorer.panels, axes, strict=True))
            print(explorer.draw(**panels, **explorer.values([position, *explorer.start[1:]])))
            for ax in axes:
                if ax.get_legend_handles_labels()[1]:
                    ax.legend()
            plt.show()

    slider = widgets.IntSlider(explorer.start[0], max=10_000)
    widgets.interact(draw, position=slider)
    return _mover(slider, explorer)


def _mover(widget: widgets.ValueWidget, explorer: Explorer) -> Callable[[], None]:
    """Each call takes the first control one step on, and returns when the picture is sent."""
    first = next(iter(explorer.controls.values()))
    steps, kind = itertools.count(first.start + 1), type(widget.value)
    return lambda: setattr(widget, "value", kind(next(steps) % len(first.values)))
