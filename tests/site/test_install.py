"""The course, installed in new environments outside the checkout. These tests download packages."""

import filecmp
import os
import subprocess
import sys
import zipfile

import pytest

from coursekit import course
from coursekit.content.files import files_under

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not os.environ.get("CI"), reason="downloads packages; set CI=true to run it"
    ),
]

# Runs notebooks through a kernel, with nothing but what ipykernel brings.
RUN = """
import json, os, sys
from jupyter_client.manager import run_kernel
for name in sys.argv[1:]:
    with run_kernel(cwd=os.path.dirname(name) or None) as kernel:
        for cell in json.load(open(name, encoding="utf-8"))["cells"]:
            if cell["cell_type"] == "code":
                reply = kernel.execute_interactive("".join(cell["source"]), output_hook=id)
                assert reply["content"]["status"] == "ok", (name, reply["content"])
"""
# The checkout's own build draws every chapter; a page of each kind shows that a copy builds.
SHORT_TOC = """\
format: jb-book
root: chapters/index
chapters:
- file: chapters/exercises/lda
- file: chapters/practice/lda
- file: chapters/appendix/reference
"""


def run(*command, cwd=None, **variables):
    # As for a reader: no checkout in reach, warnings are not errors, and modules are compiled once.
    unset = dict.fromkeys(("PYTHONPATH", "PYTHONWARNINGS", "PYTHONDONTWRITEBYTECODE"), "")
    env = os.environ | unset | variables
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-8000:] + result.stderr[-3000:]


def pip(programs, *requirements):
    run(programs / "pip", "install", "--no-compile", *requirements)


def uv(programs, *requirements):
    """Much quicker than pip, which one of the tests still uses as a reader would."""
    run(sys.executable, "-m", "uv", "pip", "install", "--python", programs.parent, *requirements)


def environment(version, folder, install, *requirements):
    options = [] if install is pip else ["--without-pip"]
    run(f"python{version}", "-m", "venv", *options, folder / "env")
    install(folder / "env/bin", *requirements)
    return folder / "env/bin"


def copied(version, folder, install, url):
    """The programs of a base install, and the course that it has written out."""
    programs = environment(version, folder, install, url, "ipykernel")
    run(programs / "coursekit", "copy", "course", cwd=folder)
    return programs, folder / "course"


def test_an_install_from_git_runs_a_copy_and_sets_an_exam(tmp_path):
    # The pip of Python 3.11 takes "name[extra] @ URL" only if the URL has a host.
    url = course.ROOT.as_uri().replace("file://", "git+file://localhost")
    programs, copy = copied("3.11", tmp_path, pip, url)
    notebooks = "index.ipynb", "exercises/lda.ipynb", "practice/lda.ipynb"
    run(programs / "python", "-c", RUN, *notebooks, cwd=copy / "chapters")
    run(programs / "coursekit", "exam", "svm", "--seed", "spring", "--out", "exam", cwd=tmp_path)
    assert (tmp_path / "exam/key-1.html").exists()


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "uv", "build", "--wheel", "--out-dir", folder, course.ROOT)
    url = next(folder.glob("*.whl")).as_uri()
    return url, *copied("3.13", folder, uv, url)


def notebooks_in(book):
    """Those that need only the base install."""
    names = [name for name in files_under(book / "chapters") if name.endswith(".ipynb")]
    return [name for name in names if not name.endswith("/scikit_learn.ipynb")]


@pytest.mark.nbval_of(notebooks=notebooks_in(course.ROOT))
def test_on_a_wheels_base_install_every_notebook_prints_what_it_stores(from_wheel, tmp_path):
    _, programs, copy = from_wheel
    notebooks = notebooks_in(copy)
    assert len(notebooks) == 3 * len(course.CHAPTERS) + 3
    assert notebooks == notebooks_in(course.ROOT)
    assert filecmp.cmpfiles(copy, course.ROOT, notebooks, shallow=False)[0] == notebooks
    assert (copy / "docs/writing-exercises.md").exists()
    run(programs / "python", "-m", "ipykernel", "install", "--name=wheel", f"--prefix={tmp_path}")
    run(
        *(sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-kernel-name=wheel", *notebooks),
        cwd=copy,
        JUPYTER_PATH=str(tmp_path / "share/jupyter"),
        PYTHONWARNINGS="error::RuntimeWarning",
    )


def test_a_wheel_builds_a_copy_with_the_book_extra(from_wheel):
    url, programs, copy = from_wheel
    uv(programs, f"classical-ml-course[book] @ {url}")
    (copy / "_toc.yml").write_text(SHORT_TOC)
    run(programs / "jupyter-book", "build", ".", cwd=copy)
    assert 'class="explorer"' in (copy / "_build/html/chapters/index.html").read_text("utf-8")
    assert (copy / "_build/html/classical-ml-course.zip").exists()


def test_the_sites_download_is_all_that_a_reader_needs(built, tmp_path):
    with zipfile.ZipFile(built / "classical-ml-course.zip") as archive:
        archive.extractall(tmp_path)
    folder = tmp_path / "classical-ml-course"
    programs = environment("3.13", tmp_path, uv, "-e", folder, "ipykernel")
    run(programs / "python", "-c", RUN, "index.ipynb", "capstone.ipynb", cwd=folder / "chapters")
