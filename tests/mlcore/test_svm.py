import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from mlcore import ConvergenceWarning, datasets, svm
from mlcore.kernels import RBF, Linear, Polynomial
from tests.mlcore.memory import peak_under


def dot(X, Z):
    """The linear kernel as a stranger's callable, which is solved in the dual."""
    return X @ Z.T


def laplacian(X, Z):
    return np.exp(-cdist(X, Z, "cityblock") / X.shape[1])


# Rows, features and kernel.
PROBLEMS = {
    "linear": (300, 3, Linear()),
    "more features than rows": (20, 40, Linear()),
    "few polynomial features": (80, 2, Polynomial(3)),
    "many polynomial features": (60, 40, Polynomial(2)),
    "few points": (80, 2, RBF(1)),
    "singular Gram matrix": (80, 3, dot),
    "few points on the margin": (500, 2, RBF(1)),
    "many points on the margin": (450, 20, RBF(0.1)),
}


@pytest.fixture(params=[(name, seed) for name in PROBLEMS for seed in (0, 1)], ids=str)
def problem(request):
    name, seed = request.param
    (n, d, kernel), rng = PROBLEMS[name], np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, np.where(X[:, 0] + 0.5 * rng.normal(size=n) > seed / 2, 1, -1), kernel


def assert_optimal(model, X, y, slack=1e-4):
    """The KKT conditions, from the model's predictions and not from its own report."""
    alpha, margins = model.alpha, y * model.decision_function(X)
    assert model.converged
    assert ((alpha >= 0) & (alpha <= model.box)).all()
    assert abs(alpha @ y) <= 1e-9 * alpha.sum()
    assert (margins[alpha < model.box] >= 1 - slack).all()
    assert (margins[alpha > 0] <= 1 + slack).all()


def test_distance_offset_and_margins():
    assert svm.distance([4, 1], [2, 3], -6) == approx(5 / math.sqrt(13))
    assert svm.distance([[3, 0], [0, 0]], [2, 3], -6) == approx([0, 6 / math.sqrt(13)])
    assert svm.offset([4, 1], [2, 3], -6) == approx([10 / 13, 15 / 13])
    assert svm.offset([[4, 1], [0, 0]], [2, 3], -6)[1] == approx([-12 / 13, -18 / 13])
    assert (svm.margin([3, 4]), svm.margin([0, 0])) == (0.4, math.inf)
    assert svm.geometric_margin([[1], [4]], [-1, 1], [2], -4) == 1
    assert svm.geometric_margin([[1], [4]], [1, 1], [2], -4) == -1


def test_hinge_and_primal():
    assert svm.hinge(-1, [0.5, -1.2]).tolist() == [1.5, 0]
    assert svm.hinge([-1, 1], 0.5).tolist() == [1.5, 0.5]
    assert svm.primal_objective([[0.25], [-0.6]], [-1, -1], [2], 0, C=10) == 2 + 15


def test_subgradient_is_the_gradient_away_from_kinks():
    X, y = datasets.moons(30)
    y, w = 2 * y - 1, np.array([0.7, -1.1, 0.2])
    ends = [[w + h, w - h] for h in 1e-6 * np.eye(3)]
    values = np.array([[svm.primal_objective(X, y, v[:2], v[2], 3) for v in pair] for pair in ends])
    assert np.append(*svm.subgradient(X, y, w[:2], w[2], 3)) == approx(values @ [5e5, -5e5])


@pytest.mark.parametrize("kernel", [Linear(), dot])
def test_three_points_with_a_hard_margin(kernel):
    model = svm.fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1], math.inf, kernel)
    assert model.alpha == approx([0.25, 0, 0.25])
    assert model.dual_coef @ model.support_vectors == approx([0.5, 0.5])
    assert (model.intercept, model.margin, model.dual_objective) == approx((-2, 8**0.5, 0.25))
    assert model.support.tolist() == [0, 2]
    assert hasattr(model, "coef") == (kernel is not dot)


@pytest.mark.parametrize("kernel", [Polynomial(2, 1), lambda X, Z: (X @ Z.T + 1) ** 2])
def test_four_points_and_xor(kernel):
    model = svm.fit([[1], [3], [1.4], [2.2]], [-1, -1, 1, 1], math.inf, kernel)
    x = np.linspace(0, 4, 8)
    assert model.alpha == approx([38.28125, 5.6640625, 43.9453125, 0])
    assert model.decision_function(x[:, None]) == approx(-3.125 * x**2 + 12.5 * x - 10.375)
    assert not hasattr(model, "coef")
    xor = svm.fit([[1, 1], [-1, -1], [1, -1], [-1, 1]], [0, 0, 1, 1], math.inf, kernel)
    assert xor.alpha == approx([1 / 8] * 4)


