"""Validation, done once where data enters. Every message names the argument at fault."""

import math
from collections.abc import Mapping
from contextvars import ContextVar
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Labels = NDArray[Any]
Seed = int | np.random.Generator
ClassWeight = Literal["balanced"] | Mapping[Any, float] | None

# What a fit cannot see from its own rows, and needs in order to judge a `class_weight`.
OTHER_CLASSES: ContextVar[set[Any]] = ContextVar("the classes of the data that is being split")
IN_CONTEST: ContextVar[bool] = ContextVar("whether the labels are the two sides of a contest")
NO_DICT = (
    "class_weight must not be a dict in multiclass, where its keys would name the sides "
    '-1 and +1 of every contest, and not the classes of y; use "balanced"'
)
_SVM = "an SVM takes two; see multiclass"


class ConvergenceWarning(RuntimeWarning):
    """A solver stopped before it reached the accuracy asked of it."""


def numbers(values: ArrayLike, name: str, *, missing: bool = False) -> Floats:
    """`values` as a non-empty array of finite floats, of any shape. `missing` lets NaN through."""
    dense(values, name)
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"it holds {array.dtype} values")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold real numbers in rows of equal length; "
            f"coursekit.tables.from_frame encodes text columns and missing values ({error})"
        ) from None
    if array.size == 0:
        raise ValueError(f"{name} is empty: it has no rows or no columns (shape {array.shape})")
    if not (sound := ~np.isinf(array) if missing else np.isfinite(array)).all():
        where = np.argwhere(~sound)[0].tolist()
        kind = "NaN" if np.isnan(array[tuple(where)]) else "infinity"
        hint = ", or wrap the whole fit in preprocessing.imputed" * ((name, kind) == ("X", "NaN"))
        raise ValueError(f"{name} holds {kind} at index {where}; drop or fill that entry{hint}")
    return array


def matrix(
    X: ArrayLike, name: str = "X", features: int | None = None, *, missing: bool = False
) -> Floats:
    """`X` as finite floats of shape (n, d), with d = `features` if that is given."""
    array = numbers(X, name, missing=missing)
    if array.ndim != 2:
        raise ValueError(
            f"{name} must be a matrix (2-D), but has shape {array.shape}; "
            "use reshape(-1, 1) for one column or reshape(1, -1) for one row"
        )
    if features is not None and array.shape[1] != features:
        raise ValueError(f"{name} has {array.shape[1]} features, but {features} are expected")
    return array


def square(S: ArrayLike, name: str, size: int | None = None) -> Floats:
    """`S` as finite floats of shape (d, d), with d = `size` if that is given."""
    array = numbers(S, name)
    if array.ndim != 2 or array.shape != (size or len(array),) * 2:
        wanted = f"{size} × {size}" if size else "square"
        raise ValueError(f"{name} must be a {wanted} matrix, but has shape {array.shape}")
    return array


def vector(values: ArrayLike, name: str, length: int | None = None) -> Floats:
    """`values` as finite floats of shape (n,), with n = `length` if that is given."""
    return _flat(numbers(values, name), name, length)


def labels(y: ArrayLike, name: str = "y", length: int | None = None) -> Labels:
    """`y` as labels of shape (n,): all numbers or all text, and none missing."""
    dense(y, name)
    array = _flat(np.asarray(y), name, length)
    if array.dtype.kind in "OU" and getattr(y, "dtype", np.dtype(object)).kind != "U":
        # NumPy would turn a NaN among strings into the label "nan", so look at the originals.
        items = np.asarray(y, dtype=object).tolist()
        if not any(all(isinstance(v, kind) for v in items) for kind in (str, (Real, np.bool_))):
            raise ValueError(f"{name} has missing labels (None or NaN) or mixes text and numbers")
        array = np.array(items)
    if array.dtype.kind in "fc" or array.size == 0:
        numbers(array, name)
    return array


def distinct(y: Labels) -> tuple[Labels, Indices]:
    """The sorted labels, and each sample's index among them. "2" comes before "10", as numbers."""
    found, index = np.unique(y, return_inverse=True)
    if (values := _as_numbers(found)) is None or found.dtype.kind != "U":
        return found, index
    order = np.argsort(values, kind="stable")
    return found[order], np.argsort(order)[index]


