"""An instructor's commands, and the things that students do to a notebook."""

import base64
import contextlib
import csv
import io
import json
import re
import zipfile
from unittest import mock

import nbformat
from nbformat import v4
from nbgrader.api import Gradebook

from coursekit.cli import main
from coursekit.exercises import markers
from coursekit.grading.setting import compose, roles
from tests.coursekit.exercises.example import example_master

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
PROOF = "The cross term vanishes, since $\\sum_i (x_i - m) = 0$."


class Course:
    """A course folder and an inbox under `home`. `spread` is the authors' example."""

    def __init__(self, home, name="spread"):
        self.home, self.name = home, name
        self.root, self.inbox = home / "课程 1", home / "inbox"
        self.source = self.root / "source" / name / f"{name}.ipynb"
        self.release = self.root / "release" / name / f"{name}.ipynb"
        self.page = self.release.with_suffix(".html")
        self.table = self.root / "grades" / f"{name}.csv"
        self.upload = self.root / "grades" / f"{name}.upload.csv"

    def run(self, command, *arguments, status=0):
        """What the command prints."""
        name = [] if command == "term" else [self.name]
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            found = main([command, *name, *map(str, arguments), "--course", str(self.root)])
        assert found == status, printed.getvalue()
        return printed.getvalue()

    def assign(self, *options, status=0):
        masters = compose.MASTERS
        if self.name == "spread":
            masters = self.home
            nbformat.write(example_master(), masters / "spread.ipynb")
        with mock.patch.object(compose, "MASTERS", masters):
            return self.run("assign", *options, status=status)

    def grade(self, submissions=None, *options, status=0):
        return self.run("grade", submissions or self.inbox, *options, status=status)

    def term(self):
        return self.run("term")

    def batch(self, name, files):
        """A new folder of submissions."""
        self.inbox = self.home / name
        for file, work in files.items():
            self.hand_in(file, work)
        return self.inbox

    def roster(self, text, encoding="utf-8", name="roster"):
        """The arguments that give this roster."""
        (self.home / f"{name}.csv").write_bytes(text.encode(encoding))
        return "--roster", self.home / f"{name}.csv"

    def poor(self):
        """Worth 4 points before marking, where `solved` is worth 6."""
        return self.solved({"scatter--answer": "pass"})

    def coded(self, answers=None):
        """With no written answer, so that its 6 points are final."""
        blank = dict.fromkeys(("nearest--written", "variances--written"), "YOUR ANSWER HERE")
        return self.solved(blank | (answers or {}))

    def half_coded(self):
        """Worth 4 points, which are final."""
        return self.coded({"scatter--answer": "pass"})

    def adjust(self, *rows):
        """Add rows to the table of adjustments."""
        path = self.root / "adjustments.csv"
        text = path.read_text("utf-8") if path.exists() else "student,assignment,adjustment\n"
        path.write_text(text + "".join(f"{row}\n" for row in rows), "utf-8")

    def uploaded(self, section=""):
        """The last column of a plain roster's upload, by ID."""
        path = self.table.with_suffix(f".{section}" * bool(section) + ".upload.csv")
        _, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
        return {row[0]: row[-1] for row in rows}

    def statuses(self):
        return [row["status"] for row in self.rows()]

    def scores(self):
        return [(row["student"], row["score"]) for row in self.rows()]

    def blank(self):
        return nbformat.read(self.release, 4)

    def solved(self, answers=None):
        """The hand-out filled in, with `answers` by cell ID in place of the right ones."""
        notebook = self.blank()
        master = roles.for_nbgrader(nbformat.read(self.source, 4))
        for mine, model in zip(notebook.cells, master.cells, strict=True):
            if mine.metadata.get("nbgrader", {}).get("solution"):
                right = markers.unmarked(model.source) if mine.cell_type == "code" else PROOF
                mine.source = (answers or {}).get(mine.id, right)
        return notebook

    def hand_in(self, name, work):
        path = self.inbox / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(work if isinstance(work, bytes) else saved(work))
        return path

    def edit_master(self, old, new):
        notebook = nbformat.read(self.source, 4)
        found = next(cell for cell in notebook.cells if old in cell.source)
        found.source = found.source.replace(old, new)
        nbformat.write(notebook, self.source)

    def rows(self, copies=False):
        with self.table.open(encoding="utf-8-sig", newline="") as table:
            rows = list(csv.DictReader(table))
        for row in rows:  # most tests hand in the master's own solutions
            row["status"], *row["copies"] = re.split(r"; (?=\S+ matches )", row["status"])
        return rows if copies else [{k: v for k, v in r.items() if k != "copies"} for r in rows]

    def row(self, file):
        (row,) = [row for row in self.rows() if row["file"] == file]
        return row

    def feedback(self, student):
        (path,) = self.root.glob(f"feedback/{student}/{self.name}/{self.name}.html")
        return path

    def graded(self, student):
        return nbformat.read(self.root / "autograded" / student / self.name / self.source.name, 4)

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "classical-ml")

    def mark(self, student, name, score, comment=None):
        """Store what Formgrader stores."""
        with self.gradebook() as book:
            grade = book.find_grade(name, self.name, self.name, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                book.find_comment(name, self.name, self.name, student).manual_comment = comment
            book.db.commit()


def saved(notebook):
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def zip_of(files):
    return zipped(io.BytesIO(), files).getvalue()


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else saved(content))
    return path


def cell(notebook, name):
    return next(cell for cell in notebook.cells if cell.get("id") == name)


def insert(notebook, after, new):
    new = v4.new_code_cell(new) if isinstance(new, str) else new
    notebook.cells.insert(notebook.cells.index(cell(notebook, after)) + 1, new)
    return notebook


def stripped(notebook):
    """With no metadata or cell IDs at all."""
    notebook.metadata, notebook.nbformat_minor = {}, 4
    for each in notebook.cells:
        each.metadata = {}
        del each["id"]
    return notebook


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}
