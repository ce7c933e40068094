"""A chapter's quick questions, which are Markdown cells with an ID that starts `question-`."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from coursekit import web
from coursekit.drills import _notebook, prose
from coursekit.drills._markup import Task
from coursekit.drills._numbers import Pick
from coursekit.drills._parts import Asked, Setting

_CELL = re.compile(
    r"(?P<stem>[^\n]+)\n\n(?P<options>1\. .*?)\n\n<details>.*?</summary>\s*(?P<reasons>.*?)\s*"
    r"(?:\n\n[^\n]*\[(?P<section>[^\n]+)\]\(#[^\n]+\)\.\s*)?</details>\s*"
    r"(?:<!-- stored as (?P<numbers>[\d ]+) -->\s*)?",
    re.S,
)


@dataclass(frozen=True)
class Question:
    """The heading `section` teaches it. Each of the `reasons` opens with ✓ or ✗.

    A reader's record knows each option by its entry of `numbers`, wherever it is shown.
    """

    name: str
    section: str
    stem: str
    options: list[str]
    reasons: list[str]
    numbers: list[int]
    kind = "question"
    apart = ()

    @property
    def right(self) -> int:
        return [reason[0] for reason in self.reasons].index("✓")

    @property
    def title(self) -> str:
        return self.section.removeprefix("Second reading: ")

    def shuffled(self, seed: str) -> "Question":
        """With its options in another order."""
        order = Random(f"{self.name} {seed}").sample(range(len(self.options)), len(self.options))
        options, reasons = ([texts[i] for i in order] for texts in (self.options, self.reasons))
        return replace(self, options=options, reasons=reasons, numbers=sorted(order))

    def task(self) -> Task:
        """A question is marked as a drill with one pick, whose other options are all slips."""
        options = dict(zip(self.numbers, self.options, strict=True))
        reasons = {str(n): reason[1:] for n, reason in zip(self.numbers, self.reasons, strict=True)}
        right = self.numbers[self.right]
        answer = Pick(right, **{str(n): n for n in self.numbers if n != right})
        asked = Asked(self.stem, [options[n] for n in sorted(options)], reasons)
        part = answer.part(asked, Setting({}, _line, Random()))
        shown = [(number, _line(option)) for number, option in options.items()]
        key = part.key | {"reason": _line(reasons[str(right)])}
        rows = zip(map(_line, self.options), map(_line, reasons.values()), strict=True)
        steps = web.render("drills/reasons.html", rows=rows, right=self.right)
        return Task("", [replace(part, view={"options": shown}, key=key, notes=())], str(steps))


def _line(markdown: str) -> str:
    return prose.html(markdown, inline=True)


def load(path: Path) -> list[Question]:
    """The questions of a notebook, in order."""
    found, section = [], ""
    for name, kind, source in _notebook.cells(path):
        if kind == "markdown" and name.startswith("question-"):
            found.append(_parse(name.removeprefix("question-"), section, source))
        elif kind == "markdown":
            section = [section, *prose.headings(source)][-1]
    return found


def _parse(name: str, above: str, source: str) -> Question:
    if parts := _CELL.fullmatch(source):
        options, reasons = (
            re.split(r"(?:^|\n)\d+\. ", part)[1:] for part in parts.group("options", "reasons")
        )
        in_order = list(range(len(options)))
        numbers = [int(n) - 1 for n in (parts["numbers"] or "").split()] or in_order
        signs = sorted(reason[:1] for reason in reasons)
        if signs == ["✓", *"✗" * (len(options) - 1)] and sorted(numbers) == in_order:
            section = parts["section"] or above
            return Question(name, section, parts["stem"], options, reasons, numbers)
    raise ValueError(
        f"the cell question-{name} needs a question on one line, numbered options, and a fold "
        "with a numbered reason for each: one opens with ✓, and the others with ✗"
    )
