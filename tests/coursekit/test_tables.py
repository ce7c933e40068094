from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from coursekit.tables import _cells, _encoding, _files, from_frame, read_csv
from mlcore import datasets, logistic

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "length,mass,kind\n1.5,20,None\n-2.25,1e3,好瓜\n3,40,007\n"


def read(tmp_path, text, **options):
    path = tmp_path / "my table.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_csv(path, "kind", **options)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (CLEAN, {}),
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), {}),
        (CLEAN.replace(",", "\t"), {}),
        (CLEAN.replace(",", " , "), {}),
        (CLEAN.replace("-", "−"), {}),
        (CLEAN.replace(",", "   "), {}),
        (CLEAN.replace(",", "，"), {}),
        (CLEAN.replace("\n", "\r"), {}),
        (CLEAN.replace("kind", "Kind "), {}),
        (",,\n\n" + CLEAN, {}),
        (CLEAN.replace("\n", ",\n").replace("kind,", "kind"), {}),
        (CLEAN.replace(",", "\t").encode("utf-16"), {"encoding": "utf-16"}),
        ("# melons\n" + CLEAN, {"comment": "#"}),
        (CLEAN.replace("\n", ",,\n") + ",,,,\n\n", {}),
        (CLEAN.replace(",", ";").replace(".", ","), {"decimal": ","}),
        (CLEAN.encode("gbk"), {"encoding": "gbk"}),
        (CLEAN.replace(",", "|"), {"delimiter": "|"}),
        (CLEAN.replace("1e3", '"1,000"'), {"thousands": ","}),
        (CLEAN.replace("40", "４０"), {}),
        (CLEAN, {"dtype": {"length": float}}),
        (CLEAN.split("\n", 1)[1], {"names": ["length", "mass", "kind"]}),
        (CLEAN.replace("mass", "m"), {"names": ["length", "mass", "kind"], "header": 0}),
        (CLEAN + "9,9,more\n", {"nrows": 3}),
        (CLEAN + "Total,1060,\n", {"skipfooter": 1}),
        ("id,length,mass,kind\n7,1.5,20,None\n8,-2.25,1e3,好瓜\n9,3,40,007", {"index_col": "id"}),
        ("Melons\n" + CLEAN, {"skiprows": 1}),
        (",kind,length,mass\n0,None,1.5,20\n1,好瓜,-2.25,1000\n2,007,3,40", {"ignore": [""]}),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text, options):
    data = read(tmp_path, text, **options)
    assert data.X.tolist() == [[1.5, 20], [-2.25, 1000], [3, 40]]
    assert data.y.tolist() == ["None", "好瓜", "007"]
    assert data.features == ("length", "mass")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (CLEAN.replace("40", "4O"), {}, "data row 3, column 'mass' holds '4O'"),
        (CLEAN.replace("1e3", '"1,200"'), {}, '(?=.*thousands="," it is 1200).*"," it is 1.2'),
        (CLEAN.replace("1e3", '"1,2"'), {"thousands": ","}, "holds '1,2'"),
        (CLEAN, {"decimal": ",", "thousands": ","}, "not that of thousands"),
        (CLEAN.split("\n", 1)[1], {}, "header=None"),
        (CLEAN.split("\n", 1)[1], {"names": ["mass", "kind"]}, "more cells than"),
        (CLEAN, {"categories": ["colour"]}, "no column is named 'colour'"),
        (CLEAN.replace("40", "inf"), {}, "not a plain number"),
        (CLEAN.replace("40", "40 g"), {}, r"ignore=\['mass'\]"),
        (CLEAN.replace(",", ";").replace(".", ","), {}, 'decimal=","'),
        (CLEAN.replace(",", ";"), {"decimal": ","}, "holds '1.5'"),
        (CLEAN.replace("007", ""), {}, "every row needs a label"),
        (CLEAN.replace("007", "a").replace("None", "A"), {}, r"only in case.*keep=\['kind'\]"),
        (CLEAN.replace(",40", ""), {}, r"line 4 has fewer cells.*skiprows=\[3\]"),
        (CLEAN + "7,8,None\n" * 40 + "9,None\n", {}, "line 45 has fewer cells"),
        (CLEAN + "7,8,None\n" * 40 + "9,9,9,None\n", {}, "line 45 has more cells"),
        (CLEAN.replace("好瓜", '"好瓜'), {}, "quotation"),
        (CLEAN, {"groups": "kind"}, "cannot be both"),
        (CLEAN, {"time": ["mass", "length"]}, "name of one column"),
        (CLEAN.replace("20", '"').replace("40", '"'), {}, "line 2 makes one cell of whole rows"),
        (CLEAN.replace("kind", "kind\ncm,g,class"), {}, r"units.*skiprows=\[1\]"),
        (CLEAN, {"sample": 0.5}, "sample must be"),
        (CLEAN.replace("kind", "type"), {}, "no column is named 'kind'"),
        (CLEAN.replace("1e3", '"0,125"'), {"thousands": ","}, "holds '0,125'"),
        (CLEAN + CLEAN, {}, "data row 4 is the header again"),
        (CLEAN, {"na_values": {"weight": [0]}}, "no column is named 'weight'"),
        (CLEAN, {"ignore": "id"}, "no column is named 'id'"),
        (CLEAN.replace("length", "mass"), {}, "two columns are named 'mass'"),
        (CLEAN, {"ignore": ["length", "mass"]}, "no column of measurements"),
        (CLEAN.replace("1e3", "1,000"), {}, "line 3"),
        (CLEAN.encode("gbk"), {}, "encoding"),
        ("Melons of 2024\n" + CLEAN, {}, "skiprows"),
        ("length,mass,kind\n", {}, "rows of data"),
        ("", {}, "not a table"),
    ],
)
def test_a_flaw_is_refused_with_its_cause(tmp_path, text, options, cause):
    with pytest.raises(ValueError, match=f"my table.csv: .*{cause}"):
        read(tmp_path, text, **options)


