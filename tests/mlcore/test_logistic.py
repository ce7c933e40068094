import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

from mlcore import datasets, logistic, losses

EIGHT = np.arange(1.0, 9)[:, None], np.array([0, 0, 1, 0, 1, 0, 1, 1])
# 6,000 rows fill more than one block, and 24 classes are enough to do without the Hessian.
every_path = pytest.mark.parametrize("n, K", [(120, 2), (150, 4), (6000, 2), (6000, 3), (900, 24)])
seeds = pytest.mark.parametrize("seed", range(3))


def noisy(n, K, seed=0, d=4):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)) @ (np.eye(d) + 0.3)
    return X, np.argmax(X @ rng.normal(0, 0.4, (d, K)) + rng.gumbel(size=(n, K)), axis=1)


def theta_of(model):
    return np.insert(model.coef, 0, model.intercept, axis=-1)


def assert_stationary(model, X, y, l2):
    """The textbook gradient vanishes, measured against the terms that must cancel in it."""
    two, index = len(model.classes) == 2, np.searchsorted(model.classes, y)
    gradient = losses.logistic_gradient if two else losses.softmax_gradient
    errors = np.abs(model.predict_proba(X) - np.eye(len(model.classes))[index]).sum(axis=1)
    size = errors @ np.abs(losses.absorb_bias(X)) + 1e-8 * np.abs(losses.absorb_bias(X)).sum(axis=0)
    assert model.converged
    assert np.all(np.abs(gradient(theta_of(model), X, index, l2)) <= 1e-6 * size)


def assert_separable(X, y):
    with pytest.raises(logistic.SeparableError, match=r"separable.*l2"):
        logistic.fit(X, y)


def separable_by_linear_programme(X, y):
    Z, E = losses.absorb_bias(X), np.eye(max(y) + 1)
    margins = np.array([np.kron(E[c] - e, z) for z, c in zip(Z, y, strict=True) for e in E])
    return linprog(-margins.sum(axis=0), -margins, 0 * margins[:, 0], bounds=(-1, 1)).fun < -1e-6


@pytest.mark.parametrize("x", [[0, 1, 1], [0, 0, 1]], ids=["complete", "quasi-complete"])
def test_both_kinds_of_separation_are_refused_by_name(x):
    with pytest.raises(logistic.SeparableError, match="complete separation .* or quasi-complete"):
        logistic.fit(np.c_[x], [0, 1, 1])


def test_virginica_against_versicolor():
    iris = datasets.iris()
    model = logistic.fit(iris.X[50:], iris.y[50:])
    expected = [-42.637804, -2.465220, -6.680887, 9.429385, 18.286137]
    assert_allclose(theta_of(model), expected, atol=1e-6)
    assert model.log_likelihood == pytest.approx(-5.949273, abs=1e-6)
    assert model.classes.tolist() == ["versicolor", "virginica"]
    assert np.sum(model.predict(iris.X[50:]) != iris.y[50:]) == 2


@every_path
@pytest.mark.parametrize("l2", [0, 0.3, 50])
def test_agrees_with_scikit_learn(n, K, l2):
    X, y = noisy(n, K)
    ours = logistic.fit(X, y, l2)
    theirs = LogisticRegression(C=1 / l2 if l2 else np.inf, solver="newton-cg", tol=1e-11).fit(X, y)
    assert_allclose(ours.coef, theirs.coef_.squeeze(), atol=1e-6)
    assert_allclose(ours.intercept, theirs.intercept_.squeeze(), atol=1e-6)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-7)
    assert_array_equal(ours.predict(X), theirs.predict(X))
    assert ours.log_likelihood == pytest.approx(np.log(ours.predict_proba(X)[range(n), y]).sum())
    assert (ours.standard_errors is None) == (K > 2)


@pytest.mark.parametrize(
    "n, d, l2", [(90, 4, 0), (6000, 4, 0), (90, 4, 2), (20, 30, 2), (9, 40, 2)]
)
def test_standard_errors_invert_the_hessian(n, d, l2):
    X, y = noisy(n, 2, d=d)
    X = np.column_stack([X + 3, np.full(n, 0.1), X[:, 0]]) if l2 else X + 3
    model = logistic.fit(X, y, l2)
    H = losses.logistic_hessian(theta_of(model), X, y, l2)
    assert_allclose(model.standard_errors, np.sqrt(np.linalg.inv(H).diagonal()), rtol=1e-6)


