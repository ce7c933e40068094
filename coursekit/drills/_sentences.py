"""The answers that are sentences: a proof to put in order, and a short answer."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from string import ascii_uppercase

from coursekit import web
from coursekit.drills._parts import Answer, Asked, Part, Setting


class Order(Answer):
    """A proof. Each keyword is a true line, with the lines that it needs, as in `end="a b"`.

    Every other line of the template is false, and says why after a ✗.
    """

    kind = "order"
    drill_kind = "proof"

    def __init__(self, **needs: str):
        self.value = {line: earlier.replace(",", " ").split() for line, earlier in needs.items()}
        self.slips = {}
        try:
            self.solution = list(TopologicalSorter(self.value).static_order())
        except CycleError as error:
            raise ValueError(f"these lines need each other: {', '.join(error.args[1])}") from None
        if unknown := set(self.solution) - set(needs):
            raise ValueError(f"a line needs {sorted(unknown)}, which the proof does not have")
        if all(set(self.value[line]) <= set(list(needs)[:i]) for i, line in enumerate(needs)):
            self.solution = list(needs)  # the author's order reads best

    def part(self, asked: Asked, setting: Setting) -> Part:
        lines = {name: text.split(" ✗ ") for name, text in asked.slips.items()}
        if odd := {name for name, line in lines.items() if len(line) == 1} ^ set(self.value):
            raise ValueError(f"each of {sorted(odd)} must be either in the Order, or have a ✗")
        names = self.solution
        while [name for name in names if name in self.value] == self.solution and len(names) > 1:
            names = setting.order.sample(list(lines), len(lines))
        texts = [setting.html(lines[name][0]) for name in names]
        flaws = [None if name in self.value else setting.html(lines[name][1]) for name in names]
        needs = [[names.index(line) for line in self.value.get(name, ())] for name in names]
        order = [names.index(name) for name in self.solution]
        flawed = [(text, flaw) for text, flaw in zip(texts, flaws, strict=True) if flaw]
        letters = ascii_uppercase
        return Part(
            label=setting.html(asked.label),
            template="proofs/field.html",
            view={"lines": texts},
            key={"kind": self.kind, "points": len(order), "needs": needs, "flaws": flaws},
            exact=", ".join(letters[i] for i in order),
            notes=[
                "Any order is right in which "
                + "; ".join(
                    f"{letters[i]} follows {' and '.join(letters[j] for j in needs[i])}"
                    for i in order
                    if needs[i]
                )
                + "."
            ],
            shown=web.render(
                "proofs/solved.html", lines=[(letters[i], texts[i]) for i in order], flawed=flawed
            ),
        )


class Written(Answer):
    """A few sentences, which the reader marks by the template's ✓ lines, at one point each."""

    kind = "written"
    drill_kind = "explain"

    def __init__(self) -> None:
        self.value, self.slips = "", {}

    def part(self, asked: Asked, setting: Setting) -> Part:
        if not asked.claims or any(claim[0] != "✓" for claim in asked.claims):
            raise ValueError("a written answer needs its scoring points, each as: - ✓ …")
        scoring: Sequence[str] = [setting.html(claim[1:]) for claim in asked.claims]
        return Part(
            label=setting.html(asked.label),
            template="scoring/field.html",
            view={"scoring": scoring},
            key={"kind": self.kind, "points": len(scoring)},
            exact=f"{len(scoring)} scoring points",
            notes=scoring,
        )
