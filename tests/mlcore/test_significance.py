import math
from itertools import combinations_with_replacement, permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB

from mlcore import datasets, resampling, simulations
from mlcore.significance import (
    Friedman,
    corrected_t,
    five_by_two_t,
    friedman,
    mcnemar,
    mcnemar_from_counts,
    paired_t,
    wilcoxon,
)

D = np.array([(0.04, 0.02), (0.01, 0.03), (0.05, 0.01), (0, 0.02), (0.03, 0.03)]).ravel()
RANKS = np.array([(1, 2, 3), (1, 2.5, 2.5), (1, 2, 3), (1, 2, 3)])
T_TESTS = [paired_t, lambda a, b: corrected_t(a, b, 1 / 9), five_by_two_t]


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pd.Categorical])
@pytest.mark.parametrize(("right", "wrong"), [(1, 0), ("cat", "dog")])
def test_mcnemar_values(container, right, wrong):
    y = container([right] * 250)
    a = container([right] * 150 + [wrong] * 90 + [right] * 10)
    b = container([wrong] * 150 + [right] * 86 + [wrong] * 4 + [right] * 10)
    result = mcnemar(y, a, b)
    assert (result.only_a, result.only_b) == (150, 86)
    assert result.statistic == pytest.approx(16.817797)
    assert result.p_value == mcnemar(y, b, a).p_value == pytest.approx(3.715936e-5)
    assert mcnemar(y, a, b, exact=False).p_value == pytest.approx(4.114562e-5)


def test_mcnemar_is_the_binomial_test():
    for a, b in [(0, 1), (0, 2), (3, 4), (9, 2), (5000, 5200)]:
        assert mcnemar_from_counts(a, b).p_value == pytest.approx(stats.binomtest(a, a + b).pvalue)


@pytest.mark.parametrize("exact", [True, False])
def test_mcnemar_without_evidence(exact):
    assert mcnemar([0, 1], [1, 1], [1, 1], exact).p_value == 1
    assert mcnemar([0, 1], [0, 0], [1, 1], exact).p_value == 1
    assert mcnemar([0, 0, 0], [1, 1, 1], [2, 2, 2], exact).p_value == 1


@pytest.mark.parametrize(("unit", "offset"), [(1, 0.1), (1e-200, 0), (1e200, 0), (1, 1e6)])
def test_t_values_in_any_units(unit, offset):
    a, b = D * unit + offset, np.full(10, offset)
    result, expected = five_by_two_t(a.reshape(5, 2), b), stats.ttest_1samp(D, 0)
    assert (result.statistic, result.p_value) == pytest.approx((2.390457, 0.062352), abs=1e-6)
    assert paired_t(a, b).p_value == pytest.approx(expected.pvalue)
    assert corrected_t(b, a, 0.3).statistic == pytest.approx(-expected.statistic / 2)


@pytest.mark.parametrize("test", T_TESTS)
def test_t_without_evidence(test):
    for a, b in [(D, D), (0 * D, 0 * D), ([0.1 + 0.2] * 10, [0.3] * 10), (1 - (1 - D), D)]:
        assert (test(a, b).statistic, test(a, b).p_value) == (0, 1)


@pytest.mark.parametrize("test", T_TESTS)
def test_t_with_a_constant_difference(test):
    assert (test(D, D + 0.1).statistic, test(D, D + 0.1).p_value) == (-math.inf, 0)


def test_wilcoxon_by_hand():
    result = wilcoxon([10, 12, 7, 9, 20, 5], [11, 11, 7, 12, 24, 11])
    assert (result.rank_sum_a, result.rank_sum_b, result.statistic) == (13.5, 1.5, 1.5)
    assert (result.p_value, result.exact) == (6 / 32, True)


