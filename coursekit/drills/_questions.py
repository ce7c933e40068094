"""A chapter's quick questions, which are Markdown cells with an ID that starts `question-`."""

import re
from dataclasses import dataclass
from pathlib import Path

from coursekit import web
from coursekit.drills import _markup, _notebook, prose
from coursekit.drills._answers import Pick
from coursekit.drills._markup import Variant

_CELL = re.compile(r"([^\n]+)\n\n(1\. .*?)\n\n<details>.*?</summary>\s*(.*?)\s*</details>\s*", re.S)


@dataclass(frozen=True)
class Question:
    """`section` is the last heading above it. Each of the `reasons` opens with ✓ or ✗."""

    name: str
    section: str
    stem: str
    options: list[str]
    reasons: list[str]

    @property
    def right(self) -> int:
        return [reason[0] for reason in self.reasons].index("✓")

    def variant(self) -> Variant:
        """A question is marked as a drill with one pick, whose other options are all slips."""
        options = [prose.html(option, inline=True) for option in self.options]
        reasons = {str(i): prose.html(r[1:], inline=True) for i, r in enumerate(self.reasons)}
        answer = Pick(self.right, **{i: int(i) for i in reasons if int(i) != self.right})
        rows = zip(options, reasons.values(), strict=True)
        steps = web.render("drills/reasons.html", rows=rows, right=self.right)
        return Variant(
            task=_markup.task("", [(answer, prose.html(self.stem, inline=True), options)]),
            answers=[_markup.key(answer, reasons) | {"reason": reasons[str(self.right)]}],
            steps=str(steps),
        )


def load(path: Path) -> list[Question]:
    """The questions of a notebook, in order."""
    found, section = [], ""
    for name, kind, source in _notebook.cells(path):
        if kind == "markdown" and name.startswith("question-"):
            found.append(_parse(name.removeprefix("question-"), section, source))
        elif kind == "markdown":
            section = [section, *prose.headings(source)][-1]
    return found


def _parse(name: str, section: str, source: str) -> Question:
    if parts := _CELL.fullmatch(source):
        options, reasons = (re.split(r"(?:^|\n)\d+\. ", part)[1:] for part in parts.groups()[1:])
        if sorted(reason[:1] for reason in reasons) == ["✓", *"✗" * (len(options) - 1)]:
            return Question(name, section, parts[1], options, reasons)
    raise ValueError(
        f"the cell question-{name} needs a question on one line, numbered options, and a fold "
        "with a numbered reason for each: one opens with ✓, and the others with ✗"
    )
