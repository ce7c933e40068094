import copy
import json
import shutil

import pytest

from coursekit.grading import _execute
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
    execute = _execute.execute

    def once(notebook, source, *rest):
        key = json.dumps(notebook, sort_keys=True), source.digest()
        if key not in earlier_runs:
            earlier_runs[key] = execute(notebook, source, *rest)
        return copy.deepcopy(earlier_runs[key])

    monkeypatch.setattr(_execute, "execute", once)


@pytest.fixture
def course(assigned, tmp_path):
    """The example, assigned with the seed "spring"."""
    course = Course(tmp_path)
    shutil.copytree(assigned.root, course.root)
    return course
