"""`coursekit exam`: printable papers made of drills and questions, and their keys."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from string import ascii_uppercase

from coursekit import web
from coursekit.drills import _choosing, _markup, _points, mixes, prose
from coursekit.drills._markup import Task
from coursekit.drills._questions import Question

MOST_VERSIONS = 50
_MOST_MINUTES, _MOST_POINTS = 600, 1000


def write(
    wanted: Sequence[str],
    versions: int,
    seed: str,
    folder: Path,
    title: str = "",
    duration: int | None = None,
    points: int | None = None,
) -> list[Path]:
    """Write every paper and key, or none. The versions have the same tasks, in other numbers."""
    for flag, value, most in [
        ("versions", versions, MOST_VERSIONS),
        ("duration", duration, _MOST_MINUTES),
        ("points", points, _MOST_POINTS),
    ]:
        if value is not None and not 1 <= value <= most:
            raise ValueError(f"--{flag} must be from 1 to {most}, not {value}")
    if not seed.strip():
        raise ValueError("--seed is empty; give a text that your students cannot guess")
    if folder.is_file():
        raise ValueError(f"--out must name a folder, and {folder} is a file")
    items = _choosing.chosen(wanted, seed)
    streams = [tasks_of(item, seed) for item in items]
    minutes = duration or mixes.minutes(Counter(item.kind for item in items))
    style = web.standalone(*_markup.STYLES, "papers/paper.css")
    files = {}
    for version in range(1, versions + 1):
        tasks = [next(stream) for stream in streams]
        own = [sum(part.key["points"] for part in task.parts) for task in tasks]
        quick = [item.kind == "question" for item in items]
        units = _points.units(own, quick, points) if points else [1.0] * len(own)
        worth = [
            [u * part.key["points"] for part in t.parts] for t, u in zip(tasks, units, strict=True)
        ]
        rows = list(zip(items, tasks, worth, strict=True))
        values = {"rows": rows, "version": version, "title": title.strip(), "minutes": minutes}
        for kind in "paper", "key":
            page = web.render(
                f"papers/{kind}.html", **values, seed=seed, style=style, markdown=prose.html
            )
            files[folder / f"{kind}-{version}.html"] = str(page)
    if taken := [path.name for path in files if path.exists() or path.is_symlink()]:
        raise ValueError(f"{folder} already has {', '.join(taken)}, so nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        path.write_text(text, encoding="utf-8", errors="replace")
    return list(files)


def tasks_of(item: _choosing.Item, seed: str) -> Iterator[Task]:
    """In numbers that the site does not store, and with options and lines in a new order."""
    orders = (f"exam {ascii(seed)} {version}" for version in count())
    if isinstance(item, Question):
        for question in map(item.shuffled, orders):
            task = question.task()
            part = replace(task.parts[0], exact=ascii_uppercase[question.right])
            yield replace(task, parts=[part])
    else:
        yield from map(item.task, item.numbers(f"exam {seed}", but=item.stored()), orders)
