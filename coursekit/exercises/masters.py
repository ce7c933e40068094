"""Read a master notebook into exercises, refusing whatever does not fit the format."""

import json
import re
from dataclasses import dataclass
from typing import Any

from coursekit.exercises import markers

SEED_LINE = re.compile(r"^SEED = (.+)$", re.M)
GIVEN = "### Given"

_HEADER = re.compile(
    r"## (?P<title>.+)\n\s*"
    r"`(?P<id>[a-z][a-z0-9]*(?:[-_][a-z0-9]+)*)` · "
    r"(?P<kind>(?:code|derivation|find the mistake)(?= · [a-z])|drill|short answer)"
    r"(?: · (?P<difficulty>easy|medium|hard))?"
    r" · (?:(?P<written>\d+(?:\.\d+)?) \+ )?(?P<points>\d+(?:\.\d+)?) points?"
    r"[ \t]*\n\s*(?P<task>(?s:.+))"
)
_ROLES = {"### Hint": "H", "### Solution": "S", "### Scoring": "P", "### Wrong answer": "W"}
_ORDER = re.compile(r"(?P<given>[mc]*)H(?P<checked>Ac)?SP?W*")


@dataclass(frozen=True)
class Cell:
    """A cell's type and text."""

    kind: str
    source: str


@dataclass(frozen=True)
class Exercise:
    """One exercise. `answer` and `check` keep their markers, and are empty if it is all written."""

    id: str
    title: str
    kind: str
    difficulty: str
    written: bool  # it has a written answer, though that may be worth 0
    written_points: float
    checked_points: float
    task: str
    given: tuple[Cell, ...]
    hint: str
    answer: str
    printed: str
    check: str
    solution: str
    scoring: tuple[str, ...]  # the written answer's scoring points, each worth the same
    wrong_answers: tuple[str, ...]

    @property
    def seeded(self) -> bool:
        """Whether its data come from the notebook's seed."""
        return any(cell.kind == "code" and "seeded(SEED" in cell.source for cell in self.given)


@dataclass(frozen=True)
class Master:
    """The cells that every exercise may rely on, then the exercises."""

    preamble: tuple[Cell, ...]
    exercises: tuple[Exercise, ...]


def parse(notebook: Any) -> Master:
    """The contents of a master. A `ValueError` names the exercise at fault and the fault."""
    opening, *rest = groups(notebook)
    preamble = tuple(map(_given, opening))
    if not preamble or not preamble[0].source.startswith("# "):
        raise ValueError("a master opens with a Markdown cell that starts with '# Title'")
    for cell in preamble:
        _require_public(cell)
    if sum(len(SEED_LINE.findall(cell.source)) for cell in preamble if cell.kind == "code") != 1:
        raise ValueError('the cells before the first exercise need one line SEED = "book"')
    exercises = list(map(exercise, rest))
    ids = [exercise.id for exercise in exercises]
    if repeated := sorted({name for name in ids if ids.count(name) > 1}):
        raise ValueError(f"two exercises have the ID {repeated[0]!r}")
    return Master(preamble, tuple(exercises))


def groups(notebook: Any) -> list[list[Any]]:
    """The opening cells, then those of each exercise, less the empty ones."""
    found: list[list[Any]] = [[]]
    for cell in notebook.cells:
        if is_title(cell):
            found.append([])
        if cell.source.strip():
            found[-1].append(cell)
    return found


def is_title(cell: Any) -> bool:
    return cell.cell_type == "markdown" and cell.source.startswith("## ")


def unlabelled(cells: list[Any]) -> list[Any]:
    """The cells of text that do not say what they are."""
    prose = [cell for cell in cells if cell.cell_type != "code" and not is_title(cell)]
    return [cell for cell in prose if _heading(cell) not in (GIVEN, *_ROLES)]


def with_seed(code: str, seed: str | None) -> str:
    """`code` with this `seed`, if there is one, in its SEED line."""
    line = f"SEED = {json.dumps(seed, ensure_ascii=False)}"
    return code if seed is None else SEED_LINE.sub(lambda _: line, code)


def exercise(cells: list[Any]) -> Exercise:
    """The exercise in these cells. A `ValueError` names it and the fault."""
    try:
        return _exercise(cells)
    except ValueError as error:
        raise ValueError(f"exercise {cells[0].source.splitlines()[0]!r}: {error}") from None


def _points(text: str) -> float:
    return float(text) if "." in text else int(text)


