"""A chapter's formula sheet, as Markdown: its boxed statements and its Mistake boxes."""

import json
import re
from pathlib import Path

_START, _END = "<!-- formula sheet -->", "<!-- end of formula sheet -->"
_PLACE = re.compile(f"{_START}(?:.*{_END})?", re.S)
_LINK = re.compile(r"\]\((?!\w+:)([^)#]*)")


def chapter_of(sheet: Path) -> Path:
    """The notebook that a sheet is made from."""
    return sheet.parent.parent / f"{sheet.stem}.ipynb"


def filled(page: str, sheet: Path) -> str:
    """The text of the page at `sheet`, with its chapter's statements where it asks for them."""
    return _PLACE.sub(lambda _: "\n\n".join([_START, *_parts(chapter_of(sheet)), _END]), page)


def _parts(chapter: Path) -> list[str]:
    cells = json.loads(chapter.read_text(encoding="utf-8"))["cells"]
    prose = "\n\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    results, mistakes, section = ["## Results"], ["## Mistakes to avoid"], ""
    for block in re.split(r"\n\n+", prose):
        if heading := re.match(r"#+ (.*)", block):
            section = heading[1].replace(" ", "-")
        elif block.startswith("> **"):
            linked = re.sub(r"\*\*(.*?)\*\*", rf"**[\1](#{section})**", block, count=1)
            statement = _LINK.sub(lambda link: f"](../{link[1] or chapter.name}", linked)
            if block.startswith("> **Mistake"):
                mistakes.append(statement)
            elif r"\boxed" in block:
                results.append(statement)
    return [block for part in (results, mistakes) if len(part) > 1 for block in part]