@pytest.mark.parametrize(("C", "optimum"), [(1, 48.8757), (100, 2892.09)])
def test_unscaled_breast_cancer(C, optimum):
    data = datasets.breast_cancer()
    model, y = svm.fit(data.X, data.y, C), np.where(data.y == "malignant", 1, -1)
    assert svm.primal_objective(data.X, y, model.coef, model.intercept, C) == approx(optimum, 2e-6)
    assert_optimal(model, data.X, y)


@pytest.mark.parametrize("kernel", [Linear(), dot])
@pytest.mark.parametrize(
    ("x", "y", "C", "alpha", "beta", "b"),
    [
        ([-2, 0, 0, 2], [-1, -1, 1, 1], 1, [0.125, 1, 1, 0.125], 0.5, 0),
        ([1, 2], [-1, 1], 0.1, [0.1, 0.1], 0.1, -0.15),
        ([5, 5], [-1, 1], 2, [2, 2], 0, 0),
        (1000 * np.arange(1, 9), [-1, -1, 1, -1, 1, -1, 1, 1], 1, None, 0.0004, -1.8),
    ],
)
def test_degenerate_duals_and_large_units(kernel, x, y, C, alpha, beta, b):
    X = np.reshape(x, (-1, 1))
    model = svm.fit(X, y, C, kernel)
    assert model.decision_function([[0], [1000]]) == approx([b, 1000 * beta + b], abs=1e-6)
    assert alpha is None or model.alpha == approx(alpha)
    assert svm.recover_intercept(X @ X.T, y, model.alpha, C) == approx(b, abs=1e-5)


def test_matches_scikit_learn_and_the_formulas(problem):
    X, y, kernel = problem
    model, K = svm.fit(X, y, 2, kernel), kernel(X, X)
    oracle = SVC(C=2, kernel="precomputed", tol=1e-8).fit(K, y)
    Z = X[:20] + 0.3
    assert model.decision_function(Z) == approx(oracle.decision_function(kernel(Z, X)), abs=1e-3)
    assert_optimal(model, X, y)
    assert svm.dual_objective(K, y, model.alpha) == approx(model.dual_objective)
    assert svm.recover_intercept(K, y, model.alpha, 2) == approx(model.intercept, abs=1e-5)
    primal = 2 / model.margin**2 + 2 * svm.hinge(y, model.decision_function(X)).sum()
    assert primal == approx(model.primal_objective, rel=1e-4)
    assert model.duality_gap <= 1e-6 * primal


def test_kkt_kinds():
    assert svm.kkt_kinds([0, 0.5, 1], 1).tolist() == ["outside", "on", "inside"]
    assert svm.kkt_kinds([0, 7], math.inf).tolist() == ["outside", "on"]


@pytest.mark.parametrize("C", [1e-100, 1e-9, 1e-3, 1e5])
def test_tiny_and_huge_C(problem, C):
    X, y, kernel = problem
    assert_optimal(svm.fit(X, y, C, kernel), X, y)


def test_a_huge_C_gives_the_hard_margin(problem):
    X, _, kernel = problem
    y = np.sign(X[:, 0])
    hard = svm.fit(X, y, math.inf, kernel)
    assert_optimal(hard, X, y)
    for C in 1e12, 1e300:
        assert svm.fit(X, y, C, kernel).margin == approx(hard.margin, rel=1e-5)


def test_no_hard_margin_if_one_point_has_both_labels(problem):
    X, y, kernel = problem
    with pytest.raises(svm.InseparableError, match="cannot be separated"):
        svm.fit(np.vstack([X, X[-1]]), np.append(y, -y[-1]), math.inf, kernel)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(), RBF(0.1), dot])
@pytest.mark.parametrize("n", [200, 1000])
def test_no_hard_margin_if_classes_overlap(kernel, n):
    with pytest.raises(ValueError, match="cannot be separated"):
        svm.fit(*datasets.moons(n, noise=0.6), math.inf, kernel)