def could_be_classes(found: Labels, N: int, name: str) -> None:
    """Object if these distinct labels of `N` samples look like an ID or a measurement."""
    K, values = len(found), _as_numbers(found)
    many = K > 0.9 * N if values is None else K > N / 2 or (values % 1).any()
    if K > 15 and many:
        raise ValueError(
            f"{name} has {K} different values in {N} rows, such as {found[K // 2]}, which look "
            "like a measurement or an ID, not like classes; choose another column, or group them. "
            'If they are classes, give them names such as "class 1", and two rows or more each'
        )


def classes(y: ArrayLike, name: str = "y", length: int | None = None) -> tuple[Labels, Indices]:
    """The sorted classes of `y`, at least two, and each sample's index among them."""
    found, index = distinct(labels(y, name, length))
    if len(found) < 2:
        raise ValueError(f"{name} has only one class ({found[0]}); at least two are needed")
    could_be_classes(found, len(index), name)
    return found, index


def two_classes(y: ArrayLike, length: int | None, need: str = _SVM) -> tuple[Labels, Floats]:
    """The two sorted classes of `y`, and `y` as −1 for the first and +1 for the second."""
    found, index = classes(y, length=length)
    if len(found) > 2:
        raise ValueError(f"y has {len(found)} classes, but {need}")
    return found, 2.0 * index - 1


def weights(class_weight: ClassWeight, classes: Labels, index: Indices) -> Floats:
    """Each sample's weight (n,), from `class_weight` and the sample's `index` among `classes`."""
    if class_weight is None:
        return np.ones(len(index))
    if isinstance(class_weight, str) and class_weight == "balanced":
        return (len(index) / (len(classes) * np.bincount(index)))[index]
    if not isinstance(class_weight, Mapping):
        raise ValueError(
            f'class_weight must be "balanced" or a dict from label to weight, not {class_weight!r}'
        )
    if IN_CONTEST.get(False):
        raise ValueError(NO_DICT)
    known = classes.tolist()
    if unknown := [k for k in class_weight if k not in [*known, *OTHER_CLASSES.get(())]]:
        raise ValueError(
            f"class_weight has the label {unknown[0]!r}, but the classes of y are {known}"
        )
    each = [positive(class_weight.get(k, 1), f"class_weight[{k!r}]") for k in known]
    return np.array(each)[index]


def positive(value: float, name: str, *, zero: bool = False, infinite: bool = False) -> float:
    """`value` as a positive finite float; the flags let 0 or infinity through."""
    if isinstance(value, Real):
        number = float(value)
        if 0 < number < math.inf or (zero and number == 0) or (infinite and number == math.inf):
            return number
    kind = ("non-negative" if zero else "positive") + ("" if infinite else " finite")
    raise ValueError(f"{name} must be a {kind} number, not {value!r}")


def fraction(value: float, name: str, *, ends: bool = False) -> float:
    """`value` as a float strictly between 0 and 1; `ends` lets 0 and 1 through."""
    if isinstance(value, Real) and (0 < float(value) < 1 or (ends and value in (0, 1))):
        return float(value)
    raise ValueError(f"{name} must lie {'' if ends else 'strictly '}between 0 and 1, not {value!r}")


def count(value: int, name: str, least: int = 1) -> int:
    """`value` as an integer of at least `least`."""
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")
    return int(value)


def _as_numbers(found: Labels) -> Floats | None:
    """Labels as floats, if every one is a number or the text of one."""
    try:
        if found.dtype.kind == "U":
            found = np.char.replace(found, "−", "-").astype(float)
    except ValueError:
        return None
    return found.astype(float) if found.dtype.kind in "iuf" and np.isfinite(found).all() else None


def dense(values: object, name: str) -> None:
    """Refuse a mask, which `np.asarray` would drop, and a sparse matrix."""
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is sparse, but mlcore needs dense arrays; pass {name}.toarray()")
    if hasattr(values, "filled") and np.ma.is_masked(values):
        raise ValueError(
            f"{name} has masked entries; drop those rows, or give preprocessing.imputed the "
            "features with NaN in their place, as in X.astype(float).filled(np.nan)"
        )


def _flat(array: NDArray[Any], name: str, length: int | None) -> NDArray[Any]:
    if array.ndim != 1:
        raise ValueError(f"{name} must be 1-D, but has shape {array.shape}; try ravel(), or [:, 1]")
    if length is not None and len(array) != length:
        raise ValueError(
            f"{name} has length {len(array)}, but {length} is expected: lengths differ"
        )
    return array