def _exercise(cells: list[Any]) -> Exercise:
    header = _HEADER.fullmatch(cells[0].source)
    if header is None:
        raise ValueError(
            "under the title put a line such as '`my-id` · code · easy · 2 points', then the task"
        )
    rest = cells[1:]
    roles = "".join(map(_role, rest))
    order = _ORDER.fullmatch(roles)
    if order is None:
        raise ValueError(
            "the cells must be: the task, any given cells, '### Hint', the answer (with "
            "### BEGIN SOLUTION) and its check if it has one, '### Solution', any '### Scoring', "
            "and each '### Wrong answer'"
        )
    given = tuple(map(_given, rest[: order.end("given")]))
    hint = _body(rest[roles.index("H")])
    for cell in (Cell("markdown", header["task"]), Cell("markdown", hint), *given):
        _require_public(cell)
    answer = check = printed = ""
    written, checked = _points(header["points"]), _points("0")
    if order["checked"]:
        answer_cell, check_cell = rest[order.start("checked") : order.end("checked")]
        answer, check = answer_cell.source, check_cell.source
        printed = "".join(output.get("text", "") for output in answer_cell.get("outputs", []))
        written, checked = _points(header["written"] or "0"), _points(header["points"])
        if markers.HIDDEN in markers.regions(answer) or markers.regions(check) - {markers.HIDDEN}:
            raise ValueError("solutions belong in the answer cell, hidden tests in the check cell")
    elif header["kind"] == "code" or header["written"]:
        raise ValueError("it needs an answer cell and a check cell after the hint")
    wrong = tuple(_code(cell) for cell, role in zip(rest, roles, strict=True) if role == "W")
    if bool(wrong) != bool(check):
        raise ValueError("an exercise has a '### Wrong answer' if, and only if, it has a check")
    scoring = _scoring(rest[roles.index("P")]) if "P" in roles else ()
    if scoring and check and not header["written"]:
        raise ValueError("'### Scoring' is for a written answer, and this exercise has none")
    return Exercise(
        id=header["id"],
        title=header["title"].strip(),
        kind=header["kind"],
        difficulty=header["difficulty"] or "",
        written=bool(header["written"]) or not check,
        written_points=written,
        checked_points=checked,
        task=header["task"].strip(),
        given=given,
        hint=hint,
        answer=answer,
        printed=printed.rstrip(),
        check=check,
        solution=_body(rest[roles.index("S")]),
        scoring=scoring,
        wrong_answers=wrong,
    )


def _role(cell: Any) -> str:
    found = markers.regions(cell.source)
    if cell.cell_type == "code":
        return "A" if markers.SOLUTION in found else "c"
    if found:
        raise ValueError("markers belong in code cells; a written answer goes under '### Solution'")
    return _ROLES.get(_heading(cell), "m")


def _heading(cell: Any) -> str:
    return cell.source.partition("\n")[0].strip()


def _given(cell: Any) -> Cell:
    labelled = cell.cell_type != "code" and _heading(cell) == GIVEN
    return Cell(cell.cell_type, _body(cell) if labelled else cell.source)


def _require_public(cell: Cell) -> None:
    """Everything in this cell goes to students, so it must hold nothing that looks secret."""
    if markers.regions(cell.source):
        raise ValueError("only an answer cell or a check cell may hold markers")
    if cell.kind == "markdown":
        prose = re.sub(r"```.*?```", "", cell.source, flags=re.S)
        if heading := re.search(r"^#{2,}.*", prose, flags=re.M):
            raise ValueError(
                f"unexpected heading {heading[0]!r}; '## Title', '### Hint', '### Solution' and "
                "'### Wrong answer' each start a cell, as may '### Given' and '### Scoring', and "
                "there are no others"
            )


def _body(cell: Any) -> str:
    heading, _, body = cell.source.partition("\n")
    if not body.strip():
        raise ValueError(f"there is nothing under {heading!r}")
    if any(line.strip() in _ROLES for line in body.splitlines()):
        raise ValueError(f"the cell of {heading!r} holds a heading that needs a cell of its own")
    return body.strip()


def _scoring(cell: Any) -> tuple[str, ...]:
    lines = [line for line in _body(cell).splitlines() if line.strip()]
    if not all(line.startswith("- ") for line in lines):
        raise ValueError("'### Scoring' holds a list, with each point on one line that starts '- '")
    return tuple(line.removeprefix("- ") for line in lines)


def _code(cell: Any) -> str:
    blocks = re.findall(r"^```python\n(.*?)^```", _body(cell), flags=re.M | re.S)
    if len(blocks) != 1:
        raise ValueError("a '### Wrong answer' holds exactly one fenced python block")
    return blocks[0]
