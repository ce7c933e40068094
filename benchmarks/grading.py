"""Grade classes on two cores, beside `nbgrader autograde`: `python -m benchmarks.grading`."""

import argparse
import contextlib
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import nbformat
import psutil
from nbgrader.api import Gradebook

from coursekit.course import CHAPTERS
from coursekit.exercises import markers
from coursekit.grading.setting.roles import for_nbgrader

COURSEKIT = [sys.executable, "-c", "from coursekit.cli import main; raise SystemExit(main())"]
NBGRADER = [sys.executable, "-m", "nbgrader"]


def write_class(course: Path, name: str, size: int) -> dict[str, str]:
    """Each student answers all but one answer cell, taken in turn, and no two files are alike."""
    master = for_nbgrader(nbformat.read(course / "source" / name / f"{name}.ipynb", 4))
    answers = [i for i, cell in enumerate(master.cells) if cell.metadata.nbgrader.solution]
    files = {}
    for student in range(size):
        notebook = nbformat.read(course / "release" / name / f"{name}.ipynb", 4)
        for i in set(answers) - {answers[student % len(answers)]}:
            notebook.cells[i].source = f"{markers.unmarked(master.cells[i].source)}\n# {student}"
        files[f"student{student}"] = nbformat.writes(notebook)
    return files


def watch(command: list[str], folder: Path) -> tuple[float, float]:
    """A command's seconds, and the peak in MB of the resident memory of all its processes."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            tree = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in tree))
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, peak / 1e6


def scores(course: Path, name: str) -> list[float]:
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "classical-ml") as gradebook:
        return sorted(each.score for each in gradebook.assignment_submissions(name))


def measure(name: str, size: int, alone: bool) -> dict[str, tuple[float, float]]:
    """Seconds and MB for each command. Both graders must give the class the same scores."""
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs, download = (Path(scratch) / each for each in ("ours", "theirs", "all.zip"))
        assign = [*COURSEKIT, "assign", name, "--course", str(ours), "--seed", "benchmark"]
        subprocess.run(assign, check=True, stdout=subprocess.DEVNULL)
        shutil.copytree(ours, theirs)
        with zipfile.ZipFile(download, "w") as archive:
            for i, (student, text) in enumerate(write_class(ours, name, size).items()):
                archive.writestr(f"{student}_{1000 + i}_{9000 + i}_{name}.ipynb", text)
                (folder := theirs / "submitted" / student / name).mkdir(parents=True)
                (folder / f"{name}.ipynb").write_text(text, "utf-8")
        grade = [*COURSEKIT, "grade", name, str(download), "--course", "."]
        figures = {"`coursekit grade`": watch(grade, ours), "The same again": watch(grade, ours)}
        if not alone:
            figures["`nbgrader autograde`"] = watch([*NBGRADER, "autograde", name], theirs)
        found = scores(ours, name)
        if sum(map(bool, found)) != size or (not alone and found != scores(theirs, name)):
            raise SystemExit("a submission earned nothing, or the two graders disagree")
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 300], metavar="N")
    parser.add_argument("--chapter", choices=CHAPTERS, default="lda")
    parser.add_argument("--alone", action="store_true", help="leave out nbgrader, which is slow")
    arguments = parser.parse_args()
    if hasattr(psutil.Process, "cpu_affinity"):
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:2])
    print("Targets: 300 in 0.1 of nbgrader's time, and under 500 MB.\n")
    print("| Submissions | Command | Seconds | Peak memory |\n" + "|---" * 4 + "|")
    for size in arguments.sizes:
        for command, (seconds, peak) in measure(arguments.chapter, size, arguments.alone).items():
            print(f"| {size} | {command} | {seconds:.1f} | {peak:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
