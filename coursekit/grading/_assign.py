"""`coursekit assign`: put a master in a course folder, and make its hand-out."""

import re
import secrets
from functools import cache
from pathlib import Path

import nbformat

from coursekit.content.files import CHAPTERS
from coursekit.exercises import masters
from coursekit.grading import _course
from coursekit.grading.reports import homework, upload
from coursekit.grading.running.execute import Runner
from coursekit.grading.running.sandbox import Sandbox
from coursekit.grading.setting import compose, drills, master, public, roles
from coursekit.grading.store.folder import Assignment, Choice, write
from coursekit.grading.store.gradebook import Gradebook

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
    _choose(assignment, chosen, seed)
    _configure(assignment)
    source = master.load(assignment, handing_out=True)
    with Sandbox(readable=None) as sandbox:
        if source.has_notebook and (failed := Runner(source, sandbox).failures()):
            name, message = next(iter(failed.items()))
            advice = _unnamed(assignment, source) or "Nothing was handed out."
            raise ValueError(f"the master's solution fails {name}: {message}. {advice}")
    with _course.opened(assignment.root) as log, Gradebook(assignment) as gradebook:
        gradebook.log_changes(log)
        master.register(source, assignment, gradebook)
        if any(graded.master != source.digest for graded in gradebook.graded.values()):
            upload.remove(assignment)
            print("The master has changed since work was graded: run `coursekit grade` again.")
    _hand_out(assignment, source)


def _hand_out(assignment: Assignment, source: master.Source) -> None:
    names = public.named(source.files, source.master, source.release, source.unsolved)
    for name in names:
        if marker := re.search(rb"BEGIN (SOLUTION|HIDDEN TESTS)", source.files[name]):
            raise ValueError(f"{name} would go out whole, and it has {marker[0].decode()!r} in it")
    notebook = nbformat.NotebookNode(source.release)
    notebook.cells = [cell for cell in notebook.cells if roles.grade_id(cell) not in source.drills]
    texts = {
        assignment.page: source.on_page and homework.page(assignment, source),
        assignment.release: source.has_notebook and nbformat.writes(notebook) + "\n",
    }
    for path, text in texts.items():
        if text:
            write(path, text)
        else:
            path.unlink(missing_ok=True)
    for name in public.files_beside(assignment):
        if name in names:
            write(assignment.release.parent / name, source.files[name])
        else:
            (assignment.release.parent / name).unlink(missing_ok=True)
    paths = " and ".join(str(path) for path, text in texts.items() if text)
    print(", with ".join([f"Hand out {paths}", *names]))
    print(f"{sum(source.points.values()):g} points: {', '.join(source.exercises)}")
    if note := _unnamed(assignment, source):
        print(note)


def _unnamed(assignment: Assignment, source: master.Source) -> str:
    names = ", ".join(name for name in public.files_beside(assignment) if name not in source.files)
    return names and f"The master does not name these, so they stay behind: {names}"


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


def _choose(assignment: Assignment, only: list[str] | None, seed: str | None) -> None:
    """An option that is left out keeps its earlier value. The first seed is a secret one."""
    first = None if assignment.release.exists() else secrets.token_hex(8)
    earlier = assignment.choice() or Choice([], first, "")
    names_own = any(_split(pick)[0].endswith(".ipynb") for pick in only or ())
    if only is None:
        only = earlier.only if assignment.source.exists() else []
    seed = earlier.seed if seed is None else seed
    own_and_new = first and not earlier.fingerprint
    if not assignment.source.exists():
        _write_master(assignment, only, seed)
    elif only == earlier.only and (seed == earlier.seed or own_and_new):
        assignment.save_choice(Choice(only, seed, earlier.fingerprint))
        print(f"Keeping the master {assignment.source}")
        if names_own:  # whose drills may have been corrected. The book's stay as they were drawn
            picks = _composed(assignment, only, seed)[1].items()
            mine = {id: c.drills[name] for id, (c, name) in picks if c.source not in CHAPTERS}
            drills.draw(assignment, mine, seed)
    elif master.fingerprint(master.read(assignment.source)) != earlier.fingerprint:
        raise ValueError(
            f"{assignment.source} has your edits, so --from, --only and --seed cannot rewrite it. "
            "Edit its exercises or its SEED line and assign without them, or move it away to "
            "start afresh"
        )
    else:
        _write_master(assignment, only, seed)
        print("This replaces the earlier hand-out: do not mix the two.")


def _composed(
    assignment: Assignment, only: list[str], seed: str | None
) -> tuple[nbformat.NotebookNode, dict[str, compose.Pick]]:
    """With its drills, by their IDs in it."""
    if not any(":" in pick for pick in only):
        advice = f"pick exercises with --from, or put a master of your own at {assignment.source}"
        return compose.excerpt(compose.find(assignment.name, advice).pick(only), seed), {}
    chapter = cache(compose.find)
    picks = []
    for name, ids in map(_split, only):
        picks += chapter(name).pick(re.findall(r"[^,\s]+", ids))
    notebook = compose.mixture(assignment.name, picks := list(dict.fromkeys(picks)), seed)
    roles.for_nbgrader(notebook)  # so that a faulty mixture is not written
    pairs = zip(masters.parse(notebook).exercises, picks, strict=True)
    return notebook, {e.id: pick for e, pick in pairs if e.kind == "drill"}


def _write_master(assignment: Assignment, only: list[str], seed: str | None) -> None:
    notebook, picks = _composed(assignment, only, seed)
    choice, earlier = Choice(only, seed, master.fingerprint(notebook)), assignment.choice()
    if (earlier and earlier.fingerprint) != choice.fingerprint and _is_graded(assignment):
        raise ValueError(
            f"{assignment.name} has been graded in {assignment.root}, and other exercises or "
            "another seed would not fit those marks. Use a new --course folder, or another "
            "name with --from"
        )
    items = {id: chapter.drills[name] for id, (chapter, name) in picks.items()}
    drills.draw(assignment, items, seed)
    assignment.save_choice(choice)
    write(assignment.source, nbformat.writes(notebook) + "\n")
    print(f"Wrote the master {assignment.source}")


def _is_graded(assignment: Assignment) -> bool:
    if not assignment.config_file.exists():
        return False
    with Gradebook(assignment) as gradebook:
        return bool(gradebook.submissions())
