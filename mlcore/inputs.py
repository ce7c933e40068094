"""How every function here reads its input, for code of your own that should accept the same.

Each returns the input in a standard form, or raises a `ValueError` that names the cause.
"""

from mlcore._checks import classes, could_be_classes, distinct, labels, matrix, numbers, vector
from mlcore._columns import aligned, without_rounding

__all__ = [
    "aligned", "classes", "could_be_classes", "distinct", "labels", "matrix", "numbers", "vector",
    "without_rounding",
]  # fmt: skip
