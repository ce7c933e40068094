"""`coursekit exam`, as an instructor runs it."""

import re
from collections import Counter
from random import Random

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from nbformat import v4

from coursekit import course
from coursekit.cli import main
from coursekit.drills import _choosing, _notebook, _points, prose
from coursekit.drills.mixes import MIXES, STANDARD


def exam(folder, *chapters, seed="spring", versions=1):
    options = ["--versions", str(versions), "--seed", seed, "--out", str(folder)]
    return main(["exam", *map(str, chapters), *options])


def files(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def tasks(html):
    return [form.text for form in BeautifulSoup(html, "html.parser").select("form")]


def sections(html):
    return BeautifulSoup(html, "html.parser").select("section")


def points(html):
    return [float(section.h2.small.text.split()[0]) for section in sections(html)]


def test_two_chapters_share_a_mix_of_every_kind_and_the_versions_differ(tmp_path):
    assert exam(tmp_path, "lda", "svm", versions=3) == 0
    written = files(tmp_path)
    assert set(written) == {f"{kind}-{n}.html" for kind in ("paper", "key") for n in (1, 2, 3)}
    names = [s.get("data-drill", s.get("data-question")) for s in sections(written["key-1.html"])]
    assert Counter(s["data-kind"] for s in sections(written["paper-2.html"])) == MIXES[STANDARD]
    lda = {item.name for item in _choosing.chosen(["lda:all", "lda:questions"], "")}
    assert sum(name in lda for name in names) == 7
    assert len({written[f"paper-{n}.html"] for n in (1, 2, 3)}) == 3
    for text in written.values():
        assert not BeautifulSoup(text, "html.parser").select("script, link, img, a, button")


def test_numbers_neither_repeat_nor_are_the_sites(tmp_path):
    assert exam(tmp_path, "lda:all", versions=3) == 0
    drills = _notebook.load(course.ROOT / "chapters/practice/lda.ipynb")
    papers = [sections(files(tmp_path)[f"paper-{n}.html"]) for n in (1, 2, 3)]
    for drill, *versions in zip(drills, *papers, strict=True):
        if drill.varies:
            assert len({str(section.form) for section in versions}) == 3
        if drill.kind == "calculation":
            stored = [drill.task(drawn) for drawn in drill.stored()]
            texts = tasks("".join(f"<form>{t.question}{t.parts[0].label}</form>" for t in stored))
            asked = [re.sub(r"\(a\) \[1\]|\s", "", section.form.text) for section in versions]
            shown = [re.sub(r"\s", "", text) for text in texts]
            if len(set(shown)) == len(shown):
                assert not any(text.startswith(tuple(shown)) for text in asked)


def test_the_keys_table_follows_each_versions_order_of_options_and_lines(tmp_path):
    assert exam(tmp_path, "svm:questions", "svm:proofs", versions=4) == 0
    items, letters = _choosing.chosen(["svm:questions", "svm:proofs"], ""), set()
    for n in range(1, 5):
        key = BeautifulSoup(files(tmp_path)[f"key-{n}.html"], "html.parser")
        rows = [row.td.span.contents[0].strip() for row in key.select(".answers tr")[1:]]
        paper = sections(files(tmp_path)[f"paper-{n}.html"])
        for item, section, row in zip(items, paper, rows, strict=True):
            shown = [each.text for each in section.select("label, li")]
            picked = [shown[ord(letter) - ord("A")] for letter in row.split(", ")]
            if item.kind == "question":
                right = [item.options[item.right]]
            else:
                (proof,), (asked,) = item.answers(item.stored()[0]).values(), item.asked.values()
                right = [asked.slips[line] for line in proof.solution]
            html = (prose.html(line, inline=True) for line in right)
            assert picked == [BeautifulSoup(f"<p>{line}</p>", "html.parser").text for line in html]
        letters.add(rows[0] + rows[1] + rows[-1])
    assert len(letters) == 4


def test_a_title_a_duration_and_points(tmp_path):
    flags = ["--title", "<i>期末</i> exam", "--duration", "90", "--points", "100"]
    assert exam(tmp_path, "lda", "svm", *flags) == 0
    for text in files(tmp_path).values():
        page = BeautifulSoup(text, "html.parser")
        assert page.h1.text == "<i>期末</i> exam"
        assert "90 minutes · 100 points" in page.select_one(".facts").text
        assert points(text) == points(files(tmp_path)["paper-1.html"])
        assert sum(points(text)) == 100
    assert len(set(points(text)[:4])) == 1


def test_scaled_points_add_up_in_halves_and_keep_their_proportions():
    rng, quick = np.random.default_rng(0), [True] * 4 + [False] * 10
    for total in range(50, 300, 7):
        own = np.array([1] * 4 + [2, 3, 4, *rng.integers(2, 13, 7)])
        units = np.array(_points.units(own.tolist(), quick, total))
        assert units @ own == total
        assert np.all(2 * units % 1 == 0)
        assert len(set(units[:4])) == 1
        assert units == pytest.approx([total / own.sum()] * 14, abs=1)


@pytest.mark.parametrize("chapter", course.CHAPTERS)
def test_no_mix_has_two_tasks_that_are_to_be_kept_apart(chapter):
    every = _choosing.chosen([f"{chapter}:all", f"{chapter}:questions"], "")
    for seed in range(40):
        mix = _choosing._mix([every], every[:1], Random(seed))
        assert Counter(item.kind for item in mix) == MIXES[STANDARD]
        names = {item.name for item in [*mix, every[0]]}
        assert len(names) == len(mix) + 1
        assert [item.name for item in mix if names & set(item.apart)] == []


DERIVED = """Double $x$.

---

- `twice` It is
  - = $2x$

---

Add it to itself."""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("", "", ""),
        ("$2x$", "$-2x$", "the formula of twice is not marked right. The sign is wrong"),
        ('"x"', '""', "may not use x"),
        ("rng.normal", "np.random.normal", "one seed gave two questions"),
        ("@drill", "", "has the cell drill-double, but no @drill function"),
        ("(rng)", "()", "double: TypeError"),
        ("return dict(x=x, twice=", "return (", "must return a dict"),
        ("import numpy", "import nothing_such", "in the cell code: ModuleNotFoundError"),
    ],
)
def test_an_instructors_own_derivation_is_proofread(tmp_path, capsys, old, new, message):
    words = f"## Doubling\n\n<details>\n<summary>Words</summary>\n\n{DERIVED}\n\n</details>"
    code = """import numpy as np
from coursekit.drills import Formula, worded_in
drill = worded_in("mine.ipynb")
@drill
def double(rng):
    x = rng.normal()
    return dict(x=x, twice=Formula(x + x, "x"))"""
    cells = [
        v4.new_markdown_cell(words.replace(old, new), id="drill-double"),
        v4.new_code_cell(code.replace(old, new), id="code"),
    ]
    nbformat.write(v4.new_notebook(cells=cells), tmp_path / "mine.ipynb")
    assert exam(tmp_path / "out", tmp_path / "mine.ipynb") == bool(message)
    assert message in capsys.readouterr().err


