"""Fills the gaps of a Markdown template with numbers, and turns it into HTML."""

import functools
import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

_GAP = re.compile(r"\[\[(\w+)((?:\.\d+)*)(?::(\S+?)|\? ((?:(?!\[\[).)*?))?\]\]", re.S)
_OR = re.compile(r"(?:^| )//(?: |$)")  # between wordings, any of which may be empty
_TEX = LatexToMathML(fancy_error=False)


def gaps(template: str) -> set[str]:
    """The names that a template uses."""
    return set(re.findall(r"\[\[(\w+)", template))


def filled(template: str, values: Mapping[str, Any]) -> str:
    """The template with every gap filled, the inner ones first."""

    def fill(gap: re.Match[str]) -> str:
        name, indices, form, wordings = gap.groups()
        try:
            value = np.asarray(values[name])[tuple(map(int, indices.split(".")[1:]))]
            return _OR.split(wordings)[int(value)] if wordings else written(value, form)
        except (KeyError, IndexError):
            raise ValueError(f"the function returns nothing for the gap {gap[0]}") from None

    while _GAP.search(template):
        template = _GAP.sub(fill, template)
    if broken := re.search(r"\[\[.{0,30}", template):
        raise ValueError(f"this is not a gap: {broken[0]}")
    return template


def written(value: Any, form: str | None = None) -> str:
    """A NumPy scalar or array as TeX. A plain number reads the same outside a formula."""
    if value.ndim == 0:
        return _scalar(value.item(), form)
    if value.ndim == 2 or form == "column":
        rows = value.reshape(len(value), -1)
        each = None if form == "column" else form
        body = r" \\ ".join(" & ".join(written(entry, each) for entry in row) for row in rows)
        return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
    if form == "sum":
        return " ".join(written(entry, "+") for entry in value).removeprefix("+ ")
    if form == "list":
        return ", ".join(written(entry) for entry in value)
    return f"({', '.join(written(entry, form) for entry in value)})"


def _scalar(value: float | str, form: str | None) -> str:
    if isinstance(value, str):
        return value
    value = round(value, 12)
    sign, size = "−" * (value < 0), abs(value)
    if form is None:
        return sign + _digits(size)
    if form == "()":
        return f"(−{_digits(size)})" if sign else _digits(size)
    if form == "+":
        return f"{sign or '+'} {_digits(size)}"
    if form == "%":
        return rf"{sign}{_digits(round(100 * size, 10))}\%"
    if form == "/":
        top, bottom = Fraction(size).limit_denominator(10_000).as_integer_ratio()
        if abs(top / bottom - size) > 1e-11:
            raise ValueError(f"{value} is no simple fraction")
        return f"{sign}{top}" if bottom == 1 else rf"{sign}\tfrac{{{top}}}{{{bottom}}}"
    raise ValueError(f"a gap has no form {form!r}; use (), +, %, /, column, list or sum")


def _digits(size: float) -> str:
    """Whole numbers in full, and others to four significant digits."""
    if size == round(size) or size >= 1000:
        return str(round(size))
    return re.sub(r"e-0?(\d+)", r" \\times 10^{-\1}", f"{size:.4g}")


@functools.cache
def mathml(tex: str, displayed: bool) -> str:
    try:
        return _TEX.convert_with_local_state(tex, displaystyle=displayed)
    except LatexError as error:
        raise ValueError(f"{error}, in the formula: {tex}") from None


# MathML needs no script, so the same text shows on the site, in a widget and in a one-file paper.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(dollarmath_plugin, renderer=lambda tex, how: mathml(tex, how["display_mode"]))
_BEFORE_PUNCTUATION = re.compile(r'<span class="math inline">((?:(?!</span>).)*)</span>([.,;:?)]*)')


def html(markdown: str, inline: bool = False) -> str:
    """On one line, so that Markdown round it leaves it alone. A formula keeps its comma."""
    text = (_MARKDOWN.renderInline if inline else _MARKDOWN.render)(markdown).replace("\n", " ")
    text = _BEFORE_PUNCTUATION.sub(r'<span class="drill-inline">\1\2</span>', text)
    return text.replace('class="math block"', 'class="drill-formula"').strip()


def headings(markdown: str) -> list[str]:
    """The text of each heading, as it is written."""
    tokens = _MARKDOWN.parse(markdown)
    return [text.content for tag, text in pairwise(tokens) if tag.type == "heading_open"]
