import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from mlcore import datasets, fisher, lda, losses

# Twelve rows take the scatter's root by QR, and the others by Cholesky if it is safe.
every_path = pytest.mark.parametrize("n, K", [(12, 3), (90, 2), (3000, 4)])
seeds = pytest.mark.parametrize("seed", range(3))


def gaussians(n, K, seed=0, d=4):
    rng = np.random.default_rng(seed)
    y = np.append(np.arange(K), rng.integers(0, K, n - K))
    return (rng.normal(size=(n, d)) + rng.normal(size=(K, d))[y]) @ (np.eye(d) + 0.3), y


def textbook_posterior(X, y, new, shrinkage=0.0, priors=None):
    means = fisher.class_means(X, y)
    covariance = fisher.shrink(fisher.within_scatter(X, y), shrinkage) / (len(X) - len(means))
    W = np.linalg.solve(covariance, means.T)
    priors = np.bincount(y) / len(y) if priors is None else priors
    return losses.softmax(new @ W - np.sum(means.T * W, axis=0) / 2 + np.log(priors))


@pytest.mark.parametrize(
    "load, eigenvalues",
    [
        (datasets.iris, [32.191929, 0.285391]),
        (datasets.wine, [9.081739, 4.128469]),
        (datasets.penguins, [15.019179, 2.323063]),
    ],
)
def test_known_eigenvalues(load, eigenvalues):
    assert_allclose(lda.fit(load().X, load().y).eigenvalues, eigenvalues, atol=1e-6)


@pytest.mark.parametrize("unit", [1, 1e9, 1e-9, 1e200, 1e-200])
def test_iris_in_any_units(unit):
    iris, scale = datasets.iris(), np.array([1, unit, 1, 1])
    model = lda.fit(iris.X * scale, iris.y)
    expected = [-0.829378, -1.534473, 2.201212, 2.810460]
    assert_allclose(model.directions[:, 0] * scale, expected, atol=1e-6)
    assert_array_equal(np.flatnonzero(model.predict(iris.X * scale) != iris.y) + 1, [71, 84, 134])


@pytest.mark.parametrize("load", [datasets.wine, datasets.digits])
def test_directions_agree_with_scikit_learn(load):
    data = load()
    ours, theirs = lda.fit(data.X, data.y), LinearDiscriminantAnalysis().fit(data.X, data.y)
    a, b = ours.transform(data.X), theirs.transform(data.X)
    assert_allclose(np.abs(a / a.std(axis=0)), np.abs(b / b.std(axis=0)), atol=1e-8)
    assert_array_equal(ours.predict(data.X), theirs.predict(data.X))


@pytest.mark.parametrize(
    "n, K, d, shrinkage",
    [
        (12, 3, 4, 0),
        (500, 5, 2, 0),
        (90, 3, 4, 0.3),
        (90, 3, 4, 1),
        (9, 3, 12, 0.1),
        (9, 3, 80, 0.1),
    ],
)
def test_matches_the_textbook_formulas(n, K, d, shrinkage):
    (X, y), (new, _) = gaussians(n, K, d=d), gaussians(20, K, 9, d)
    priors = np.random.default_rng(0).dirichlet(np.ones(K))
    model = lda.fit(X, y, priors, shrinkage)
    S_w, W = fisher.shrink(fisher.within_scatter(X, y), shrinkage), model.directions
    assert W.shape == (d, min(K - 1, d))
    assert_allclose(W.T @ S_w @ W / (n - K), np.eye(W.shape[1]), atol=1e-9)
    assert_allclose(fisher.between_scatter(X, y) @ W, S_w @ W * model.eigenvalues, atol=1e-7)
    expected = textbook_posterior(X, y, new, shrinkage, priors)
    assert_allclose(model.predict_proba(new), expected, atol=1e-9)


def test_equal_priors_choose_the_nearest_projected_centre():
    X, y = gaussians(300, 4)
    model = lda.fit(X, y, priors=[0.25] * 4)
    nearest = cdist(model.transform(X), model.transform(model.means)).argmin(axis=1)
    assert_array_equal(model.predict(X), nearest)


