"""Each boxed result of the LDA chapter, and the steps that lead to it, by another route."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, optimize, special, stats

from mlcore import fisher, gradcheck, lda


def sample(counts, d, seed=0):
    """Correlated classes of unequal size, with their between- and within-class scatters."""
    rng = np.random.default_rng(seed)
    y = np.repeat(range(len(counts)), counts)
    X = rng.normal(size=(len(y), d)) @ (np.eye(d) + np.tri(d) / 2)
    X += rng.normal(size=(len(counts), d))[y]
    return X, y, fisher.between_scatter(X, y), fisher.within_scatter(X, y)


def subspace_score(W, S_b, S_w):
    return np.trace(np.linalg.solve(W.T @ S_w @ W, W.T @ S_b @ W))


def climb(score, shape):
    """The maximum of a score and its place, by a search that knows no eigenvectors."""
    place = np.random.default_rng(1).normal(size=shape)
    # The scores depend on the span alone, so the columns drift and stall the search: reset them.
    for _ in range(3):
        start = np.linalg.qr(place.reshape(len(place), -1))[0].ravel()
        found = optimize.minimize(
            lambda v: -score(v.reshape(shape)), start, jac="3-point", tol=1e-9
        )
        place = found.x.reshape(shape)
    return -found.fun, place


def test_two_class_between_scatter_is_one_outer_product():
    X, y, S_b, _ = sample([7, 19], 3)
    gap = X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0)
    assert_allclose(S_b, 7 * 19 / 26 * np.outer(gap, gap))


def test_the_peak_of_J_solves_the_eigenproblem_with_J_as_its_eigenvalue():
    *_, S_b, S_w = sample([12, 30, 21], 4)
    peak, omega = climb(lambda w: fisher.criterion(w, S_b, S_w), (4,))
    assert gradcheck.relative_error(S_b @ omega, peak * S_w @ omega) < 1e-5


def test_fishers_direction_best_separates_the_projected_points():
    X, y, _, S_w = sample([15, 40], 3)
    _, found = climb(lambda w: stats.f_oneway(X[y == 0] @ w, X[y == 1] @ w).statistic, (3,))
    omega = fisher.direction(S_w, *fisher.class_means(X, y))
    assert_allclose(found / found[0], omega / omega[0], rtol=1e-4)


def test_total_scatter_splits():
    X, _, S_b, S_w = sample([5, 11, 23], 4)
    assert_allclose(S_w + S_b, 38 * np.cov(X.T))


@pytest.mark.parametrize("r", [1, 2, 4])
def test_ky_fans_bound_is_the_maximum_even_with_negative_eigenvalues(r):
    V = np.linalg.qr(np.random.default_rng(2).normal(size=(5, 5)))[0]
    values = np.array([4.0, 1.5, -0.5, -1, -3])
    B = V * values @ V.T
    peak, found = climb(lambda W: subspace_score(W, B, np.eye(5)), (5, r))
    assert peak == pytest.approx(values[:r].sum())
    assert linalg.subspace_angles(found, V[:, :r]).max() < 1e-5
    shifted, W = fisher.discriminants(B + 4 * np.eye(5), np.eye(5))  # a scatter is never negative
    assert peak == pytest.approx(np.sum(shifted[:r] - 4))
    assert linalg.subspace_angles(found, W[:, :r]).max() < 1e-5


@pytest.mark.parametrize("r", [1, 2, 3])
def test_top_generalised_eigenvectors_maximise_the_trace_criterion(r):
    *_, S_b, S_w = sample([12, 30, 21, 17], 5)
    values, W = fisher.discriminants(S_b, S_w)
    values, W = values[:r], W[:, :r]
    assert_allclose(S_b @ W, S_w @ W * values, atol=1e-9)
    assert_allclose(W.T @ S_w @ W, np.eye(r), atol=1e-9)
    peak, found = climb(lambda V: subspace_score(V, S_b, S_w), (5, r))
    assert peak == pytest.approx(values.sum())
    assert linalg.subspace_angles(found, W).max() < 1e-5


@pytest.mark.parametrize(("K", "d"), [(2, 5), (4, 6), (6, 3)])
def test_rank_of_the_between_scatter(K, d):
    *_, S_b, _ = sample(range(5, 5 + K), d)
    assert np.linalg.matrix_rank(S_b, tol=1e-9) == min(K - 1, d)


def test_linear_scores_and_discriminant_coordinates_give_the_gaussian_posterior():
    counts = np.array([12, 30, 21])
    X, y, _, S_w = sample(counts, 5)
    means, Sigma, priors = fisher.class_means(X, y), S_w / (63 - 3), counts / 63
    joint = priors * np.column_stack([stats.multivariate_normal(m, Sigma).pdf(X) for m in means])
    posterior = joint / joint.sum(axis=1, keepdims=True)
    V = np.linalg.solve(Sigma, means.T)
    z = X @ V - np.diag(means @ V) / 2 + np.log(priors)
    assert_allclose(special.softmax(z, axis=1), posterior)
    assert_allclose(lda.fit(X, y).predict_proba(X), posterior)


@pytest.mark.parametrize("prior1", [0.1, 0.5, 0.8])
def test_bayes_threshold_has_the_least_risk(prior1):
    def risk(t):
        return (1 - prior1) * stats.norm.sf(t, 0.5, 1.5) + prior1 * stats.norm.cdf(t, 4, 1.5)

    best = optimize.minimize_scalar(risk, bounds=(-1, 6)).x
    assert fisher.bayes_threshold(0.5, 4, 1.5**2, prior1) == pytest.approx(best, abs=1e-4)


def test_gradients_in_one_direction():
    *_, S_b, S_w = sample([12, 30, 21], 5)
    omega = np.random.default_rng(3).normal(size=5)
    assert gradcheck.check_gradient(
        lambda w: w @ S_b @ w - 0.7 * (w @ S_w @ w - 1),
        lambda w: 2 * S_b @ w - 2 * 0.7 * S_w @ w,
        omega,
    )
    assert gradcheck.check_gradient(
        lambda w: fisher.criterion(w, S_b, S_w),
        lambda w: 2 * (S_b @ w - fisher.criterion(w, S_b, S_w) * S_w @ w) / (w @ S_w @ w),
        omega,
    )


def test_gradient_of_the_matrix_lagrangian():
    *_, S_b, S_w = sample([12, 30, 21, 17], 5)
    rng = np.random.default_rng(4)
    Lambda = rng.normal(size=(3, 3))
    Lambda = Lambda + Lambda.T
    assert gradcheck.check_gradient(
        lambda W: np.trace(W.T @ S_b @ W) - np.trace(Lambda @ (W.T @ S_w @ W - np.eye(3))),
        lambda W: 2 * S_b @ W - 2 * S_w @ W @ Lambda,
        rng.normal(size=(5, 3)),
    )


def test_least_squares_finds_the_multiple_of_fishers_direction_that_the_exercise_derives():
    X, y, _, S_w = sample([15, 40], 3)
    m0, m1 = fisher.class_means(X, y)
    omega, kappa = fisher.direction(S_w, m1, m0), 15 * 40 / 55
    fitted = np.linalg.lstsq(np.c_[X, np.ones(55)], y, rcond=None)[0][:3]
    assert_allclose(fitted, kappa / (1 + kappa * (m1 - m0) @ omega) * omega)
