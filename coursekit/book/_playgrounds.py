"""Writes a playground into its page, with the parts that a notebook has no need of."""

import json
from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from coursekit.book import _assets
from coursekit.book._exercises import code_box
from coursekit.book._figures import playground


def setup(app: Sphinx) -> None:
    app.add_node(playground, html=(_open, _close))
    app.connect("doctree-read", _declare)


def _declare(app: Sphinx, doctree: nodes.document) -> None:
    page = app.env.docname
    for figure in doctree.findall(playground):
        _assets.declare(app, page, "python")
        _assets.declare(app, page, "playgrounds", page=page.rpartition("/")[2])
        if len(json.loads(figure["drawn"]["rules"])["panels"]) >= 3:
            _assets.declare(app, page, "wide")


def _open(writer: Any, figure: playground) -> None:
    still = figure["drawn"]
    writer.body.append(f"""<figure class="playground" id="playground-{still["name"]}"
 data-state="still" data-name="{still["name"]}" data-rules="{escape(still["rules"])}">
<figcaption class="explorer-caption"><span>Playground</span> {escape(still["caption"])}</figcaption>
<div class="playground-start"><button type="button" data-part="start">Start</button>
<span data-part="status" aria-live="polite">To move the points, turn on JavaScript.</span>
<progress aria-label="Loading Python" hidden></progress></div>
{still["html"]}
<div data-part="page-actions" hidden><button type="button" data-part="share">Copy link</button>
<button type="button" data-part="edit" aria-expanded="false">Edit the code</button></div>
<div class="code-box" data-part="code" hidden>{code_box(still["code"], "The playground's code")}
<div class="strip"><button type="button" data-part="run">Run the code</button>
<button type="button" data-part="restore">Restore the original</button></div>
<pre data-part="printed" hidden></pre></div>
<div class="explorer-notes">""")


def _close(writer: Any, figure: playground) -> None:
    writer.body.append("</div></figure>")
