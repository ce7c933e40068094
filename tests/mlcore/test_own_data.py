"""What a student's own data brings: gaps, rare classes, odd arrays, and scores for losses."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import metrics as theirs
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict, cross_val_score

from mlcore import datasets, kernels, lda, learners, logistic, metrics, multiclass, svm
from mlcore.metrics import Metric
from mlcore.preprocessing import imputed, standardised
from mlcore.resampling import (
    bootstrap_interval,
    cross_validate,
    k_fold,
    learning_curve,
    out_of_fold,
    tuned,
)

X, y = datasets.blobs(90, [[0, 0], [1.5, 1]])
SPLITS = k_fold(y)
FIT = partial(logistic.fit, l2=1)
WIDTHS = {g: partial(svm.fit, kernel=kernels.RBF(g)) for g in (1e3, 0.1, 1e4)}


def twin():
    return LogisticRegression(tol=1e-10)


def test_gaps_are_filled_from_the_training_rows_alone():
    seen = []
    model = imputed(lambda X, y: seen.append(X) or FIT(X, y))(
        [[1, np.nan, 0.1], [np.nan, np.nan, 0.1], [5, np.nan, np.nan], [6, np.nan, 0.1]],
        [0, 0, 1, 1],
    )
    assert seen[0].tolist() == [[1, 0, 0.1], [4, 0, 0.1], [5, 0, 0.1], [6, 0, 0.1]]
    scores = model.decision_function([[np.nan] * 3, [100, 0, 0.1]])
    assert scores[0] == model.model.decision_function([[4, 0, 0.1]])[0]


def test_gaps_pass_through_resampling_to_a_fit_that_fills_them_or_points_to_one():
    gappy = np.where(np.arange(180).reshape(90, 2) % 11, X, np.nan)
    fit = tuned({0: partial(multiclass.one_vs_one, imputed(svm.fit))})
    assert cross_validate(fit, gappy, y, SPLITS).mean() < 0.3
    assert learning_curve(fit, gappy, y, SPLITS[:1], [60]).test.mean() < 0.4
    for plain in lda.fit, svm.fit, standardised(FIT), tuned({0: FIT}):
        with pytest.raises(ValueError, match="NaN.*preprocessing.imputed"):
            plain(gappy, y)


@pytest.mark.parametrize(
    "loss",
    [
        *(metrics.error_rate, metrics.accuracy, metrics.f1, metrics.roc_auc),
        *(metrics.average_precision, partial(metrics.recall, average="macro")),
        Metric(theirs.matthews_corrcoef, maximise=True),
        partial(Metric(theirs.fbeta_score, maximise=True), beta=2),
        *(Metric(metrics.accuracy), Metric(metrics.roc_auc, maximise=True)),
        Metric(theirs.hinge_loss, needs="scores"),
    ],
)
def test_tuning_picks_the_best_setting_by_any_metric(loss):
    assert tuned(WIDTHS, loss=loss)(X, y).best == 0.1


@pytest.mark.parametrize(
    ("loss", "cure"),
    [
        (lambda y, pred: np.mean(y == pred), "maximise=True"),
        (theirs.accuracy_score, "maximise=True"),
        (partial(theirs.fbeta_score, beta=2), "maximise=True"),
        (Metric(theirs.roc_auc_score, needs="scores"), "maximise=True"),
        (Metric(theirs.zero_one_loss, maximise=True), "maximise=False"),
    ],
)
def test_tuning_refuses_a_metric_by_which_the_worst_would_win(loss, cure):
    with pytest.raises(ValueError, match=f"worst setting.*{cure}"):
        tuned(WIDTHS, loss=loss)(X, y)


@pytest.mark.parametrize(
    "cost",
    [
        lambda y, pred: np.mean(5 * (y > pred) + (y < pred)),
        lambda y, pred: np.mean(np.array([[0, 1], [5, 0]])[y, pred]),
        lambda y, pred: np.mean(5 * y * (1 - pred) + (1 - y) * pred),
        lambda y, pred: np.mean(pred + 6 * y * (1 - pred)) - np.mean(y),
    ],
)
def test_a_plain_loss_of_labels_needs_no_declaration_whatever_its_name(cost):
    cost.__name__ = "roc_auc"
    found = out_of_fold(FIT, X, y, SPLITS).predictions
    expected = (5 * np.sum(y > found) + np.sum(y < found)) / len(y)
    assert cross_validate(FIT, X, y, SPLITS, cost).mean() == pytest.approx(expected)
    assert tuned(WIDTHS, loss=cost)(X, y).best == 0.1


@pytest.mark.parametrize(("labels", "tested"), [(y, "1"), (y.astype(str), 1)])
def test_a_loss_that_tests_for_a_label_that_is_not_there_is_refused(labels, tested):
    with pytest.raises(ValueError, match="0 even if every prediction is wrong"):
        cross_validate(FIT, X, labels, SPLITS, lambda y, pred: np.mean((y == tested) & (y != pred)))


@pytest.mark.parametrize("K", [2, 3])
def test_the_cross_entropy_is_scikit_learns_log_loss(K):
    X, y = datasets.blobs(90, [[0, 0], [1.5, 1], [0, 2]][:K])
    P = FIT(X, y).predict_proba(X)
    assert metrics.cross_entropy(np.array(list("abc"))[y], P) == pytest.approx(
        theirs.log_loss(y, P)
    )
    assert metrics.cross_entropy(y[y == 1], P[y == 1]) == pytest.approx(
        -np.log(P[y == 1, 1]).mean()
    )
    fits = {l2: partial(logistic.fit, l2=l2) for l2 in (1e4, 1)}
    assert tuned(fits, loss=metrics.cross_entropy)(X, y).best == 1
    for wrong, cause in (P + 0.5, "sum to 1"), (np.full((90, 1), 1.0), "probabilities for 1"):
        with pytest.raises(ValueError, match=cause):
            metrics.cross_entropy(y, wrong)


@pytest.mark.parametrize(
    ("loss", "scoring", "sign"),
    [
        (metrics.roc_auc, "roc_auc", 1),
        (metrics.average_precision, "average_precision", 1),
        (Metric(theirs.log_loss, needs="probabilities"), "neg_log_loss", -1),
        (Metric(metrics.mean_squared_error, needs="probabilities"), "neg_brier_score", -1),
        (metrics.cross_entropy, "neg_log_loss", -1),
    ],
)
def test_a_metric_gets_the_output_that_it_needs(loss, scoring, sign):
    expected = sign * cross_val_score(twin(), X, y, cv=SPLITS, scoring=scoring)
    assert_allclose(cross_validate(FIT, X, y, SPLITS, loss), expected, rtol=1e-6)
    assert_allclose(learning_curve(FIT, X, y, SPLITS, [72], loss).test[0], expected, rtol=1e-6)


def test_scikit_learns_scores_are_turned_where_it_orders_the_classes_as_text():
    texts, fit = np.array(["2", "10"])[y], standardised(lambda X, y: twin().fit(X, y))
    assert cross_validate(fit, X, texts, SPLITS, metrics.roc_auc).mean() > 0.8
    auc = Metric(theirs.roc_auc_score, needs="scores")
    assert cross_validate(FIT, X, texts, SPLITS, auc).mean() > 0.8


@pytest.mark.parametrize(
    "loss",
    [
        *(theirs.roc_auc_score, theirs.log_loss, theirs.average_precision_score),
        *(theirs.brier_score_loss, theirs.hinge_loss, Metric(theirs.roc_auc_score, maximise=True)),
        lambda y, pred: 1 - metrics.roc_auc(y, pred),
    ],
)
@pytest.mark.parametrize("labels", [y, y + 1, np.array(["ill", "well"])[y]])
def test_a_metric_of_scores_is_never_given_labels(loss, labels):
    with pytest.raises(ValueError, match='reads its second argument as scores.*needs="'):
        cross_validate(FIT, X, labels, SPLITS, loss)


def test_predicted_labels_are_not_taken_for_scores():
    pred = FIT(X, y).predict(X)
    with pytest.raises(ValueError, match="decision_function"):
        metrics.roc_auc(y, pred)
    assert metrics.roc_auc(y, pred * 1.0) == pytest.approx(theirs.roc_auc_score(y, pred))


def test_numbered_columns_are_followed_too():
    model = FIT(pd.DataFrame(X), y)
    assert_array_equal(model.predict(pd.DataFrame(X)[[1, 0]]), model.predict(X))


def test_a_model_without_the_needed_output_is_named():
    with pytest.raises(ValueError, match="needs probabilities, but this model gives none"):
        cross_validate(svm.fit, X, y, SPLITS, Metric(theirs.log_loss, needs="probabilities"))
    assert out_of_fold(svm.fit, X, y, SPLITS).probabilities is None
    with pytest.raises(ValueError, match='needs must be "labels"'):
        Metric(theirs.log_loss, needs="proba")


@pytest.mark.parametrize("K", [2, 3])
def test_out_of_fold_agrees_with_scikit_learn(K):
    X, y = datasets.blobs(90, [[0, 0], [1.5, 1], [0, 2]][:K])
    found = out_of_fold(FIT, X, y, iter(k_fold(y)))
    expected = partial(cross_val_predict, twin(), X, y, cv=k_fold(y))
    assert_array_equal(found.predictions, expected())
    assert_allclose(found.scores, expected(method="decision_function"), atol=1e-5)
    assert_allclose(found.probabilities, expected(method="predict_proba"), atol=1e-5)


@pytest.mark.parametrize("splits", [SPLITS[:4], SPLITS * 2])
def test_out_of_fold_needs_each_row_once(splits):
    with pytest.raises(ValueError, match="each row exactly once"):
        out_of_fold(FIT, X, y, splits)


def test_a_class_of_one_row_is_scored_lowest_or_named_as_the_cause():
    rare = np.append(-1, y[1:])
    found = out_of_fold(FIT, X, rare, k_fold(rare))
    assert (found.probabilities[0, 0], found.scores[0].argmin()) == (0, 0)
    assert_array_equal(found.classes[found.scores.argmax(axis=1)], found.predictions)
    with pytest.raises(ValueError, match="class True has only 1 of the 90 rows.*training rows"):
        cross_validate(FIT, X, rare < 0, k_fold(rare))
    few = np.arange(90) < 3
    with pytest.raises(ValueError, match="class True has only 3 .*test rows"):
        cross_validate(FIT, X, few, k_fold(few), metrics.roc_auc)


@pytest.mark.parametrize("score", [metrics.precision, metrics.recall, metrics.f1])
def test_an_undefined_score_is_refused_and_is_never_zero(score):
    rare = (np.arange(90) < 6).astype(int)
    perfect, by_class = learners.nearest_neighbours, partial(score, positive=1)
    with pytest.raises(ValueError, match="undefined.*only 6 of the 90 rows.*fewer folds"):
        cross_validate(perfect, rare[:, None], rare, k_fold(rare, 10), by_class)
    assert cross_validate(perfect, rare[:, None], rare, k_fold(rare, 6), by_class).mean() == 1
    for labels, positive in (["sick", "well"], "Sick"), (["0", "1"], 1):
        with pytest.raises(ValueError, match="positive must name"):
            score(labels, labels, positive=positive)


def test_recall_has_no_value_for_a_class_that_is_only_predicted():
    with pytest.raises(ValueError, match="undefined"):
        metrics.recall([0, 0], [0, 1])
    assert metrics.recall([0, 0, 1], [0, 2, 1], average="macro") == 0.75


@pytest.mark.parametrize(
    "fit", [lda.fit, FIT, learners.nearest_mean, partial(multiclass.one_vs_one, svm.fit)]
)
def test_a_measurement_or_an_id_is_not_taken_for_classes(fit):
    cancer = datasets.breast_cancer()
    for column in cancer.X[:, 0], np.arange(569), cancer.X[:, 0].astype(str):
        with pytest.raises(ValueError, match="not like classes"):
            fit(cancer.X, column)
    with pytest.raises(ValueError, match="not like classes.*give them names"):
        fit(X[:30], np.arange(30) % 16)
    assert len(fit(X[:30], [f"class {i % 16}" for i in range(30)]).classes) == 16


@pytest.mark.parametrize("fit", [lda.fit, logistic.fit])
@pytest.mark.parametrize("offset", [0, 1000])
def test_a_sum_of_columns_in_single_precision_is_as_redundant_as_in_double(fit, offset):
    double = np.column_stack([X, X.sum(axis=1)]) + offset
    single = double.astype(np.float32)
    assert_allclose(fit(single, y).coef, fit(double, y).coef, atol=1e-3)
    assert_allclose(
        standardised(fit)(single, y).model.coef, standardised(fit)(double, y).model.coef, atol=1e-3
    )


def test_a_mask_and_a_sparse_matrix_are_named():
    with pytest.raises(ValueError, match="X has masked entries"):
        imputed(FIT)(np.ma.masked_greater(X, 2), y)
    with pytest.raises(ValueError, match="y has masked entries"):
        FIT(X, np.ma.masked_equal(y, 1))
    with pytest.raises(ValueError, match="a sample has masked entries"):
        bootstrap_interval(np.mean, np.ma.masked_equal([1, 2, -999], -999))
    with pytest.raises(ValueError, match=r"X is sparse.*X.toarray\(\)"):
        FIT(sparse.csr_array(X), y)
    assert_array_equal(FIT(np.ma.array(X), y).coef, FIT(X, y).coef)
