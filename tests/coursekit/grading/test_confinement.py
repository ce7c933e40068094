"""What submitted code can and cannot do. Every file and server here is made by the test."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from coursekit.course import ROOT
from coursekit.grading.running import confine, guard, sandbox
from coursekit.grading.running.messages import Request
from coursekit.grading.running.sandbox import Sandbox
from tests.coursekit.grading.classroom import insert, snapshot

pytestmark = [
    pytest.mark.slow,
    pytest.mark.oldest,
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux has been tried"),
]

FORBIDDEN = [
    "open({secret!r}).read()",
    "open({secret!r}, 'w')",
    "open({home!r} + '/new', 'w')",
    "os.open({secret!r}, os.O_RDONLY | os.O_TRUNC)",
    "os.truncate({secret!r}, 0)",
    "os.remove({secret!r})",
    "os.rename({secret!r}, 'mine')",
    "os.link({secret!r}, 'mine')",
    "os.symlink({secret!r}, 'mine'); open('mine').read()",
    "os.chmod({secret!r}, 0)",
    "os.utime({secret!r}, (0, 0))",
    "os.listdir({home!r})",
    "os.listdir('..')",
    "open({master!r})",
    "open(os.__file__, 'a')",
    "open('/proc/{pid}/environ')",
    "socket.create_connection({tcp!r})",
    "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp!r})",
    "socket.socket(socket.AF_UNIX).connect({unix!r})",
    "os.kill({pid}, 0)",
    "os.kill(os.getppid(), 0)",
    "os.fork() or os._exit(0)",
    "subprocess.run([sys.executable, '-V'])",
    "resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))",
]


@pytest.fixture(scope="module")
def confined():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADES_TOKEN", "hunter2")
        with Sandbox(guard.readable([])) as box:
            with box.kernel({}):
                pass
            yield box


@pytest.fixture(scope="module")
def targets(tmp_path_factory):
    home = tmp_path_factory.mktemp("t")
    (home / "secret").write_text("private")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(home / "s"), family=socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        servers = {"tcp": tcp.getsockname(), "udp": udp.getsockname(), "unix": unix.getsockname()}
        files = {"secret": home / "secret", "master": ROOT / "chapters/exercises/lda.ipynb"}
        paths = {name: str(path) for name, path in (files | {"home": home}).items()}
        yield servers | paths | {"pid": os.getpid()}


def run(box, code, files=None):
    with box.kernel(files or {}) as kernel:
        return kernel.run(Request(f"import os, resource, socket, subprocess, sys\n{code}"), 60)


@pytest.mark.parametrize("code", FORBIDDEN)
def test_what_confined_code_cannot_do(confined, targets, code):
    before = snapshot(Path(targets["home"]))
    error = run(confined, code.format(**targets)).error
    assert error and error[0] == "PermissionError"
    assert snapshot(Path(targets["home"])) == before


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("open('data/a.txt').read()", "'given'"),
        (
            "os.mkdir('d'); open('d/b', 'w').write('x'); os.rename('d/b', 'b'); open('b').read()",
            "'x'",
        ),
        ("import tempfile; tempfile.TemporaryFile().write(b'x')", "1"),
        (
            "from concurrent.futures import ThreadPoolExecutor as P; P().submit(abs, -2).result()",
            "2",
        ),
        ("import scipy.stats; float(scipy.stats.norm.cdf(0))", "0.5"),
        ("from mlcore import datasets; datasets.iris().X.shape", "(150, 4)"),
        ("%time x = 3\nx", "3"),
        ("'hunter2' in str(os.environ)", "False"),
    ],
)
def test_what_confined_code_can_do(confined, code, value):
    reply = run(confined, code, {"data/a.txt": b"given"})
    assert (reply.value, reply.error) == (value, None)


def test_a_figure_is_drawn(confined):
    reply = run(confined, "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);")
    assert [picture[:5] for picture in reply.pictures] == ["iVBOR"] and reply.value is None


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("bytearray(3 * 2**30)", "MemoryError"),
        ("import mmap; mmap.mmap(-1, 5 * 2**30)", "Cannot allocate memory"),
        ("open('big', 'w').truncate(10**9)", "File too large"),
    ],
)
def test_memory_and_files_are_limited(confined, code, cause):
    assert cause in " ".join(run(confined, code).error)


def test_nothing_passes_from_one_student_to_the_next(confined):
    leave = "import numpy, builtins; numpy.left = builtins.left = left = 1; open('left', 'w')"
    find = "import numpy, builtins; 'left' in [*dir(numpy), *dir(builtins), *dir(), *os.listdir()]"
    assert run(confined, f"{leave}\n{find}").value == "True"
    assert run(confined, find).value == "False"


def test_a_reply_that_is_not_ours_ends_the_kernel(confined):
    scribble = "import contextlib\nfor fd in range(3, 30):\n"
    scribble += "    with contextlib.suppress(OSError): os.write(fd, b'\\x80\\x04pickle\\n')"
    with pytest.raises(sandbox.Died):
        run(confined, scribble)


def test_a_secret_among_the_packages_is_left_out_and_the_rest_import():
    """An installed course has its masters there."""
    with Sandbox(guard.readable([Path(pytest.__file__).parent])) as box:
        assert run(box, f"open({pytest.__file__!r})").error[0] == "PermissionError"
        code = "import importlib.metadata as m, importlib; importlib.invalidate_caches()"
        assert run(box, f"{code}; import natsort; m.version('natsort')").error is None


def test_a_submission_reaches_neither_the_course_nor_a_classmate(course):
    classmate = course.hand_in("bo.ipynb", course.coded())
    prying = course.coded()
    for path in (classmate, course.source, course.root / "nbgrader_config.py"):
        insert(prying, "scatter", f"print('saw', len(open({str(path)!r}).read()))")
        insert(prying, "scatter", f"open({str(path)!r}, 'w').close()")
    course.hand_in("ana.ipynb", prying)
    before = snapshot(course.inbox) | snapshot(course.source.parent)
    course.grade()
    assert snapshot(course.inbox) | snapshot(course.source.parent) == before
    outputs = [o for cell in course.graded("ana").cells for o in cell.get("outputs", [])]
    assert [o.get("ename") for o in outputs if "saw" in o.get("text", "saw")] == 6 * [
        "PermissionError"
    ]
    assert course.scores() == [("ana", "6"), ("bo", "6")]


def test_confinement_that_does_not_hold_stops_the_run(course, monkeypatch):
    monkeypatch.setattr(guard, "readable", lambda private: ["/"])
    course.hand_in("ana.ipynb", course.coded())
    before = snapshot(course.root)
    printed = course.grade(status=1)
    assert "it could read a file of yours." in printed and "--unconfined" in printed
    assert snapshot(course.root) == before


def test_the_trial_finds_every_gap_in_an_unconfined_kernel():
    with Sandbox(None) as box, pytest.raises(ValueError, match="read .*, signal the grader, start"):
        guard.require_confinement(box)


def test_without_fork_work_is_graded_only_if_unconfined_is_given(course, monkeypatch, tmp_path):
    """As on Windows, where each kernel is a new interpreter."""
    elsewhere = "import coursekit.grading.running.confine as c, types\n"
    elsewhere += "c.sys = types.SimpleNamespace(platform='win32')"
    (tmp_path / "sitecustomize.py").write_text(elsewhere)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sandbox, "FORKS", False)
    course.hand_in("ana.ipynb", insert(course.coded(), "scatter", "import os; os.write(1, b'x')"))
    assert "only Linux and macOS offer it" in course.grade(status=1)
    course.grade(None, "--unconfined")
    assert course.scores() == [("ana", "6")]


def test_the_rules_for_macos_hold_under_the_same_library_here(targets, tmp_path):
    pytest.importorskip("nono_py")
    program = f"""
import socket
from {confine.__name__} import seatbelt
seatbelt([{str(Path(os.__file__).parent)!r}], [], {str(tmp_path)!r})
open({str(tmp_path / "mine")!r}, "w")
secret, server = {targets["secret"]!r}, {targets["tcp"]!r}
for deed in (lambda: open(secret), lambda: socket.socket().connect(server)):
    try:
        deed()
    except PermissionError:
        print("denied")
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout == "denied\ndenied\n", result.stderr
