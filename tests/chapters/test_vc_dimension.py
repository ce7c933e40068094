"""The boxed results of the VC chapter, and the steps of their proofs, checked by other means."""

import math
from itertools import combinations, product

import numpy as np
import pytest
from scipy import linalg, optimize, stats

from mlcore import bounds, vc


def separable(X, signs):
    A = -np.array(signs)[:, None] * np.column_stack([X, np.ones(len(X))])
    return optimize.linprog(np.zeros(A.shape[1]), A, -np.ones(len(X)), bounds=(None, None)).success


def dimension(table):
    n = table.shape[1]
    subsets = (list(s) for k in range(1, n + 1) for s in combinations(range(n), k))
    return max(
        (len(s) for s in subsets if len(set(map(tuple, table[:, s]))) == 2 ** len(s)), default=0
    )


@pytest.mark.parametrize("N", [1, 10, 300])
def test_hoeffding_bounds_every_binomial_tail(N):
    for risk in np.linspace(0.05, 0.95, 19):
        for errors in range(math.floor(N * risk - 1e-9) + 1):
            assert stats.binom.cdf(errors, N, risk) <= bounds.hoeffding(N, risk - errors / N)


def test_hoeffdings_lemma_holds_and_its_constant_is_the_best():
    rng, s = np.random.default_rng(0), np.linspace(-8, 8, 40)
    for _ in range(100):
        z, p = rng.normal(size=3), rng.dirichlet(np.ones(3))
        assert np.all(np.log(np.exp(np.outer(s, z - p @ z)) @ p) <= s**2 * np.ptp(z) ** 2 / 8)
    assert math.log(math.cosh(0.01 / 2)) == pytest.approx(0.01**2 / 8, rel=1e-4)
    best = optimize.minimize_scalar(lambda s: 30 * (s**2 / 8 - s * 0.1))  # the proof's last step
    assert bounds.hoeffding(30, 0.1) == pytest.approx(math.exp(best.fun))


@pytest.mark.parametrize("delta", [0.05, 0.3])
def test_the_finite_class_bound_covers_a_chosen_feature_only_with_ln_m(delta):
    rng, N, M = np.random.default_rng(0), 50, 1000
    gaps = np.array(
        [0.5 - np.mean(rng.integers(2, size=(M, N)) != rng.integers(2, size=N), axis=1).min()
         for _ in range(300)]
    )  # fmt: skip
    assert np.mean(gaps > bounds.finite_class_gap(N, M, delta)) <= delta
    assert np.mean(gaps > bounds.finite_class_gap(N, 1, delta)) > 0.95


@pytest.mark.parametrize(("epsilon", "M"), [(0.1, 1), (0.05, 1000), (0.01, 10**6)])
def test_the_sample_size_formula_suffices_for_independent_coins(epsilon, M):
    N = math.ceil((math.log(M) + math.log(20)) / (2 * epsilon**2))
    assert bounds.finite_class_samples(epsilon, M) == N
    assert 1 - stats.binom.sf(N * (0.5 - epsilon), N, 0.5) ** M <= 0.05


@pytest.mark.parametrize("d", [1, 2, 3, 4])
def test_half_spaces_have_dimension_d_plus_one(d):
    corners = np.vstack([np.zeros(d), np.eye(d)])
    for s in np.array(list(product([-1, 1], repeat=d + 1))):
        assert np.array_equal(corners @ (s[1:] - s[0]) + s[0], s)
    assert vc.shatters(corners)
    for X in np.random.default_rng(d).normal(size=(10, d + 2, d)):
        weights = linalg.null_space(np.vstack([X.T, np.ones(d + 2)]))[:, 0]
        assert not separable(X, np.where(weights > 0, 1, -1))
        assert vc.half_space(X, np.where(weights > 0, 1, 0)) is None


@pytest.mark.parametrize(("N", "d"), [(5, 1), (6, 2), (7, 3)])
def test_covers_count_is_attained_in_general_position_and_never_passed(N, d):
    def count(X):
        return sum(separable(X, signs) for signs in product([-1, 1], repeat=N))

    X = np.random.default_rng(0).normal(size=(N, d))
    cover = 2 * sum(math.comb(N - 1, i) for i in range(d + 1))
    assert count(X) == cover == vc.half_space_growth(N, d)
    X[0] = X[1 : d + 1].mean(axis=0)
    assert count(X) < cover
    assert 2 * vc.half_space_growth(2 * (d + 1), d) == 2 ** (2 * (d + 1))


def test_sauers_lemma_holds_for_every_class_on_three_points_and_random_ones_on_six():
    rng = np.random.default_rng(0)
    tables = [vc.labellings(3)[keep == 1] for keep in vc.labellings(8)[1:]]
    tables += [rng.permutation(vc.labellings(6))[:rows] for rows in range(1, 65)]
    for table in tables:
        assert len(table) <= vc.sauer_bound(table.shape[1], dimension(table))
    for N in range(1, 40):
        assert all(vc.sauer_bound(N, h) <= (math.e * N / h) ** h for h in range(1, N + 1))


@pytest.mark.parametrize(("N", "h", "delta"), [(500, 1, 0.05), (10**5, 31, 0.01)])
def test_the_vc_gap_solves_the_theorem_for_epsilon(N, h, delta):
    def log_failure(epsilon):
        return math.log(4 * (2 * math.e * N / h) ** h) - N * epsilon**2 / 8

    root = optimize.brentq(lambda epsilon: log_failure(epsilon) - math.log(delta), 0, 10)
    assert bounds.vc_gap(N, h, delta) == pytest.approx(root)


@pytest.mark.parametrize("N", [100, 1000, 10_000])
def test_the_vc_bound_holds_for_all_thresholds_at_once(N):
    """With x uniform and y = 1, the largest gap is the Kolmogorov-Smirnov statistic."""
    assert stats.kstwo.isf(0.05, N) < bounds.vc_gap(N, 1) < 1
