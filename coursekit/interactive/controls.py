"""The controls of a figure. Each offers a finite list of values, so the book can draw them all."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from coursekit.interactive.text import as_text


class Control:
    """A label, the values on offer with their texts, and the index of the first one shown."""

    def __init__(self, label: str, values: Iterable[Any] | Mapping[str, Any], start: Any = None):
        self.label = label
        if isinstance(values, Mapping):
            self.texts, self.values = [str(text) for text in values], list(values.values())
        else:
            self.values = [v.item() if isinstance(v, np.generic) else v for v in values]
            self.texts = [as_text(value) for value in self.values]
        if len(set(self.texts)) < max(2, len(self.texts)):
            raise ValueError(
                f"control {label!r} needs two or more values that read differently, "
                f"but has {self.texts}; a dict from text to value sets the texts"
            )
        self.start = 0 if start is None else self._index(start)

    def _index(self, start: Any) -> int:
        if isinstance(start, str) and start in self.texts:
            return self.texts.index(start)
        if isinstance(start, Real) and all(isinstance(v, Real) for v in self.values):
            gaps = [0 if value == start else abs(value - start) for value in self.values]
            return gaps.index(min(gaps))
        raise ValueError(f"control {self.label!r} cannot start at {start!r}: it has {self.texts}")


class Slider(Control):
    """A slider over `values`, or over a dict from text to value.

    It starts at the text `start`, or at the value nearest the number `start`. With `play`, a button
    runs through the values.
    """

    def __init__(
        self,
        label: str,
        values: Iterable[Any] | Mapping[str, Any],
        start: Any = None,
        *,
        play: bool = False,
    ):
        super().__init__(label, values, start)
        self.play = play


class Choice(Control):
    """A drop-down list of `values`, or of a dict from text to value, first showing `start`."""


class Toggle(Control):
    """A checkbox, which gives the figure `False` or `True`."""

    def __init__(self, label: str, start: bool = False):
        super().__init__(label, [False, True], bool(start))
