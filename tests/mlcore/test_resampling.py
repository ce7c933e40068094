from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import model_selection
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from mlcore import datasets, lda, learners, metrics
from mlcore.preprocessing import standardised
from mlcore.resampling import (
    bootstrap,
    bootstrap_interval,
    cross_validate,
    hold_out,
    k_fold,
    learning_curve,
    tuned,
)

LABELS = st.lists(st.sampled_from("abcd"), min_size=6, max_size=60).map(np.array)
IRIS = datasets.iris()


@given(LABELS, st.integers(2, 6), st.booleans())
def test_folds_partition_the_rows_evenly(y, k, stratify):
    splits = k_fold(y, k, stratify=stratify)
    tests = [test for _, test in splits]
    assert sorted(np.concatenate(tests)) == list(range(len(y)))
    assert all(sorted([*train, *test]) == list(range(len(y))) for train, test in splits)
    assert np.ptp([len(test) for test in tests]) <= 1
    if stratify:
        assert all(np.ptp([np.sum(y[test] == c) for test in tests]) <= 1 for c in "abcd")


@given(LABELS, st.floats(0.2, 0.8))
def test_hold_out_keeps_each_class_share(y, fraction):
    train, test = hold_out(y, fraction)
    assert sorted([*train, *test]) == list(range(len(y)))
    assert len(test) == round(fraction * len(y))
    assert all(abs(np.sum(y[test] == c) - np.mean(y == c) * len(test)) <= 1 for c in "abcd")


@pytest.mark.parametrize("y", [IRIS.y, np.linspace(0, 1, 50)])
def test_repeats_differ_and_seeds_reproduce(y):
    def tests(seed):
        return [tuple(test) for _, test in k_fold(y, 5, repeats=3, seed=seed)]

    assert len(set(tests(0))) == 15
    assert tests(0) == tests(0) != tests(1)


def test_the_bootstrap_leaves_out_one_row_in_e():
    splits = bootstrap(IRIS.y, 300)
    assert all(
        len(train) == 150 and set(test) == {*range(150)} - {*train} for train, test in splits
    )
    assert np.mean([len(test) for _, test in splits]) / 150 == pytest.approx(0.367, abs=0.005)
    assert [len(test) for _, test in bootstrap([0, 1], 20)] == [1] * 20


def test_a_scikit_learn_model_and_pandas_go_through():
    index = np.arange(150)[::-1]
    X, y, splits = pd.DataFrame(IRIS.X, index), pd.Series(IRIS.y, index), k_fold(IRIS.y)
    ours = cross_validate(standardised(lambda X, y: SVC().fit(X, y)), X, y, splits)
    theirs = cross_val_score(make_pipeline(StandardScaler(), SVC()), X, y, cv=splits)
    np.testing.assert_allclose(ours, 1 - theirs)


def test_tuning_agrees_with_a_grid_search():
    grid = [0.01, 0.1, 10]
    ours = tuned({C: SVC(C=C).fit for C in grid})(IRIS.X, IRIS.y)
    theirs = GridSearchCV(SVC(), {"C": grid}, cv=k_fold(IRIS.y)).fit(IRIS.X, IRIS.y)
    assert ours.best == theirs.best_params_["C"]
    np.testing.assert_allclose([*ours.errors.values()], 1 - theirs.cv_results_["mean_test_score"])
    np.testing.assert_allclose(ours.decision_function(IRIS.X), theirs.decision_function(IRIS.X))


def test_tuning_finds_the_degree_of_a_polynomial():
    X = np.linspace(-1, 1, 40)[:, None]
    y = X[:, 0] ** 3 + np.random.default_rng(0).normal(0, 0.1, 40)
    fits = {q: partial(learners.polynomial, degree=q) for q in (1, 3, 20)}
    assert tuned(fits, loss=metrics.mean_squared_error)(X, y).best == 3


