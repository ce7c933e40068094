"""A playground, once it is declared."""

from dataclasses import dataclass

from coursekit.interactive.controls import Control
from coursekit.playgrounds._scene import Draw
from coursekit.playgrounds._state import Rules, State


@dataclass(frozen=True)
class Playground:
    """An author's function, with all that either rendering needs."""

    draw: Draw
    caption: str
    rules: Rules
    presets: dict[str, State]
    controls: dict[str, Control]
