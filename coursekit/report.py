"""Saves a notebook's results as a report, and says how long work will take and how it went."""

import csv
import itertools
import re
import time
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from coursekit import web
from coursekit.figures.explorer import Explorer
from coursekit.interactive.text import as_cell
from mlcore import ConvergenceWarning
from mlcore import inputs as check
from mlcore.datasets import Dataset

__all__ = ["describe", "duration", "name_of", "progress", "save", "watched"]

_Item = TypeVar("_Item")
_Fit = Callable[[Any, Any], Any]
_Table = Mapping[str, Mapping[str, object]]
_Sections = Mapping[str, Sequence[str | _Table]]

_TRIAL_ROWS = 1600


def progress(items: Iterable[_Item], name: str, show: bool = True) -> Iterable[_Item]:
    """The items, such as splits, with a bar that advances as they are used and then goes."""
    from tqdm.auto import tqdm

    return tqdm(items, name, leave=False) if show else items


def duration(fits: Iterable[_Fit], X: ArrayLike, y: ArrayLike, sizes: Iterable[int]) -> str:
    """About how long this machine needs to run each of the `fits` on each of these `sizes` of data.

    It times them on up to 1,600 of the rows, and on half as many, and takes a + bn² from there.
    """
    X, index, fits = np.asarray(X), check.distinct(check.labels(y))[1], list(fits)
    order, place = np.random.default_rng(0).permutation(len(X)), np.empty(len(X))
    for k, count in enumerate(np.bincount(index)):  # four of each class, and then their shares
        place[order[index[order] == k]] = (np.arange(count) - 4).clip(-1) / count
    least, n = int(np.sum(place < 0)), np.array(list(sizes))

    def seconds(size: int) -> float:
        rows, start = np.argsort(place)[:size], time.perf_counter()
        for fit in fits:
            fit(X[rows], np.asarray(y)[rows])
        return time.perf_counter() - start

    most = max(min(int(n.min()), _TRIAL_ROWS), least)
    long, half = seconds(most), max(most // 2, least)
    growth = max(long - seconds(half), 0) / (most**2 - half**2) if half < most < n.min() else 0
    total = np.sum(long + growth * (n**2 - most**2))
    if total < 90:
        return f"about {max(10, round(total, -1)):.0f} seconds"
    return f"about {total / 60:.0f} minutes" if total < 7200 else f"about {total / 3600:.0f} hours"


def watched(fit: _Fit, stalls: list[str]) -> _Fit:
    """`fit`, adding to `stalls` the warning of each solver that stops short. The first is shown."""

    def fit_watched(X: Any, y: Any) -> Any:
        with warnings.catch_warnings(record=True, action="always") as caught:
            model = fit(X, y)
        for warning in caught or ():
            stalled = issubclass(warning.category, ConvergenceWarning)
            stalls.extend([str(warning.message)] * stalled)
            if not stalled or len(stalls) == 1:
                warnings.warn(warning.message, stacklevel=1)
        return model

    return fit_watched


def describe(data: Dataset) -> dict[str, list[Any]]:
    """Sections for `save`: the data's counts, and for a table, its columns and its options."""
    (N, d), (classes, index) = data.X.shape, check.distinct(np.asarray(data.y))
    counts = zip(classes.tolist(), np.bincount(index).tolist(), strict=True)
    sections: dict[str, list[Any]] = {
        "The data": [
            f"{N:,} rows, {d:,} features and {len(classes)} classes. "
            f"Missing values: {np.isnan(data.X).sum():,}.",
            {str(name): {"rows": count, "share": f"{count / N:.1%}"} for name, count in counts},
        ]
    }
    if notes := getattr(data, "notes", None):
        given = getattr(data, "options", None) or {}
        options = ", ".join(f"{option}={value!r}" for option, value in given.items())
        sections["The columns"] = [
            f"The table was read with {f'the options {options}' if options else 'no options'}.",
            {name: {"what was done": note} for name, note in _briefly(notes).items()},
        ]
    return sections


def name_of(function: Any) -> str:
    """A loss as a report should name it, with the arguments of a `partial`."""
    if isinstance(function, partial):
        given = ", ".join(f"{key}={value!r}" for key, value in function.keywords.items())
        return f"{name_of(function.func)}({given})"
    inner = getattr(function, "function", function)
    return name_of(inner) if inner is not function else getattr(function, "__name__", "a loss")


def save(
    folder: str | PathLike[str],
    figures: Iterable[Explorer],
    table: _Table,
    sections: _Sections | None = None,
    title: str = "Report",
) -> Path:
    """Write `table`, {row: {column: value}}, as results.csv, the `figures` as PNG, and report.html.

    A figure is a function under `@explore`. It gives a file for each panel at each setting of its
    controls. The page needs no other file. It has the `sections`, {heading: [paragraph or table]},
    or else the `table`, and then each figure as it opens. If `folder` exists, a new one gets a
    number. Returns the folder that was written.
    """
    figures, sections = list(figures), sections or {"Results": [table]}
    if not all(isinstance(figure, Explorer) for figure in figures):
        raise ValueError("figures must be functions under @explore; for others, use savefig")
    if not all(isinstance(parts, list | tuple) for parts in sections.values()):
        raise ValueError("each section must be a list of paragraphs and tables")
    rows = _rows(table)
    text = {h: [p if isinstance(p, str) else _rows(p) for p in sections[h]] for h in sections}
    numbered = (Path(f"{folder}-{number}") for number in itertools.count(2))
    folder = next(path for path in itertools.chain([Path(folder)], numbered) if not path.exists())
    folder.mkdir(parents=True)
    with open(folder / "results.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(
            [as_cell(v) if isinstance(v, str) else v for v in r] for r in rows
        )

    taken, shown = set[str](), []
    for figure in progress(figures, "saving"):
        drawn = {setting: figure.pictures(setting) for setting in figure.settings()}
        shown.append(_as_it_opens(figure, drawn[figure.start].values()))
        for parts, picture in _views(figure, drawn):
            name = re.sub(r"[^\w.+-]+", "_", "-".join(parts))[:70]
            while name.casefold() in taken:  # "a/b" and "a?b" must not share a file
                name += "_"
            taken.add(name.casefold())
            (folder / f"{name}.png").write_bytes(picture)
    style = Markup(web.standalone("report/report.css"))
    page = web.render("report/page.html", title=title, style=style, sections=text, figures=shown)
    (folder / "report.html").write_text(page, encoding="utf-8")
    return folder


def _briefly(notes: dict[str, str]) -> dict[str, str]:
    """With one row for all the columns of plain numbers, if they are many."""
    plain = [name for name, note in notes.items() if note == "numbers"]
    if len(plain) <= 50:
        return notes
    others = {name: note for name, note in notes.items() if note != "numbers"}
    return others | {f"the other {len(plain):,}, from {plain[0]} to {plain[-1]}": "numbers"}


def _rows(table: _Table) -> list[tuple[object, ...]]:
    """The header, and then each row behind its name."""
    if not isinstance(table, Mapping) or not all(isinstance(v, Mapping) for v in table.values()):
        raise ValueError('table must be a dict of dicts; for a DataFrame, pass .to_dict("index")')
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    return [("name", *columns), *((k, *map(v.get, columns)) for k, v in table.items())]


def _as_it_opens(figure: Explorer, pictures: Iterable[bytes]) -> dict[str, object]:
    setting = "; ".join(f"{c.label}: {c.texts[c.start]}" for c in figure.controls.values())
    return {
        "caption": figure.caption,
        "alt": figure.alt,
        "setting": setting and f"({setting})",
        "pictures": [b64encode(picture).decode() for picture in pictures],
        "readout": figure.frame(figure.start, "").readout,
    }


def _views(
    figure: Explorer, drawn: Mapping[tuple[int, ...], Mapping[str, bytes]]
) -> Iterator[tuple[list[str], bytes]]:
    """The parts of each picture's name, and the picture."""
    for panel in figure.panels:
        name = [figure.name, *[panel] * (len(figure.panels) > 1)]
        distinct = {pictures[panel] for pictures in drawn.values()}
        if len(figure.panels) > 1 and len(distinct) == 1:  # the controls move another panel
            yield name, distinct.pop()
            continue
        for setting, pictures in drawn.items():
            texts = [c.texts[i] for c, i in zip(figure.controls.values(), setting, strict=True)]
            yield name + texts, pictures[panel]
