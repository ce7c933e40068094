"""The rendering for a kernel: ipywidgets that call the function again at every move."""

import traceback
import uuid
from html import escape

import ipywidgets as widgets

from coursekit.figures.explorer import Explorer
from coursekit.interactive.controls import Control, Slider, Toggle
from coursekit.interactive.host import stylesheet


class LiveFigure(widgets.VBox):
    """The caption, the picture and the controls. `error` is what the last redraw raised, if any."""

    def __init__(self, explorer: Explorer):
        self.explorer = explorer
        self.prefix = f"f{uuid.uuid4().hex[:6]}"
        self.error: Exception | None = None
        self.picture = widgets.HTML()
        self.inputs = [_input(control) for control in explorer.controls.values()]
        caption = f'<p class="explorer-caption">{escape(explorer.caption)}</p>'
        rows = map(_row, explorer.controls.values(), self.inputs)
        super().__init__(
            [widgets.HTML(f"<style>{stylesheet()}</style>{caption}"), self.picture, *rows]
        )
        self.add_class("explorer")
        for widget in self.inputs:
            widget.observe(self.redraw, "value")
        self.redraw()

    def redraw(self, _change: object = None) -> None:
        # Draw before returning. While the kernel is busy with a widget's message, the front end
        # holds back all but that widget's newest value, so a fast drag builds no queue.
        setting = [int(widget.value) for widget in self.inputs]
        try:
            self.picture.value = self.explorer.view(self.explorer.frame(setting, self.prefix))
            self.error = None
        except Exception as error:
            self.error = error
            report = f"Error in {self.explorer.describe(setting)}\n\n{traceback.format_exc()}"
            self.picture.value = f'<pre class="explorer-error" role="alert">{escape(report)}</pre>'


def _input(control: Control) -> widgets.ValueWidget:
    """A widget whose value is an index into the control's values."""
    shared = {"description": control.label, "style": {"description_width": "initial"}}
    if isinstance(control, Toggle):
        return widgets.Checkbox(value=bool(control.start), indent=False, **shared)
    kind = widgets.SelectionSlider if isinstance(control, Slider) else widgets.Dropdown
    options = [(text, i) for i, text in enumerate(control.texts)]
    layout = {"width": "36em", "max_width": "98%"}
    return kind(options=options, value=control.start, layout=layout, **shared)


def _row(control: Control, widget: widgets.ValueWidget) -> widgets.Widget:
    if not (isinstance(control, Slider) and control.play):
        return widget
    play = widgets.Play(value=control.start, max=len(control.values) - 1, interval=400)
    widgets.jslink((play, "value"), (widget, "index"))
    return widgets.HBox([widget, play])