@given(st.lists(st.integers(-4, 4), min_size=1, max_size=10).map(np.array))
def test_wilcoxon_agrees_with_listing_every_pattern_of_signs(d):
    ranks = stats.rankdata(abs(d[d != 0]))
    sums = np.array([ranks @ signs for signs in product((-1, 1), repeat=len(ranks))])
    result = wilcoxon(d, 0 * d)
    assert result.rank_sum_a == ranks[d[d != 0] < 0].sum() == wilcoxon(0 * d, d).rank_sum_b
    assert result.p_value == pytest.approx(np.mean(abs(sums) >= abs(ranks @ np.sign(d[d != 0]))))


@pytest.mark.parametrize("N", [5, 25, 50])
def test_exact_wilcoxon_agrees_with_scipy(N):
    a, b = np.random.default_rng(N).random((2, N))
    result, expected = wilcoxon(a, b + 0.1), stats.wilcoxon(a, b + 0.1, method="exact")
    assert (result.statistic, result.p_value) == pytest.approx(tuple(expected))


def test_wilcoxon_with_every_size_tied_is_the_sign_test():
    result = wilcoxon([0] * 130 + [2] * 70, [1] * 200)
    assert result.p_value == pytest.approx(stats.binomtest(130, 200).pvalue)


@pytest.mark.parametrize(("N", "exact", "tolerance"), [(200, True, 0.05), (201, False, 1e-9)])
def test_wilcoxon_turns_normal_beyond_200_ranks(N, exact, tolerance):
    d = np.append(np.random.default_rng(0).choice([-3, -2, -1, 1, 2, 4], N), [0] * 30)
    result = wilcoxon(d, 0 * d)
    assert result.exact is exact
    assert result.p_value == pytest.approx(stats.wilcoxon(d, method="approx").pvalue, tolerance)


@pytest.mark.parametrize(
    "rate", [lambda k: k / 100, lambda k: 1 - (1000 - k) / 1000, lambda k: k * 1e-200]
)
def test_wilcoxon_keeps_ties_that_rounding_would_part(rate):
    for a, b in np.random.default_rng(0).integers(12, size=(30, 2, 15)):
        assert vars(wilcoxon(rate(a), rate(b))) == vars(wilcoxon(a, b))


def test_wilcoxon_sees_small_differences_beside_huge_errors():
    result = wilcoxon([0.01, 0.05, 3e15], [0.02, 0.03, 4e15])
    assert (result.rank_sum_a, result.rank_sum_b) == (4, 2)


def test_wilcoxon_without_evidence():
    for a, b in [(D, D), ([0], [0]), ([0.1 + 0.2] * 300, [0.3] * 300), (1 - (1 - D), D)]:
        assert (wilcoxon(a, b).statistic, wilcoxon(a, b).p_value) == (0, 1)


@pytest.mark.parametrize("errors", [RANKS, RANKS * 1e-20, RANKS + 1e9, pd.DataFrame(RANKS)])
def test_friedman_values(errors):
    result = friedman(errors)
    assert (result.chi2, result.f) == pytest.approx((7.125, 24.428571))
    assert (result.p_value, result.exact) == (pytest.approx(1 / 6**2 / 3), True)
    assert result.mean_ranks.tolist() == [1, 2.125, 2.875]
    assert result.critical_difference == pytest.approx(1.657, abs=5e-4)
    assert result.groups() == [[0, 1], [1, 2]]


@pytest.mark.parametrize(("N", "M"), [(9, 2), (5, 3), (3, 4), (2, 5)])
@pytest.mark.parametrize("levels", [2, 4, 1000])
def test_exact_friedman_agrees_with_listing_every_shuffle(N, M, levels):
    for errors in np.random.default_rng(0).integers(levels, size=(4, N, M)):
        ranks = stats.rankdata(errors, axis=1)
        sums = np.array(list(product(*map(permutations, ranks)))).sum(axis=1)
        expected = np.mean((sums**2).sum(axis=1) >= (ranks.sum(axis=0) ** 2).sum())
        assert friedman(errors).p_value == pytest.approx(expected)


def test_exact_friedman_for_two_learners_is_the_sign_test():
    errors = [[0, 1]] * 270 + [[1, 0]] * 220 + [[1, 1]] * 10
    assert friedman(errors).p_value == pytest.approx(stats.binomtest(270, 490).pvalue)


