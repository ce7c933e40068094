import numpy as np
import pytest

from mlcore import ConvergenceWarning, datasets, svm
from mlcore.kernels import RBF, Linear, Polynomial
from mlcore.svm_solvers import smo, smo_step, subgradient_descent

X, labels = datasets.moons(40)
y = 2.0 * labels - 1


def test_subgradient_descent_follows_its_rule_to_the_optimum():
    steps = subgradient_descent(X, y, C=0.5, eta=1, steps=2000)
    assert steps.beta.shape == (2001, 2)
    assert steps.objective[0] == 0.5 * 40
    g_beta, g_b = svm.subgradient(X, y, steps.beta[2], steps.intercept[2], 0.5)
    assert steps.beta[3] == pytest.approx(steps.beta[2] - g_beta / 3)
    assert steps.intercept[3] == pytest.approx(steps.intercept[2] - g_b / 3)
    assert steps.objective[-1] == pytest.approx(svm.fit(X, y, 0.5).primal_objective, rel=1e-3)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(), RBF(2)])
@pytest.mark.parametrize("C", [0.01, 3])
def test_smo_climbs_in_feasible_pairs_and_closes_the_gap(kernel, C):
    steps, best = smo(X, y, C, kernel), svm.fit(X, y, C, kernel)
    assert steps.converged
    assert steps.gap[-1] <= 1e-6 * steps.primal[-1]
    assert np.diff(steps.dual).min() >= -1e-12
    assert steps.dual.max() - 1e-9 <= best.dual_objective <= steps.primal.min() + 1e-9
    assert np.abs(steps.alpha @ y).max() < 1e-10
    assert 0 <= steps.alpha.min() <= steps.alpha.max() <= C
    for change, pair in zip(np.diff(steps.alpha, axis=0), steps.pairs, strict=True):
        assert set(np.flatnonzero(change)) == set(pair)
    assert (svm.kkt_kinds(steps.alpha[-1], C) == svm.kkt_kinds(best.alpha, C)).all()
    assert steps.intercept[-1] == pytest.approx(best.intercept, abs=1e-3)


def test_smo_step_leaves_an_optimum_and_its_argument_alone():
    K, signs, start = np.array([[1.0, -1], [-1, 1]]), np.array([1.0, -1]), np.zeros(2)
    best, pair = smo_step(K, signs, start, 9)
    assert (best.tolist(), pair, start.tolist()) == ([0.5, 0.5], (0, 1), [0, 0])
    assert smo_step(K, signs, best, 9)[0].tolist() == [0.5, 0.5]


def test_smo_on_degenerate_duals():
    steps = smo([[-2], [0], [0], [2]], [-1, -1, 1, 1])
    assert steps.alpha[-1] == pytest.approx([0.125, 1, 1, 0.125])
    assert smo([[1], [2]], [-1, 1], 0.1).intercept[-1] == pytest.approx(-0.15)


@pytest.mark.parametrize("solver", [smo, subgradient_descent])
@pytest.mark.parametrize("names", [[0, 1], ["no", "yes"], [False, True], [1, 2]])
def test_any_two_labels_serve(solver, names):
    assert (solver(X, np.array(names)[labels]).intercept == solver(X, y).intercept).all()


def test_smo_warns_at_its_cap():
    with pytest.warns(ConvergenceWarning, match="3 steps"):
        steps = smo(X, y, max_steps=3)
    assert (steps.converged, len(steps.alpha), len(steps.pairs)) == (False, 4, 3)


@pytest.mark.parametrize("solver", [smo, subgradient_descent])
@pytest.mark.parametrize(
    ("y", "C", "cause"),
    [(np.arange(40) % 3, 1, "3 classes"), (y[1:], 1, "length"), (y, np.inf, "C must")],
)
def test_bad_input_names_its_cause(solver, y, C, cause):
    with pytest.raises(ValueError, match=cause):
        solver(X, y, C)