MIXED = """\
age,sex,alone,deck,kind
22,male,True,,0
NA,female,FALSE,C,1.0
?,female,,A,1
,male,false,C,0
"""


def table(column, kind=None):
    """Sound rows, but for the column x."""
    noise = np.random.default_rng(0).normal(size=len(column))
    kind = ["a", "b", "b", "a"] * len(column) if kind is None else kind
    return pd.DataFrame({"x": column, "noise": noise, "kind": kind[: len(column)]})


@pytest.mark.parametrize("reader", ["file", "frame", "nullable frame"])
def test_text_truth_and_gaps_become_features(tmp_path, reader):
    data = read(tmp_path, MIXED)
    if reader != "file":
        frame = pd.read_csv(tmp_path / "my table.csv")
        data = from_frame(frame if reader == "frame" else frame.convert_dtypes(), "kind")
    assert data.features == (
        *("age", "sex=female", "sex=male", "alone"),
        *("deck=(empty)", "deck=A", "deck=C"),
    )
    assert_array_equal(data.X[:, 0], [22, np.nan, np.nan, np.nan])
    assert_array_equal(data.X[:, 3], [1, 0, np.nan, 0])
    assert data.X[:, [1, 2, 4, 5, 6]].tolist() == [
        [0, 1, 1, 0, 0],
        [1, 0, 0, 0, 1],
        [1, 0, 0, 1, 0],
        [0, 1, 0, 0, 1],
    ]
    assert data.y.tolist() == [0, 1, 1, 0]
    assert (data.notes["age"], data.notes["deck"]) == ("numbers, 3 missing", "3 categories")


def test_without_a_header_columns_go_by_number(tmp_path):
    (tmp_path / "bare.csv").write_text("6,148,1\n1,85,0\n")
    data = read_csv(tmp_path / "bare.csv", 2, header=None, ignore=[0])
    assert (data.X.tolist(), data.features) == ([[148], [85]], ("1",))
    with pytest.raises(ValueError, match="header=None"):
        read_csv(tmp_path / "bare.csv", "1")


