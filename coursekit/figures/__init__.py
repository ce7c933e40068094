"""One function, two renderings: live widgets in a kernel, drawn frames in the book."""

from coursekit.figures._display import explore, show_source
from coursekit.interactive.controls import Choice, Slider, Toggle

__all__ = ["Choice", "Slider", "Toggle", "explore", "show_source"]
