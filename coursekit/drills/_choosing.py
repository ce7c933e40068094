"""Which drills and questions a paper has, and what each is worth."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from coursekit.content.files import CHAPTERS, PRACTICE, ROOT
from coursekit.drills import _notebook, _questions
from coursekit.drills._drill import Drill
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
        path, items = _items(source)
        if source in CHAPTERS and not name:
            piles[source] = [item for item in items if not item.section.startswith("Second")]
        else:
            named |= {(path, i.kind, i.name): i for i in _named(source, name or "all", items)}
    others = {(kind, name) for _, kind, name in named}
    rest = [
        [item for item in pile if (item.kind, item.name) not in others] for pile in piles.values()
    ]
    return _mix(rest, Random(f"mix {seed}".encode(errors="surrogateescape"))) + list(named.values())


def _items(source: str) -> tuple[Path, list[Item]]:
    if source in CHAPTERS:
        path = ROOT / PRACTICE / f"{source}.ipynb"
        questions = _questions.load(ROOT / "chapters" / f"{source}.ipynb")
    elif (path := Path(source)).suffix == ".ipynb":
        questions = _questions.load(path)
    else:
        raise ValueError(f"there is no chapter {source!r}; use {', '.join(CHAPTERS)}")
    return path.resolve(), [*questions, *_notebook.load(path)]


def _named(source: str, name: str, items: list[Item]) -> list[Item]:
    drills = [item for item in items if item.kind != "question"]
    found = [drill for drill in drills if drill.name == name]
    found = found or (
        drills if name == "all" else [i for i in items if i.kind == _GROUPS.get(name)]
    )
    if not found:
        names = ", ".join(drill.name for drill in drills) or "none"
        raise ValueError(
            f"{source} has no drill {name}; it has: {names}. Or name all, or one of: "
            + ", ".join(_GROUPS)
        )
    return list(found)


def _mix(piles: list[list[Item]], rng: Random) -> list[Item]:
    """The chapters take turns, from one kind to the next too, so that each has its share."""
    turns = [rng.sample(pile, len(pile)) for pile in rng.sample(piles, len(piles))]
    mix: list[Item] = []
    for kind, count in MIXES[STANDARD].items():
        for _ in range(count):
            if offers := [(pile, item) for pile in turns for item in pile if item.kind == kind]:
                fresh = (o for o in offers if all(o[1].title != i.title for i in mix))
                pile, item = next(fresh, offers[0])
                mix.append(item)
                turns = [other for other in turns if other is not pile]
                turns.append([other for other in pile if other is not item])
    return mix


def points(items: Sequence[Item], own: list[list[int]], total: int | None) -> list[list[float]]:
    """Each answer's `own` points, scaled to whole points for a task and halves for an answer."""
    if total is None:
        return [list(map(float, task)) for task in own]
    sums = np.array([sum(task) for task in own])
    quick = np.array([item.kind == "question" for item in items])
    scaled = np.full(
        len(own), max(1, round(total / sums.sum()))
    )  # questions are all worth the same
    shared = ~quick if not quick.all() else quick
    scaled[shared] = _shares(total - scaled[~shared].sum(), sums[shared])
    halves = [_shares(2 * worth, task) for worth, task in zip(scaled, own, strict=True)]
    if min(map(min, halves)) < 1:
        raise ValueError(
            f"--points {total} is too few to give each answer half a point; "
            f"without it, this paper has {sums.sum()}"
        )
    return [[half / 2 for half in task] for task in halves]


def _shares(total: int, weights: Sequence[int] | np.ndarray) -> list[int]:
    """Whole numbers in these proportions, by the largest remainders."""
    shares, remainders = np.divmod(total * np.asarray(weights), sum(weights))
    shares[np.argsort(-remainders, kind="stable")[: total - shares.sum()]] += 1
    return shares.tolist()
