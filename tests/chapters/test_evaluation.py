"""The boxed results of the chapter on model evaluation, and the error rates that it quotes."""

import ast
import itertools
import math
import re
from functools import partial

import nbformat
import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import LinearRegression

from coursekit.course import ROOT
from mlcore import bias_variance, datasets, learners, metrics, resampling, significance, simulations

CELLS = nbformat.read(ROOT / "chapters" / "evaluation.ipynb", as_version=4).cells
PROSE = "\n".join(cell.source for cell in CELLS if cell.cell_type == "markdown")
PRINTED = "".join(out.get("text", "") for cell in CELLS for out in cell.get("outputs", []))


def printed_rates(label):
    line = re.search(rf"^{label}  *(.*)", PRINTED, re.M)[1]
    return [float(number) / 100 for number in re.findall(r"([\d.]+)%", line)]


def assert_rate(alarms, claimed):
    """Within three standard errors of the gap between two simulations of this size."""
    error = math.sqrt(2 * claimed * (1 - claimed) / len(alarms))
    assert np.mean(alarms) == pytest.approx(claimed, abs=3 * error)


def test_the_prose_quotes_only_percentages_that_a_cell_prints():
    quoted = set(re.findall(r"\d+\.\d%", PROSE)) - {"2.5%", "97.5%"}  # levels, not results
    assert {"54.4%", "4.0%", "3.3%", "5.2%"} <= quoted <= set(re.findall(r"\d+\.\d%", PRINTED))


def test_mean_and_variance_of_a_test_error():
    X, y = datasets.blobs(50 * 20_000, [[0], [1]])
    rows = np.random.default_rng(1).permutation(len(y)).reshape(-1, 50)
    errors = np.array([metrics.error_rate(y[test], 1 * (X[test, 0] > 0.5)) for test in rows])
    R = stats.norm.cdf(-0.5)
    assert errors.mean() == pytest.approx(R, abs=0.002)
    assert errors.var() == pytest.approx(R * (1 - R) / 50, rel=0.04)


@pytest.mark.parametrize(("errors", "N"), [(1, 20), (80, 1000), (6, 7)])
def test_wilsons_ends_solve_the_inequality(errors, N):
    rate, z = errors / N, stats.norm.ppf(0.975)
    c = z**2 / N
    boxed = (rate + c / 2 + np.array([-1, 1]) * np.sqrt(c * rate * (1 - rate) + c**2 / 4)) / (1 + c)

    def slack(R):
        return abs(rate - R) - z * np.sqrt(R * (1 - R) / N)

    assert boxed == pytest.approx([optimize.brentq(slack, end, rate) for end in (0, 1)])
    assert metrics.wilson_interval(errors, N) == pytest.approx(boxed)


def test_the_best_of_all_classifiers_has_the_bayes_risk():
    counts = np.random.default_rng(0).integers(1, 20, (5, 3))
    x, y = np.divmod(np.repeat(range(15), counts.ravel()), 3)  # the whole population
    risks = [metrics.error_rate(y, np.take(f, x)) for f in itertools.product(range(3), repeat=5)]
    joint = counts / counts.sum()
    p_x = joint.sum(axis=1)
    assert min(risks) == pytest.approx(p_x @ (1 - (joint / p_x[:, None]).max(axis=1)))


@pytest.mark.parametrize(
    "fit", [learners.polynomial, partial(learners.nearest_neighbours, average=True)]
)
def test_three_terms_sum_to_the_error_over_every_pattern_of_noise(fit):
    X, X_test, sigma = np.linspace(0, 2, 6)[:, None], np.array([[0.1], [0.9], [1.7]]), 0.7
    noises = itertools.product([-sigma, sigma], repeat=6)
    predictions = np.array([fit(X, np.exp(X[:, 0]) + e).predict(X_test) for e in noises])
    target = np.exp(X_test[:, 0])
    error = np.mean([(predictions - target - e) ** 2 for e in (-sigma, sigma)])
    assert bias_variance.decompose(predictions, target, sigma).error == pytest.approx(error)


def test_the_leaderboard_figures_match_a_simulation():
    best = np.random.default_rng(0).binomial(1000, 0.1, (20_000, 50)).min(axis=1) / 1000
    mean, _, record = printed_rates("M = 50:")
    assert best.mean() == pytest.approx(mean, abs=0.0006)
    assert np.mean(best <= 0.08) == pytest.approx(record, abs=0.015)


def test_auc_is_the_chance_of_outscoring():
    rng = np.random.default_rng(0)
    y = rng.random(300) < 0.3
    scores = rng.integers(6, size=300) + y
    gaps = scores[y, None] - scores[~y]
    assert metrics.roc_auc(y, scores) == pytest.approx(np.mean(gaps > 0) + np.mean(gaps == 0) / 2)


@pytest.mark.parametrize(("a", "b"), [(9, 2), (0, 7), (5, 5), (6, 5)])
def test_mcnemars_p_counts_sequences_of_tosses(a, b):
    n = a + b
    share = np.mean([abs(sum(s)) >= abs(a - b) for s in itertools.product([-1, 1], repeat=n)])
    assert min(1, 2 * sum(math.comb(n, j) for j in range(min(a, b) + 1)) / 2**n) == share
    assert significance.mcnemar_from_counts(a, b).p_value == pytest.approx(share)


@pytest.mark.parametrize("n", [6, 20, 41, 180])
def test_mcnemar_raises_at_most_five_per_cent_false_alarms(n):
    alarms = [a for a in range(n + 1) if significance.mcnemar_from_counts(a, n - a).p_value < 0.05]
    assert 0.02 < stats.binom.pmf(alarms, n, 0.5).sum() <= 0.05


