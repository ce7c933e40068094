"""People, times and copies in a reader's table."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from coursekit.tables import from_frame, read_csv
from mlcore import learners
from mlcore.resampling import cross_validate, k_fold

pytestmark = pytest.mark.filterwarnings("error")

WHO, VISIT = np.divmod(np.arange(200), 5)
DAYS = pd.date_range("2024-01-01", periods=200)


def visits(**columns):
    """A patient's features are alike, and the label is a coin's toss for each patient."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 6))[WHO] + 0.05 * rng.normal(size=(200, 6))
    return pd.DataFrame(X).assign(kind=rng.permutation(40)[WHO] % 2, **columns)


def error(data):
    return cross_validate(learners.nearest_neighbours, data.X, data.y, k_fold(data.y)).mean()


def same_groups(found, expected):
    return len({*zip(found, expected, strict=True)}) == len(set(found)) == len(set(expected))


@pytest.mark.parametrize(
    ("name", "column"),
    [
        *((name, WHO + 100) for name in ("patient", "Subject No.", "userId", "患者编号", "store")),
        ("who", [f"P{i:02}" for i in WHO]),
        ("name", [f"{'ABCDEFGH'[i % 8]}. {['Wu', 'Li', 'Ma', 'Xu', 'He'][i // 8]}" for i in WHO]),
        ("VP", WHO * 3),
        ("patient", [f"P{i}" if j == 0 else "" for i, j in zip(WHO, VISIT, strict=True)]),
        *(
            ("file", [form.format(i, j + 1, "ABCDE"[j]) for i, j in zip(WHO, VISIT, strict=True)])
            for form in ("voice_S{}_{}", "S{}_{}.wav", "sub-{}_ses-{}_T1w.nii", "1{0}{2}", "P{}T{}")
        ),
    ],
)
def test_an_id_with_several_rows_stops_the_run_and_never_leaks(name, column):
    frame = visits(**{name: column})
    with pytest.raises(ValueError, match=f"ID of a person.*groups='{name}'"):
        from_frame(frame, "kind")
    for options in {"groups": name}, {"ignore": [name]}:
        data = from_frame(frame, "kind", **options)
        assert same_groups(data.y.groups, WHO) and data.X.shape == (200, 6)
        assert "40 groups" in data.together and error(data) > 0.3
    assert error(from_frame(frame, "kind", ignore=[name], independent=True)) < 0.02


def test_an_id_of_any_name_is_found_if_it_gives_the_label():
    with pytest.raises(ValueError, match="alone gives every label.*groups='q'"):
        from_frame(visits(q=WHO * 37 % 101), "kind")


@pytest.mark.parametrize("name", ["patient_age", "family size", "visit_no", "paid", "region"])
def test_other_columns_are_no_ids(name):
    assert from_frame(visits(**{name: VISIT * 3}), "kind").features[-1] == name


def test_a_place_may_be_a_feature_and_a_patients_constant_is_no_leak():
    frame = visits(patient=WHO, height=WHO * 37 % 101 + 0.5, hospital=WHO % 4)
    with pytest.raises(ValueError, match=r"categories=\['hospital'\]"):
        from_frame(frame, "kind", groups="patient")
    data = from_frame(frame, "kind", groups="patient", categories=["hospital"])
    assert data.features[6:8] == ("height", "hospital=0")


def test_one_person_in_two_spellings_is_one_group():
    names = [f"p{i} " if j else f"P{i}" for i, j in zip(WHO, VISIT, strict=True)]
    assert same_groups(from_frame(visits(who=names), "kind", groups="who").y.groups, WHO)


@pytest.mark.parametrize(
    ("column", "cause"),
    [(np.arange(200), "has its own"), ([np.nan, *WHO[1:]], "row 1.*needs a group")],
)
def test_groups_that_keep_nothing_together_are_refused(column, cause):
    with pytest.raises(ValueError, match=cause):
        from_frame(visits(who=column), "kind", groups="who")


