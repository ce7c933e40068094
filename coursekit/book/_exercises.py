"""Makes an exercise page one to work in: boxes for answers, progress, and the checks to run."""

import json
from collections.abc import Iterable
from pathlib import Path

import nbformat
from docutils import nodes
from nbformat import NotebookNode, v4
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from coursekit import web
from coursekit.book import _assets
from coursekit.content.files import EXERCISES
from coursekit.drills import prose
from coursekit.exercises import copies, markers
from coursekit.exercises.masters import Cell, Master, parse

_CHECKS = "_static/exercises/{}.json"


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _anchor)
    app.connect("build-finished", _write_checks)


def page(app: Sphinx, docname: str, master: NotebookNode) -> NotebookNode:
    """The notebook of the page."""
    parsed, notebook = parse(master), copies.for_site(master)
    notebook.metadata["mystnb"] = {"execution_mode": "off"}
    cells = {cell.id: [cell] for cell in notebook.cells}
    for exercise in parsed.exercises:
        name = exercise.id
        if exercise.written_points:
            scoring = [prose.html(point, inline=True) for point in exercise.scoring]
            cells[f"{name}--hint"].append(_html("written", exercise=exercise, scoring=scoring))
        if exercise.check:
            (stub,), (visible,) = cells[f"{name}--answer"], cells[name]
            cells[stub.id] = [_html("runnable", exercise=exercise, stub=stub.source)]
            shown = f"```python\n{visible.source}\n```"
            cells[name] = [v4.new_markdown_cell(copies.folded("The first checks", shown))]
    notebook.cells = [cell for group in cells.values() for cell in group]
    checked = {number: e.id for number, e in enumerate(parsed.exercises, 1) if e.check}
    notebook.cells.insert(len(parsed.preamble), _html("progress", checked=checked))
    _declare(app, docname, parsed)
    return notebook


def _html(template: str, **values: object) -> NotebookNode:
    return v4.new_markdown_cell(str(web.render(f"exercises/{template}.html", **values)))


def _declare(app: Sphinx, docname: str, master: Master) -> None:
    chapter, here = docname.removeprefix(EXERCISES), app.builder.get_target_uri(docname)
    checks = _assets.address(app, docname, _CHECKS.format(chapter), _checks(master).encode())
    notebook = relative_uri(here, f"_sources/{docname}.ipynb")
    for feature in "python", "drills", "scoring":
        _assets.declare(app, docname, feature)
    _assets.declare(app, docname, "exercises", chapter=chapter, checks=checks, notebook=notebook)
    app.env.metadata[docname]["exercises"] = [exercise.id for exercise in master.exercises]


def _anchor(app: Sphinx, doctree: nodes.document) -> None:
    """`#answer-ID` leads to an exercise's title. Unlike the title's own ID, it never changes."""
    if names := app.env.metadata[app.env.docname].get("exercises"):
        sections = doctree.next_node(nodes.section).findall(nodes.section, include_self=False)
        for section, name in zip(sections, names, strict=True):
            section["ids"].append(f"answer-{name}")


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
