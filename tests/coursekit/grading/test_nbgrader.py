"""The course folder under nbgrader's own tools."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager

import pytest

from tests.coursekit.grading.classroom import PNG, saved

pytestmark = pytest.mark.slow


@contextmanager
def formgrader(course):
    """A function that calls a real Formgrader on this machine."""
    home, token = course.home / "jupyter", secrets.token_hex()
    settings = dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"), str(home))
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1"],
        cwd=course.root,
        env=os.environ | settings | {"JUPYTER_TOKEN": token},
    )

    def call(path, put=None):
        address = json.loads(next(home.glob("jpserver-*.json")).read_text())["url"]
        request = urllib.request.Request(
            f"{address}formgrader/{path}",
            data=put and json.dumps(put).encode(),
            headers={"Authorization": f"token {token}"},
            method="PUT" if put else "GET",
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            text = reply.read().decode(errors="replace")
        return json.loads(text) if path.startswith("api/") else text

    try:
        while not any(home.glob("jpserver-*-open.html")):
            assert server.poll() is None
            time.sleep(0.2)
        time.sleep(0.2)
        yield call
    finally:
        server.terminate()
        server.wait()


@pytest.mark.oldest
def test_a_mark_given_in_formgrader_reaches_the_table(course):
    answer = "Expand it. <script>alert(1)</script> [x](javascript:alert(2)) ![](证明.png)"
    course.hand_in("王 小明_5_assignsubmission_file/证明.png", PNG)
    course.hand_in(
        "王 小明_5_assignsubmission_file/a.ipynb", course.solved({"nearest--written": answer})
    )
    course.grade()
    with formgrader(course) as call:
        (submission,) = call("api/submissions/spread")
        assert submission["autograded"] and submission["needs_manual_grade"]
        (notebook,) = call("api/submitted_notebooks/spread/spread")
        page = call(f"submissions/{notebook['id']}/?index=0")
        assert "Expand it." in page and "<script>alert(1)" not in page
        assert 'href="javascript:alert' not in page
        picture, *_ = re.findall(r'<img [^>]*src="(1-[^"]+)"', page)
        assert call(f"submissions/{notebook['id']}/{picture}") == PNG.decode(errors="replace")
        for grade in call(f"api/grades?submission_id={notebook['id']}"):
            if grade["needs_manual_grade"]:
                call(f"api/grade/{grade['id']}", {"manual_score": 1.5})
        comment = call(f"api/comments?submission_id={notebook['id']}")[0]
        call(f"api/comment/{comment['id']}", {"manual_comment": "Neatly done."})
    course.grade()
    (row,) = course.rows()
    assert [row[key] for key in ("status", "score", "nearest")] == ["graded", "9", "1.5"]
    assert "Neatly done." in course.feedback("*").read_text("utf-8")


def test_work_goes_round_nbgraders_exchange(course):
    exchange, desk = course.home / "exchange", course.home / "desk"
    exchange.mkdir()
    desk.mkdir()
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Exchange.root = {str(exchange)!r}\n")
        config.write(f"c.Exchange.cache = {str(course.home / 'cache')!r}\n")
    shutil.copy(course.root / "nbgrader_config.py", desk)

    def nbgrader(command, folder):
        subprocess.run(
            [sys.executable, "-m", "nbgrader", command, "spread"], cwd=folder, check=True
        )

    nbgrader("release_assignment", course.root)
    nbgrader("fetch_assignment", desk)
    (desk / "spread" / "spread-Copy1.ipynb").write_bytes(saved(course.solved()))
    nbgrader("submit", desk)
    nbgrader("collect", course.root)
    (handed_in,) = course.root.glob("submitted/*/spread/spread.ipynb")
    course.grade(course.root / "submitted")
    assert [row["score"] for row in course.rows()] == ["6", ""]
    assert handed_in.read_bytes() == course.release.read_bytes()
    with course.gradebook() as book:
        assert book.assignment_submissions("spread")[0].timestamp
    for due, score in (("2000-01-01 00:00", "0"), ("2999-01-01 00:00", "6")):
        course.grade(course.root / "submitted", "--due", due, "--late-penalty", "100%")
        assert course.rows()[0]["score"] == score
    nbgrader("release_feedback", course.root)
    nbgrader("fetch_feedback", desk)
    (page,) = desk.glob("spread/feedback/*/spread.html")
    assert "6 of 10 points" in page.read_text("utf-8")
