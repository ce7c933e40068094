import copy
import re

import pytest
from nbformat import v4

from coursekit.exercises import copies, markers
from coursekit.exercises.masters import with_seed


def edited(notebook, *changes):
    for old, new in changes:
        cell = next(cell for cell in notebook.cells if old in cell.source)
        cell.source = cell.source.replace(old, new)
    return notebook


def sources(notebook):
    return {cell.id: cell.source for cell in notebook.cells}


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        ("### BEGIN HIDDEN TEST", "### END HIDDEN TEST"),
        ("### BEGIN HIDEN TESTS", "### END HIDEN TESTS"),
        ("# begin hidden tests", "# end hidden tests"),
        ("### BEGIN  HIDDEN TESTS", "### END  HIDDEN TESTS"),
        ("### BEGIN_HIDDEN_TESTS", "### END_HIDDEN_TESTS"),
        ("### BEGINHIDDENTESTS", "### ENDHIDDENTESTS"),
        ("### START HIDDEN TESTS", "### STOP HIDDEN TESTS"),
        ("### BEGIN SECRET TESTS", "### END SECRET TESTS"),
        ("### HIDDEN TESTS", ""),
        ("### BEGIN HIDDEN TESTS", ""),
        ("", "### END HIDDEN TESTS"),
        ("### BEGIN HIDDEN TESTS", "### END SOLUTION"),
    ],
)
def test_a_faulty_marker_is_refused(example, begin, end):
    edited(example, ("### BEGIN HIDDEN TESTS", begin), ("### END HIDDEN TESTS", end))
    with pytest.raises(ValueError, match="The scatter matrix.*(misspelt|###)"):
        copies.blank(example)


@pytest.mark.parametrize(
    "line",
    ["# the solution", "# dual solution", "# hidden layer", "## Solution", r"\end{solution}"],
)
def test_an_ordinary_comment_is_no_marker(line):
    assert markers.regions(line) == set()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("### Solution", "### Soluton", "the cells must be"),
        ("### Wrong answer", "### Wrong anwser", "the cells must be"),
        ("### Hint", "### Hints", "the cells must be"),
        ("Expand the square.", "Expand.\n\n### Solution\n\nSecret", "cell of its own"),
        ("Expand the square.", "Expand.\n\n### Soluton\n\nSecret", "unexpected heading"),
        ("## The mean is nearest", "##The mean is nearest", "the cells must be"),
        ("`widest` · code", "`scatter` · code", "two exercises have the ID"),
        ("`nearest` · derivation", "`nearest` · code", "needs an answer cell"),
        ("easy · 2 points", "simple · 2 points", "under the title"),
        ('SEED = "book"', "", "SEED"),
    ],
)
def test_a_faulty_master_is_refused(example, old, new, message):
    with pytest.raises(ValueError, match=message):
        copies.for_site(edited(example, (old, new)))


def test_the_site_folds_hints_and_solutions_and_shows_what_an_answer_prints(example):
    answer = next(cell for cell in example.cells if "print(" in cell.source)
    answer.outputs = [v4.new_output("stream", text="4.2000\n")]
    before = copy.deepcopy(example)
    page = sources(copies.for_site(example))
    assert example == before
    assert page["widest--hint"].startswith('<details class="hint"><summary>Hint</summary>\n\n')
    assert "eigvalsh" in page["widest--solution"] and "eigvalsh" not in page["widest--answer"]
    assert page["widest--solution"].endswith("```text\n4.2000\n```\n\n</details>")
    assert len(re.findall("^## ", "\n".join(page.values()), flags=re.M)) == 4


def test_the_blank_copy_has_stubs_and_no_links_into_the_book(example):
    links = "[the chapter](../lda.ipynb#j) and [this](https://example.org/a.ipynb)"
    blank = sources(copies.blank(edited(example, ("Expand the square", links))))
    assert "the chapter and [this](https://example.org/a.ipynb)" in blank["variances--hint"]
    assert blank["scatter--answer"].endswith(
        "    # YOUR CODE HERE\n    raise NotImplementedError()"
    )
    assert blank["nearest--written"] == "YOUR ANSWER HERE"


def test_the_instructors_copy_gives_each_part_its_points(example):
    source = copies.for_instructor(example)
    roles = [cell.metadata.nbgrader for cell in source.cells]
    points = {role.grade_id: role.points for role in roles if role.grade}
    assert points.items() >= {"widest": 3, "variances--written": 2, "variances": 1}.items()


def test_any_text_serves_as_a_seed():
    seed, namespace = 'a "秋" \\1\n', {}
    exec(with_seed("SEED = None", seed), namespace)
    assert namespace["SEED"] == seed
