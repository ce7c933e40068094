"""The course's files as a reader gets them, in a folder or in the site's archive."""

from pathlib import Path

from coursekit.content import reference, sheets
from coursekit.exercises import copies


def page(path: Path) -> bytes:
    """A file of the course as a reader gets it, with the text that the site would generate."""
    content = path.read_bytes()
    if path.suffix != ".md":
        return content
    return sheets.filled(reference.filled(content.decode()), path).encode()


def made_from(master: Path) -> dict[str, bytes]:
    """A master's blank copy and its solutions, by their paths in a reader's folder."""
    import nbformat

    made = copies.beside_chapter(nbformat.read(master, as_version=4), master.stem)
    return {
        f"chapters/exercises/{name}": f"{nbformat.writes(notebook)}\n".encode()
        for name, notebook in made.items()
    }
