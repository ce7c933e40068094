"""An assignment's place in an nbgrader course folder, and how files are written there."""

import hashlib
import json
import re
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

FORMAT = 3
"""The version of our records. A release that changes them must still read every earlier one."""

_Record = TypeVar("_Record")


class _Versioned(msgspec.Struct):
    format: int


class Choice(msgspec.Struct):
    """The options that a master was written with, and its fingerprint before any edit."""

    only: list[str]
    seed: str | None
    fingerprint: str
    format: int = FORMAT


class Assignment:
    """The files of the assignment `name` in the course folder `root`."""

    def __init__(self, root: Path, name: str) -> None:
        if not re.fullmatch(r"\w[\w-]*", name):
            raise ValueError(f"an assignment's name is letters, digits, _ and -, not {name!r}")
        self.root, self.name = root.resolve(), name
        self.source = self.root / "source" / name / f"{name}.ipynb"
        self.release = self.root / "release" / name / f"{name}.ipynb"
        self.page = self.release.with_suffix(".html")
        self.table = self.root / "grades" / f"{name}.csv"
        self.feedback_zip = self.root / "feedback" / f"{name}.zip"
        self.submitted = self.root / "submitted"
        self.config_file = self.root / "nbgrader_config.py"
        self.records = self.root / ".coursekit" / name

    def file(self, step: str, account: str, suffix: str = ".ipynb") -> Path:
        """A student's file under `submitted`, `autograded` or `feedback`."""
        return self.root / step / account / self.name / f"{self.name}{suffix}"

    @cached_property
    def config(self) -> Config:
        """The course's nbgrader settings."""
        if not self.config_file.exists():
            return Config()
        try:
            return PyFileConfigLoader(str(self.config_file)).load_config()
        except Exception as error:
            raise ValueError(f"{self.config_file} does not run: {error}") from None

    @cached_property
    def course(self) -> CourseDirectory:
        """nbgrader's view of the folder."""
        return CourseDirectory(config=self.config, root=str(self.root))

    def choice(self) -> Choice | None:
        """How `assign` wrote the master, if it did."""
        path = self.records / "master.json"
        advice = "It has the options of `coursekit assign`, so restore it from a backup"
        return read(path, Choice, advice) if path.exists() else None

    def save_choice(self, choice: Choice) -> None:
        write(self.records / "master.json", msgspec.json.encode(choice))


def read(path: Path, kind: type[_Record], advice: str) -> _Record:
    """One of our records. `advice` says what to do if it is damaged."""
    try:
        content = path.read_bytes()
        if msgspec.json.decode(content, type=_Versioned).format <= FORMAT:
            return msgspec.json.decode(content, type=kind)
    except (FileNotFoundError, ValueError, msgspec.DecodeError):
        raise ValueError(f"{path} is damaged or missing. {advice}") from None
    raise ValueError(f"{path} was written by a later release of coursekit: upgrade to open it")


def write(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that an interruption leaves the old one or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    partial.replace(path)


def write_table(path: Path, content: bytes | None, ours: Path) -> None:
    """Write a table, or remove it. One that differs from `ours`, its last copy, is kept beside."""
    theirs = path.read_bytes() if path.exists() else None
    if theirs and theirs != content and not (ours.exists() and theirs == ours.read_bytes()):
        kept = path.with_suffix(f".edited-{digest(theirs)[:6]}.csv")
        write(kept, theirs)
        print(f"Your edits to {path.name} are kept in {kept}")
    if content is None:
        path.unlink(missing_ok=True)
    elif content != theirs:
        write(path, content)
    write(ours, content or b"")


def digest(value: object) -> str:
    """A short fingerprint of bytes, or of anything that JSON can hold."""
    data = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()[:20]


def slug(name: str) -> str:
    """Safe as the name of a file or a folder."""
    return re.sub(r"[^\w.@-]+", "_", name)[:50].strip("._@-") or "student"
