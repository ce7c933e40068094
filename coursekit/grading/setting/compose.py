"""Make a course's master from exercises of the book's masters, or of the instructor's."""

import ast
import copy
import mimetypes
import re
from base64 import b64encode
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode, v4

from coursekit.content.files import CHAPTERS, ROOT
from coursekit.drills import homework
from coursekit.exercises import copies, masters
from coursekit.exercises.definitions import bound
from coursekit.grading.setting import drills, master
from coursekit.grading.setting.code import statements
from coursekit.grading.store.folder import digest

MASTERS = ROOT / "chapters" / "exercises"


@dataclass(frozen=True, eq=False)
class Chapter:
    """A master's opening cells, and each exercise with its cells, by ID."""

    name: str
    source: str  # of its drills: a chapter's name, or a path
    opening: list[NotebookNode]
    exercises: dict[str, masters.Exercise]
    cells: dict[str, list[NotebookNode]]

    @property
    def setup(self) -> str:
        """The opening code, but for the seed."""
        return masters.SEED_LINE.sub("", _text(self.opening, "code")).strip()

    @cached_property
    def drills(self) -> dict[str, homework.Item]:
        """A drill goes by its name, or by `drill-NAME` if an exercise has that."""
        offered = homework.offered(self.source).items()
        return {
            id if i.kind == "question" or i.name in self.cells else i.name: i for id, i in offered
        }

    def pick(self, ids: list[str]) -> list["Pick"]:
        """These exercises and drills. If none is named, all exercises, or else all drills."""
        if unknown := [name for name in ids if name not in self.cells and name not in self.drills]:
            raise ValueError(
                f"{self.name} has no exercise with the ID {unknown[0]!r}; "
                f"choose from {', '.join([*self.cells, *self.drills])}"
            )
        return [(self, name) for name in ids or self.cells or self.drills]

    def group(self, name: str) -> list[NotebookNode]:
        """New copies of the cells of an exercise or a drill."""
        return copy.deepcopy(self.cells.get(name)) or drills.cells(name, self.drills[name])


Pick = tuple[Chapter, str]


def find(chapter: str, advice: str = "or give the path of a master") -> Chapter:
    """One of the book's masters by its name, or any other by its path."""
    if chapter.endswith(".ipynb"):
        return _read(Path(chapter))
    names = sorted(path.stem for path in MASTERS.glob("*.ipynb"))
    if chapter in names:
        return _read(MASTERS / f"{chapter}.ipynb")
    if f"{chapter}-exercises" in names:
        raise ValueError("the site's download has no masters: install the project's repository")
    raise ValueError(f"there is no chapter {chapter!r}: choose from {', '.join(names)}, {advice}")


def _read(path: Path) -> Chapter:
    """The master or the practice notebook at `path`, which must be in the documented format."""
    notebook = master.read(path)
    source = path.stem if path.parent == MASTERS and path.stem in CHAPTERS else str(path)
    if any(cell.get("id", "").startswith("drill-") for cell in notebook.cells):
        return Chapter(path.stem, source, [], {}, {})
    for cell in (cell for cell in notebook.cells if cell.cell_type == "markdown"):
        _attach_pictures(cell, path.parent)
    try:
        exercises = {exercise.id: exercise for exercise in masters.parse(notebook).exercises}
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    opening, *groups = masters.groups(notebook)
    return Chapter(path.stem, source, opening, exercises, dict(zip(exercises, groups, strict=True)))


def _attach_pictures(cell: NotebookNode, folder: Path) -> None:
    """As if they were pasted in, so that they go wherever the cell does."""
    for link in re.findall(r"!\[[^\]]*\]\(([^)\s]+)", cell.source):
        path, kind = folder / unquote(link), mimetypes.guess_type(link)[0] or ""
        if ":" not in link and kind.startswith("image/") and path.is_file():
            name = digest(content := path.read_bytes())
            cell.setdefault("attachments", {})[name] = {kind: b64encode(content).decode()}
            cell.source = cell.source.replace(f"]({link}", f"](attachment:{name}")


