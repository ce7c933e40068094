"""`coursekit mark`, through its server."""

import json
import re
import shutil
import signal
import subprocess
import sys
from urllib.error import HTTPError

import pytest

from coursekit.grading._course import opened
from tests.coursekit.grading.homework import ANA, BO, ROSTER, WEI, Desk, Homework, photo

pytestmark = pytest.mark.slow
CELL = "cauchy--written"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Homework(tmp_path_factory.mktemp("graded"))
    course.assign("--from", "lda:project,cauchy")
    files = {
        "Ana Lee.json": course.answers(ANA, photos=[photo()], cauchy=[["First, $x^2$."]]),
        "Bo Chen.json": course.answers(BO, cauchy=[["Second."]]),
        "王伟.json": course.answers(WEI),
        "王伟.jpg": photo((50, 50)),
    }
    course.grade(course.batch("week", files), *course.roster(ROSTER))
    return course


@pytest.fixture
def course(graded, tmp_path):
    course = Homework(tmp_path)
    shutil.copytree(graded.root, course.root)
    course.inbox = graded.inbox
    return course


def marks(course):
    course.grade()
    return [row["cauchy"] for row in course.rows()]


def test_a_question_shows_every_answer_and_photo_and_no_name(course):
    with course.marking() as desk:
        page = desk.fetch("").decode()
        pictures = [desk.fetch(src) for src in re.findall(r'<img src="(file/[^"]+)"', page)]
        assert len(desk.card(CELL, "First").select("math, [type=checkbox]")) > 3
        assert desk.card(CELL, "it may be answered in a file")
    assert sorted(pictures) == sorted([photo(), photo((50, 50))])
    assert "Model answer" in page and "Second." in page
    assert not re.search(
        f"Ana|Chen|王伟|{ANA}|{BO}|{WEI}", re.sub(r"(?s)<style.*</style>", "", page)
    )


def test_ticks_scores_and_comments_reach_the_grades_and_the_feedback(course):
    each = 3 / len(course.set.model(CELL)[1])
    with course.marking() as desk:
        assert desk.give(CELL, "First", ticks=[0, 2]) == 2 * each
        assert not course.upload.exists()
        desk.give(CELL, "First", comment="Why is $S_w$ <b>invertible</b>?")
        desk.give(CELL, "Second", score=0.5)
        desk.give(CELL, "may be answered", ticks=[])
        assert marks(course) == [f"{2 * each:g}", "0.5", "0"]
        assert len(desk.card(CELL, "First").select("[checked]")) == 2
    assert course.statuses() == ["graded"] * 3 and all(course.uploaded().values())
    ana, bo = course.feedback_text("Ana*"), course.feedback_text("Bo*")
    assert "<b>invertible</b>" in ana and "A model answer" in ana and "A model answer" not in bo


def test_a_new_worth_updates_everyone_who_has_the_tick_and_nobody_else(course):
    count = len(course.set.model(CELL)[1])
    with course.marking() as desk:
        desk.give(CELL, "First", ticks=[0])
        desk.give(CELL, "Second", ticks=[0])
        desk.give(CELL, "Second", score=1)
        desk.give(CELL, "may be answered", ticks=list(range(count)))
        assert marks(course) == [f"{3 / count:g}", "1", "3"]
        desk.fetch(CELL, {"point": 0, "worth": 2.5})
        assert marks(course) == ["2.5", "1", "3"]
        desk.fetch(CELL, {"point": 0, "worth": 0})
        assert marks(course) == ["0", "1", f"{3 - 3 / count:g}"]
        assert desk.give(CELL, "First", ticks=[0, 1]) == 3 / count
        desk.give(CELL, "Second", score=None)
        assert marks(course)[1] == ""


