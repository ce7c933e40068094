import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as oracle

from mlcore import metrics

INTERVALS = [metrics.wald_interval, metrics.wilson_interval, metrics.clopper_pearson_interval]
SCORES = [metrics.precision, metrics.recall, metrics.f1]


@pytest.mark.parametrize("unit", [1, 1e-12, 1e-300, 1e300])
@pytest.mark.parametrize("classes", [(0, 1), (-1, 1), (False, True), ("no", "yes")])
def test_auc_counts_a_tie_as_half(unit, classes):
    y = [classes[i] for i in (0, 1, 0, 1, 1, 0)]
    scores = unit * np.array([0.2, 0.2, 0.6, 0.6, 0.9, 0.1])
    assert metrics.roc_auc(y, scores) == pytest.approx(7 / 9)
    assert metrics.roc_auc(pd.Series(y), pd.Series(scores)) == pytest.approx(7 / 9)


@given(st.lists(st.tuples(st.booleans(), st.integers(-3, 3)), max_size=40))
def test_roc_agrees_with_scikit_learn_and_with_counting_pairs(rows):
    y, s = np.array([(0, 0), (1, 0), *rows]).T
    roc = metrics.roc_curve(y, s)
    expected = oracle.roc_curve(y, s, drop_intermediate=False)
    np.testing.assert_allclose([roc.fpr, roc.tpr, roc.thresholds], expected)
    pairs = (np.sign(s[y == 1, None] - s[y == 0]) + 1) / 2
    assert metrics.roc_auc(y, s) == pytest.approx(pairs.mean())


@pytest.mark.parametrize(("classes", "positive"), [("ab", None), ("ab", "a"), ("abc", "c")])
def test_label_scores_agree_with_scikit_learn(classes, positive):
    y, pred = np.random.default_rng(0).choice(list(classes), (2, 50))
    table = metrics.confusion_matrix(y, pred)
    assert table.classes.tolist() == list(classes)
    np.testing.assert_array_equal(table.counts, oracle.confusion_matrix(y, pred))
    ours = [f(y, pred, positive) for f in SCORES]
    theirs = oracle.precision_recall_fscore_support(y, pred, labels=[positive or "b"])[:3]
    assert ours == pytest.approx(np.ravel(theirs))
    assert metrics.accuracy(y, pred) == pytest.approx(oracle.accuracy_score(y, pred))


@given(st.lists(st.tuples(st.booleans(), st.integers(-3, 3)), max_size=40))
def test_precision_recall_agrees_with_scikit_learn(rows):
    y, s = np.array([(0, 0), (1, 0), *rows]).T
    text = np.array(["no", "yes"])[y]
    curve = metrics.precision_recall_curve(text, s)
    P, R, thresholds = oracle.precision_recall_curve(y, s)
    np.testing.assert_allclose(
        [curve.precision, curve.recall, curve.thresholds], np.fliplr([P[:-1], R[:-1], thresholds])
    )
    assert metrics.average_precision(text, s) == pytest.approx(oracle.average_precision_score(y, s))


def test_average_precision_by_hand():
    assert metrics.average_precision([1, 0, 1, 0], [4, 3, 2, 1]) == pytest.approx((1 + 2 / 3) / 2)
    assert metrics.average_precision([1, 0, 0, 0], [7, 7, 7, 7]) == 0.25


@pytest.mark.parametrize("average", ["macro", "micro"])
@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("bcde")), min_size=1))
def test_averages_agree_with_scikit_learn_when_classes_are_missing(average, rows):
    y, pred = np.array(rows).T
    ours = [score(y, pred, average=average) for score in SCORES]
    theirs = oracle.precision_recall_fscore_support(y, pred, average=average, zero_division=0)
    recall = oracle.recall_score(y, pred, average=average, zero_division=np.nan)
    assert ours == pytest.approx([theirs[0], recall, theirs[2]])


def test_macro_f1_is_the_mean_of_f1_and_micro_f1_is_the_accuracy():
    y, pred = [0, 0, 0, 0, 1, 1], [0, 1, 1, 1, 1, 1]
    p, r, f = (score(y, pred, average="macro") for score in SCORES)
    assert (p, r, f) == pytest.approx((0.7, 0.625, (2 / 5 + 4 / 7) / 2))
    assert 2 * p * r / (p + r) > f + 0.1
    assert metrics.f1(y, pred, average="micro") == metrics.accuracy(y, pred) == 0.5


@pytest.mark.parametrize("score", SCORES)
def test_a_bad_average_is_named(score):
    with pytest.raises(ValueError, match="average must be"):
        score([0, 1], [0, 1], average="weighted")
    with pytest.raises(ValueError, match="not both"):
        score([0, 1], [0, 1], 0, average="macro")
    with pytest.raises(ValueError, match='pass average="macro"'):
        score([0, 1, 2], [0, 1, 2], "macro")


def test_edge_cases_have_values():
    assert metrics.precision([0, 1], [0, 0]) == metrics.precision([0, 0], [0, 1]) == 0
    assert metrics.error_rate([0, 1, 1, 1], [False, True, True, False]) == 0.25
    assert metrics.error_rate([0, 1], [0.0, 1.0]) == 0
    assert metrics.mean_squared_error([1, 2], [2, 5]) == 5


@pytest.mark.parametrize(
    ("score", "y", "other", "message"),
    [
        (metrics.error_rate, [0, 1], ["0", "1"], "different types"),
        (metrics.error_rate, [0, 1], [0.2, 0.9], "probabilities"),
        (metrics.error_rate, [0, 1], [-1, 1], "recode"),
        (metrics.error_rate, [0, 1], [0], "lengths differ"),
        (metrics.error_rate, [], [], "empty"),
        (metrics.f1, [0, 1, 2], [0, 1, 2], "positive must name"),
        (metrics.roc_auc, [1, 1], [0.1, 0.2], "one class"),
        (metrics.roc_auc, [0, 1, 2], [1, 2, 3], "needs two"),
        (metrics.roc_auc, [0, 1], [0.1, np.nan], "NaN"),
        (metrics.average_precision, [0, 0], [0.1, 0.2], "one class"),
        (metrics.average_precision, [0, 1], [0.1], "lengths differ"),
        (metrics.precision_recall_curve, [0, 1, 2], [1, 2, 3], "P-R curve needs two"),
        (metrics.wilson_interval, 0.1, 100, "not a rate"),
        (metrics.wilson_interval, 11, 10, "from 0 to N"),
    ],
)
def test_bad_input_is_named(score, y, other, message):
    with pytest.raises(ValueError, match=message):
        score(y, other)


@pytest.mark.parametrize("errors", [0, 1, 7, 30])
def test_intervals_agree_with_scipy(errors):
    ci = stats.binomtest(errors, 30).proportion_ci
    assert metrics.wilson_interval(errors, 30, 0.9) == pytest.approx(ci(0.9, "wilson"))
    assert metrics.clopper_pearson_interval(errors, 30, 0.9) == pytest.approx(ci(0.9, "exact"))


def coverage(interval, risk, N):
    low, high = interval(np.random.default_rng(0).binomial(N, risk, 10_000), N)
    return np.mean((low <= risk) & (risk <= high))


@pytest.mark.parametrize("interval", INTERVALS)
def test_intervals_cover_as_promised_on_a_large_test_set(interval):
    assert coverage(interval, 0.3, 2000) == pytest.approx(0.95, abs=0.01)


def test_only_wald_fails_when_errors_are_rare():
    wald, wilson, exact = (coverage(interval, 0.02, 50) for interval in INTERVALS)
    assert wald < 0.66
    assert wilson > 0.91
    assert exact > 0.95
