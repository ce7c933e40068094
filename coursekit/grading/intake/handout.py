"""The hand-out, as something to recognise a submitted notebook's cells by."""

import re
from collections import defaultdict
from dataclasses import replace

from nbgrader import utils

from coursekit.exercises.definitions import bound
from coursekit.grading.intake.notebooks import Cell
from coursekit.grading.setting.master import Source
from coursekit.grading.setting.roles import exercise_of, grade_id, is_marked

_TASK = re.compile(r"## \d+\. (?P<title>.+)\n\s*.* · `(?P<id>[^`\n]+)`")
_RECORDED = "with check.recorded("  # how a check starts in the site's download


class Handout:
    """`slots` are the positions of the answers, and `top` is that of the first exercise.

    `places` has them by grade ID, and those of the drills too, which no notebook can answer.
    """

    def __init__(self, source: Source) -> None:
        self.master, self.cells = source.master.cells, source.release.cells
        self.places = {grade_id(c): i for i, c in enumerate(self.cells) if utils.is_solution(c)}
        self.slots = [i for name, i in self.places.items() if name not in source.drills]
        self.stubs = {plain(self.cells[i].source) for i in self.slots}
        self.defines = [bound(c.source) if c.cell_type == "code" else set() for c in self.cells]
        tasks = {i: task for i, c in enumerate(self.cells) if (task := _TASK.match(c.source))}
        self._marks = {i: grade_id(cell) for i, cell in enumerate(self.cells) if is_marked(cell)}
        self.top = min([*tasks, *self.slots, *self._marks])
        self._titles = {task["id"]: task["title"] for task in tasks.values()}
        code = [cell for cell in self.master if cell.cell_type == "code"]
        self._lines = {line.strip() for c in (*code, *self.cells) for line in c.source.splitlines()}
        self._labels: dict[str, int] = {}
        self._texts = defaultdict(set)
        for i, (cell, shown) in enumerate(zip(self.master, self.cells, strict=True)):
            self._labels |= {cell.get("id", ""): i, grade_id(cell): i}
            self._texts[plain(shown.source)].add(i)
            self._texts[plain(cell.source)].add(i)

    def exercise(self, place: int) -> str:
        """The one that a position is in, or "" after the last."""
        return next((exercise_of(name) for i, name in self._marks.items() if i >= place), "")

    def place(self, cell: Cell) -> int | None:
        """Where a cell is in the master, going by its IDs or its unchanged text."""
        # Some tools number cells afresh on saving, so a number says nothing.
        labels = (label for label in cell.labels if label and not label.isdigit())
        by_label = next((self._labels[label] for label in labels if label in self._labels), None)
        alike = self._texts.get(plain(cell.text), set())
        return min(alike) if len(alike) == 1 and by_label not in self.slots else by_label

    def added(self, text: str) -> str:
        """The lines that are not the master's."""
        task = _TASK.match(text)
        lines = text[task.end() if task else 0 :].splitlines()
        own = (line for line in lines if not line.startswith(_RECORDED))
        return "\n".join(line for line in own if line.strip() not in self._lines).strip()

    def select(self, cells: list[Cell]) -> tuple[list[Cell], list[Cell], set[str]]:
        """This assignment's cells under its own IDs, the others, and the exercises that were met.

        The site's download has a whole chapter, where an ID may stand for another exercise.
        """
        download = any(cell.text.startswith(_RECORDED) for cell in cells)
        ids: dict[str, str] = {}  # empty for an exercise that was not set
        for id, title in (
            task.group("id", "title") for c in cells if (task := _TASK.match(c.text))
        ):
            same = (i for i, t in self._titles.items() if t == title and f"-{i}".endswith(f"-{id}"))
            ids[id] = next(same, id * (id in self._titles and not download))
        ours, others, is_set = [], [], True
        for cell in cells:
            if task := _TASK.match(cell.text):
                is_set = bool(ids[task["id"]])
            parts = [label.partition("--") for label in cell.labels]
            by_label = [ids[id] for id, _, _ in parts if id in ids]
            by_text = is_set or (not task and self.place(cell) is not None)
            if "check.summary(" in cell.text or not (any(by_label) if by_label else by_text):
                others.append(cell)
            else:
                labels = tuple(ids.get(id, id) + dashes + part for id, dashes, part in parts)
                ours.append(replace(cell, labels=labels))
        return ours, others, set(ids.values()) - {""}


def plain(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.strip().splitlines())