def test_undetermined_weights_have_infinite_standard_errors():
    X, y = noisy(90, 2)
    errors = logistic.fit(np.column_stack([X, 2 * X[:, 0], np.full(90, 0.1)]), y).standard_errors
    assert np.isinf(errors[[1, 5, 6]]).all()
    assert_allclose(errors[[0, 2, 3, 4]], logistic.fit(X, y).standard_errors[[0, 2, 3, 4]])


@pytest.mark.parametrize(
    "scale, shift", [(1, 0), (1e6, 0), (1e-6, 0), (1, 1e6), (1, 1e12), (1e200, 0), (1e-200, 0)]
)
def test_eight_points_in_any_units(scale, shift):
    model = logistic.fit(EIGHT[0] * scale + shift, EIGHT[1])
    assert model.log_likelihood == pytest.approx(-4.22479054, abs=1e-8)
    assert model.standard_errors[1] * scale == pytest.approx(
        logistic.fit(*EIGHT).standard_errors[1]
    )


@every_path
@seeds
def test_units_offsets_and_redundant_columns_change_nothing(n, K, seed):
    (X, y), (new, _) = noisy(n, K, seed), noisy(30, K, 99)
    rng = np.random.default_rng(seed)
    scale, shift = 10.0 ** rng.integers(-12, 13, 4), rng.choice([0, 1e3, -1e6], 4)
    expected = logistic.fit(X, y).predict_proba(new)
    for change in (
        lambda X: (X + shift) * scale,
        lambda X: np.column_stack([X, X[:, 0], 2 * X[:, 1], X[:, 2] - X[:, 3]]),
        lambda X: np.column_stack([np.full(len(X), 0.1), X, 0 * X[:, 0]]),
        lambda X: np.column_stack([X, (X + shift) * scale]),
        lambda X: np.column_stack([X, (X[:, 0] + 0.1) / (X[:, 0] + 0.1) * 0.3, 3 * X[:, 1] + 1e7]),
        lambda X: np.column_stack([X[:, :3], X[:, 0] + 1e-8 * X[:, 3]]),
        lambda X: np.column_stack([X[:, :3], X[:, 0] - X[:, 1] + 1e-8 * X[:, 3]]),
    ):
        model = logistic.fit(change(X), y)
        assert model.converged
        assert_allclose(model.predict_proba(change(new)), expected, atol=1e-6)


@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize("y", [[0, 1, 1, 1], [0, 1, 2, 2]])
def test_constant_features_leave_the_class_shares(y, l2):
    model = logistic.fit([[0.1, 0], [0.1, 0], [0.3 - 0.2, 0], [0.1, 0]], y, l2)
    assert_allclose(model.predict_proba([[5, 5]])[0], np.bincount(y) / 4)


@pytest.mark.parametrize("l2", [0, 0.3])
@pytest.mark.parametrize("d", [1, 2, 5])
def test_many_coincident_points_leave_the_class_shares(d, l2):
    model = logistic.fit(np.full((40, d), 0.1), np.arange(40) % 4 == 0, l2)
    assert_allclose(model.predict_proba(np.ones((1, d)))[0], [0.75, 0.25])


def test_separable_cases_with_known_answers():
    assert_separable([[-2], [-1], [1], [2]], [0, 0, 1, 1])
    assert_separable([[-2], [-1], [0], [0], [1], [2]], [0, 0, 0, 1, 1, 1])
    for data in (datasets.breast_cancer(), datasets.iris(), datasets.wine()):
        assert_separable(data.X, data.y)
    model = logistic.fit([[-2], [-1], [1], [2]], [0, 0, 1, 1], l2=1)
    assert model.coef[0] == pytest.approx(1.00659431, abs=1e-8)


@every_path
@seeds
def test_every_kind_of_separation_is_recognised(n, K, seed):
    X, y = noisy(n, K, seed)
    rng, rows = np.random.default_rng(seed), np.arange(n)
    mix, tied = rng.normal(size=(5, 5)), np.round(X[:, 0])
    marked = (y == y[seed]) * 1.0
    for features, labels in (
        (X, np.argmax(X[:, : min(K, 4)], axis=1)),
        (np.column_stack([X, marked + 0.1 * rng.random(n)]), y),
        (np.column_stack([X, rows == 7]), y),
        (np.column_stack([X, marked * (rows < 40)]) @ mix + 1e4, y),
        (np.column_stack([tied, X[:, 1:]]) * 1e-7, np.where(tied == 0, y, tied > 0)),
        (np.vstack([X, np.full(4, 20)]), np.append(y, K)),
    ):
        assert_separable(features, labels)
        assert_stationary(logistic.fit(features, labels, l2=0.5), features, labels, 0.5)


@pytest.mark.parametrize("K, copies", [(2, 1), (3, 1), (2, 1000), (3, 1000)])
def test_separation_matches_a_plain_linear_programme(K, copies):
    rng, verdicts = np.random.default_rng(K), set()
    for _ in range(100 if copies == 1 else 20):
        n = rng.integers(5, 15)
        X, y = rng.integers(-2, 3, (n, 2)), np.arange(n) % K
        verdicts.add(separable := separable_by_linear_programme(X, y))
        X, y = np.tile(X, (copies, 1)), np.tile(y, copies)
        if separable:
            assert_separable(0.1 * X + 0.7, y)
        else:
            assert_stationary(logistic.fit(0.1 * X + 0.7, y), 0.1 * X + 0.7, y, 0)
    assert verdicts == {True, False}


@pytest.mark.parametrize("n", [4, 6000])
@pytest.mark.parametrize("overlap", [1e-2, 1e-5, 1e-8])
def test_the_slightest_overlap_has_a_fit(n, overlap):
    x = np.linspace(-2, 2, n)
    X, y = np.append(x, [overlap, -overlap])[:, None], np.append(x > 0, [False, True])
    model = logistic.fit(X, y)
    assert model.converged
    w = model.coef[0]  # by symmetry b = 0, and the two pulls on w must balance
    assert np.abs(x) @ losses.sigmoid(-w * np.abs(x)) == pytest.approx(
        2 * overlap * losses.sigmoid(w * overlap), rel=1e-5
    )


@pytest.mark.parametrize("n, K", [(120, 2), (150, 4), (6000, 2), (6000, 3)])
@pytest.mark.parametrize("distance", [1e3, 1e6, 1e9])
def test_a_far_outlier_on_the_right_side_changes_nothing(n, K, distance):
    X, y = noisy(n, K)
    plain, far = logistic.fit(X, y), distance * X[:1]
    model = logistic.fit(np.vstack([X, far]), np.append(y, plain.predict(far)))
    assert_allclose(model.coef, plain.coef, atol=1e-5)


@pytest.mark.parametrize("load", [datasets.breast_cancer, datasets.wine, datasets.iris])
@pytest.mark.parametrize("l2", [1e-12, 1e-6, 1, 1e6, 1e15])
def test_any_penalty_on_unscaled_data(load, l2):
    data = load()
    assert_stationary(logistic.fit(data.X, data.y, l2), data.X, data.y, l2)


@every_path
@pytest.mark.parametrize("l2", [1e-10, 1, 1e12])
def test_any_penalty_on_wild_units(n, K, l2):
    X, y = noisy(n, K)
    X = (X + [0, 1e3, 0, 5]) * [1e-6, 1, 1e8, 1e3]
    assert_stationary(logistic.fit(X, y, l2), X, y, l2)


@pytest.mark.parametrize("d", [25, 400])
@pytest.mark.parametrize("K", [2, 3])
def test_more_features_than_samples(d, K):
    X, y = np.random.default_rng(d).normal(size=(20, d)), np.arange(20) % K
    assert_separable(X, y)
    assert_stationary(logistic.fit(X, y, 0.1), X, y, 0.1)


@every_path
@seeds
def test_a_tiny_class_among_the_others_has_a_fit(n, K, seed):
    X, y = noisy(n, K, seed)
    X, y = np.vstack([X, X.mean(axis=0)]), np.append(y, K)
    for labels in (y, y == K):
        assert_stationary(logistic.fit(X, labels), X, labels, 0)


