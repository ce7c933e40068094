"""The homework page and the marking page in a browser, and the whole way between them."""

import csv
import json
import re
import shutil
import zipfile
from base64 import b64decode
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect
from selenium.webdriver import Keys

from coursekit.course import CHAPTERS
from coursekit.drills import homework
from coursekit.grading.setting import compose
from tests.coursekit.grading.classroom import saved, zipped
from tests.coursekit.grading.homework import ANA, BO, WEI, Homework, photo, right
from tests.site import engines
from tests.site.accessibility import serious_violations
from tests.site.practising import fill_one, press
from tools.browser import DESKTOP, PHONE, served, visit

pytestmark = pytest.mark.slow

PICKS = "lda:scatter,cauchy,best_direction,ky_fan,pca_or_lda", "evaluation:roc_curve"
CANVAS = f"""\
Student,ID,SIS User ID,SIS Login ID,Section,hw3 (71)
    Points Possible,,,,,100
"Lee, Ana",1041,{ANA},alee,A,
"Chen, Bo",1042,{BO},bchen,A,
"王, 伟",1043,{WEI},wwang,A,
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    course = Homework(tmp_path_factory.mktemp("made"))
    course.assign("--from", *PICKS)
    return course


@pytest.fixture
def course(made, tmp_path):
    course = Homework(tmp_path)
    shutil.copytree(made.root, course.root)
    return course


def start(page, student):
    page.get_by_label("Student ID").fill(student)
    press(page, "Start")
    expect(page.locator("#status")).to_contain_text("tasks of")


def solve(page, course, student):
    for id, variant in course.variants(student)[0].items():
        fields = page.locator(f"[data-drill={id}] .drill-answer").all()
        for field, part, texts in zip(fields, variant.parts, right(id, variant), strict=True):
            key = json.loads(part.key)
            fill_one(field, key | {"tex": texts[0], "drawing": [key.get("values")]})


def save(page, folder):
    with page.expect_download() as offered:
        press(page, "Save my answers")
    offered.value.save_as(path := folder / offered.value.suggested_filename)
    return path


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def proof(page):
    return page.locator("textarea[data-written=cauchy]")


def test_from_assign_to_the_upload(chromium, course, tmp_path):
    names = {ANA: "leeana_1041", BO: "chenbo_1042", WEI: "王伟_1043"}
    upright = Image.Exif()
    upright[0x0112] = 6  # as a phone that was held upright saves it
    files = {}
    for student, width in (ANA, DESKTOP), (BO, PHONE), (WEI, PHONE):
        with visit(chromium, course.page.as_uri(), width) as (page, problems):
            start(page, student)
            if student == WEI:
                picture = file("IMG_1.jpg", photo((3200, 2400), exif=upright))
                page.get_by_label("Add photos").first.set_input_files(picture)
            else:
                solve(page, course, student)
                proof(page).fill(
                    f"By $\\|a\\|^2 \\ge 0$, <b>{'first' if student == ANA else 'second'}"
                )
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            assert not page.locator("[data-result]").count() and not problems
            path = save(page, tmp_path)
            files[f"{names[student]}_9{student[-3:]}_{path.name}"] = path.read_bytes()
    (shrunk,) = json.loads(path.read_bytes())["answers"]["cauchy"]["photos"]
    assert Image.open(BytesIO(b64decode(shrunk))).size == (1200, 1600)

    download, roster = zipped(tmp_path / "submissions.zip", files), course.roster(CANVAS)
    course.grade(download, *roster)
    assert course.statuses() == ["needs marking: cauchy"] * 3

    with course.marking() as desk, visit(chromium, desk.address) as (page, problems):
        card = {w: page.locator("section", has_text=w) for w in ("<b>first", "<b>second")}
        pictured = page.locator("section", has=page.locator("img"))
        card["<b>first"].focus()
        page.keyboard.type("acWell argued\n")
        expect(card["<b>first"]).to_be_focused()
        expect(page.locator("datalist option[value='Well argued']")).to_be_attached()
        card["<b>second"].focus()
        page.keyboard.type("122")
        page.keyboard.press("Enter")
        expect(pictured).to_be_focused()
        expect(pictured.locator("img")).to_have_js_property("naturalWidth", 1200)
        page.keyboard.type("s40\n")
        expect(page.locator("#status")).to_contain_text("NOT SAVED: give a number from 0 to 3")
        page.keyboard.type("1,5\nr")
        page.locator("[name=worth]").first.fill("0.25")
        page.keyboard.press("Tab")
        expect(card["<b>second"].get_by_label("Score", exact=False).first).to_have_value("0.25")
        expect(page.locator("#status")).to_contain_text("Saved")
        page.reload()
        expect(page.locator("nav")).to_contain_text("cauchy (0 to mark)")
        assert not problems and not serious_violations(page)

    course.grade(download)
    drills = sum(course.set.points[name] for name in course.set.drills)
    every = 3 - 3 / len(course.set.model("cauchy--written")[1]) + 0.25
    earned = {"1041": drills + every, "1042": drills + 0.25, "1043": 1.5}
    rows = list(csv.reader(course.upload.read_text("utf-8-sig").splitlines()))[2:]
    out_of = sum(course.set.points.values())
    assert {row[1]: float(row[-1]) for row in rows} == pytest.approx(
        {user: 100 * points / out_of for user, points in earned.items()}, abs=0.01
    )
    assert len(zipfile.ZipFile(course.assignment.feedback_zip).namelist()) == 3
    for theme in "light", "dark":
        with visit(chromium, course.feedback("*Ana*").as_uri(), PHONE, theme) as (page, problems):
            expect(page.get_by_text("Well argued")).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            assert not problems and not serious_violations(page)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_entries_are_shown_as_read_and_never_judged(chromium, made, theme):
    with visit(chromium, made.page.as_uri(), PHONE, theme) as (page, problems):
        start(page, ANA)
        box, line = page.locator("[data-drill=scatter]"), page.locator(".formula").first
        box.get_by_role("textbox").first.fill("３/８")
        expect(box).to_contain_text("Read as 0.375")
        box.get_by_role("textbox").first.fill("3 cm")
        expect(box).to_contain_text("unreadable")
        line.get_by_role("textbox").fill("S_w w")
        line.get_by_role("textbox").press("Enter")
        expect(line.locator(".formula-read math")).to_be_visible()
        assert not page.locator("[data-result]").count()
        assert not page.get_by_role("button", name="Show this step").count()
        assert not problems and not serious_violations(page)


def test_work_survives_a_reload_a_second_tab_another_id_and_another_device(
    chromium, made, tmp_path
):
    with served(made.page.parent) as host, visit(chromium, f"{host}/hw3.html") as (page, _):
        start(page, ANA)
        question = page.locator("[data-drill=scatter]").inner_text()
        other = page.context.new_page()
        other.goto(page.url)
        solve(page, made, ANA)
        page.get_by_label("Add photos").first.set_input_files(file("a.png", photo(kind="PNG")))
        page.get_by_alt_text("Your photo").wait_for()
        other.locator("textarea").last.fill("In the other tab")
        expect(page.locator("textarea").last).to_have_value("In the other tab")
        expect(other.get_by_alt_text("Your photo")).to_be_visible()
        first = save(page, tmp_path).read_bytes()
        assert b"In the other tab" in first
        start(page, BO)
        expect(page.locator("textarea").last).to_have_value("")
        assert page.locator("[data-drill=scatter]").inner_text() != question
        start(page, " ２０２３ 0001 ")
        expect(page.locator("#status")).to_contain_text(f"tasks of {ANA}")
        expect(page.get_by_alt_text("Your photo")).to_be_visible()
        page.reload()
        assert save(page, tmp_path).read_bytes() == first
    with visit(chromium, made.page.as_uri(), PHONE) as (page, problems):
        page.get_by_label("Open saved answers").set_input_files(file("mine.json", first))
        expect(page.locator("#status")).to_contain_text("Opened")
        expect(page.locator("[data-list=chosen] li").first).to_be_visible()
        page.reload()
        assert save(page, tmp_path).read_bytes() == first and not problems


def test_a_file_replaces_typed_work_only_if_the_student_agrees_and_a_bad_one_never(chromium, made):
    sound = made.answers(ANA, cauchy=[["From the file"]])
    with visit(chromium, made.page.as_uri()) as (page, problems):
        start(page, ANA)
        proof(page).fill("Newer")
        opener, status = page.get_by_label("Open saved answers"), page.locator("#status")
        faults = {
            "is not a whole file": json.dumps(sound)[:99],
            "is for hw2": json.dumps(sound | {"assignment": "hw2"}),
            "is damaged": json.dumps(sound | {"answers": {"cauchy": {"texts": 5}}}),
            "Opened": json.dumps(sound),  # and the question is answered with no
        }
        for words, text in faults.items():
            opener.set_input_files(file("a.json", text.encode()))
            expect(status).to_contain_text(words)
            expect(proof(page)).to_have_value("Newer")
        page.once("dialog", lambda dialog: dialog.accept())
        opener.set_input_files(file("a.json", json.dumps(sound).encode()))
        expect(proof(page)).to_have_value("From the file")
        page.get_by_label("Add photos").first.set_input_files(file("scan.pdf", b"%PDF"))
        expect(page.get_by_text("scan.pdf was not added")).to_be_visible()
        assert not problems


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_task_of_a_chapter_fits_a_phone_and_comes_back_as_it_was_saved(
    chromium, tmp_path, monkeypatch, chapter
):
    monkeypatch.setattr(homework, "_VARIANTS", 2)
    monkeypatch.setattr(homework, "_ORDERS", 2)
    course, offered = Homework(tmp_path), compose.find(chapter)
    written = [id for id, exercise in offered.exercises.items() if not exercise.check]
    course.assign("--from", f"{chapter}:{','.join([*offered.drills, *written])}")
    answers = course.answers(ANA)
    with visit(chromium, course.page.as_uri(), PHONE) as (page, problems):
        page.get_by_label("Open saved answers").set_input_files(file("a", saved(answers)))
        expect(page.locator("#status")).to_contain_text("Opened")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert not page.locator(".math code").count() and "unreadable" not in page.inner_text(
            "main"
        )
        path = save(page, tmp_path)
        assert json.loads(path.read_bytes()) == answers and not problems
    course.grade(path)
    (row,) = course.rows()
    assert row["status"] == "graded"
    assert float(row["score"]) == sum(course.set.points[name] for name in course.set.drills)
    with course.marking() as desk:
        for name in course.set.points.keys() - course.set.drills.keys():
            assert not re.search(rb'class="math \w+">\s*<code', desk.fetch(name))


def test_a_mistyped_id_can_be_mended_without_losing_a_proof(chromium, made, tmp_path):
    with visit(chromium, made.page.as_uri(), PHONE) as (page, problems):
        start(page, "20230010。")
        proof(page).fill("My proof")
        page.locator("[data-drill=scatter] input").first.fill("3个")
        page.get_by_label("Student ID").fill(f"李伟 {ANA}")
        for button, words in (
            ("Save my answers", "the tasks of 20230010,"),
            ("Start", "nothing else"),
        ):
            press(page, button)
            expect(page.locator("#status")).to_contain_text(words)
        page.once("dialog", lambda dialog: dialog.accept())
        start(page, ANA)
        expect(page.locator("#status")).to_contain_text("start as 20230010 again")
        page.locator("[data-drill=scatter] input").first.fill("C")
        answers = json.loads(save(page, tmp_path).read_bytes())
        expect(page.locator("#status")).to_contain_text("Task 1 has an unreadable entry")
        assert (answers["student"], answers["answers"]["cauchy"]["texts"]) == (ANA, [["My proof"]])
        assert not problems


def test_without_storage_the_page_says_so_and_still_saves(chromium, made, tmp_path):
    with visit(chromium, made.page.as_uri()) as (page, _):
        page.add_init_script("IDBFactory.prototype.open = () => { throw new Error('blocked') }")
        page.reload()
        start(page, ANA)
        proof(page).fill("Kept in the file")
        expect(page.get_by_role("alert")).to_contain_text("cannot keep your work")
        assert b"Kept in the file" in save(page, tmp_path).read_bytes()


def test_a_mark_that_is_not_saved_says_so_and_is_sent_again(chromium, course):
    course.grade(course.hand_in("a.json", course.answers(ANA, cauchy=[["Mine"]])))
    with course.marking() as desk, visit(chromium, desk.address) as (page, _):
        page.route("**/cauchy--written", lambda route: route.abort())
        page.keyboard.type("a")
        expect(page.locator("#status")).to_contain_text("NOT SAVED")
        page.unroute("**/cauchy--written")
        expect(page.locator("#status")).to_contain_text("Saved.")
    course.grade()
    assert course.rows()[0]["cauchy"] == "3"


@pytest.mark.parametrize("driver", ["firefox", "webkit"], indirect=True)
def test_other_browsers_set_the_same_numbers_and_keep_the_work(driver, made):
    reader = engines.Reader(driver, made.page.parent.as_uri())
    reader.open("hw3.html")
    reader.type("#student", WEI + Keys.ENTER)
    reader.type("textarea", "Typed once")
    reader.run(
        """const [picker, files] = [document.querySelector("[accept]"), new DataTransfer()];
        files.items.add(new File([new Uint8Array(arguments[0])], "a.jpg"));
        picker.files = files.files;
        picker.dispatchEvent(new Event("change"));""",
        list(photo()),
    )
    reader.find(".photos img")
    reader.reload()
    reader.sees("textarea", "Typed once", "value")
    reader.sees(".photos img", "data:image/jpeg;base64,/9j/", "src")
    question = made.variants(WEI)[0]["scatter"].question
    text = reader.run(
        "return new DOMParser().parseFromString(arguments[0], 'text/html').body.textContent",
        question,
    )
    reader.sees("[data-drill=scatter]", text)
