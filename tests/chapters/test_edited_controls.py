"""A reader may give a figure's control other values."""

import nbformat
import pytest

from coursekit import course, figures
from coursekit.figures import _display


def edited(monkeypatch, name, old, new):
    """The live figure of the cell that has `old`, run with `new` in its place."""
    shown = []

    def explore(*args, **kwargs):  # draws the edited figure alone
        return _display.explore(*args, **kwargs) if old in cell.source else lambda draw: draw

    monkeypatch.setattr(figures, "explore", explore)
    monkeypatch.setattr(_display, "display", shown.append)
    monkeypatch.setattr(_display, "show_widget", shown.append, raising=False)
    namespace = {}
    for cell in nbformat.read(course.ROOT / "chapters" / f"{name}.ipynb", as_version=4).cells:
        if cell.cell_type == "code":
            exec(cell.source.replace(old, new), namespace)
            if old in cell.source:
                return shown[-1]
    pytest.fail(f"{name} no longer has {old!r}")


def test_the_angles_of_omega_stay_in_order(monkeypatch):
    figure = edited(monkeypatch, "lda", "range(0, 181, 3)", "range(0, 181, 10)")
    angles = figure.explorer.controls["theta"].values
    assert len(angles) > 19
    assert angles == sorted(angles)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("index", 'γ", gammas', 'γ", [0.01, 2, 500]'),
        ("index", "np.logspace(-1.5, 2, 22)", "[5, 0.1, 1]"),
        ("lda", '"features d", sizes', '"features d", [3, 41]'),
        ("lda", '"shrinkage s", shrinkages', '"shrinkage s", [0.2, 0.5]'),
        ("lda", "range(5, 96, 5)", "range(25, 76, 25)"),
    ],
)
def test_a_figure_draws_at_other_values(monkeypatch, name, old, new):
    figure = edited(monkeypatch, name, old, new)
    for slider in figure.inputs:
        for end in (0, len(slider.options) - 1):
            slider.index = end
            assert figure.error is None
