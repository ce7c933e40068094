"""A report's drawings, and its folder."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier

from coursekit import plot, report, tables
from coursekit.figures import Choice, style
from coursekit.figures.explorer import Explorer
from mlcore import datasets, lda, metrics
from tests.mlcore.memory import peak_under


@pytest.fixture
def ax():
    return Figure().subplots()


def named(ax, name):
    plot.weights(ax, [1.0], [name])


def figure(*names):
    return Explorer(named, "Weights", {"name": Choice("name", names)}, 100, False)


def test_a_report_overwrites_nothing_and_keeps_names_as_text(tmp_path):
    table = {"=1+1": {"error": -0.25, "note": "好"}}
    first = report.save(tmp_path / "report", [figure("../a", "..?a", "$x^$")], table)
    assert report.save(first, [], {}) == tmp_path / "report-2"
    assert (first / "results.csv").read_text("utf-8-sig") == "name,error,note\n'=1+1,-0.25,好\n"
    pictures = [Image.open(path) for path in tmp_path.rglob("*.png")]
    assert [(p.size, p.getpixel((0, 0))) for p in pictures] == [((900, 300), (255,) * 4)] * 3


@pytest.mark.skipif(not style.FALLBACK, reason="no font for Chinese is installed")
@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_names_are_letters_and_not_boxes(ax):
    assert figure("密度", "纹理").pictures([0]) != figure("密度", "纹理").pictures([1])
    ax.set_xlabel("含糖率")
    ax.figure.draw_without_rendering()


def test_a_bold_title_draws_no_complaint_about_the_font_for_chinese(ax, caplog):
    # Matplotlib remembers each font that it has looked up, so take a size that nothing else has.
    ax.set_title("A title", weight="bold", size=12.3)
    ax.figure.draw_without_rendering()
    assert "findfont" not in caplog.text


def test_the_weights_shown_are_the_largest_with_their_own_names(ax):
    plot.weights(ax, [0.1, -3, 2], ["a", "b", "c" * 50], most=2)
    assert [bar[1, 0] for bar in ax.collections[0].get_segments()] == [-3, 2]
    assert [text.get_text() for text in ax.texts] == ["b", "c" * 35 + "…"]


def test_the_confusion_matrix_has_true_classes_in_rows(ax):
    plot.confusion(ax, ["2", "2", "10"], ["10", "10", "10"])
    assert {text.get_position(): text.get_text() for text in ax.texts} == {(1, 0): "2", (1, 1): "1"}


def test_the_drawn_curves_have_the_areas_that_their_legends_give(ax):
    y, scores = [0, 1, 0, 1, 1], {"_mine": [1, 2, 2, 4, 0]}
    plot.precision_recall(ax, y, scores)
    recall, precision = ax.lines[-1].get_data()
    area = metrics.average_precision(y, scores["_mine"])
    assert np.diff(recall) @ precision[1:] == pytest.approx(area)
    plot.roc(ax, y, scores)
    assert ax.get_legend_handles_labels()[1] == [
        f"\u200b_mine, AP {area:.3f}",
        "\u200b_mine, AUC 0.583",
    ]


@pytest.mark.parametrize(("K", "d"), [(2, 1), (2, 2), (13, 2)])
def test_a_plane_shows_a_model_of_two_features_exactly(ax, K, d):
    X, y = datasets.blobs(130, 3 * np.random.default_rng(0).normal(size=(K, d)))
    assert plot.boundary(ax, lda.fit(X, y), X, y) == 1
    assert len({(line.get_color(), line.get_marker()) for line in ax.lines}) == K


def test_a_plane_admits_what_it_cannot_show(ax):
    digits = datasets.digits()
    model = lda.fit(digits.X, digits.y)
    assert 0.4 < plot.boundary(ax, model, digits.X, digits.y) < 0.8


def test_two_settings_that_look_alike_each_get_their_file(tmp_path):
    alike = Explorer(named, "Weights", {"name": Choice("name", {"x": "a", "y": "a"})}, 100, False)
    folder = report.save(tmp_path / "report", [alike], {})
    assert sorted(path.stem for path in folder.glob("*.png")) == ["named-x", "named-y"]


def test_the_page_keeps_a_readers_words_as_text(tmp_path):
    word = "<script>alert(1)</script>"
    data = tables.from_frame(
        pd.DataFrame({word: [0.5, 2, 1], "y": [word, "b", "b"]}), "y", keep=word
    )
    sections = {word: [word]} | report.describe(data)
    folder = report.save(tmp_path / "report", [figure(word, "b")], {}, sections, word)
    page = BeautifulSoup((folder / "report.html").read_text("utf-8"), "html.parser")
    assert not page("script")
    assert [cell.text for cell in page.select("tbody tr")[0]] == [word, "1", "33.3%"]
    assert f"keep=['{word}']" in page.get_text()


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [([100], "10 seconds"), ([4000] * 5, "2 minutes"), ([4000] * 900, "4 hours")],
)
def test_the_time_of_long_work_is_foreseen_from_short_work(monkeypatch, sizes, expected):
    seconds = []
    monkeypatch.setattr(report.time, "perf_counter", lambda: sum(seconds))

    def fit(X, y):
        assert np.bincount(y).min() >= 4
        seconds.append(2 + len(X) ** 2 / 1e6 * 0.875)

    y = (np.arange(4000) < 5).astype(int)
    assert report.duration([fit], y[:, None], y, sizes + sizes[:2]) == f"about {expected}"


def test_a_boundary_among_thousands_of_features_needs_little_memory(ax):
    X, y = datasets.blobs(60, np.random.default_rng(0).normal(size=(2, 6000)))
    model = lda.fit(X, y, shrinkage=0.5)
    with peak_under(megabytes=60):  # the whole grid is 173 MB
        assert plot.boundary(ax, model, X, y) == 1


def test_a_model_with_no_scores_has_a_boundary_too(ax):
    X, y = datasets.blobs(40, [[0, 0], [3, 3]])
    assert plot.boundary(ax, KNeighborsClassifier().fit(X, y), X, y) == 1
    assert len(ax.collections) == 2


def test_a_loss_is_named_as_it_was_written():
    loss = metrics.Metric(partial(metrics.recall, average="macro"))
    assert report.name_of(loss) == "recall(average='macro')"
