import pytest

from coursekit.cli import main
from coursekit.course import ROOT
from tools import browser, site


@pytest.fixture(scope="session")
def built():
    """The site, brought up to date, with its runtime."""
    assert main(["runtime", str(ROOT)]) == 0
    result = site.build(ROOT)
    assert result.returncode == 0, result.stdout[-5000:]
    return ROOT / "_build" / "html"


@pytest.fixture(scope="session")
def url(built):
    with browser.served(built) as address:
        yield address
