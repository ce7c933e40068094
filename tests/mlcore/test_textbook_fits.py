"""Each `textbook_fit` gives `fit`'s record on ordinary data, and fails where its chapter says."""

import dataclasses
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlcore import ConvergenceWarning, datasets, lda, logistic, svm
from mlcore.kernels import RBF, Linear, Polynomial

IRIS = datasets.iris()


def assert_same_record(module, X, y, *options, tolerance):
    textbook, hardened = module.textbook_fit(X, y, *options), module.fit(X, y, *options)
    assert type(textbook) is type(hardened)
    for name in (field.name for field in dataclasses.fields(hardened) if field.repr):
        ours, expected = getattr(textbook, name), getattr(hardened, name)
        assert np.shape(ours) == np.shape(expected), name
        if np.asarray(expected).dtype.kind == "f":
            assert_allclose(ours, expected, rtol=tolerance, atol=tolerance, err_msg=name)
        else:
            assert_array_equal(ours, expected, err_msg=name)
    assert hasattr(textbook, "coef") == hasattr(hardened, "coef")
    assert_allclose(
        textbook.decision_function(X), hardened.decision_function(X), atol=10 * tolerance
    )


def overlapping(K, d, seed):
    X, y = datasets.blobs(30 * K + 1, np.random.default_rng(seed).normal(0, 0.7, (K, d)), seed=9)
    return (X + 2).tolist(), np.array(list("edcba"))[y].tolist()


@pytest.mark.parametrize("load", [datasets.iris, datasets.wine, datasets.breast_cancer])
def test_lda_on_real_data(load):
    assert_same_record(lda, load().X, load().y, tolerance=1e-7)


@pytest.mark.parametrize(("K", "d"), [(2, 1), (2, 3), (3, 4), (5, 2)])
@pytest.mark.parametrize("seed", range(3))
def test_lda_and_logistic_regression(K, d, seed):
    assert_same_record(lda, *overlapping(K, d, seed), tolerance=1e-9)
    for l2 in 0, 2:
        assert_same_record(logistic, *overlapping(K, d, seed), l2, tolerance=1e-5)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2), RBF(0.5), lambda X, Z: X @ Z.T])
@pytest.mark.parametrize("C", [0.05, 1])
def test_svm(kernel, C):
    X, y = datasets.moons(30)
    assert_same_record(svm, X, np.array(["no", "yes"])[y], C, kernel, tolerance=2e-3)


def test_the_worked_examples():
    model = svm.textbook_fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1], math.inf)
    assert_allclose([*model.alpha, *model.coef, model.intercept], [0.25, 0, 0.25, 0.5, 0.5, -2])
    model = svm.textbook_fit([[1], [3], [1.4], [2.2]], [-1, -1, 1, 1], math.inf, Polynomial(2))
    assert_allclose(model.alpha, [38.28125, 5.6640625, 43.9453125, 0], rtol=1e-5)
    assert svm.textbook_fit([[1], [2]], [-1, 1], 0.1).intercept == pytest.approx(-0.15)
    model = logistic.textbook_fit(IRIS.X[50:], IRIS.y[50:])
    assert model.log_likelihood == pytest.approx(-5.949273, abs=1e-6)


def test_lda_refuses_a_column_repeated_in_other_units():
    with pytest.raises(ValueError, match=r"singular.*lda\.fit"):
        lda.textbook_fit(np.column_stack([IRIS.X, IRIS.X[:, 0] / 2.54]), IRIS.y)


def test_logistic_regression_runs_away_on_separable_classes():
    with pytest.warns(ConvergenceWarning, match="if a minimum exists"):
        model = logistic.textbook_fit([[-2], [-1], [1], [2]], [0, 0, 1, 1])
    assert not model.converged
    assert model.coef[0] > 30


@pytest.mark.parametrize("C", [1e6, math.inf])
def test_smo_gives_up_at_a_large_C(C):
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        assert not svm.textbook_fit(*datasets.moons(30, noise=0.4), C).converged


@pytest.mark.parametrize("module", [lda, logistic, svm])
@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([[0], [math.nan]], [0, 1], "NaN"),
        ([[0], [1]], [0], "length"),
        ([[0], [1]], [0, 0], "one class"),
    ],
)
def test_bad_input_names_its_cause(module, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        module.textbook_fit(X, y)
