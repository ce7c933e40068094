"""The whole capstone on a table, in a new kernel: `python -m benchmarks.capstone [FILE LABEL]`."""

import argparse
import re
import tempfile
import time
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
from nbclient import NotebookClient

from coursekit.course import ROOT


def customers(n: int = 7000) -> pd.DataFrame:
    """Sixteen columns of 2 to 4 categories, three of numbers, and a noisy label."""
    rng = np.random.default_rng(0)
    codes, numbers = rng.integers(rng.integers(2, 5, 16), size=(n, 16)), rng.normal(size=(n, 3))
    signal = np.hstack([codes == 0, numbers]) @ rng.normal(size=19)
    label = (signal - signal.mean()) / signal.std() + rng.normal(size=n) > 0.8
    frame = pd.DataFrame(np.array(list("abcd"))[codes]).add_prefix("choice ")
    return frame.join(pd.DataFrame(numbers).add_prefix("amount ")).assign(label=label)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="without one, a synthetic table")
    parser.add_argument("label", nargs="?", default="label")
    parser.add_argument("--ignore", nargs="*", default=[])
    given = parser.parse_args()
    notebook = nbformat.read(ROOT / "chapters" / "capstone.ipynb", as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        path = (given.file or Path(folder, "customers.csv")).resolve()
        if given.file is None:
            customers().to_csv(path, index=False)
        cell = next(cell for cell in notebook.cells if cell.source.startswith("CSV = None"))
        settings = f"CSV, LABEL, OPTIONS = {(str(path), given.label, {'ignore': given.ignore})!r}"
        cell.source = settings + cell.source[cell.source.index("\n\n") :]
        start = time.perf_counter()
        NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
        seconds = time.perf_counter() - start
    printed = "".join(out.get("text", "") for c in notebook.cells for out in c.get("outputs", ()))
    print(f"{path.name}: {seconds:.0f} s; foreseen:", *re.findall("will take (.*)", printed))


if __name__ == "__main__":
    main()
