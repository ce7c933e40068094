"""How many notebooks the build and the grader run side by side."""

import os

_MOST_KERNELS = 4


def kernels_at_once() -> int:
    """One for each core that this process may use, up to a limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_KERNELS)
