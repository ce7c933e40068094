"""Class weights in `svm.fit` and `logistic.fit`, on every route through their solvers."""

import math
from functools import partial

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from mlcore import logistic, multiclass, svm
from mlcore.kernels import RBF, Linear
from mlcore.preprocessing import standardised
from mlcore.resampling import cross_validate, k_fold, tuned
from tests.mlcore.test_logistic import every_path, noisy, theta_of
from tests.mlcore.test_svm import PROBLEMS, assert_optimal, dot

both_fits = pytest.mark.parametrize("fit", [svm.fit, logistic.fit], ids=["svm", "logistic"])


@pytest.fixture(params=PROBLEMS)
def problem(request):
    (n, d, kernel), rng = PROBLEMS[request.param], np.random.default_rng(0)
    X = rng.normal(size=(n, d))
    return X, np.where(X[:, 0] + 0.5 * rng.normal(size=n) > 0.5, 1, -1), kernel


@pytest.mark.parametrize("C", [1e-4, 0.3])
def test_svm_an_integer_weight_repeats_rows(problem, C):
    X, y, kernel = problem
    times = np.where(y > 0, 3, 1)
    model = svm.fit(X, y, C, kernel, class_weight={1: 3})
    repeated = svm.fit(X.repeat(times, axis=0), y.repeat(times), C, kernel)
    assert model.decision_function(X) == approx(repeated.decision_function(X), abs=1e-4)
    assert model.primal_objective == approx(repeated.primal_objective, rel=2e-6)
    assert model.box == approx(C * times)


@pytest.mark.parametrize("class_weight", ["balanced", {-1: 0.2, 1: 1.7}], ids=str)
def test_svm_agrees_with_scikit_learn(problem, class_weight):
    X, y, kernel = problem
    model, K = svm.fit(X, y, 0.5, kernel, class_weight), kernel(X, X)
    oracle = SVC(C=0.5, kernel="precomputed", class_weight=class_weight, tol=1e-7).fit(K, y)
    assert model.decision_function(X) == approx(oracle.decision_function(K), abs=1e-3)


@pytest.mark.parametrize("class_weight", ["balanced", {1: 1000}, {1: 0.001}], ids=str)
def test_svm_record_describes_the_weighted_problem(problem, class_weight):
    X, y, kernel = problem
    model, K = svm.fit(X, y, 0.5, kernel, class_weight), kernel(X, X)
    assert_optimal(model, X, y)
    a, scores = model.alpha * y, model.decision_function(X)
    assert model.primal_objective == approx(a @ K @ a / 2 + model.box @ svm.hinge(y, scores), 1e-5)
    assert model.dual_objective == approx(svm.dual_objective(K, y, model.alpha))
    assert model.support.tolist() == np.flatnonzero(model.alpha).tolist()
    kinds = svm.kkt_kinds(model.alpha, model.box)
    assert (y * scores)[kinds == "on"] == approx(1, abs=1e-4)
    assert (kinds[y * scores < 0.999] == "inside").all()
    assert svm.recover_intercept(K, y, model.alpha, model.box) == approx(model.intercept, abs=1e-4)


@pytest.mark.parametrize("kernel", [Linear(), dot])
def test_svm_takes_the_middle_intercept_if_every_point_is_at_its_bound(kernel):
    X, y = np.arange(10.0)[:, None], np.repeat([-1, 1], [7, 3])
    model = svm.fit(X, y, 1e-3, kernel, "balanced")
    assert model.alpha == approx(model.box)
    assert model.decision_function([[4.5]]) == approx(0, abs=1e-9)
    assert svm.recover_intercept(X @ X.T, y, model.box, model.box) == approx(model.intercept)


@pytest.mark.parametrize("C", [1e300, math.inf])
def test_weights_do_not_move_a_hard_margin(C):
    model = svm.fit([[0], [1], [3]], [0, 0, 1], C, class_weight={0: 7})
    assert (*model.coef, model.intercept) == approx((1, -2))
    assert svm.kkt_kinds(model.alpha, model.box).tolist() == ["outside", "on", "on"]


@every_path
@pytest.mark.parametrize("l2", [0, 2])
def test_logistic_an_integer_weight_repeats_rows(n, K, l2):
    X, y = noisy(n, K)
    times = np.select([y == 0, y == 1], [2, 5], 1)
    model = logistic.fit(X, y, l2, class_weight={0: 2, 1: 5})
    repeated = logistic.fit(X.repeat(times, axis=0), y.repeat(times), l2)
    assert theta_of(model) == approx(theta_of(repeated), abs=1e-6)
    assert model.log_likelihood == approx(repeated.log_likelihood)
    assert K > 2 or model.standard_errors == approx(repeated.standard_errors, rel=1e-4)


@pytest.mark.parametrize("K", [2, 3])
def test_logistic_an_integer_weight_repeats_rows_with_more_features_than_rows(K):
    X, y = np.random.default_rng(0).normal(3, size=(12, 30)), np.arange(12) % K
    times = np.where(y == 1, 4, 1)
    model = logistic.fit(X, y, 1, {1: 4})
    repeated = logistic.fit(X.repeat(times, axis=0), y.repeat(times), 1)
    assert theta_of(model) == approx(theta_of(repeated), abs=1e-6)
    assert K > 2 or model.standard_errors == approx(repeated.standard_errors, rel=1e-4)


