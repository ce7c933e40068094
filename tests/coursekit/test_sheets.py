"""Formula sheets and equation numbers, on a course of a few lines."""

import nbformat
import pytest
from nbformat import v4

from coursekit import course
from coursekit.content import sheets
from tools import renumber


def write(path, *texts):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(v4.new_notebook(cells=list(map(v4.new_markdown_cell, texts))), path)


def test_a_sheet_has_the_boxed_results_and_the_mistakes_each_linked_to_its_section(tmp_path):
    write(
        tmp_path / "lda.ipynb",
        "## One way\n\n> **Mistake.** See [that](svm.ipynb#A) and [this](#Two).\n\nProse.",
        "### Two\n\n> **Lemma (minor).** $x$\n\n> **Result (main).** If so,\n> $$\\boxed{y}$$",
    )
    sheet = tmp_path / "sheets/lda.md"
    text = sheets.filled("<!-- formula sheet -->", sheet)
    assert text.split("\n\n")[1:-1] == [
        "## Results",
        "> **[Result (main).](../lda.ipynb#Two)** If so,\n> $$\\boxed{y}$$",
        "## Mistakes to avoid",
        "> **[Mistake.](../lda.ipynb#One-way)** "
        "See [that](../svm.ipynb#A) and [this](../lda.ipynb#Two).",
    ]
    assert sheets.filled(text, sheet) == text


def test_renumbering_follows_each_reference_and_leaves_other_numbers(tmp_path):
    folder = tmp_path / "chapters"
    for chapter in course.CHAPTERS:
        write(folder / f"{chapter}.ipynb", "By (4.1) and (4.new), not f(4.1) or 4.1.")
    write(folder / "lda.ipynb", r"$$a \tag{4.new}$$ $$b \tag{4.1}$$")
    renumber.renumber(folder)
    lda, svm = (nbformat.read(folder / f"{c}.ipynb", 4).cells[0].source for c in ("lda", "svm"))
    assert lda == r"$$a \tag{4.1}$$ $$b \tag{4.2}$$"
    assert svm == "By (4.2) and (4.1), not f(4.1) or 4.1."

    write(folder / "lda.ipynb", r"$$a \tag{4.1}$$ $$b \tag{4.1}$$")
    with pytest.raises(ValueError, match=r"uses the tag 4\.1 again"):
        renumber.renumber(folder)


def test_a_sheet_reads_markdown_and_not_what_looks_like_it(tmp_path):
    write(
        tmp_path / "lda.ipynb",
        "## Real\n\n```python\nx = 1\n\n# A comment\n\n> **Mistake.** In code.\n```",
        "> **Lemma.** Write `\\boxed{x}`.\n\n>",
        "Prose.\n> **Result (`a**b`).** $[0, 1](x)$ and [far](https://example.org).\n>\n"
        "> $$\\boxed{y}$$",
    )
    text = sheets.filled("<!-- formula sheet -->", tmp_path / "sheets/lda.md")
    assert text.split("\n\n")[1:-1] == [
        "## Results",
        "> **[Result (`a**b`).](../lda.ipynb#Real)** $[0, 1](x)$ and [far](https://example.org).\n"
        ">\n> $$\\boxed{y}$$",
    ]