@pytest.mark.parametrize(
    "written",
    [
        DAYS,
        np.arange(200) / 2,
        [f"2024/3/{1 + i // 20} {'上下'[i // 10 % 2]}午{1 + i % 10}:00:00" for i in range(200)],
        [f"{1970 + i // 4}Q{i % 4 + 1}" for i in range(200)],
        *(DAYS.strftime(way) for way in ("%d/%m/%Y", "%m/%d/%y %H:%M", "%d.%m.%Y", "%d %b %Y")),
        [f"{day.year}年{day.month}月{day.day}日" for day in DAYS],
        [f"{day.year}/{day.month}/{day.day} 8:05" for day in DAYS],
    ],
)
def test_folds_are_blocks_of_time_whatever_the_order_of_the_file(written):
    order = np.random.default_rng(0).permutation(200)
    data = from_frame(visits(when=written).iloc[order], "kind", time="when")
    assert_array_equal(data.y.groups, order)
    assert sorted(order[k_fold(data.y)[1][1]]) == list(range(40, 80))


def test_dates_with_two_orders_or_a_typo_are_refused():
    frame = visits(when=[f"{i % 12 + 1}/{i // 20 + 1}/2024" for i in range(200)])
    with pytest.raises(ValueError, match='two readings.*date_format="%d/%m/%Y"'):
        from_frame(frame, "kind", time="when")
    groups = from_frame(frame, "kind", time="when", date_format="%d/%m/%Y").y.groups
    assert groups[11] < groups[20]
    with pytest.raises(ValueError, match="row 200.*'2024-02-31'"):
        from_frame(visits(when=[*DAYS.astype(str)[:-1], "2024-02-31"]), "kind", time="when")


def test_an_ignored_date_still_gives_blocks_if_the_labels_run_in_spells():
    frame = visits(when=DAYS)
    with pytest.raises(ValueError, match="time='when'"):
        from_frame(frame, "kind")
    assert from_frame(frame, "kind", ignore=["when"]).y.in_time
    unrelated = frame.sample(frac=1, random_state=0).assign(when=DAYS)
    assert type(from_frame(unrelated, "kind", ignore=["when"]).y) is np.ndarray


def test_with_both_the_blocks_hold_whole_groups():
    data = from_frame(visits(who=WHO * 7 % 40, when=DAYS), "kind", groups="who", time="when")
    assert data.y.in_time
    assert_array_equal(data.y.groups, WHO)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.normal(size=(100, 5)),
        lambda rng: rng.integers(2, size=(100, 20)),
        lambda rng: np.column_stack([rng.normal(size=100), rng.integers(2, size=(100, 2))]),
    ],
)
def test_copied_rows_share_a_fold_or_go_on_request(draw):
    rng = np.random.default_rng(0)
    once = pd.DataFrame(draw(rng)).assign(kind=rng.integers(2, size=100))
    frame = pd.concat([once] * 3).assign(id=np.arange(300))
    data = from_frame(frame, "kind")
    assert same_groups(data.y.groups, np.arange(300) % 100) and error(data) > 0.35
    assert "200 of the 300 rows look like copies" in data.together
    assert_array_equal(from_frame(frame, "kind", drop_repeats=True).X, data.X[:100])


@pytest.mark.parametrize("levels", [(4, 4, 3), (2,) * 8, (60,), (40, 12, 30), (5, 5, 5, 5)])
@pytest.mark.parametrize("seed", range(4))
def test_rows_that_repeat_by_chance_all_stay(levels, seed):
    rng = np.random.default_rng(seed)
    trait = rng.normal(size=(291, 1))  # which makes the columns depend on each other
    X = ((trait + rng.normal(size=(291, len(levels)))) * levels / 6).round()
    frame = pd.DataFrame(X).assign(kind=trait[:, 0] + rng.normal(size=291) > 1.5)
    assert frame.duplicated().any()
    assert len(from_frame(frame, "kind", drop_repeats=True).y) == 291


def test_a_record_under_two_names_joins_them():
    frame = visits(who=WHO)
    data = from_frame(pd.concat([frame, frame[:1].assign(who=7)]), "kind", groups="who")
    assert same_groups(data.y.groups[:200], np.where(WHO == 7, 0, WHO))


