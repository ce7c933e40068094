"""Which drills and questions a paper has."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from coursekit.content.files import CHAPTERS, PRACTICE, ROOT
from coursekit.drills import _notebook, _questions
from coursekit.drills._drill import Drill
from coursekit.drills._proofreading import proofread
from coursekit.drills._questions import Question
from coursekit.drills.mixes import MIXES, NAMES, STANDARD

Item = Drill | Question
_PLURALS = "questions", "calculations", "derivations", "proofs", "sketches", "short_answers"
_GROUPS = dict(zip(_PLURALS, NAMES, strict=True))


def chosen(wanted: Sequence[str], seed: str) -> list[Item]:
    """A mix from the chapters that are named alone, and then all else in the order asked for."""
    piles: dict[str, list[Item]] = {}
    named: dict[tuple[Path, str, str], Item] = {}
    for request in wanted:
        source, _, name = request.rpartition(":")
        if not (source and name.isidentifier()):
            source, name = request, ""
        path, offered = items(source)
        if source in CHAPTERS and not name:
            piles[source] = [item for item in offered if not item.section.startswith("Second")]
            continue
        for item in _named(source, name or "all", offered):
            if source not in CHAPTERS and isinstance(item, Drill):
                proofread(item)
            named[path, item.kind, item.name] = item
    rng = Random(f"mix {seed}".encode(errors="surrogateescape"))
    return _mix(list(piles.values()), list(named.values()), rng) + list(named.values())


def items(source: str) -> tuple[Path, list[Item]]:
    if source in CHAPTERS:
        path = ROOT / PRACTICE / f"{source}.ipynb"
        questions = _questions.load(ROOT / "chapters" / f"{source}.ipynb")
    elif (path := Path(source)).suffix == ".ipynb":
        questions = _questions.load(path)
    else:
        raise ValueError(f"there is no chapter {source!r}; use {', '.join(CHAPTERS)}")
    return path.resolve(), [*questions, *_notebook.load(path)]


def _named(source: str, name: str, items: list[Item]) -> list[Item]:
    drills: list[Item] = [item for item in items if item.kind != "question"]
    groups = {"all": drills} | {g: [i for i in items if i.kind == k] for g, k in _GROUPS.items()}
    offered = {group: found for group, found in groups.items() if found}
    named = {drill.name: [drill] for drill in drills}
    if name not in named | offered:
        wanted = "drills" if name == "all" else name if name in groups else f"drill {name}"
        has = ", ".join([*named, *offered]) or "nothing to set"
        raise ValueError(f"{source} has no {wanted}; it has: {has}")
    return (offered | named)[name]


def _mix(piles: list[list[Item]], named: list[Item], rng: Random) -> list[Item]:
    """The chapters take turns, from one kind to the next too, so that each has its share.

    The long tasks are drawn first, since they give most away.
    """
    turns = [rng.sample(pile, len(pile)) for pile in rng.sample(piles, len(piles))]
    mix: list[Item] = []
    for kind in sorted(NAMES, key=lambda kind: kind not in ("derivation", "proof")):
        for _ in range(MIXES[STANDARD][kind]):
            offers = ((pile, item) for pile in turns for item in pile if item.kind == kind)
            for pile, item in offers:
                if not any(_clash(item, other) for other in [*named, *mix]):
                    mix.append(item)
                    turns = [other for other in turns if other is not pile] + [pile]
                    break
    return sorted(mix, key=lambda item: list(NAMES).index(item.kind))


def _clash(first: Item, second: Item) -> bool:
    """Whether they are the same task, or one would give away an answer of the other."""
    return first.name in (second.name, *second.apart) or second.name in first.apart
