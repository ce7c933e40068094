import pytest

from tools import scripts


@pytest.mark.slow
def test_the_bundles_are_those_of_todays_scripts(tmp_path):
    scripts.bundle(tmp_path)
    fresh, kept = (
        {path.name: path.read_bytes() for path in folder.iterdir()}
        for folder in (tmp_path, scripts.BUNDLES)
    )
    assert fresh
    stale = {name for name in fresh | kept if fresh.get(name) != kept.get(name)}
    assert not stale, "run: python -m tools.scripts bundle"
