"""No split parts a group, however deep inside a learner it is made."""

import copy
import pickle
from functools import partial

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from mlcore import lda, learners, metrics, multiclass
from mlcore.preprocessing import imputed, standardised
from mlcore.resampling import (
    bootstrap,
    bootstrap_interval,
    cross_validate,
    error_interval,
    grouped,
    hold_out,
    k_fold,
    learning_curve,
    tuned,
)

ROWS = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 12)), min_size=8, max_size=60)
WHO = np.random.default_rng(0).permutation(np.repeat(np.arange(30), 4))
Y = grouped(WHO % 3, WHO)


@given(ROWS, st.integers(2, 6), st.booleans(), st.booleans())
def test_folds_test_every_row_once_and_part_no_group(rows, k, stratify, in_time):
    y, who = np.array(rows).T
    assume(len(set(who)) >= k)
    y = grouped(y, who, in_time=in_time)
    splits = k_fold(y, k, stratify=stratify)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(y)))
    for train, test in [*splits, hold_out(y, 0.3), *bootstrap(y, 2)]:
        assert len(train) and len(test) and not set(who[train]) & set(who[test])
    if in_time:
        assert all(
            who[a[1]].max() < who[b[1]].min() for a, b in zip(splits, splits[1:], strict=False)
        )
        train, test = hold_out(y, 0.3)
        assert who[train].max() < who[test].min()


def test_groups_are_dealt_evenly_by_class_and_anew_at_each_repeat():
    splits = k_fold(Y, 5, repeats=3)
    assert all(np.bincount(Y[test]).tolist() == [8, 8, 8] for _, test in splits)
    assert len({tuple(test) for _, test in splits}) == 15
    assert np.bincount(Y[hold_out(Y, 0.2)[1]]).tolist() == [8, 8, 8]
    assert len(k_fold(Y, len(Y))) == 30


@pytest.mark.parametrize(
    "wrap",
    [
        lambda fit: fit,
        lambda fit: imputed(standardised(fit)),
        lambda fit: lambda X, y: fit(X[::-1], y[::-1] == 1),
        lambda fit: partial(multiclass.one_vs_one, fit),
        lambda fit: partial(multiclass.one_vs_rest, fit),
        lambda fit: tuned({0: fit}, k=2),
    ],
)
def test_the_groups_reach_the_tuning_inside_any_wrapper(wrap):
    visits = []

    def spy(X, y):
        visits.extend(np.unique(X[:, 0], return_counts=True)[1])
        return lda.fit(X, y)

    fit = wrap(tuned({0: spy}, k=2))
    for train, _ in k_fold(Y, 2):
        fit(WHO[train, None], Y[train])
    assert set(visits) == {4}


def test_a_learning_curve_grows_by_groups():
    met = []

    def spy(X, y):
        met.append(len(np.unique(X)))
        return learners.nearest_mean(X, y)

    learning_curve(spy, WHO[:, None], Y, k_fold(Y)[:1], [12, 48, 96])
    assert met == [3, 12, 24]


@pytest.mark.parametrize(
    "same",
    [
        *(lambda y: y == 1, lambda y: y.astype(str), lambda y: 2 * y - 1, copy.deepcopy),
        lambda y: pickle.loads(pickle.dumps(y)),
        lambda y: y.astype(str) == "1",
    ],
)
def test_labels_keep_their_groups_and_are_otherwise_an_array(same):
    rows = np.arange(120)[::-1]
    assert_array_equal(same(Y)[rows].groups, WHO[rows])
    assert_array_equal(np.take(same(Y), rows).groups, WHO[rows])
    assert_array_equal(same(Y), same(WHO % 3))
    assert isinstance(np.mean(Y == 1), float) and isinstance(Y[0], np.integer)


def test_a_label_that_is_a_coin_for_each_patient_cannot_be_learnt():
    rng, who, by_row, by_patient = np.random.default_rng(0), np.repeat(np.arange(40), 5), [], []
    for _ in range(10):
        X = rng.normal(size=(40, 10))[who] + 0.1 * rng.normal(size=(200, 10))
        y = rng.integers(2, size=40)[who]
        for errors, labels in (by_row, y), (by_patient, grouped(y, who)):
            errors += [*cross_validate(learners.nearest_neighbours, X, labels, k_fold(labels))]
    assert np.mean(by_row) < 0.01
    assert np.mean(by_patient) == pytest.approx(0.5, abs=0.07)


def test_an_interval_counts_groups_that_err_together_as_one_row_each():
    wrong = WHO < 6
    assert error_interval(WHO % 3, wrong) == pytest.approx(metrics.wilson_interval(24, 120))
    assert error_interval(Y, wrong) == pytest.approx(metrics.wilson_interval(6, 30))
    assert error_interval(Y, 0 * wrong) == pytest.approx(metrics.wilson_interval(0, 30))
    one_each = bootstrap_interval(np.mean, np.arange(30) < 6)
    assert bootstrap_interval(np.mean, grouped(wrong, WHO)) == pytest.approx(one_each)


@pytest.mark.parametrize(("G", "spread"), [(8, 5), (30, 1), (30, 5), (30, 1000)])
def test_the_interval_covers_about_as_often_as_it_says(G, spread):
    rng, covered = np.random.default_rng(0), []
    for _ in range(300):
        who = np.repeat(np.arange(G), rng.integers(1, 20, G))
        wrong = rng.random(len(who)) < rng.beta(0.2 * spread, 0.8 * spread, G)[who]
        low, high = error_interval(grouped(0 * who, who), wrong)
        covered.append(low <= 0.2 <= high)
    assert 0.91 < np.mean(covered) < 0.995


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: k_fold(Y, 31), "as many groups or times, not 30"),
        (lambda: k_fold(grouped(Y, WHO, in_time=True), repeats=2), "repeats=1"),
        (lambda: grouped(Y, WHO[1:]), "groups has length"),
        (lambda: grouped([0, 1], ["a", None]), "groups has missing"),
        (lambda: grouped([0, 1], ["1/2/24", "1/10/24"], in_time=True), "numbers or dates"),
        (lambda: error_interval(Y, WHO), "between 0 and 1"),
    ],
)
def test_bad_groups_are_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_unequal_groups_are_dealt_anew_and_a_hold_out_keeps_its_size():
    who = np.repeat(np.arange(12), np.arange(10, 22))
    assert len({tuple(test) for _, test in k_fold(grouped(who % 2, who), repeats=3)}) >= 12
    who = np.repeat(np.arange(10), [100, 90, *range(8, 0, -1)])
    for seed in range(5):
        assert 15 <= len(hold_out(grouped(0 * who, who), 0.1, seed=seed)[1]) <= 30


def test_one_large_group_does_not_narrow_the_interval():
    rng, who = np.random.default_rng(0), np.repeat(np.arange(101), [200] + [2] * 100)
    wrong = rng.random((200, 400)) < rng.beta(0.5, 2, (200, 101))[:, who]
    low, high = np.transpose([error_interval(grouped(0 * who, who), each) for each in wrong])
    assert np.mean((low <= 0.2) & (high >= 0.2)) > 0.93
