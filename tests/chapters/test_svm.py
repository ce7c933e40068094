"""The results of the SVM chapter, each against an independent computation."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize

from mlcore import datasets, kernels, svm, svm_solvers
from mlcore.gradcheck import numerical_jacobian

N, C = 20, 0.7
X, LABELS = datasets.blobs(N, [[-1.1, -0.7], [1.1, 0.7]], seed=7)
Y = 2.0 * LABELS - 1
K = X @ X.T


def minimise(f, start, **constraints):
    result = optimize.minimize(
        f, start, method="SLSQP", jac="3-point", tol=1e-11, options={"maxiter": 500}, **constraints
    )
    assert result.success, result.message
    return result


def primal(theta):
    beta, b = theta[:2], theta[2]
    fines = [max(0, 1 - y * (beta @ x + b)) for x, y in zip(X, Y, strict=True)]
    return beta @ beta / 2 + N * C * np.mean(fines)


def dual(alpha):
    return alpha.sum() - np.sum(np.outer(alpha * Y, alpha * Y) * K) / 2


def feasible(seed):
    """Random multipliers in the box, with the same total in each class."""
    rng = np.random.default_rng(seed)
    half = rng.uniform(0, C, N // 2)
    return np.column_stack([half, rng.permutation(half)]).ravel()


@pytest.fixture(scope="module")
def slack_solution():
    """The primal over (β, b, ξ), by a general solver that knows nothing of the dual."""
    return minimise(
        lambda v: v[:2] @ v[:2] / 2 + C * v[3:].sum(),
        np.append(np.zeros(3), np.ones(N)),
        bounds=[(None, None)] * 3 + [(0, None)] * N,
        constraints={"type": "ineq", "fun": lambda v: Y * (X @ v[:2] + v[2]) - 1 + v[3:]},
    )


@pytest.fixture(scope="module")
def alpha():
    """The dual, by the same general solver."""
    found = minimise(
        lambda a: -dual(a),
        np.zeros(N),
        bounds=[(0, C)] * N,
        constraints={"type": "eq", "fun": lambda a: a @ Y},
    ).x
    return np.where(found < 1e-7, 0, np.where(found > C - 1e-7, C, found))


def nearest(x, beta, b):
    on_plane = {"type": "eq", "fun": lambda u: u @ beta + b}
    return minimise(lambda u: np.sum((u - x) ** 2), x, constraints=on_plane).x


def test_distance_is_that_to_the_nearest_point_of_the_hyperplane():
    x, beta = np.random.default_rng(0).normal(size=(2, 4))
    assert_allclose(svm.distance(x, beta, 0.8), np.linalg.norm(x - nearest(x, beta, 0.8)))


def test_margin_is_the_distance_between_the_edges():
    x, beta = np.random.default_rng(1).normal(size=(2, 4))
    on_edge = nearest(x, beta, 0.8 - 1)
    assert_allclose(svm.margin(beta), np.linalg.norm(on_edge - nearest(on_edge, beta, 0.8 + 1)))


def test_hinge_is_the_cheapest_slack(slack_solution):
    beta, b, slack = np.split(slack_solution.x, [2, 3])
    assert_allclose(svm.hinge(Y, X @ beta + b), slack, atol=1e-7)
    assert_allclose(svm.hinge(-1, [0.5, -1.2]), [1.5, 0])


def test_lambda_is_n_times_c(slack_solution):
    theta = np.array([0.7, -0.4, 0.3])
    assert_allclose(svm.primal_objective(X, Y, theta[:2], theta[2], C), primal(theta))
    assert_allclose(primal(slack_solution.x[:3]), slack_solution.fun)


def test_subgradient_is_the_gradient_away_from_corners():
    theta = np.array([0.7, -0.4, 0.3])
    g = np.append(*svm.subgradient(X, Y, theta[:2], theta[2], C))
    assert_allclose(g, numerical_jacobian(primal, theta), atol=1e-7)


def test_subgradient_plane_stays_below_the_objective_at_a_corner():
    theta = np.array([0.0, 0.0, 1.0])  # every positive sample has m = 1 exactly
    g = np.append(*svm.subgradient(X, Y, theta[:2], theta[2], C))
    for step in np.random.default_rng(2).normal(0, 0.3, size=(200, 3)):
        assert primal(theta + step) >= primal(theta) + g @ step - 1e-12


def test_dual_optimum_equals_the_primal_and_gives_its_beta(slack_solution, alpha):
    assert_allclose(svm.dual_objective(K, Y, alpha), slack_solution.fun, rtol=1e-6)
    assert_allclose((alpha * Y) @ X, slack_solution.x[:2], atol=1e-5)
    assert_allclose(svm.fit(X, Y, C).alpha, alpha, atol=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_gap_is_the_sum_of_the_shares(seed):
    alpha, b = feasible(seed), seed - 1.5
    beta = (alpha * Y) @ X
    m = Y * (X @ beta + b)
    shares = np.where(m < 1, (C - alpha) * (1 - m), alpha * (m - 1))
    assert_allclose(primal(np.append(beta, b)) - dual(alpha), shares.sum())
    gap = svm.primal_objective(X, Y, beta, b, C) - svm.dual_objective(K, Y, alpha)
    assert_allclose(gap, shares.sum())


def test_multipliers_tell_where_the_samples_are(slack_solution, alpha):
    m, kinds = Y * (X @ slack_solution.x[:2] + slack_solution.x[2]), svm.kkt_kinds(alpha, C)
    assert m[kinds == "inside"].max() < 1 < m[kinds == "outside"].min()
    assert np.abs(m[kinds == "on"] - 1).max() < 1e-5


def test_intercept_is_recovered_from_the_edge(slack_solution, alpha):
    assert_allclose(svm.recover_intercept(K, Y, alpha, C), slack_solution.x[2], atol=1e-5)


def test_smo_step_is_the_top_of_the_parabola():
    start = feasible(0)
    after, (i, j) = svm_solvers.smo_step(K, Y, start, C)
    direction = Y * (np.eye(N)[i] - np.eye(N)[j])
    top = optimize.minimize_scalar(lambda t: -dual(start + t * direction)).x
    slopes = Y - K @ (start * Y)
    assert_allclose(top, (slopes[i] - slopes[j]) / np.sum((X[i] - X[j]) ** 2), rtol=1e-6)

    ray = start + np.outer(np.linspace(0, C, 2001), direction)
    allowed = ray[(ray.min(axis=1) >= 0) & (ray.max(axis=1) <= C)]
    assert_allclose(after, max(allowed, key=dual), atol=C / 2000)


def test_kernel_score_is_the_linear_score_of_the_features():
    def phi(X):
        return np.column_stack([X**2, np.sqrt(2) * X.prod(axis=1)])

    new = np.random.default_rng(3).normal(size=(9, 2))
    model = svm.fit(X, Y, C, kernel=lambda A, B: (A @ B.T) ** 2)
    scores = (new @ X.T) ** 2 @ (model.alpha * Y) + model.intercept
    assert_allclose(scores, svm.fit(phi(X), Y, C).decision_function(phi(new)), atol=1e-4)


@pytest.mark.parametrize(("q", "r"), [(1, 0.0), (2, 1.0), (5, 0.3)])
def test_binomial_features_give_the_polynomial_kernel(q, r):
    x = X[:, :1]
    phi = np.hstack([math.sqrt(math.comb(q, j) * r ** (q - j)) * x**j for j in range(q + 1)])
    assert_allclose(phi @ phi.T, kernels.Polynomial(q, r)(x, x), atol=1e-10)


def test_six_features_give_the_quadratic_kernel_of_two_inputs():
    (u, v), root = X.T, math.sqrt(2)
    phi = np.column_stack([np.ones(N), root * u, root * v, u**2, root * u * v, v**2])
    assert_allclose(phi @ phi.T, (K + 1) ** 2, atol=1e-10)
    assert_allclose(phi @ phi.T, kernels.Polynomial(2, 1)(X, X), atol=1e-10)


@pytest.mark.parametrize("gamma", [0.5, 0.2])
def test_series_features_give_the_rbf_kernel(gamma):
    x = math.sqrt(2 * gamma) * X[:, :1]
    phi = np.hstack([np.exp(-(x**2) / 2) * x**j / math.sqrt(math.factorial(j)) for j in range(60)])
    assert_allclose(phi @ phi.T, kernels.RBF(gamma)(X[:, :1], X[:, :1]), atol=1e-12)


def test_two_point_exercise():
    points = np.array([[0.0, 0.0], [3.0, 4.0]])
    for cost, expected in ((1, 2 / 25), (0.05, 0.05)):
        model = svm.fit(points, [-1, 1], cost)
        assert_allclose(model.alpha, expected, rtol=1e-4)
        assert_allclose(model.margin, 2 / (5 * expected), rtol=1e-4)


def test_xor_exercise():
    corners = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    model = svm.fit(corners, corners.prod(axis=1), math.inf, kernels.Polynomial(2, 1))
    assert_allclose([*model.alpha, model.margin], [1 / 8] * 4 + [2 * math.sqrt(2)], rtol=1e-4)
    assert_allclose(model.decision_function(X), X.prod(axis=1), atol=1e-4)
