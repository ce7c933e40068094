"""Writes a playground into its page, with the parts that a notebook has no need of."""

from html import escape
from typing import Any

from sphinx.application import Sphinx

from coursekit.book._exercises import code_box
from coursekit.book._figures import playground


def setup(app: Sphinx) -> None:
    app.add_node(playground, html=(_open, _close))
    app.add_css_file("playground.css")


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
