"""What every model offers, and so what resampling and multi-class code may ask of one."""

from collections.abc import Callable
from typing import Any, Protocol

from numpy.typing import ArrayLike

from mlcore._checks import Floats, Labels


class Model(Protocol):
    """Whatever a `fit(X, y)` returns, ours or anyone's: a classifier or a regression."""

    def predict(self, X: ArrayLike, /) -> Labels:
        """A label or a value for each row of `X` (n, d), of shape (n,)."""


class Classifier(Model, Protocol):
    """A model that scores its K classes, and predicts the best.

    A linear one also has `coef` and `intercept`, and its scores are `X @ coef.T + intercept`.
    """

    @property
    def classes(self) -> Labels:
        """The sorted labels, (K,)."""

    def decision_function(self, X: ArrayLike, /) -> Floats:
        """The scores of the rows of `X` (n, d).

        For two classes they are (n,), and positive for the second. For more they are (n, K), and
        the largest in a row is its prediction.
        """


Fit = Callable[[Floats, Labels], Model]
"""`fit(X, y)` returns a model."""

METHODS = ("predict", "decision_function", "predict_proba")
FACTS = ("classes", "classes_", "converged")  # scikit-learn has the second
"""A wrapper has whichever of these methods and facts its model has."""


def passed_on(wrapper: Any, name: str, prepare: Callable[[ArrayLike], Any], kind: str) -> Any:
    """The fact or the method `name` of `wrapper.model`. A method gets `prepare(X)`."""
    if name not in METHODS + FACTS:
        raise AttributeError(f"{kind} model has no {name}; try .model.{name}")
    found = getattr(wrapper.model, name)
    return found if name in FACTS else lambda X: found(prepare(X))


def best_class(classes: Labels, scores: Floats) -> Labels:
    """The prediction (n,) that goes with the `scores` of a `decision_function`."""
    return classes[scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(int)]


def as_decision(scores: Floats) -> Floats:
    """One score for each class, (n, K), in the shape that `decision_function` gives."""
    return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores
