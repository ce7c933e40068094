"""The process that kernels are forked from. It has imported the course, and sees nobody's work.

Its standard input is a socket, on which the grader asks for a kernel or for the end of one. When
the grader goes, in whatever way, so does every kernel.
"""

import gc
import importlib
import os
import signal
import socket
import sys
from contextlib import suppress

from coursekit.grading.running import kernel

_LIBRARIES = ["py_landlock", "pyseccomp"] if sys.platform == "linux" else ["nono_py"]


def main() -> None:
    _forget_the_grader()
    control, nothing = socket.socket(fileno=os.dup(0)), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    kernel.prepare()
    _import(_LIBRARIES)
    running: set[int] = set()
    try:
        while order := _receive(control):
            (verb, *words), pipes = order
            pid = 0
            if verb == "fork":
                running.add(pid := _fork(control, pipes))
            elif verb == "end":
                running.remove(_end(int(words[0])))
            else:
                _import(words)
            control.sendall(b"%d\n" % pid)
    finally:
        for pid in running:
            _end(pid)


def alone() -> None:
    """Be one kernel, on standard input and output, where there is no `fork`."""
    _forget_the_grader()
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    kernel.serve(requests, replies)


def _forget_the_grader() -> None:
    for name in ("PYTHONPATH", "LD_LIBRARY_PATH"):
        os.environ.pop(name, None)


def _receive(control: socket.socket) -> tuple[list[str], list[int]] | None:
    line, pipes = b"", list[int]()
    while not line.endswith(b"\n"):
        part, more, _, _ = socket.recv_fds(control, 2**16, 2)
        if not part:
            return None
        line, pipes = line + part, pipes + more
    return line.decode().split(), pipes


def _import(modules: list[str]) -> None:
    for module in modules:
        with suppress(Exception):  # the kernel that needs it will meet the error
            importlib.import_module(module)
    gc.freeze()  # so that a kernel's collector does not copy these pages


def _fork(control: socket.socket, pipes: list[int]) -> int:
    if pid := os.fork():
        for pipe in pipes:
            os.close(pipe)
        return pid
    try:
        control.close()
        os.setsid()
        with open(pipes[0], "rb") as requests, open(pipes[1], "wb") as replies:
            kernel.serve(requests, replies)
    finally:
        os._exit(0)


def _end(pid: int) -> int:
    for kill in (os.killpg, os.kill):  # an unconfined kernel may have started others
        with suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)
    return os.waitpid(pid, 0)[0]
