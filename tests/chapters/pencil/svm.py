"""Each drill, solved from the numbers of its question. `r` rounds what a pencil would write."""

import math
from itertools import combinations, combinations_with_replacement

import numpy as np


def margin(r, beta, b, x, y):
    m, norm = y * (beta @ x + b), r(math.hypot(*beta))
    scaled = r(beta / m)
    width = r(2 / math.hypot(*scaled))
    return dict(m=m, norm=norm, distance=r(m / norm), scaled=scaled, width=width)


def hinge(r, beta, b, C, X, y):
    m = [label * (beta @ x + b) for x, label in zip(X, y, strict=True)]
    losses = [1 - value if value < 1 else 0 for value in m]
    errors = np.sum(np.sign(X @ beta + b) != y)
    return dict(m=m, losses=losses, errors=errors, J=r(r(beta @ beta / 2) + C * sum(losses)))


def three_points(r, X, y):
    """Try each set of support vectors, until the KKT conditions hold."""
    for support, rows in enumerate([[0, 2], [1, 2], [0, 1, 2]]):
        system = np.pad((X @ X.T)[np.ix_(rows, rows)], (0, 1), constant_values=1)
        system[-1, -1] = 0
        a = np.zeros(3)
        *a[rows], b = np.linalg.solve(system, [*y[rows], 0])
        if (a * y)[rows].min() > 1e-9 and (y * (X @ (a @ X) + b)).min() > 1 - 1e-9:
            beta = r((a @ X).round(12))
            return dict(support=support, beta=beta, b=r(y[2] - beta @ X[2]), alpha=r(a * y))


def kkt(r, C, beta, X, y, first):
    assert 0 < first < C
    b = r(y[0] - beta @ X[0])
    m = r(y[1:] * (X[1:] @ beta + b))
    alpha = [{1: 0, -1: C}[np.sign(value - 1)] for value in m]
    return dict(b=b, m=m, alpha=alpha, count=np.count_nonzero([first, *alpha]))


def smo(r, C, X, y, old, f):
    """Raise α₁y₁ by t and lower α₂y₂ by t, as far as the slope and both boxes allow."""
    slopes, eta = r(y - f), X[0] @ X[0] + X[1] @ X[1] - 2 * X[0] @ X[1]
    t, move = r((slopes[0] - slopes[1]) / eta), y * [1, -1]
    ends = np.sort([-old / move, (C - old) / move], axis=0)
    allowed = np.array([ends[0].max(), ends[1].min()])
    top, limits = r(old[1] + t * move[1]), r(np.sort(old[1] + allowed * move[1]))
    return dict(E=-slopes, eta=eta, top=top, limits=limits, new=r(old + t.clip(*allowed) * move))


def kernel(r, x, z, constant, d):
    def phi(u, v):
        return np.array([c[0], c[1] * u, c[1] * v, u * u, c[2] * u * v, v * v])

    c = np.array([constant, math.sqrt(2 * constant), math.sqrt(2)])
    k, apart = phi(*x) @ phi(*z), np.sum((phi(*x) - phi(*z)) ** 2)
    count = len(list(combinations_with_replacement(range(d + 1), 2)))
    return dict(k=k.round(9), c=r(c), apart=apart.round(9), count=count)


def rbf(r, gamma, b, X, y, alpha, x):
    apart = [(u - x[0]) ** 2 + (v - x[1]) ** 2 for u, v in X]
    k = r([math.exp(-gamma * value) for value in apart])
    f = r(sum(alpha * y * k) + b)
    return dict(apart=apart, k=k, f=f, label=f > 0)


def votes(r, scores, K):
    won, totals = [0] * 4, [0] * 4
    for (plus, minus), score in zip(combinations(range(4), 2), scores, strict=True):
        won[plus if score > 0 else minus] += 1
        totals[plus] += score
        totals[minus] -= score
    winner = max(range(4), key=lambda k: (won[k], totals[k]))
    return dict(votes=won, totals=r(totals), winner=winner, machines=math.comb(K, 2))


def perceptron(r, X, y):
    beta, b, m = np.zeros(2), 0, []
    for x, label in zip(X, y, strict=True):
        m.append(label * (beta @ x + b))
        if m[-1] <= 0:
            beta, b = beta + label * x, b + label
    return dict(m=m[1:], alpha=[int(value <= 0) for value in m], beta=beta, b=b)


def ecoc(r, code, scores, Delta):
    """A codeword's inner product with the signs is 6, less 2 for each place that differs."""
    distances = (6 - np.sign(scores) @ code) / 2
    sure = max(e for e in range(int(Delta)) if e < Delta - e)
    return dict(distances=distances, winner=distances.argmin(), sure=sure)


def hard_margin(X, y):
    """β, b and α. Try each two or three support vectors, until the KKT conditions hold."""
    for rows in (list(rows) for size in (2, 3) for rows in combinations(range(len(y)), size)):
        system = np.pad(X[rows] @ X[rows].T, (0, 1), constant_values=1)
        system[-1, -1] = 0
        if abs(np.linalg.det(system)) < 1e-6:
            continue
        a = np.zeros(len(y))
        *a[rows], b = np.linalg.solve(system, [*y[rows], 0])
        if (a * y)[rows].min() > 1e-9 and (y * (X @ (a @ X) + b)).min() > 1 - 1e-9:
            return (a @ X).round(12), b, a * y


def two_points(beta, b):
    """Of the line βᵀx + b = 0."""
    foot = -b * beta / (beta @ beta)
    return [foot, foot + [-beta[1], beta[0]]]


def five_points(r, X, y):
    beta, _, alpha = hard_margin(X, y)
    beta, i = r(beta), alpha.argmax()
    b, width = r(y[i] - beta @ X[i]), r(2 / r(math.hypot(*beta)))
    return dict(support=1 * (alpha > 0), beta=beta, b=b, alpha=r(alpha), width=width)


def widest_band(r, plot):
    """The samples on the edges must all be support vectors, or the eye could not tell."""
    X, y = plot.points, plot.classes
    beta, b, alpha = hard_margin(X, y)
    touching = y * (X @ beta + b) < 1.4
    assert np.array_equal(touching, alpha > 0)
    return dict(boundary=two_points(beta, b), support=touching)


def hinge_curve(r, beta, plus, minus):
    places = sorted([-5, 1 - beta * plus, -1 - beta * minus, 5])
    return dict(
        loss=[(b, max(0, 1 - beta * plus - b) + max(0, 1 + beta * minus + b)) for b in places]
    )


def extreme_penalties(r, plot):
    """With classes of equal size and a small C, every multiplier is C."""
    X, y = plot.points, plot.classes
    assert y.sum() == 0
    beta, b, _ = hard_margin(X, y)
    return dict(large=two_points(beta, b), small=two_points(y @ X, -y @ X @ X.mean(axis=0)))
