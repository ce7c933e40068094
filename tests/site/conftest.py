import pytest
from filelock import FileLock

from coursekit.cli import main
from coursekit.course import ROOT
from tests.site import engines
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


@pytest.fixture(scope="module", params=engines.PROGRAMS)
def driver(request):
    """Each of the three engines in turn."""
    engines.require(request.param)
    with getattr(engines, request.param)() as running:
        yield running


@pytest.fixture
def reader(driver, url):
    """A reader who has done nothing yet."""
    new = engines.Reader(driver, url)
    new.forget()
    driver.set_window_size(*engines.WINDOW)
    return new
