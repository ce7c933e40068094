"""Scales a paper to a total, in marks that can be awarded."""

from collections.abc import Sequence
from math import ceil, floor

_REACH = 2  # halves by which a task's unit may differ from the fair one


def units(own: Sequence[int], alike: Sequence[bool], total: int) -> list[float]:
    """What one of each task's `own` points becomes: a multiple of ½, as even as the `total` allows.

    The tasks that are `alike`, such as quick questions, get the same.
    """
    sizes = [size for size, same in zip(own, alike, strict=True) if not same]
    sizes.append(sum(own) - sum(sizes))
    fair = 2 * total / sum(own)
    choices = range(max(1, ceil(fair - _REACH)), floor(fair + _REACH) + 1)
    best: dict[int, tuple[float, list[int]]] = {0: (0, [])}  # by the halves so far
    for size in sizes:
        ways = [
            (halves + size * unit, (unevenness + size * (unit - fair) ** 2, [*chosen, unit]))
            for halves, (unevenness, chosen) in best.items()
            for unit in choices
        ]
        best = dict(sorted(ways, key=lambda way: way[1], reverse=True))  # the last, least, stays
    if 2 * total not in best:
        whole = sorted((h // 2 for h in best if h % 2 == 0), key=lambda near: abs(near - total))
        nearest = " or ".join(map(str, sorted(whole[:2]))) or sum(own)
        raise ValueError(f"--points {total} cannot be shared out in halves here; try {nearest}")
    *others, shared = best[2 * total][1]
    return [(shared if same else others.pop(0)) / 2 for same in alike]
