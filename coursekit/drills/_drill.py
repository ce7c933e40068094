"""A drill: its words, its function, and the variants that the two make."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coursekit.drills import _markup, prose
from coursekit.drills._answers import Direction, Number
from coursekit.drills._markup import Variant

STORED = 30
"""How many variants of each drill the site has."""
_MOST_DRAWS = 20_000

Numbers = dict[str, Any]
Draw = Callable[[np.random.Generator], Numbers | None]


@dataclass(frozen=True)
class Asked:
    """The words of one answer."""

    label: str
    options: list[str]
    slips: dict[str, str]


@dataclass(frozen=True)
class Drill:
    """`section` is the heading, as a link writes it, under which the chapter teaches this."""

    draw: Draw
    title: str
    section: str
    question: str
    asked: dict[str, Asked]
    steps: str

    @property
    def name(self) -> str:
        return self.draw.__name__

    def numbers(self, seed: str, but: Iterable[Numbers] = ()) -> Iterator[Numbers]:
        """What the function returns, for ever. No question repeats, or is one of `but`."""
        digest = hashlib.sha256(f"{self.name} {seed}".encode(errors="surrogateescape")).digest()
        rng = np.random.default_rng(list(digest))
        seen, failures = set(map(self._wording, but)), 0
        while (failures := failures + 1) < _MOST_DRAWS:
            drawn = self.draw(rng)
            if drawn is None or not all(a.is_telling() for a in self.answers(drawn).values()):
                continue
            if (wording := self._wording(drawn)) not in seen:
                seen.add(wording)
                failures = 0
                yield drawn
        raise ValueError(f"the drill {self.name} has no more than {len(seen)} different questions")

    def stored(self) -> list[Numbers]:
        """The numbers of the site's variants."""
        stream = self.numbers("the site")
        return [next(stream) for _ in range(STORED)]

    def answers(self, drawn: Numbers) -> dict[str, Number]:
        """In the template's order."""
        found = {name: value for name, value in drawn.items() if isinstance(value, Number)}
        if odd := found.keys() ^ self.asked.keys():
            raise ValueError(f"{self.name}: the template and the function differ in {sorted(odd)}")
        for name, answer in found.items():
            if odd := answer.slips.keys() - self.asked[name].slips.keys():
                raise ValueError(f"{self.name}: the template has no words for {sorted(odd)}")
        return {name: found[name] for name in self.asked}

    def variant(self, drawn: Numbers) -> Variant:
        """The question, the answers and the steps in these numbers."""

        def line(template: str) -> str:
            return prose.html(self._filled(template, drawn), inline=True)

        fields, keys = [], []
        for name, answer in self.answers(drawn).items():
            asked = self.asked[name]
            fields.append((answer, line(asked.label), [line(option) for option in asked.options]))
            keys.append(
                _markup.key(answer, {slip: line(asked.slips[slip]) for slip in answer.slips})
            )
        question, steps = (prose.html(self._filled(t, drawn)) for t in (self.question, self.steps))
        return Variant(task=_markup.task(question, fields), answers=keys, steps=steps)

    def solved(self, drawn: Numbers) -> str:
        """As Markdown for a marker: the question, and each answer with the slips to look for."""
        lines = [self.question, ""]
        for letter, (name, answer) in zip(
            ascii_lowercase, self.answers(drawn).items(), strict=False
        ):
            asked = self.asked[name]

            def shown(value: NDArray, options: list[str] = asked.options) -> str:
                return options[int(value)] if options else f"${prose.written(value)}$"

            scale = ", or any multiple but 0" * isinstance(answer, Direction)
            lines.append(f"- **({letter})** {asked.label} **Answer:** {shown(answer.value)}{scale}")
            lines += [f"  - *If* {shown(v)}: {asked.slips[s]}" for s, v in answer.slips.items()]
        return self._filled("\n".join(lines), drawn)

    def _wording(self, drawn: Numbers) -> str:
        labels = (asked.label for asked in self.asked.values())
        return self._filled("\n".join([self.question, *labels]), drawn)

    def _filled(self, template: str, drawn: Numbers) -> str:
        values = {name: v.value if isinstance(v, Number) else v for name, v in drawn.items()}
        try:
            return prose.filled(template, values)
        except ValueError as error:
            raise ValueError(f"{self.name}: {error}") from None


_CELL = re.compile(
    r"#+ (?P<title>[^\n]+).*?\.ipynb#(?P<section>[^)]+)\).*?</summary>\s*"
    r"(?P<question>.*?)\n\n---\n\n(?P<asked>- .*?)\n\n---\n\n(?P<steps>.*?)\s*</details>\s*",
    re.S,
)


def parse(draw: Draw, cell: str) -> Drill:
    """Join a function to the Markdown cell that has its words."""
    if not (parts := _CELL.fullmatch(cell)):
        raise ValueError(
            f"the cell drill-{draw.__name__} needs a heading, a link to a section, and a fold "
            "with the question, the answers and the steps between lines of ---"
        )
    asked: dict[str, Asked] = {}
    for line in parts["asked"].splitlines():
        if found := re.fullmatch(r"- `(\w+)` (.+)", line):
            last = asked[found[1]] = Asked(found[2], [], {})
        elif asked and (found := re.fullmatch(r" +- `(\w+)` (.+)", line)):
            last.slips[found[1]] = found[2]
        elif asked and (found := re.fullmatch(r" +\d+\. (.+)", line)):
            last.options.append(found[1])
        else:
            raise ValueError(f"{draw.__name__}: this is no answer, slip or option: {line!r}")
    return Drill(draw, parts["title"], parts["section"], parts["question"], asked, parts["steps"])
