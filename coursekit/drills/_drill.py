"""A drill: its words, its function, and the variants that the two make."""

import functools
import hashlib
import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from coursekit.drills import prose
from coursekit.drills._formulas import POINTS, Formula
from coursekit.drills._markup import Task, Variant
from coursekit.drills._parts import Answer, Asked, Setting

STORED = 30
"""How many variants the site has of a drill whose numbers vary."""
_MOST_DRAWS, _MOST_REPEATS = 20_000, 400  # in a row

Numbers = dict[str, Any]
Draw = Callable[..., Numbers | None]


class Exhausted(ValueError):
    """A drill has no more numbers that differ."""


@dataclass(frozen=True)
class Drill:
    """`section` is the heading, as a link writes it, under which the chapter teaches this.

    An exam's mix keeps it `apart` from the drills and questions of those names.
    """

    name: str
    draw: Draw
    title: str
    section: str
    question: str
    asked: dict[str, Asked]
    steps: str
    apart: tuple[str, ...]

    @functools.cached_property
    def kind(self) -> str:
        """A "calculation", or the other kind that one of its answers makes it."""
        answers = self.answers(next(self._draws("its kind"))).values()
        kinds = {answer.drill_kind for answer in answers} - {"calculation"}
        if len(kinds) > 1 or (kinds - {"sketch"} and len({a.kind for a in answers}) > 1):
            raise ValueError(f"{self.name}: a Formula, Order or Written goes only with its like")
        return kinds.pop() if kinds else "calculation"

    @property
    def varies(self) -> bool:
        """Whether its question has numbers to change."""
        texts = [self.question, *(asked.label for asked in self.asked.values())]
        return self.kind == "sketch" or bool(prose.gaps("".join(texts)))

    def numbers(self, seed: str, but: Iterable[Numbers] = ()) -> Iterator[Numbers]:
        """What the function returns, for ever. If it varies, none repeats or is one of `but`."""
        if self.varies:
            if self.kind == "derivation":
                raise ValueError(f"{self.name}: a derivation has symbols, and no gaps")
            yield from self._draws(seed, seen=set(map(self._wording, but)))
        stream = self._draws(seed)
        while draws := list(islice(stream, POINTS)):
            yield {
                name: value.across(name, draws) if isinstance(value, Formula) else value
                for name, value in draws[0].items()
            }

    def stored(self) -> list[Numbers]:
        """The numbers of the site's variants. Those that readers' records know come first."""
        first = []
        if "released" in inspect.signature(self.draw).parameters:
            first = replace(self, draw=lambda rng: self.draw(rng, released=True)).stored()
        return first + list(islice(self.numbers("the site", first), STORED if self.varies else 1))

    def answers(self, drawn: Numbers) -> dict[str, Answer]:
        """In the template's order."""
        found = {name: value for name, value in drawn.items() if isinstance(value, Answer)}
        if odd := found.keys() ^ self.asked.keys():
            raise ValueError(
                f"{self.name}: the template and the function differ in {sorted(odd)}; "
                "each answer needs its line, and a value such as Number(…) or Written()"
            )
        for name, answer in found.items():
            if odd := answer.slips.keys() - self.asked[name].slips.keys():
                raise ValueError(f"{self.name}: the template has no words for {sorted(odd)}")
        return {name: found[name] for name in self.asked}

    def task(self, drawn: Numbers, seed: str = "the site") -> Task:
        """The question, the answers and the steps in these numbers. `seed` orders what is mixed."""

        def line(template: str) -> str:
            return prose.html(self._filled(template, drawn), inline=True)

        setting, answers = Setting(drawn, line, Random(f"{self.name} {seed}")), self.answers(drawn)
        with naming(self.name):
            parts = [answer.part(self.asked[name], setting) for name, answer in answers.items()]
            question, steps = (self._filled(text, drawn) for text in (self.question, self.steps))
            return Task(prose.html(question), parts, prose.html(steps))

    def variant(self, drawn: Numbers) -> Variant:
        """As a page sets it."""
        return self.task(drawn).variant()

    def _draws(self, seed: str, seen: set[str] | None = None) -> Iterator[Numbers]:
        digest = hashlib.sha256(f"{self.name} {seed}".encode(errors="surrogateescape")).digest()
        rng, failures = np.random.default_rng(list(digest)), 0
        while (failures := failures + 1) < _MOST_DRAWS:
            with naming(self.name):
                drawn = self.draw(rng)
                if not isinstance(drawn, dict | None):
                    raise ValueError("the function must return a dict, such as dict(answer=…)")
            if drawn is None or not all(a.is_telling() for a in self.answers(drawn).values()):
                continue
            if seen is not None:
                if (wording := self._wording(drawn)) in seen:
                    failures += _MOST_DRAWS // _MOST_REPEATS
                    continue
                seen.add(wording)
            failures = 0
            yield drawn
        if not seen:
            raise ValueError(f"{self.name}: every draw is None, or has a slip too near its answer")
        raise Exhausted(f"the drill {self.name} has no more than {len(seen)} different questions")

    def _wording(self, drawn: Numbers) -> str:
        labels = (asked.label for asked in self.asked.values())
        backdrops = (answer.backdrop() for answer in self.answers(drawn).values())
        return self._filled("\n".join([self.question, *labels]), drawn) + "".join(backdrops)

    def _filled(self, template: str, drawn: Numbers) -> str:
        values = {name: v.value if isinstance(v, Answer) else v for name, v in drawn.items()}
        with naming(self.name):
            return prose.filled(template, values)


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Whatever goes wrong in an author's code becomes a ValueError that says where."""
    try:
        yield
    except Exception as error:
        kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
        raise ValueError(f"{place}: {kind}{str(error).removeprefix(f'{place}: ')}") from error


_CELL = re.compile(
    r"#+ (?P<title>[^\n]+)(?P<opening>.*?)</summary>\s*"
    r"(?P<question>.*?)\n\n---\n\n(?P<asked>- .*?)\n\n---\n\n(?P<steps>.*?)\s*</details>\s*",
    re.S,
)


def parse(draw: Draw, cell: str) -> Drill:
    """Join a function to the Markdown cell that has its words."""
    name = draw.__name__
    if not (parts := _CELL.fullmatch(cell)):
        raise ValueError(
            f"the cell drill-{name} needs a heading, and a fold "
            "with the question, the answers and the steps between lines of ---"
        )
    asked: dict[str, Asked] = {}
    for line in parts["asked"].splitlines():
        if found := re.fullmatch(r"- `(\w+)` (.+)", line):
            last = asked[found[1]] = Asked(found[2])
        elif asked and (found := re.fullmatch(r" +- `(\w+)` (.+)", line)):
            last.slips[found[1]] = found[2]
        elif asked and (found := re.fullmatch(r" +\d+\. (.+)", line)):
            last.options.append(found[1])
        elif asked and (found := re.fullmatch(r" +- ([✓✗] .+)", line)):
            last.claims.append(found[1])
        elif asked and (found := re.fullmatch(r" +- = (.+)", line)):
            last.model = found[1]
        else:
            raise ValueError(
                f"{name}: this is no answer, slip or option, nor starts with ✓, ✗ or =: {line!r}"
            )
    title, opening, question, steps = parts.group("title", "opening", "question", "steps")
    section = [*re.findall(r"\.ipynb#([^)]+)\)", opening), ""][0]
    apart = " ".join(re.findall(r"<!-- apart from (.*?) -->", opening)).split()
    return Drill(name, draw, title, section, question, asked, steps, tuple(apart))
