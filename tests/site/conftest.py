import pytest
from filelock import FileLock

from coursekit.cli import main
from coursekit.course import ROOT
from tools import browser, site


@pytest.fixture(scope="session")
def built(tmp_path_factory, testrun_uid):
    """The site, brought up to date with its runtime: once, however many workers there are."""
    done = tmp_path_factory.getbasetemp().parent / f"built-{testrun_uid}"
    with FileLock(done.with_suffix(".lock")):
        if not done.exists():
            assert main(["runtime", str(ROOT)]) == 0
            result = site.build(ROOT)
            assert result.returncode == 0, result.stdout[-5000:]
            done.touch()
    return ROOT / "_build" / "html"


@pytest.fixture(scope="session")
def url(built):
    with browser.served(built) as address:
        yield address
