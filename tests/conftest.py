from hypothesis import settings

settings.register_profile("course", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("course")
import os

import pytest

from tools import browser


@pytest.fixture(scope="module")
def chromium():
    if not browser.CHROMIUM:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the browser tests need chromium on PATH (on Debian: apt-get install chromium)")
    with browser.chromium() as running:
        yield running
