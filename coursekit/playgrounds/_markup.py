"""A playground's HTML, with its first scene drawn. `web/playgrounds/view.js` brings it to life."""

import json

from markupsafe import Markup

from coursekit import web
from coursekit.interactive.markup import control_html
from coursekit.playgrounds import _svg as svg
from coursekit.playgrounds._playground import Playground
from coursekit.playgrounds._scene import Scene


def stage(playground: Playground, scene: Scene) -> Markup:
    """Legend, panels, readout, controls and tools. All that needs Python starts disabled."""
    rules, settings = playground.rules, scene["state"]["settings"]
    setup = {
        "presets": list(playground.presets.items()),
        "most": rules.most,
        "box": svg.BOX,
        "planes": rules.planes,
        "handles": rules.handles,
    }
    owner = f"playground-{rules.name}"
    return web.render(
        "playgrounds/stage.html",
        rules=rules,
        scene=scene,
        setup=json.dumps(setup, separators=(",", ":")),
        alt=" ".join((playground.draw.__doc__ or playground.caption).split("\n\n")[0].split()),
        presets=playground.presets,
        marker=svg.marker,
        controls=[
            control_html(owner, name, control, control.texts.index(settings[name]), drawn=False)
            for name, control in playground.controls.items()
        ],
    )
