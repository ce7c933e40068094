"""Read all of one student's files together, and put their answers into a clean assignment.

The tests, the given code and the order of cells come from the master. So nothing that happened to
those in the student's copy can change the score.
"""

import ast
import builtins
import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass, field

from coursekit.grading.intake import answers, notebooks, pages, platforms
from coursekit.grading.intake.answers import Work
from coursekit.grading.intake.files import ARCHIVES
from coursekit.grading.intake.handout import Handout, plain
from coursekit.grading.intake.notebooks import Cell, Refused
from coursekit.grading.intake.students import Student
from coursekit.grading.setting.master import Source
from coursekit.grading.store.log import Log, Upload


@dataclass
class Submission:
    """One student's work. `doubts` and `holders` are by the position of an answer."""

    work: Work = field(default_factory=Work)
    notebooks: list[Upload] = field(default_factory=list)  # that count, the fullest first
    others: dict[Upload, str] = field(default_factory=dict)  # with their own names, newest first
    refused: dict[Upload, str] = field(default_factory=dict)
    unread: list[Upload] = field(default_factory=list)  # refused, though it might count
    dropped: list[Upload] = field(default_factory=list)  # replaced, but perhaps not meant to be
    doubts: dict[int, str] = field(default_factory=dict)
    holders: dict[int, Upload] = field(default_factory=dict)  # the notebook that it came from


@dataclass(eq=False)
class _Notebook:
    upload: Upload
    work: Work
    age: int

    def text(self, slot: int) -> str:
        return "\n".join(plain(cell.text) for cell in self.work.answers[slot])


def read(student: Student, source: Source, handout: Handout, log: Log) -> Submission:
    """With the adjustment `together`, a blank in a newer notebook replaces no answer."""
    ranked, together = student.ranked, "together" in student.adjustments
    submission, found, faulty, others = Submission(), [], {}, dict[str, Upload]()
    for age, upload in ((age, upload) for age, group in enumerate(ranked) for upload in group):
        try:
            if upload.problem:
                raise Refused(upload.problem)
            if (content := log.content(upload.content)) is None:
                raise Refused("the course has lost its copy, so grade its folder again")
            if upload.page:
                cells = {handout.places[n]: c for n, c in pages.answers(content, source).items()}
                found.append(_Notebook(upload, Work(defaultdict(list, cells), has=set(cells)), age))
            elif b'content="coursekit-homework"' in content[:1000]:
                if not any(arrival.upload.notebook for arrival in student.arrivals):
                    raise Refused("it is the page itself: press Save my answers in it")
            elif upload.notebook:
                work = answers.sort_out(notebooks.cells(content, source.name), handout)
                found.append(_Notebook(upload, work, age))
            elif content not in source.files.values():
                others.setdefault(upload.content, upload)
        except Refused as error:
            faulty[upload], submission.refused[upload] = age, str(error)
    submission.others = {upload: _own_name(upload, ranked) for upload in others.values()}
    answered = [each for each in found if each.work.answered]
    in_use = [each for each in found if each.work.answered or not _like(each.upload, answered)]
    counted = _merge(submission, in_use, handout, together)
    submission.dropped = [each.upload for each in answered if _is_dropped(each, submission.work)]
    for each in (each for each in found if each not in counted):
        better = (_like(each.upload, counted) or counted)[0]
        kind = "duplicate" if each.age <= better.age else "an older upload"
        kind += " with more answers" * (each.work.answered > submission.work.answered)
        name = better.upload.place.name
        submission.refused[each.upload] = f"{kind}, this student also handed in {name}"
        if not each.work.answered and any(each.work.words.values()):
            faulty[each.upload] = each.age
    for upload, age in faulty.items():
        rivals = _like(upload, counted) if upload.notebook else counted
        submission.unread += [upload] * is_unread(upload, bool(rivals) and age > rivals[0].age)
    _lift_helpers(submission.work, handout)
    return submission


def is_unread(refused: Upload, older: bool) -> bool:
    """Whether a refused file might have counted, where the notebook that does is newer or not."""
    return not (older and (refused.notebook or refused.place.suffix.casefold() in ARCHIVES))


