"""The reference: Sphinx's autodoc, on every public module's plain-text docstrings."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from coursekit.content.reference import PLACE, modules

_SECTION = """\
## {title}

```{{eval-rst}}
.. automodule:: {module}
   :members:
   :inherited-members: BaseException
   :no-value:
```
"""
_MARKUP = re.compile(
    r"(?P<block>(?:^    .*\n)+)|`(?P<code>[^`]+)`|(?P<emphasis>(?<!\S)\*\w[\w ]*\*(?!\w))"
    r"|(?P<list>:\n(?=- ))|[*_|\\]",
    re.M,
)


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("config-inited", _configure)
    app.connect("source-read", _list_modules)
    app.connect("autodoc-process-docstring", _from_plain_text)
    app.connect("autodoc-process-signature", _tidy_signature)
    app.connect("object-description-transform", _drop_alias)


def _configure(app: Sphinx, config: Config) -> None:
    config.autodoc_typehints = "none"  # the docstrings give the shapes
    config.toc_object_entries = config.html_domain_indices = False


def _list_modules(app: Sphinx, docname: str, source: list[str]) -> None:
    sections = [_SECTION.format(title=m.removeprefix("mlcore."), module=m) for m in modules()]
    source[0] = PLACE.sub("\n".join(sections), source[0])


def _from_plain_text(
    app: Sphinx, what: str, name: str, thing: Any, options: Any, lines: list[str]
) -> None:
    """Keep indented blocks, `code`, *emphasis* and lists. Any other mark is mathematics."""

    def translate(found: re.Match[str]) -> str:
        if found["block"]:
            return f"\n.. code-block:: text\n\n{found[0]}\n"
        if found["code"]:  # an escaped space lets it touch a neighbour, as in `sigma`²
            after = "" if found.string[found.end()].isspace() else "\\ "
            return f"\\ ``{found['code']}``{after}"
        if found["list"]:
            return ":\n\n"
        return found["emphasis"] or "\\" + found[0]

    if what == "data" and isinstance(thing, int | float):
        lines.insert(0, f"Equal to {thing}.")
    if name.partition(".")[0] in ("mlcore", "coursekit"):
        lines[:] = _MARKUP.sub(translate, "\n".join(lines) + "\n").split("\n")


def _tidy_signature(
    app: Sphinx, what: str, name: str, thing: Any, options: Any, signature: str | None, returns: Any
) -> tuple[str, Any] | None:
    """Name a default that is a function. Drop private fields, and a protocol's `*args`."""
    if not signature:
        return None
    signature = re.sub(r"<function (\w+)>", r"\1", signature)
    return re.sub(r", _\w+(=[^,)]*)?|^\(\*args, \*\*kwargs\)$", "", signature), returns


def _drop_alias(app: Sphinx, domain: str, kind: str, content: nodes.Element) -> None:
    """Autodoc spells out a type alias, which for arrays takes lines and says nothing."""
    if kind == "data":
        content[:] = [part for part in content.children if not part.astext().startswith("alias of")]