def test_the_key_solves_its_own_paper_which_gives_nothing_away(tmp_path, practice):
    assert exam(tmp_path / "out", practice(), seed="<b>秘密", versions=2) == 0
    for n in (1, 2):
        paper, key = (
            BeautifulSoup(files(tmp_path / "out")[f"{kind}-{n}.html"], "html.parser").main
            for kind in ("paper", "key")
        )
        values = [int(value) for value in paper.math.text.replace("−", "-").split(",")]
        assert key.section.math.text == paper.math.text
        assert f"{sum(values) / 3:.4g}".replace("-", "−") in key.table.text
        assert bool(key.table.mfrac) == bool(sum(values) % 3)
        assert key.code.text == "<b>秘密"
        assert not any(word in str(paper) for word in ("秘密", "Answer", "Steps", "their sum"))


def test_the_seed_alone_decides_a_drills_numbers(tmp_path):
    exam(tmp_path / "first", "svm:margin")
    exam(tmp_path / "again", "svm:margin")
    exam(tmp_path / "other", "svm:margin", seed="autumn")
    exam(tmp_path / "longer", "svm:margin", "lda:all", versions=2)
    assert files(tmp_path / "first") == files(tmp_path / "again")
    first, other, longer = (
        tasks(files(tmp_path / name)["paper-1.html"]) for name in ("first", "other", "longer")
    )
    assert first == longer[:1] != other


def test_nothing_is_overwritten_or_half_written(tmp_path, capsys):
    (tmp_path / "key-2.html").write_text("mine")
    assert exam(tmp_path, "svm:margin", versions=2) == 1
    assert "already has key-2.html" in capsys.readouterr().err
    assert files(tmp_path) == {"key-2.html": "mine"}


@pytest.mark.parametrize(
    ("chapter", "options", "message"),
    [
        ("SVMs", {}, "no chapter 'SVMs'; use evaluation"),
        ("svm:margins", {}, "no drill margins; it has: margin"),
        ("lost.ipynb", {}, "lost.ipynb"),
        ("svm", {"versions": 0}, "from 1 to 50"),
        ("svm --points=9", {}, "cannot be shared out in halves here; try "),
        ("svm --duration=0", {}, "--duration must be from 1 to 600"),
        ("svm", {"seed": " "}, "--seed is empty"),
    ],
)
def test_a_bad_request_names_its_cause(tmp_path, capsys, chapter, options, message):
    assert exam(tmp_path, *chapter.split(), **options) == 1
    assert message in capsys.readouterr().err
    assert files(tmp_path) == {}
