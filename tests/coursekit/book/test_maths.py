"""A formula on one line, as search quotes it."""

from coursekit.book._maths import _mathjax

PLAIN = {
    r"\tfrac12\beta^2": "½β²",
    r"\frac1n\sum_i x_i": "(1/n)∑ᵢxᵢ",
    r"\frac{a+b}{c}d": "((a+b)/c)d",
    r"y = \frac{a}{b} + 1": "y = a/b+1",
    r"\ln\frac{p}{q}": "ln (p/q)",
    r"\frac{a}{b}^2": "(a/b)²",
    r"e^{\frac{a}{b}}": "e^(a/b)",
    r"\frac{\frac{a}{b}}{c}": "(a/b)/c",
    r"\binom{n}{k}": "(n, k)",
    r"\hat y_i": "ŷᵢ",
}


def test_a_fraction_keeps_its_meaning_beside_its_neighbours():
    written = _mathjax([(tex, False) for tex in PLAIN])
    assert [forms["plain"].replace("y\u0302", "ŷ") for forms in written] == list(PLAIN.values())
