"""Copies of what some steps have set, from one run to the next.

A slow step is kept to save time. One that draws unseeded numbers is kept so that a later cell gets
those that the reader saw.
"""

import pickle
import random
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.cells._steps import Step
from coursekit.cells._uses import GLOBAL_RANDOM

_SLOW = 0.05  # seconds
_MOST_BYTES = 50_000_000


@dataclass(frozen=True)
class _Copy:
    values: bytes
    called: set[str]
    made_from: set[int]


_kept: dict[Hashable, _Copy] = {}


def recall(step: Step, version: Hashable, names: dict[str, Any]) -> set[str] | None:
    """Set its variables, if it was noted with this `version` of `mlcore`, and return `called`."""
    if not (copy := _kept.get((step.key, version))):
        return None
    names |= pickle.loads(copy.values)
    if GLOBAL_RANDOM in step.sets:
        np.random.set_state(names[GLOBAL_RANDOM][0])  # noqa: NPY002
        random.setstate(names[GLOBAL_RANDOM][1])
    return copy.called


def note(
    step: Step, version: Hashable, names: dict[str, Any], called: set[str], seconds: float
) -> bool:
    """Keep what the step has just set, if that is worth it. Returns whether it drew new numbers."""
    if draws := GLOBAL_RANDOM in step.sets:
        names[GLOBAL_RANDOM] = np.random.get_state(), random.getstate()  # noqa: NPY002
    elif seconds < _SLOW or not step.sets:
        return False
    try:
        values = pickle.dumps({name: names[name] for name in sorted(step.sets)})
    except Exception:  # such as a function of the notebook, or an object of the reader's class
        values = b""
    before = _kept.pop((step.key, version), None)
    if redrawn := draws and not (before and before.values == values):
        for key in [key for key, copy in _kept.items() if step.key in copy.made_from]:
            del _kept[key]
    if 0 < len(values) <= _MOST_BYTES:
        _kept[step.key, version] = _Copy(values, called, _made_from(step))
    while sum(len(copy.values) for copy in _kept.values()) > _MOST_BYTES:
        del _kept[next(iter(_kept))]
    return redrawn and before is not None


def _made_from(step: Step) -> set[int]:
    found = list(step.needs)
    for each in found:
        found += each.needs.difference(found)
    return {each.key for each in found}
