"""Nothing that a reader did is lost: to a reload, a tab, Back or a file. In all three engines."""

import json

import pytest

from tests.site import engines
from tests.site.practising import variants

pytestmark = pytest.mark.slow

PRACTICE, EXERCISES = "chapters/practice/svm.html", "chapters/exercises/lda.html"
REVISION, RECORD = "chapters/revision.html", "[data-revision=record]"
DRILL, BOX = "svm:drill-margin", "[data-drill=margin]"
PROOF = "[data-written=cauchy--written]"
EXAM = "[data-revision=exam]"
FIELD = f"{EXAM} [type=text]"

# As version 1 stored them. They must open in every later release.
RELEASED = {
    DRILL: {"variant": 3, "typed": ["5"], "helped": False, "passed": False, "at": 1798500000000},
    "lda:drill-direction": {"solved": True, "passed": True, "at": 1798500000000},
    "lda:cauchy--written": {"text": "A proof."},
    "exam": {"tasks": [{"name": DRILL, "variant": 7, "typed": ["1/3"]}]},
}


def start_exam(reader):
    reader.open(REVISION)
    reader.press(EXAM, "Start a mock exam")
    reader.find(FIELD)


def stored(reader):
    return reader.run("return Object.entries(localStorage).filter(([k]) => /^coursekit/.test(k))")


def test_two_tabs_share_an_answer(reader):
    reader.open(EXERCISES)
    switch = reader.tab(EXERCISES)
    reader.type(PROOF, "By Cauchy.")
    switch()
    reader.sees(PROOF, "By Cauchy.", "value")
    reader.type(PROOF, "!")
    switch()
    reader.sees(PROOF, "!", "value")
    assert sorted(reader.read(PROOF, "value")) == sorted("By Cauchy.!")
    assert reader.all(".rival") == []


def test_two_tabs_share_one_exam_and_a_cleared_one_stays_away(reader):
    start_exam(reader)
    switch = reader.tab(REVISION)
    reader.type(FIELD, "41")
    switch()
    reader.sees(FIELD, "41", "value")
    option = f"{EXAM} [type=radio][value='1']"  # each tab has the options in an order of its own
    reader.click(option)
    switch()
    reader.until(lambda: reader.read(option, "checked"))
    reader.reload()
    reader.sees(FIELD, "41", "value")

    reader.press(RECORD, "Clear")
    switch()
    reader.until(lambda: not reader.all(FIELD))
    reader.reload()
    assert json.loads(reader.export())["items"] == {}


def test_exams_that_differ_only_in_a_picked_option_are_both_kept(reader):
    start_exam(reader)
    blank = reader.export()
    reader.click(f"{EXAM} [type=radio][value='0']")
    other = reader.export()

    reader.forget()
    reader.open(REVISION)
    reader.bring(blank)
    reader.click(f"{EXAM} [type=radio][value='1']")
    reader.bring(other)
    reader.sees(".rival pre", "An unfinished exam")


def test_a_pass_survives_a_device_that_only_looked_whichever_way_the_file_goes(reader):
    reader.open(PRACTICE)
    reader.solve(BOX, variants(DRILL)[0])
    reader.open(REVISION)
    passed = reader.export()

    reader.forget()
    for page in PRACTICE, EXERCISES, "chapters/lda.html#shrinkage", REVISION:
        reader.open(page)
    assert stored(reader) == []
    reader.open(PRACTICE)
    for button in "New numbers", "Show the steps":
        reader.press(f"{BOX}[data-ready]", button)
    switch = reader.tab(REVISION)
    touched = reader.export()
    reader.bring(passed)
    switch()
    reader.find(f"{BOX}[data-passed]")

    reader.forget()
    reader.open(REVISION)
    for file in passed, touched:
        reader.bring(file)
    assert json.loads(reader.export())["items"][DRILL]["result"]["passed"] is True


def test_a_file_carries_an_exam_and_replaces_no_text_that_it_had_not_seen(reader):
    reader.open(EXERCISES)
    reader.type(PROOF, "On the <b>laptop")
    start_exam(reader)
    reader.type(FIELD, "41")
    file = reader.export()

    reader.forget()
    reader.open(EXERCISES)
    reader.type(PROOF, "On the phone")
    switch = reader.tab(REVISION)
    assert "two versions of some work" in reader.bring(file)
    reader.sees(FIELD, "41", "value")
    switch()
    reader.sees(".rival pre", "On the <b>laptop")
    assert reader.read(PROOF, "value") == "On the phone"
    reader.press(".rival", "Switch to the other")
    reader.sees(".rival pre", "On the phone")
    reader.type(PROOF, "!")
    for other in "laptop", "phone":
        reader.press(".rival", "Switch to the other")
        reader.reload()
        reader.until(lambda other=other: other in reader.read(".rival pre").replace("!", ""))
    assert reader.read(PROOF, "value").replace("!", "") == "On the <b>laptop"
    reader.sees(".rival pre", "On the phone")

    reader.press(".rival", "Delete the other")
    switch()
    reader.until(lambda: "phone" not in reader.export())
    assert "Imported 0 items" in reader.bring(file)


