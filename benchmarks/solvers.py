"""mlcore beside scikit-learn and pandas, with one BLAS thread: `python -m benchmarks.solvers`."""

import argparse

from threadpoolctl import threadpool_limits

from benchmarks import large, linear_models, own_data, svm

SUITES = {
    "svm": svm.rows,
    "linear": linear_models.rows,
    "large": large.rows,
    "tables": own_data.rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SUITES)
    only = parser.parse_args().only
    print("| Work | Ours | Theirs | Ratio | Target | Our peak | Accuracy |\n" + "|---" * 7 + "|")
    with threadpool_limits(1):
        for row in (row for name in SUITES if only in (None, name) for row in SUITES[name]()):
            peer = (
                f"{row.theirs * 1e3:,.1f} ms | {row.ours / row.theirs:.3f}" if row.theirs else "| "
            )
            print(
                f"| {row.work} | {row.ours * 1e3:,.1f} ms | {peer} | {row.target} "
                f"| {row.peak_mb:.0f} MB | {row.accuracy} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
