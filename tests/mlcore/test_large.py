"""Many classes, features or rows: the right answer, in memory that does not grow as a square."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlcore import datasets, lda, learners, logistic, losses, resampling
from tests.mlcore.memory import peak_under


def classes_in_noise(n, d, K, apart):
    return datasets.blobs(n, np.random.default_rng(1).normal(0, apart, (K, d)))


@pytest.mark.parametrize(
    ("n", "d", "K", "l2"),
    [(200, 2000, 40, 1), (3000, 30, 100, 1), (3000, 30, 100, 0), (3000, 300, 10, 1)],
)
def test_softmax_forms_no_hessian(n, d, K, l2):
    X, y = classes_in_noise(n, d, K, 0.2)
    with peak_under(megabytes=50):  # the smallest of these Hessians is 59 MB
        model = logistic.fit(X, y, l2)
    Theta = np.column_stack([model.intercept, model.coef])
    assert model.converged
    assert np.abs(losses.softmax_gradient(Theta, X, y, l2)).max() < 1e-3


@pytest.mark.parametrize("distance", [1e6, 1e9])
def test_a_far_outlier_does_not_stop_a_large_softmax_early(distance):
    X, y = classes_in_noise(1500, 30, 70, 0.3)
    plain, far = logistic.fit(X, y, 1), distance * X[:1]
    model = logistic.fit(np.vstack([X, far]), np.append(y, plain.predict(far)), 1)
    assert_allclose(model.coef, plain.coef, atol=1e-4)


def test_partial_separation_is_found_without_a_hessian():
    X, y = classes_in_noise(1500, 40, 60, 0)
    with peak_under(megabytes=40), pytest.raises(logistic.SeparableError):
        logistic.fit(np.column_stack([X, np.arange(1500) == 7]), y)


def test_lda_predicts_a_thousand_classes():
    X, y = classes_in_noise(5000, 50, 1000, 3)
    model = lda.fit(X, y)
    with peak_under(megabytes=25):  # one score for each row and class is 40 MB
        assert_array_equal(model.predict(X), y)


def test_neighbours_among_many_rows():
    X, y = datasets.moons(5000)
    with peak_under(megabytes=20):
        assert_array_equal(learners.nearest_neighbours(X, y).predict(X), y)


def test_leave_one_out_on_many_rows():
    X, y = datasets.moons(1500)
    with peak_under(megabytes=4):  # all the training rows together are 18 MB
        splits = resampling.k_fold(y, len(y))
        errors = resampling.cross_validate(learners.nearest_mean, X, y, splits)
    assert errors.mean() == pytest.approx(
        np.mean(learners.nearest_mean(X, y).predict(X) != y), 0.02
    )
    tests = np.concatenate([test for _, test in splits[:700] + splits[700:]])
    assert sorted(tests) == list(range(1500))
    assert_array_equal(splits[-1][0], np.delete(np.arange(1500), tests[-1]))