@pytest.mark.parametrize(("J", "rho"), [(5, 0.1), (30, 0.4)])
def test_variance_of_a_mean_of_correlated_differences(J, rho):
    rng = np.random.default_rng(0)
    shared, own = rng.normal(size=(50_000, 1)), rng.normal(size=(50_000, J))
    delta = 3 + 2 * (math.sqrt(rho) * shared + math.sqrt(1 - rho) * own)
    boxed = (1 / J + rho / (1 - rho)) * delta.var(axis=1, ddof=1).mean()
    assert delta.mean(axis=1).var() == pytest.approx(boxed, rel=0.03)
    t = [significance.corrected_t(d, 0 * d, rho / (1 - rho)).statistic for d in delta[:2000]]
    assert np.mean((delta[:2000].mean(axis=1) / t) ** 2) == pytest.approx(boxed, rel=0.05)


def zhou(a, b):
    d = (a - b).reshape(5, 2)
    t = d[0].mean() / math.sqrt(d.var(axis=1, ddof=1).mean())
    return significance.TTest(t, 2 * stats.t.sf(abs(t), 5), 5)


@pytest.mark.parametrize(
    ("label", "k", "repeats", "test"),
    [
        ("naive, 10 folds", 10, 1, significance.paired_t),
        ("naive, 10×10", 10, 10, significance.paired_t),
        ("corrected, 10 folds", 10, 1, partial(significance.corrected_t, test_to_train=1 / 9)),
        ("corrected, 10×10", 10, 10, partial(significance.corrected_t, test_to_train=1 / 9)),
        ("5×2cv, Dietterich", 2, 5, significance.five_by_two_t),
        ("5×2cv, Zhou", 2, 5, zhou),
    ],
)
def test_false_alarms_and_power_hold_on_fresh_data(label, k, repeats, test):
    for advantage, claimed in zip((0, 0.5), printed_rates(label), strict=True):
        A, B = simulations.two_learners(200, k, repeats, advantage, trials=4000, seed=1)
        assert_rate([result.p_value < 0.05 for result in map(test, A, B)], claimed)


def test_the_naive_t_is_the_corrected_t_inflated():
    A, B = simulations.two_learners(200, trials=1)
    naive = significance.paired_t(A[0], B[0])
    corrected = significance.corrected_t(A[0], B[0], 1 / 9)
    g = naive.statistic / corrected.statistic
    assert g == pytest.approx(3.48, abs=0.005)
    assert 2 * stats.norm.cdf(-1.96 / g) == pytest.approx(0.57, abs=0.005)


def test_friedmans_statistic_over_every_table_of_ranks():
    N, M = 3, 4
    tables = np.array(list(itertools.product(itertools.permutations(range(1, M + 1)), repeat=N)))
    r = tables.mean(axis=1)
    boxed = 12 * N / (M * (M + 1)) * np.sum((r - (M + 1) / 2) ** 2, axis=1)
    assert boxed.mean() == pytest.approx(M - 1)
    assert np.var(r[:, 0] - r[:, 1]) == pytest.approx(M * (M + 1) / (6 * N))
    V = M * (M + 1) / (12 * N)
    assert np.cov(r.T, ddof=0) == pytest.approx(V * (np.eye(M) - 1 / M))  # that of Z − mean(Z)
    for table, chi2 in zip(tables[1::997], boxed[1::997], strict=True):
        assert stats.friedmanchisquare(*table.T).statistic == pytest.approx(chi2)
        assert significance.friedman(table).chi2 == pytest.approx(chi2)


def test_the_critical_difference_is_the_upper_point_of_the_widest_gap():
    ranks = np.random.default_rng(0).random((10_000, 100, 5)).argsort(axis=2)
    widest = np.quantile(np.ptp(ranks.mean(axis=1), axis=1), 0.95)
    assert significance.critical_difference(5, 100) == pytest.approx(widest, rel=0.03)


def test_false_alarms_of_friedman_and_nemenyi_hold_on_fresh_data():
    results = [significance.friedman(e) for e in np.random.default_rng(1).random((2000, 11, 5))]
    assert_rate([r.p_value < 0.05 for r in results], *printed_rates("false alarms, Friedman"))
    any_pair = [np.ptp(r.mean_ranks) > r.critical_difference for r in results]
    assert_rate(any_pair, *printed_rates("false alarms, Nemenyi"))


def test_the_readers_own_learners_go_through_compare(capsys):
    source = next(cell.source for cell in CELLS if cell.source.startswith("def compare"))
    names = {"np": np, "stats": stats, "metrics": metrics, "resampling": resampling}
    names["significance"] = significance
    exec(ast.unparse(ast.parse(source).body[0]), names)
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (80, 1))
    y = X[:, 0] ** 2 + rng.normal(0, 0.3, 80)
    fits = partial(learners.polynomial, degree=2), lambda X, y: LinearRegression().fit(X, y)

    def gap_low_high(alpha):
        names["compare"](*fits, X, y, loss=metrics.mean_squared_error, alpha=alpha)
        return [float(x) for x in re.findall(r" \(?([-+][\d.e-]+)", capsys.readouterr().out)]

    splits = resampling.k_fold(y, 10, repeats=10)
    losses = [resampling.cross_validate(f, X, y, splits, metrics.mean_squared_error) for f in fits]
    p = significance.corrected_t(*losses, 1 / 9).p_value
    gap, low, high = gap_low_high(1.1 * p)
    assert gap == pytest.approx(-np.var(X**2), rel=0.3)
    assert low < gap < high < 0 < gap_low_high(0.9 * p)[2]
