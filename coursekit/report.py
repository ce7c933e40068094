"""Saves a notebook's results, and shows the progress of long work."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TypeVar

from coursekit.figures.explorer import Explorer
from coursekit.interactive.text import as_cell

__all__ = ["progress", "save"]

_Item = TypeVar("_Item")


def progress(items: Iterable[_Item], name: str, show: bool = True) -> Iterable[_Item]:
    """The items, such as splits, with a bar that advances as they are used and then goes."""
    from tqdm.auto import tqdm

    return tqdm(items, name, leave=False) if show else items


def save(
    folder: str | PathLike[str],
    figures: Iterable[Explorer],
    table: Mapping[str, Mapping[str, object]],
) -> Path:
    """Write `table`, {row: {column: value}}, as results.csv, and each of the `figures` as PNG.

    A figure is a function under `@explore`. It gives a file for each panel at each setting of its
    controls. If `folder` exists, a new one gets a number. Returns the folder that was written.
    """
    figures = list(figures)
    if not all(isinstance(figure, Explorer) for figure in figures):
        raise ValueError("figures must be functions under @explore; for others, use savefig")
    if not isinstance(table, Mapping):
        raise ValueError('table must be a dict of dicts; for a DataFrame, pass .to_dict("index")')
    numbered = (Path(f"{folder}-{number}") for number in itertools.count(2))
    folder = next(path for path in itertools.chain([Path(folder)], numbered) if not path.exists())
    folder.mkdir(parents=True)
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    with open(folder / "results.csv", "w", encoding="utf-8-sig", newline="") as file:
        for row in [("name", *columns), *((k, *map(v.get, columns)) for k, v in table.items())]:
            csv.writer(file).writerow(as_cell(v) if isinstance(v, str) else v for v in row)

    taken: set[str] = set()
    for figure in progress(figures, "saving"):
        for parts, picture in _views(figure):
            name = re.sub(r"[^\w.+-]+", "_", "-".join(parts))[:70]
            while name.casefold() in taken:  # "a/b" and "a?b" must not share a file
                name += "_"
            taken.add(name.casefold())
            (folder / f"{name}.png").write_bytes(picture)
    return folder


def _views(figure: Explorer) -> Iterator[tuple[list[str], bytes]]:
    """The parts of each picture's name, and the picture."""
    drawn = {setting: figure.pictures(setting) for setting in figure.settings()}
    for panel in figure.panels:
        name = [figure.name, *[panel] * (len(figure.panels) > 1)]
        distinct = {pictures[panel] for pictures in drawn.values()}
        if len(figure.panels) > 1 and len(distinct) == 1:  # the controls move another panel
            yield name, distinct.pop()
            continue
        for setting, pictures in drawn.items():
            texts = [c.texts[i] for c, i in zip(figure.controls.values(), setting, strict=True)]
            yield name + texts, pictures[panel]
