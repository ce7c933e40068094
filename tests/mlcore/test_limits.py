"""What a solver does at a limit. Only far larger problems reach one, so each is lowered."""

import pytest

from mlcore import ConvergenceWarning, datasets, logistic, svm
from mlcore.kernels import RBF, Linear


@pytest.fixture
def lower(monkeypatch):
    return lambda name, value: monkeypatch.setattr(f"mlcore._solvers.{name}", value)


@pytest.mark.parametrize(("n", "kernel"), [(80, Linear()), (80, RBF()), (600, RBF())])
def test_an_svm_cut_short_warns(n, kernel, lower):
    lower("svm.interior_point.MAX_STEPS", 1)
    lower("svm.working_set.MAX_EFFORT", 2 - n)
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        assert not svm.fit(*datasets.moons(n), 1, kernel).converged


def test_logistic_regression_cut_short_warns(lower):
    lower("logistic.FIRST_STEPS", 1)
    lower("logistic.MORE_STEPS", 0)
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        assert not logistic.fit(*datasets.moons(40)).converged


def test_no_verdict_on_separation_warns(lower):
    lower("logistic.separation.MAX_STEPS", 0)
    with pytest.warns(ConvergenceWarning, match="separable"):
        assert not logistic.fit([[-1], [0], [0], [1]], [0, 0, 1, 1]).converged