@every_path
@seeds
def test_rare_features_and_heavy_tails_have_a_fit(n, K, seed):
    X, y = noisy(n, K, seed)
    tails = np.random.default_rng(seed).standard_cauchy(n) ** 3
    X = np.column_stack([np.vstack([X, np.zeros((K, 4))]), np.append(tails, np.zeros(K))])
    X, y = np.column_stack([X, np.arange(n + K) >= n]), np.append(y, np.arange(K))
    assert_stationary(logistic.fit(X, y), X, y, 0)


def test_the_penalty_shares_weight_between_copies():
    X, y = noisy(100, 2)
    coef = logistic.fit(np.column_stack([X, 2 * X[:, 0]]), y, 1e-4).coef
    assert coef[4] == pytest.approx(2 * coef[0])


@pytest.mark.parametrize("K", [2, 3])
def test_far_points_do_not_overflow(K):
    X, y = noisy(100, K)
    model = logistic.fit(X, y)
    assert_array_equal(model.predict_proba(X * 1e200), np.eye(K)[model.predict(X * 1e200)])


def test_lists_pandas_and_text_labels_give_the_same_fit():
    X, y = noisy(60, 3)
    names, before = np.array(["a", "b", "c"])[y], X.copy()
    expected = logistic.fit(X, y)
    for features, labels in [
        (X.tolist(), names.tolist()),
        (pd.DataFrame(X), pd.Series(names, dtype="category")),
    ]:
        model = logistic.fit(features, labels)
        assert_allclose(model.coef, expected.coef)
        assert_array_equal(model.predict(features), model.classes[expected.predict(X)])
    assert_array_equal(X, before)


@pytest.mark.parametrize("seed", range(8))
def test_many_classes_at_the_edge_of_separation(seed):
    rng, K, n = np.random.default_rng(seed), 8, 64
    X, y = rng.normal(size=(n, 9)), np.arange(n) % K
    if separable_by_linear_programme(X, y):
        assert_separable(X, y)
    else:
        assert_stationary(logistic.fit(X, y), X, y, 0)


@seeds
def test_a_rare_feature_of_two_far_rows_separates_only_if_they_agree(seed):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.normal(size=300))
    y = 10 * x + rng.logistic(size=300) > 0
    assert_separable(np.column_stack([x, np.isin(x, x[[0, 1]])]), y)
    assert logistic.fit(np.column_stack([x, np.isin(x, x[[0, -1]])]), y).converged


@pytest.mark.parametrize("seed", range(20))
def test_rounding_at_a_large_offset_hides_no_separation(seed):
    X, y = noisy(600, 2, seed, d=1)
    mix = np.random.default_rng(seed).normal(size=(2, 2))
    assert_separable(np.column_stack([X, np.arange(600) == 7]) @ mix + 1e5, y)


def test_one_class_of_many_apart_in_many_dimensions():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(4000, 30)), np.arange(4000) % 10
    assert_separable(np.column_stack([X, (y == 1) + 0.1 * rng.random(4000)]), y)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: logistic.fit([[1], [np.nan]], [0, 1]), "NaN"),
        (lambda: logistic.fit([[1], [np.inf]], [0, 1]), "infinity"),
        (lambda: logistic.fit(np.empty((0, 2)), []), "no rows"),
        (lambda: logistic.fit([[1], [2]], [0, 1, 1]), "length"),
        (lambda: logistic.fit([[1], [2]], [1, 1]), "one class"),
        (lambda: logistic.fit([[1, "a"], [2, "b"]], [0, 1]), "text"),
        (lambda: logistic.fit(*EIGHT, l2=-1), "l2"),
        (lambda: logistic.fit(*EIGHT, l2=np.nan), "l2"),
        (lambda: logistic.fit(*EIGHT).predict([[1, 2]]), "2 features"),
        (lambda: logistic.calibration_curve([0, 1], [0.5, 1.5]), "probabilities"),
        (lambda: logistic.calibration_curve([0, 1, 2], [0, 0, 0]), "two classes"),
    ],
)
def test_malformed_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_calibration_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    p = np.append(rng.uniform(0.4, 1, 200), [0, 0.5, 1])
    y = rng.random(len(p)) < p
    curve = logistic.calibration_curve(np.where(y, "yes", "no"), p)
    assert_allclose([curve.observed, curve.predicted], calibration_curve(y, p, n_bins=10))
    assert curve.counts.sum() == len(p)
