"""What an exercise notebook imports: the checks, and random numbers from the term's seed."""

from coursekit.exercises import check
from coursekit.exercises._seeds import seeded
from coursekit.exercises.ipython import reserve

__all__ = ["check", "reserve", "seeded"]