@every_path
@seeds
def test_units_offsets_and_redundant_columns_change_nothing(n, K, seed):
    (X, y), (new, _) = gaussians(n, K, seed), gaussians(30, K, 99)
    rng, plain = np.random.default_rng(seed), lda.fit(X, y)
    scale, shift = 10.0 ** rng.integers(-12, 13, 4), rng.choice([0, 1e3, -1e6], 4)
    for change in (
        lambda X: (X + shift) * scale,
        lambda X: np.column_stack([X, X[:, 0], 2 * X[:, 1], X[:, 2] - X[:, 3]]),
        lambda X: np.column_stack([np.full(len(X), 0.1), X, 0 * X[:, 0]]),
        lambda X: np.column_stack([X, (X + shift) * scale]),
        lambda X: np.column_stack([X, 0.1 * X[:, 0] / X[:, 0], 3 * X[:, 1] + 1e7]),
        lambda X: np.column_stack([X[:, :3], X[:, 0] + 1e-7 * X[:, 3]]),
        lambda X: np.column_stack([X[:, :3], X[:, 0] - X[:, 1] + 1e-7 * X[:, 3]]),
    ):
        model = lda.fit(change(X), y)
        assert_allclose(model.eigenvalues, plain.eigenvalues, rtol=1e-6)
        assert_allclose(model.transform(change(new)), plain.transform(new), atol=1e-5)
        assert_allclose(model.predict_proba(change(new)), plain.predict_proba(new), atol=1e-5)


def test_no_spread_where_it_counts():
    X, y = [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1]], [0, 0, 0, 1, 1, 1]
    model = lda.fit(X, y)
    assert_allclose(model.directions[:, 0] / np.linalg.norm(model.directions), [0, 1], atol=1e-12)
    assert model.eigenvalues[0] == np.inf
    assert_array_equal(model.predict(X), y)


@pytest.mark.parametrize("n", [30, 3000])
@seeds
def test_a_direction_without_spread_leaves_the_others_their_say(n, seed):
    X, y = gaussians(n, 3, seed)
    mix = np.random.default_rng(seed).normal(size=(5, 5))
    marked = np.column_stack([X, y == 2]) @ mix + 1e3
    model = lda.fit(marked, y)
    assert np.isinf(model.eigenvalues).tolist() == [True, False]
    P, rest = model.predict_proba(marked), textbook_posterior(X, y, X)[y < 2, :2]
    assert_array_equal(P[:, 2], y == 2)
    assert_allclose(P[y < 2, :2], rest / rest.sum(axis=1, keepdims=True), atol=1e-5)


@pytest.mark.parametrize("distance", [1e4, 1e8])
def test_a_distant_class_does_not_blur_its_neighbours(distance):
    X, y = gaussians(200, 3)
    rest = textbook_posterior(X, y, X)[y < 2, :2]
    X[y == 2] += distance
    model = lda.fit(X, y)
    assert np.isfinite(model.eigenvalues).all()
    expected = rest / rest.sum(axis=1, keepdims=True)
    assert_allclose(model.predict_proba(X)[y < 2, :2], expected, atol=1e-5)
    assert_array_equal(model.decision_function(X).argmax(axis=1), model.predict(X))


@seeds
@pytest.mark.parametrize("d", [14, 300])
def test_more_features_than_samples(seed, d):
    (X, y), (new, _) = gaussians(15, 3, seed, d), gaussians(30, 3, 99, d)
    scale = 10.0 ** np.random.default_rng(seed).integers(-9, 9, d)
    model = lda.fit(X, y)
    assert_array_equal(model.predict(X), y)
    assert_array_equal(lda.fit(X * scale, y).predict(new * scale), model.predict(new))


def test_a_class_of_one_sample():
    model = lda.fit([[0], [1], [2], [10]], [0, 0, 0, 1])
    assert_array_equal(model.predict([[5.622067], [5.622069]]), [0, 1])


