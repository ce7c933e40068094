"""What every kind of answer has in common: its words go in, and a part of a task comes out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass
class Asked:
    """The Markdown that a template has for one answer."""

    label: str
    options: list[str] = field(default_factory=list)  # 1. …
    slips: dict[str, str] = field(default_factory=dict)  # - `name` …
    claims: list[str] = field(default_factory=list)  # - ✓ … or - ✗ …, with the sign
    model: str = ""  # - = …


@dataclass(frozen=True)
class Setting:
    """One variant. `html` fills a line's gaps and renders it, and `order` shuffles."""

    drawn: Mapping[str, Any]
    html: Callable[[str], str]
    order: Random


@dataclass(frozen=True)
class Part:
    """One answer as a reader and a marker meet it. All its texts are HTML."""

    label: str
    template: str  # of its field, in `web`
    view: dict[str, Any]  # what that template needs
    key: dict[str, Any]  # what the page marks it with. It has the `kind` and the `points`
    exact: str  # the right answer, on one line
    notes: Sequence[str] = ()  # what a marker should look for
    shown: str = ""  # what the steps show of it


class Answer(ABC):
    """A right `value`, and the values to which named `slips` lead."""

    kind: str
    drill_kind = "calculation"
    value: Any
    slips: Mapping[str, Any]

    def is_telling(self) -> bool:
        """Whether each slip leads away from the answer, and to a value of its own."""
        return True

    def backdrop(self) -> str:
        """Whatever of the question it holds itself, to tell two variants apart."""
        return ""

    @abstractmethod
    def part(self, asked: Asked, setting: Setting) -> Part:
        """Itself in these words."""


def arrays(slips: Mapping[str, ArrayLike | None]) -> dict[str, NDArray]:
    """The slips that these numbers invite."""
    return {name: np.asarray(slip) for name, slip in slips.items() if slip is not None}


def stored(value: ArrayLike) -> Any:
    """As JSON has it, without the last digits, which differ between machines."""
    return np.round(np.asarray(value, dtype=float), 12).tolist()
