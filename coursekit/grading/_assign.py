"""`coursekit assign`: put a master in a course folder, and make its hand-out."""

import nbformat
from nbgrader import utils

from coursekit.course import ROOT
from coursekit.exercises import copies
from coursekit.grading import _execute, _source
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


def assign(assignment: Assignment, only: list[str] | None, seed: str | None) -> None:
    """Write the master unless that would lose something, then the hand-out from the master."""
    if not assignment.source.exists():
        _write_master(assignment, sorted(set(only or [])), seed)
    else:
        _choose_again(assignment, only, seed)
    if not assignment.config_file.exists():
        write(assignment.config_file, _CONFIG)
    source = _source.load(assignment)
    write(assignment.release, nbformat.writes(source.release) + "\n")
    for name, path in source.files.items():
        write(assignment.release.parent / name, path.read_bytes())
    exercises = dict.fromkeys(map(_source.exercise_of, source.points))
    print(", with ".join([f"Hand out {assignment.release}", *map(str, source.files)]))
    print(f"{sum(source.points.values()):g} points: {', '.join(exercises)}")
    try_solutions(source)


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


def _choose_again(assignment: Assignment, only: list[str] | None, seed: str | None) -> None:
    """An option that is left out keeps its earlier value."""
    earlier = assignment.choice() or Choice([], None, "")
    only = earlier.only if only is None else sorted(set(only))
    seed = earlier.seed if seed is None else seed
    if (only, seed) == (earlier.only, earlier.seed):
        print(f"Keeping the master {assignment.source}")
    elif _source.fingerprint(_source.read(assignment.source)) != earlier.fingerprint:
        raise ValueError(
            f"{assignment.source} has your edits, so --only and --seed cannot rewrite it. Edit its "
            "exercises or its SEED line and assign without them, or move it away to start afresh"
        )
    else:
        _write_master(assignment, only, seed)
        print("This replaces the earlier hand-out: do not mix the two.")


def _write_master(assignment: Assignment, only: list[str], seed: str | None) -> None:
    original = MASTERS / f"{assignment.name}.ipynb"
    if original.with_stem(f"{assignment.name}-exercises").exists() and not original.exists():
        raise ValueError("the site's download has no masters: install the project's repository")
    if not original.exists():
        names = ", ".join(sorted(path.stem for path in MASTERS.glob("*.ipynb")))
        raise ValueError(
            f"there is no assignment {assignment.name!r}: choose from {names}, "
            f"or put a master of your own at {assignment.source}"
        )
    master = copies.for_instructor(nbformat.read(original, 4), only, seed)
    choice = Choice(only, seed, _source.fingerprint(master))
    if choice != assignment.choice() and _has_marks(assignment):
        raise ValueError(
            f"{assignment.name} has been graded in {assignment.root}, and other exercises or "
            "another seed would not fit those marks. Use a new --course folder"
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
