"""`coursekit assign`: put a master in a course folder, and make its hand-out."""

import re
from functools import cache
from pathlib import Path

import nbformat
from nbgrader import utils

from coursekit.content.files import ROOT
from coursekit.grading import _compose, _execute, _formats, _source
from coursekit.grading._folder import Assignment, Choice, write
from coursekit.grading._submissions import Refused

MASTERS = ROOT / "chapters" / "exercises"

_CONFIG = """\
c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "classical-ml"

# The seconds that one cell of a submission may run.
c.Execute.timeout = 30

# Keep hidden tests out of nbgrader's own feedback pages, should you generate them.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ClearOutput",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
"""
_CONVERT = """
# Without this, nbgrader's own Generate would not know a master's solutions from its tasks.
c.GenerateAssignment.preprocessors.insert(0, "coursekit.grading._formats.Convert")
"""
_PICK = re.compile(r"(.+\.ipynb|[^:]*):?(.*)", re.S)


def assign(
    assignment: Assignment, only: list[str] | None, seed: str | None, picks: list[str] | None = None
) -> None:
    """Write the master unless that would lose something, then the hand-out from the master.

    A `Choice` lists either the IDs of `only`, or the `picks`, each with a colon.
    """
    chosen = list(map(_in_full, picks)) if picks else only and sorted(set(only))
    if not assignment.source.exists():
        _write_master(assignment, chosen or [], seed)
    else:
        _choose_again(assignment, chosen, seed)
    _configure(assignment)
    source = _source.load(assignment, handing_out=True)
    write(assignment.release, nbformat.writes(source.release) + "\n")
    for name, path in source.files.items():
        write(assignment.release.parent / name, path.read_bytes())
        if re.search("solution|answer|答案", str(name), re.I):
            print(f"Warning: {name} is handed out too. If it is secret, move it and its copy away.")
    exercises = dict.fromkeys(map(_source.exercise_of, source.points))
    print(", with ".join([f"Hand out {assignment.release}", *map(str, source.files)]))
    print(f"{sum(source.points.values()):g} points: {', '.join(exercises)}")
    try_solutions(source)


def find(chapter: str, advice: str = "or give the path of a master") -> _compose.Chapter:
    """One of the book's masters by its name, or any other by its path."""
    if chapter.endswith(".ipynb"):
        return _compose.read(Path(chapter))
    names = sorted(path.stem for path in MASTERS.glob("*.ipynb"))
    if chapter in names:
        return _compose.read(MASTERS / f"{chapter}.ipynb")
    if f"{chapter}-exercises" in names:
        raise ValueError("the site's download has no masters: install the project's repository")
    raise ValueError(f"there is no chapter {chapter!r}: choose from {', '.join(names)}, {advice}")


def try_solutions(source: _source.Source) -> None:
    """Warn if the master's own solutions fail, since every student's would too."""
    try:
        notebook, messages = _execute.execute(source.master, source)
    except Refused as error:
        print(f"Warning: the master does not run: {error}")
        return
    for cell in filter(utils.is_grade, notebook.cells):
        if _source.grade_id(cell) in messages and not utils.is_solution(cell):
            reason = cell.outputs[-1].traceback[0]
            print(f"Warning: the master's solution fails {_source.grade_id(cell)}: {reason}")


def _configure(assignment: Assignment) -> None:
    path = assignment.config_file
    settings = path.read_bytes() if path.exists() else _CONFIG.encode()
    if b"_formats.Convert" not in settings:
        write(path, settings + _CONVERT.encode())


def _split(pick: str) -> tuple[str, str]:
    chapter, ids = _PICK.findall(pick)[0]
    return chapter, ids


def _in_full(pick: str) -> str:
    """A pick that means the same from any folder."""
    chapter, ids = _split(pick)
    return f"{Path(chapter).resolve() if chapter.endswith('.ipynb') else chapter}:{ids}"


def _choose_again(assignment: Assignment, only: list[str] | None, seed: str | None) -> None:
    """An option that is left out keeps its earlier value."""
    earlier = assignment.choice() or Choice([], None, "")
    only = earlier.only if only is None else only
    seed = earlier.seed if seed is None else seed
    if (only, seed) == (earlier.only, earlier.seed):
        print(f"Keeping the master {assignment.source}")
    elif _source.fingerprint(_source.read(assignment.source)) != earlier.fingerprint:
        raise ValueError(
            f"{assignment.source} has your edits, so --from, --only and --seed cannot rewrite it. "
            "Edit its exercises or its SEED line and assign without them, or move it away to "
            "start afresh"
        )
    else:
        _write_master(assignment, only, seed)
        print("This replaces the earlier hand-out: do not mix the two.")


def _master(assignment: Assignment, only: list[str], seed: str | None) -> nbformat.NotebookNode:
    if not any(":" in pick for pick in only):
        advice = f"pick exercises with --from, or put a master of your own at {assignment.source}"
        return _compose.excerpt(find(assignment.name, advice).pick(only), seed)
    chapter = cache(find)
    picks = []
    for name, ids in map(_split, only):
        picks += chapter(name).pick(re.findall(r"[^,\s]+", ids))
    master = _compose.mixture(assignment.name, list(dict.fromkeys(picks)), seed)
    _formats.for_nbgrader(master)  # so that a faulty mixture is not written
    return master


def _write_master(assignment: Assignment, only: list[str], seed: str | None) -> None:
    master = _master(assignment, only, seed)
    choice = Choice(only, seed, _source.fingerprint(master))
    if choice != assignment.choice() and _has_marks(assignment):
        raise ValueError(
            f"{assignment.name} has been graded in {assignment.root}, and other exercises or "
            "another seed would not fit those marks. Use a new --course folder, or another "
            "name with --from"
        )
    assignment.save_choice(choice)
    write(assignment.source, nbformat.writes(master) + "\n")
    print(f"Wrote the master {assignment.source}")
    if seed is None:
        print("Its numbers are the book's, whose answers are public: --seed TEXT gives your own.")


def _has_marks(assignment: Assignment) -> bool:
    if not assignment.config_file.exists():
        return False
    with assignment.gradebook() as gradebook:
        return any(a.submissions for a in gradebook.assignments if a.name == assignment.name)