def cured(read, options):
    """What `read` gives once these `options`, which its refusal must name, are passed."""
    with pytest.raises(ValueError) as refusal:
        read()
    for name, value in options.items():
        assert f"{name}={value!r}" in str(refusal.value).replace('"', "'")
    return read(**options)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Melons of 2024\n\n" + CLEAN, {"skiprows": 2}),
        ("Melons,,\n" + CLEAN, {"skiprows": 1}),
        ("sep=;\n" + CLEAN.replace(",", ";"), {"skiprows": 1}),
        ('length,mass,kind\n"1",1.5,20,None\n"2",-2.25,1e3,好瓜\n"3",3,40,007', {"index_col": 0}),
        (CLEAN.replace("3,40", "8,None\n3,40"), {"skiprows": [3]}),
        (CLEAN.encode("gbk"), {"encoding": "gbk"}),
        (CLEAN.replace("kind", "kind\ncm,g,") + "Total,1060,\n", {"drop_unlabelled": True}),
        (CLEAN.replace(",", ";").replace(".", ","), {"decimal": ","}),
    ],
)
def test_the_option_that_a_refusal_names_works(tmp_path, text, options):
    data = cured(partial(read, tmp_path, text), options)
    assert data.X.tolist() == [[1.5, 20], [-2.25, 1000], [3, 40]]


def test_commas_in_a_header_do_not_hide_its_separator(tmp_path):
    data = read(tmp_path, "Weight, kg;Height, cm;kind\n70,5;180,5;a\n60,5;170,5;b", decimal=",")
    assert (data.features, data.X[0].tolist()) == (("Weight, kg", "Height, cm"), [70.5, 180.5])


@pytest.mark.parametrize("other", ["7", "0.25"])
@pytest.mark.parametrize("sep", [";", "\t"])
def test_a_full_stop_that_may_part_thousands_is_asked_about(tmp_path, sep, other):
    text = f"pay;z;kind\n950;{other};a\n1.200;2;b\n12.500;5;a\n".replace(";", sep)
    assert cured(partial(read, tmp_path, text), {"decimal": "."}).X[1, 0] == 1.2
    assert read(tmp_path, text, thousands=".", ignore="z").X[:, 0].tolist() == [950, 1200, 12500]
    assert read(tmp_path, text.replace("950", "0.950")).X[1, 0] == 1.2


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (["0", "1", "l", "1"], "data row 3.*'l', which is not a plain number"),
        (["0", "0", "0", "O"], "data row 4.*not a plain number"),
        (["True", "False", "Ture", "True"], "'Ture', among True and False"),
        (["Jan-20", "Feb-20"] * 2, "a date"),
        (["$5", "€7", "$5", "$5"], "not a plain number"),
        (["5 kg", "7 kg", "5 kg", "5 kg"], "not a plain number"),
        (["1,5", "2,5", "1,5", "1,5"], 'decimal="," it is 1.5'),
        (["2024-01-05", "2024-01-06"] * 2, r"a date or a time.*ignore=\['x'\]"),
        (["5.1.2024", "6.1.2024"] * 2, "a date"),
        (["1/5/24", "1/6/24"] * 2, "a date"),
        (["2024年1月5日", "2024年1月6日"] * 2, "a date"),
        (["Jan 5, 2024", "5 Feb 2024"] * 2, "a date"),
        (pd.to_datetime(["2024-01-05", "2024-01-06"] * 2), "a date"),
        ([f"Passenger {letter}" for letter in "ABCDEFGH"], r"free text.*ignore=\['x'\]"),
        (
            [f"{chr(0x4E00 + i % 201)} street" for i in range(999)],
            "201 categories, and the limit is 200",
        ),
    ],
)
def test_what_is_no_category_is_refused_by_name(column, cause):
    with pytest.raises(ValueError, match=f"(?=.*column 'x').*{cause}"):
        from_frame(table(column), "kind")
    assert from_frame(table(column), "kind", ignore=["x"]).features == ("noise",)


