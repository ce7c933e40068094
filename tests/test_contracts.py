"""Each rule that `lint-imports` holds does fail when it is broken."""

import os
import re
import shutil
import subprocess
import sysconfig
import tomllib
from pathlib import Path

import pytest

from coursekit.course import ROOT
from tools.contracts import trespasses

pytestmark = pytest.mark.any_version

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]
ONE_WAY, LAYERS, GRADING, NO_CYCLE, PRIVATE = (
    contract["name"] for contract in SETTINGS["contracts"]
)
MODULES = {"kit", "kit.cli", "kit._top", "kit.a", "kit.a.open", "kit.a._shut", "kit.a.deep"}
MODULES |= {"kit.a.deep.open", "kit.ab", "kit.ab.open"}


@pytest.mark.parametrize(
    ("added", "broken"),
    [
        ({}, set()),
        ({"mlcore/new.py": "import coursekit.web"}, {ONE_WAY}),
        ({"coursekit/web/new.py": "def f():\n    import coursekit.cli"}, {LAYERS, NO_CYCLE}),
        ({"coursekit/tables/new.py": "import coursekit.drills"}, {LAYERS}),
        (
            {"coursekit/grading/store/new.py": "import coursekit.grading.intake"},
            {GRADING, NO_CYCLE},
        ),
        ({"coursekit/loose.py": ""}, {LAYERS}),
        ({"mlcore/one.py": "import mlcore.two", "mlcore/two.py": "import mlcore.one"}, {NO_CYCLE}),
        ({"coursekit/tables/new.py": "from mlcore import _checks"}, {PRIVATE}),
    ],
    ids=[
        "none",
        "backwards",
        "upwards",
        "sideways",
        "in grading",
        "in no layer",
        "cycle",
        "private",
    ],
)
def test_a_breach_breaks_its_own_contract(tmp_path, added, broken):
    for package in "coursekit", "mlcore", "tools":
        shutil.copytree(ROOT / package, tmp_path / package)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for name, source in added.items():
        (tmp_path / name).write_text(source)
    result = subprocess.run(
        [Path(sysconfig.get_path("scripts"), "lint-imports"), "--no-cache"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
    )
    assert set(re.findall(r"^(.*) BROKEN$", result.stdout, re.M)) == broken, result.stdout
    assert result.returncode == bool(broken), result.stdout + result.stderr


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("import kit.a._shut", "kit.a._shut"),
        ("from kit.a import _shut as shut", "kit.a._shut"),
        ("from kit.a._shut import thing", "kit.a._shut.thing"),
        ("from kit.a.open import _helper", "kit.a.open._helper"),
        ("def f():\n    from kit.a import _shut", "kit.a._shut"),
        ("from kit.a import open as o\no._helper()", "kit.a.open._helper"),
        ("import kit.a.open\nkit.a.open._helper", "kit.a.open._helper"),
        ("from kit import a\na.open._helper", "kit.a.open._helper"),
        ("import kit.a.open\nkit.a._shut", "kit.a._shut"),
        ("from kit.a.open import Thing\nThing._field", "kit.a.open.Thing._field"),
        ("from kit.a import open as o\no._x\ndef f():\n    import os as o", "kit.a.open._x"),
    ],
)
def test_a_private_name_is_for_its_package_alone(source, name):
    for outsider in "kit.cli", "kit.ab.open":
        assert set(trespasses(outsider, source, MODULES)) == {name}
    for insider in "kit.a", "kit.a.open", "kit.a.deep.open":
        assert set(trespasses(insider, source, MODULES)) == set()


@pytest.mark.parametrize(
    "source",
    ["from kit import _top", "from kit.a import __doc__", "import os\nos._exit", "self._field"],
)
def test_other_underscores_are_no_trespass(source):
    assert set(trespasses("kit.ab.open", source, MODULES)) == set()
