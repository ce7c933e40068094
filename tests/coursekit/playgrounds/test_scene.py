"""From a state to a scene: what is drawn, what is refused, and what the page is given to run."""

import json
import re
import subprocess
import sys
import warnings
from dataclasses import asdict

import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib.path import Path

from coursekit.playgrounds import Panel, Preset, _code, _markup, _scene, _svg, playground
from mlcore import ConvergenceWarning, svm
from mlcore.kernels import RBF

LIMIT = 3


def answer(toy, draw=None, **changes):
    return _scene.answer(toy.rules, draw or toy.draw, {"state": toy.presets["Two"] | changes})


def words(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text().split())


def places(panel):
    """The corners of the last shape, in the units of the axes."""
    outline = re.search(r' d="([^"]*)"', panel._shapes[-1])[1]
    pixels = np.array(re.findall(r"[ML](\S+) ([-\d.]+)", outline), dtype=float)
    return (pixels - panel._origin) / panel._scale


@pytest.fixture
def panel():
    panel = Panel()
    panel.axes((-2, 2), (-30, 10))
    return panel


def test_the_function_gets_the_state_and_each_point_is_marked(toy):
    scene = answer(toy, X=[[1, 1], [2, 3], [0, 1]], y=[0, 2, 2], handles={"tip": [-1, 0.5]})
    assert words(scene["readout"]) == "sum 8 tip (−1, 0.5) a count 3 name b"
    marks = BeautifulSoup(scene["panels"][0], "html.parser").select(".point, .handle")
    assert [mark["aria-label"] for mark in marks] == ["Point 1, a", "Point 2, c", "Point 3, c", "ω"]


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({"X": [], "y": []}, "There are no points yet"),
        ({"y": [1, 1]}, "All the points are of one class"),
        ({"settings": {"k": "nothing"}}, "Divide by zero"),
    ],
)
def test_a_hard_case_gets_a_sentence_and_keeps_its_points(toy, changes, sentence):
    scene = answer(toy, **changes)
    assert sentence in words(scene["readout"])
    assert scene["panels"][0].count('class="point') == len(scene["state"]["y"])


@pytest.mark.parametrize(
    ("kind", "sentence"),
    [
        (ConvergenceWarning, "A fit stopped short of its best answer, so it is only rough. "),
        (RuntimeWarning, "Some numbers are too large or too small, so this may be wrong. "),
        (UserWarning, "These points are a hard case for the calculation, so this may be wrong. "),
        (DeprecationWarning, ""),
    ],
)
def test_a_warning_is_put_in_a_readers_words_and_its_own_are_printed(toy, kind, sentence):
    def draw(**_):
        warnings.warn("the dual is 1e+07; standardise X", kind, stacklevel=1)
        return {"b": 1}

    scene = answer(toy, draw)
    assert words(scene["readout"]) == f"{sentence}b 1"
    assert scene["printed"] == f"{kind.__name__}: the dual is 1e+07; standardise X\n"


@pytest.mark.parametrize(
    "changes",
    [
        {"X": [[0, 0]]},
        {"X": "__import__('os')"},
        {"X": [[0, 0], [1, None]]},
        {"X": [[0, 0], [1, 10**400]]},
        {"X": [[0, 0], [1, {}]]},
        {"y": [0, 3]},
        {"y": [0, True]},
        {"y": None},
        {"X": [[0, 0]] * 9, "y": [0] * 9},
        {"limits": [[0, 1]]},
        {"names": "abc"},
        {"axes": []},
        {"handles": []},
        {"handles": {"tip": [1]}},
        {"settings": {"k": "two"}},
        {"settings": {"k": []}},
    ],
    ids=lambda changes: str(changes)[:30],
)
def test_a_state_that_breaks_the_rules_is_refused(toy, changes):
    assert list(answer(toy, **changes)) == ["refused"]


def test_a_state_keeps_only_data_and_gains_what_it_lacks(toy):
    given = {"X": [[0, 0], [1, 2]], "y": [0, 1], "code": "1 / 0", "settings": {"gone": "1"}}
    state = _scene.answer(toy.rules, toy.draw, {"state": given})["state"]
    assert state.keys() == toy.presets["Two"].keys()
    assert (state["settings"], state["handles"]) == ({"k": "one"}, {"tip": [1, 1]})


@pytest.mark.parametrize(
    "changes",
    [
        {"X": [[0, 0], [500, -2]]},
        {"limits": [[1, 1], [5, -5]]},
        {"X": [[1e12, 1e12]] * 2, "handles": {"tip": [1e12, 1e12]}},
        {"X": [[0, 0], [1e-300, 0]], "handles": {"tip": [0, 0]}, "limits": [[0, 1e-300], [0, 0]]},
    ],
)
def test_the_axes_widen_to_hold_every_point(toy, changes):
    scene = answer(toy, **changes)
    low, high = np.transpose(scene["state"]["limits"])
    assert np.all((low < scene["state"]["X"]) & (scene["state"]["X"] < high))
    assert not scene["traceback"]


