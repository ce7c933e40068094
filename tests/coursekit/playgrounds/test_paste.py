"""Tables as people really copy or type them."""

import pytest

from coursekit.playgrounds import Preset, _scene, playground

POINTS = [[1.5, -2.0], [1200.25, 4.0], [0.5, 6.0]]


def paste(toy, text):
    return _scene.answer(toy.rules, toy.draw, {"state": toy.presets["Two"], "paste": text})


@pytest.mark.parametrize(
    "text",
    [
        "1.5\t-2\tno\n1200.25\t4\tyes\n0.5\t6\tno",
        "1.5,-2,no\r\n1200.25,4,yes\r\n0.5,6,no\r\n",
        "\ufeffu, v, kind\n1.5, -2, no\n1200.25, 4, yes \n.5, 6e0, no",
        "1,5;-2;no\n1.200,25;4;yes\n0,5;6;no",
        "1,5\t−2\tno\n1200,25\t+4\tyes\n0,5\t6\tno",
        "1,5 -2 no\n1200,25 4 yes\n0,5 6 no",
        '"1.5","-2","no"\n"1,200.25","4","yes"\n"0.5","6","no"',
        "  1.5   -2 no\n1200.25  4 yes\n\n0.5 6   no  \n",
        "\t\t\t\n\t1.5\t-2\tno\t\n\t1200.25\t4\tyes\t\n\t0.5\t6\tno\t\n\t\t\t\n",
        "kind\tu\tv\nno\t1.5\t-2\nyes\t1200.25\t4\nno\t0.5\t6",
        "１．５，－２，no\n1200.25，4，yes\n0.5，6，no",
        "1.5\t-2\tno\n1\u202f200.25\t4\tyes\n0.5\t6\tno",
        "My table\t\t\n\t\t\nu\tv\tkind\n1.5\t-2\tno\n1200.25\t4\tyes\n0.5\t6\tno",
    ],
)
def test_every_spelling_gives_the_same_points(toy, text):
    state = paste(toy, text)["state"]
    assert (state["X"], state["y"], state["names"][:2]) == (POINTS, [0, 1, 0], ["no", "yes"])
    assert all(
        low < x < high
        for at in [*POINTS, state["handles"]["tip"]]
        for x, (low, high) in zip(at, state["limits"], strict=True)
    )


def test_a_header_can_say_that_the_class_comes_first(toy):
    state = paste(toy, "Class,x,y\n0,1,2\n1,3,4\n0,2,1")["state"]
    assert (state["X"], state["y"]) == ([[1, 2], [3, 4], [2, 1]], [0, 1, 0])


@pytest.mark.parametrize(
    ("header", "column"),
    [
        ("y,x1,x2", 0),
        ("Y,X1,X2", 0),
        ("y,height,weight", 0),
        ("x1,y,x2", 1),
        ("x,label,y", 1),
        ("class_id,x,y", 0),
        ("outcome,age group,dose", 0),
        ("类别,密度,含糖率", 0),
        ("x1,x2,y", 2),
        ("x,y,z", 2),
        ("y,x,z", 2),
        ("y,x1,class", 2),
    ],
)
def test_the_header_says_which_column_is_the_class(toy, header, column):
    X, y = [[1, 2], [3, 4], [3, 2]], [0, 1, 0]  # any column has few enough values
    rows = [",".join(map(str, [*x[:column], k, *x[column:]])) for x, k in zip(X, y, strict=True)]
    state = paste(toy, "\n".join([header, *rows]))["state"]
    assert (state["X"], state["y"]) == (X, y)
    assert state["axes"] == [name for j, name in enumerate(header.split(",")) if j != column]


def test_a_column_of_words_is_the_class_wherever_it_is(toy):
    state = paste(toy, "1,no,2\n3,yes,4")["state"]
    assert (state["X"], state["names"][:2]) == ([[1, 2], [3, 4]], ["no", "yes"])


def test_a_measurement_named_y_stays_an_axis(toy):
    state = paste(toy, "t,y,ill\n1,.1,0\n2,.2,1\n3,.3,0\n4,.4,1")["state"]
    assert (state["axes"], state["y"]) == (["t", "y"], [0, 1, 0, 1])