def _like(upload: Upload, found: list[_Notebook]) -> list[_Notebook]:
    """A page's file and a notebook complete each other, so each replaces only its like."""
    return [each for each in found if each.upload.page == upload.page]


def _is_dropped(notebook: _Notebook, work: Work) -> bool:
    """Whether what replaced it may be a sequel: one with other answers, or under half of its."""
    had, has = ({i for i, cells in w.answers.items() if cells} for w in (notebook.work, work))
    return bool(had - has) and (bool(has - had) or 2 * len(has) < len(had))


def _merge(
    submission: Submission, found: list[_Notebook], handout: Handout, together: bool
) -> list[_Notebook]:
    """Each answer is from the newest notebook with its exercise; of equals, from the fullest."""
    found = sorted(found, key=lambda each: (each.age, -each.work.answered, -each.upload.modified))
    work, used = submission.work, []
    for slot in handout.places.values():
        holders = [each for each in found if slot in each.work.has]
        if together:
            holders = [each for each in holders if each.work.answers[slot]] or holders
        if not holders:
            sort = "notebook" if slot in handout.slots else "file from its page"
            submission.doubts[slot] = f"it is in no {sort} that was handed in"
            continue
        equals = [each for each in holders if each.age == _like(each.upload, holders)[0].age]
        equals.sort(key=lambda each: not each.upload.page)  # whose photos would not show as a rival
        versions: dict[str, _Notebook] = {}
        for each in (each for each in equals if each.work.answers[slot]):
            versions.setdefault(each.text(slot), each)
        first, *rivals = list(versions.values()) or equals[:1]
        used += [first, *rivals]
        work.answers[slot], submission.holders[slot] = first.work.answers[slot], first.upload
        for rival in rivals:
            names = f"{first.upload.place.name} and {rival.upload.place.name}"
            submission.doubts[slot] = f"{names} answer it differently, and the first was graded"
            text = f"In {rival.upload.place.name}:\n\n{textwrap.indent(rival.text(slot), ' ' * 4)}"
            work.extras[slot + 1].append(Cell("markdown", text))
        if not versions and any(words := [each.work.words.get(slot, "") for each in equals]):
            work.words[slot] = "".join(words)
            used += [each for each in equals if each.work.words.get(slot)]
    counted = [each for each in found if each in used]
    for each in counted:
        submission.notebooks.append(each.upload)
        for i, cells in each.work.extras.items():
            known = {cell.text for cell in work.extras[i]}
            work.extras[i] += [cell for cell in cells if cell.text not in known]
        work.aside += each.work.aside
        work.passed |= each.work.passed
        work.other_seed |= each.work.other_seed
    return counted


def _lift_helpers(work: Work, handout: Handout) -> None:
    """Copy above each answer the imports, functions and constants that it takes from elsewhere."""
    first: dict[str, tuple[int, ast.stmt]] = {}
    for i, cell in [*work.code(), *((len(handout.cells), cell) for cell in work.aside)]:
        for statement, names in answers.definitions(cell.text):
            first = dict.fromkeys(names, (i, statement)) | first
    for i, cell in work.code():
        given = set(vars(builtins)).union(*handout.defines[:i])
        used = re.findall(r"\w+", cell.text) if cell in work.answers[i] else []
        for name in used:  # which grows, since helpers have helpers
            if name in given or name not in first or first[name][0] <= i:
                continue
            statement = first.pop(name)[1]
            if not isinstance(statement, ast.Assign) or isinstance(statement.value, ast.Constant):
                work.extras[i].insert(0, Cell("code", ast.unparse(statement)))
                used += re.findall(r"\w+", work.extras[i][0].text)


def _own_name(upload: Upload, ranked: list[list[Upload]]) -> str:
    """Its path from a notebook's folder, without what a platform added."""
    label = platforms.label(upload.path)
    if label and label.own_name and not upload.inner and "/" not in upload.path:
        return label.own_name
    folders = [other.place.parent for group in ranked for other in group if other.notebook]
    above = [folder for folder in folders if upload.place.is_relative_to(folder)]
    return str(upload.place.relative_to(max(above))) if above else upload.place.name