@pytest.mark.parametrize(("N", "M"), [(60, 3), (20, 4), (8, 5), (4, 6), (2, 7), (2, 8)])
def test_friedman_is_exact_up_to_the_stated_size_and_then_uses_f(N, M):
    rng = np.random.default_rng(0)
    errors = rng.integers(20, size=(N + 1, M)) + np.arange(M)
    ranks = stats.rankdata(errors[:N], axis=1)
    sums = rng.permuted(np.tile(ranks, (10_000, 1, 1)), axis=2).sum(axis=1)
    p = np.mean((sums**2).sum(axis=1) >= (ranks.sum(axis=0) ** 2).sum())
    small, large = friedman(errors[:N]), friedman(errors)
    assert (small.exact, large.exact) == (True, False)
    assert small.p_value == pytest.approx(p, abs=4 * math.sqrt(p * (1 - p) / 10_000))
    untied, errors[0, 0] = friedman(errors + rng.random(errors.shape)), errors[0, 1]
    assert untied.p_value == pytest.approx(stats.f.sf(untied.f, M - 1, (M - 1) * N))
    assert friedman(errors).p_value == pytest.approx(stats.friedmanchisquare(*errors.T).pvalue)


@pytest.mark.parametrize("tied", [0, 14, 15, 200])
def test_data_sets_on_which_all_learners_tie_leave_friedmans_p_value_alone(tied):
    result = friedman([[0.1, 0.2, 0.3, 0.4]] * 6 + [[0.2] * 4] * tied)
    assert result.p_value == pytest.approx(24.0**-5)
    assert result.chi2 == pytest.approx(18 * 6 / (6 + tied))


def test_friedman_holds_its_level_on_large_tables_with_many_ties():
    tables = np.random.default_rng(0).random((1500, 40, 5)) < 0.15
    assert 0.03 < rejected([friedman(table) for table in tables]) < 0.07


@pytest.mark.parametrize(("N", "by_f", "exactly"), [(3, 0.194, 0.028), (4, 0.069, 0.042)])
def test_the_f_form_rejects_too_often_on_small_tables_and_the_exact_test_does_not(N, by_f, exactly):
    results = [friedman(table) for table in product(permutations(range(3)), repeat=N)]
    tails = stats.f.sf([result.f for result in results], 2, 2 * (N - 1))
    assert np.mean(tails < 0.05) == pytest.approx(by_f, abs=5e-4)
    assert rejected(results) == pytest.approx(exactly, abs=5e-4)


def test_exact_friedman_holds_every_level_whatever_the_ties():
    for rows in combinations_with_replacement([(0, 1, 2), (0, 0, 1), (0, 1, 1)], 3):
        p = np.array([friedman(table).p_value for table in product(*map(permutations, rows))])
        assert np.mean(p <= p[:, None], axis=1) == pytest.approx(p)


def test_a_friedman_record_can_be_built_from_five_fields():
    assert Friedman(1.0, 2.0, 0.5, np.array([1.4, 1.6]), 0.3).groups() == [[0, 1]]


def test_friedman_agrees_with_scipy_without_ties():
    errors = np.random.default_rng(0).random((12, 5))
    assert friedman(errors).chi2 == pytest.approx(stats.friedmanchisquare(*errors.T).statistic)


@pytest.mark.parametrize("row", [[0, 0, 0], [0.3, 0.1 + 0.2, 1 - 0.7]])
def test_friedman_with_all_tied(row):
    result = friedman([row] * 6)
    assert (result.chi2, result.p_value, result.groups()) == (0, 1, [[0, 1, 2]])


def test_friedman_with_perfect_agreement_gives_the_exact_chance():
    assert friedman([[1, 2]] * 2).p_value == 0.5
    result = friedman([[0.1, 0.2, 1e30]] * 20)
    assert (result.f, result.groups()) == (math.inf, [])
    assert result.p_value == pytest.approx(6.0**-19, rel=1e-9, abs=0)
    assert friedman([range(9)] * 3).exact


