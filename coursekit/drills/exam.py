"""`coursekit exam`: printable papers made of drills, and their keys."""

from collections.abc import Sequence
from html import escape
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


def _marks(count: int) -> str:
    return f"{count} mark{'s' * (count != 1)}"


def _question(number: int, drill: Drill, body: str) -> str:
    title = f"{number}. {prose.html(drill.title, inline=True)}"
    heading = f"<h2>{title} <small>{_marks(len(drill.asked))}</small></h2>"
    return f'<section class="practice" data-drill="{drill.name}">{heading}{body}</section>'


def _paper(version: int, questions: list[tuple[Drill, Numbers]]) -> str:
    total = _marks(sum(len(drill.asked) for drill, _ in questions))
    body = "".join(
        _question(n, drill, f'<form>{drill.variant(drawn)["task"]}</form><div class="room"></div>')
        for n, (drill, drawn) in enumerate(questions, 1)
    )
    head = '<p class="names"><span>Name</span><span>Student number</span></p>'
    rules = f"<p>{total}, one for each answer. Show your working. You may use a calculator.</p>"
    return _page(f"Paper {version}", head + rules + body)


def _key(version: int, questions: list[tuple[Drill, Numbers]], seed: str) -> str:
    body = f"<p>For paper {version}, with the seed <code>{escape(seed)}</code>.</p>"
    for number, (drill, drawn) in enumerate(questions, 1):
        parts = prose.html(drill.solved(drawn)), "<h3>Steps</h3>", drill.variant(drawn)["steps"]
        body += _question(number, drill, "".join(parts))
    return _page(f"Key {version}", body)


def _page(title: str, body: str) -> str:
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>{web.standalone("drills/drill.css", "papers/paper.css")}</style></head>
<body><main><h1>{title}</h1>{body}</main></body></html>
"""
