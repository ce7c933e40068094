import math
from fractions import Fraction

import numpy as np
import pytest
from sklearn.metrics import pairwise

from mlcore.kernels import RBF, Linear, Polynomial


def points(n, d, seed=0):
    return np.random.default_rng(seed).normal(size=(n, d))


@pytest.mark.parametrize("m", [3, 100])
def test_kernels_match_scikit_learn(m):
    X, Z = points(7, 4), points(m, 4, seed=1)
    assert Linear()(X, Z) == pytest.approx(pairwise.linear_kernel(X, Z))
    assert Polynomial(3, 0.5)(X, Z) == pytest.approx(pairwise.polynomial_kernel(X, Z, 3, 1, 0.5))
    assert RBF(0.3)(X, Z) == pytest.approx(pairwise.rbf_kernel(X, Z, 0.3))


def test_worked_values():
    assert Polynomial(2, 1)([[1]], [[3]]) == 16
    assert Polynomial(2, 1).features([[3]])[0] == pytest.approx([1, 3 * math.sqrt(2), 9])
    assert Polynomial(2, 1).dimension(100) == 5151
    assert RBF(0.5)([[1]], [[3]])[0, 0] == pytest.approx(0.135, abs=5e-4)


@pytest.mark.parametrize(("d", "degree", "r"), [(1, 1, 0), (1, 5, 2), (3, 2, 0), (4, 3, 0.5)])
def test_polynomial_feature_map_is_exact(d, degree, r):
    kernel, X = Polynomial(degree, r), points(6, d)
    phi = kernel.features(X)
    assert phi.shape == (6, kernel.dimension(d))
    assert phi @ phi.T == pytest.approx(kernel(X, X))


@pytest.mark.parametrize("d", [1, 2])
def test_truncated_expansion_nears_the_rbf_kernel(d):
    kernel, X = RBF(0.7), points(6, d)
    maps = [kernel.features(X, degree) for degree in (0, 2, 8, 30)]
    errors = [np.abs(phi @ phi.T - kernel(X, X)).max() for phi in maps]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < 1e-12


def test_terms_of_the_expansion():
    terms = [math.exp(-2) * 2**j / math.sqrt(math.factorial(j)) for j in range(31)]
    assert RBF(0.5).features([[2]], 30)[0] == pytest.approx(terms)


def test_rbf_far_from_the_origin():
    X = [[1e8], [1e8 + 1], [1e8 + 3]]
    assert RBF(1)(X, X)[0] == pytest.approx([1, 0.36787944, 0.00012341], abs=5e-9)


@pytest.mark.parametrize("seed", range(8))
def test_rbf_keeps_its_digits_in_distant_clusters(seed):
    rng = np.random.default_rng(seed)
    X = points(90, 3, seed) + rng.integers(1, 2 + seed % 2, (90, 1)) * 10.0 ** (seed + 2)
    K = RBF(0.5)(X, X)
    assert np.abs(K - np.exp(-0.5 * ((X[:, None] - X) ** 2).sum(axis=2))).max() < 1e-12
    assert K.max() <= 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: RBF(0), "gamma"),
        (lambda: RBF(math.nan), "gamma"),
        (lambda: Polynomial(1.5), "degree"),
        (lambda: Polynomial(2, -1), "r must"),
        (lambda: RBF().features([[1]], -1), "degree"),
        (lambda: Linear()([[1, 2]], [[1]]), "features"),
        (lambda: RBF()([1, 2], [[1]]), "2-D"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_rbf_takes_its_limit_where_the_exponent_overflows():
    Z = np.random.default_rng(0).normal(size=(50, 3))
    assert not RBF(1)([[1e308, -1e308, 0]], Z).any()
    assert (RBF(1e308)(Z, Z) == np.eye(50)).all()
    assert (RBF(1)(Z + 1e308, Z + 1e308) == 1).all()


@pytest.mark.parametrize("gamma", [2.0, np.uint8(2), Fraction(2)])
def test_any_kind_of_number_can_be_gamma(gamma):
    X = points(20, 3)
    K = RBF(gamma)(X, X)
    assert K.max() <= 1
    assert np.allclose(K, pairwise.rbf_kernel(X, gamma=2))


def test_a_few_far_rows_keep_their_digits():
    X = points(300, 3)
    X[:2] = [[1e4, 0, 0], [1e4 + 0.3, 0, 0]]
    exact = np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / 10)
    assert np.abs(RBF(0.1)(X, X) - exact).max() < 1e-12
