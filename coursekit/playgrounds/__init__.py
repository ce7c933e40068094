"""Pictures whose data the reader moves. One function is live in a kernel and in the page.

The page has no IPython or matplotlib, so this package imports with NumPy and contourpy alone.
"""

from coursekit.playgrounds._declare import Handle, Preset, playground
from coursekit.playgrounds._panel import Panel

__all__ = ["Handle", "Panel", "Preset", "playground"]
