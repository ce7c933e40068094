"""The results of the logistic regression chapter, each against an independent computation."""

from decimal import Decimal

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from mlcore import datasets, descent, fisher, logistic, losses
from mlcore.gradcheck import numerical_jacobian

N, D, K = 7, 4, 3
RNG = np.random.default_rng(5)
X = RNG.normal(size=(N, D))
ONES_X = np.column_stack([np.ones(N), X])
THETA, THETAS, SCORES = RNG.normal(size=D + 1), RNG.normal(size=(K, D + 1)), RNG.normal(size=5)
LABELS, CLASSES = np.arange(N) % 2, np.arange(N) % K
HOURS, PASSED = np.arange(1.0, 9.0)[:, None], np.array([0, 0, 1, 0, 1, 0, 1, 1])


def binary_loss(theta, l2=0.0):
    p = special.expit(ONES_X @ theta)
    return -stats.bernoulli.logpmf(LABELS, p).sum() + l2 * theta[1:] @ theta[1:] / 2


def multiclass_loss(Theta, l2):
    log_P = special.log_softmax(ONES_X @ Theta.T, axis=1)
    return -log_P[np.arange(N), CLASSES].sum() + l2 * np.sum(Theta[:, 1:] ** 2) / 2


def second_differences(f, x):
    return numerical_jacobian(lambda v: numerical_jacobian(f, v, 1e-4), x, 1e-4)


def lowest(f, size):
    return optimize.minimize(f, np.zeros(size), jac="3-point", tol=1e-10).x


@pytest.mark.parametrize("z", [-6.0, -0.3, 0.0, 2.0])
def test_the_sigmoid_is_the_probability_whose_log_odds_are_z(z):
    p = optimize.brentq(lambda p: np.log(p / (1 - p)) - z, 1e-9, 1 - 1e-9)
    assert_allclose([1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)), losses.sigmoid(z)], p)


@pytest.mark.parametrize(("false_alarm", "miss"), [(1, 1), (1, 9), (7, 2)])
def test_the_cheapest_decision_is_a_threshold_on_the_score(false_alarm, miss):
    z = np.linspace(-5, 5, 200)
    p, t = losses.sigmoid(z), false_alarm / (false_alarm + miss)
    cheapest = (1 - p) * false_alarm < p * miss
    assert np.array_equal(cheapest, p > t)
    assert np.array_equal(cheapest, z > np.log(t / (1 - t)))
    assert np.array_equal(cheapest, z > losses.log_odds(t))


def test_cross_entropy_is_the_negative_log_likelihood():
    p = special.expit(ONES_X @ THETA)
    boxed = np.sum(-LABELS * np.log(p) - (1 - LABELS) * np.log(1 - p))
    assert_allclose([boxed, losses.logistic_loss(THETA, X, LABELS)], binary_loss(THETA))


@pytest.mark.parametrize("l2", [0.0, 0.7])
def test_the_gradient_is_error_times_feature(l2):
    boxed = ONES_X.T @ (special.expit(ONES_X @ THETA) - LABELS) + l2 * np.append(0, THETA[1:])
    assert_allclose(boxed, numerical_jacobian(lambda t: binary_loss(t, l2), THETA), atol=1e-6)
    assert_allclose(boxed, losses.logistic_gradient(THETA, X, LABELS, l2))


@pytest.mark.parametrize("l2", [0.0, 0.7])
def test_the_hessian_weights_each_sample_by_its_variance(l2):
    p = special.expit(ONES_X @ THETA)
    boxed = ONES_X.T @ np.diag(p * (1 - p)) @ ONES_X + l2 * np.diag([0] + [1] * D)
    assert_allclose(boxed, second_differences(lambda t: binary_loss(t, l2), THETA), atol=1e-4)
    assert_allclose(boxed, losses.logistic_hessian(THETA, X, LABELS, l2))


@pytest.mark.parametrize("p", [0.1, 0.6, 0.7, 0.95])
def test_squared_loss_bends_down_beyond_two_thirds(p):
    theta = [special.logit(p), 0]  # one sample of class 0 at x = 0, so the score is the intercept
    bend = second_differences(lambda t: losses.squared_loss(t, [[0]], [0]), theta)[0, 0]
    assert_allclose(bend, p**2 * (1 - p) * (2 - 3 * p), atol=1e-6)
    assert (bend < 0) == (p > 2 / 3)


def test_a_step_of_one_over_kappa_lowers_the_loss_as_promised():
    kappa = np.linalg.norm(ONES_X, 2) ** 2 / 4
    for theta in np.random.default_rng(0).normal(size=(30, D + 1)):
        g = numerical_jacobian(binary_loss, theta)
        path = descent.gradient_descent(
            binary_loss, lambda t: losses.logistic_gradient(t, X, LABELS), theta, 1 / kappa, 1, None
        )
        assert path.losses[1] <= binary_loss(theta) - g @ g / (2 * kappa)


def test_the_newton_step_minimises_the_quadratic():
    g, H = (f(THETA, X, LABELS, 0.7) for f in (losses.logistic_gradient, losses.logistic_hessian))
    bottom = lowest(lambda s: g @ s + s @ H @ s / 2, D + 1)
    path = descent.newton(binary_loss, lambda _: g, lambda _: H, THETA, 1, None, damped=False)
    assert_allclose(H @ bottom, -g, atol=1e-5)
    assert_allclose(path.points[1] - THETA, bottom, atol=1e-5)


