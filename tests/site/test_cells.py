""" "Edit and run": every cell against the book, and what the page keeps, says and puts back."""

import random

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from coursekit import course
from coursekit.content import notebooks
from tests.site.accessibility import serious_violations
from tools import browser, cells, playing
from tools.playing import press

pytestmark = pytest.mark.slow


def code_cells(chapter):
    notebook = nbformat.read(course.ROOT / "chapters" / f"{chapter}.ipynb", as_version=4)
    return {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}


def printed(chapter):
    """What the book shows under each plain cell."""
    return {
        name: "".join(output.text for output in cell.outputs).rstrip()
        for name, cell in code_cells(chapter).items()
        if not (notebooks.shows_figure(cell) or notebooks.shows_source(cell))
    }


def code(cell):
    return "\n".join(cell.locator(".cm-line").all_text_contents())


def change(page, name, old, new):
    cell = cells.opened(page, name)
    expect(cell.locator(".cm-content")).to_contain_text(old)
    playing.write(cell, code(cell).replace(old, new))
    return cell


def outdated(page):
    found = page.locator(".cell:has(.outdated) [data-cell]")
    return found.evaluate_all("offers => offers.map((offer) => offer.dataset.cell)")


@pytest.fixture
def svm(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/svm.html", browser.PHONE) as (page, problems):
        page.on("dialog", lambda question: question.accept())
        yield page
        assert problems == []


def test_nearly_every_plain_cell_runs_and_any_other_says_why(built):
    runs = []
    for chapter in course.CHAPTERS:
        page = BeautifulSoup((built / f"chapters/{chapter}.html").read_bytes(), "html.parser")
        offers = {offer["data-cell"]: offer.text for offer in page.select(".cell [data-cell]")}
        own = [offers[name] == "Edit and run" for name in printed(chapter)]
        assert sum(own) >= 0.75 * len(own), chapter
        for name, cell in code_cells(chapter).items():
            if not notebooks.shows_figure(cell):
                assert offers[name] == "Edit and run" or "it needs SciPy" in offers[name], name
        runs += own
    assert sum(runs) >= 0.9 * len(runs)


@pytest.mark.parametrize("chapter", course.CHAPTERS)
def test_in_any_order_each_cell_prints_what_the_book_does(chromium, url, chapter):
    with browser.visit(chromium, f"{url}/chapters/{chapter}.html") as (page, problems):
        names, book, workers = cells.runnable(page), printed(chapter), []
        page.on("worker", lambda worker: workers.append(worker))
        for name in random.Random(0).sample(names, len(names)):
            cells.run(cell := cells.opened(page, name))
            assert cell.get_by_role("status").text_content() == "Done.", cells.output(cell)
            assert cells.output(cell) == book[name], name
        assert outdated(page) == [] and len(workers) == 1
        assert page.evaluate("Object.keys(localStorage).filter((key) => /--cell/.test(key))") == []
        assert problems == []


def test_a_cell_in_a_later_lesson_sees_a_change_which_is_kept_until_it_is_put_back(svm):
    book, later = printed("svm"), "smo-by-hand"
    first = change(svm, "cell-010", "[1, 1]]", "[0, 0]]")
    assert {"cell-010", later, "perceptron-figure"} <= {
        *outdated(svm)
    } and "cell-015" not in outdated(svm)
    cells.run(cell := cells.opened(svm, later))
    assert cells.output(cell) != book[later] and "Error" not in cells.output(cell)
    assert later not in outdated(svm) and "cell-010" in outdated(svm)
    mine = cells.output(cell)
    cell.get_by_role("link", name="your change to another cell").click()
    expect(first.get_by_role("textbox")).to_be_in_viewport()

    svm.reload()
    expect(first.locator(".cm-content")).to_contain_text("[0, 0]]")
    assert cells.output(cell) == book[later] and later in outdated(svm)
    cells.run(cells.opened(svm, later))
    assert cells.output(cell) == mine

    press(cells.opened(svm, "cell-010"), "Put back")
    expect(first.get_by_role("button", name="Edit and run")).to_be_focused()
    assert outdated(svm) == [later]
    cells.run(cell)
    assert cells.output(cell) == book[later]
    svm.reload()
    assert svm.locator(".editing .code-box").count() == 0


def test_once_it_has_run_an_edit_outdates_just_the_cells_that_it_affects(svm):
    cells.run(change(svm, "cell-010", "margin {three", "width {three"))
    assert outdated(svm) == []
    cells.run(change(svm, "cell-015", "for score", "X_three = 0\nfor score"))
    for _ in range(2):
        assert "smo-by-hand" in outdated(svm) and "perceptron-fit" not in outdated(svm)
        svm.reload()
    press(cells.opened(svm, "cell-015"), "Put back the chapter")
    assert outdated(svm) == [] and svm.locator(".editing .code-box").count() == 0
    assert cells.output(cells.find(svm, "cell-010")) == printed("svm")["cell-010"]


def test_a_broken_formula_fails_its_check_though_an_earlier_cell_calls_it(chromium, url):
    with browser.visit(chromium, f"{url}/chapters/matrix_calculus.html") as (page, problems):
        cells.run(formula := change(page, "cell-029", "(1 - ", "(2 - "))
        formula.get_by_role("link", name="the next cell that uses this").click()
        check = cells.find(page, "cell-030")
        expect(check.get_by_role("button", name="Edit and run")).to_be_in_viewport()
        expect(check).to_contain_text("Out of date")
        cells.run(cells.opened(page, "cell-030"))
        verdicts = [line.split()[-1] for line in cells.output(check).splitlines()]
        assert verdicts == ["agrees"] * 4 + ["DIFFERS"] * 4
        assert problems == []


def test_a_loop_is_stopped_from_any_waiting_cell_and_one_python_serves_the_playground_too(svm):
    workers = []
    svm.on("worker", lambda worker: workers.append(worker))
    cells.run(other := cells.opened(svm, "cell-006"))
    assert "margin" in playing.readout(playing.start(svm)) and len(workers) == 1

    looping = change(svm, "cell-015", "for score", "print('begun')\nwhile True: pass\nfor score")
    press(looping, "Run")
    expect(looping.get_by_role("status")).to_have_text("Running…")
    svm.wait_for_timeout(1000)
    press(cells.opened(svm, "cell-006"), "Run")
    press(other, "Stop")
    expect(looping.get_by_role("status", include_hidden=True)).to_contain_text("Stopped")
    assert cells.output(looping).startswith("begun")
    assert "while True" in code(cells.opened(svm, "cell-015"))
    cells.run(other)
    assert cells.output(other) == printed("svm")["cell-006"]


def test_an_error_shows_the_readers_line_and_what_they_print_stays_text(svm):
    cell = change(svm, "cell-015", "for score", "print('<b>x</b>')\nsvm.fit([], [])\nfor score")
    cells.run(cell)
    assert cells.output(cell).startswith("<b>x</b>\nLine 2\n    svm.fit([], [])\nValueError")
    cells.run(change(svm, "cell-015", "svm.fit([], [])", "import scipy"))
    expect(cell.get_by_role("status")).to_contain_text("but not SciPy")
    assert svm.evaluate("document.documentElement.scrollWidth") <= browser.PHONE
    assert serious_violations(svm, "article") == []


def test_a_changed_package_is_gone_with_the_edit(svm):
    cell = change(svm, "cell-006", 'print(f"5', 'np.sqrt = abs\nfrom numpy import *\nprint(f"5')
    cells.run(cell)
    assert cells.output(cell).endswith("0.3846")
    press(cell, "Put back")
    cells.run(cells.opened(svm, "cell-006"))
    assert cells.output(cell) == printed("svm")["cell-006"]


def test_new_random_numbers_outdate_what_was_made_of_the_old(svm):
    cells.run(first := change(svm, "cell-010", "[1, 1]]", "np.random.rand(2)]"))
    cells.run(cells.opened(svm, "smo-by-hand"))
    assert "smo-by-hand" not in outdated(svm)
    cells.run(first)
    assert "smo-by-hand" in outdated(svm)


def test_a_change_that_was_only_typed_is_followed_up_by_any_run(svm):
    change(svm, "cell-015", "for score", "X_three *= 2\nfor score")
    cells.run(cells.opened(svm, "cell-006"))
    assert {"cell-015", "smo-by-hand"} <= {*outdated(svm)}
    expect(svm.locator(".changed-cells")).to_contain_text("hinge loss")


def test_a_page_does_not_run_another_editions_code(svm):
    svm.route(
        "**/cells/chapters/svm.js*",
        lambda route: route.fulfill(
            body=route.fetch().text().replace("-1.2", "7"),
            content_type="text/javascript; charset=utf-8",
        ),
    )
    cells.run(cell := cells.opened(svm, "cell-015"))
    expect(cell.get_by_role("status")).to_contain_text("reload the page")


def test_a_figure_says_that_it_does_not_follow_a_changed_function(svm):
    change(svm, "cell-014", "1 - y", "2 - y")
    expect(cells.find(svm, "cell-018")).to_contain_text("Only Jupyter can make this figure again")
    assert "cell-003" not in outdated(svm)


def test_a_link_to_a_cell_leads_to_its_lesson(svm):
    svm.goto(f"{svm.url}?#platt--cell")
    expect(cells.find(svm, "platt")).to_be_in_viewport()


def test_another_tab_follows_an_edit(svm):
    other = svm.context.new_page()
    other.goto(svm.url)
    change(svm, "cell-015", "-1.2", "-7")
    expect(cells.find(other, "cell-015")).to_contain_text("-7")
    assert outdated(other) == ["cell-015"]


def test_from_a_file_a_cell_says_how_to_make_it_run(chromium, built):
    with browser.visit(chromium, (built / "chapters/svm.html").as_uri()) as (page, problems):
        cells.run(cell := cells.opened(page, "cell-015"))
        expect(cell.get_by_role("status")).to_contain_text("make serve")
        assert cells.output(cell) == printed("svm")["cell-015"]
        assert problems == []
