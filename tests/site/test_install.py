"""The course, installed in new environments outside the checkout. These tests download packages."""

import os
import subprocess
import sys
import zipfile

import pytest

from coursekit import course

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not os.environ.get("CI"), reason="downloads packages; set CI=true to run it"
    ),
]

# Runs notebooks through a kernel, with nothing but what ipykernel brings.
RUN = """
import json, sys
from jupyter_client.manager import run_kernel
for name in sys.argv[1:]:
    with run_kernel() as kernel:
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
- file: chapters/appendix/reference
"""


def run(*command, cwd=None):
    quiet = {key: value for key, value in os.environ.items() if key != "PYTHONWARNINGS"}
    result = subprocess.run(command, cwd=cwd, env=quiet, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]


def environment(version, folder, *requirements):
    run(f"python{version}", "-m", "venv", folder / "env")
    run(folder / "env/bin/pip", "install", "--no-compile", *requirements)
    return folder / "env/bin"


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, course.ROOT)
    return next(folder.glob("*.whl")).as_uri()


def git_url(folder):
    # The pip of Python 3.11 takes "name[extra] @ URL" only if the URL has a host.
    return course.ROOT.as_uri().replace("file://", "git+file://localhost")


@pytest.mark.parametrize(("version", "source"), [("3.11", git_url), ("3.13", wheel)])
def test_a_copy_runs_with_the_base_install_and_builds_with_the_book_extra(
    tmp_path, version, source
):
    url, copy = source(tmp_path), tmp_path / "course"
    programs = environment(version, tmp_path, url, "ipykernel")
    run(programs / "coursekit", "copy", copy, cwd=tmp_path)
    notebooks = sorted(copy.rglob("*.ipynb"))
    assert len(notebooks) == 2 * len(course.CHAPTERS) + 3
    run(programs / "python", "-c", RUN, *notebooks, cwd=copy)

    run(programs / "pip", "install", "--no-compile", f"classical-ml-course[book] @ {url}")
    (copy / "_toc.yml").write_text(SHORT_TOC)
    run(programs / "jupyter-book", "build", ".", cwd=copy)
    assert 'class="explorer"' in (copy / "_build/html/chapters/index.html").read_text("utf-8")
    assert (copy / "_build/html/classical-ml-course.zip").exists()


def test_the_sites_download_is_all_that_a_reader_needs(built, tmp_path):
    with zipfile.ZipFile(built / "classical-ml-course.zip") as archive:
        archive.extractall(tmp_path)
    folder = tmp_path / "classical-ml-course"
    programs = environment("3.13", tmp_path, "-e", folder, "ipykernel")
    run(programs / "python", "-c", RUN, "index.ipynb", "capstone.ipynb", cwd=folder / "chapters")
