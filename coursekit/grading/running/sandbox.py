"""The grader's side of the kernels: a fresh one for each notebook, in a scratch folder."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO

import msgspec

from coursekit.grading.running.messages import Reply, Request, Start

FORKS = hasattr(os, "fork")
_GRACE = 3.0  # seconds for an interrupted cell to stop
_START = 120.0
_LONGEST_REPLY = 16_000_000
_INHERITED = ("LD_LIBRARY_PATH", "SYSTEMROOT")  # without which Python may not start
_ENVIRONMENT = {
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "NBGRADER_EXECUTION": "autograde",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PIP_NO_INDEX": "1",  # a stray `%pip install` should not change the instructor's packages
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


class Died(OSError):
    """A kernel ended, or did not start. The message says which."""


class Kernel:
    """`spoilt` is set once it is stuck or out of memory."""

    def __init__(self, pid: int, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._pid, self._requests, self._replies = pid, requests, replies
        self.courier = ThreadPoolExecutor(1)  # since a pipe has no time limit of its own
        self.spoilt = False

    def run(self, request: Request | Start, seconds: float) -> Reply:
        """Run a cell, interrupting it after `seconds`."""
        pending = self.courier.submit(self._exchange, request)
        with suppress(TimeoutError):
            reply = pending.result(min(seconds, threading.TIMEOUT_MAX))
            self.spoilt = bool(reply.error and reply.error[0].endswith("MemoryError"))
            return reply
        os.kill(self._pid, signal.SIGINT)
        try:
            reply = pending.result(_GRACE)
        except (TimeoutError, Died):
            reply, self.spoilt = Reply(), True
        reply.error = ("TimeoutError", f"stopped after {seconds:g} seconds: an endless loop?")
        return reply

    def _exchange(self, request: Request | Start) -> Reply:
        try:
            self._requests.write(msgspec.json.encode(request) + b"\n")
            self._requests.flush()
            return msgspec.json.decode(self._replies.readline(_LONGEST_REPLY), type=Reply)
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            raise Died("the kernel died") from None


class Sandbox(ExitStack):
    """Starts kernels that may read `readable`, or anything if that is None."""

    def __init__(self, readable: list[str] | None) -> None:
        super().__init__()
        self._readable, self._lock = readable, threading.Lock()
        self._imported: set[str] = set()
        self._home = self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))

    @cached_property
    def _control(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            self.enter_context(self._python("main", theirs, subprocess.DEVNULL))
        return self.enter_context(ours)

    def stop(self) -> None:
        """End every kernel now, and start no more."""
        if "_control" in vars(self):
            with suppress(OSError):
                self._control.shutdown(socket.SHUT_RDWR)

    def preload(self, modules: list[str]) -> None:
        """Spare later kernels these imports. They run unconfined, so no student may choose them."""
        if FORKS and (new := [name for name in modules if name not in self._imported]):
            self._imported.update(new)
            self._order(" ".join(["import", *new]))

    @contextmanager
    def kernel(self, files: Mapping[str, bytes]) -> Iterator[Kernel]:
        """A kernel of this very Python, beside `files`."""
        with ExitStack() as stack:
            folder = tempfile.TemporaryDirectory(dir=self._home, ignore_cleanup_errors=True)
            scratch = Path(stack.enter_context(folder)).resolve()
            for name, content in files.items():
                with suppress(OSError):  # a student's name for a file may not suit this system
                    (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                    (scratch / name).write_bytes(content)
            kernel = self._forked(stack) if FORKS else self._spawned(stack)
            if error := kernel.run(Start(str(scratch), self._readable), _START).error:
                raise Died(f"the kernel did not start ({': '.join(error)})")
            yield kernel

    def _forked(self, stack: ExitStack) -> Kernel:
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        requests, replies = open(our_out, "wb"), open(our_in, "rb")  # noqa: SIM115
        stack.callback(_close, requests, replies)
        try:
            pid = self._order("fork", their_in, their_out)
        finally:
            os.close(their_in)
            os.close(their_out)
        kernel = Kernel(pid, requests, replies)
        stack.callback(kernel.courier.shutdown)
        stack.callback(self._order, f"end {pid}")
        return kernel

    def _spawned(self, stack: ExitStack) -> Kernel:
        process = self._python("alone", subprocess.PIPE, subprocess.PIPE)
        assert process.stdin and process.stdout
        kernel = Kernel(process.pid, process.stdin, process.stdout)
        stack.callback(_close, process.stdin, process.stdout)
        stack.callback(kernel.courier.shutdown)
        stack.callback(process.wait)
        stack.callback(process.kill)
        return kernel

    def _order(self, line: str, *pipes: int) -> int:
        with self._lock, suppress(OSError, ValueError):
            socket.send_fds(self._control, [b" "], pipes)
            self._control.sendall(f"{line}\n".encode())
            return int(self._control.recv(100))
        raise Died("the process that starts kernels has ended: run the command again")

    def _python(self, entry: str, stdin: socket.socket | int, stdout: int) -> subprocess.Popen:
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        program = f"from coursekit.grading.running import nursery; nursery.{entry}()"
        return subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            stdin=stdin if isinstance(stdin, int) else stdin.fileno(),
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            cwd=self._home,
            env=inherited | _ENVIRONMENT | {"PYTHONPATH": path, "IPYTHONDIR": self._home},
            start_new_session=True,
        )


def _close(*streams: IO[bytes]) -> None:
    for stream in streams:
        with suppress(OSError):
            stream.close()
