"""The course's log: all that was handed in, given and marked. Nothing in it is ever changed."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import TypeVar

import msgspec
from msgspec import Struct

from coursekit.grading.store.folder import FORMAT, digest, read, write

_ADVICE = (
    "Restore it from a backup, since the log says who handed in what, and when. Without one, "
    "move the whole of its folder away, and grade each folder of work again in the same order, "
    "with the same options, --late among them. The marks that Formgrader shows will be kept"
)


class Upload(Struct, frozen=True, omit_defaults=True):
    """A file that a student handed in."""

    path: str  # in the folder or zip that was graded
    inner: str = ""  # in the student's own zip
    zip: str = ""  # a digest of that
    content: str = ""  # a digest
    problem: str = ""  # why there is no content
    notebook: bool = False  # it has answers in cells, as the file of a homework `page` has too
    page: bool = False
    made_for: str = ""  # the ID that was typed into that page
    name: str = ""  # whose it is, where neither a roster nor a platform says
    modified: int = 0  # in a folder, by which it is known after a change of name
    late: bool = False  # it came with --late
    collected: bool = False  # by nbgrader, on a JupyterHub
    stamp: datetime | None = None  # when it was submitted there
    account: str = ""  # on the hub, or in the gradebook of format 1 or 2
    id: str = ""  # of its owner in format 2
    carried: int = 0  # its place among the student's uploads in format 1 or 2

    @property
    def place(self) -> PurePosixPath:
        return PurePosixPath(self.path, self.inner)

    @property
    def key(self) -> str:
        return digest([self.path, self.inner, self.content])


class Entry(Struct, frozen=True, tag=True):
    assignment: str


class Batch(Entry, frozen=True):
    """What a folder or zip held. `place` is a digest of its path."""

    place: str
    uploads: tuple[Upload, ...]
    time: datetime


class Undo(Entry, frozen=True):
    """Takes back the last batch from `place`."""

    place: str


class Reported(Entry, frozen=True):
    """The run of an `Undo` has ended. Until it has, to repeat it takes back nothing more."""


class Export(Entry, frozen=True):
    """A roster, as text. `section` is empty unless the instructor named one."""

    text: str
    encoding: str
    title: str
    time: datetime
    section: str = ""
    carried: bool = False  # from format 2, which did not vet it against the others


class Options(Entry, frozen=True):
    """What `coursekit grade` remembers. A penalty is points, or a percentage of the full mark."""

    column: str = ""
    penalty: str = ""
    due: datetime | None = None  # for a gradebook that has none
    columns: tuple[tuple[str, str], ...] = ()  # of the sections that have their own


class ByHand(Entry, frozen=True):
    """Given to a cell of the work in `upload`, so it goes to whoever that turns out to be."""

    account: str
    upload: Upload
    cell: str


class Mark(ByHand, frozen=True):
    answer: str  # a digest of what the instructor saw
    points: float  # what it was then worth
    score: float | None
    extra: float | None
    ticks: tuple[tuple[str, float], ...] | None = None  # the scoring points that make the score


class Comment(ByHand, frozen=True):
    text: str


class Worth(Entry, frozen=True):
    """What the scoring point with this text is worth from now on."""

    cell: str
    point: str
    worth: float


class _Page(Struct):
    format: int
    entries: list[Batch | Undo | Reported | Export | Options | Mark | Comment | Worth]


_Entry = TypeVar("_Entry", bound=Entry)


class Log:
    """A numbered file for each set of entries, which is there whole or not at all."""

    def __init__(self, root: Path) -> None:
        self._folder, self._files = root / ".coursekit" / ".log", root / ".coursekit" / ".files"
        self._pages = max(
            (int(p.stem) for p in self._folder.glob("[0-9]" * 6 + ".json")), default=0
        )
        pages = (read(self._page(n), _Page, _ADVICE) for n in range(1, self._pages + 1))
        self.entries: list[Entry] = [entry for page in pages for entry in page.entries]
        self._saved = len(self.entries)

    def of(self, kind: type[_Entry], assignment: str | None = None) -> Iterator[tuple[int, _Entry]]:
        """Such entries, each with its position."""
        for position, entry in enumerate(self.entries):
            if isinstance(entry, kind) and assignment in (None, entry.assignment):
                yield position, entry

    def options(self, assignment: str) -> Options:
        return [Options(assignment), *(entry for _, entry in self.of(Options, assignment))][-1]

    def uploads(self, assignment: str | None) -> Iterator[Upload]:
        """All that ever came, undone or not."""
        return (upload for _, batch in self.of(Batch, assignment) for upload in batch.uploads)

    def batches(self, assignment: str) -> dict[int, Batch]:
        """Those that are not undone, by position."""
        found: dict[int, Batch] = {}
        for position, entry in self.of(Entry, assignment):
            if isinstance(entry, Batch):
                found[position] = entry
            elif isinstance(entry, Undo):
                del found[max(p for p, batch in found.items() if batch.place == entry.place)]
        return found

    def undoing(self, assignment: str) -> str | None:
        """The place of an `Undo` whose run was interrupted, if nothing has come since."""
        steps = [e for _, e in self.of(Entry, assignment) if isinstance(e, Batch | Undo | Reported)]
        return steps[-1].place if steps and isinstance(steps[-1], Undo) else None

    def save(self, more: Sequence[Entry] = ()) -> None:
        """Add these, and write all the entries that are so far only in memory."""
        self.entries += more
        if new := self.entries[self._saved :]:
            page = msgspec.json.encode({"format": FORMAT, "entries": new})
            write(self._page(self._pages + 1), page)
            self._pages, self._saved = self._pages + 1, len(self.entries)

    def keep(self, content: bytes) -> str:
        """Store a file, and return its digest."""
        if self.content(name := digest(content)) is None:
            write(self._files / name, content)
        return name

    def content(self, name: str) -> bytes | None:
        """The file with this digest, unless it is lost or damaged."""
        path = self._files / name
        content = path.read_bytes() if path.is_file() else None
        return content if digest(content) == name else None

    def _page(self, number: int) -> Path:
        return self._folder / f"{number:06}.json"
