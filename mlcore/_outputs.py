"""What resampling takes from a model, ours or scikit-learn's, that may not have met every class."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from typing import Any

import numpy as np

from mlcore import _checks as check
from mlcore._checks import Floats, Indices, Labels
from mlcore._models import Fit, as_decision
from mlcore.metrics import Metric

_LOWEST = -1e300


def fitted(fit: Fit, X: Floats, y: Labels, rows: Indices) -> Any:
    """A fit to these `rows`. It may weight a class that they lack, and its errors name that."""
    context = copy_context()
    context.run(check.OTHER_CLASSES.set, {*np.unique(y).tolist(), *check.OTHER_CLASSES.get(())})
    try:
        return context.run(fit, X[rows], y[rows])
    except ValueError as error:
        if len(np.unique(y[rows])) > 1:
            raise
        raise _lacking(y, rows, "training", error) from error


def measured(metric: Metric, model: Any, X: Floats, y: Labels, rows: Indices) -> float:
    """The `metric` of a model on these `rows`, given the kind of output that it needs."""
    if metric.needs == "labels":
        truth, output = np.asarray(y), model.predict(X[rows])
    else:  # The classes go as numbers, since scikit-learn sorts text in its own way.
        classes, truth = check.distinct(np.asarray(y))
        if (table := class_columns(model, str(metric.needs), X[rows], classes)) is None:
            raise ValueError(f"the metric needs {metric.needs}, but this model gives none")
        output = table[:, 1] if table.shape[1:] == (2,) else table
    try:
        return metric(truth[rows], output)
    except ValueError as error:
        raise _lacking(y, rows, "test", error) from error


def class_columns(model: Any, kind: str, X: Floats, classes: Labels) -> Floats | None:
    """Its "probabilities" (n, K), or its "scores" as a `decision_function`, for these `classes`.

    Probabilities stand in for scores where there are no others.
    """
    names = ["decision_function"] * (kind == "scores") + ["predict_proba"]
    method = next((getattr(model, name) for name in names if hasattr(model, name)), None)
    if method is None:
        return None
    own = getattr(model, "classes", getattr(model, "classes_", classes))
    given = np.asarray(method(X), dtype=float)
    table = np.full((len(X), len(classes)), _LOWEST if kind == "scores" else 0.0)
    places = [classes.tolist().index(label) for label in np.asarray(own).tolist()]
    table[:, places] = given if given.ndim == 2 else np.column_stack([-given, given]) / 2
    return as_decision(table) if kind == "scores" else table


def _lacking(y: Labels, rows: Indices, side: str, error: ValueError) -> ValueError:
    """The `error`, with the class that these `rows` lack, if they lack one."""
    absent = np.setdiff1d(y, y[rows]).tolist()
    if not absent:
        return ValueError(error)
    return ValueError(
        f"{error}. The class {absent[0]!r} has only {np.sum(y == absent[0])} of the {len(y)} rows, "
        f"and a fold has none among its {side} rows: use fewer folds, or measure all the "
        "predictions of out_of_fold together, or collect more of that class"
    )


def vetted(loss: Callable[[Any, Any], float], y: Labels, choosing: bool = False) -> Metric:
    """`loss` with what it declares. It is tried on made-up outputs, and refused if it belies that.

    A plain function declares a loss of labels. The direction matters only for `choosing` a model.
    """
    inner, layers = loss, []
    while isinstance(inner, partial | Metric):
        layers.append(inner)
        inner = inner.func if isinstance(inner, partial) else inner.function
    said = [m for m in (*layers, getattr(inner, "metric", None)) if isinstance(m, Metric)]
    needs = next((m.needs for m in said if m.needs), None)
    metric = Metric(loss, any(m.maximise for m in said), needs or "labels")
    classes, index = check.distinct(np.asarray(y))
    K, cure = len(classes), "declare it as metrics.Metric(function, "

    def value(shift: int) -> float:  # when every row is taken for the class so many places on
        if metric.needs == "labels":
            return _tried(metric, classes[index], classes[(index + shift) % K])
        table = np.eye(K)[(index + shift) % K] * 0.8 + 0.2 / K
        return _tried(metric, index, table[:, 1] if K == 2 else table)

    if needs is None and K == 2 and _reads_scores(metric):
        raise ValueError(
            f"this loss reads its second argument as scores, but would get labels; {cure}needs="
            '"probabilities") or needs="scores", maximise=True; or needs="labels"'
        )
    if needs is None and 1 < K <= 100 and all(value(shift) == 0 for shift in range(K)):
        raise ValueError(
            f"this loss is 0 even if every prediction is wrong; it must test for the labels as "
            f"they are, such as {classes.tolist()[:3]}"
        )
    if choosing and (value(0) < value(1) if metric.maximise else value(0) > value(1)):
        raise ValueError(
            "by this loss wrong predictions beat right ones, so the worst setting would win; "
            f"{cure}maximise={not metric.maximise}, …)"
        )
    return metric


def _reads_scores(metric: Metric) -> bool:
    """Whether it tells good probabilities from bad ones, and is not just a sum of costs."""
    y = np.arange(6) % 2
    misses = np.array([0, 1, 0.25, 0.75, -2])
    found = np.array([_tried(metric, y, y + miss * (1 - 2 * y)) for miss in misses])
    linear = np.isclose(found, found[0] + misses * (found[1] - found[0]))
    return abs(found[2] - found[3]) > 1e-9 and not linear[: 4 if found[0] == 0 else 5].all()


def _tried(metric: Metric, y: Labels, output: Labels) -> float:
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        return float(metric(y, output))
    return np.nan  # It owes nothing to made-up input, and NaN fails every comparison.
