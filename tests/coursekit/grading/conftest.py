import json
import shutil

import pytest

from coursekit.grading.running import guard
from coursekit.grading.running.execute import Runner
from tests.coursekit.grading.classroom import Course


@pytest.fixture(scope="session")
def assigned(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("assigned"))
    course.assign("--seed", "spring")
    return course


@pytest.fixture(scope="session")
def earlier_runs():
    return {}


@pytest.fixture
def each_notebook_runs_once(earlier_runs, monkeypatch):
    """For tests of whose work counts, which hand in the same few notebooks again and again."""
    run = Runner.run

    def once(runner, cells, files, trusted=False):
        key = json.dumps([cell.source for cell in cells]), *files.items()
        if key not in earlier_runs:
            earlier_runs[key] = run(runner, cells, files, trusted), list(cells)
        messages, earlier = earlier_runs[key]
        for cell, done in zip(cells, earlier, strict=True):
            cell.update({name: done[name] for name in ("outputs",) if name in done})
        return dict(messages)

    monkeypatch.setattr(Runner, "run", once)
    monkeypatch.setattr(guard, "require_confinement", lambda sandbox: None)


@pytest.fixture
def course(assigned, tmp_path):
    """The example, assigned with the seed "spring"."""
    course = Course(tmp_path)
    shutil.copytree(assigned.root, course.root)
    return course
