"""What an exam is made of: the same for the site's mock exam and for `coursekit exam`."""

from collections.abc import Mapping
from math import ceil

NAMES = {
    "question": "Question",
    "calculation": "Calculation",
    "derivation": "Derivation",
    "proof": "Proof",
    "sketch": "Sketch",
    "explain": "Short answer",
}
"""Each kind of task, in the order of a paper."""

_MINUTES = dict(zip(NAMES, (1.5, 6, 10, 5, 4, 4), strict=True))

MIXES = {
    size: dict(zip(NAMES, counts, strict=True))
    for size, counts in {
        2: (2, 1, 1, 1, 1, 1),
        4: (4, 3, 2, 1, 2, 2),
        6: (6, 4, 3, 2, 2, 4),
    }.items()
}
"""How many of each kind, by the number under which a reader's record keeps the length."""
STANDARD = 4


def minutes(counts: Mapping[str, int]) -> int:
    """A fair time for so many of each kind, rounded up to five minutes."""
    return 5 * ceil(sum(_MINUTES[kind] * count for kind, count in counts.items()) / 5)
