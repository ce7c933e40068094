import shutil
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from coursekit.content.notebooks import METADATA
from coursekit.course import ROOT
from tools import lab, playing, site

pytestmark = pytest.mark.slow


def test_a_slider_redraws_its_figure_in_jupyterlab(chromium, tmp_path):
    notebook = Path(shutil.copy(ROOT / "chapters" / "svm.ipynb", tmp_path))
    with lab.running(chromium, notebook) as page:
        figure = page.locator(".explorer", has_text="Slide λ").first
        readout = figure.locator(".explorer-readout")
        before = readout.text_content()
        lab.drag(page, figure.locator(".slider-container .slider").first)
        expect(readout).not_to_have_text(before, timeout=60_000)
        expect(figure.locator("svg").first).to_be_visible()
        expect(page.locator(".explorer-error, [data-mime-type$='stderr']")).to_have_count(0)


@pytest.mark.oldest
def test_a_playground_is_live_in_jupyterlab(chromium, tmp_path):
    cells, path = site.playground_cells("playground"), tmp_path / "playground.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), path)
    with lab.running(chromium, path) as page:
        figure = page.locator("figure.playground[data-state=live]")
        points, first = figure.locator(".point"), playing.readout(figure)
        playing.reveal(figure)
        x, y = playing.centre(points.first)
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x - 40, y + 60, steps=20)
        page.mouse.up()
        assert playing.readout(figure) != first
        assert playing.centre(points.first) == pytest.approx((x - 40, y + 60), abs=2)

        page.keyboard.press("a")  # JupyterLab would insert a cell
        expect(points).to_have_count(41)
        expect(page.locator(".jp-Cell")).to_have_count(2)
        figure.locator("[data-part=preset]").select_option(label="The SVM chapter's three points")
        assert "w (0.5, 0.5) b −2" in playing.readout(figure)
        expect(page.get_by_text("run this cell again")).to_be_hidden()
