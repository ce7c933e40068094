"""`coursekit exam`: printable papers made of drills, and their keys."""

from collections.abc import Sequence
from pathlib import Path

from coursekit import web
from coursekit.content.files import CHAPTERS, PRACTICE, ROOT
from coursekit.drills import _notebook, prose
from coursekit.drills._drill import Drill, Numbers

MOST_VERSIONS = 50


def write(wanted: Sequence[str], versions: int, seed: str, folder: Path) -> list[Path]:
    """Write every paper and key, or none. The versions have the same drills, in other numbers."""
    if not 1 <= versions <= MOST_VERSIONS:
        raise ValueError(f"--versions must be from 1 to {MOST_VERSIONS}, not {versions}")
    if not seed.strip():
        raise ValueError("--seed is empty; give a text that your students cannot guess")
    drills = _chosen(wanted)
    streams = [drill.numbers(f"exam {seed}", but=drill.stored()) for drill in drills]
    files = {}
    for version in range(1, versions + 1):
        questions = [(drill, next(stream)) for drill, stream in zip(drills, streams, strict=True)]
        files[folder / f"paper-{version}.html"] = _paper(version, questions)
        files[folder / f"key-{version}.html"] = _key(version, questions, seed)
    if taken := [path.name for path in files if path.exists() or path.is_symlink()]:
        raise ValueError(f"{folder} already has {', '.join(taken)}, so nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        path.write_text(text, encoding="utf-8", errors="replace")
    return list(files)


def _chosen(wanted: Sequence[str]) -> list[Drill]:
    """Each of `wanted` is a chapter or a practice notebook, with `:DRILL` for one drill alone."""
    chosen: dict[tuple[Path, str], Drill] = {}
    for item in wanted:
        source, _, name = item.rpartition(":")
        if not (source and name.isidentifier()):
            source, name = item, ""
        if source in CHAPTERS:
            path = ROOT / PRACTICE / f"{source}.ipynb"
        elif (path := Path(source)).suffix != ".ipynb":
            raise ValueError(f"there is no chapter {source!r}; use {', '.join(CHAPTERS)}")
        drills = {drill.name: drill for drill in _notebook.load(path)}
        if not drills or (name and name not in drills):
            raise ValueError(f"{source} has no drill {name}; it has: {', '.join(drills) or 'none'}")
        chosen |= {(path.resolve(), n): drill for n, drill in drills.items() if name in ("", n)}
    return list(chosen.values())


def _paper(version: int, questions: list[tuple[Drill, Numbers]]) -> str:
    tasks = [(drill, drill.variant(drawn)["task"]) for drill, drawn in questions]
    total = sum(len(drill.asked) for drill, _ in questions)
    return _page("papers/paper.html", version=version, tasks=tasks, total=total)


def _key(version: int, questions: list[tuple[Drill, Numbers]], seed: str) -> str:
    solved = [
        (drill, prose.html(drill.solved(drawn)), drill.variant(drawn)["steps"])
        for drill, drawn in questions
    ]
    return _page("papers/key.html", version=version, solved=solved, seed=seed)


def _page(template: str, **values: object) -> str:
    style = web.standalone("drills/drill.css", "papers/paper.css")
    return str(web.render(template, style=style, markdown=prose.html, **values))
