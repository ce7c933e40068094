"""The page on which a student answers an assignment's drills and written exercises."""

import gzip
import re
from base64 import b64encode

import msgspec
from markupsafe import Markup

from coursekit import web
from coursekit.drills.homework import STYLES
from coursekit.grading.intake.pages import LONGEST_TEXT
from coursekit.grading.reports import prose
from coursekit.grading.setting.master import Source
from coursekit.grading.setting.roles import exercise_of
from coursekit.grading.store.folder import Assignment

STYLE = Markup(web.standalone("feedback/feedback.css", *STYLES, "homework/homework.css"))
_ON_CODE = re.compile(r"(On the website|In a notebook|Outside them),.*|.*NumPy.*")


def page(assignment: Assignment, source: Source) -> str:
    """It is made from the hand-out and the variants' public parts, and so can hold no answer."""
    tasks = []
    for number, id in enumerate(source.exercises, 1):
        name = f"{id}--written"
        cells = source.task(next(each for each in source.points if exercise_of(each) == id))
        task = {"id": id, "number": number, "key": source.on_page.get(name), "variants": ""}
        if bank := source.drills.get(name):
            public = msgspec.json.encode([variant.public for variant in bank.variants])
            task["variants"] = b64encode(gzip.compress(public, mtime=0)).decode()
        if task["key"] and not bank:
            text = Markup().join(prose.html(c, assignment.source.parent, True) for c in cells)
        else:  # its title and points alone
            opening = cells[0].source if cells and cells[0].source.startswith("## ") else f"## {id}"
            text = Markup(prose.OWN.render("\n\n".join(opening.split("\n\n")[:2])))
        tasks.append(task | {"text": text})
    sentences = re.split(r"(?<=\.)(?= [A-Z]|\n)", source.release.cells[0].source.partition("\n")[2])
    conventions = "".join(each for each in sentences if not _ON_CODE.fullmatch(each.strip()))
    return web.render(
        "homework/sheet.html",
        assignment=source.name,
        conventions=Markup(prose.OWN.render(conventions)),
        tasks=tasks,
        in_notebook=not all(task["key"] for task in tasks),
        longest=LONGEST_TEXT,
        style=STYLE,
        script=Markup(web.standalone("bundles/homework.js")),
    )
