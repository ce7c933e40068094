"""Put a student's work into a clean copy of the assignment.

The tests, the given code and the order of cells come from the master. So nothing that happened to
those in the student's copy can change the score.
"""

import ast
import builtins
import copy
import re
from collections import defaultdict
from dataclasses import dataclass, field

from nbformat import NotebookNode, v4
from nbgrader import utils

from coursekit.exercises.definitions import bound, offered, subjects
from coursekit.exercises.masters import SEED_LINE
from coursekit.grading._reading import Cell, statements
from coursekit.grading._source import Source, exercise_of, grade_id
from coursekit.grading._submissions import Refused


@dataclass
class Work:
    """A student's own cells, by the position in the master that they fill or go before."""

    answers: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    extras: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)
    passed: set[str] = field(default_factory=set)  # grade IDs of checks that passed for the student
    mislaid: list[str] = field(default_factory=list)  # grade IDs of proofs that may be elsewhere

    @property
    def answered(self) -> int:
        return sum(map(bool, self.answers.values()))

    def code(self) -> list[tuple[int, Cell]]:
        """The code cells in order, with their positions."""
        places = sorted({*self.extras, *self.answers})
        cells = [(i, cell) for i in places for cell in self.extras[i] + self.answers[i]]
        return [(i, cell) for i, cell in cells if cell.kind == "code"]


def sort_out(cells: list[Cell], source: Source) -> Work:
    """Find the answers among `cells`: by ID, else by the names they define, else by position."""
    handout = source.release.cells
    slots = [i for i, cell in enumerate(handout) if utils.is_solution(cell)]
    places = _places(cells, source)
    stubs = {_plain(handout[i].source) for i in slots}
    settled = offered("\n".join(cell.source for cell in handout if utils.is_locked(cell)))
    for cell, place in zip(cells, places, strict=True):
        settled |= offered(cell.text) if place in slots else set()
    work, last = Work(), -1
    for number, (cell, place) in enumerate(zip(cells, places, strict=True)):
        is_copy = place in slots and cell.kind == "code" and place in places[:number]
        if is_copy and place is not None and last > place and place + 1 not in places[number:]:
            place = None  # a copy below its check is scratch work
        last = last if place is None else place
        if cell.passed and place is not None:
            work.passed.add(grade_id(handout[place]))
        if _plain(cell.text) in stubs:
            continue
        if place is None:
            # An added cell stays after the one above it, or moves up with the answer below it.
            below = next((p for p in places[number:] if p is not None), len(handout))
            work.extras[min(below, last + 1) if below in slots else last + 1].append(cell)
        elif place in slots:
            work.answers[place].append(cell)
        elif cell.text != handout[place].source:
            added = _additions(cell, source.master.cells[place], handout[place], settled)
            work.extras[place + (not utils.is_grade(handout[place]))] += added
    _claim_code(work, [i for i in slots if handout[i].cell_type == "code"], source)
    recognised = {i for i in slots if i in places or work.answers[i]}
    same_opening = any(_plain(cell.text) == _plain(handout[0].source) for cell in cells)
    if 2 * len(recognised) < len(slots) and not same_opening:
        raise Refused("wrong assignment: most of this one's exercises are not in it")
    _claim_by_position(work, slots, places, source)
    _lift_helpers(work, source)
    work.mislaid = _mislaid(work, cells, source)
    seeds = [SEED_LINE.findall(cell.text) for cell in cells if cell.kind == "code"]
    ours = [seed for cell in handout for seed in SEED_LINE.findall(cell.source)]
    if ours and any(seeds) and not any(ours[0] in theirs for theirs in seeds):
        work.notes.append("written with another seed, graded with this one")
    return work


def rebuild(work: Work, source: Source) -> NotebookNode:
    """The assignment with its hidden tests, holding the student's answers and added cells."""
    notebook = copy.deepcopy(source.unsolved)
    cells = []
    for i, cell in enumerate(notebook.cells):
        cells += [_new(extra.kind, [extra]) for extra in work.extras[i]]
        if answers := list({answer.text: answer for answer in work.answers[i]}.values()):
            if cell.cell_type == "code":  # copies run in turn, as they would for the student
                cells += [_new("code", [earlier]) for earlier in answers[:-1]]
                answers = answers[-1:]
            filled = _new(cell.cell_type, answers)
            filled.metadata = cell.metadata
            cell = filled
        cells.append(cell)
    cells += [_new(extra.kind, [extra]) for extra in work.extras[len(notebook.cells)]]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    notebook.cells, notebook.nbformat_minor = cells, v4.nbformat_minor
    return notebook


def _places(cells: list[Cell], source: Source) -> list[int | None]:
    """Where each cell is in the master, going by its IDs or its unchanged text."""
    labels: dict[str, int] = {}
    texts = defaultdict(set)
    for i, (cell, shown) in enumerate(zip(source.master.cells, source.release.cells, strict=True)):
        labels |= {cell.get("id"): i, grade_id(cell): i}
        texts[_plain(shown.source)].add(i)
        texts[_plain(cell.source)].add(i)
    # Some tools number cells afresh on saving, so a number says nothing.
    labels = {name: i for name, i in labels.items() if name and not name.isdigit()}
    places = []
    for cell in cells:
        alike = texts.get(_plain(cell.text), set())
        by_text = min(alike) if len(alike) == 1 else None
        places.append(next((labels[name] for name in cell.labels if name in labels), by_text))
    return places


