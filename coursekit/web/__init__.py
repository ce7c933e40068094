"""Every script, style and template, in a folder for each feature, and how Python reads them.

The scripts are ES modules. A page opened from a file cannot import one, so `bundles/` holds them
joined, and `python -m tools.scripts bundle` writes it.
"""

import re
from base64 import b64encode
from pathlib import Path

import jinja2
from markupsafe import Markup

FOLDER = Path(__file__).parent


def _on_one_line(name: str) -> str:
    """A template without its layout, so that Markdown round the HTML leaves it alone."""
    text = (FOLDER / name).read_text(encoding="utf-8").strip()
    return re.sub(r"\n\s*", " ", re.sub(r"(>|[%#]\})\n\s*(?=<|\{[%#])", r"\1", text))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FunctionLoader(_on_one_line), autoescape=True, undefined=jinja2.StrictUndefined
)


def render(template: str, /, **values: object) -> Markup:
    """Fill a template, such as "drills/box.html". A value stays text, unless it is `Markup`."""
    return Markup(_TEMPLATES.get_template(template).render(values))


def standalone(*names: str) -> str:
    """Scripts or styles as one text that needs no other file, for a widget or a paper."""
    return "\n".join(_with_fonts(FOLDER / name) for name in names)


def _with_fonts(path: Path) -> str:
    def font(link: re.Match[str]) -> str:
        data = b64encode((path.parent / link[1]).read_bytes()).decode()
        return f"url(data:font/woff2;base64,{data})"

    return re.sub(r"url\(([\w-]+\.woff2)\)", font, path.read_text(encoding="utf-8"))
