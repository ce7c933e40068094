"""The course's own files, and copying them out.

`CHAPTERS` has the chapters' names, and `ROOT` is the folder of `_config.yml` and `chapters/`.
"""

from contextlib import suppress
from pathlib import Path

from coursekit.content.copies import made_from, page
from coursekit.content.files import CHAPTERS, ROOT, files_under, manual

__all__ = ["CHAPTERS", "ROOT", "copy"]


def copy(folder: Path) -> tuple[list[str], list[str]]:
    """Write the course and its manual into `folder`, overwriting nothing.

    Returns the names of the files written, and of those left alone although they differ.
    """
    written, kept = [], []
    settings = {name: ROOT / name for name in ("_config.yml", "_toc.yml")}
    files = {name: page(path) for name, path in files_under(ROOT / "chapters").items()}
    files |= {name: path.read_bytes() for name, path in (settings | manual()).items()}
    with suppress(ModuleNotFoundError):  # nbformat comes with Jupyter, not with the base install
        for chapter in CHAPTERS:
            if (name := f"chapters/exercises/{chapter}.ipynb") in files:
                files |= made_from(ROOT / name)
    for name, content in files.items():
        target = folder / name
        if not (target.exists() or target.is_symlink()):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
            written.append(name)
        elif not target.is_file() or target.read_bytes() != content:
            kept.append(name)
    return written, kept
