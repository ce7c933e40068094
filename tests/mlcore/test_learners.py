import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestCentroid

from mlcore import datasets, learners


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-9, 0), (1, 1e9)])
def test_a_polynomial_is_least_squares_in_any_units(unit, offset):
    x, y = np.arange(12.0), np.random.default_rng(0).normal(size=12)
    model = learners.polynomial(x[:, None] * unit + offset, y, 5)
    expected = np.polyval(np.polyfit(x, y, 5), x + 0.5)
    np.testing.assert_allclose(model.predict((x[:, None] + 0.5) * unit + offset), expected)


def test_a_polynomial_with_too_few_points_passes_through_them():
    assert learners.polynomial([[0], [1]], [3, 5], 9).predict([[0], [1]]) == pytest.approx([3, 5])
    assert learners.polynomial([[2], [2]], [3, 5], 3).predict([[2]]) == pytest.approx([4])


def test_neighbours_and_means_agree_with_scikit_learn():
    (X, y), (new, _) = datasets.blobs(60, np.eye(3)), datasets.blobs(40, np.eye(3), seed=1)
    names = np.array(["a", "b", "c"])[y]
    for ours, theirs in [
        (learners.nearest_neighbours(X, names, 4), KNeighborsClassifier(4).fit(X, names)),
        (learners.nearest_neighbours(X, y, 4, average=True), KNeighborsRegressor(4).fit(X, y)),
        (learners.nearest_mean(X, names), NearestCentroid().fit(X, names)),
    ]:
        np.testing.assert_array_equal(ours.predict(new), theirs.predict(new))


def test_too_many_neighbours_are_refused():
    with pytest.raises(ValueError, match="at least 3 rows"):
        learners.nearest_neighbours([[0], [1]], [0, 1], 3)


@pytest.mark.parametrize("k", [1, 3, 40])
def test_ties_go_to_the_earlier_row(k):
    X = np.random.default_rng(0).integers(0, 3, (40, 2)) + 1e9
    order = np.argsort(((X[:, None] - X) ** 2).sum(axis=2), axis=1, kind="stable")
    model = learners.nearest_neighbours(X, np.arange(40), k, average=True)
    assert model.predict(X) == pytest.approx(order[:, :k].mean(axis=1))
    assert not hasattr(model, "classes")