def test_on_noise_the_best_score_flatters_but_the_nested_one_does_not():
    def on_feature(j):
        def fit(X, y):
            model = learners.nearest_mean(X[:, [j]], y)
            return SimpleNamespace(predict=lambda X: model.predict(X[:, [j]]))

        return fit

    rng, y = np.random.default_rng(0), np.arange(40) % 2
    fit, best, nested = tuned({j: on_feature(j) for j in range(15)}, k=3), [], []
    for X in rng.normal(size=(15, 40, 15)):
        best.append(min(fit(X, y).errors.values()))
        nested.append(cross_validate(fit, X, y, k_fold(y, 3)).mean())
    assert np.mean(best) < 0.4
    assert np.mean(nested) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: k_fold([0, 1], 3), "at least 3 rows"),
        (lambda: k_fold([0, 1], 1), "k must"),
        (lambda: hold_out([0, 1], 0.1), "one side empty"),
        (lambda: hold_out([0, 1], 25), "test_fraction"),
        (lambda: bootstrap([0]), "length of y"),
        (lambda: tuned({}), "fits must"),
        (lambda: tuned([learners.nearest_mean]), "fits must"),
    ],
)
def test_bad_settings_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("splits", [5, [], hold_out(IRIS.y), k_fold(range(200)), [([0, 60], [])]])
def test_bad_splits_are_explained(splits):
    with pytest.raises(ValueError, match="splits must be a list"):
        cross_validate(learners.nearest_mean, IRIS.X, IRIS.y, splits)


def rows_fitted(y, splits, sizes, **options):
    """The training rows of each fit that a learning curve makes."""
    seen = []

    def spy(X, labels):
        seen.append(X[:, 0].astype(int))
        return SimpleNamespace(predict=lambda Z: np.full(len(Z), labels[0]))

    learning_curve(spy, np.arange(len(y))[:, None], y, splits, sizes, **options)
    return seen


def test_a_learning_curve_agrees_with_scikit_learn_on_the_same_rows():
    X, y, splits, sizes = IRIS.X, IRIS.y, k_fold(IRIS.y, 3), [9, 30, 100]
    curve = learning_curve(SVC().fit, X, y, splits, sizes)
    used = rows_fitted(y, splits, sizes)
    assert curve.sizes.tolist() == sizes
    for i, size in enumerate(sizes):
        cv = [(rows, test) for rows, (_, test) in zip(used[i::3], splits, strict=True)]
        _, train, test = model_selection.learning_curve(SVC(), X, y, train_sizes=[size], cv=cv)
        np.testing.assert_allclose([curve.train[i], curve.test[i]], 1 - np.vstack([train, test]))
    np.testing.assert_array_equal(curve.test[-1], cross_validate(SVC().fit, X, y, splits))


@given(LABELS.map(np.sort))
def test_learning_sets_are_nested_and_stratified_though_the_labels_are_sorted(y):
    train, test = hold_out(y)
    classes, counts = np.unique(y[train], return_counts=True)
    used = rows_fitted(y, [(train, test)], range(1, len(train) + 1))
    for size, rows in enumerate(used, 1):
        assert len(set(rows)) == size
        assert set(rows) <= set(used[min(size, len(used) - 1)]) <= set(train)
        assert len(set(y[rows])) == min(size, len(classes))
        taken = np.sum(y[rows] == classes[:, None], axis=1)
        assert np.all(taken < size * counts / len(train) + 1)


def test_a_learning_curve_starts_from_two_rows_of_each_class():
    curve = learning_curve(lda.fit, IRIS.X, IRIS.y, iter(k_fold(IRIS.y)), [6, 120])
    assert curve.train.shape == curve.test.shape == (2, 5)
    assert curve.test[0].mean() > 0.05 > curve.test[1].mean()


@pytest.mark.parametrize("stratify", [True, False])
def test_the_seed_chooses_the_learning_sets(stratify):
    splits = [hold_out(IRIS.y)]
    a, b, c = (rows_fitted(IRIS.y, splits, [20], stratify=stratify, seed=s) for s in (0, 0, 1))
    assert a[0].tolist() == b[0].tolist() != c[0].tolist()


