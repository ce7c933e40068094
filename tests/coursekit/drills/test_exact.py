"""The exact forms of an exam's key."""

from math import log, sqrt

import numpy as np
import pytest

from coursekit.drills import Number
from coursekit.drills._exact import exact
from tests.coursekit.drills.marker import marks


@pytest.mark.parametrize(
    ("value", "tex"),
    [
        (2 / 9, r"\tfrac{2}{9} \approx 0.2222"),
        (-0.375, "−0.375"),
        (1618.0, "1618"),
        (5 / sqrt(13), r"\tfrac{5\sqrt{13}}{13} \approx 1.387"),
        (-sqrt(8), r"−2\sqrt{2} \approx −2.828"),
        (log(3 / 7), r"−\ln \tfrac{7}{3} \approx −0.8473"),
        (np.exp(-1.25), r"e^{−5/4} \approx 0.2865"),
        (np.pi, "3.142"),
        ([1 / 3, 2], r"(\tfrac{1}{3}, 2)"),
    ],
)
def test_a_value_is_written_as_a_marker_would(value, tex):
    assert exact(np.asarray(value)) == tex


def test_a_form_is_its_value_and_chance_gives_none():
    rng = np.random.default_rng(0)
    ratios = rng.integers(1, 60, 100) / rng.integers(2, 60, 100)
    values = np.r_[ratios, -np.sqrt(ratios), np.log(ratios)]
    forms = [exact(np.asarray(value)).partition(r" \approx")[0] for value in values]
    cases = [
        (Number(v, within=1e-9).key({}), [form]) for v, form in zip(values, forms, strict=True)
    ]
    assert {mark["result"] for mark in marks(cases)} == {"right"}
    assert [v for v in rng.lognormal(0, 3, 500) if "approx" in exact(np.asarray(v))] == []
