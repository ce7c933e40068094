"""What confined code may read, and the trial that shows the confinement to hold."""

import os
import site
import socket
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

import coursekit
import mlcore
from coursekit.content.files import ROOT
from coursekit.grading.running.messages import Request
from coursekit.grading.running.sandbox import Died, Sandbox

_SYSTEM = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/etc/ld.so.cache",
    "/dev/urandom",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    "/nix/store",
    "/System/Library",
    "/opt/homebrew/Cellar",
    "/usr/local/Cellar",
]
_TRIALS = {
    "read a file of yours": "open({file!r}).close()",
    "write to a file of yours": "open({file!r}, 'a').close()",
    "change the mode of a file of yours": "import os; os.chmod({file!r}, 0o600)",
    "use the network": "import socket; socket.socket().connect({address!r})",
    "signal the grader": "import os; os.kill({pid}, 0)",
    "start a process": "import os; os.fork() or os._exit(0)",
}


def readable(private: list[Path]) -> list[str]:
    """Python and its packages, less the book's masters and whatever of `private` lies in them."""
    secrets = [
        path.resolve() for path in (*private, ROOT / "chapters", Path(tempfile.gettempdir()))
    ]
    roots = [*_SYSTEM, *site.getsitepackages(), site.getusersitepackages()]
    roots += [sysconfig.get_path("stdlib"), os.path.join(sys.base_prefix, "lib")]
    roots += [*coursekit.__path__, *mlcore.__path__]
    found = {part for root in roots for part in _without(Path(root).resolve(), secrets)}
    return sorted(str(path) for path in found if found.isdisjoint(path.parents))


def require_confinement(sandbox: Sandbox) -> None:
    """Have a kernel try what it must not do, on a file and a port that are made for this."""
    try:
        with (
            tempfile.NamedTemporaryFile() as file,
            socket.create_server(("127.0.0.1", 0)) as server,
            sandbox.kernel({}) as kernel,
        ):
            targets = {"file": file.name, "address": server.getsockname(), "pid": os.getpid()}
            replies = {
                deed: kernel.run(Request(code.format(**targets)), 30)
                for deed, code in _TRIALS.items()
            }
        done = [deed for deed, reply in replies.items() if not reply.error]
        cause = f"in a trial it could {', '.join(done)}" if done else ""
    except Died as error:
        cause = str(error)
    if cause:
        raise ValueError(
            f"submitted code cannot be confined on this computer: {cause}. That needs macOS, or "
            "Linux 5.13 with Landlock and libseccomp. Nothing was graded. With --unconfined the "
            "code runs with your rights: it can read and change your files and the grades, and use "
            "your network. So give that only in a virtual machine or an account that owns nothing"
        )


def _without(path: Path, secrets: list[Path]) -> Iterator[Path]:
    """Rights are given to a whole folder, so one that holds a secret is given part by part."""
    if path in secrets or path.is_symlink() or not os.access(path, os.R_OK):
        return
    if any(secret.is_relative_to(path) for secret in secrets):
        for child in path.iterdir():
            yield from _without(child, secrets)
    else:
        yield path
