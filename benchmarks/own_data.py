"""Reading a table beside pandas, and the memory of a wide table's picture."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from benchmarks.measure import Row, peak_mb, seconds
from coursekit import plot, tables
from mlcore import datasets, kernels, lda, preprocessing, svm


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    gappy = np.where(rng.random((20_000, 30)) < 0.05, np.nan, rng.normal(size=(20_000, 30)))
    numbers = {
        "20,000 × 30 numbers": rng.normal(size=(20_000, 30)).round(4),
        "20,000 × 30 numbers of 17 digits": rng.normal(size=(20_000, 30)),
        "20,000 × 30 numbers, with NA": gappy.round(4),
        "20,000 × 30 small whole numbers": rng.integers(10, size=(20_000, 30)),
        "300,000 × 10 numbers": rng.normal(size=(300_000, 10)).round(4),
        "500 × 10 numbers": rng.normal(size=(500, 10)).round(4),
        "60 × 10,000 numbers": rng.normal(size=(60, 10_000)).round(4),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for work, X in numbers.items():
            frame = pd.DataFrame(X).add_prefix("x").copy().assign(y=rng.integers(2, size=len(X)))
            frame.to_csv(path, index=False, na_rep="NA")
            yield _reading(f"Reading {work}", path, None)
        yield _reading("The same, with `like=`", path, tables.read_csv(path, "y"))

    X, y = datasets.blobs(60, rng.normal(size=(2, 19_000)))
    fits: dict[str, Any] = {
        "LDA": partial(lda.fit, shrinkage=0.5),
        "an SVM": partial(svm.fit, kernel=kernels.RBF(5e-5)),
    }
    for name, fit in fits.items():
        model = preprocessing.imputed(preprocessing.standardised(fit))(X, y)
        draw = partial(plot.boundary, Figure().subplots(), model, X, y)
        work = f"`plot.boundary` of {name}, 60 × 19,000"
        yield Row(work, seconds(draw)[0], None, peak_mb(draw), "200 MB", "")


def _reading(work: str, path: Path, like: tables.Table | None) -> Row:
    ours = partial(tables.read_csv, path, "y", like=like)
    same = np.allclose(ours().X, pd.read_csv(path).drop(columns="y"), equal_nan=True)
    with pd.option_context("mode.max_threads", 1):  # or it reads a large file on every core
        mine, theirs = seconds(ours, partial(pd.read_csv, path))
    return Row(work, mine, theirs, peak_mb(ours), "3", "the same" if same else "different")