@pytest.mark.parametrize("z", [[800, 801, 803], [-900, -901, -2000], [900, 0, -900], [1, 2, 0]])
def test_the_shifted_log_sum_exp_matches_decimal_arithmetic(z):
    exact = float(sum(Decimal(score).exp() for score in z).ln())
    boxed = max(z) + np.log(np.exp(np.subtract(z, max(z))).sum())
    assert_allclose([boxed, losses.log_sum_exp(z)], exact, rtol=1e-14)


def test_the_softmax_jacobian_entry_by_entry():
    p, numerical = special.softmax(SCORES), numerical_jacobian(special.softmax, SCORES)
    boxed = [[p[k] * ((k == j) - p[j]) for j in range(5)] for k in range(5)]
    assert_allclose(boxed, numerical, atol=1e-9)
    assert_allclose(boxed, np.diag(p) - np.outer(p, p))
    assert_allclose(boxed, losses.softmax_jacobian(SCORES))


@pytest.mark.parametrize("y", [[0, 0, 1, 0, 0], [0.1, 0.2, 0.3, 0.4, 0]])
def test_the_gradient_in_the_scores_is_p_minus_y_for_hard_and_soft_labels(y):
    numerical = numerical_jacobian(lambda z: -special.log_softmax(z) @ y, SCORES)
    assert_allclose(special.softmax(SCORES) - y, numerical, atol=1e-8)
    ours = numerical_jacobian(lambda z: [losses.cross_entropy(z, k) for k in range(5)], SCORES)
    assert_allclose(y @ ours, numerical, atol=1e-8)


@pytest.mark.parametrize("l2", [0.0, 0.7])
def test_the_softmax_gradient_in_the_weights(l2):
    P, Y = special.softmax(ONES_X @ THETAS.T, axis=1), np.eye(K)[CLASSES]
    boxed = (P - Y).T @ ONES_X + l2 * np.column_stack([np.zeros(K), THETAS[:, 1:]])
    assert_allclose(boxed, numerical_jacobian(lambda T: multiclass_loss(T, l2), THETAS), atol=1e-7)
    assert_allclose(boxed, losses.softmax_gradient(THETAS, X, CLASSES, l2))


def test_the_softmax_hessian_entry_by_entry():
    P = special.softmax(ONES_X @ THETAS.T, axis=1)
    numerical = second_differences(lambda T: multiclass_loss(T, 0), THETAS)
    for (j, a, k, m), entry in np.ndenumerate(numerical):
        terms = P[:, j] * ((j == k) - P[:, k]) * ONES_X[:, a] * ONES_X[:, m]
        assert_allclose(terms.sum(), entry, atol=1e-5)
    assert_allclose(losses.softmax_hessian(THETAS, X, CLASSES), numerical, atol=1e-5)


def test_gaussian_classes_with_one_covariance_have_linear_log_odds():
    rng = np.random.default_rng(1)
    means, root, priors = rng.normal(size=(2, D)), rng.normal(size=(D, 9)), [0.8, 0.2]
    covariance = root @ root.T
    joint = [priors[k] * stats.multivariate_normal(means[k], covariance).pdf(X) for k in (0, 1)]
    w = fisher.direction(covariance, means[1], means[0])
    b = np.log(priors[1] / priors[0]) - w @ (means[0] + means[1]) / 2
    assert_allclose(losses.sigmoid(X @ w + b), joint[1] / (joint[0] + joint[1]))


def test_the_inverse_hessian_is_the_covariance_of_repeated_fits():
    rng, theta = np.random.default_rng(2), np.array([-0.5, 1.0, -0.6])
    features = rng.normal(size=(600, 2)) @ [[1, 0.7], [0, 0.7]] + [1, 0.5]
    p = special.expit(theta[0] + features @ theta[1:])
    fits = [logistic.fit(features, rng.random(600) < p) for _ in range(600)]
    observed = np.cov([np.append(fit.intercept, fit.coef) for fit in fits], rowvar=False)
    H = losses.logistic_hessian(theta, features, np.arange(600) % 2)
    assert_allclose(np.linalg.eigvals(observed @ H), 1, atol=0.2)
    reported = np.mean([fit.standard_errors for fit in fits], axis=0)
    assert_allclose(reported, np.sqrt(observed.diagonal()), rtol=0.1)


@pytest.mark.parametrize("epsilon", [0.1, 1e-6])
def test_nudged_log_odds_only_stretch_the_least_squares_line(epsilon):
    nudged = np.polyfit(HOURS[:, 0], losses.log_odds(np.clip(PASSED, epsilon, 1 - epsilon)), 1)
    plain = np.polyfit(HOURS[:, 0], PASSED - 0.5, 1)
    assert_allclose(nudged, 2 * special.logit(1 - epsilon) * plain)


def test_the_odds_ratios_of_the_worked_case_match_a_general_optimiser():
    cancer = datasets.breast_cancer()
    names = [f"mean {name}" for name in ("radius", "texture", "smoothness")]
    Z = stats.zscore(cancer.X[:, [cancer.features.index(name) for name in names]])
    signs = np.where(cancer.y == "malignant", 1, -1)

    def loss(theta):
        return -special.log_expit(signs * (theta[0] + Z @ theta[1:])).sum()

    best, model = lowest(loss, 4), logistic.fit(Z, cancer.y)
    errors = np.sqrt(np.linalg.inv(second_differences(loss, best)).diagonal())
    assert_allclose(model.coef, best[1:], rtol=1e-4)
    assert_allclose(model.standard_errors, errors, rtol=1e-3)