@pytest.mark.parametrize(
    ("test", "arguments", "message"),
    [
        (mcnemar, ([0, 1], [0, 1], ["0", "1"]), "pred_b hold labels of different types"),
        (mcnemar, ([0, 1], [0, np.nan], [0, 1]), "pred_a holds NaN"),
        (mcnemar, ([0, 1], [0, 1], [0]), "pred_b has length 1"),
        (mcnemar_from_counts, (-1, 3), "only_a"),
        (paired_t, ([0.1], [0.2]), "number of splits"),
        (paired_t, ([0.1, 0.2], [0.2]), "errors_b has length 1"),
        (corrected_t, (D, D, -1), "test_to_train"),
        (five_by_two_t, (D.reshape(2, 5), D), r"shape \(5, 2\)"),
        (wilcoxon, ([0.1, 0.2], [0.2]), "errors_b has length 1"),
        (wilcoxon, ([0.1, np.nan], [0.2, 0.3]), "errors_a holds NaN"),
        (wilcoxon, (RANKS, RANKS), "errors_a must be 1-D"),
        (wilcoxon, ([], []), "empty"),
        (friedman, ([[1, 2, 3]],), "two data sets"),
        (friedman, ([[1, 2], [1, np.inf]],), "infinity"),
        (friedman, (RANKS, 5), "alpha"),
    ],
)
def test_bad_input_is_named(test, arguments, message):
    with pytest.raises(ValueError, match=message):
        test(*arguments)


def rejected(results):
    return np.mean([result.p_value < 0.05 for result in results])


def test_false_positives_of_mcnemar():
    wrong = np.random.default_rng(0).random((1500, 2, 500)) < 0.2
    for exact in (True, False):
        assert 0.025 < rejected(mcnemar(np.zeros(500), a, b, exact) for a, b in wrong) < 0.055


def test_false_positives_of_t_on_independent_errors():
    errors = np.random.default_rng(0).normal(size=(2000, 2, 10))
    assert rejected(paired_t(a, b) for a, b in errors) == pytest.approx(0.05, abs=0.015)
    # The 5×2cv numerator also enters its denominator, which thins the tails.
    assert 0.015 < rejected(five_by_two_t(a, b) for a, b in errors) < 0.04


def test_false_positives_of_t_under_cross_validation():
    A, B = simulations.two_learners(200, k=10, repeats=10, trials=1000)
    assert 0.45 < rejected(map(paired_t, A, B)) < 0.65
    assert 0.01 < rejected(map(corrected_t, A, B, [1 / 9] * 1000)) < 0.05
    A, B = simulations.two_learners(200, k=2, repeats=5, trials=1000)
    assert 0.02 < rejected(map(five_by_two_t, A, B)) < 0.06


def test_the_corrected_test_finds_a_real_difference():
    A, B = simulations.two_learners(200, advantage=1.5)
    assert rejected(map(corrected_t, A, B, [1 / 9] * 200)) > 0.9


def test_false_positives_of_friedman_and_nemenyi():
    results = [friedman(errors) for errors in np.random.default_rng(0).random((1500, 15, 4))]
    assert rejected(results) == pytest.approx(0.05, abs=0.015)
    assert 0.02 < np.mean([np.ptp(r.mean_ranks) > r.critical_difference for r in results]) < 0.06


def test_scikit_learn_models_go_through():
    data, fits = datasets.breast_cancer(), (GaussianNB().fit, DummyClassifier().fit)
    X, y, (train, test) = data.X, data.y, resampling.hold_out(data.y)
    assert mcnemar(y[test], *(f(X[train], y[train]).predict(X[test]) for f in fits)).p_value < 1e-6
    a, b = (resampling.cross_validate(f, X, y, resampling.k_fold(y, 2, repeats=5)) for f in fits)
    assert five_by_two_t(a, b).statistic < -10
