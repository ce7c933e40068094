"""Shows a playground: as a widget in a kernel, or as data for the book."""

import json
import os
from dataclasses import asdict
from typing import Any, TypedDict

import anywidget
import traitlets
from IPython.display import display

from coursekit import web
from coursekit.interactive.host import IN_BOOK, PLAYGROUND, show_widget, stylesheet
from coursekit.playgrounds import _code, _markup, _scene
from coursekit.playgrounds._playground import Playground


class Still(TypedDict):
    """What the kernel hands to the book. `rules` is JSON that only Python reads."""

    name: str
    caption: str
    html: str
    rules: str
    code: str


class LivePlayground(anywidget.AnyWidget):
    """The view, answered by the kernel. It sends one request at a time."""

    _esm = web.standalone("bundles/playgrounds.js")
    _css = stylesheet("controls/control.css", "playgrounds/playground.css")
    html = traitlets.Unicode().tag(sync=True)

    def __init__(self, playground: Playground, first: _scene.Scene):
        stage = _markup.stage(playground, first)
        html = web.render("playgrounds/widget.html", caption=playground.caption, stage=stage)
        super().__init__(html=str(html))
        self.playground = playground
        self.on_msg(self.reply)

    def reply(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        answer = _scene.answer(self.playground.rules, self.playground.draw, message["request"])
        self.send({"id": message["id"], "answer": answer})


def show(playground: Playground) -> None:
    """Display it. A function that fails on a preset stops "Run All", nbval and the build."""
    rules, in_book = playground.rules, os.environ.get(IN_BOOK)
    code = _code.program(playground.draw) if in_book else ""
    draw = _code.compiled(code, rules.name) if in_book else playground.draw
    scenes = {title: _scene.scene(rules, draw, s) for title, s in playground.presets.items()}
    for title, scene in scenes.items():
        if scene["traceback"] and scene["state"]["y"]:
            raise RuntimeError(
                f"playground {rules.name} fails on the preset {title!r}:\n{scene['traceback']}"
            )
    first = next(iter(scenes.values()))
    if in_book:
        html = str(_markup.stage(playground, first))
        still = Still(
            name=rules.name,
            caption=playground.caption,
            html=html,
            rules=json.dumps(asdict(rules)),
            code=code,
        )
        display({PLAYGROUND: still}, raw=True)
    else:
        show_widget(LivePlayground(playground, first))
