"""Take in the files of a folder or zip, with those in students' own zips."""

import io
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from msgspec.structs import replace

from coursekit.grading.intake import pages, platforms
from coursekit.grading.intake.notebooks import Refused
from coursekit.grading.intake.platforms import blackboard, brightspace
from coursekit.grading.store.folder import Assignment, digest
from coursekit.grading.store.log import Log, Upload

RECEIPTS = ("timestamp.txt", "submission_secret.txt")  # what `nbgrader collect` adds

_FILE_SIZE, _ZIP_SIZE = 20_000_000, 100_000_000
_MOST_FILES, _DEEPEST = 200, 3  # in a student's own zip
ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")
_LITTER = re.compile(
    r"__MACOSX|__pycache__|\.ipynb_checkpoints|\.git|\._.*|\.DS_Store|Thumbs\.db|desktop\.ini"
)
_Opener = Callable[[], IO[bytes]]


def take_in(submissions: Path, assignment: Assignment, log: Log, encoding: str) -> list[Upload]:
    """Keep a copy of each file, which is only ever read. `encoding` is that of a zip's names."""
    if submissions.is_dir():
        uploads = list(_folder(submissions.resolve(), assignment, log))
    elif submissions.suffix in (".ipynb", ".json") and submissions.is_file():
        uploads = _file(Upload(_name(submissions.name)), partial(io.FileIO, submissions), log)
    else:
        uploads = list(_zip(submissions, encoding, log))
    labels = [platforms.label(upload.path) for upload in uploads]
    if any(label and label.platform == brightspace.NAME for label in labels):
        uploads = [upload for upload in uploads if upload.path != brightspace.INDEX]
    if not uploads:
        raise ValueError("there are no files in SUBMISSIONS: give the folder or zip that has them")
    return _named(sorted(uploads, key=lambda upload: upload.place), assignment.name)


def is_ours(name: str, assignment: str) -> bool:
    """Whether a notebook still has the name of the hand-out or the site's download."""
    return bool(re.fullmatch(rf"({assignment}|\w+-exercises)( ?\(\d+\))?\.ipynb", name, re.I))


def _folder(folder: Path, assignment: Assignment, log: Log) -> Iterator[Upload]:
    if folder == assignment.root:
        raise ValueError("SUBMISSIONS is the course folder: give the folder of students' files")
    collected = folder == assignment.submitted
    if not collected and folder.is_relative_to(assignment.submitted):
        raise ValueError(f"grade the whole of {assignment.submitted}, not a part of it")
    holds_course = assignment.root.is_relative_to(folder)
    for path in folder.glob(f"*/{assignment.name}/**/*" if collected else "**/*"):
        name = path.relative_to(folder)
        if path.is_dir() or (holds_course and path.is_relative_to(assignment.root)):
            continue
        upload = Upload(_name(name.as_posix()), modified=path.lstat().st_mtime_ns)
        if collected:
            if path.name in RECEIPTS or path.suffix == ".earlier":
                continue
            stamp = assignment.course.get_existing_timestamp(str(folder.joinpath(*name.parts[:2])))
            upload = replace(upload, collected=True, account=name.parts[0], stamp=stamp)
        if path.is_file() and path.resolve().is_relative_to(folder):
            yield from _file(upload, partial(io.FileIO, path), log)
        else:
            yield replace(upload, problem="it is a link that leads out of the folder")


def _zip(path: Path, encoding: str, log: Log) -> Iterator[Upload]:
    try:
        archive = zipfile.ZipFile(path, metadata_encoding=encoding)
    except FileNotFoundError:
        raise ValueError(f"there is no folder or zip {path}") from None
    except zipfile.BadZipFile:
        raise ValueError(f"{path} is neither a folder nor a whole zip file") from None
    except UnicodeDecodeError:
        raise ValueError(
            f"the names in {path} are not {encoding}: name their encoding, which for a zip "
            "made on Chinese Windows is --zip-encoding gbk"
        ) from None
    with archive:
        for name, opener, _ in _entries(archive):
            yield from _file(Upload(name), opener, log)


