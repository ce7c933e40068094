"""What search reads: sections, words that share a stem, the glossary, and equations' numbers."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish
from sphinx.util.nodes import traverse_parent

from coursekit.book import _assets
from coursekit.book._figures import explorer, playground
from coursekit.content import textbooks
from coursekit.content.files import PRACTICE, SHEETS

_INDEX = "_static/sections.js"
_GLOSSARY = "chapters/appendix/glossary"
_OWN_RESULT = nodes.section, addnodes.desc
_UNREAD = nodes.literal_block, nodes.raw, nodes.title, nodes.comment, addnodes.toctree


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _add_to_search_page)


def _add_to_search_page(
    app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if pagename == "search":
        index = json.dumps(_index(app), ensure_ascii=False, separators=(",", ":"))
        _assets.declare(
            app, pagename, "search", index=_assets.publish_data(app, pagename, _INDEX, index)
        )


def _index(app: Sphinx) -> dict[str, Any]:
    """The `Index` of `web/search/find.js`."""
    pages = {page: app.env.get_doctree(page) for page in sorted(app.env.found_docs)}
    sections = [
        {"url": f"{app.builder.get_target_uri(page)}#{name}", **entry}
        for page, doctree in pages.items()
        for name, entry in _sections(page, doctree, app.env.titles[page].astext())
    ]
    return {
        "sections": sections,
        "glossary": list(_terms(app, pages[_GLOSSARY])) if _GLOSSARY in pages else [],
        "equations": [entry for page in pages for entry in _equations(app, page, pages[page])],
        "families": _families(" ".join(f"{s['title']} {s['text']}" for s in sections)),
        "common": sorted(SearchEnglish.stopwords),
    }


def _families(text: str) -> list[list[str]]:
    """Each stem, without accents, and then its words. So the page needs no stemmer."""
    english, families = SearchEnglish({}), defaultdict(list)
    for word in sorted(set(re.findall("[a-zà-öø-ž]{3,}", text.lower()))):
        bare = unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
        families[english.stem(bare)].append(word)
    return [list(dict.fromkeys([stem, *words])) for stem, words in families.items()]


def _sections(page: str, doctree: nodes.document, title: str) -> Iterator[tuple[str, Any]]:
    """Each section and each entry of the reference, by ID. Some pages only repeat the chapters."""
    repeats = page in (_GLOSSARY, textbooks.PAGE) or page.startswith(SHEETS)
    for part in list(doctree.findall(nodes.section))[: 1 if repeats else None]:
        text = "" if page == _GLOSSARY or page.startswith(PRACTICE) else _text(*part.children)
        yield part["ids"][0], {"title": _text(*part[0].children), "page": title, "text": text}
    for entry in doctree.findall(addnodes.desc):
        for name in entry[0]["ids"]:
            yield name, {"title": name, "page": title, "text": _text(entry[-1])}


def _text(*parts: nodes.Node) -> str:
    """What a reader reads, without code, controls or TeX."""

    def pieces(node: nodes.Node) -> Iterator[str]:
        if isinstance(node, nodes.Text):
            yield node.astext()
        elif isinstance(node, nodes.math | nodes.math_block):
            yield node["plain"]
        elif not isinstance(node, _OWN_RESULT + _UNREAD):
            if isinstance(node, explorer | playground):
                yield f" {node['drawn']['caption']}. "
            for child in node.children:
                yield from pieces(child)
            yield "" if isinstance(node, nodes.Inline) else " "

    text = " ".join("".join(piece for part in parts for piece in pieces(part)).split())
    return re.sub("…( …)+", "…", text)


def _terms(app: Sphinx, glossary: nodes.document) -> Iterator[dict[str, Any]]:
    """Each row's English and Chinese names, and the section that it links to."""
    for row in glossary.findall(nodes.row):
        for link, url in _links(app, row[0]):
            yield {"names": [*_text(link).split(", "), *_text(row[1]).split("，")], "url": url}


def _equations(app: Sphinx, page: str, doctree: nodes.document) -> Iterator[dict[str, Any]]:
    """The page's own numbered formulas, and the rows that lead from a textbook's to a section."""
    for formula in doctree.findall(nodes.math_block):
        if "tag" in formula and formula["ids"]:  # on a sheet it has no address
            yield {"numbers": [formula["tag"]], **_place(app, page, formula)}
    for row in doctree.findall(nodes.row) if page == textbooks.PAGE else ():
        for link, url in _links(app, row[-1]):
            ours = re.search(r"\((\d\.\d+)\)", _text(row[-1]))
            yield {
                "numbers": textbooks.equations(_text(row[0])),
                "url": url,
                "title": _text(link),
                "text": _text(row[1]),
                "ours": ours and ours[1],
                "table": _place(app, page, row),
            }


def _place(app: Sphinx, page: str, node: nodes.Element) -> dict[str, str]:
    """The title of the node's section, and the address of the node, or else of that section."""
    section, *_ = traverse_parent(node, nodes.section)
    url = f"{app.builder.get_target_uri(page)}#{(node['ids'] or section['ids'])[0]}"
    return {"url": url, "title": _text(*section[0].children)}


def _links(app: Sphinx, cell: nodes.Node) -> Iterator[tuple[nodes.Node, str]]:
    """Each link to a section, with its address."""
    for link in cell.findall(addnodes.pending_xref):
        if "page" in link:
            yield link, f"{app.builder.get_target_uri(link['page'])}#{link['reftarget']}"