@pytest.mark.parametrize(
    ("column", "options"),
    [
        (["1st", "2nd", "3rd", "3rd"], {}),
        (["10-19", "20-29", "30-39", "10-19"], {}),
        (["Q1", "Q2", "Q3", "Q1"], {}),
        (["may", "jun", "jul", "may"], {}),
        (["0", "1", "3+", "0"], {}),
        (["4", "7", "9", "4"], {"categories": "x"}),
        (["< 0 DM", "1 - 200 DM", "> 200 DM", "< 0 DM"], {}),
        (["<10", "10-19", "20+", "20+"], {}),
        (pd.Categorical([1, 2, 3, 1]), {}),
    ],
)
def test_categories_may_have_digits(column, options):
    assert from_frame(table(column), "kind", **options).notes["x"] == "3 categories"


@pytest.mark.parametrize(
    "x",
    [
        np.arange(40),
        np.arange(40) % 20,
        np.append(np.arange(39), np.nan),
        np.cumsum(np.arange(40) % 3 + 1) + 1001,
        np.random.default_rng(1).permutation(40),
    ],
)
def test_row_numbers_are_left_out_and_noted_unless_kept_by_name(x):
    data = from_frame(table(x), "kind")
    assert data.features == ("noise",) and "keep=['x']" in data.notes["x"]
    assert from_frame(table(x), "kind", keep=["x"]).features == ("x", "noise")


@pytest.mark.parametrize("name", ["", "sample_id", "编号"])
def test_ids_in_the_order_of_the_classes_are_left_out(name):
    for x in [f"P{i:03}" for i in range(40)], np.arange(40) * 7 + 1000 * (np.arange(40) >= 20):
        frame = table(x, ["a"] * 20 + ["b"] * 20).rename(columns={"x": name})
        assert from_frame(frame, "kind").features == ("noise",)


@pytest.mark.parametrize(
    "x",
    [
        ["yes", "no", "no", "yes"] * 10,
        [1, 2, 2, 3] * 10,
        ["", "", "no", "yes", *["yes", "no", "no", "yes"] * 9],
        np.array([1, -1, -1, 1] * 10) * np.e ** np.arange(40),
        [0, *([1, 0, 0, 1] * 250)[1:]],
        np.append(-5, (np.tile([1, -1, -1, 1], 1000) * np.linspace(1, 9, 4000))[1:]),
        np.tile([0.5, np.nan, np.nan, 1], 10) * np.e ** np.arange(40),
    ],
)
def test_a_column_that_all_but_gives_the_label_stops_the_run(x):
    reading = partial(from_frame, table(x), "kind")
    assert cured(reading, {"ignore": ["x"]}).features == ("noise",)
    assert cured(reading, {"keep": ["x"]}).features[0].startswith("x")


def test_a_leak_of_a_rare_class_is_found_too():
    kind = (np.arange(5000) % 100 == 0).astype(int)
    with pytest.raises(ValueError, match="'x' alone gives"):
        from_frame(table(np.append(0, kind[1:]), kind), "kind")


@pytest.mark.parametrize(
    "load",
    [datasets.iris, datasets.wine, datasets.breast_cancer, datasets.penguins, datasets.digits],
)
def test_sound_data_is_taken_as_it_is(load):
    data = load()
    found = from_frame(pd.DataFrame(data.X, columns=data.features).assign(kind=data.y), "kind")
    assert_array_equal(found.X, data.X)
    assert_array_equal(found.y, data.y)


@pytest.mark.parametrize(("n", "d", "rare"), [(20, 3000, 10), (60, 3000, 30), (3000, 20, 6)])
def test_noise_is_taken_for_no_leak(n, d, rare):
    X = np.random.default_rng(0).normal(size=(n, d))
    for values in X, X.round() + 0.5:
        frame = pd.DataFrame(values).assign(kind=np.arange(n) < rare)
        assert from_frame(frame, "kind").X.shape == (n, d)


