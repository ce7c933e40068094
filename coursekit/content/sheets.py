"""A chapter's formula sheet, as Markdown: its boxed statements and its Mistake boxes."""

import json
import re
from pathlib import Path
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

_START, _END = "<!-- formula sheet -->", "<!-- end of formula sheet -->"
_PLACE = re.compile(f"{_START}(?:.*{_END})?", re.S)


class _Markdown(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """As it is written, so that it can be found in the source."""
        return url


_MARKDOWN = _Markdown("commonmark").enable("table").use(dollarmath_plugin, double_inline=True)


def chapter_of(sheet: Path) -> Path:
    """The notebook that a sheet is made from."""
    return sheet.parent.parent / f"{sheet.stem}.ipynb"


def filled(page: str, sheet: Path) -> str:
    """The text of the page at `sheet`, with its chapter's statements where it asks for them."""
    return _PLACE.sub(lambda _: "\n\n".join([_START, *_parts(chapter_of(sheet)), _END]), page)


def _parts(chapter: Path) -> list[str]:
    cells = json.loads(chapter.read_text(encoding="utf-8"))["cells"]
    results, mistakes, section = ["## Results"], ["## Mistakes to avoid"], ""
    for prose in ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"):
        for block in SyntaxTreeNode(_MARKDOWN.parse(prose)).children:
            if block.type == "heading":
                section = block[0].content.replace(" ", "-")
            elif block.type == "blockquote" and block.map and (name := _name(block)):
                source = "\n".join(prose.split("\n")[slice(*block.map)]).rstrip()
                statement = _linked(source, block, name, chapter, section)
                formulas = (node.content for node in block.walk() if node.type.startswith("math"))
                if name[0].content.startswith("Mistake"):
                    mistakes.append(statement)
                elif any(r"\boxed" in formula for formula in formulas):
                    results.append(statement)
    return [block for part in (results, mistakes) if len(part) > 1 for block in part]


def _name(quotation: SyntaxTreeNode) -> SyntaxTreeNode | None:
    """The bold words with which a statement opens."""
    if not quotation.children or quotation[0].type != "paragraph":
        return None
    first = next(node for node in quotation[0][0].children if node.type != "text" or node.content)
    return first if first.type == "strong" else None


def _linked(
    source: str, statement: SyntaxTreeNode, name: SyntaxTreeNode, chapter: Path, section: str
) -> str:
    """The statement's source, with its name as a link, and its own links as from `sheets/`."""
    links = (node.attrs.get("href") or node.attrs.get("src") for node in statement.walk())
    for link in {str(link) for link in links if link and not urlsplit(str(link)).scheme}:
        moved = f"../{chapter.name}{link}" if link.startswith("#") else f"../{link}"
        source = re.sub(rf"(?<=\]\(){re.escape(link)}(?=[) ])", moved, source)
    bold = name.markup
    inner = sum(token.content.count(bold) for token in name.to_tokens())  # in code or a formula
    before, *words, after = source.split(bold, inner + 2)
    return f"{before}{bold}[{bold.join(words)}](../{chapter.name}#{section}){bold}{after}"
