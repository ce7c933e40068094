"""Find the answers in one notebook, whatever has happened to its cells."""

import ast
import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass, field

from nbgrader import utils

from coursekit.exercises.definitions import bound
from coursekit.exercises.masters import SEED_LINE
from coursekit.grading.intake.handout import Handout, plain
from coursekit.grading.intake.notebooks import Cell, Refused
from coursekit.grading.setting.code import statements
from coursekit.grading.setting.roles import grade_id

_WORDS = re.compile(r"[#'\"]")  # in code, they are in a comment or a string
_SENTENCE = re.compile(r"""[#'"]\W*+((\w++\W++){3}\w|[^\n]{0,80}?[\u4e00-\u9fff]{6})""")
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Assign)
_A_NAME = 120  # characters that a student may put above the first exercise to say who they are


@dataclass
class Work:
    """A student's own cells, by the position in the master that they fill or go before."""

    answers: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    extras: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    aside: list[Cell] = field(default_factory=list)  # code in exercises that were not set
    has: set[int] = field(default_factory=set)  # the answers whose exercises are in it
    words: dict[int, str] = field(default_factory=dict)  # by blank answer: what may be it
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


def sort_out(cells: list[Cell], handout: Handout) -> Work:
    """Find the answers among `cells`: by ID, else by the names they define, else by position."""
    cells, others, tasks = handout.select(cells)
    work = Work(aside=[cell for cell in others if cell.kind == "code"])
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
    work.has = {i for i in slots if i in places or work.answers[i] or handout.exercise(i) in tasks}
    work.words = _words(work, handout, cells)
    seeds = [SEED_LINE.findall(cell.text) for cell in cells if cell.kind == "code"]
    ours = [seed for cell in handout.cells for seed in SEED_LINE.findall(cell.source)]
    work.other_seed = bool(ours and any(seeds) and not any(ours[0] in theirs for theirs in seeds))
    return work


def definitions(code: str) -> list[tuple[ast.stmt, set[str]]]:
    """The imports, definitions and assignments in `code`, each with the names that it sets.

    An import may be in a block that installs its package.
    """
    found = (s for s in statements(code) or [] if isinstance(s, (*_DEFINITIONS, ast.Try, ast.If)))
    return [(statement, names) for statement in found if (names := bound(ast.unparse(statement)))]


def _claim_code(work: Work, handout: Handout) -> None:
    """Fill each empty answer cell with the cells that define what its check asks for."""
    slots = [i for i in handout.slots if handout.cells[i].cell_type == "code"]
    code, claimed = work.code(), []
    blank = [i for i in slots if not work.answers[i]]
    sets = {cell: bound(cell.text, imports=False) for _, cell in code} if blank else {}
    for i in blank:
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
    """What is worth keeping from a cell that was not to be edited: words, imports and new names."""
    original, added = handout.master[place], handout.added(cell.text)
    if original.cell_type != "code":
        return [Cell("markdown", added, (), cell.attachments)] * bool(added and place)
    theirs, settled = bound(original.source), set[str]()
    if utils.is_grade(original):  # where to set a name that another cell sets is an experiment
        settled = settled.union(*handout.defines, *map(bound, answers))
    kept = [
        Cell("code", ast.unparse(statement))
        for statement, names in definitions(cell.text)
        if not names & theirs and not (isinstance(statement, ast.Assign) and names & settled)
    ]
    if place > handout.top and added and _has_words(cell, handout):
        kept.append(Cell("code", textwrap.indent(added, "# ")))
    return kept


def _words(work: Work, handout: Handout, cells: list[Cell]) -> dict[int, str]:
    """For each blank answer, all else that the student wrote which may be meant for it.

    That is whatever they added to its exercise, and for a written answer their words anywhere.
    """
    blank = [i for i in handout.slots if not work.answers[i]]
    written = [i for i in blank if handout.cells[i].cell_type != "code"]
    stubs = sum(cell.kind != "code" and plain(cell.text) in handout.stubs for cell in cells)
    longest = _A_NAME if stubs >= len(written) else 0  # or else an answer's cell has gone
    near, anywhere = defaultdict(list), []
    for i, cell in ((i, cell) for i, extras in work.extras.items() for cell in extras):
        if i > handout.top and not any(cell in each for each in work.answers.values()):
            near[handout.exercise(i - 1)].append(cell.text)
            anywhere += [cell.text] * _has_words(cell, handout, _SENTENCE)
        elif i <= handout.top and cell.kind != "code" and len(cell.text) > longest:
            anywhere.append(cell.text)
    for i, cell in work.code() if written else ():
        if cell in work.answers[i] and _has_words(cell, handout):
            near[handout.exercise(i)].append(cell.text)
    return {i: "".join(near[handout.exercise(i)] + anywhere * (i in written)) for i in blank}


def _has_words(cell: Cell, handout: Handout, how: re.Pattern[str] = _WORDS) -> bool:
    if cell.kind != "code" or how.search(handout.added(cell.text)):
        return True
    return statements(cell.text) is None