@pytest.mark.parametrize(("low", "high"), [("-1", "+1"), ("2", "10.0"), ("0.5", "1.5")])
def test_labels_that_are_numbers_compare_as_numbers(tmp_path, low, high):
    data = read(tmp_path, f"x,kind\n1,{low}\n5,{high}\n2,{low}\n7,{high}\n")
    assert (data.y == float(high)).tolist() == [False, True] * 2
    assert logistic.fit(data.X, data.y, l2=1).coef[0] > 0


def test_missing_labels_are_refused_or_dropped_on_request():
    frame = table([0.5, 1.5, 2.5, 3.5], ["1.0", "NA", "1", "?"])
    assert cured(partial(from_frame, frame, "kind"), {"drop_unlabelled": True}).y.tolist() == [1, 1]
    reading = partial(from_frame, frame.assign(kind=["EU", "NA", "EU", "AS"]), "kind")
    assert cured(reading, {"keep": ["kind"]}).y[1] == "NA"
    assert len(cured(reading, {"na_values": {"kind": ["NA"]}, "drop_unlabelled": True}).y) == 3


def test_a_measurement_is_no_label():
    with pytest.raises(ValueError, match="label column 'noise'.*not like classes"):
        from_frame(table([0.5] * 200), "noise")


def test_test_data_gets_the_features_of_its_training_data():
    train = from_frame(table(["1", "Blue", "red", "red"]), "kind")
    test = table(["1", "blue", "green"])[["kind", "noise", "x"]].assign(remark="new")
    data = cured(partial(from_frame, test, "kind", like=train), {"na_values": {"x": ["green"]}})
    assert data.features == train.features
    assert_array_equal(data.X, np.column_stack([[*np.eye(3)[:2], [np.nan] * 3], train.X[:3, 3]]))
    with pytest.raises(ValueError, match="has the feature 'noise'"):
        from_frame(test, "kind", like=train, ignore=["noise"])
    with pytest.raises(ValueError, match=r"'Y'.*classes are \['a', 'b'\]"):
        from_frame(table(["red"], ["Y"]), "kind", like=train)


def test_test_data_is_read_as_its_training_data_was(tmp_path):
    options = {"na_values": {"bp": [0]}, "decimal": ",", "thousands": ".", "ignore": ["who"]}
    train = read(tmp_path, "who;bp;pay;kind\nAl;80;2,5;yes\nBo;0;7;no\n", **options)
    test = read(tmp_path, "who;bp;pay;kind\nCy;0;1.300;YES\n", like=train)
    assert_array_equal(test.X, [[np.nan, 1300]])
    assert test.y.tolist() == ["yes"]


@pytest.mark.parametrize(
    ("module", "limit", "things"),
    [
        (_files, "MOST_BYTES", "bytes"),
        (_cells, "MOST_ROWS", "rows"),
        (_cells, "MOST_COLUMNS", "columns"),
        (_encoding, "MOST_ENTRIES", "entries"),
    ],
)
def test_a_table_beyond_a_limit_is_refused_and_never_cut(
    tmp_path, monkeypatch, module, limit, things
):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(ValueError, match=f"over 2 {things}"):
        read(tmp_path, MIXED)


@pytest.mark.parametrize("na_values", [{"x": [0]}, [0, "none"], 0])
def test_a_missing_value_is_matched_by_value(tmp_path, na_values):
    data = read(tmp_path, "x;z;kind\n0,00;1;a\n 0;2;b\n0,5;3;a\n", decimal=",", na_values=na_values)
    assert_array_equal(data.X[:, 0], [np.nan, np.nan, 0.5])


def test_codes_that_are_equal_as_numbers_stay_apart():
    codes = ["1.1", "1.10", "07", "007"]
    assert from_frame(table([0.5] * 4, codes), "kind").y.tolist() == codes


