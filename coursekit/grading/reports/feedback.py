"""Each student's page: one file that loads nothing, and holds none of the master's code."""

import json
import zipfile
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode, v4

from coursekit import web
from coursekit.grading.intake import platforms
from coursekit.grading.intake.files import RECEIPTS
from coursekit.grading.reports import homework, prose
from coursekit.grading.reports.scores import Result, number
from coursekit.grading.reports.table import listed, printable
from coursekit.grading.setting.master import Source
from coursekit.grading.setting.roles import answers_by_mark, exercise_of, grade_id
from coursekit.grading.store.folder import Assignment, write

_STYLE = Markup(web.standalone("feedback/feedback.css"))


def write_all(assignment: Assignment, source: Source, results: list[Result]) -> None:
    """Write the pages, and a zip of them under the names that the platform wants."""
    results = [r for r in results if r.student.arrivals and not r.student.objection]
    partial = assignment.feedback_zip.with_name(f".{assignment.name}.partial")
    partial.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
        for result in results:
            account, page = result.student.account, _page(assignment, source, result)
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


def _page(assignment: Assignment, source: Source, result: Result) -> str:
    sections = []
    if result.graded:
        path = assignment.file("autograded", result.student.account)
        notebook = v4.to_notebook_json(json.loads(path.read_bytes()))
        sections = list(_sections(assignment, source, result, notebook))
    return web.render(
        "feedback/page.html",
        style=homework.STYLE if source.drills else _STYLE,
        assignment=assignment.name,
        result=result,
        number=number,
        files=[str(upload.place) for upload in result.graded.counted] if result.graded else [],
        refused=listed(result),
        sections=sections,
    )


def _sections(
    assignment: Assignment, source: Source, result: Result, notebook: NotebookNode
) -> Iterator[dict[str, Any]]:
    graded, folder = result.graded, assignment.file("autograded", result.student.account).parent
    assert graded
    cells, marks = {grade_id(cell): cell for cell in notebook.cells}, answers_by_mark(notebook)
    for exercise, standing in result.exercises.items():
        lines, answers, ids = [], [], []
        for name in (name for name in marks if exercise_of(name) == exercise):
            own = list(map(grade_id, marks[name]))
            ids += [*own, name]
            given = list(filter(prose.is_answered, marks[name]))
            answers += given
            if given or not own:
                failed = (i for i in dict.fromkeys([*own, name]) if i in graded.messages)
                lines += [
                    f"{'Your cell' if i in own else 'Check'}: {graded.messages[i]}" for i in failed
                ]
            elif graded.checked[name] == 0 and name not in graded.doubts:
                part = " in the code" if name == exercise else " in writing"
                lines.append(f"No response{part * (standing.points != graded.points[name])}.")
            if graded.doubts.get(name, "").startswith("it is in no "):
                lines.append(f"{graded.doubts[name].capitalize()}.")
            if (
                (mark := result.marks.get(name))
                and mark.score is not None
                and name in source.drills
            ):
                lines.append("Your instructor has set this score.")
        task = cells.get(f"{exercise}--task")
        title = task.source.partition("\n")[0].lstrip("# ") if task else exercise
        comments = (result.comments[i].text for i in dict.fromkeys(ids) if i in result.comments)
        yield dict(
            title=Markup(prose.TYPED.renderInline(title)),
            standing=standing,
            lines=list(dict.fromkeys(lines)),
            comments=[Markup(prose.TYPED.render(text)) for text in comments if text],
            answers=[prose.answer(cell, folder) for cell in answers],
            is_drill=f"{exercise}--written" in source.drills,
            **_written(assignment, source, f"{exercise}--written", result),
        )


def _written(assignment: Assignment, source: Source, name: str, result: Result) -> dict[str, Any]:
    """The question; and its scoring points and model answer, once it is marked by those points."""
    folder, mark = assignment.source.parent, result.marks.get(name)
    is_written = name in source.points and name not in source.drills
    question = [prose.html(c, folder, True) for c in source.task(name)[:is_written]]
    if not mark or mark.ticks is None:
        return {"question": question, "scoring": []}
    (model, scoring), ticks = source.model(name), dict(mark.ticks)
    texts = dict.fromkeys([*scoring, *ticks])
    points = [(Markup(prose.OWN.renderInline(text)), text in ticks) for text in texts]
    return {"question": question, "model": prose.html(model, folder, True), "scoring": points}