def _claim_code(work: Work, slots: list[int], source: Source) -> None:
    """Fill each empty answer cell with the cells that define what its check asks for."""
    code, claimed = work.code(), []
    for i in (i for i in slots if not work.answers[i]):
        check = next(filter(utils.is_grade, source.master.cells[i + 1 :]), None)
        used = set(re.findall(r"\w+", check.source)) if check else set()
        wanted = offered(source.master.cells[i].source) & used
        rivals = [j for j in slots if j != i and wanted & offered(source.master.cells[j].source)]
        own = [cell for j, cell in code if not (j in rivals and cell in work.answers[j])]
        near = [cell for cell in work.extras[i] + work.extras[i + 1] if cell.kind == "code"]
        whole = [cell for cell in own if wanted <= offered(cell.text)]
        pieces = [cell for cell in own if wanted & offered(cell.text)]
        for group in (near, whole, pieces):
            if wanted and wanted <= offered("\n".join(cell.text for cell in group)):
                work.answers[i] = group
                claimed += near if group is near else []
                break
    for i, extras in work.extras.items():
        work.extras[i] = [cell for cell in extras if cell not in claimed]


def _claim_by_position(
    work: Work, slots: list[int], places: list[int | None], source: Source
) -> None:
    """Prose next to a written answer is part of it, and so is code where its cell used to be."""
    for i in slots:
        kind = source.release.cells[i].cell_type
        if kind == "code" and (work.answers[i] or i in places):
            continue
        above = [cell for cell in work.extras[i] if cell.kind == kind]
        below = [cell for cell in work.extras[i + 1] if cell.kind == kind == "markdown"]
        work.answers[i] = above + work.answers[i] + below
        for place in (i, i + 1):
            work.extras[place] = [cell for cell in work.extras[place] if cell not in above + below]


def _lift_helpers(work: Work, source: Source) -> None:
    """Copy above each answer the imports, functions and constants that it takes from below."""
    first: dict[str, tuple[int, ast.stmt]] = {}
    for i, cell in work.code():
        for statement in statements(cell.text) or []:
            first = dict.fromkeys(subjects(statement), (i, statement)) | first
    names = [bound(c.source) if c.cell_type == "code" else set() for c in source.release.cells]
    for i, cell in work.code():
        given = set(vars(builtins)).union(*names[:i])
        used = re.findall(r"\w+", cell.text) if cell in work.answers[i] else []
        for name in used:  # which grows, since helpers have helpers
            if name in given or name not in first or first[name][0] <= i:
                continue
            statement = first.pop(name)[1]
            if not isinstance(statement, ast.Assign) or isinstance(statement.value, ast.Constant):
                work.extras[i].insert(0, Cell("code", ast.unparse(statement)))
                used += re.findall(r"\w+", work.extras[i][0].text)


def _mislaid(work: Work, cells: list[Cell], source: Source) -> list[str]:
    """The blank written answers, if the student wrote prose that no answer has claimed."""
    handout = source.release.cells
    written = [i for i, c in enumerate(handout) if utils.is_solution(c) and c.cell_type != "code"]
    blank = [handout[i] for i in written if not work.answers[i]]
    stubs = sum(any(_plain(cell.text) == _plain(c.source) for c in blank) for cell in cells)
    # Text above the first exercise is only the student's name, unless an answer's cell has gone.
    exercises = set(map(exercise_of, source.points))
    top = next(i for i, cell in enumerate(handout) if exercise_of(grade_id(cell)) in exercises)
    added = [c for i, group in work.extras.items() if i > top or stubs < len(blank) for c in group]
    stray = any(cell.kind == "markdown" or not statements(cell.text) for cell in added)
    return [grade_id(cell) for cell in blank if stray]


def _additions(
    cell: Cell, original: NotebookNode, shown: NotebookNode, settled: set[str]
) -> list[Cell]:
    """What is worth keeping from a cell that was not to be edited: text, imports, new names.

    An assignment in a check is an experiment if its name is `settled` by another cell.
    """
    if original.cell_type != "code":
        added = cell.text
        for line in shown.source.splitlines():
            if line not in added:  # the wording of another hand-out
                return []
            added = added.replace(line, "", 1)
        return [Cell("markdown", added.strip(), (), cell.attachments)] if added.strip() else []
    theirs = set(map(ast.dump, statements(original.source) or []))
    new = [s for s in statements(cell.text) or [] if subjects(s) and ast.dump(s) not in theirs]
    if utils.is_grade(original):
        new = [s for s in new if not (isinstance(s, ast.Assign) and subjects(s) & settled)]
    return [Cell("code", ast.unparse(s)) for s in new if not subjects(s) & offered(original.source)]


def _plain(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.strip().splitlines())


def _new(kind: str, cells: list[Cell]) -> NotebookNode:
    text = "\n\n".join(cell.text for cell in cells)
    if kind == "code":
        return v4.new_code_cell(text)
    # Formgrader shows Markdown as it is. A space keeps a tag as text, and leaves $a<b$ alone.
    made = v4.new_markdown_cell(re.sub(r"<(?=[A-Za-z/!?])", "< ", text))
    if images := {name: image for cell in cells for name, image in cell.attachments.items()}:
        made.attachments = images
    return made
