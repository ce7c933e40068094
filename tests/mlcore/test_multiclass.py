from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.svm import SVC

from mlcore import datasets, lda, logistic, svm
from mlcore.kernels import RBF
from mlcore.multiclass import OneVsOne, one_vs_one, one_vs_rest
from mlcore.preprocessing import standardised

SCHEMES = [one_vs_one, one_vs_rest]
X, y = datasets.blobs(100, [[-2, -3], [3, -2], [-1, 4], [4, 3], [-4, 1]])
GRID = np.random.default_rng(0).uniform(-6, 6, (2000, 2))


def test_digits():
    data = datasets.digits()
    model = one_vs_one(lambda X, y: svm.fit(X, y, 1, RBF(0.001)), data.X[:898], data.y[:898])
    assert len(model.models) == 45
    assert (model.predict(data.X[898:]) == data.y[898:]).sum() in (870, 871)


@pytest.mark.parametrize(
    ("scheme", "oracle"), [(one_vs_one, OneVsOneClassifier), (one_vs_rest, OneVsRestClassifier)]
)
def test_matches_scikit_learn_with_its_models_and_ours(scheme, oracle):
    expected = oracle(SVC(kernel="linear", tol=1e-7)).fit(X, y).predict(GRID)
    for fit in svm.fit, lambda X, y: SVC(kernel="linear", tol=1e-7).fit(X, y):
        model = scheme(fit, X, y)
        assert model.ambiguous(GRID).any()
        assert (model.predict(GRID) == expected).all()


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(
    "fit", [lda.fit, standardised(svm.fit), lambda X, y: logistic.fit(X, y, 1)]
)
def test_any_learner_and_text_labels(scheme, fit):
    data = datasets.penguins()
    assert (scheme(fit, data.X.tolist(), list(data.y)).predict(data.X) == data.y).mean() > 0.95


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_row_does_not_depend_on_its_batch(scheme):
    model = scheme(svm.fit, X, y)
    rows = GRID[model.ambiguous(GRID)][:20]
    batch = model.predict(np.vstack([rows, 1e6 * GRID]))[: len(rows)]
    assert [model.predict([row])[0] for row in rows] == batch.tolist()


@pytest.mark.parametrize("scheme", SCHEMES)
def test_two_classes_give_the_plain_model(scheme):
    assert (scheme(svm.fit, X, y > 1).predict(GRID) == svm.fit(X, y > 1).predict(GRID)).all()


def test_votes_come_first_and_summed_scores_break_ties():
    columns = [SimpleNamespace(decision_function=lambda X, k=k: X[:, k]) for k in range(3)]
    model = OneVsOne(np.array(list("abc")), ((0, 1), (0, 2), (1, 2)), tuple(columns))
    scores = [[1, -1, 5], [-0.1, -0.1, 100]]
    assert model.votes(scores).tolist() == [[1, 1, 1], [2, 0, 1]]
    assert model.ambiguous(scores).tolist() == [True, False]
    assert model.predict(scores).tolist() == ["c", "a"]


def test_one_vs_rest_is_ambiguous_with_no_claim_or_several():
    model = one_vs_rest(svm.fit, X, y)
    claims = sum(m.predict(GRID) == 1 for m in model.models)
    assert {0, 1, 2} <= set(claims)
    assert (model.ambiguous(GRID) == (claims != 1)).all()


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(
    ("fit", "labels", "cause"),
    [
        (SVC().fit, y, "same object"),
        (lambda X, y: None, y, "decision_function"),
        (svm.fit, 0 * y, "one class"),
        (svm.fit, y[1:], "length"),
    ],
)
def test_bad_input_names_its_cause(scheme, fit, labels, cause):
    with pytest.raises(ValueError, match=cause):
        scheme(fit, X, labels)


@pytest.mark.parametrize("combine", [one_vs_one, one_vs_rest])
def test_a_model_in_place_of_fit_is_refused(combine):
    X, y = [[0], [1]], [0, 1]
    with pytest.raises(ValueError, match="fit must be a function"):
        combine(svm.fit(X, y), X, y)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_probabilities_serve_where_there_are_no_scores(scheme):
    def probabilities_only(X, y):
        return SimpleNamespace(predict_proba=lda.fit(X, y).predict_proba)

    assert (scheme(probabilities_only, X, y).votes(GRID) == scheme(lda.fit, X, y).votes(GRID)).all()
