"""A playground's HTML, with its first scene drawn. `view.js` brings it to life."""

import json
from html import escape

from coursekit.interactive.controls import Control, Slider, Toggle
from coursekit.playgrounds import _svg as svg
from coursekit.playgrounds._playground import Playground
from coursekit.playgrounds._scene import Scene


def stage(playground: Playground, scene: Scene) -> str:
    """Legend, panels, readout, controls and tools. All that needs Python starts disabled."""
    rules, state = playground.rules, scene["state"]
    view = {"presets": list(playground.presets.values()), "most": rules.most, "box": svg.BOX}
    view |= {"planes": rules.planes, "handles": rules.handles}
    alt = " ".join((playground.draw.__doc__ or playground.caption).split("\n\n")[0].split())
    panels = "".join(f'<div class="playground-panel">{panel}</div>' for panel in scene["panels"])
    presets = "".join(f"<option>{escape(title)}</option>" for title in playground.presets)
    controls = "".join(
        _control(name, control, state["settings"][name])
        for name, control in playground.controls.items()
    )
    return (
        f'<fieldset class="playground-stage" disabled data-view="{escape(json.dumps(view))}">'
        f"{_legend(state['names'])}"
        f'<div class="playground-picture" role="img" aria-label="{escape(alt)}">'
        f'<div class="playground-panels" data-count="{len(rules.panels)}" inert>'
        f"{panels}</div></div>"
        f'<output class="playground-readout">{scene["readout"]}</output>'
        f'<div class="playground-controls"><label><span>Data</span><select data-part="preset">'
        f"{presets}<option hidden>Your own</option></select></label>{controls}</div>"
        f"{_tools(playground)}</fieldset>"
    )


def _legend(names: list[str]) -> str:
    """The classes. Once live, the one that is pressed is the class of new points."""
    keys = "".join(
        f'<button type="button" aria-pressed="false"><svg viewBox="-6 -6 12 12" aria-hidden="true">'
        f'<path class="class-{k}" d="{svg.marker(k)}"/></svg><span>{escape(name)}</span></button>'
        for k, name in enumerate(names)
    )
    return (
        f'<div class="playground-legend"><span class="live">New points:</span>{keys}'
        '<label class="live finger"><input type="checkbox" data-part="draw"> Draw</label></div>'
    )


def _control(name: str, control: Control, now: str) -> str:
    own = (
        f'data-setting="{name}" data-texts="{escape(json.dumps(control.texts))}" autocomplete="off"'
    )
    at = control.texts.index(now)
    if isinstance(control, Toggle):
        field = f'<input type="checkbox" {own}{" checked" * at}>'
    elif isinstance(control, Slider):
        field = (
            f'<input type="range" {own} max="{len(control.texts) - 1}" value="{at}" '
            f'aria-valuetext="{escape(now)}"><b aria-hidden="true" '
            f'style="width:{max(map(len, control.texts)) + 0.5}ch">{escape(now)}</b>'
        )
    else:
        options = (f"<option{' selected' * (t == now)}>{escape(t)}</option>" for t in control.texts)
        field = f"<select {own}>{''.join(options)}</select>"
    return f"<label><span>{escape(control.label)}</span>{field}</label>"


def _tools(playground: Playground) -> str:
    rules = playground.rules
    coordinates = "".join(
        f'<label><span></span><input data-axis="{i}" autocomplete="off" size="6"></label>'
        for i in range(rules.dimensions)
    )
    several = rules.classes > 1
    columns = ("two numbers", "a number")[rules.dimensions == 1] + " and then a class" * several
    return f"""<div class="playground-tools live">
<div class="strip"><select data-part="chosen" aria-label="What to edit"></select>{coordinates}
<select data-part="label" aria-label="Its class"{" hidden" * (not several)}></select>
<button type="button" data-do="remove">Delete</button>
<button type="button" data-do="add">Add a point</button></div>
<div class="strip" data-part="actions"><button type="button" data-do="undo">Undo</button>
<button type="button" data-do="reset">Reset</button>
<button type="button" data-do="table" aria-expanded="false">Paste data</button></div>
<p data-part="notice" aria-live="polite"></p>
<div data-part="table" hidden><label>Paste rows from a spreadsheet, each with {columns}.
A header is welcome. Nothing leaves your device.
<textarea rows="5" spellcheck="false"></textarea></label>
<button type="button" data-do="paste">Use these points</button></div>
<p class="help">Drag a point to move it. Tap an empty place to add one.
{"Tap a point twice to change its class." * several}
<span class="keys">Keys, on a point: arrows move it, N and P go to the next and previous,
{"C changes its class," * several} A adds one, Delete removes it.</span></p></div>"""
