"""What a reader types, through the page's own parser and marking."""

from math import e, exp, log, pi, sqrt

import numpy as np
import pytest

from coursekit.drills import Direction, Number, Percent, Pick
from tests.coursekit.drills.marker import marks

SPELLINGS = {
    5 / sqrt(13): ["5/sqrt(13)", "5/√13", "5 / √ 13", "5√13/13", "５／√１３", "5/SQRT（13）"],
    1.39: [
        "1.39",
        "1,39",
        "１．３９",
        "１，３９",
        "1。39",
        " = 1.39 ",
        "≈1.39.",
        "+1.39",
        "1.39\u200b",
    ],
    0.125: ["1、8"],
    2 * exp(-8): ["2e……-8", "2e^(-8)"],
    1 / sqrt(5): ["1/根号5", r"\frac{1}{\sqrt5}"],
    0.269: [",269"],
    1 / 3: ["0.333…", "0.33..."],
    -8.0: ["λ=-8", "x = −8", "lambda = -16/2 = -8"],
    0.375: ["3/8", "37.5%", "37,5 %", "３７．５％", ".375", "⅜", "3:8", "3÷8", "3.75e-1", "0,375"],
    log(2): ["ln 2", "ln2", "ln(2)", "Ln 2", "-ln(1/2)", "−ln 0,5"],
    log(2) / 3: ["ln 2/3", "(ln 2)/3"],
    -2.5: ["-2.5", "−2.5", "–2.5", "－２．５", "- 5/2", "-2½", "5/-2"],
    0.002: ["2e-3", "2E−3", "2×10^-3", "2x10^(-3)", "2·10⁻³", "2*10**-3"],
    exp(-2): ["exp(-2)", "e^-2", "e^{-2}", "1/e²", "e⁻²"],
    1 / (1 + e): ["1/(1+e)", "1/[1+exp 1]"],
    -9.0: ["-3^2", "-3²", "3(1-4)"],
    512.0: ["2^3^2", "2⁹"],
    3.0: ["log2(8)", "log₂ 8", "log_10(1000)", "6-2-1", "12/2/2"],
    2 * pi: ["2π", "2 pi"],
    1386.0: ["1,386", "1 386", "1386"],
    1.386: ["1,386"],
    1234567.5: ["1,234,567.5", "1 234 567,5"],
}
UNREADABLE = {
    "1/2√3": "Add brackets",
    "ln 3/7": "add brackets",
    "ln 1/2": "add brackets",
    "e^-5/4": "add brackets",
    "(1, 2) + 3": "one number",
    "log 2": "which logarithm",
    "1 1/2": "side by side",
    "(1+2": "not closed",
    "3/": "ends too soon",
    "1/0": "no finite value",
    "√-1": "no finite value",
    "1.2.3": "makes no sense",
    "two": "makes no sense",
    "constructor": "makes no sense",
    "(" * 5000: "too long",
}


def key(answer):
    return answer.key({name: f"<i>{name}</i>" for name in answer.slips})


def mark(answer, *texts):
    return marks([(key(answer), texts)])[0]


def test_numbers_are_read_as_people_write_them():
    cases = [(value, text) for value, texts in SPELLINGS.items() for text in texts]
    found = marks([(key(Number(value, within=1e-9)), [text]) for value, text in cases])
    assert [(c, m) for c, m in zip(cases, found, strict=True) if m["result"] != "right"] == []


def test_what_cannot_be_read_is_not_wrong_and_says_why():
    found = marks([(key(Number(1.5)), [text]) for text in UNREADABLE])
    for (text, why), result in zip(UNREADABLE.items(), found, strict=True):
        assert result["result"] == "unreadable", text
        assert why in result["note"], text


@pytest.mark.parametrize(
    ("answer", "texts", "result", "words"),
    [
        (Number(0.375), ["0.378"], "right", ""),
        (Number(0.375), ["0.38"], "wrong", "Close"),
        (Number(0.375), ["37.5"], "wrong", "% sign"),
        (Number(0.375), ["-3/8"], "wrong", "sign is wrong"),
        (Number(0.375), ["1/8"], "wrong", "not 0.125"),
        (Number(0.375), [" "], "empty", ""),
        (Number(0.375, halved=0.1875), ["0.188"], "wrong", "halved"),
        (Number(76.0), ["76.7"], "close", "not exact"),
        (Number(1618.0), ["1610"], "close", "not exact"),
        (Number(76.0), ["228/3"], "right", ""),
        (Percent(3.0), ["3%"], "right", ""),
        (Percent(3.0), ["3"], "right", ""),
        (Percent(3.0), ["0.03"], "wrong", "in per cent"),
        (Number(0.375), ["0.375%"], "wrong", "not 0.00375"),
        (Number(738), ["737"], "wrong", "not 737"),
        (Number(0.0), ["0.001"], "wrong", "not 0.001"),
        (Number([2.0, 0.0]), ["2", "0.001"], "right", ""),
        (Number(np.eye(2)), ["1", "0", "1", "1"], "wrong", "1 of the 4"),
        (Direction([2, -1]), ["-1", "1/2"], "right", ""),
        (Direction([2, -1]), ["2e-6", "-1e-6"], "right", ""),
        (Direction([2, -1]), ["2", "1"], "wrong", "another way"),
        (Direction([2, -1]), ["0", "0"], "wrong", "zero vector"),
        (Direction([2, -1], swapped=[-1, 2]), ["3", "-6"], "wrong", "swapped"),
        (Pick(1), ["0"], "wrong", "Not that one"),
    ],
)
def test_a_mark_and_its_reason(answer, texts, result, words):
    found = mark(answer, *texts)
    assert found["result"] == result
    assert words in found.get("note", "") + found.get("reason", "")