@every_path
@seeds
@pytest.mark.parametrize("shrinkage", [0, 0.4])
def test_tiny_classes_follow_the_textbook(n, K, seed, shrinkage):
    (X, y), (new, _) = gaussians(n, K, seed), gaussians(30, K, 99)
    X, y = np.vstack([X, new[:3]]), np.append(y, [K, K + 1, K + 1])
    expected = textbook_posterior(X, y, new, shrinkage)
    assert_allclose(lda.fit(X, y, shrinkage=shrinkage).predict_proba(new), expected, atol=1e-9)


@every_path
@pytest.mark.parametrize("unit", [1e-200, 1e-9, 1e9, 1e200])
def test_shrinkage_ignores_offsets_and_a_common_unit(n, K, unit):
    X, y = gaussians(n, K)
    expected, moved = textbook_posterior(X, y, X, 0.3), (X + 1e6) * unit
    assert_allclose(lda.fit(moved, y, shrinkage=0.3).predict_proba(moved), expected, atol=1e-7)


@pytest.mark.parametrize("shrinkage", [0, 0.5])
def test_no_spread_at_all(shrinkage):
    X = [[0, 0], [1, 3], [5, 1]]
    assert_array_equal(lda.fit(X, [0, 1, 2], shrinkage=shrinkage).predict(X), [0, 1, 2])
    assert_array_equal(lda.fit(X * 3, [0, 1, 2] * 3, shrinkage=shrinkage).predict(X), [0, 1, 2])


@pytest.mark.parametrize("shrinkage", [0, 0.5])
@pytest.mark.parametrize("x", [[0.1] * 6, [-1, 1, -2, 2, -3, 3]])
def test_uninformative_features_leave_the_priors(x, shrinkage):
    model = lda.fit(np.c_[x], [0, 0, 1, 1, 1, 1], shrinkage=shrinkage)
    assert_allclose(model.predict_proba([[7]]), [[1 / 3, 2 / 3]])


def test_far_points_do_not_overflow():
    X, y = gaussians(60, 3)
    model = lda.fit(X, y)
    assert_array_equal(model.predict_proba(X * 1e200), np.eye(3)[model.predict(X * 1e12)])


def test_priors_may_be_keyed_or_zero():
    data = datasets.penguins()
    shares = pd.Series(data.y).value_counts(normalize=True)  # by size, not in sorted order
    assert_allclose(lda.fit(data.X, data.y, shares).priors, lda.fit(data.X, data.y).priors)
    model = lda.fit(data.X, data.y, [0.5, 0, 0.5])
    assert set(model.predict(data.X)) == set(model.classes[[0, 2]])


def test_lists_and_pandas_give_the_same_fit():
    iris = datasets.iris()
    expected = lda.fit(iris.X, iris.y).predict(iris.X)
    assert_array_equal(iris.X, datasets.iris().X)
    for X, y in [(iris.X.tolist(), iris.y.tolist()), (pd.DataFrame(iris.X), pd.Series(iris.y))]:
        assert_array_equal(lda.fit(X, y).predict(X), expected)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"X": [[0], [np.nan], [2]]}, "NaN"),
        ({"X": [[0], ["a"], [2]]}, "text"),
        ({"X": [[0], [np.inf], [2]]}, "infinity"),
        ({"X": np.empty((0, 1)), "y": []}, "no rows"),
        ({"y": [0, 1]}, "length"),
        ({"y": [1, 1, 1]}, "one class"),
        *[({"priors": p}, "priors") for p in ([1], [0.5, 0.6], [-1, 2], [np.nan, 1], {"a": 1})],
        ({"priors": pd.Series({1: 0.9, 2: 0.1})}, "keyed by"),
        *[({"shrinkage": s}, "shrinkage") for s in (-0.1, 1.1, np.nan, "auto", None)],
    ],
)
def test_malformed_input(change, message):
    with pytest.raises(ValueError, match=message):
        lda.fit(**{"X": [[0], [1], [2]], "y": [0, 0, 1]} | change)


def test_predict_checks_the_number_of_features():
    with pytest.raises(ValueError, match="3 features, but 4"):
        lda.fit(*gaussians(20, 2)).predict([[1, 2, 3]])
