"""Linear programming in exact fractions, for `vc.half_space`.

In floating point a solver needs a tolerance, and would take nearly collinear points for collinear.
"""

from fractions import Fraction

import numpy as np

from mlcore._checks import Floats


def maximise(c: Floats, A: Floats, b: Floats) -> Floats:
    """The v ≥ 0 that maximises c·v subject to Av ≤ b, given b ≥ 0 and a finite maximum.

    This is the simplex method from v = 0. Bland's rule, lowest variable first, cannot cycle.
    """
    m, n = A.shape
    T = np.frompyfunc(Fraction, 1, 1)(np.block([[A, b[:, None]], [-c, 0]]))
    columns, rows = list(range(n)), list(range(n, n + m))
    while improving := [j for j in range(n) if T[m, j] < 0]:
        j = min(improving, key=columns.__getitem__)
        i = min((T[i, n] / T[i, j], rows[i], i) for i in range(m) if T[i, j] > 0)[2]
        column = T[:, j].copy()
        T[:, j], T[i, j] = 0, 1
        row = T[i] / column[i]
        T -= np.outer(column, row)
        T[i], rows[i], columns[j] = row, columns[j], rows[i]
    v = np.zeros(n + m)
    v[rows] = T[:m, n]
    return v[:n]