def test_a_question_keeps_its_choice_and_says_why_it_is_not_passed(reader):
    name = "far-away"
    box, (variant,) = f"[data-question={name}]", variants(f"lda:question-{name}")
    reader.open("chapters/lda.html")
    reader.solve(box, variant, right=False)
    reader.reload()
    reader.find(f"{box}[data-result=wrong] :checked")
    reader.solve(box, variant)
    reader.reload()
    reader.sees(f"{box} [role=status]", "Right. It is not passed")

    reader.open(REVISION)
    reader.click(".offered summary")
    reader.solve(".offered form", variant)
    reader.find(".offered.passed")
    reader.back()
    reader.until(lambda: reader.read(f"{box}[data-passed] [role=status] b") == "Right.")


def test_a_second_try_outlasts_its_link_and_leaves_the_first_alone(reader):
    retry = ".offered[open] form[data-ready]"
    reader.open(PRACTICE)
    reader.solve(BOX, variants(DRILL)[0], right=False)
    reader.open(REVISION)
    reader.click(".offered summary")
    reader.type(f"{retry} [type=text]", "41")
    numbers = reader.read(f"{retry} [data-part=task]")
    reader.click(".offered p > a")
    reader.find(".lesson")
    reader.back()
    reader.sees(f"{retry} [type=text]", "41", "value")
    reader.reload()
    reader.sees(f"{retry} [type=text]", "41", "value")
    assert reader.read(f"{retry} [data-part=task]") == numbers

    reader.open(PRACTICE)
    reader.sees(f"{BOX}[data-result=wrong] [type=text]", "-1234.5", "value")
    assert reader.read(f"{BOX} [data-part=task]") != numbers


def test_what_version_1_stored_opens_whole(reader):
    for name, item in RELEASED.items():
        reader.run(
            "localStorage.setItem(...arguments)", f"coursekit:1:/html/:{name}", json.dumps(item)
        )
    reader.open(PRACTICE)
    reader.sees(f"{BOX}[data-ready] [type=text]", "5", "value")
    fourth = reader.run(
        "return new DOMParser().parseFromString(arguments[0], 'text/html').body.textContent",
        variants(DRILL)[3]["task"],
    )
    assert reader.read(f"{BOX} [data-part=task]") == fourth
    reader.open(EXERCISES)
    reader.type(PROOF, "!")
    reader.reload()
    assert sorted(reader.read(PROOF, "value")) == sorted("A proof.!")
    assert reader.all(".rival") == []
    reader.open(REVISION)
    reader.sees(FIELD, "1/3", "value")
    reader.sees("td:has([href$='practice/lda.html'])", "1 of")
    reader.sees("td:has([href$='practice/svm.html'])", "1 missed")
    reader.press(RECORD, "Clear")
    assert stored(reader) == []


@pytest.mark.parametrize("engine", ["chromium", "firefox"])  # WebKitGTK has no such setting
def test_with_site_data_blocked_a_phone_still_works_and_says_that_nothing_is_saved(url, engine):
    engines.require(engine)
    with getattr(engines, engine)(blocked=True) as driver:
        reader = engines.Reader(driver, url)
        driver.set_window_size(500, 800)
        reader.open("chapters/lda.html")
        reader.sees("[role=note]", "not saving anything")
        for opener in ".primary-toggle", ".secondary-toggle", ".search-button__button":
            reader.run("document.querySelector('dialog[open]')?.close()")
            reader.run(
                "document.querySelector(arguments[0]).click()",
                f"main {opener}, .bd-sidebar {opener}",
            )
            reader.until(lambda: reader.all("dialog[open]"))
        reader.open(PRACTICE)
        reader.solve(BOX, variants(DRILL)[0])
        reader.find(f"{BOX}[data-passed]")
        reader.sees(f"{BOX} .unsaved", "lasts only until you leave")
        start_exam(reader)
        reader.type(FIELD, "41")
        assert '"41"' in reader.export()
