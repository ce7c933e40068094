"""Assign, grade and mark a class's ten drills on two cores: `python -m benchmarks.homework`."""

import argparse
import json
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median

import psutil

from benchmarks.grading import COURSEKIT, watch
from coursekit.drills.homework import Asked, offered
from coursekit.drills.marker import Node
from coursekit.grading._desk import Change, Desk
from coursekit.grading.setting import master
from coursekit.grading.store.folder import Assignment

SETS = {
    "Mixed": "lda:scatter,direction,best_direction,ky_fan,draw_direction "
    "svm:three_points,kkt,smo,hard_dual,widest_band",
    "Derivations": "lda:best_direction,split_scatter,linear_rule,least_risk,several_directions "
    "svm:distance,hard_dual,soft_dual,kkt_conditions,squared_dual",
}


def entered(part: Asked, model: str, rng: Random) -> list[str]:
    """A third of the numbers and lines are wrong. Proofs and drawings are made at random."""
    key, slip = json.loads(part.key), rng.randrange(2, 1000) * (rng.random() < 1 / 3)
    if key["kind"] == "formula":
        return [f"{slip or ''} {model.strip('$')}", str(rng.randrange(3))][: part.entries]
    if key["kind"] == "order":
        return [" ".join(str(line + 1) for line in rng.sample(range(len(key["needs"])), 4))]
    if "frame" in key:
        return [" ".join(f"({rng.randrange(4)}, {rng.randrange(4)})" for _ in range(2))]
    return [f"{value + slip:.6g}" for value in key["values"]]


def write_class(assignment: Assignment, path: Path, size: int) -> None:
    source, rng = master.load(assignment), Random(0)
    drills = offered("lda") | offered("svm")
    with zipfile.ZipFile(path, "w") as archive, Node() as node:
        for student in map(str, range(20230000, 20230000 + size)):
            answers = {}
            for bank in source.drills.values():
                (number,) = node.call("variantOf", [[student, bank.key, len(bank.variants)]])
                asked = vars(drills[f"drill-{bank.id}"])["asked"].values()
                parts = zip(bank.variants[number].parts, asked, strict=True)
                texts = [entered(part, words.model, rng) for part, words in parts]
                answers[bank.key] = {"texts": texts, "photos": []}
            file = {"format": "coursekit-answers", "version": 1, "assignment": "hw"}
            content = json.dumps(file | {"student": student, "answers": answers})
            archive.writestr(f"hw-{student}-answers.json", content)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def measure(picks: str, size: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        assignment, course = Assignment(folder / "ml", "hw"), ["--course", "ml"]
        assign, _ = watch([*COURSEKIT, "assign", "hw", *course, "--from", *picks.split()], folder)
        write_class(assignment, folder / "all.zip", size)
        grade, peak = watch([*COURSEKIT, "grade", "hw", "all.zip", *course], folder)
        desk, cell = Desk(assignment), next(iter(master.load(assignment).points))
        opening = seconds(lambda: desk.page(cell, ""))
        key = desk.page(cell, "").partition('data-key="')[2][:20]
        saves = [seconds(lambda: desk.save(cell, Change(key, score=0))) for _ in range(size)]
        page = assignment.page.stat().st_size / 1e3
    times = f"{grade:.1f} s | {peak:.0f} MB | {opening:.1f} s | {1000 * median(saves):.1f} ms"
    return f"{assign:.1f} s | {page:.0f} kB | {times}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 300], metavar="N")
    sizes = parser.parse_args().sizes
    if hasattr(psutil.Process, "cpu_affinity"):
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:2])
    print("| Drills | Students | `assign` | Page | `grade` | Its memory | A question | A mark |")
    print("|---" * 8 + "|")
    for name, picks in SETS.items():
        for size in sizes:
            print(f"| {name} | {size} | {measure(picks, size)} |", flush=True)


if __name__ == "__main__":
    main()
