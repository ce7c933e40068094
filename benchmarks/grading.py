"""Grade classes of several sizes on two cores: `python -m benchmarks.grading`."""

import argparse
import contextlib
import csv
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import nbformat
import psutil

from coursekit.course import CHAPTERS
from coursekit.exercises import markers
from coursekit.grading.setting.roles import for_nbgrader

COURSEKIT = [sys.executable, "-c", "from coursekit.cli import main; raise SystemExit(main())"]


def write_class(course: Path, name: str, size: int) -> Path:
    """A Canvas zip in which each student answers all but one answer cell, taken in turn."""
    master = for_nbgrader(nbformat.read(course / "source" / name / f"{name}.ipynb", 4))
    answers = [i for i, cell in enumerate(master.cells) if cell.metadata.nbgrader.solution]
    with zipfile.ZipFile(course.with_suffix(".zip"), "w") as archive:
        for student in range(size):
            notebook = nbformat.read(course / "release" / name / f"{name}.ipynb", 4)
            for i in set(answers) - {answers[student % len(answers)]}:
                notebook.cells[i].source = markers.unmarked(master.cells[i].source)
            file = f"student{student}_{1000 + student}_{9000 + student}_{name}.ipynb"
            archive.writestr(file, nbformat.writes(notebook))
    return course.with_suffix(".zip")


def watch(command: list[str]) -> tuple[float, float]:
    """A command's seconds, and the peak in MB of the resident memory of all its processes."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            tree = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in tree))
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit("grading failed")
    return time.perf_counter() - start, peak / 1e6


def measure(name: str, size: int) -> tuple[float, float]:
    """Seconds and MB to grade a new class of `size`, every one of whom must earn marks."""
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch) / "course"
        assign = [*COURSEKIT, "assign", name, "--course", str(course), "--seed", "benchmark"]
        subprocess.run(assign, check=True, stdout=subprocess.DEVNULL)
        submissions = write_class(course, name, size)
        figures = watch([*COURSEKIT, "grade", name, str(submissions), "--course", str(course)])
        with (course / "grades" / f"{name}.csv").open(encoding="utf-8-sig") as table:
            scored = sum(float(row["score"] or 0) > 0 for row in csv.DictReader(table))
    if scored != size:
        raise SystemExit(f"only {scored} of {size} submissions earned marks")
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 300], metavar="N")
    parser.add_argument("--chapter", choices=CHAPTERS, default="lda")
    arguments = parser.parse_args()
    if hasattr(psutil.Process, "cpu_affinity"):
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:2])
    print("Targets: 30 in 180 s; 300 in under 1 s each and 1,000 MB.\n")
    print("| Submissions | Seconds | Seconds each | Peak memory |\n" + "|---" * 4 + "|")
    for size in arguments.sizes:
        seconds, peak = measure(arguments.chapter, size)
        print(f"| {size} | {seconds:.0f} | {seconds / size:.2f} | {peak:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