def test_one_thing_in_two_spellings_is_one_value():
    data = from_frame(
        table(["Red", "blue", "ｒｅｄ.", "Red"], ["é", "e\u0301", "No", "no"]), "kind"
    )
    assert data.features[:2] == ("x=Red", "x=blue") and "'ｒｅｄ.' as 'Red'" in data.notes["x"]
    assert data.y.tolist() == ["é", "é", "No", "No"]
    genes = partial(from_frame, table(["AA", "Aa", "aa", "Aa"]), "kind")
    assert cured(genes, {"keep": ["x"]}).notes["x"] == "3 categories"


def test_a_stray_label_is_refused():
    with pytest.raises(ValueError, match="row 20.*'O', unlike the other labels"):
        from_frame(table([0.5] * 20, ["0", "1"] * 9 + ["1", "O"]), "kind")


def test_new_rows_take_the_training_labels_spelling_or_need_none():
    train = from_frame(table([0.5, 1.5], ["0", "1"]), "kind")
    test = table([0.5, 1.5], ["1.0", "0.0"])
    assert from_frame(test, "kind", like=train).y.tolist() == [1, 0]
    assert_array_equal(from_frame(test.drop(columns="kind"), "kind", like=train).X, train.X)


def test_a_frame_in_single_precision_keeps_its_relations():
    X, y = datasets.blobs(90, [[0, 0], [1.5, 1]])
    frame = pd.DataFrame(np.column_stack([X, X.sum(axis=1)]).astype("float32")).assign(kind=y)
    data = from_frame(frame, "kind")
    assert np.abs(logistic.fit(data.X, data.y).coef).max() < 5


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


ROWS = [["length", "mass", "kind"], [1.5, 20, "None"], [-2.25, 1000, "好瓜"], [3, "40", "007"]]


@pytest.mark.parametrize("name", ["melons.xls", "melons.ods", "melons.XLSX"])
@pytest.mark.parametrize("options", [{}, {"na_values": {"mass": [20]}}, {"nrows": 2}])
def test_a_workbook_reads_as_its_csv_does(tmp_path, name, options):
    """Each holds `ROWS`."""
    path = Path(__file__).with_name(name)
    path = path if path.exists() else workbook(tmp_path / name, Melons=ROWS)
    data, expected = read_csv(path, "kind", **options), read(tmp_path, CLEAN, **options)
    assert_array_equal(data.X, expected.X)
    assert (data.y.tolist(), data.notes) == (expected.y.tolist(), expected.notes)


def test_the_sheet_with_the_label_is_read_and_two_are_asked_about(tmp_path):
    path = workbook(tmp_path / "a.xlsx", About=[["Melons"]], Data=[["A title"], [], *ROWS])
    assert cured(partial(read_csv, path, "kind"), {"skiprows": 2}).X[1].tolist() == [-2.25, 1000]
    path = workbook(tmp_path / "b.xlsx", May=ROWS, June=ROWS[:3])
    assert len(cured(partial(read_csv, path, "kind"), {"sheet_name": "May"}).y) == 3
    assert len(read_csv(path, "kind", sheet_name="June", decimal=",").y) == 2


def test_a_damaged_workbook_is_named(tmp_path):
    (tmp_path / "a.xlsx").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(ValueError, match="a.xlsx: this is not a workbook"):
        read_csv(tmp_path / "a.xlsx", "kind")


def test_a_merged_cell_fills_its_rows_and_an_error_stays_an_error(tmp_path):
    book = openpyxl.Workbook()
    for row in [], [None, *ROWS[0]], [None, 1.5, 20, "a"], [None, 2, 9], [None, 3, "#DIV/0!", "b"]:
        book.active.append(row)
    book.active.merge_cells("D3:D4")
    book.save(tmp_path / "a.xlsx")
    data = cured(partial(read_csv, tmp_path / "a.xlsx", "kind"), {"ignore": ["mass"]})
    assert data.y.tolist() == ["a", "a", "b"]
    with pytest.raises(ValueError, match=r"sheet_name must be one of \['Sheet'\]"):
        read_csv(tmp_path / "a.xlsx", "kind", sheet_name=["May", "June"])


