import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from coursekit import course
from coursekit.cli import main
from coursekit.content import notebooks

pytestmark = pytest.mark.slow

IMPORTS = "import numpy as np\nfrom coursekit.figures import Slider, explore"
FIGURE = '@explore("Line", k=Slider("k", [1, 2]))\ndef line(ax, k):\n    ax.plot([0, k])'


def write(folder, *cells):
    path = folder / "page.ipynb"
    nbformat.write(new_notebook(cells=list(map(new_code_cell, cells))), path)
    return path


def test_refresh_keeps_print_and_clears_drawings(tmp_path):
    path = write(tmp_path, IMPORTS, "print(6 * 7)", FIGURE)
    assert main(["refresh", str(path)]) == 0
    notebook = nbformat.read(path, as_version=4)
    assert notebook.cells[1].outputs[0].text == "42\n"
    assert (notebook.cells[2].outputs, notebook.cells[2].execution_count) == ([], None)
    assert notebooks.faults(notebook) == []
    notebook.cells[1].update(outputs=[], execution_count=None)  # "Clear all outputs"
    assert notebooks.faults(notebook) == [
        "cell 2 has no execution count, so nbval would compare nothing in it"
    ]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [(f"print(1)\n{FIGURE}", "cell 2 draws"), ("x = np.log(0)", "divide by zero")],
)
def test_refresh_leaves_a_faulty_notebook_untouched(tmp_path, capsys, cell, cause):
    path = write(tmp_path, IMPORTS, cell)
    before = path.read_bytes()
    assert main(["refresh", str(path)]) == 1
    assert cause in capsys.readouterr().err
    assert path.read_bytes() == before


def test_nbval_goes_red_when_a_formula_is_broken(tmp_path):
    shutil.copytree(course.ROOT / "mlcore", tmp_path / "mlcore")
    shutil.copy(course.ROOT / "chapters" / "svm.ipynb", tmp_path)
    with open(tmp_path / "mlcore" / "svm.py", "a", encoding="utf-8") as svm:
        svm.write("\n_distance = distance\ndef distance(*args):\n    return 2 * _distance(*args)\n")
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-x", "--nbval", "--nbval-current-env", "svm.ipynb"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert "Cell outputs differ" in result.stdout or "AssertionError" in result.stdout
