"""Find the answers in one notebook, whatever has happened to its cells."""

import ast
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from nbformat import NotebookNode
from nbgrader import utils

from coursekit.exercises.definitions import bound
from coursekit.exercises.masters import SEED_LINE
from coursekit.grading.intake.files import Refused
from coursekit.grading.intake.notebooks import Cell
from coursekit.grading.setting.code import statements
from coursekit.grading.setting.master import Source
from coursekit.grading.setting.roles import exercise_of, grade_id, is_marked

_TASK = re.compile(r"## \d+\. (?P<title>.+)\n\s*.* · `(?P<id>[^`\n]+)`")
_COMMENT_OR_STRING = re.compile(r"#|['\"]")
_SENTENCE = re.compile(r"(\w+\W+){3}\w|[\u4e00-\u9fff]{4}")
_A_NAME = 120  # characters that a student may put above the first exercise to say who they are


@dataclass
class Work:
    """A student's own cells, by the position in the master that they fill or go before."""

    answers: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    extras: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    aside: list[Cell] = field(default_factory=list)  # code in exercises that were not set
    has: set[int] = field(default_factory=set)  # the answers whose exercises are in it
    words: dict[int, str] = field(default_factory=dict)  # by blank written answer: what may be it
    passed: set[str] = field(default_factory=set)  # grade IDs of checks that passed for the student
    other_seed: bool = False

    @property
    def answered(self) -> int:
        return sum(map(bool, self.answers.values()))

    def code(self) -> list[tuple[int, Cell]]:
        """The code cells in order, with their positions."""
        places = sorted({*self.extras, *self.answers})
        cells = [(i, cell) for i in places for cell in self.extras[i] + self.answers[i]]
        return [(i, cell) for i, cell in cells if cell.kind == "code"]


class Handout:
    """What a notebook is compared with. `slots` are the positions of the answers."""

    def __init__(self, source: Source) -> None:
        self.master, self.cells = source.master.cells, source.release.cells
        self.slots = [i for i, cell in enumerate(self.cells) if utils.is_solution(cell)]
        self.stubs = {plain(self.cells[i].source) for i in self.slots}
        self.titles = {m["id"]: m["title"] for c in self.cells if (m := _TASK.match(c.source))}
        code = [cell for cell in self.master if cell.cell_type == "code"]
        self.lines = {line.strip() for c in (*code, *self.cells) for line in c.source.splitlines()}
        self.defines = [bound(c.source) if c.cell_type == "code" else set() for c in self.cells]
        marks = [(i, grade_id(cell)) for i, cell in enumerate(self.cells) if is_marked(cell)]
        self.exercise = [  # at each position, and after the last
            next((exercise_of(name) for j, name in marks if j >= i), "")
            for i in range(len(self.cells) + 1)
        ]
        self.top = min(
            i
            for i, cell in enumerate(self.cells)
            if i in self.slots or _TASK.match(cell.source) or is_marked(cell)
        )
        self._labels: dict[str, int] = {}
        self._texts = defaultdict(set)
        for i, (cell, shown) in enumerate(zip(self.master, self.cells, strict=True)):
            # Some tools number cells afresh on saving, so a number says nothing.
            self._labels |= {
                n: i for n in (cell.get("id"), grade_id(cell)) if n and not n.isdigit()
            }
            self._texts[plain(shown.source)].add(i)
            self._texts[plain(cell.source)].add(i)

    def place(self, cell: Cell) -> int | None:
        """Where a cell is in the master, going by its IDs or its unchanged text."""
        alike = self._texts.get(plain(cell.text), set())
        by_label = next((self._labels[name] for name in cell.labels if name in self._labels), None)
        return min(alike) if len(alike) == 1 and by_label not in self.slots else by_label

    def added(self, text: str) -> str:
        """The lines that are not the master's."""
        task = _TASK.match(text)
        lines = text[task.end() if task else 0 :].splitlines()
        return "\n".join(line for line in lines if line.strip() not in self.lines).strip()


