"""What the chapters show of `mlcore` is free of checks and types, and is the code that runs."""

import inspect
import re
from dataclasses import astuple, is_dataclass
from functools import partial
from operator import attrgetter

import numpy as np
import pytest

import mlcore
from coursekit import course
from coursekit.interactive.listing import listing
from mlcore import backprop, datasets, kernels, losses

pytestmark = pytest.mark.any_version

RNG = np.random.default_rng(0)
X, Y = datasets.blobs(30, [[0, 0], [1, 1]], seed=1)
SIGNS, THETA = 2.0 * Y - 1, np.array([0.3, -0.7, 0.4])
A, B, G = RNG.normal(size=(2, 3)), RNG.normal(size=(3, 4)), RNG.normal(size=(2, 4))
LOGISTIC = losses.logistic_loss, losses.logistic_gradient, losses.logistic_hessian
CALLS = {
    "metrics.wilson_interval": (7, 40),
    "bias_variance.decompose": (B, G[0], 0.3),
    "significance.mcnemar_from_counts": (12, 5),
    "significance.corrected_t": (G[0], G[1], 0.25),
    "bounds.finite_class_gap": (100, 1000),
    "bounds.vc_gap": (1000, 3),
    "calculus.dY_dW": (A, B),
    "calculus.product_gradients": (G, A, B),
    "backprop.backward": (backprop.random_network(3, 5, 2), B, G),
    "gradcheck.numerical_jacobian": (np.sin, THETA),
    "fisher.discriminants": (A.T @ A, B @ B.T),
    "losses.logistic_loss": (THETA, X, Y, 0.5),
    "losses.logistic_gradient": (THETA, X, Y, 0.5),
    "losses.softmax_jacobian": (THETA,),
    "losses.softmax_gradient": (A, X, Y, 0.5),
    "svm.distance": (X, THETA[1:], 0.3),
    "svm.hinge": (SIGNS, X[:, 0]),
    "svm.subgradient": (X, SIGNS, THETA[1:], 0.3, 2.0),
    "svm.dual_objective": (X @ X.T, SIGNS, X[:, 0] ** 2),
    "svm_solvers.smo_step": (X @ X.T, SIGNS, np.zeros(30), 1.0),
    "kernels.Polynomial.features": (kernels.Polynomial(3, 2), X),
}
# These end by storing their result: the arguments, what is shown of it, and where it is stored.
STORED = {
    "lda.textbook_fit": ((X, Y), "W", lambda model: model.directions),
    "logistic.textbook_fit": ((X, Y, 0.5), "theta[1:]", lambda model: model.coef),
    "svm.textbook_fit": ((X, SIGNS), "alpha", lambda model: model.alpha),
    "descent.newton": (
        (*(partial(f, X=X, y=Y) for f in LOGISTIC), np.zeros(3)),
        "points",
        lambda path: path.points,
    ),
}


def real(name):
    __import__(f"mlcore.{name.split('.')[0]}")
    return attrgetter(name)(mlcore)


def as_shown(function, close=""):
    names = dict(function.__globals__)
    exec(listing((function,)) + close, names)
    return names[function.__name__]


def numbers(value):
    value = astuple(value) if is_dataclass(value) else value
    parts = list(value.values()) if isinstance(value, dict) else value
    return np.hstack([np.ravel(p) for p in (parts if isinstance(parts, tuple | list) else [parts])])


def test_every_function_that_a_chapter_shows_is_tried_here():
    texts = (course.ROOT / "chapters" / f"{name}.ipynb" for name in course.CHAPTERS)
    calls = re.findall(r"show_source\((.*?)\)", "".join(path.read_text("utf-8") for path in texts))
    assert {name for call in calls for name in call.split(", ")} <= {*CALLS, *STORED}


@pytest.mark.parametrize("name", CALLS)
def test_the_lines_that_are_shown_give_the_functions_result(name):
    shown = as_shown(real(name))(*CALLS[name])
    np.testing.assert_allclose(numbers(shown), numbers(real(name)(*CALLS[name])), rtol=1e-12)


@pytest.mark.parametrize("name", STORED)
def test_the_lines_that_are_shown_compute_what_is_stored(name):
    arguments, result, stored = STORED[name]
    shown = as_shown(real(name), f"    return {result}")(*arguments)
    np.testing.assert_array_equal(shown, stored(real(name)(*arguments)))


@pytest.mark.parametrize("name", [*CALLS, *STORED])
def test_it_shows_real_lines_and_no_check_or_type(name):
    text = listing((real(name),))
    assert not re.search(r"\bcheck\b|raise |Any|Floats|ArrayLike|Solution|_record|\) -> ", text)
    source = inspect.getsource(inspect.getmodule(real(name)))
    body = [line for line in text.splitlines() if not re.match(r"def |# From|    # What is", line)]
    assert [line for line in body if line not in source] == []
