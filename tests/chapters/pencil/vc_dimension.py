"""Each drill, solved from the numbers of its question. `r` rounds what a pencil would write."""

from itertools import count, groupby, product
from math import ceil, e, exp, log, sqrt


def hoeffding(r, N, gap, confidence):
    exponent = r(2 * N * gap * gap)
    epsilon = r(sqrt(r(r(log(1 / (1 - confidence))) / (2 * N))))
    return dict(exponent=exponent, both=r(2 * r(exp(-exponent))), epsilon=epsilon)


def finite_class(r, kind, bits, features, cuts, N, error, delta, target):
    log_M = r(log(2) + log(features) + log(cuts) if kind else bits * log(2))
    total = r(log_M + r(log(1 / delta)))
    epsilon = r(sqrt(r(total / (2 * N))))
    M = 2 * features * cuts if kind else 2.0**bits
    needed = ceil(log(M / delta) / (2 * target * target))  # with all the digits, as it asks
    return dict(log_M=log_M, epsilon=epsilon, limit=r(error + epsilon), needed=needed)


def dimension(r, line, space, k, d, N):
    def shattered(n):
        """Whether class A realises the labellings of n points that are hardest for it."""
        for labels in ([1] * n, [(i + 1) % 2 for i in range(n)]):
            runs = [label for label, _ in groupby(labels)]
            if [sum(runs), len(runs) - 1, sum(labels)][line] > k:
                return False
        return True

    h_A = next(n for n in count() if not shattered(n + 1))
    h_B = d + [1, 0, d][space]
    which = [(False, False), (True, False), (False, True), (True, True)]
    return dict(h_A=h_A, h_B=h_B, which=which.index((shattered(N), h_B >= N)))


def growth(r, either, N, d, n):
    def regions(points, weights):
        """Cover's recurrence: a new point splits the patterns that can score zero on it."""
        if points == 1 or weights == 1:
            return 2
        return regions(points - 1, weights) + regions(points - 1, weights - 1)

    runs = {range(start, stop) for start in range(N + 1) for stop in range(N + 1)}
    rays = {run for run in runs if not run or run[-1] == N - 1 or (either and run[0] == 0)}
    return dict(thresholds=len(rays), intervals=len(runs), half_spaces=regions(n, d + 1))


def sauer(r, N, h, seen):
    def rows(ones):
        """How many labellings have at most this many ones."""
        return sum(row.bit_count() <= ones for row in range(2**N))

    least = next(ones for ones in count() if rows(ones) >= seen)
    return dict(total=rows(h), power=r(r(e * N / h) ** h), least=least)


def vc_bound(r, d, N, error, delta):
    h = d + 1
    term = r(h * r(log(2 * e * N / h)))
    limit = r(error + r(sqrt(r(8 * r(term + r(log(4 / delta))) / N))))
    assert limit < 0.5 or limit > 1
    return dict(h=h, term=term, limit=limit, meaning=limit > 1)


def sample_size(r, kind, d, epsilon, delta):
    log_M = [d * log(2), d * log(3), 2**d * log(2)][kind]  # with all the digits, as it asks
    realisable = (log_M + log(1 / delta)) / epsilon
    agnostic = (log_M + log(2 / delta)) / (2 * (epsilon / 2) ** 2)
    return dict(log_M=r(log_M), realisable=ceil(realisable), agnostic=ceil(agnostic))


def break_point(r, kind, k, n):
    def labellings(N):
        quadratics = [N + 1, 2 * N, (N**2 + N + 2) / 2, N**2 - N + 2]
        return [*quadratics, (N**3 + 5 * N + 6) / 6, (N**3 - 3 * N**2 + 8 * N) / 3][kind]

    smallest = next(N for N in count(1) if labellings(N) < 2**N)
    most = sum(row.bit_count() < k for row in range(2**n))
    return dict(smallest=smallest, h=smallest - 1, most=most)


def bound_curve(r, sizes, errors, terms, least):
    logarithms = 2 * sizes[0] * terms[0] ** 2
    heights = [error + sqrt(logarithms / (2 * N)) for N, error in zip(sizes, errors, strict=True)]
    return dict(bound=list(zip(sizes, heights, strict=True)), limit=least)


def rectangle_set(r, plot):
    def shattered(points):
        """Whether rectangles cut out all 16 subsets. Their sides need only pass through points."""
        xs, ys = zip(*points, strict=True)
        held = {
            frozenset((x, y) for x, y in points if left <= x <= right and low <= y <= high)
            for left, right, low, high in product(xs, xs, ys, ys)
        }
        return len(held) == 16

    masks = [list(mask) for mask in product([False, True], repeat=6) if sum(mask) == 4]
    return dict(chosen=[mask for mask in masks if shattered(plot.points[mask].tolist())])


def no_line(r, plot):
    """An exact test, in whole numbers.

    The weights that separate two groups form an open cone, whose edges are normal to differences
    of points. So if there are any, they include the sum of two such normals, or a difference.
    """
    points = plot.points.tolist()
    assert all(isinstance(value, int) for point in points for value in point)
    most = 2 * int(plot.points.max() - plot.points.min())
    realised = {(False,) * 4}
    for u, v in product(range(-most, most + 1), repeat=2):
        scores = [u * x + v * y for x, y in points]
        realised |= {tuple(score >= cut for score in scores) for cut in scores}
    return dict(ones=sorted(set(product([False, True], repeat=4)) - realised))
