import re
import sys
from importlib import import_module

import nbformat
import pytest

from coursekit import course
from coursekit.cli import main
from coursekit.content import reference
from coursekit.exercises.masters import parse
from mlcore import lda


def test_copy_writes_the_course_and_keeps_edits(tmp_path, capsys):
    folder = tmp_path / "my course 课程"
    assert main(["copy", str(folder)]) == 0
    assert {path.name for path in folder.iterdir()} == {
        "_config.yml",
        "_toc.yml",
        "chapters",
        "docs",
    }
    edited, deleted = (
        folder / "chapters" / "svm.ipynb",
        folder / "chapters" / "exercises" / "lda.ipynb",
    )
    edited.write_text("mine")
    deleted.unlink()
    assert main(["copy", str(folder)]) == 0
    assert edited.read_text() == "mine"
    assert deleted.read_bytes() == (course.ROOT / deleted.relative_to(folder)).read_bytes()
    assert "Kept your chapters/svm.ipynb" in capsys.readouterr().out


def test_copy_onto_a_file_says_so(tmp_path, capsys):
    (tmp_path / "taken").write_text("mine")
    assert main(["copy", str(tmp_path / "taken")]) == 1
    assert "taken" in capsys.readouterr().err
    assert (tmp_path / "taken").read_text() == "mine"


@pytest.fixture(scope="module")
def copied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copied")
    course.copy(folder)
    return folder / "chapters"


@pytest.mark.parametrize("chapter", course.CHAPTERS)
def test_a_copy_has_blank_exercises_that_link_to_the_chapter_and_the_solutions(copied, chapter):
    folder = copied / "exercises"
    opening = nbformat.read(folder / f"{chapter}-exercises.ipynb", 4).cells[0].source
    text, solutions = (folder / link for link in re.findall(r"\]\((.*?)\)", opening))
    assert text.samefile(copied / f"{chapter}.ipynb")
    shown = "\n".join(cell.source for cell in nbformat.read(solutions, 4).cells)
    exercises = parse(nbformat.read(folder / f"{chapter}.ipynb", 4)).exercises
    assert shown.count("<summary>Solution</summary>") == len(exercises)
    assert not re.search("(BEGIN|END) (SOLUTION|HIDDEN)|Wrong answer", shown)


def test_a_copy_has_the_reference(copied):
    text = (copied / "appendix" / "reference.md").read_text(encoding="utf-8")
    for name in reference.modules():
        section = text.partition(f"\n## {name.removeprefix('mlcore.')}\n")[2].partition("\n## ")[0]
        assert set(import_module(name).__all__) <= set(re.findall(r"^\w+", section, re.M)), name
    assert f"\nLDA.predict(X)\n    {lda.LDA.predict.__doc__.splitlines()[0]}" in text
    assert " at 0x" not in text


def test_a_copy_has_every_page_of_the_manual_that_the_course_points_to(copied):
    sources = [*course.ROOT.glob("coursekit/**/*.py"), *copied.rglob("*.*")]
    texts = "\n".join(path.read_text(encoding="utf-8") for path in sources)
    pages = set(re.findall(r"\bdocs/[\w-]+\.md", texts))
    assert "docs/writing-drills.md" in pages
    assert [page for page in pages if not (copied.parent / page).is_file()] == []


def test_copying_again_changes_nothing(copied):
    assert course.copy(copied.parent) == ([], [])


def test_the_course_is_copied_without_jupyter(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "nbformat", None)
    assert "chapters/exercises/lda.ipynb" in course.copy(tmp_path)[0]
