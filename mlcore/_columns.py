"""What the columns of a table have besides their numbers: names, and a precision."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore import _checks as check
from mlcore._checks import Floats

Columns = tuple[str, ...] | None
"""The names of a DataFrame's columns. An array has none."""


def training(X: ArrayLike, *, missing: bool = False) -> tuple[Floats, Columns]:
    """`X` as a matrix to fit to, and its names for the model to keep. `missing` allows NaN."""
    return without_rounding(check.matrix(X, missing=missing), X), _names(X)


def aligned(X: ArrayLike, columns: Columns) -> Any:
    """`X` with its columns in the order of `columns`. Other names are refused."""
    given = _names(X)
    if not columns or not given or given == columns:
        return X
    place = {name: j for j, name in enumerate(given)}
    if len(place) == len(given) == len(columns) and place.keys() == set(columns):
        return np.asarray(X)[:, [place[name] for name in columns]]
    if "".join(given).isdigit() or "".join(columns).isdigit():  # pandas numbers unnamed columns
        return X
    raise ValueError(
        f"X has the columns {list(given)}, but the model was fitted to {list(columns)}; "
        "rename them, or pass X.to_numpy() if they are the same and in the same order"
    )


def without_rounding(X: Floats, source: Any) -> Floats:
    """Where its `source` is float32, make exact each relation, such as x₃ = x₁ + x₂, in `X`.

    A solver would otherwise take the rounding for a feature in tiny units, and weight it hugely.
    """
    types = getattr(source, "dtypes", getattr(source, "dtype", ()))
    single = any(kind == np.float32 for kind in np.ravel(types))
    if not single or len(X) <= X.shape[1] or np.isnan(X).any():
        return X
    size = np.linalg.norm(X, axis=0) + 1e-300
    centred = (X - X.mean(axis=0)) / size
    _, spread, Vt = np.linalg.svd(np.linalg.qr(centred, mode="r"))
    V = Vt[(spread > 1e-13) & (spread < np.finfo(np.float32).eps)].T
    return X - centred @ V @ V.T * size


def _names(X: ArrayLike) -> Columns:
    return tuple(map(str, getattr(X, "columns", ()))) or None