def test_quasi_complete_separation_gives_no_hard_margin():
    with pytest.raises(svm.InseparableError, match=r"needs complete separation: quasi-complete"):
        svm.fit([[0], [0], [1]], [0, 1, 1], math.inf)


def test_a_hopeless_hard_margin_is_refused_without_a_large_system():
    with peak_under(megabytes=25), pytest.raises(svm.InseparableError):
        svm.fit(*datasets.moons(10_000, noise=0.3), math.inf, RBF(100))


@pytest.mark.parametrize("C", [1000, math.inf])
def test_many_points_on_an_ill_conditioned_margin(C):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 5))
    y = np.sign(X[:, 0] + 0.5 * rng.normal(size=1500))
    assert_optimal(svm.fit(X, y, C, RBF(0.5)), X, y, slack=1e-3)


def test_doubling_every_row_is_doubling_C(problem):
    X, y, kernel = problem
    twice = svm.fit(np.vstack([X, X]), np.tile(y, 2), 1, kernel)
    assert twice.decision_function(X) == approx(
        svm.fit(X, y, 2, kernel).decision_function(X), abs=1e-4
    )


@pytest.mark.parametrize("kernel", [RBF(0.1), dot, laplacian])
@pytest.mark.parametrize("seed", range(4))
def test_twins_with_opposite_labels_sit_exactly_on_the_bound(kernel, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(200, 10)), rng.choice([-1, 1], 200)
    assert (svm.fit(np.vstack([X, X]), np.append(y, -y), 1, kernel).alpha == 1).all()


@pytest.mark.parametrize(("kernel", "far"), [(Linear(), 1e10), (Polynomial(3), 1e3)])
@pytest.mark.parametrize("C", [1, math.inf])
@pytest.mark.parametrize("seed", range(6))
def test_one_row_in_the_wrong_units(kernel, far, C, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 3))
    y = np.sign(X[:, 0] + (C == 1) * 0.5 * rng.normal(size=300))
    X[0] *= far
    assert_optimal(svm.fit(X, y, C, kernel), X, y)


def test_shuffling_rows_and_swapping_labels_only_flips_the_sign(problem):
    X, y, kernel = problem
    flipped = svm.fit(X[::-1], -y[::-1], 1, kernel).decision_function(X)
    assert -flipped == approx(svm.fit(X, y, 1, kernel).decision_function(X), abs=1e-4)


@pytest.mark.parametrize("unit", [1e-8, 1e8])
def test_units_and_offsets(problem, unit):
    X, y, kernel = problem
    expected = svm.fit(X, y, 1, kernel).decision_function(X)
    if isinstance(kernel, RBF):
        X, C, kernel = (X + 1e7) * unit, 1, RBF(kernel.gamma / unit**2)
    elif isinstance(kernel, Polynomial):
        X, C, kernel = X * unit, unit ** (-2 * kernel.degree), Polynomial(kernel.degree, unit**2)
    else:
        X, C = (X + (0 if kernel is dot else 1e7)) * unit, unit**-2
    assert svm.fit(X, y, C, kernel).decision_function(X) == approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", [*range(12), 260])
def test_linear_with_mixed_units_and_redundant_columns(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.choice([8, 200]), 10)) * 10.0 ** rng.integers(-6, 10, 10)
    X, y = np.column_stack([X, 2 * X[:, 0], np.full(len(X), 0.1)]), np.resize([1, -1], len(X))
    model = svm.fit(X, y, 10.0 ** rng.integers(-3, 4))
    assert_optimal(model, X, y)
    assert model.coef[-1] == approx(0, abs=1e-12)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    st.tuples(st.integers(2, 15), st.integers(2, 5)).flatmap(
        lambda shape: arrays(int, shape, elements=st.integers(-2, 2))
    ),
    st.sampled_from([1e-4, 0.1, 1, 1e3]),
    st.sampled_from([Linear(), Polynomial(), RBF(0.5), dot]),
)
def test_kkt_on_small_grids_full_of_ties(table, C, kernel):
    X, y = table[:, 1:], np.where(table[:, 0] > 0, 1, -1)
    y[:2] = 1, -1
    model = svm.fit(X, y, C, kernel)
    assert_optimal(model, X, y)
    assert svm.dual_objective(kernel(X, X), y, model.alpha) == approx(model.primal_objective, 2e-6)


def test_path_gives_each_fit_in_the_order_asked(problem):
    X, y, kernel = problem
    Cs = [1, 0.001, 1.3, 1, 0.8, 300]
    for C, model in zip(Cs, svm.path(X, y, Cs, kernel), strict=True):
        assert model.C == C
        assert_optimal(model, X, y)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(), RBF(0.5), dot])
