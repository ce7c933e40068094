"""Matplotlib's SVG, made fit to stand inside a page: small, themeable and in reusable pieces."""

import io
import itertools
import re

from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from coursekit.interactive.palette import LIGHT

_VARIABLES = {colour: f"var(--{name})" for name, colour in LIGHT.items()} | {
    "#000000": "var(--ink)"
}
_TAG = re.compile(r"<[^>]+>")
_COLOUR = re.compile(r"#[0-9a-f]{6}\b")
_REFERENCE = re.compile(r'( id="|href="#|url\(#)')
_NOISE = re.compile(r"""font-family: [^;"]+;? ?|transform="rotate\(-?0 [^"]*"|xlink:""")
_MARKERS = re.compile(
    r'<use (href="[^"]*") x="[^"]*" y="[^"]*" (style="[^"]*")/>'
    r'(?:<use \1 x="[^"]*" y="[^"]*" \2/>){3,}'
)
_PLACE = re.compile(r' x="([^"]*)" y="([^"]*)"')
_DIGITS = re.compile(r"(?<=\d\d\.\d)\d+|(?<=\.\d\d)\d+")


def pieces(figure: Figure, prefix: str) -> tuple[str, ...]:
    """The figure as inline SVG, cut before each artist so that frames can share unchanged ones.

    Ids are global to a page, so each is given `prefix`.
    """

    def tidy(match: re.Match[str]) -> str:
        tag = match[0]
        if tag.startswith("<g id="):
            return "\0<g>"
        tag = _REFERENCE.sub(rf"\g<1>{prefix}", _NOISE.sub("", " ".join(tag.split())))
        if tag.startswith("<image"):  # its transform magnifies any rounding
            return tag
        return _DIGITS.sub("", _COLOUR.sub(lambda c: _VARIABLES.get(c[0], c[0]), tag))

    def stamp(run: re.Match[str]) -> str:
        """Many markers as the corners of one unseen line: a browser pays for each element."""
        name, corners = f"{prefix}r{next(runs)}", " ".join(map(",".join, _PLACE.findall(run[0])))
        ends = " ".join(f'marker-{end}="url(#{name})"' for end in ("start", "mid", "end"))
        return (
            f'<marker id="{name}" markerUnits="userSpaceOnUse" overflow="visible">'
            f'<use {run[1]} {run[2]}/></marker><polyline points="{corners}" fill="none" {ends}/>'
        )

    buffer, runs = io.StringIO(), itertools.count()
    FigureCanvasSVG(figure).print_svg(buffer)
    document = buffer.getvalue()
    # What comes before the first group includes a style sheet that would reach the whole page.
    body = _TAG.sub(tidy, re.sub(r">\n\s*<", "><", document[document.index("<g id=") :]))
    body = _MARKERS.sub(stamp, body)
    width, height = figure.get_size_inches() * 72
    return (f'<svg viewBox="0 0 {width:g} {height:g}" aria-hidden="true">', *body.split("\0")[1:])