@every_path
@pytest.mark.parametrize("class_weight", ["balanced", {0: 0.1, 1: 30}], ids=str)
def test_logistic_agrees_with_scikit_learn(n, K, class_weight):
    X, y = noisy(n, K)
    oracle = LogisticRegression(C=2, class_weight=class_weight, solver="newton-cg", tol=1e-10)
    expected = oracle.fit(X, y).predict_proba(X)
    assert logistic.fit(X, y, 0.5, class_weight).predict_proba(X) == approx(expected, abs=1e-5)


@pytest.mark.parametrize("weight", [1e-6, 1e6])
def test_weights_neither_make_nor_hide_separation(weight):
    X = [[0], [1], [2], [3]]
    assert logistic.fit(X, [0, 1, 0, 1], class_weight={1: weight}).converged
    for separable in X, [[0], [1], [1], [3]]:
        with pytest.raises(logistic.SeparableError):
            logistic.fit(separable, [0, 0, 1, 1], class_weight={1: weight})


@both_fits
def test_a_dict_is_keyed_by_the_labels_themselves(fit):
    X, y = noisy(60, 2)
    named = fit(X, np.where(y, "ill", "well"), class_weight={"ill": 4})
    assert -named.coef == approx(fit(X, y, class_weight={1: 4}).coef)


@both_fits
@pytest.mark.parametrize(
    ("class_weight", "message"),
    [
        ({"c": 2}, r"label 'c', but the classes of y are \['a', 'b'\]$"),
        *[({"b": w}, rf"class_weight\['b'\].*not {w!r}") for w in (0, -1, math.inf, math.nan, "2")],
        ("balance", "\"balanced\" or a dict.*not 'balance'"),
        (np.ones(2), '"balanced" or a dict'),
    ],
)
def test_a_bad_class_weight_is_named(fit, class_weight, message):
    with pytest.raises(ValueError, match=message):
        fit([[0], [1], [2]], ["a", "b", "a"], class_weight=class_weight)


@pytest.mark.parametrize("size", [1e-60, 1e200])
def test_svm_refuses_a_box_that_underflows_or_overflows(size):
    with pytest.raises(ValueError, match="C times each class_weight"):
        svm.fit([[0], [1]], [0, 1], size, class_weight={1: size})


@pytest.mark.parametrize(
    ("wrap", "oracle"),
    [(multiclass.one_vs_one, OneVsOneClassifier), (multiclass.one_vs_rest, OneVsRestClassifier)],
)
def test_through_multiclass(wrap, oracle):
    X, y = noisy(150, 4)
    model = wrap(partial(svm.fit, kernel=RBF(0.2), class_weight="balanced"), X, y)
    expected = oracle(SVC(gamma=0.2, class_weight="balanced", tol=1e-7)).fit(X, y)
    for ours, theirs in zip(model.models, expected.estimators_, strict=True):
        assert ours.decision_function(X) == approx(theirs.decision_function(X), abs=1e-4)
    with pytest.raises(ValueError, match=r'multiclass.*"balanced"'):
        wrap(partial(svm.fit, class_weight={1: 3, 2: 5}), X, y)


@pytest.mark.parametrize("wrap", [multiclass.one_vs_one, multiclass.one_vs_rest])
@pytest.mark.parametrize(
    "weighted",
    [
        lambda w: partial(svm.fit, class_weight=w),
        lambda w: partial(logistic.fit, l2=1, class_weight=w),
        lambda w: lambda X, y: svm.fit(X, y, class_weight=w),
        lambda w: lambda X, y: logistic.fit(X, list(y), l2=1, class_weight=w),
        lambda w: lambda X, y: make_pipeline(SVC(class_weight=w)).fit(X, y),
        lambda w: tuned({"only": standardised(partial(svm.fit, class_weight=w))}, k=2),
        lambda w: lambda X, y: SVC(class_weight=w).fit(X, y),
    ],
    ids=["svm", "logistic", "lambda", "hidden", "pipeline", "wrapped", "scikit-learn"],
)
def test_multiclass_refuses_a_dict_whose_keys_are_also_the_sides_of_a_contest(wrap, weighted):
    X, y = np.random.default_rng(0).normal(size=(23, 2)), np.repeat([-1, 0, 1], [11, 7, 5])
    for class_weight in {1: 3}, {-1: 2, 1: 5}:
        with pytest.raises(ValueError, match=r'must not be a dict in multiclass.*"balanced"'):
            wrap(weighted(class_weight), X, y)
    for class_weight in None, "balanced":
        assert len(wrap(weighted(class_weight), X, y).models) == 3


def test_a_weight_may_name_a_class_that_one_fold_lacks_but_none_that_the_data_lacks():
    X, y = noisy(60, 2)
    y = np.append(2, y[1:])

    def errors(class_weight):
        fit = partial(logistic.fit, l2=1, class_weight=class_weight)
        return cross_validate(tuned({"only": fit}, k=2), X, y, k_fold(y))

    assert errors({2: 1}) == approx(errors(None))
    with pytest.raises(ValueError, match="has the label 3"):
        errors({3: 5})
    with pytest.raises(ValueError, match="has the label 2"):
        logistic.fit(X[1:], y[1:], l2=1, class_weight={2: 5})
