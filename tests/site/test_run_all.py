"""An exercise notebook under JupyterLab's "Run All"."""

import nbformat
import pytest
from playwright.sync_api import expect

from coursekit.exercises import copies, markers
from coursekit.exercises.masters import parse
from tests.coursekit.exercises.example import example_master
from tools import lab

pytestmark = pytest.mark.slow


def test_run_all_goes_past_a_skipped_exercise_and_keeps_no_stale_pass(chromium, tmp_path):
    master, path = example_master(), tmp_path / "spread-exercises.ipynb"
    notebook = copies.blank(master)
    cells = {cell.id: cell for cell in notebook.cells}
    for exercise in parse(master).exercises[1:]:
        if exercise.check:
            cells[f"{exercise.id}--answer"].source = markers.unmarked(exercise.answer)
    nbformat.write(notebook, path)
    with lab.running(chromium, path) as page:
        summary = page.locator(".jp-OutputArea-output", has_text="of 3 checks")
        expect(summary).to_contain_text("Passed 2 of 3", timeout=60_000)
        expect(page.locator(".jp-OutputArea-output", has_text="All checks passed")).to_have_count(2)

        # The kernel still holds the right answer, which this cell no longer gives.
        page.evaluate(
            "i => jupyterapp.shell.currentWidget.model.cells.get(i).sharedModel.setSource('x = (')",
            notebook.cells.index(cells["widest--answer"]),
        )
        lab.command(page, "notebook:run-all-cells")
        expect(summary).to_contain_text("Passed 1 of 3", timeout=60_000)
        expect(summary).to_contain_text("widest not yet: its answer cell ended in an error")
