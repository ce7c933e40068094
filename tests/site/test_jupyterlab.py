import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from coursekit.course import ROOT
from tools import lab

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
