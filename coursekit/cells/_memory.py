"""Copies of what some steps have set, from one run to the next.

A slow step is kept to save time. One that draws unseeded numbers is kept so that a later cell gets
those that the reader saw.
"""

import pickle
import random
from collections.abc import Hashable
from typing import Any

import numpy as np

from coursekit.cells._steps import Step
from coursekit.cells._uses import GLOBAL_RANDOM

_SLOW = 0.05  # seconds
_MOST_BYTES = 50_000_000

_kept: dict[Hashable, tuple[bytes, set[str]]] = {}


def recall(step: Step, version: Hashable, names: dict[str, Any]) -> set[str] | None:
    """Set its variables, if it was noted with this `version` of `mlcore`, and return `called`."""
    if (step.key, version) not in _kept:
        return None
    values, called = _kept[step.key, version]
    names |= pickle.loads(values)
    if GLOBAL_RANDOM in step.sets:
        np.random.set_state(names[GLOBAL_RANDOM][0])  # noqa: NPY002
        random.setstate(names[GLOBAL_RANDOM][1])
    return called


def note(
    step: Step, version: Hashable, names: dict[str, Any], called: set[str], seconds: float
) -> None:
    """Keep what the step has just set, if that is worth it and possible."""
    key = step.key, version
    if GLOBAL_RANDOM in step.sets:
        names[GLOBAL_RANDOM] = np.random.get_state(), random.getstate()  # noqa: NPY002
    elif seconds < _SLOW or step.shares_memory or not step.sets:  # a copy would share nothing
        return
    try:
        values = pickle.dumps({name: names[name] for name in sorted(step.sets)})
    except Exception:  # such as a function of the notebook, or an object of the reader's class
        return
    differs = key in _kept and _kept[key][0] != values  # then so may all that was made of them
    if differs or len(values) + sum(len(other) for other, _ in _kept.values()) > _MOST_BYTES:
        _kept.clear()
    if len(values) <= _MOST_BYTES:
        _kept[key] = values, called
