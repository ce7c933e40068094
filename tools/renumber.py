"""Number the equations in order, and update each reference: `python -m tools.renumber`."""

import re
from pathlib import Path

import nbformat

from coursekit import course
from coursekit.content.files import files_under

TAG = re.compile(r"\\tag\{(\d\.\w+)\}")
_USE = re.compile(r"(?<=\\tag\{)\d\.\w+(?=\})|(?<![\w$\]]\()(?<=\()\d\.\w+(?=\))")


def numbers(folder: Path) -> dict[str, str]:
    """Each tag as it is written, with the number that its place gives it."""
    found: dict[str, str] = {}
    for chapter, name in enumerate(course.CHAPTERS, 1):
        cells = nbformat.read(folder / f"{name}.ipynb", as_version=4).cells
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        for place, tag in enumerate(TAG.findall(prose), 1):
            if tag in found:
                raise ValueError(f"{name}.ipynb uses the tag {tag} again; give it another")
            found[tag] = f"{chapter}.{place}"
    return found


def renumber(folder: Path) -> None:
    """Rewrite the notebooks and Markdown pages under `folder`."""
    new = numbers(folder)

    def updated(text: str) -> str:
        return _USE.sub(lambda use: new.get(use[0], use[0]), text)

    for path in (folder.parent / name for name in files_under(folder)):
        if path.suffix == ".md":
            path.write_text(updated(path.read_text(encoding="utf-8")), encoding="utf-8")
        else:
            notebook = nbformat.read(path, as_version=4)
            for cell in notebook.cells:
                if cell.cell_type == "markdown":
                    cell.source = updated(cell.source)
            nbformat.write(notebook, path)


if __name__ == "__main__":
    renumber(course.ROOT / "chapters")
