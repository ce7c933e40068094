"""What a notebook calls to show a figure or a function's source."""

import io
import os
import sys
from collections.abc import Callable
from typing import Any

from IPython.display import Markdown, display

from coursekit.figures import _frames
from coursekit.figures._live import LiveFigure
from coursekit.figures.explorer import Draw, Explorer
from coursekit.interactive.controls import Control
from coursekit.interactive.host import FIGURE, IN_BOOK, show_widget
from coursekit.interactive.listing import listing


def explore(
    caption: str, /, *, height: float = 250, zooms: bool = False, **controls: Control
) -> Callable[[Draw], Explorer]:
    """Show the decorated function as an interactive figure.

    Each keyword names a parameter and gives its control. Every other parameter without a default
    receives a panel: matplotlib Axes, 300 points wide and `height` tall. The function draws, and
    may return a dict of values to show underneath. Its docstring is the text alternative.

    The book refuses axes that move with a slider, unless `zooms` says that they are meant to.
    """

    def show(draw: Draw) -> Explorer:
        explorer = Explorer(draw, caption, controls, height, zooms)
        if os.environ.get(IN_BOOK):
            _tell_terminal(f"  drawing {explorer.name}: {_frames.count(explorer)} frames\n")
            display({FIGURE: _frames.draw_all(explorer)}, raw=True)
        else:
            figure = LiveFigure(explorer)
            show_widget(figure)
            if figure.error:  # the controls still work, but "Run All" and nbval should stop here
                raise figure.error
        return explorer

    return show


def show_source(*functions: Any) -> None:
    """Show the source of functions or classes; of `mlcore`'s, without types and input checks."""
    display(Markdown(f"````python\n{listing(functions)}````"))


def _tell_terminal(text: str) -> None:
    """Write to the terminal that started the kernel, past the cell's own output."""
    try:
        terminal = sys.stderr.fileno()  # ipykernel answers with the descriptor that it displaced
    except io.UnsupportedOperation:  # it displaced none, as on Windows
        terminal = 2
    os.write(terminal, text.encode())