@pytest.mark.parametrize("seed", range(4))
def test_path_through_ties_and_mixed_units(kernel, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-2, 3, (60, 2)) * [1, 10.0 ** (seed - 1)], rng.choice([-1, 1], 60)
    for model in svm.path(X, y, np.logspace(-6, 1, 15), kernel):
        assert_optimal(model, X, y)


def test_path_may_end_at_the_hard_margin():
    X, y = datasets.circles(60, noise=0.05)
    last = svm.path(X, y, [0.1, math.inf], RBF(1))[-1]
    assert last.alpha == approx(svm.fit(X, y, math.inf, RBF(1)).alpha, abs=1e-5)


@pytest.mark.parametrize("offset", [0, 1e6])
def test_the_reported_dual_is_exact_with_many_support_vectors(offset):
    X, y = datasets.blobs(1500, [np.zeros(20), np.full(20, 0.3)])
    X, kernel = X + offset, RBF(0.05)
    model = svm.fit(X, y, 1, kernel)
    assert_optimal(model, X, 2 * y - 1, slack=1e-3)
    exact = svm.dual_objective(kernel(X, X), 2 * y - 1, model.alpha)
    assert model.dual_objective == approx(exact, rel=1e-12)


@pytest.mark.parametrize("n", [100, 600])
def test_a_C_that_rounding_defeats_warns(n):
    with pytest.warns(ConvergenceWarning, match="lower C"):
        svm.fit(*datasets.moons(n, noise=0.6), 1e18, RBF(0.1))


@pytest.mark.parametrize(("kernel", "megabytes"), [(Linear(), 25), (RBF(1), 200)])
def test_the_gram_matrix_is_never_held(kernel, megabytes):
    X, y = datasets.moons(20_000)
    with peak_under(megabytes=megabytes):
        model = svm.fit(X, y, 0.1, kernel)
        assert_optimal(model, X, 2 * y - 1, slack=1e-3)
    assert len(model.support) > 1500  # More rows than the solver has room to keep.


def one_hot(n, numeric, seed=0):
    """Standardised one-hot columns and a few numeric ones, with noisy labels."""
    rng = np.random.default_rng(seed)
    columns = [np.eye(k)[rng.integers(k, size=n)] for k in (2, 3, 4, 3, 5)]
    X = np.column_stack([*columns, rng.normal(size=(n, numeric))])
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    return X, np.sign(X @ rng.normal(size=X.shape[1]) + 4 * rng.normal(size=n) - 2)


@pytest.mark.parametrize("numeric", [0, 2])
@pytest.mark.parametrize("C", [1, 100])
@pytest.mark.parametrize("width", [0.1, 1, 10])
def test_a_large_table_meets_the_kkt_tolerance_and_reports_true_bounds(numeric, C, width):
    X, y = one_hot(1200, numeric)
    kernel = RBF(width / X.shape[1])
    model, K = svm.fit(X, y, C, kernel), kernel(X, X)
    assert_optimal(model, X, y, slack=1e-3)
    a, scores = model.alpha * y, model.decision_function(X)
    assert model.dual_objective == approx(svm.dual_objective(K, y, model.alpha), rel=1e-10)
    assert model.primal_objective == approx(a @ K @ a / 2 + C * svm.hinge(y, scores).sum(), 1e-3)
    assert model.dual_objective <= model.primal_objective * (1 + 1e-12)
    assert scores == approx(SVC(C=C, gamma=kernel.gamma).fit(X, y).decision_function(X), abs=0.02)


@pytest.mark.parametrize("kernel", [RBF(0.1), laplacian])
def test_equal_rows_share_their_multiplier_and_reach_a_weighted_bound_exactly(kernel):
    X, y = one_hot(1200, 0)
    model = svm.fit(X, y, 0.7, kernel, "balanced")
    assert_optimal(model, X, y, slack=1e-3)
    twins = (X[model.support[0]] == X).all(axis=1) & (y == y[model.support[0]])
    assert twins.sum() > 1 and np.ptp(model.alpha[twins]) == 0


