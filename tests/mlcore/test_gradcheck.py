import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlcore.gradcheck import check_gradient, linearise, numerical_jacobian, relative_error


@pytest.mark.parametrize("central, order", [(True, 2), (False, 1)])
def test_the_error_falls_with_the_order_of_the_difference(central, order):
    coarse, fine = (
        relative_error(numerical_jacobian(np.exp, 0.5, step, central), np.exp(0.5))
        for step in (1e-2, 1e-3)
    )
    assert coarse / fine == pytest.approx(10**order, rel=0.01)


def test_a_function_may_overwrite_its_argument_and_integers_are_nudged():
    x = np.array([1.0, 2.0])
    for at in (x, [1, 2]):
        assert_allclose(numerical_jacobian(lambda x: np.square(x, out=x), at), np.diag([2, 4]))
    assert_array_equal(x, [1, 2])


@pytest.mark.parametrize(
    "f, gradient, x",
    [
        (lambda x: x @ x + 1, lambda x: 2 * x, [0, 0]),
        (lambda x: np.sum(x**3), lambda x: 3 * x**2, [0, 0]),
        (lambda x: np.sum(x**3) + 1, lambda x: 3 * x**2, [0, 0]),
        (lambda x: x @ x, lambda x: 2 * x, [1e9, -3e8]),
        (lambda x: 1e6 + x @ x, lambda x: 2 * x, [0.3, 0.7]),
        (lambda x: np.sin(1e5 * x).sum(), lambda x: 1e5 * np.cos(1e5 * x), [1e-5, 2e-5]),
        (lambda x: 3.0, lambda x: 0 * x, [1, 2]),
    ],
)
def test_right_gradients_pass(f, gradient, x):
    assert check_gradient(f, gradient, x)


@pytest.mark.parametrize("size", [1e-200, 1e-15, 1, 1e15, 1e200])
def test_a_small_bug_is_found_at_any_scale(size):
    x = np.arange(1.0, 7).reshape(2, 3)
    result = check_gradient(
        lambda x: size * np.sum(x**2), lambda x: size * (2 * x + 1e-3 * (x == 4)), x
    )
    assert not result
    assert result.worst == (1, 0)


def test_a_missing_transpose_is_named():
    with pytest.raises(ValueError, match="transpose"):
        check_gradient(lambda W: np.sum(W**2), lambda W: 2 * W.T, np.ones((2, 3)))


def test_linearisation():
    tangent = linearise(lambda x: [x[0] * x[1], x[0] ** 2, x[1]], [1, 2])
    assert_allclose(tangent([[1, 2], [2, 5]]), [[2, 1, 2], [7, 3, 5]])


@pytest.mark.parametrize(
    "f, right, factor, x",
    [
        (lambda x: 1e8 + x @ x, lambda x: 2 * x, 0, [0.3, 0.7]),
        (lambda x: 1 + 1e-9 * x @ x, lambda x: 2e-9 * x, 0, [0.3, 0.7]),
        (lambda x: np.exp(1e5 * x).sum(), lambda x: 1e5 * np.exp(1e5 * x), 1.01, [0, 1e-6]),
    ],
    ids=["lost in an offset", "too gentle for a short step", "far steeper nearby"],
)
def test_a_misleading_step_does_not_excuse_a_wrong_gradient(f, right, factor, x):
    assert not check_gradient(f, lambda x: factor * right(x), x)


@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
def test_relative_error_at_any_scale(size):
    assert relative_error([3 * size, 0], [0, 4 * size]) == pytest.approx(5 / 7)


def test_a_right_gradient_passes_at_a_minimum():
    rng = np.random.default_rng(0)
    A, b = rng.normal(size=(9, 3)), rng.normal(size=9)
    best = np.linalg.lstsq(A, b, rcond=None)[0]
    assert check_gradient(lambda x: np.sum((A @ x - b) ** 2), lambda x: 2 * (A @ x - b) @ A, best)