def excerpt(picks: list[Pick], seed: str | None) -> NotebookNode:
    """A master of one chapter's exercises, under that chapter's own opening."""
    chapter = picks[0][0]
    chosen = [group for name, group in chapter.cells.items() if (chapter, name) in picks]
    if others := [name for _, name in picks if name not in chapter.cells]:
        raise ValueError(f"{others[0]} is a drill: set it with --from {chapter.name}:{others[0]}")
    return _notebook([cell for group in (chapter.opening, *chosen) for cell in group], seed)


def mixture(title: str, picks: list[Pick], seed: str | None) -> NotebookNode:
    """A master of exercises from anywhere, in the order given.

    The imports go at the top. A chapter whose opening does more than import, or has a name that
    another chapter uses otherwise, has that opening again wherever its exercises begin.
    """
    chapters = list(dict.fromkeys(chapter for chapter, _ in picks))
    imports = dict.fromkeys(line for chapter in chapters for line in _imports(chapter))
    cells = [
        v4.new_markdown_cell(f"# {title}\n\n{_introduction(chapters, picks)}"),
        v4.new_code_cell("\n".join([*imports, "", 'SEED = "book"'])),
    ]
    uses, previous = Counter(name for _, name in picks), None
    for chapter, name in picks:
        task, *rest = chapter.group(name)
        if uses[name] > 1:
            prefix = "_".join(re.findall("[a-z][a-z0-9]*", chapter.name.lower())) or "own"
            task.source = task.source.replace(f"`{name}` ·", f"`{prefix}-{name}` ·", 1)
        if _text(rest, "code"):
            if chapter is not previous and _needs_setup(chapter, picks):
                rest.insert(0, v4.new_code_cell(chapter.setup))
            previous = chapter
        cells += [task, *rest]
    return _notebook(cells, seed)


def _imports(chapter: Chapter) -> list[str]:
    found = statements(chapter.setup) or []
    return [ast.unparse(s) for s in found if isinstance(s, ast.Import | ast.ImportFrom)]


def _needs_setup(chapter: Chapter, picks: list[Pick]) -> bool:
    ours, whole = _imports(chapter), statements(chapter.setup)
    others = [(other, name) for other, name in picks if other is not chapter]
    code = [line for other, _ in others for line in _imports(other) if line not in ours]
    for other, name in others:
        code += [cell.source for cell in other.cells.get(name, ()) if cell.cell_type == "code"]
        code += [other.setup] * (len(statements(other.setup) or []) != len(_imports(other)))
    clash = bound(chapter.setup) & set().union(*map(bound, code))
    return whole is None or len(whole) > len(ours) or bool(clash)


def _introduction(chapters: list[Chapter], picks: list[Pick]) -> str:
    """What all the chapters' introductions say, then the conventions of each."""
    texts = [_text(chapter.opening, "markdown").partition("\n")[2].strip() for chapter in chapters]
    if len(chapters) == 1:
        return texts[0]
    sentences = [re.split(r"(?<=\.) (?=[A-Z])", text) for text in texts]
    common = [each for each in sentences[0] if all(each in other for other in sentences)]
    paragraphs = [" ".join(common)]
    for chapter, own in zip(chapters, sentences, strict=True):
        numbers = [str(number) for number, pick in enumerate(picks, 1) if pick[0] is chapter]
        label = f"**Exercise{'s' * (len(numbers) > 1)} {', '.join(numbers)}.**"
        if words := " ".join(each for each in own if each not in common):
            paragraphs.append(f"{label} {words}")
    return "\n\n".join(paragraphs).strip()


def _text(cells: list[NotebookNode], kind: str) -> str:
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == kind)


def _notebook(cells: list[NotebookNode], seed: str | None) -> NotebookNode:
    cells = copy.deepcopy(cells)
    for number, cell in enumerate(cells):
        cell.id, cell.metadata = f"cell-{number}", {}
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            cell.source = masters.with_seed(cell.source, seed)
    return copies.notebook_of(cells)
