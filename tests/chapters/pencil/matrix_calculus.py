"""Each drill, solved from the numbers of its question. `r` rounds what a pencil would write."""

import re

import numpy as np


def coefficients(polynomial, *symbols):
    """The factor of each symbol, read from the formula that the question prints."""
    found = re.findall(r"([+-]?)(\d*)([^+-]*)", polynomial.replace(" ", ""))[:-1]
    factors = {symbol: int(sign + (size or "1")) for sign, size, symbol in found}
    assert factors.keys() == set(symbols)
    return np.array([factors[symbol] for symbol in symbols])


def slopes(f, at):
    """A complex step gives a polynomial's derivatives to full precision, with no formula."""
    nudges = 1e-20j * np.eye(np.size(at)).reshape(-1, *np.shape(at))
    rises = np.stack([np.imag(f(at + nudge)) * 1e20 for nudge in nudges], axis=-1)
    return rises.reshape(rises.shape[:-1] + np.shape(at)).round(9)


def second_differences(f):
    """The Hessian of a quadratic in two variables."""
    return np.array([[f(u + v) - f(u) - f(v) + f(0 * u) for v in np.eye(2)] for u in np.eye(2)])


def shapes(r, height, width, row_form, first, second):
    W = np.arange(height * width).reshape(height, width)
    x = np.ones(height if row_form else width)

    def output(x):
        return x @ W if row_form else W @ x

    J = slopes(output, x)
    J = J.T if first else J
    of_loss = slopes(lambda x: [output(x).sum()], x)
    return dict(
        jacobian=J.shape,
        transposed=np.array_equal(J, W.T),
        of_loss=(of_loss.T if second else of_loss).shape,
        gradient=slopes(np.sum, W).shape,
    )


def tensor_entries(r, W, X, a, b, c, d, e, f, by_X):
    in_W, in_X = slopes(lambda W: W @ X, W), slopes(lambda X: W @ X, X)
    tensor = in_X if by_X else in_W
    return dict(
        in_W=in_W[a - 1, b - 1, c - 1, d - 1],
        in_X=in_X[a - 1, b - 1, e - 1, f - 1],
        size=tensor.size,
        filled=np.sum(tensor != 0),
    )


def jacobian_at_a_point(r, power, a, b, x, dx, g):
    def y(x):
        return np.array([x[0] ** power + a * x[0] * x[1], b * x[0] + x[0] * x[1] ** 2])

    return dict(
        J=r(slopes(y, x)),
        dy=r(slopes(lambda t: y(x + t * dx), 0)),
        back=r(slopes(lambda x: g @ y(x), x)),
    )


def quadratic_gradient(r, A, a, x):
    def f(x):
        return x @ A @ x + a @ x

    gradient = r(slopes(f, x))
    return dict(hessian=second_differences(f), gradient=gradient, after=r(x - r(0.1 * gradient)))


def stationary_point(r, quadratic, linear):
    a, b, c = coefficients(quadratic, "x_1^2", "x_1x_2", "x_2^2")
    linear = coefficients(linear, "x_1", "x_2")

    def f(x):
        return a * x[0] ** 2 + b * x[0] * x[1] + c * x[1] ** 2 + linear @ x

    (p, q), (_, s) = hessian = second_differences(f)
    (u, v), det = -slopes(f, np.zeros(2)), p * s - q * q
    root = r(np.sqrt((p + s) ** 2 - 4 * det))
    return dict(
        x=(r((u * s - q * v) / det), r((p * v - q * u) / det)),
        hessian=hessian,
        values=(r((p + s - root) / 2), r((p + s + root) / 2)),
        kind=2 if det < 0 else 0 if p > 0 else 1,
    )


def lagrange_multiplier(r, objective, constraint):
    weights = coefficients(objective, "x_1^2", "x_2^2")
    *a, constant = coefficients(constraint, "x_1", "x_2", "")
    u = r(a / (2 * weights))
    multiplier = r(-constant / r(r(a * u).sum()))
    x = r(multiplier * u)
    return dict(u=u, multiplier=multiplier, x=x, least=r(r(weights * x**2).sum()))


def backward_pass(r, X, W1, W2, T):
    def relu(Z):
        return np.where(Z.real > 0, Z, 0)

    def loss(Y):
        return np.sum((Y - T) ** 2) / 2

    Z = W1 @ X
    H = relu(Z)
    return dict(
        H=H,
        G_Y=r(slopes(loss, W2[0] @ H)),
        G_W2=r(slopes(lambda w: loss(w @ H), W2[0])),
        G_Z=r(slopes(lambda Z: loss(W2 @ relu(Z)), Z)),
        G_W1=r(slopes(lambda W1: loss(W2 @ relu(W1 @ X)), W1)),
    )


def learning_rate(r, quadratic):
    a, b, c = coefficients(quadratic, "x_1^2", "x_1x_2", "x_2^2")
    (p, q), (_, s) = second_differences(lambda x: a * x[0] ** 2 + b * x[0] * x[1] + c * x[1] ** 2)
    root = r(np.sqrt((p - s) ** 2 + 4 * q * q))
    low, high = r((p + s - root) / 2), r((p + s + root) / 2)
    kappa = r(high / low)
    return dict(
        values=(low, high),
        limit=r(2 / high),
        best=r(2 / (low + high)),
        factor=r((kappa - 1) / (kappa + 1)),
    )


def singular_values(r, A):
    U, sigma, Vt = np.linalg.svd(A)
    gram = [[first @ second for second in A.T] for first in A.T]
    return dict(gram=gram, sigma=r(sigma), v=r(Vt[0]), u=r(U[:, 0]))


def trace_rule(r, A, B, c, d, h):
    def loss(W):
        return np.trace(A @ W @ B)

    W, moved = np.ones((2, 2)), np.ones((2, 2))
    moved[c - 1, d - 1] += h
    return dict(
        read=slopes(lambda W: np.trace(A @ W) + np.trace(B.T @ W), W),
        gradient=slopes(loss, W),
        change=loss(moved) - loss(W),
    )


def function(polynomial):
    """The function of x that the question prints."""
    text = re.sub(r"(?<=\d) ?(?=[x(])", "*", polynomial).replace("^", "**")
    return lambda x: eval(text, {"x_1": x[0], "x_2": x[1]})


def gradient_on_a_contour(r, plot, quadratic, x):
    f = function(quadratic)
    gradient = slopes(f, x)
    assert np.allclose(f(plot.lines[0].T), f(x))
    return dict(along=[x, x + gradient], outwards=gradient @ x > 0)


def descent_path(r, objective, start, eta):
    f, path = function(objective), [start]
    for _ in range(30):
        path.append(path[-1] - eta * slopes(f, path[-1]))
    last_step = np.linalg.norm(path[-1] - path[-2])
    return dict(path=path[:3], fate=np.digitize(last_step, [1e-3, 1e3]))


def best_on_a_line(r, plot, objective, constraint, level):
    f, c = function(objective), function(constraint)
    assert np.all(c(plot.points.T) == level)
    heights = f(plot.points.T)
    x = plot.points[heights.argmin()]
    gradient = slopes(f, x)
    assert abs(np.linalg.det([gradient, slopes(c, x)])) < 1e-9  # least on the whole line too
    return dict(best=heights == heights.min(), along=[x, x + gradient])