def test_a_sample_takes_whole_groups_and_says_so():
    data = from_frame(visits(who=WHO), "kind", groups="who", sample=52)
    assert np.unique(data.y.groups, return_counts=True)[1].tolist() == [5] * 10
    assert "sample of the table's 200. They hold 10 of its groups" in data.together


def test_people_may_be_numbered_anew_at_each_site():
    data = from_frame(visits(site=WHO // 10, subject=WHO % 10), "kind", groups=["site", "subject"])
    assert same_groups(data.y.groups, WHO)


@pytest.mark.parametrize("way", ["%m.%Y", "%d%m%Y", "%Y.%m", "%Y%m", "%Y%m%d"])
def test_dates_that_look_like_numbers_are_in_order_or_refused(tmp_path, way):
    months = pd.date_range("2010-01-01", periods=200, freq="MS")
    visits(when=months.strftime(way)).to_csv(tmp_path / "a.csv", index=False)
    stated = read_csv(tmp_path / "a.csv", "kind", time="when", date_format=way)
    assert_array_equal(stated.y.groups, np.arange(200))
    if way.endswith("%Y"):
        with pytest.raises(ValueError, match="out of order.*date_format"):
            read_csv(tmp_path / "a.csv", "kind", time="when")
    else:
        assert_array_equal(
            read_csv(tmp_path / "a.csv", "kind", time="when").y.groups, np.arange(200)
        )


def test_one_hot_columns_and_one_common_row_are_not_taken_for_copies():
    rng = np.random.default_rng(0)
    codes = rng.integers(5, size=(600, 3))
    one_hot = pd.DataFrame(np.eye(5)[codes].reshape(600, -1)).assign(kind=codes.sum(axis=1) > 6)
    active = rng.random(600) < 0.6
    idle = pd.DataFrame(rng.normal(size=(600, 4)) * active[:, None])
    for frame in one_hot, idle.assign(kind=active & (rng.random(600) < 0.6)):
        assert type(from_frame(frame, "kind").y) is np.ndarray
        assert len(from_frame(frame, "kind", drop_repeats=True).y) == 600


def test_many_copies_of_a_few_rows_are_found():
    rng = np.random.default_rng(0)
    once = pd.DataFrame(rng.integers(5, size=(40, 8))).assign(kind=np.arange(40) % 2)
    assert same_groups(from_frame(pd.concat([once] * 30), "kind").y.groups, np.arange(1200) % 40)


def test_a_rare_class_that_was_copied_to_balance_the_table_is_found():
    rows = np.append(np.arange(200), np.repeat(np.arange(200, 210), 20))
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(210, 4))[rows])
    assert same_groups(from_frame(frame.assign(kind=rows >= 200), "kind").y.groups, rows)


@pytest.mark.parametrize(
    ("written", "way"),
    [
        (DAYS.strftime("%y-%m-%d"), "%y-%m-%d"),
        ([f"{2000 + i // 12}.{i % 12 + 1}" for i in range(200)], "%Y.%m"),
    ],
)
def test_a_time_with_another_reading_is_never_guessed(written, way):
    with pytest.raises(ValueError, match="date_format"):
        from_frame(visits(when=written), "kind", time="when")
    data = from_frame(visits(when=written), "kind", time="when", date_format=way)
    assert_array_equal(data.y.groups, np.arange(200))


def test_an_index_may_say_whose_row_this_is_or_when():
    frame = visits(patient=WHO, when=DAYS).set_index(["patient", "when"])
    assert same_groups(from_frame(frame, "kind").y.groups, WHO)
    assert from_frame(frame, "kind", time="when").X.shape == (200, 6)


def test_a_sample_names_a_class_that_it_missed():
    frame = visits().assign(kind=np.append(2, np.arange(199) % 2))
    assert "no row of the rare classes [2]" in from_frame(frame, "kind", sample=10).together


def test_of_several_ignored_ids_none_parts_a_patient():
    frame = visits(visit_id=VISIT, patient=WHO, clinic=WHO // 4)
    ignored = ["visit_id", "patient", "clinic"]
    assert same_groups(from_frame(frame, "kind", ignore=ignored).y.groups, WHO // 4)
    assert same_groups(from_frame(frame.assign(clinic=1), "kind", ignore=ignored).y.groups, WHO)
