"""Each drill, solved from the numbers of its question. `r` rounds what a pencil would write."""

from itertools import combinations
from math import factorial, sqrt


def wilson(r, m, N):
    R = r(m / N)
    se = r(sqrt(r(R * (1 - R) / N)))
    reach, c = r(1.96 * se), r(1.96**2 / N)
    a, b = 1 + c, 2 * R + c  # the ends solve a x² − b x + R² = 0
    root = r(sqrt(r(b**2 - 4 * a * R**2)))
    ends = [r((r(b) + sign * root) / (2 * a)) for sign in (-1, 1)]
    return dict(se=se, wald=[R - reach, R + reach], ends=ends)


def bias_and_variance(r, f, truth, sigma):
    mean = r(sum(f) / len(f))
    bias2, variance = r((mean - truth) ** 2), r(sum((f - mean) ** 2) / len(f))
    return dict(mean=mean, bias2=bias2, variance=variance, error=r(bias2 + variance + sigma**2))


def cross_validation(r, x0, x1):
    boundaries, mistakes = [], []
    for fold, (i, j) in enumerate([(1, 2), (0, 2), (0, 1)]):
        boundary = r((r((x0[i] + x0[j]) / 2) + r((x1[i] + x1[j]) / 2)) / 2)
        boundaries.append(boundary)
        mistakes.append(int(x0[fold] > boundary) + int(x1[fold] < boundary))
    return dict(boundaries=boundaries, mistakes=mistakes, error=r(sum(mistakes) / 6))


def precision_recall(r, N, ill, called, TP):
    FP, FN = called - TP, ill - TP
    TN = N - TP - FP - FN
    P, R = r(TP / (TP + FP)), r(TP / (TP + FN))
    F1 = r(r(2 * P * R) / r(P + R))
    return dict(counts=[FP, FN, TN], P=P, R=R, FPR=r(FP / (FP + TN)), F1=F1)


def auc(r, positives, negatives, tie):
    point = [r(sum(scores >= tie) / len(scores)) for scores in (negatives, positives)]
    gaps = [high - low for high in positives for low in negatives]
    wins = sum(gap > 0 for gap in gaps)
    return dict(point=point, wins=wins, AUC=r((wins + gaps.count(0) / 2) / len(gaps)))


def mcnemar(r, a, b):
    n = a + b
    extreme = [j for j in range(n + 1) if abs(2 * j - n) >= abs(a - b)]
    p = r(sum(factorial(n) // (factorial(j) * factorial(n - j)) for j in extreme) / 2**n)
    verdict = 2 if p >= 0.05 else 0 if a > b else 1
    return dict(n=n, chi2=r((abs(a - b) - 1) ** 2 / n), p=p, verdict=verdict)


def paired_t(r, A, B, train, test):
    mean = r(sum(A - B) / 5)
    s2 = r(sum((A - B - mean) ** 2) / 4)
    t = r(mean / r(sqrt(r(s2 / 5))))
    corrected = r(mean / r(sqrt(r(r(1 / 5 + r(test / train)) * s2))))
    verdict = int(abs(t) > 2.776) + int(abs(corrected) > 2.776)
    return dict(mean=mean, s2=s2, t=t, corrected=corrected, verdict=verdict)


def friedman(r, errors, critical, q):
    errors = [list(map(int, line.split("|")[2:-1])) for line in errors.splitlines()[2:]]
    N, M = len(errors), len(errors[0])

    def rank(error, row):
        places = [place for place, other in enumerate(sorted(row), 1) if other == error]
        return sum(places) / len(places)

    means = [r(sum(rank(row[j], row) for row in errors) / N) for j in range(M)]
    chi2 = r(12 * N / (M * (M + 1)) * sum(r((mean - (M + 1) / 2) ** 2) for mean in means))
    F = r((N - 1) * chi2 / r(N * (M - 1) - chi2))
    CD = r(q * r(sqrt(M * (M + 1) / (6 * N))))
    differs = [critical < F and abs(one - other) > CD for one, other in combinations(means[:3], 2)]
    return dict(r=means, chi2=chi2, F=F, CD=CD, verdict=[*differs, True].index(True))


def f_beta(r, TN, FP, FN, TP, beta):
    P, R = r(TP / (TP + FP)), r(TP / (TP + FN))
    F = r((1 + beta**2) * P * R / r(beta**2 * P + R))
    return dict(sensitivity=R, specificity=r(TN / (TN + FP)), F=F)


def macro_micro(r, TP, FP, FN):
    macro = [r(sum(r(TP / (TP + wrong))) / 3) for wrong in (FP, FN)]
    P, R = (r(sum(TP) / (sum(TP) + sum(wrong))) for wrong in (FP, FN))
    return dict(macro=macro, micro=[P, R], F1=r(r(2 * P * R) / r(P + R)))


def macro_f1(r, counts):
    def harmonic(a, b):
        return r(2 * a * b / (a + b))

    P = [r(counts[k, k] / sum(counts[:, k])) for k in range(3)]
    R = [r(counts[k, k] / sum(counts[k])) for k in range(3)]
    first, second = r(sum(map(harmonic, P, R)) / 3), harmonic(r(sum(P) / 3), r(sum(R) / 3))
    return dict(P=P, R=R, mean_of_F1=first, F1_of_means=second)


def binomial_test(r, N, m, R0):
    def exactly(j):
        ways = factorial(N) // (factorial(j) * factorial(N - j))
        return r(ways * R0**j * (1 - R0) ** (N - j))

    p = r(sum(exactly(j) for j in range(m, N + 1)))
    return dict(exactly=exactly(m), p=p, verdict=int(p >= 0.05))


def complexity(r, plot, noise, bias2, variance, best):
    least = bias2 + variance + noise
    test = [min(least + (k - best) ** 2, plot.high[1]) for k in range(1, 8)]
    return dict(errors=[[min(7 - k, least) for k in range(1, 8)], test])


def roc_curve(r, positives, negatives):
    corners, area = [(0, 0)], 0
    for score in sorted({*positives, *negatives}, reverse=True):
        x, y = corners[-1]
        right, up = (list(scores).count(score) / len(scores) for scores in (negatives, positives))
        corners.append((x + right, y + up))
        area += right * (y + up / 2)
    return dict(curve=corners, AUC=r(area))


def cost_line(r, TN, FP, FN, TP, share, c_FN):
    def normalised(positives, negatives):
        """Each class is weighted by its share times the cost of its mistake."""
        return r(
            (positives * FN / (FN + TP) + negatives * FP / (FP + TN)) / (positives + negatives)
        )

    line = [(PC, normalised(PC, 1 - PC)) for PC in (0, 1)]
    return dict(line=line, NC=normalised(share * c_FN, 1 - share))