def sort_out(cells: list[Cell], handout: Handout) -> Work:
    """Find the answers among `cells`: by ID, else by the names they define, else by position."""
    work = Work()
    cells, tasks = _of_this_assignment(cells, handout, work)
    places = list(map(handout.place, cells))
    slots, last = handout.slots, -1
    for number, (cell, place) in enumerate(zip(cells, places, strict=True)):
        is_copy = place in slots and cell.kind == "code" and place in places[:number]
        if is_copy and place is not None and last > place and place + 1 not in places[number:]:
            place = None  # a copy below its check is scratch work
        last = last if place is None else place
        if cell.passed and place is not None:
            work.passed.add(grade_id(handout.cells[place]))
        if cell.untouched or plain(cell.text) in handout.stubs:
            continue
        if place is None:
            # An added cell stays after the one above it, or moves up with the answer below it.
            below = next((p for p in places[number:] if p is not None), len(handout.cells))
            work.extras[min(below, last + 1) if below in slots else last + 1].append(cell)
        elif place in slots:
            work.answers[place].append(cell)
        elif cell.text != handout.cells[place].source:
            answers = [c.text for c, p in zip(cells, places, strict=True) if p in slots]
            added = _additions(cell, place, handout, answers)
            work.extras[place + (not utils.is_grade(handout.cells[place]))] += added
    _claim_code(work, handout)
    recognised = {i for i in slots if i in places or work.answers[i]}
    same_opening = any(plain(cell.text) == plain(handout.cells[0].source) for cell in cells)
    if 2 * len(recognised) < len(slots) and not same_opening and not tasks:
        raise Refused("wrong assignment: most of this one's exercises are not in it")
    _claim_by_position(work, places, handout)
    work.has = {i for i in slots if i in places or work.answers[i] or handout.exercise[i] in tasks}
    work.words = _words(work, handout, cells)
    seeds = [SEED_LINE.findall(cell.text) for cell in cells if cell.kind == "code"]
    ours = [seed for cell in handout.cells for seed in SEED_LINE.findall(cell.source)]
    work.other_seed = bool(ours and any(seeds) and not any(ours[0] in theirs for theirs in seeds))
    return work


def plain(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.strip().splitlines())


def definitions(code: str) -> list[tuple[ast.stmt, set[str]]]:
    """The imports, definitions and assignments in `code`, each with the names that it sets."""
    kinds = (
        ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef | ast.Assign | ast.Try | ast.If
    )
    found = (statement for statement in statements(code) or [] if isinstance(statement, kinds))
    return [(statement, names) for statement in found if (names := bound(ast.unparse(statement)))]


def _of_this_assignment(
    cells: list[Cell], handout: Handout, work: Work
) -> tuple[list[Cell], set[str]]:
    """Its cells under this assignment's IDs, and the exercises that it has the tasks of.

    The site's download has a whole chapter, and an ID may stand for another exercise in another.
    """
    download = any("check.recorded(" in cell.text for cell in cells)
    ours: dict[str, str | None] = {}
    for match in filter(None, (_TASK.match(cell.text) for cell in cells)):
        id, titles = match["id"], handout.titles
        same = (i for i in titles if titles[i] == match["title"] and f"-{i}".endswith(f"-{id}"))
        ours[id] = next(same, id if id in titles and not download else None)
    kept, is_set = [], True
    for cell in cells:
        if task := _TASK.match(cell.text):
            is_set = bool(ours[task["id"]])
        parts = [label.partition("--") for label in cell.labels]
        named = [ours[id] for id, _, _ in parts if id in ours]
        if any(named) if named else is_set or (not task and handout.place(cell) is not None):
            labels = tuple(f"{ours.get(id, id)}{dashes}{part}" for id, dashes, part in parts)
            kept += (
                [] if download and "check.summary(" in cell.text else [replace(cell, labels=labels)]
            )
        elif cell.kind == "code":
            work.aside.append(cell)
    return kept, set(filter(None, ours.values()))