def _file(upload: Upload, opener: _Opener, log: Log) -> list[Upload]:
    """The file as it is to be logged, or those in it if it is a zip."""
    if any(map(_LITTER.fullmatch, upload.place.parts)):
        return []
    suffix = upload.place.suffix.casefold()
    try:
        if suffix in ARCHIVES and suffix != ".zip":
            raise Refused(f"it is a {suffix} file, and only a zip is opened")
        content = _read(upload, opener, _ZIP_SIZE if suffix == ".zip" else _FILE_SIZE)
        if suffix == ".zip":
            members = _unpacked(content, "", [_MOST_FILES, _ZIP_SIZE])
            whole = replace(upload, zip=digest(content))
            parts = [(replace(whole, inner=name), each) for name, each in members]
            if found := [file for part in parts for file in _file(*part, log)]:
                return found
            raise Refused("it is an empty zip")
    except Refused as error:
        page = pages.is_saved(upload.place.name, b"")
        return [replace(upload, problem=str(error), notebook=page or suffix == ".ipynb", page=page)]
    label = platforms.label(upload.path)
    if label and label.typed and not _has_typing(label.platform, content):
        return []
    if pages.is_saved(upload.place.name, content):
        upload = replace(upload, page=True, made_for=pages.made_for(content))
    notebook = (
        upload.page or suffix == ".ipynb" or (b"{" in content[:5] and b'"nbformat"' in content)
    )
    return [replace(upload, content=log.keep(content), notebook=notebook)]


def _unpacked(content: bytes, within: str, room: list[int]) -> Iterator[tuple[str, _Opener]]:
    """The files in a zip and in its zips. `room` is how many more, and how many bytes, may come."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise Refused("it is not a whole zip file") from None
    for name, opener, size in _entries(archive):
        room[:] = room[0] - 1, room[1] - size
        if min(room) < 0 or within.casefold().count(".zip/") >= _DEEPEST:
            limits = f"{_MOST_FILES} files, {_ZIP_SIZE / 1e6:g} MB or {_DEEPEST} zips deep"
            raise Refused(f"it is a zip past the limit of {limits}")
        if name.casefold().endswith(".zip"):
            inner = _read(Upload(name), opener, _ZIP_SIZE)
            yield from _unpacked(inner, f"{within}{name}/", room)
        else:
            yield within + name.lstrip("/"), opener


def _entries(archive: zipfile.ZipFile) -> Iterator[tuple[str, _Opener, int]]:
    for entry in archive.infolist():
        name = _name(entry.filename)
        if not name.endswith("/") and not any(map(_LITTER.fullmatch, name.split("/"))):
            yield name, partial(archive.open, entry), entry.file_size


def _read(upload: Upload, opener: _Opener, limit: int) -> bytes:
    if upload.place.is_absolute() or ".." in upload.place.parts:
        raise Refused("its path leads out of the zip")
    try:
        with opener() as stream:
            content = stream.read(limit + 1)
    except Exception as error:  # each of a zip's codecs has errors of its own
        raise Refused(f"it cannot be read ({getattr(error, 'strerror', None) or error})") from None
    if len(content) > limit:
        raise Refused(f"it is larger than the size limit of {limit / 1e6:g} MB")
    return content


def _has_typing(platform: str, content: bytes) -> bool:
    if platform == blackboard.NAME:
        return bool(re.search(rb"^Submission Field:\s*+(?!There is no |Comments:).", content, re.M))
    return bool(re.sub(rb"<[^>]*>", b"", content).strip())


def _named(uploads: list[Upload], assignment: str) -> list[Upload]:
    """A file is called by its own name, or by its folder's if it has the name that we gave it.

    Saved answers that have their page's name go with such a notebook beside them, or else by
    their ID. Any other file in a folder with one student's notebooks is that student's.
    """
    called, students = {}, defaultdict(set)
    personal = {u.place.parent for u in uploads if is_ours(u.place.name, assignment)}
    for upload in uploads:
        path = PurePosixPath(upload.path)
        folder = path.parent.parent if path.parent.name == assignment else path.parent
        ours = is_ours(path.name, assignment) or path.name.casefold() == f"{assignment}.zip"
        own = path.parent / path.stem.removesuffix(".ipynb")
        if upload.page and (id := re.match(rf"{assignment}-(.+)-answers\b", path.name)):
            ours, own = path.parent in personal, path.parent / id[1]
        called[upload] = folder if ours and folder.name else own
        if upload.notebook:
            students[folder].add(called[upload])
    notebooks, folders = set().union(*students.values()), defaultdict(set)
    for upload, place in called.items():
        near = [students[f] for f in PurePosixPath(upload.path).parents[:-1] if f in students]
        if place not in notebooks and near and len(near[0]) == 1:
            (called[upload],) = near[0]
        folders[called[upload].name.casefold()].add(called[upload].parent)
    shared = {name for name, where in folders.items() if len(where) > 1}
    names = (str(p) if p.name.casefold() in shared else p.name for p in called.values())
    return [replace(upload, name=name) for upload, name in zip(called, names, strict=True)]


def _name(text: str) -> str:
    text = text.encode(errors="replace").decode()
    return unicodedata.normalize("NFC", text.replace("\\", "/"))
