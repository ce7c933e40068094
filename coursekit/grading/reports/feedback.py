"""Each student's page: one file that loads nothing, and holds none of the master's code."""

import json
import mimetypes
import re
import zipfile
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode, v4
from nbgrader import utils

from coursekit import web
from coursekit.drills.prose import mathml
from coursekit.grading.intake import platforms
from coursekit.grading.intake.files import RECEIPTS
from coursekit.grading.reports.scores import Result, number
from coursekit.grading.reports.table import listed, printable
from coursekit.grading.running.rebuild import PICTURES
from coursekit.grading.setting.roles import answers_by_mark, exercise_of, grade_id
from coursekit.grading.store.folder import Assignment, write
from coursekit.grading.store.gradebook import Graded

_LONGEST_FORMULA = 1000
_STYLE = Markup(web.standalone("feedback/feedback.css"))


def write_all(assignment: Assignment, results: list[Result]) -> None:
    """Write the pages, and a zip of them under the names that the platform wants."""
    results = [r for r in results if r.student.arrivals and not r.student.objection]
    partial = assignment.feedback_zip.with_name(f".{assignment.name}.partial")
    partial.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
        for result in results:
            account, page = result.student.account, _page(assignment, result)
            write(target := assignment.file("feedback", account, ".html"), page)
            for receipt in map(assignment.file("submitted", account).with_name, RECEIPTS):
                if receipt.exists():  # `nbgrader release_feedback` addresses the page with these
                    write(target.with_name(receipt.name), receipt.read_bytes())
            name = _name_in_zip(result)  # which a group's members share
            archive.write(target, f"{account}.html" if name in archive.NameToInfo else name)
    accounts = {result.student.account for result in results}
    for path in assignment.root.glob(f"feedback/*/{assignment.name}/{assignment.name}.html"):
        if path.parts[-3] not in accounts and b"<title>Feedback on " in path.read_bytes():
            path.unlink()
    partial.replace(assignment.feedback_zip)


def _name_in_zip(result: Result) -> str:
    """Canvas takes a page only for a file of the student's latest attempt."""
    labels = (platforms.label(upload.path) for group in result.student.ranked for upload in group)
    names = (label.feedback for label in labels if label and label.feedback and not label.typed)
    return printable(next(names, f"{result.student.account}.html"))


def _page(assignment: Assignment, result: Result) -> str:
    sections = []
    if result.graded:
        path = assignment.file("autograded", result.student.account)
        notebook = v4.to_notebook_json(json.loads(path.read_bytes()))
        sections = list(_sections(result, result.graded, notebook, path.parent))
    return web.render(
        "feedback/page.html",
        style=_STYLE,
        assignment=assignment.name,
        result=result,
        number=number,
        files=[str(upload.place) for upload in result.graded.counted] if result.graded else [],
        refused=listed(result),
        sections=sections,
    )


def _sections(
    result: Result, graded: Graded, notebook: NotebookNode, folder: Path
) -> Iterator[dict[str, Any]]:
    cells, marks = {grade_id(cell): cell for cell in notebook.cells}, answers_by_mark(notebook)
    for exercise, standing in result.exercises.items():
        lines, answers, ids = [], [], []
        for name in (name for name in marks if exercise_of(name) == exercise):
            own = list(map(grade_id, marks[name]))
            ids += [*own, name]
            given = list(filter(_is_answered, marks[name]))
            answers += given
            if given or not own:
                failed = (i for i in dict.fromkeys([*own, name]) if i in graded.messages)
                lines += [
                    f"{'Your cell' if i in own else 'Check'}: {graded.messages[i]}" for i in failed
                ]
            elif graded.checked[name] == 0 and name not in graded.doubts:
                lines.append("No response.")
        task = cells.get(f"{exercise}--task")
        title = task.source.partition("\n")[0].lstrip("# ") if task else exercise
        comments = (result.comments[i].text for i in dict.fromkeys(ids) if i in result.comments)
        yield dict(
            title=Markup(_MARKDOWN.renderInline(title)),
            standing=standing,
            lines=list(dict.fromkeys(lines)),
            comments=[Markup(_MARKDOWN.render(text)) for text in comments if text],
            answers=[_answer(cell, folder) for cell in answers],
        )


def _is_answered(cell: NotebookNode) -> bool:
    return cell.metadata.nbgrader.get("checksum") != utils.compute_checksum(cell)


def _answer(cell: NotebookNode, folder: Path) -> Markup:
    if cell.cell_type == "code":
        return Markup("<pre>{}</pre>").format(cell.source)
    pictures = {
        f"attachment:{name}": f"data:{kind};base64,{data}"
        for name, forms in cell.get("attachments", {}).items()
        for kind, data in forms.items()
    }
    for path in folder.iterdir():
        kind = mimetypes.guess_type(path.name)[0]
        if kind in PICTURES and quote(path.name) in cell.source:
            pictures[path.name] = f"data:{kind};base64,{b64encode(path.read_bytes()).decode()}"
    return Markup(_MARKDOWN.render(cell.source, {"pictures": pictures}))


def _formula(tex: str, how: dict[str, Any]) -> str:
    """The converter can be crashed by deep nesting, which length or a macro allows."""
    with suppress(ValueError):
        if len(tex) <= _LONGEST_FORMULA and not re.search(r"\\(\w*command|[gex]?def|let)\b", tex):
            return mathml(tex, how["display_mode"])
    return str(Markup("<code>{}</code>").format(tex))


def _picture(renderer: Any, tokens: Any, i: int, options: Any, env: dict[str, Any]) -> str:
    """One that was pasted in or handed in. Any other address stays text."""
    name = unquote(tokens[i].attrs["src"])
    address = env.get("pictures", {}).get(name)
    picture = Markup('<img src="{}" alt="Your picture">').format(address)
    return str(picture if address else escape(name))


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
_MARKDOWN.disable(["link", "autolink", "reference"]).add_render_rule("image", _picture)
_MARKDOWN.use(
    dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True, renderer=_formula
)