def _claim_code(work: Work, handout: Handout) -> None:
    """Fill each empty answer cell with the cells that define what its check asks for."""
    slots = [i for i in handout.slots if handout.cells[i].cell_type == "code"]
    code, claimed = work.code(), []
    for i in (i for i in slots if not work.answers[i]):
        sets = {cell: bound(cell.text, imports=False) for _, cell in code}
        check = next(filter(utils.is_grade, handout.master[i + 1 :]), None)
        used = set(re.findall(r"\w+", check.source)) if check else set()
        wanted = bound(handout.master[i].source, imports=False) & used
        rivals = [j for j in slots if j != i and wanted & bound(handout.master[j].source)]
        own = [cell for j, cell in code if not (j in rivals and cell in work.answers[j])]
        near = [cell for cell in work.extras[i] + work.extras[i + 1] if cell.kind == "code"]
        whole = [cell for cell in own if wanted <= sets[cell]]
        pieces = [cell for cell in own if wanted & sets[cell]]
        for group in (near, whole, pieces):
            if wanted and wanted <= set().union(*(sets[cell] for cell in group)):
                work.answers[i] = group
                claimed += near if group is near else []
                break
    for i, extras in work.extras.items():
        work.extras[i] = [cell for cell in extras if cell not in claimed]


def _claim_by_position(work: Work, places: list[int | None], handout: Handout) -> None:
    """Prose next to a written answer is part of it, and so is code where its cell used to be."""
    for i in handout.slots:
        kind = handout.cells[i].cell_type
        if kind == "code" and (work.answers[i] or i in places):
            continue
        above = [cell for cell in work.extras[i] if cell.kind == kind]
        below = [cell for cell in work.extras[i + 1] if cell.kind == kind == "markdown"]
        work.answers[i] = above + work.answers[i] + below
        for place in (i, i + 1):
            work.extras[place] = [cell for cell in work.extras[place] if cell not in above + below]


def _additions(cell: Cell, place: int, handout: Handout, answers: list[str]) -> list[Cell]:
    """What is worth keeping from a cell that was not to be edited: words, imports and new names.

    An assignment in a check is an experiment if another cell sets that name.
    """
    original: NotebookNode = handout.master[place]
    added = handout.added(cell.text)
    if original.cell_type != "code":
        return [Cell("markdown", added, (), cell.attachments)] if added and place else []
    theirs = bound(original.source)
    settled = (
        set().union(*handout.defines, *map(bound, answers)) if utils.is_grade(original) else set()
    )
    kept = [
        Cell("code", ast.unparse(statement))
        for statement, names in definitions(cell.text)
        if not names & theirs and not (isinstance(statement, ast.Assign) and names & settled)
    ]
    words = [f"# {line}" for line in added.splitlines() if _is_prose(line)]
    return kept + [Cell("code", "\n".join(words))] * bool(words and place > handout.top)


def _words(work: Work, handout: Handout, cells: list[Cell]) -> dict[int, str]:
    """For each blank written answer, all else that the student wrote which may be meant for it."""
    blank = [
        i for i in handout.slots if not work.answers[i] and handout.cells[i].cell_type != "code"
    ]
    stubs = sum(cell.kind != "code" and plain(cell.text) in handout.stubs for cell in cells)
    found = {}
    for slot in blank:
        own = [
            i
            for i, name in enumerate(handout.exercise)
            if name == handout.exercise[slot] and i > handout.top
        ]
        texts = [
            line
            for i in own
            for cell in work.answers[i]
            for line in handout.added(cell.text).splitlines()
            if cell.kind == "code" and (_is_prose(line) or statements(cell.text) is None)
        ]
        for i, cell in ((i, cell) for i, extras in work.extras.items() for cell in extras):
            if i <= handout.top:
                is_more = len(cell.text) > _A_NAME or stubs < len(blank)
                texts += [cell.text] * (cell.kind != "code" and is_more)
            elif (
                cell.kind != "code"
                or i in own
                or _is_prose(handout.added(cell.text))
                or not statements(cell.text)
            ):
                texts.append(cell.text)
        found[slot] = "\n".join(texts)
    return found


def _is_prose(code: str) -> bool:
    start = _COMMENT_OR_STRING.search(code)
    return bool(
        _SENTENCE.search(code, start.end())
        if start
        else statements(code.strip()) is None and _SENTENCE.search(code)
    )
