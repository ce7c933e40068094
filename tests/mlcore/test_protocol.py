"""What `mlcore.Classifier` promises, over every classifier and wrapper."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlcore import datasets, lda, learners, logistic, losses, metrics, svm
from mlcore.kernels import RBF
from mlcore.multiclass import one_vs_one, one_vs_rest
from mlcore.preprocessing import imputed, standardised
from mlcore.resampling import tuned

FITS = {
    "lda": lda.fit,
    "textbook lda": lda.textbook_fit,
    "logistic": partial(logistic.fit, l2=1),
    "textbook logistic": partial(logistic.textbook_fit, l2=1),
    "svm": svm.fit,
    "textbook svm": partial(svm.textbook_fit, C=0.1),
    "kernel svm": partial(svm.fit, kernel=RBF(0.1)),
    "neighbours": partial(learners.nearest_neighbours, k=4),
    "nearest mean": learners.nearest_mean,
    "one against one": partial(one_vs_one, svm.fit),
    "one against one, by lda": partial(one_vs_one, lda.fit),
    "one against the rest": partial(one_vs_rest, svm.fit),
}
WRAPPERS = {
    "plain": lambda fit: fit,
    "standardised": standardised,
    "tuned": lambda fit: tuned({0: fit}, k=2),
    "both": lambda fit: tuned({0: imputed(standardised(fit))}, k=2),
    "imputed": imputed,
}
LINEAR = [name for name in FITS if name.removeprefix("textbook ") in ("lda", "logistic", "svm")]
NAMES, CENTRES = np.array(["dog", "ant", "cat", "bee"]), [[8, 3], [12, 4], [9, 8], [14, 9]]
NEW = np.random.default_rng(0).uniform(0, 18, (300, 2))


def cases(names):
    pairs = [(name, K) for name in names for K in (2, 4) if K == 2 or "svm" not in name]
    return pytest.mark.parametrize(("name", "K"), pairs)


def data(K):
    X, y = datasets.blobs(61, CENTRES[:K], spread=1.3)
    return X, NAMES[y]


@cases(FITS)
@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_the_best_score_is_the_prediction(name, K, wrapper):
    X, y = data(K)
    model = pickle.loads(pickle.dumps(WRAPPERS[wrapper](FITS[name])(X, y)))
    assert model.classes.tolist() == sorted(NAMES[:K])
    assert metrics.accuracy(y, model.predict(X)) > 0.8
    scores = model.decision_function(NEW.tolist())
    if K == 2:
        assert scores.shape == (300,)
        assert_array_equal(model.predict(NEW), np.where(scores > 0, *model.classes[::-1]))
    else:
        assert scores.shape == (300, K)
        assert_array_equal(model.predict(NEW), model.classes[scores.argmax(axis=1)])
    assert_allclose(model.decision_function(NEW[7:8]), scores[7:8], atol=1e-9)
    for method in model.predict, model.decision_function:
        with pytest.raises(ValueError, match="3 features, but 2"):
            method([[1, 2, 3]])


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_model_follows_the_names_of_its_columns(name, wrapper):
    (X, y), new = data(2), pd.DataFrame(NEW, columns=["u", "v"])
    model = WRAPPERS[wrapper](FITS[name])(pd.DataFrame(X, columns=["u", "v"]), y)
    # Reordering changes the layout in memory, and with it the last digit on some processors.
    for method, assert_same in [
        (model.predict, assert_array_equal),
        (model.decision_function, partial(assert_allclose, atol=1e-9)),
    ]:
        assert_same(method(new[["v", "u"]]), method(new))
        assert_same(method(new.to_numpy()), method(new))
        for names in ["u", "q"], ["v", "w"], ["V", "U"]:
            with pytest.raises(ValueError, match=r"fitted to \['u', 'v'\].*to_numpy"):
                method(new.set_axis(names, axis=1))


@cases(FITS)
def test_labels_that_spell_numbers_act_as_those_numbers(name, K):
    X, y = datasets.blobs(61, CENTRES[:K], spread=1.3)
    texts = np.array(["-1", "+1", "2", "10"])
    model, twin = FITS[name](X, texts[y]), FITS[name](X, y)
    assert_array_equal(model.classes, texts[:K])
    assert_array_equal(model.predict(NEW), texts[twin.predict(NEW)])
    assert_array_equal(model.decision_function(NEW), twin.decision_function(NEW))


@cases(LINEAR)
def test_a_linear_model_scores_by_its_coef_and_intercept(name, K):
    model = FITS[name](*data(K))
    assert (model.coef.shape, np.shape(model.intercept)) == (
        ((2,), ()) if K == 2 else ((K, 2), (K,))
    )
    assert_allclose(model.decision_function(NEW), NEW @ model.coef.T + model.intercept, atol=1e-9)


@cases([name for name in LINEAR if "svm" not in name])
def test_the_probabilities_are_the_softmax_of_the_scores(name, K):
    model = FITS[name](*data(K))
    z = model.decision_function(NEW)
    expected = losses.softmax(z if K > 2 else np.column_stack([0 * z, z]))
    assert_allclose(model.predict_proba(NEW), expected, atol=1e-12)


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("wrapper", ["standardised", "tuned", "both"])
def test_a_wrapper_has_what_its_model_has(name, wrapper):
    plain, wrapped = FITS[name](*data(2)), WRAPPERS[wrapper](FITS[name])(*data(2))
    assert getattr(wrapped, "converged", None) == getattr(plain, "converged", None)
    assert hasattr(wrapped, "predict_proba") == hasattr(plain, "predict_proba")