@pytest.mark.parametrize("footer", [["sum"], ["mean"], ["mean", "std"]])
def test_a_row_of_totals_is_no_sample_though_it_has_a_label(tmp_path, footer):
    frame = table(np.arange(40) % 7 + 20, [0, 1, 1, 0] * 10)
    text = pd.concat([frame, frame.agg(footer).round(3)]).to_csv(index=False)
    assert len(cured(partial(read, tmp_path, text), {"skipfooter": len(footer)}).y) == 40


def test_a_measurement_that_the_file_is_sorted_by_stays():
    assert from_frame(table(90_000 - np.arange(40) ** 2 * 7), "kind").features == ("x", "noise")


def test_the_labels_own_dummy_columns_are_a_leak():
    frame = table([0.5] * 30, list("abc") * 10)
    frame = frame.join(pd.get_dummies(frame["kind"], dtype=int, drop_first=True))
    assert cured(partial(from_frame, frame, "kind"), {"ignore": ["b", "c"]}).X.shape == (30, 2)


def test_a_sign_on_a_whole_column_is_read_as_a_spreadsheet_means_it():
    assert from_frame(table(["34%", "5.5 %", "34%"]), "kind").X[:2, 0].tolist() == [0.34, 0.055]
    money = partial(from_frame, table(["$2,102", "-$7", "$7"]), "kind")
    assert cured(money, {"thousands": ","}).X[:, 0].tolist() == [2102, -7, 7]


def test_an_initial_is_the_word_beside_it():
    assert set(from_frame(table([0.5] * 4, ["yes", "N", "Y", "no"]), "kind").y) == {"yes", "no"}


def test_a_second_file_has_no_header_if_the_first_had_none(tmp_path):
    (tmp_path / "a.csv").write_text("6,148,1\n1,85,0\n")
    (tmp_path / "b.csv").write_text("2,99,?\n")
    train = read_csv(tmp_path / "a.csv", 2, header=None)
    assert read_csv(tmp_path / "b.csv", 2, like=train).X.tolist() == [[2, 99]]


@pytest.mark.parametrize("cycle", [range(1, 11), range(24), range(2010, 2022)])
def test_a_measurement_that_goes_round_stays(cycle):
    assert from_frame(table(np.resize(cycle, 120), list("abbabab") * 18), "kind").features == (
        "x",
        "noise",
    )


def test_names_may_replace_a_header_or_name_the_columns_that_are_used(tmp_path):
    renaming = partial(read, tmp_path, CLEAN, names=["a", "b", "kind"])
    assert cured(renaming, {"header": 0}).features == ("a", "b")
    data = read(tmp_path, CLEAN, names=["a", "kind"], usecols=[0, 2], header=0)
    assert (data.X.tolist(), data.y[2]) == ([[1.5], [-2.25], [3]], "007")


def test_per_cents_in_one_file_alone_are_refused():
    with pytest.raises(ValueError, match="'x' has % signs in only one"):
        from_frame(table([25, 30]), "kind", like=from_frame(table(["24%", "5%"]), "kind"))


@pytest.mark.parametrize(("cell", "cause"), [([1], "lists"), (np.inf, "not a plain number")])
def test_an_odd_cell_in_a_frame_is_named(cell, cause):
    with pytest.raises(ValueError, match=f"column 'x'.*{cause}"):
        from_frame(table([cell, *[0.5] * 20, cell]), "kind")


def test_an_index_may_repeat(tmp_path):
    data = read(tmp_path, "who,sex,kind\nAl,NA,a\nAl,f,b\nBo,f,a\n", index_col="who")
    assert data.features == ("sex=NA", "sex=f")
