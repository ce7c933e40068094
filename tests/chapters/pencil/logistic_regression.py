"""Each drill, solved from the numbers of its question. `r` rounds what a pencil would write."""

import numpy as np


def odds(r, w, b, x, q):
    z = r(w[0] * x[0] + w[1] * x[1] + b)
    power = r(np.exp(abs(z)))
    odds = power if z > 0 else r(1 / power)
    return dict(z=z, odds=odds, p=r(odds / r(1 + odds)), back=r(np.log(r(q / (1 - q)))))


def boundary(r, w, b, c_fp, c_fn):
    cut = r(np.log(r(c_fp / c_fn)))
    edge = r(r(cut - b) / w)
    p = 1 / (1 + np.exp(-(w * (edge + 1) + b)))  # one unit beyond the boundary
    return dict(t=r(1 / (1 + c_fn / c_fp)), cut=cut, edge=edge, side=(1 - p) * c_fp < p * c_fn)


def cross_entropy(r, y, p):
    own = r(p**y * (1 - p) ** (1 - y))
    return dict(own=own, likelihood=r(own.prod()), loss=r(-r(np.log(own)).sum()))


def gradient_step(r, x, y, b, w, eta):
    p = r(1 / (1 + np.exp(-(b + w * x))))
    errors = r(p - y)
    g = r(errors.sum()), r(r(errors * x).sum())
    return dict(p=p, g=g, new=(r(b - r(eta * g[0])), r(w - r(eta * g[1]))))


def newton_step(r, x, y):
    g = r(len(x) / 2 - y.sum()), r(x.sum() / 2 - x[y == 1].sum())
    bb, bw, ww = r(len(x) / 4), r(x.sum() / 4), r(x @ x / 4)
    # From zero, the step is the least-squares line through the targets ±2.
    targets, centred = 4 * y - 2, x - x.mean()
    w = centred @ targets / (centred @ centred)
    return dict(g=g, H=[[bb, bw], [bw, ww]], new=(r(targets.mean() - w * x.mean()), r(w)))


def softmax(r, x, z, c, j):
    powers = r(np.exp(z - z.max()))
    p = r(powers / r(powers.sum()))
    g = r(p - (np.arange(1, 4) == c))
    return dict(p=p, loss=r(-np.log(p[c - 1])), g=g, row=r(g[j - 1] * x))


def odds_ratio(r, w, se, p, k):
    ratio = r(np.exp(k * w))
    odds = r(r(p / (1 - p)) * ratio)
    low, high = r(w - r(1.96 * se)), r(w + r(1.96 * se))
    covers = np.exp(low) < 1 < np.exp(high)
    return dict(ratio=ratio, after=r(odds / r(1 + odds)), ends=(low, high), covers=covers)


def entropy(r, y, p):
    entropy, crossed = (r(r(-y * r(np.log(each))).sum()) for each in (y, p))
    return dict(entropy=entropy, crossed=crossed, kl=r(crossed - entropy))


def undersampling(r, k, q, fitted):
    ones, zeros = q, r(k * (1 - q))  # put back the samples that were dropped
    return dict(b=r(fitted - r(np.log(k))), odds=r(ones / zeros), p=r(ones / r(ones + zeros)))


def _across(plot):
    return np.linspace(plot.low[0], plot.high[0], plot.squares[0] + 1)


def sigmoid_curve(r, plot, w, b):
    odds = r(np.exp(w * _across(plot) + b))
    return dict(curve=r(odds / (1 + odds)))


def moved_boundary(r, w, b, t):
    def where(score):
        return [(x, r((score - b - w[0] * x) / w[1])) for x in (-1, 1)]

    cut = r(np.log(t / (1 - t)))
    return dict(half=where(0), moved=where(cut), origin=1 / (1 + np.exp(-b)) > t)


def loss_curve(r, plot, x, y, b):
    z = _across(plot) * x + b
    return dict(curve=r(np.log(1 + np.exp(z)) - y * z))