def test_formgraders_marks_count_and_the_later_mark_wins(course):
    course.mark(f"Ana_Lee_{ANA}", CELL, 1.5, "From Formgrader")
    course.mark(f"Bo_Chen_{BO}", CELL, 1)
    with course.marking() as desk:
        values = [field["value"] for field in desk.card(CELL, "First").select("[name]")]
        assert values == ["1.5", "From Formgrader"]
        desk.give(CELL, "Second", score=2)
    assert marks(course)[:2] == ["1.5", "2"]
    course.mark(f"Bo_Chen_{BO}", CELL, 3)
    assert marks(course)[:2] == ["1.5", "3"]


def test_a_mark_for_an_answer_that_was_replaced_meanwhile_needs_a_look(course):
    with course.marking() as desk:
        key = desk.card(CELL, "Second")["data-key"]
        course.grade(course.batch("again", {"Bo Chen.json": course.answers(BO, cauchy=[["New"]])}))
        desk.fetch(CELL, {"key": key, "score": 3})
    course.grade()
    assert "the answer has changed since you marked it" in course.statuses()[1]


def test_a_drills_mark_can_be_overridden(course):
    with course.marking() as desk:
        page = desk.fetch("project--written").decode()
        for key in re.findall(r'<section[^>]*data-key="(\w+)"', page):
            desk.fetch("project--written", {"key": key, "score": 0.5})
    course.grade()
    assert [row["project"] for row in course.rows()] == ["0.5"] * 3
    assert "Your instructor has set this score" in course.feedback_text("Bo*")


def test_after_a_change_of_points_the_page_shows_what_its_ticks_would_give(course):
    with course.marking() as desk:
        desk.give(CELL, "First", ticks=[0, 1, 2])
        course.edit_master("easy · 3 points", "easy · 6 points")
        with pytest.raises(HTTPError):
            desk.fetch(CELL)
        course.grade()
        card = desk.card(CELL, "First")
    assert "it is now worth 6" in card.text and card.select_one("[name=score]")["value"] == "6"


def test_only_its_own_address_and_page_are_served_and_faults_change_nothing(course):
    with course.marking() as desk:
        key = desk.card(CELL, "Second")["data-key"]
        assert desk.address.startswith("http://127.0.0.1:")
        stranger, change = Desk(desk.address[:-2] + "/"), {"key": key, "score": 1}
        refused = [
            (403, lambda: stranger.fetch(CELL)),
            (403, lambda: stranger.fetch(CELL, change)),
            (403, lambda: desk.fetch(CELL, change, Origin="http://example.org")),
            (403, lambda: desk.fetch(CELL, Host="example.org:80")),
            (409, lambda: desk.fetch(CELL, change | {"score": 3.5})),
            (409, lambda: desk.fetch(CELL, change | {"key": "unknown"})),
            (409, lambda: desk.fetch(CELL, {"point": 0, "worth": -1})),
        ]
        for status, request in refused:
            with pytest.raises(HTTPError) as error:
                request()
            assert error.value.code == status
        with opened(course.root), pytest.raises(HTTPError) as error:
            desk.fetch(CELL, change)
        assert b"another coursekit command" in error.value.read()
    assert course.upload.exists() and marks(course)[1] == ""


def test_a_mark_outlasts_the_command(course, tmp_path):
    program = "from coursekit.cli import main; raise SystemExit(main())"
    command = [
        sys.executable,
        "-c",
        program,
        "mark",
        "hw3",
        "--course",
        course.root,
        "--no-browser",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        desk = Desk(running.stdout.readline().split()[-1])
        key = desk.card(CELL, "Second")["data-key"]
        assert json.loads(desk.fetch(CELL, {"key": key, "score": 2})) == {key: 2}
        running.send_signal(signal.SIGKILL)
    assert marks(course)[1] == "2"


def test_there_is_nothing_to_mark_before_grading(tmp_path):
    course = Homework(tmp_path)
    assert "coursekit assign" in course.run("mark", status=1)
    course.assign("--from", "lda:cauchy")
    assert "run `coursekit grade` first" in course.run("mark", status=1)
