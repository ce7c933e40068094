"""From an author's two cells to variants."""

import numpy as np
import pytest

from coursekit.drills import _live, _notebook, _questions, prose

VALUES = dict(x=-2 / 3, n=12345, tiny=1.5e-7, v=np.array([1, -2, 3]), S=np.eye(2), k=1)


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("[[x]] [[n]] [[tiny]]", r"−0.6667 12345 1.5 \times 10^{-7}"),
        ("[[x:()]] [[n:+]] [[x:%]] [[x:/]]", r"(−0.6667) + 12345 −66.67\% −\tfrac{2}{3}"),
        ("[[v]]; [[v:list]]; [[v:sum]]; [[v.1]]", "(1, −2, 3); 1, −2, 3; 1 − 2 + 3; −2"),
        ("[[S]]", r"\begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix}"),
        ("[[k? none // all [[n]] of them]]", "all 12345 of them"),
    ],
)
def test_gaps_are_filled(template, text):
    assert prose.filled(template, VALUES) == text


def test_variants_differ_repeat_with_their_seed_and_tell_a_slip_from_the_answer(practice):
    (drill,) = _notebook.load(practice())
    drawn = [tuple(numbers["x"]) for numbers in drill.stored()]
    assert len(set(drawn)) == 30
    assert drawn == [tuple(numbers["x"]) for numbers in drill.stored()]
    stream = drill.numbers("many")
    assert all(next(stream)["total"] != 0 for _ in range(300))  # the sum would be the mean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def mean", "def average", "no cell with the ID drill-average"),
        ("\n---\n", "\n", "between lines of ---"),
        ("- `sign` It", "* sign It", "no answer, slip or option"),
        ("`sign`", "`side`", r"differ in \['side', 'sign'\]"),
        ("`total`", "`sum`", r"no words for \['total'\]"),
        ("[[x:sum]]", "[[y]]", r"mean: .* nothing for the gap \[\[y\]\]"),
        ("[[x:sum]]", "[[x:row]]", "no form 'row'"),
        ("/ 3 =", r"\nosuch", "in the formula"),
        ("Number(x.mean(),", "Number(float('nan'),", "must be a finite"),
        ("total=x.sum())", "total=x)", "shaped like its answer"),
        ("-9, 10", "1, 3", "no more than 8 different questions"),
    ],
)
def test_an_authors_mistake_is_named(practice, old, new, message):
    with pytest.raises(ValueError, match=message):
        (drill,) = _notebook.load(practice(old, new))
        drill.variant(drill.stored()[0])


def test_a_widget_goes_round_again_when_it_has_set_every_question(practice):
    widget = _live.LiveDrill(*_notebook.load(practice("-9, 10, 3", "1, 3, 1 + 1")))
    seen = []
    for _ in range(5):
        seen.append(widget.variant["task"])
        widget.renew()
    assert len(set(seen[:4])) == len(set(seen)) == 4


@pytest.mark.parametrize("reasons", ["1. ✓ Yes.\n2. ✓ Also.", "1. ✗ No.\n2. ✗ No.", "1. ✓ Yes."])
def test_a_question_needs_one_right_option_and_a_reason_for_each(reasons):
    cell = f"Which?\n\n1. This\n2. That\n\n<details>\n<summary>A</summary>\n\n{reasons}\n</details>"
    with pytest.raises(ValueError, match="question-which needs"):
        _questions._parse("which", "A section", cell)
