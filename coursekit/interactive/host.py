"""Where an interactive part shows: as a widget in a kernel, or as data for the book."""

import uuid

import ipywidgets as widgets
from IPython.display import display

from coursekit import web
from coursekit.interactive import palette

IN_BOOK = "COURSEKIT_BOOK"
"""The environment variable that the book sets for its kernels."""

FIGURE = "application/vnd.coursekit.figure+json"
PLAYGROUND = "application/vnd.coursekit.playground+json"

_ADVICE = (
    "A saved notebook does not keep its interactive parts. To bring this one back, run this cell "
    "again, after those above it: in the Run menu, choose Run All Cells."
)


def show_widget(widget: widgets.Widget) -> None:
    """Display any widget, with advice that shows only where the widget cannot.

    A notebook reopened without its kernel says "model not found", and ignores any fallback in the
    same output. So the advice is an output of its own, which a style inside the widget hides.
    """
    name = f"advice-{uuid.uuid4().hex}"
    style = f"<style>.{name}, .jp-OutputArea-child:has(.{name}) {{display: none}}</style>"
    box = widgets.VBox([widget, widgets.HTML(style, layout={"display": "none"})])
    display(box._repr_mimebundle_() | {"text/plain": ""}, raw=True)  # an untrusted copy shows this
    advice = {"text/html": f'<p class="{name}"><b>{_ADVICE}</b></p>', "text/plain": _ADVICE}
    display(advice, raw=True)


def stylesheet(*more: str) -> str:
    """The palette, the style of a figure and any `more` files of `web`, for a widget."""
    return palette.variables() + web.standalone("figures/figure.css", *more)
