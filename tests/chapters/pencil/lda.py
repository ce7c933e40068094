"""Each drill, solved from the numbers of its question. `r` rounds what a pencil would write."""

from math import exp, log, sqrt

import numpy as np


def project(r, v, x):
    length = r(sqrt(v[0] ** 2 + v[1] ** 2))
    omega = r(v / length)
    t = r(omega[0] * x[0] + omega[1] * x[1])
    return dict(omega=omega, t=t, point=r(t * omega))


def scatter(r, X0, X1):
    m0, m1, m = r(sum(X0) / 3), r(sum(X1) / 2), r((sum(X0) + sum(X1)) / 5)
    S_w = sum(np.outer(e, e) for e in [*(X0 - m0), *(X1 - m1)])
    S_b = r(3 * r(np.outer(m0 - m, m0 - m))) + r(2 * r(np.outer(m1 - m, m1 - m)))
    return dict(m0=m0, m1=m1, S_w=S_w, S_b=r(S_b))


def criterion(r, N0, N1, m0, m1, S_w, omega, c):
    (a, b), (_, d) = S_w

    def spreads(u, v):
        t0, t1 = u * m0[0] + v * m0[1], u * m1[0] + v * m1[1]
        t = (N0 * t0 + N1 * t1) / (N0 + N1)
        return r(N0 * (t0 - t) ** 2 + N1 * (t1 - t) ** 2), a * u * u + 2 * b * u * v + d * v * v

    between, within = spreads(*omega)
    top, bottom = spreads(*c * omega)
    return dict(between=between, within=within, J=r(between / within), scaled=r(top / bottom))


def direction(r, m0, m1, S_w):
    (a, b), (_, d) = S_w
    gap, inverse = m1 - m0, r(np.array([[d, -b], [-b, a]]) / (a * d - b * b))
    return dict(gap=gap, inverse=inverse, omega=r(inverse @ gap))


def eigenvalues(r, S_w, S_b):
    def det(value):
        (p, q), (_, s) = S_b - value * S_w
        return p * s - q * q

    a, b, c = (det(1) + det(-1)) / 2 - det(0), (det(1) - det(-1)) / 2, det(0)
    root = r(sqrt(b * b - 4 * a * c))
    values = r((root - b) / (2 * a)), r((-root - b) / (2 * a))
    p, q = (S_b - values[0] * S_w)[0]
    return dict(quadratic=(a, b, c), values=values, omega=(q, -p))


def classify(r, m0, m1, Sigma, x, prior0, prior1):
    (a, b), (_, d) = Sigma
    det = a * d - b * b

    def squared_distance(u, v):
        return (d * u * u - 2 * b * u * v + a * v * v) / det

    u, v = m1 - m0
    w = r((d * u - b * v) / det), r((a * v - b * u) / det)
    plain = r((squared_distance(*x - m0) - squared_distance(*x - m1)) / 2)
    score = r(plain + r(log(prior1 / prior0)))
    odds = r(exp(score))
    return dict(w=w, plain=plain, score=score, label=score > 0, posterior=r(odds / r(1 + odds)))


def threshold(r, nu0, nu1, sigma, prior0, prior1, t):
    def log_joint(prior, nu):
        return log(prior) - (t - nu) ** 2 / (2 * sigma**2)

    midpoint = r((nu0 + nu1) / 2)
    shift = r(r(log(prior0 / prior1)) / r((nu1 - nu0) / sigma**2))
    label = log_joint(prior1, nu1) > log_joint(prior0, nu0)
    return dict(midpoint=midpoint, shift=shift, tau=r(midpoint + shift), label=label)


def decision(r, P, L, c):
    risks = [r(sum(r(P[k] * L[k][j]) for k in range(3))) for j in range(3)]
    best = min(risks)
    return dict(risks=risks, answer=risks.index(best), reject=c < best, least=min(best, c))


def pca(r, X):
    m = r(sum(X) / 4)
    S_t = sum(np.outer(x - m, x - m) for x in X)
    (a, b), (_, d) = S_t
    root = r(sqrt((a - d) ** 2 + 4 * b * b))
    values = r((a + d + root) / 2), r((a + d - root) / 2)
    return dict(S_t=S_t, values=values, u=(values[0] - d, b), share=r(values[0] / (a + d)))


def qda_boundary(r, mu0, mu1, v0, v1, prior0, prior1):
    def log_joint(x, mu, v, prior):
        return log(prior / sqrt(v)) - (x - mu) ** 2 / (2 * v)

    def score(x):
        return log_joint(x, mu1, v1, prior1) - log_joint(x, mu0, v0, prior0)

    q, w = r((score(1) + score(-1)) / 2 - score(0)), r((score(1) - score(-1)) / 2)
    squares = r(mu0**2 / (2 * v0)) - r(mu1**2 / (2 * v1))
    b = r(squares + r(log(v0 / v1) / 2) + r(log(prior1 / prior0)))
    root = r(sqrt(r(w * w - 4 * q * b)))
    roots = sorted(r((sign * root - w) / (2 * q)) for sign in (-1, 1))
    return dict(q=q, w=w, b=b, roots=roots, middle=score(sum(roots) / 2) > 0)


def draw_direction(r, plot):
    X0, X1 = (plot.points[plot.classes == k] for k in (0, 1))
    m0, m1 = sum(X0) / 4, sum(X1) / 4
    (a, b), (_, d) = sum(np.outer(e, e) for e in [*(X0 - m0), *(X1 - m1)])
    (u, v), centre = np.array([[d, -b], [-b, a]]) @ (m1 - m0), (m0 + m1) / 2
    return dict(
        omega=[centre, centre + np.array([u, v])], boundary=[centre, centre + np.array([v, -u])]
    )


def draw_boundary(r, mu0, mu1, Sigma, priors):
    (a, b), (_, d) = Sigma

    def squared_distance(u, v):
        return (d * u * u - 2 * b * u * v + a * v * v) / (a * d - b * b)

    def score(*x):
        return (squared_distance(*x - mu0) - squared_distance(*x - mu1)) / 2 + priors

    return dict(boundary=[(x, score(x, 0) / (score(x, 0) - score(x, 1))) for x in (0, 1)])


def draw_risk(r, miss, alarm, c):
    p = np.arange(11) / 10
    least = np.minimum(np.minimum(miss * p, alarm * (1 - p)), c)
    turns = np.r_[True, abs(np.diff(least, 2)) > 1e-9, True]
    return dict(risk=np.column_stack([p, least])[turns])
