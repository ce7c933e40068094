"""The SVM beside scikit-learn's `SVC`, which is LIBSVM.

`LinearSVC` penalises the intercept, so it solves another problem. A large RBF fit promises `SVC`'s
default tolerance, and meets it there. Any other fit promises a relative duality gap of 1e-6, and
`SVC` is timed at the loosest tolerance that meets that, or at 1e-6 if none does.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from sklearn.datasets import make_classification
from sklearn.svm import SVC

from benchmarks.measure import Row, peak_mb, seconds
from mlcore import datasets, svm
from mlcore._checks import Floats, Labels
from mlcore.kernels import RBF, Linear, Polynomial

Kernel = Linear | Polynomial | RBF


def rows() -> Iterator[Row]:
    wide, moons = _wide(10_000), datasets.moons(10_000, noise=0.3)
    yield _prediction("d = 64", *wide, RBF(1 / 64))
    yield _prediction("two moons", *moons, RBF(1))
    for C in 1, 100:
        target = "0.5" if C == 1 else "1.0"
        yield _fit(f"RBF fit, n = 10,000, d = 64, C = {C}", *wide, C, RBF(1 / 64), target)
        yield _fit(f"RBF fit, n = 10,000, two moons, C = {C}", *moons, C, RBF(1), "1.0")
    for n in 1000, 3000, 7000:
        for columns, numeric in (8, 0), (5, 2), (15, 3):
            yield _grid(n, columns, numeric)
    for n in 2000, 10_000:
        yield _fit(f"Linear SVM, n = {n:,}, d = 64", *_wide(n), 1, Linear(), "0.1")
    for kernel in RBF(1), Linear():
        yield _path(kernel)
    yield _slowest_slider()
    cancer = datasets.breast_cancer()
    for C in 1, 100:
        work = f"Linear SVM, unscaled breast cancer, C = {C}"
        yield _alone(work, partial(svm.fit, cancer.X, cancer.y, C), "50 ms")
    for C in 1, 100:
        work = f"RBF fit, n = 20,000, d = 64, C = {C}"
        yield _alone(work, partial(svm.fit, *_wide(20_000), C, RBF(1 / 64)), "200 MB")


def _wide(n: int) -> tuple[Floats, Labels]:
    """64 standardised features, of which 20 tell the classes apart."""
    X, y = make_classification(n, 64, n_informative=20, random_state=0)
    return X / X.std(axis=0), y


def _one_hot(n: int, columns: int, numeric: int) -> tuple[Floats, Labels]:
    """Standardised one-hot columns of 2 to 4 unequal levels, and numeric ones. Labels are noisy."""
    rng = np.random.default_rng(0)
    shares = [rng.dirichlet(np.full(k, 3)) for k in rng.integers(2, 5, columns)]
    X = np.hstack([*(rng.multinomial(1, p, n) for p in shares), rng.normal(size=(n, numeric))])
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    signal = X @ rng.normal(size=X.shape[1])
    return X, (signal / signal.std() + rng.normal(size=n) > 0.5).astype(int)


def _grid(n: int, columns: int, numeric: int) -> Row:
    """The setting of the capstone's grid at which we are slowest beside `SVC`."""
    table, labels = _one_hot(n + 1000, columns, numeric)  # The last 1,000 rows are new.
    X, y, times, fits, same = table[:n], labels[:n], [], [], []
    for C, width in product((1, 10, 100), (0.1, 1, 10)):
        kernel = RBF(width / X.shape[1])
        fit, peer = partial(svm.fit, X, y, C, kernel), SVC(C=C, gamma=kernel.gamma)
        times.append(seconds(fit, partial(peer.fit, X, y), budget=0.1))
        fits.append(fit)
        same.append(np.mean(fit().predict(table) == peer.predict(table)))
    ratios = np.divide(*np.transpose(times))
    (ours, theirs), fit = times[ratios.argmax()], fits[ratios.argmax()]
    work = f"RBF grid, n = {n:,}, {columns} one-hot and {numeric} numeric columns"
    accuracy = f"{min(same):.2%} same labels; whole grid {np.divide(*np.sum(times, axis=0)):.2f}"
    return Row(work, ours, theirs, peak_mb(fit), "1.2", accuracy)


