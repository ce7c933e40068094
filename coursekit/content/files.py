"""Where the course's own files are."""

from pathlib import Path

import mlcore

_PACKAGE = Path(__file__).resolve().parents[1]

ROOT = _PACKAGE / "_course" if (_PACKAGE / "_course").is_dir() else _PACKAGE.parent
"""The folder of `_config.yml`, `_toc.yml` and `chapters/`: in the wheel, or else the checkout."""

CHAPTERS = ("evaluation", "vc_dimension", "matrix_calculus", "lda", "logistic_regression", "svm")

PRACTICE, EXERCISES, SHEETS = "chapters/practice/", "chapters/exercises/", "chapters/sheets/"
"""Each chapter has a page of its own name in each of these folders."""


def files_under(folder: Path) -> dict[str, Path]:
    """The files in `folder` by their path from its parent, less hidden files and caches."""
    found = {path.relative_to(folder.parent): path for path in sorted(folder.rglob("*"))}
    return {
        name.as_posix(): path
        for name, path in found.items()
        if path.is_file()
        and not any(part[0] == "." or part in ("__pycache__", "_course") for part in name.parts)
    }


def manual() -> dict[str, Path]:
    """The pages of `docs/`, to which the instructors' guide and some messages point."""
    return {name: path for name, path in files_under(ROOT / "docs").items() if path.suffix == ".md"}


def package_files() -> dict[str, Path]:
    """The files of `mlcore` and `coursekit`, wherever they are installed."""
    return files_under(Path(mlcore.__file__).parent) | files_under(_PACKAGE)
