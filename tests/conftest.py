import os

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from tools import browser

settings.register_profile("course", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("course")
# On a busy machine a chapter takes longer to open than the default 5 s.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def chromium():
    if not browser.CHROMIUM:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the browser tests need chromium on PATH (on Debian: apt-get install chromium)")
    with browser.chromium(browser.SHELL) as running:
        yield running
