"""Makes an exercise page one to work in: boxes for answers, progress, and the checks to run."""

import json
from collections.abc import Iterable
from html import escape
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from coursekit.book import _assets
from coursekit.content.files import EXERCISES
from coursekit.exercises import copies, markers
from coursekit.exercises.masters import Cell, Exercise, Master, parse

_CHECKS = "_static/exercises/{}.json"


def setup(app: Sphinx) -> None:
    app.connect("build-finished", _write_checks)


def page(app: Sphinx, docname: str, master: NotebookNode) -> NotebookNode:
    """The notebook of the page."""
    parsed, notebook = parse(master), copies.for_site(master)
    notebook.metadata["mystnb"] = {"execution_mode": "off"}
    cells = {cell.id: [cell] for cell in notebook.cells}
    for exercise in parsed.exercises:
        name = exercise.id
        if exercise.written_points:
            cells[f"{name}--hint"].append(v4.new_markdown_cell(_written(exercise)))
        if exercise.check:
            (stub,), (visible,) = cells[f"{name}--answer"], cells[name]
            cells[stub.id] = [v4.new_markdown_cell(_runnable(exercise, stub.source))]
            shown = f"```python\n{visible.source}\n```"
            cells[name] = [v4.new_markdown_cell(copies.folded("The first checks", shown))]
    notebook.cells = [cell for group in cells.values() for cell in group]
    _assets.declare(app, docname, "python")
    _assets.declare(app, docname, "exercises")
    progress = _progress(app, docname, parsed)
    notebook.cells.insert(len(parsed.preamble), v4.new_markdown_cell(progress))
    return notebook


def code_box(code: str, label: str) -> str:
    """A textarea, on one line of HTML so that Markdown leaves it alone."""
    plain = 'spellcheck="false" autocapitalize="off" autocorrect="off" autocomplete="off"'
    rows, text = len(code.splitlines()) + 1, escape(code).replace("\n", "&#10;")
    return f'<textarea aria-label="{escape(label)}" rows="{rows}" {plain}>{text}</textarea>'


def _checks(master: Master) -> str:
    """As JSON, the code that runs before and after each answer. It has the hidden tests too."""
    return json.dumps(
        {
            exercise.id: {
                "given": _code([*master.preamble, *exercise.given]),
                "checks": markers.unmarked(exercise.check),
            }
            for exercise in master.exercises
            if exercise.check
        }
    )


def _write_checks(app: Sphinx, error: Exception | None) -> None:
    for docname in () if error else app.env.found_docs:
        if docname.startswith(EXERCISES):
            master = parse(nbformat.read(app.env.doc2path(docname), as_version=4))
            path = Path(app.outdir, _CHECKS.format(docname.removeprefix(EXERCISES)))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(_checks(master), encoding="utf-8")


def _code(cells: Iterable[Cell]) -> str:
    return "\n".join(cell.source for cell in cells if cell.kind == "code")


def _written(exercise: Exercise) -> str:
    return (
        '<div class="written"><label>Your written answer. It is saved, but not checked.'
        f'<textarea rows="3" data-written="{exercise.id}--written"></textarea></label></div>'
    )


def _runnable(exercise: Exercise, stub: str) -> str:
    return f"""<div class="runnable code-box" id="answer-{exercise.id}"
 data-exercise="{exercise.id}">
{code_box(stub, f"Your code for {exercise.title}")}
<div class="strip"><button type="button" data-part="run">Run and check</button>
<button type="button" data-part="stop" hidden>Stop</button>
<button type="button" data-part="clear">Clear</button></div>
<p role="status"></p><pre data-part="printed" hidden></pre></div>"""


def _progress(app: Sphinx, docname: str, master: Master) -> str:
    chapter, here = docname.removeprefix(EXERCISES), app.builder.get_target_uri(docname)
    checks = _assets.address(app, docname, _CHECKS.format(chapter), _checks(master).encode())
    links = "".join(
        f'<a href="#answer-{e.id}" data-for="{e.id}" data-number="{n}">{n}</a>'
        for n, e in enumerate(master.exercises, 1)
        if e.check
    )
    return f"""<div class="exercise-progress" data-page="{chapter}"
 data-checks="{checks}"
 data-notebook="{relative_uri(here, f"_sources/{docname}.ipynb")}"
 data-file="{chapter}-exercises.ipynb">
<div class="strip"><b data-part="count"></b>
<progress aria-label="Exercises passed"></progress></div>
<div class="strip">{links}</div>
<p data-part="notice" aria-live="polite">To run your code here, turn on JavaScript.</p>
<div class="strip"><button type="button">Download my answers</button></div></div>"""
