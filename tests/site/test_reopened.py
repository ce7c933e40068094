"""What a reader meets on opening a saved notebook in a new JupyterLab."""

import nbformat
import pytest
from nbformat import v4
from playwright.sync_api import expect

from tools import lab

pytestmark = pytest.mark.slow

FIGURE = '''\
from coursekit.figures import Slider, explore
@explore("A line", k=Slider("k", [1, 2]))
def line(ax, k):
    """A line of slope k."""
    ax.plot([0, 1], [0, k])
'''
BUTTON = """\
from ipywidgets import Button
from coursekit.interactive.host import show_widget
show_widget(Button(description="Any widget"))
"""


def test_advice_shows_for_as_long_as_a_widget_is_missing(chromium, tmp_path):
    path = tmp_path / "saved.ipynb"
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [v4.new_code_cell(FIGURE), v4.new_code_cell(BUTTON)]
    nbformat.write(v4.new_notebook(cells=cells, metadata=kernel), path)

    def shown(page):
        return page.get_by_text("run this cell again").locator("visible=true")

    with lab.running(chromium, path) as page:
        page.get_by_role("button", name="Any widget").wait_for()
        expect(shown(page)).to_have_count(0)
        lab.command(page, "docmanager:save")
    with lab.opened(chromium, path) as page:
        page.get_by_text("model not found").nth(1).wait_for()
        expect(shown(page)).to_have_count(2)
        lab.command(page, "notebook:run-all-cells")
        page.get_by_role("button", name="Any widget").wait_for()
        expect(page.locator(".explorer svg")).to_be_visible()
        expect(shown(page)).to_have_count(0)
