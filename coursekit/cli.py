"""The `coursekit` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from coursekit import course
from coursekit.grading import commands as grading
from coursekit.runtime import fetching

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand. A `ValueError` or `OSError` becomes a message and exit status 1."""
    parser = argparse.ArgumentParser(prog="coursekit", description="Work with the course.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    copy = commands.add_parser("copy", help="write out the course, overwriting nothing")
    copy.add_argument("folder", type=Path, metavar="DIR")
    copy.set_defaults(run=_copy)

    refresh = commands.add_parser(
        "refresh", help="run notebooks and save them as they are committed"
    )
    refresh.add_argument("notebooks", type=Path, nargs="+", metavar="NOTEBOOK")
    refresh.set_defaults(run=_refresh)

    runtime = commands.add_parser(
        "runtime", help="fetch the Python that a book's pages run, for its next build"
    )
    runtime.add_argument("folder", type=Path, nargs="?", default=Path(), metavar="DIR")
    runtime.set_defaults(run=_runtime)

    exam = commands.add_parser("exam", help="write printable exam papers, and their keys")
    exam.add_argument(
        "chapters",
        nargs="+",
        metavar="CHAPTER",
        help=f"{', '.join(course.CHAPTERS)}, for a mix of all kinds; or your practice notebook. "
        "Add :DRILL for one drill, :all, or :questions, :calculations, :derivations, :proofs, "
        ":sketches or :short_answers",
    )
    exam.add_argument("--versions", type=int, default=1, metavar="N", help="how many papers")
    exam.add_argument(
        "--seed", required=True, metavar="TEXT", help="picks the numbers; keep it secret"
    )
    exam.add_argument("--out", type=Path, required=True, metavar="DIR", help="where they go")
    exam.add_argument("--title", default="", metavar="TEXT", help="heads each paper")
    exam.add_argument(
        "--duration", type=int, metavar="MINUTES", help="the time allowed; by default an estimate"
    )
    exam.add_argument("--points", type=int, metavar="N", help="scale the paper to this total")
    exam.set_defaults(run=_exam)

    grading.add_commands(commands)
    arguments = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name need not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments.run(arguments)
    except (ValueError, OSError) as error:
        print(f"coursekit: {error}", file=sys.stderr)
        return 1
    return 0


def _copy(arguments: argparse.Namespace) -> None:
    written, kept = course.copy(arguments.folder)
    for name in kept:
        print(f"Kept your {name}, which differs from the course's.")
    print(f"Wrote {len(written)} files to {arguments.folder}. Start at chapters/index.ipynb.")


def _exam(arguments: argparse.Namespace) -> None:
    from coursekit.drills.exam import write

    heading = {name: getattr(arguments, name) for name in ("title", "duration", "points")}
    files = write(arguments.chapters, arguments.versions, arguments.seed, arguments.out, **heading)
    print(f"Wrote {', '.join(path.name for path in files)} to {arguments.out}.")


def _runtime(arguments: argparse.Namespace) -> None:
    if not (arguments.folder / "_config.yml").is_file():
        raise ValueError(f"{arguments.folder.resolve()} is not a book: it has no _config.yml")
    if not fetching.fetched(arguments.folder):
        print("Fetching Pyodide, NumPy and the editor.", flush=True)
        fetching.fetch(arguments.folder)
    print(f"The runtime is in {arguments.folder / fetching.FOLDER}.")


def _refresh(arguments: argparse.Namespace) -> None:
    try:
        from coursekit.content import notebooks
    except ModuleNotFoundError as error:
        raise ValueError(
            f'refresh needs {error.name}; in the project\'s folder run: pip install ".[lab]"'
        ) from None
    for path in arguments.notebooks:
        notebooks.refresh(path)
        print(f"Refreshed {path}")