@pytest.mark.parametrize(
    "names",
    [
        [f"Patients in the treatment arm of the trial at site {site}" for site in "ABC"],
        [f"{'long ' * 8}{word}{' tail' * 8}" for word in ("one", "six", "two")],
        [f"{'x' * 40}{a}{'y' * 40}{b}" for a, b in ("aa", "ab", "ba")],
        ["z" * 30, "z" * 31, "z" * 32],
        [f"1234567890123456789{digit}" for digit in "012"],
    ],
)
def test_long_names_that_differ_are_never_shown_alike(toy, names):
    state = paste(toy, "\n".join(f"{i},{i},{name}" for i, name in enumerate(names)))["state"]
    assert state["y"] == [0, 1, 2]
    assert len(set(state["names"])) == 3 and max(map(len, state["names"])) <= 30
    assert _scene.answer(toy.rules, toy.draw, {"state": state})["state"] == state


def test_a_header_names_the_axes_and_labels_keep_their_spaces(toy):
    state = paste(toy, "密度,sugar in g,kind\n1,2,not a good one\n3,4,好瓜")["state"]
    assert state["axes"] == ["密度", "sugar in g"]
    assert state["names"] == ["not a good one", "好瓜", "class 3"]


@pytest.mark.parametrize(
    ("labels", "y"),
    [
        (["+1", "-1", "1"], [1, 0, 1]),
        (["10", "2", "2.0"], [1, 0, 0]),
        (["0", "-0", "1"], [0, 0, 1]),
    ],
)
def test_labels_that_are_numbers_are_ordered_as_numbers(toy, labels, y):
    assert paste(toy, "\n".join(f"1 {i} {k}" for i, k in enumerate(labels)))["state"]["y"] == y


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "nothing in the box"),
        ("hello", "two numbers and a class"),
        ("1,2\n3,4", "two numbers and a class, but the first has 2"),
        ("1,2,3,a\n3,4,5,b", "the first has 4"),
        ("u,v,kind", "no row of numbers"),
        ("1,2,a\n3,b\n5,6,b", "line 2 has 2"),
        ("1,2,a\n\n3,x,b", '"x" in line 3 is not a number'),
        ("1\t2\ta\n\t4\tb", "line 2 has a missing value"),
        ("NA,NA,a\n1,2,b", "line 1 has a missing value"),
        ("1,2,a\n3,4,?", "line 2 has no class"),
        ("1,2,a\n3,inf,b", '"inf" in line 2'),
        ("1,2,a\n3,1e999,b", "between"),
        ("1,200\t2\ta\n3\t4\tb", '"1,200" may mean 1200 or 1.200'),
        ("1,5\t2.5\ta\n3\t4\tb", "mixed"),
        ("1,1,a\n2,2,b\n3,3,c\n4,4,d", "4 different values (a, b, c, d)"),
        ("y,x1,x2\n1,5,0\n2,6,1\n3,7,0\n4,8,1", "4 different values (1, 2, 3, 4)"),
        ("1,1,Yes\n2,2,no\n3,3,yes.", '"Yes" and "yes." one class'),
        ("2019,2020,result\n55,60,pass\n30,35,fail", "is line 1 a header?"),
        ("1,1,a\n" * 9, "9 points, and this playground takes 8"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(toy, text, cause):
    answer = paste(toy, text)
    assert list(answer) == ["refused"]
    assert cause in answer["refused"]


def test_scores_on_a_line_need_one_number_and_a_class():
    @playground("Scores", presets={"Two": Preset([0.2, 0.7], [0, 1], (0, 1))})
    def scores(line, X, y):
        return {"scores": X}

    answer = paste(scores, "0.5,not spam\n7,spam")
    assert (answer["state"]["X"], answer["state"]["y"]) == ([[0.5], [7]], [0, 1])
    assert "(0.5, 7)" in answer["readout"]
    assert paste(scores, "y,x\n0,5\n1,7")["state"]["X"] == [[5], [7]]
    lanes = paste(scores, "1,treatment group A\n2,treatment group B")["panels"][0]
    assert ">trea…t group A</text>" in lanes and ">trea…t group B</text>" in lanes