def _svc(X: Floats, y: Labels, C: float, kernel: Kernel, tol: float) -> Any:
    options = {"gamma": kernel.gamma} if isinstance(kernel, RBF) else {"kernel": "linear"}
    return SVC(C=C, tol=tol, **options).fit(X, y)


def _their_gap(model: Any, X: Floats, y: Labels) -> float:
    scores, a = model.decision_function(X), model.dual_coef_[0]
    norm2 = a @ (scores[model.support_] - model.intercept_[0])
    primal = norm2 / 2 + model.C * svm.hinge(2 * y - 1, scores).sum()
    return float(1 - (np.abs(a).sum() - norm2 / 2) / primal)


def _our_gap(*models: svm.SVM) -> str:
    return f"gap {max(model.duality_gap / model.primal_objective for model in models):.0e}"


def _tolerance(X: Floats, y: Labels, Cs: list[float], kernel: Kernel) -> tuple[float, float]:
    """The `tol` at which `SVC` is timed, and the worst gap that it then leaves over `Cs`."""
    for tol in 1e-3, 1e-4, 1e-5, 1e-6:
        gap = max(_their_gap(_svc(X, y, C, kernel, tol), X, y) for C in Cs)
        if gap <= 1e-6 or (isinstance(kernel, RBF) and len(X) > 500):
            break
    return tol, gap


def _fit(work: str, X: Floats, y: Labels, C: float, kernel: Kernel, target: str) -> Row:
    tol, gap = _tolerance(X, y, [C], kernel)
    fit = partial(svm.fit, X, y, C, kernel)
    ours, theirs = seconds(fit, partial(_svc, X, y, C, kernel, tol))
    accuracy = f"{_our_gap(fit())}; theirs {gap:.0e} at tol {tol:.0e}"
    return Row(work, ours, theirs, peak_mb(fit), target, accuracy)


def _prediction(name: str, X: Floats, y: Labels, kernel: RBF) -> Row:
    models = svm.fit(X, y, 1, kernel), _svc(X, y, 1, kernel, 1e-5)
    programs = [partial(model.decision_function, X) for model in models]
    ours, theirs = seconds(*programs)
    accuracy = f"scores within {np.abs(programs[0]() - programs[1]()).max():.0e}"
    work = f"RBF prediction, 10,000 points, {name}"
    return Row(work, ours, theirs, peak_mb(programs[0]), "0.2", accuracy)


def _path(kernel: Kernel) -> Row:
    (X, y), Cs = datasets.moons(200), np.logspace(-2, 2, 41).tolist()
    tol, gap = _tolerance(X, y, Cs, kernel)
    path = partial(svm.path, X, y, Cs, kernel)
    ours, theirs = seconds(path, lambda: [_svc(X, y, C, kernel, tol) for C in Cs])
    work = f"41 values of C, n = 200, {type(kernel).__name__}, against 41 fits"
    accuracy = f"{_our_gap(*path())}; theirs {gap:.0e} at tol {tol:.0e}"
    return Row(work, ours, theirs, peak_mb(path), "none", accuracy)


def _slowest_slider() -> Row:
    kernels: list[Kernel] = [Linear(), Polynomial(2), Polynomial(5)]
    kernels += [RBF(gamma) for gamma in (0.01, 0.1, 1, 10, 100)]
    fits = [
        partial(svm.fit, X, y, C, kernel)
        for X, y in (datasets.moons(200, noise=0.3), datasets.circles(200))
        for kernel in kernels
        for C in np.logspace(-3, 4, 8)
    ]
    slowest = fits[np.argmax(seconds(*fits))]
    return _alone(f"Slowest of {len(fits)} SVM slider settings, n = 200", slowest, "20 ms")


def _alone(work: str, fit: Callable[[], svm.SVM], target: str) -> Row:
    return Row(work, seconds(fit)[0], None, peak_mb(fit), target, _our_gap(fit()))