def test_the_learning_curve_of_a_mean_is_the_known_one():
    def mean(X, y):
        return SimpleNamespace(predict=lambda Z: np.full(len(Z), y.mean()))

    y, n = np.sort(np.random.default_rng(0).normal(size=400)), np.array([2, 5])
    splits = k_fold(y, repeats=200, stratify=False)
    curve = learning_curve(
        mean, y[:, None], y, splits, n, metrics.mean_squared_error, stratify=False
    )
    assert curve.train.mean(axis=1) == pytest.approx(y.var() * (1 - 1 / n), rel=0.15)
    assert curve.test.mean(axis=1) == pytest.approx(y.var() * (1 + 1 / n), rel=0.06)


@pytest.mark.parametrize("sizes", [[0], [121], [0.1, 0.5, 1.0], [], 10, [np.nan]])
def test_bad_sizes_are_named(sizes):
    with pytest.raises(ValueError, match="sizes"):
        learning_curve(lda.fit, IRIS.X, IRIS.y, k_fold(IRIS.y), sizes)


def test_the_bootstrap_interval_agrees_with_scipy():
    x = np.random.default_rng(0).exponential(size=40)
    options = {"method": "percentile", "confidence_level": 0.8, "random_state": 1}
    expected = tuple(stats.bootstrap([x], np.mean, **options).confidence_interval)
    interval = bootstrap_interval(np.mean, x, confidence=0.8, repeats=5000)
    assert interval == pytest.approx(expected, abs=0.02)
    assert interval == bootstrap_interval(np.mean, x, confidence=0.8, repeats=5000)
    assert interval != bootstrap_interval(np.mean, x, confidence=0.8, repeats=5000, seed=1)


def test_the_bootstrap_interval_of_an_error_rate_is_binomial():
    y = pd.Series(["cat", "dog"] * 50, index=range(100, 0, -1))
    pred = ["dog", "cat"] * 10 + ["cat", "dog"] * 40
    expected = stats.binom.ppf([0.025, 0.975], 100, 0.2) / 100
    assert bootstrap_interval(metrics.error_rate, y, pred) == pytest.approx(expected, abs=0.011)
    with pytest.raises(ValueError, match=r"clopper_pearson_interval\(errors, 100\)"):
        bootstrap_interval(metrics.error_rate, y, y, repeats=50)


def test_the_bootstrap_interval_passes_over_the_few_resamples_that_miss_a_rare_class():
    y = np.arange(200) < 5
    scores = y + np.random.default_rng(0).normal(size=200)
    low, high = bootstrap_interval(metrics.roc_auc, y, scores, repeats=600)
    assert 0 < low < metrics.roc_auc(y, scores) < high <= 1


def test_the_bootstrap_interval_keeps_the_rows_of_a_matrix_whole():
    def gap(X, total):
        return abs(X.sum(axis=1) - total).max() + 1e-9 * total.mean()

    assert bootstrap_interval(gap, IRIS.X, IRIS.X.sum(axis=1), repeats=50)[1] < 1e-7


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((np.mean,), {}, "samples must be"),
        ((np.mean, [1]), {}, "at least 2"),
        ((np.mean, [1, 2], 0.9), {}, "one length"),
        ((metrics.accuracy, [0, 1], [0, 1, 1]), {}, "one length"),
        ((0.5, [1, 2]), {}, "must be a function"),
        (([1, 2], np.mean), {}, "comes before the samples"),
        ((metrics.error_rate, ["a", "b", np.nan], ["a", "b", "b"]), {}, "missing labels"),
        ((np.sort, [1, 2]), {}, "one number"),
        ((np.mean, [1, np.nan]), {}, "NaN"),
        ((np.mean, [1, 2]), {"confidence": 95}, "confidence"),
        ((np.mean, [1, 2]), {"repeats": 0}, "repeats"),
        ((metrics.roc_auc, [0, 0, 1], [1, 2, 3]), {}, "no value on .* rare class"),
    ],
)
def test_bad_input_to_the_bootstrap_interval_is_named(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        bootstrap_interval(*arguments, **options)
