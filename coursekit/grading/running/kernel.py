"""The process in which one student's cells run. It has IPython's magics, but no Jupyter."""

import ast
import io
import os
import signal
import sys
import tempfile
from base64 import b64encode
from contextlib import AbstractContextManager, nullcontext
from typing import IO, Any

import msgspec
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from coursekit.exercises.namespaces import Names
from coursekit.grading.running import confine
from coursekit.grading.running.messages import Reply, Request, Start

_TEXT = 10_000
_PICTURES, _PICTURE_SIZE = 10, 1_000_000
# A package, file, keyboard or magic that the student's computer had, and this one has not.
_ABSENT = (ImportError, OSError, EOFError, UsageError)


class _Output(io.TextIOBase):
    """Gathers a cell's reply, up to the limits."""

    encoding = "utf-8"
    reply = Reply()

    def write(self, text: str) -> int:
        if (room := _TEXT - len(self.reply.text)) > 0:
            self.reply.text += _clean(text[:room]) + "\n[output cut]\n" * (len(text) >= room)
        return len(text)

    def publish(self, data: dict[str, Any], *rest: Any, **options: Any) -> None:
        picture = data.get("image/png")
        if not picture:
            self.write(f"{data.get('text/plain', '')}\n")
        elif len(picture) < _PICTURE_SIZE and len(self.reply.pictures) < _PICTURES:
            text = picture if isinstance(picture, str) else b64encode(picture).decode()
            self.reply.pictures.append(text)


class Shell(InteractiveShell):
    def enable_gui(self, gui: object = None) -> None:
        """`%matplotlib inline` asks for this."""

    def ask_exit(self) -> None:
        """A stray `exit()` ends nothing."""


def prepare() -> InteractiveShell:
    return Shell.instance(config=Config(HistoryManager={"enabled": False}))


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Confine this process as the first request says, then run a cell for each of the rest."""

    def send(reply: Reply) -> None:
        replies.write(msgspec.json.encode(reply) + b"\n")
        replies.flush()

    shell, output = prepare(), _Output()
    try:
        _move_in(msgspec.json.decode(requests.readline(), type=Start))
    except Exception as error:
        return send(Reply(error=_described(error)))
    sys.stdout = sys.stderr = output
    shell.display_pub.publish = output.publish
    names = Names(shell.user_ns)
    send(Reply())
    for line in requests:
        output.reply, known = Reply(), len(sys.modules)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            _run(shell, names, msgspec.json.decode(line, type=Request), output.reply)
        except BaseException as error:
            output.reply.error = _described(error)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        shell.events.trigger("post_execute")  # which shows the figures
        output.reply.imported = list(sys.modules)[known:]
        send(output.reply)


def _move_in(start: Start) -> None:
    os.chdir(start.scratch)
    os.environ.update(HOME=start.scratch, TMPDIR=start.scratch)
    tempfile.tempdir = start.scratch
    sys.path.append(start.scratch)  # last, so that no helper module hides a package
    confine.limit()
    if start.readable is not None:
        confine.apply(start.readable, start.scratch)


def _run(shell: InteractiveShell, names: Names, request: Request, reply: Reply) -> None:
    """A student's own cell carries on past a statement that needs something absent."""
    own = request.role == "answer"
    scope, namespace = _scope(names, request), shell.user_ns if own else names
    code = shell.transform_cell(request.code)
    file = "<hidden test>" if request.hidden else shell.compile.cache(code)
    with scope:
        statements = ast.parse(code, "cell").body
        for statement in statements:
            try:
                if statement is statements[-1] and isinstance(statement, ast.Expr):
                    value = eval(compile(ast.Expression(statement.value), file, "eval"), namespace)
                    if value is not None and not code.rstrip().endswith(";"):
                        reply.value = _clean(repr(value)[:_TEXT])
                else:
                    exec(shell.compile(ast.Module([statement], []), file, "exec"), namespace)
            except Exception as error:
                reply.error = reply.error or _described(error)
                if not (own and isinstance(error, _ABSENT)):
                    break


def _scope(names: Names, request: Request) -> AbstractContextManager[None]:
    if request.role == "given":
        return names.giving(request.code, request.copies)
    if request.role == "check":
        return names.checking(request.code, request.resumed)
    names.ask(request.asks)
    names.disown(request.code)
    return nullcontext()


def _described(error: BaseException) -> tuple[str, str]:
    return _clean(type(error).__name__[:100]), _clean(str(error)[:1000])


def _clean(text: str) -> str:
    return text.encode(errors="replace").decode()
