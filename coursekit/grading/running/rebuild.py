"""The notebook that is run and then shown in Formgrader: the master's, with a student's answers.

Formgrader shows Markdown and serves files as they are, so here a student's are made harmless.
"""

import mimetypes
import re
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from nbformat import NotebookNode, from_dict, v4
from nbgrader import utils

from coursekit import web
from coursekit.grading.intake.answers import Work
from coursekit.grading.intake.notebooks import Cell
from coursekit.grading.setting.master import Source
from coursekit.grading.setting.roles import grade_id

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_INERT = re.compile(r".*\.(png|jpe?g|gif|webp|heic|pdf|docx?|odt|txt)", re.I)
_LINK = re.compile(r"\]\((<[^<>\n]*>|[^()\n]*)\)|\][(:]")


def file_names(names: list[str]) -> list[str]:
    """For a student's other files: distinct, fit for any system, and none that a browser runs."""
    safe = (f"{number}-{_safe(name)}" for number, name in enumerate(names, 1))
    return [name if _INERT.fullmatch(name) else f"{name}.txt" for name in safe]


def rebuild(work: Work, source: Source, files: list[str]) -> NotebookNode:
    """The assignment with its hidden tests. The `files` are listed under each written answer."""
    cells, unlisted = [], bool(files)
    for i, ours in enumerate(source.unsolved.cells):
        cells += _added(work.extras[i], files)
        cell = from_dict(ours)
        if answers := list({answer.text: answer for answer in work.answers[i]}.values()):
            if cell.cell_type == "code":  # copies run in turn, as they would for the student
                cells += [_new("code", [earlier], files) for earlier in answers[:-1]]
                answers = answers[-1:]
            cell = _new(cell.cell_type, answers, files)
            typed = {"typed": answers[0].text} if answers[0].plain else {}
            cell.metadata = NotebookNode(ours.metadata, **typed)
        cells.append(cell)
        if (
            files
            and utils.is_solution(cell)
            and cell.cell_type != "code"
            and grade_id(cell) not in source.drills
        ):
            cells, unlisted = [*cells, _listing(files)], False
    cells += _added(work.extras[len(source.unsolved.cells)], files)
    cells += [_listing(files)] * unlisted
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return NotebookNode(source.unsolved, cells=cells, nbformat_minor=v4.nbformat_minor)


def explain(notebook: NotebookNode, doubts: dict[str, str]) -> None:
    """Put the reason for each doubt above its cell."""
    for i, cell in reversed(list(enumerate(notebook.cells))):
        if reason := doubts.get(grade_id(cell)):
            note = _markdown(web.render("feedback/look.html", reason=" ".join(reason.split())))
            notebook.cells.insert(i, NotebookNode(note, id=f"look-{i}"))


def _safe(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", PurePosixPath(name).name)[-60:]


def _listing(files: list[str]) -> NotebookNode:
    pictures = [name for name in files if mimetypes.guess_type(name)[0] in PICTURES]
    return _markdown(web.render("feedback/files.html", files=files, pictures=pictures))


def _markdown(html: str) -> NotebookNode:
    return NotebookNode(cell_type="markdown", source=str(html), metadata={})


def _added(extras: list[Cell], files: list[str]) -> list[NotebookNode]:
    return [NotebookNode(_new(e.kind, [e], files), metadata={"added": True}) for e in extras]


def _new(kind: str, cells: list[Cell], files: list[str]) -> NotebookNode:
    cell = NotebookNode(cell_type=kind, source="\n\n".join(c.text for c in cells), metadata={})
    if kind != "code":
        cell.source = _as_text(cell.source, files)
        if images := {name: image for each in cells for name, image in each.attachments.items()}:
            cell.attachments = images
    return cell


def _as_text(markdown: str, files: list[str]) -> str:
    """A space keeps a tag or a link as text, and a formula whole. Their own pictures still show."""

    def link(match: re.Match[str]) -> str:
        target = unquote((match[1] or "").strip("<> "))
        own = [name for name in files if name.partition("-")[2] == _safe(target)]
        if shown := [target] if target.startswith("attachment:") else own:
            return f"]({quote(shown[0], safe=':')})"
        return "] " + _LINK.sub(link, match[0][1:])

    return re.sub(r"<(?=[A-Za-z/!?])", "< ", _LINK.sub(link, markdown)).replace("\\href", "\\ href")