def test_a_readers_words_stay_text(toy):
    names = ['"><img src=x>', "</text><script>", "&amp;"]
    scene = answer(toy, names=names, axes=names[:2])
    page = BeautifulSoup(_markup.stage(toy, scene), "html.parser")
    assert not page.select("img, script")
    assert all(name in page.get_text() for name in names)


def test_a_line_satisfies_its_equation_when_the_scales_differ(panel):
    panel.line([3, 0.5], 4)
    np.testing.assert_allclose(places(panel) @ [3, 0.5], -4, atol=0.01)


@pytest.mark.parametrize(("offset", "inside"), [(4, [True, False]), (1e9, [True, True])])
def test_a_side_is_where_the_score_is_positive(panel, offset, inside):
    panel.side([3, 0.5], offset, "blue")
    assert Path(places(panel)).contains_points([[0, -7], [0, -9]]).tolist() == inside


def test_a_contour_follows_its_level(panel):
    panel.contours(panel.field(lambda X: X[:, 0] ** 2 + (X[:, 1] / 10 + 1) ** 2), [1])
    u, v = places(panel).T
    np.testing.assert_allclose(u**2 + (v / 10 + 1) ** 2, 1, atol=0.01)


def test_a_region_has_the_colour_of_the_class_that_wins_there(panel):
    panel.regions(panel.field(lambda X: X[:, 0] - 1), classes=[0, 3])
    region = Path(places(panel))
    assert "purple" in panel._shapes[-1]
    assert region.contains_points([[1.1, -10], [0.9, -10]]).tolist() == [True, False]


@pytest.mark.parametrize("limits", [(-3.3, 4.1), (0, 1), (2.0e7, 2.0e7 + 30), (1e-9, 3e-9)])
def test_ticks_are_inside_and_say_where_they_are(limits):
    ticks = _svg.ticks(*limits)
    assert ticks
    for at, label in ticks.items():
        assert limits[0] * (1 - 1e-9) <= at <= limits[1] * (1 + 1e-9)
        assert float(label.replace("−", "-")) == pytest.approx(at, rel=1e-9)


def width(X, y):
    return svm.fit(X, y, kernel=RBF(1)).margin


def test_the_program_gives_the_same_scene_with_numpy_and_contourpy_alone():
    @playground("Own", presets={"Two": Preset([[0, 0], [1, 2]], [0, 1])})
    def own(plane, X, y):
        plane.contours(plane.field(lambda X: np.hypot(*X.T)), [1])
        return {"margin": width(X, y)}

    code = _code.program(own.draw)
    assert code.startswith(
        "import numpy as np\nfrom mlcore import svm\nfrom mlcore.kernels import RBF\n\n\ndef own("
    )
    request = {"rules": json.dumps(asdict(own.rules)), "code": code, "state": own.presets["Two"]}
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['scipy', 'matplotlib', 'IPython']))\n"
        "from coursekit.runtime.worker import respond; print(respond(input()))"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], input=json.dumps(request), capture_output=True, text=True
    )
    assert json.loads(run.stdout) == answer(own)


@pytest.mark.parametrize(
    ("code", "said", "line"),
    [
        (
            "def toy(**_):\n    print('seen')\n    return 1 / 0",
            "ZeroDivisionError",
            "Line 3, in toy",
        ),
        ("def toy(**_):\n    return (", "SyntaxError", "Line 2"),
        ("def toy(**_):\n    raise SystemExit", "SystemExit", "Line 2"),
        ("def other(): ...", "must define a function named toy", ""),
        ("def toy(**_):\n    return 3", "must return a dict", ""),
    ],
)
def test_edited_code_that_fails_says_where(toy, code, said, line):
    scene = answer(toy, _code.compiled(code, "toy"))
    assert said in words(scene["readout"])
    assert scene["traceback"].startswith(line)
    assert "coursekit" not in scene["traceback"]
    assert scene["printed"] == "seen\n" * ("seen" in code)


def test_an_authors_slips_are_named():
    two = {"Two": Preset([[0, 0], [1, 2]], [0, 1])}
    with pytest.raises(ValueError, match="variable LIMIT"):
        _code.program(playground("", presets=two)(uses_a_variable).draw)
    with pytest.raises(RuntimeError, match="fails on the preset 'Two'"):
        playground("", presets=two)(lambda plane, X, y: 1 / 0)
    with pytest.raises(ValueError, match="needs a parameter y"):
        playground("", presets=two)(lambda plane, X: None)
    with pytest.raises(ValueError, match="preset 'Two'.*no control C"):
        playground("", presets={"Two": Preset([[0, 0]], [0], C="1")})(uses_a_variable)


def uses_a_variable(plane, X, y):
    return {"limit": LIMIT}
