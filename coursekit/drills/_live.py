"""A drill in a kernel: the page's view, with numbers that never run out."""

import uuid
from collections.abc import Iterator

import anywidget
import traitlets

from coursekit import web
from coursekit.drills import _markup
from coursekit.drills._drill import Drill, Numbers
from coursekit.interactive.host import show_widget


class LiveDrill(anywidget.AnyWidget):
    """Any message from the view asks for new numbers."""

    _esm = web.standalone("bundles/drills.js")
    _css = web.standalone(*_markup.STYLES)
    box = traitlets.Unicode().tag(sync=True)
    variant = traitlets.Any().tag(sync=True)

    def __init__(self, drill: Drill):
        self.drill, self.numbers = drill, self._fresh(drill)
        first = drill.variant(next(self.numbers))
        box = _markup.box(drill.kind, drill.name, first, drill.varies)
        super().__init__(box=box, variant=first)
        self.on_msg(self.renew)

    def renew(self, *_: object) -> None:
        try:
            drawn = next(self.numbers)
        except ValueError:  # every question has been set, so go round again
            self.numbers = self._fresh(self.drill)
            drawn = next(self.numbers)
        self.variant = self.drill.variant(drawn)

    @staticmethod
    def _fresh(drill: Drill) -> Iterator[Numbers]:
        return drill.numbers(uuid.uuid4().hex)


def show(drill: Drill) -> None:
    """Display it."""
    show_widget(LiveDrill(drill))