@pytest.mark.parametrize(("C", "gamma"), [(1e-6, 0.05), (1, 1e-7)])
def test_scores_that_hardly_vary_are_still_right(C, gamma):
    X, y = one_hot(800, 2)
    model = svm.fit(X, y, C, RBF(gamma))
    spread = np.ptp(model.decision_function(X))
    assert 0 < spread < 1e-3
    assert_optimal(model, X, y, slack=1e-3 * spread)


def test_a_large_table_with_contradicting_twins_has_no_hard_margin():
    with pytest.raises(svm.InseparableError):
        svm.fit(*one_hot(3000, 0), math.inf, RBF(0.1))


@pytest.mark.parametrize(("unit", "advice"), [(1, "; lower C"), (1000, "; standardise X, or")])
def test_only_unscaled_data_is_told_to_standardise(unit, advice):
    X, y = one_hot(200, 0)
    with pytest.warns(ConvergenceWarning, match=advice):
        svm.fit(unit * X, y, 1e18, RBF(0.01 / unit**2))


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(), RBF()])
def test_lists_pandas_text_labels_and_pickling(kernel):
    X, y = datasets.moons(40)
    names, plain = np.array(["no", "yes"]), svm.fit(X, y, 1, kernel)
    frame = pd.DataFrame(X, index=range(40, 0, -1))
    for rows, labels in (
        (X.tolist(), names[y].tolist()),
        (frame, pd.Series(names[y], dtype="category")),
    ):
        model = pickle.loads(pickle.dumps(svm.fit(rows, labels, 1, kernel)))
        assert (model.predict(rows) == names[plain.predict(X)]).all()


@pytest.mark.parametrize("n", [30, 600])
@pytest.mark.parametrize(
    ("kernel", "cause"),
    [
        ("rbf", "callable"),
        (RBF, "callable"),
        (lambda X, Z: -X @ Z.T, "positive semi-definite"),
        (lambda X, Z: np.tanh(X @ Z.T - 1), "positive semi-definite"),
        (lambda X, Z: X @ Z.T + X[:, :1], "symmetric"),
        (lambda X, Z: Z @ X.T, "shape"),
        (lambda X, Z: 1.0, "shape"),
        (lambda X, Z: X @ Z.T * np.nan, "NaN"),
        (Polynomial(2000), "infinity"),
    ],
)
def test_bad_kernels(kernel, cause, n):
    with pytest.raises(ValueError, match=cause):
        svm.fit(*datasets.moons(n), 1, kernel)


LINE = [[0], [1], [2]]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: svm.fit([[0], [math.nan]], [0, 1]), "NaN"),
        (lambda: svm.fit([[0], [math.inf]], [0, 1]), "infinity"),
        (lambda: svm.fit(np.empty((0, 2)), []), "empty"),
        (lambda: svm.fit([["a"], ["b"]], [0, 1]), "text"),
        (lambda: svm.fit(LINE, [0, 1]), "length"),
        (lambda: svm.fit(LINE, [1, 1, 1]), "one class"),
        (lambda: svm.fit(LINE, [0, 1, 2]), "multiclass"),
        *[(lambda C=C: svm.fit(LINE, [0, 1, 1], C), "C must") for C in (0, -1, math.nan, 1e-200)],
        (lambda: svm.fit(LINE, [0, 1, 1]).predict([[1, 2]]), "features"),
        (lambda: svm.fit(LINE, [0, 1, 1], 9).predict([[0], [1e308]]), "row 1 of X overflows"),
        (lambda: svm.fit(LINE, [0, 1, 1], 9, Polynomial(3)).predict([[-1e200]]), "overflows"),
        (lambda: svm.fit(np.multiply(LINE, 1e-200), [0, 1, 1], math.inf), "lost in rounding"),
        (lambda: svm.path(LINE, [0, 1, 1], []), "Cs"),
        (lambda: svm.path(LINE, [0, 1, 1], [1, "a"]), "C must .* not 'a'"),
        (lambda: svm.distance([1, 1], [0, 0], 1), "beta is zero"),
        (lambda: svm.distance([1, 1, 1], [1, 2], 1), "features"),
        (lambda: svm.hinge([0, 1], [1, 1]), r"-1 and \+1"),
        (lambda: svm.dual_objective(LINE, [1, 1, -1], [0, 0, 0]), "square"),
        (lambda: svm.kkt_kinds([2], 1), "between 0 and C"),
        (lambda: svm.kkt_kinds([2, 2], [3, 1]), "between 0 and C = 1"),
        (lambda: svm.kkt_kinds([2, 2, 2], [3, 3]), "C must be one number or 3"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
