"""Mark one student's answer to a drill, in the numbers that their ID picks."""

import json
from dataclasses import dataclass

from coursekit import web
from coursekit.drills.marker import Node
from coursekit.grading.intake.notebooks import Refused
from coursekit.grading.setting.drills import Bank


@dataclass(frozen=True)
class Marked:
    score: float
    doubt: str
    html: str  # their question, answer and marks, with the worked steps


def mark(node: Node, bank: Bank, student: str, typed: str, points: float) -> Marked:
    """`typed` is the JSON of each part's texts, or empty. The drill is worth `points`."""
    (number,) = node.call("variantOf", [[student, bank.key, len(bank.variants)]])
    variant = bank.variants[number]
    texts = json.loads(typed) if typed else [[""] * part.entries for part in variant.parts]
    if list(map(len, texts)) != [part.entries for part in variant.parts]:
        raise Refused(f"its entries for {bank.id} do not fit the question of the ID {student}")
    texts = [[" ".join(text.split()) for text in each] for each in texts]
    marks = node.call("mark", [[p.key, each] for p, each in zip(variant.parts, texts, strict=True)])
    unit = points / sum(part.points for part in variant.parts)
    values = {"variant": variant, "parts": list(zip(variant.parts, texts, marks, strict=True))}
    results = [each["result"] for each in marks]
    html = web.render("feedback/drill.html", **values, unit=unit, missed=set(results) != {"right"})
    doubt = "an entry could not be read" * ("unreadable" in results)
    return Marked(round(unit * sum(each["score"] for each in marks), 2), doubt, str(html))
